import sys
from pathlib import Path
from typing import IO

import click

from api.cli._progress import counting
from api.cli._stores import data_dir_option, say, shared_database
from api.cli._tally import contents
from domain.ruleset import printable
from infra.postgres.admin import restore as restoring
from infra.postgres.admin.backup_file import BackupReader, BadBackup
from infra.postgres.admin.restore import RestoreRefused


@click.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Discard the players and games that the database holds.")
@click.option("--check", is_flag=True, help="Only check that the file is whole. This needs no database.")
@data_dir_option
def restore(file: str, replace: bool, check: bool, data_dir: Path | None) -> None:
    """Load a backup into an empty database or data folder: all of it, or nothing.

    FILE is - for standard input. No server may be running on the database.
    """
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("Name a backup's file, or pipe one in.")
    try:
        with click.open_file(file, "rb") as source:
            if check:
                backup = _checked(source)
                click.echo(f"The backup is whole: {contents(backup.header, backup.rows)}.")
            else:
                _restore(source, replace, data_dir)
    except OSError as error:
        raise click.ClickException(printable(f"Cannot read {file}: {error.strerror}.")) from None
    except (BadBackup, RestoreRefused) as refusal:
        raise click.ClickException(
            printable(f"{refusal}{'' if check else ' Nothing was changed.'}")
        ) from None


def _checked(source: IO[bytes]) -> BackupReader:
    backup = BackupReader(source)
    backup.finish()
    restoring.require_known(backup.header)
    return backup


def _restore(source: IO[bytes], replace: bool, data_dir: Path | None) -> None:
    # If the file can be read twice, check it first, before starting a server or locking a table.
    if source.seekable():
        start = source.tell()
        _checked(source)
        source.seek(start)
    backup = BackupReader(source)
    restoring.require_known(backup.header)
    with (
        shared_database(data_dir, create=True) as settings,
        counting("Tables", len(backup.header.tables)) as advance,
    ):
        distributed = restoring.restore(settings.database_url, backup, replace=replace, progress=advance)
    click.echo(f"Restored {contents(backup.header, backup.rows)}. `turnbook audit --all` checks every game.")
    if distributed:
        say("The restored tables are on the Citus coordinator. `turnbook distribute` spreads them again.")

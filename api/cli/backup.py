import signal
import sys
from pathlib import Path

import click

from api.cli._files import written_whole
from api.cli._progress import counting
from api.cli._stores import data_dir_option, say, shared_database
from api.cli._tally import contents
from domain.ruleset import printable
from infra.postgres.admin.backup import snapshot
from infra.postgres.admin.backup_file import BackupWriter


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists, once the new backup is whole.")
@data_dir_option
def backup(file: Path, overwrite: bool, data_dir: Path | None) -> None:
    """Write the whole database to a file, as it is at one instant. Games can go on.

    FILE is - for standard output. It holds every running game's secrets, so only its owner can read it.
    """
    to_stdout = str(file) == "-"
    if to_stdout and sys.stdout.isatty():
        raise click.UsageError("A backup is not for a terminal. Name a file, or redirect the output.")
    # Exiting removes the unfinished file.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, usual))
    with (
        written_whole(file, mode=0o600, overwrite=overwrite) as output,
        shared_database(data_dir) as settings,
        snapshot(settings.database_url) as taken,
        counting("Tables", len(taken.header.tables)) as advance,
    ):
        writer = BackupWriter(output, taken.header)
        for table in taken.header.tables:
            with taken.rows(table) as rows:
                writer.add(table, rows)
            advance()
        writer.finish()
    if taken.left_out:
        say(printable(f"Left out, as Turnbook did not make them: the tables {', '.join(taken.left_out)}."))
    say(printable(f"Backed up {contents(taken.header, writer.rows)}{'' if to_stdout else f', to {file}'}."))

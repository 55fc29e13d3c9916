"""Finding the database and Redis for a command: the configured ones, or those under the data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import psycopg
from attrs import evolve

from infra.content_files import ContentError
from infra.embedded import EmbeddedError, EmbeddedServers, default_data_dir
from infra.embedded.places import resolve
from infra.postgres.migrate import migrate
from infra.postgres.schema import SchemaError
from infra.redaction import without_password
from infra.settings import Settings, SettingsError, read_settings
from services.errors import Unavailable

data_dir_option = click.option(
    "--data-dir",
    envvar="TURNBOOK_DATA_DIR",
    show_envvar=True,
    type=click.Path(path_type=Path),
    help=f"Where the built-in Postgres and Redis keep their data.  [default: {default_data_dir()}]",
)
# Files in the data folder, in which a running server writes the URLs of its built-in Postgres and Valkey.
DATABASE_ADDRESS, REDIS_ADDRESS = "database.url", "redis.url"


def say(text: str) -> None:
    click.echo(text, err=True)


@contextmanager
def own_stores(data_dir: Path | None, *, redis: bool = True, migrated: bool = True) -> Iterator[Settings]:
    """Starts a built-in server for each store that has no URL configured, and by default migrates the database."""
    with explained():
        settings = read_settings()
        redis = redis and not settings.redis_url
        with EmbeddedServers(
            data_dir or default_data_dir(), postgres=not settings.database_url, redis=redis, say=say
        ) as own:
            settings = evolve(
                settings,
                database_url=own.database_url or settings.database_url,
                redis_url=own.redis_url or settings.redis_url,
            )
            for name, url in ((DATABASE_ADDRESS, own.database_url), (REDIS_ADDRESS, own.redis_url)):
                if url:
                    (own.data_dir / name).write_text(url)
            if migrated:
                migrate(settings.database_url)
            yield settings


@contextmanager
def shared_database(data_dir: Path | None, *, create: bool = False) -> Iterator[Settings]:
    """Settings for the database of a server that may or may not be running. It does not migrate the database."""
    with explained():
        settings, folder = read_settings(), resolve(data_dir or default_data_dir())
        url = settings.database_url or _if_up(address_in(folder, DATABASE_ADDRESS))
        if url:
            yield evolve(settings, database_url=url)
        elif create or (folder / "postgres").exists():
            with own_stores(folder, redis=False, migrated=False) as started:
                yield started
        else:
            raise click.ClickException(
                f"No server has kept its data in {folder}. Give --data-dir or TURNBOOK_DATABASE_URL."
            )


def address_in(folder: Path, name: str) -> str | None:
    """The URL in that file of the data folder, or None if no server is running on the folder."""
    try:
        # A copy of a data folder still holds the original's URLs, so trust them only if this folder is locked.
        return (folder / name).read_text() if _is_locked(folder / "service.lock") else None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise EmbeddedError(
            f"Cannot read {error.filename}: {error.strerror}. Run this as its owner."
        ) from None


def _is_locked(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _if_up(url: str | None) -> str | None:
    if url:
        with suppress(psycopg.OperationalError), psycopg.connect(url, connect_timeout=3):
            return url
    return None


@contextmanager
def explained() -> Iterator[None]:
    """Turns errors of settings and stores into plain command-line messages."""
    try:
        yield
    except (ContentError, EmbeddedError, SchemaError, SettingsError, Unavailable) as error:
        raise click.ClickException(str(error)) from None
    except psycopg.Error as error:
        cause = without_password(str(error), os.environ.get("TURNBOOK_DATABASE_URL", ""))
        raise click.ClickException(f"Cannot use the database (TURNBOOK_DATABASE_URL): {cause}") from None

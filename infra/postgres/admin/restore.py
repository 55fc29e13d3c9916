"""Loading a backup in one transaction: its own schema, its rows, and then the migrations since."""

import time
from collections.abc import Callable
from typing import Any, Final

from psycopg import Connection, DataError, IntegrityError, errors, sql

from infra.postgres import schema
from infra.postgres.admin.backup import describe, is_distributed, listed, prepare_for_copying
from infra.postgres.admin.backup_file import BackupReader, BadBackup, Header, Table
from infra.postgres.connecting import connect

# Any server that has run fills these tables, so their rows do not count as data.
_BOOKKEEPING: Final = {"installation", "outages", "signing_keys", "watchers"}
# How long to watch for a heartbeat. A running server sends several a second.
_LISTEN_SECONDS: Final = 2
_SEQUENCES: Final = """
SELECT name, pg_get_serial_sequence(quote_ident(%(table)s), name) AS sequence FROM unnest(%(columns)s::text[]) AS name
WHERE pg_get_serial_sequence(quote_ident(%(table)s), name) IS NOT NULL
"""


class RestoreRefused(Exception):
    """The target is not ready for it."""


def require_known(header: Header) -> None:
    """Refuses a backup whose schema is newer than this release knows."""
    if header.schema > schema.newest():
        raise BadBackup(
            f"The backup is from the newer release {header.release[:40]}. It has schema version {header.schema}, "
            f"and this release knows up to {schema.newest()}. Upgrade Turnbook to restore it."
        )


def restore(url: str, backup: BackupReader, *, replace: bool, progress: Callable[[], None]) -> bool:
    """Restores the backup. Returns whether the replaced tables were distributed by Citus; the new ones are not."""
    require_known(backup.header)
    with connect(url) as connection:
        schema.require_utf8(connection)
        prepare_for_copying(connection)
        connection.execute("SET LOCAL synchronous_commit = on")
        schema.lock(connection)
        distributed = is_distributed(connection)
        _clear(connection, replace)
        schema.upgrade(connection, backup.header.schema)
        _load(connection, backup, progress)
        schema.upgrade(connection, schema.newest())
        # The id prefixes Redis keys, and the copy may share a Redis with its original, so it gets a new id. The last
        # heartbeat is kept, so the time since the backup counts as an outage and no player's clock is charged for it.
        connection.execute("UPDATE installation SET id = DEFAULT")
        connection.execute(sql.SQL("ANALYZE {}").format(listed([each.name for each in backup.header.tables])))
    return distributed


def _clear(connection: Connection[Any], replace: bool) -> None:
    present, version = schema.tables(connection), schema.version(connection)
    ours = present & schema.made("TABLE", version)
    if taken := sorted((present - ours) & schema.made("TABLE", schema.newest())):
        raise RestoreRefused(
            f"The database has a table {taken[0]} that Turnbook did not make. Restore into another database."
        )
    if "installation" in ours and _is_served(connection):
        raise RestoreRefused("A Turnbook server is running on this database. Stop every one, then restore.")
    try:
        connection.execute("SET LOCAL lock_timeout = '5s'")
        if ours:
            connection.execute(sql.SQL("LOCK TABLE {}").format(listed(sorted(ours))))
        if not replace and (
            filled := [name for name in sorted(ours - _BOOKKEEPING) if _has_rows(connection, name)]
        ):
            raise RestoreRefused(
                f"The database already holds data ({', '.join(filled)}). Restore into an empty one, "
                "or back this one up and give --replace to discard what it holds."
            )
        schema.remove(connection)
    except errors.LockNotAvailable:
        raise RestoreRefused(
            "Another session is using the database's tables, as a backup does. Restore when it has ended."
        ) from None
    except errors.DependentObjectsStillExist as error:
        raise RestoreRefused(
            f"Something that Turnbook did not make depends on its tables: {error.diag.message_detail}. "
            "Drop that, or restore into another database."
        ) from None


def _is_served(connection: Connection[Any]) -> bool:
    """Whether the heartbeat changes. This works despite clock skew and a pooler's idle connections."""

    def beat() -> object:
        return connection.execute("SELECT beat FROM installation").fetchall()

    first, until = beat(), time.monotonic() + _LISTEN_SECONDS
    while time.monotonic() < until:
        time.sleep(0.1)
        if beat() != first:
            return True
    return False


def _has_rows(connection: Connection[Any], table: str) -> bool:
    return bool(
        connection.execute(sql.SQL("SELECT 1 FROM {} LIMIT 1").format(sql.Identifier(table))).rowcount
    )


def _load(connection: Connection[Any], backup: BackupReader, progress: Callable[[], None]) -> None:
    tables = backup.header.tables
    expected = describe(connection, schema.made("TABLE", backup.header.schema))
    if _shapes(tables) != _shapes(expected):
        backup.finish()
        raise BadBackup(
            f"The backup's tables and columns are not those of schema version {backup.header.schema}."
        )
    # Whatever a trigger would write is in the backup already.
    _switch_triggers(connection, expected, "DISABLE")
    # Remove the rows that the migrations inserted.
    for table in reversed(expected):
        connection.execute(sql.SQL("DELETE FROM {}").format(sql.Identifier(table.name)))
    for table in tables:
        statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
            sql.Identifier(table.name), listed(table.columns)
        )
        try:
            with connection.cursor().copy(statement) as copy:
                for chunk in backup.table():
                    copy.write(chunk)
        except (DataError, IntegrityError) as error:
            # The file is probably damaged, which `finish` reports more clearly. Never quote the row: it may be secret.
            backup.finish()
            raise BadBackup(
                f"The backup's rows do not fit the table {table.name} ({type(error).__name__})."
            ) from None
        _advance_sequences(connection, table)
        progress()
    backup.finish()
    _switch_triggers(connection, expected, "ENABLE")


def _switch_triggers(connection: Connection[Any], tables: tuple[Table, ...], how: str) -> None:
    for table in tables:
        connection.execute(
            sql.SQL("ALTER TABLE {} {} TRIGGER USER").format(sql.Identifier(table.name), sql.SQL(how))
        )


def _shapes(tables: tuple[Table, ...]) -> list[tuple[str, list[str]]]:
    return sorted((table.name, sorted(table.columns)) for table in tables)


def _advance_sequences(connection: Connection[Any], table: Table) -> None:
    found = connection.execute(_SEQUENCES, {"table": table.name, "columns": list(table.columns)}).fetchall()
    for column, sequence in found:
        statement = sql.SQL("SELECT setval(%s, max({})) FROM {}")
        connection.execute(statement.format(sql.Identifier(column), sql.Identifier(table.name)), (sequence,))

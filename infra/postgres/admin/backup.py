"""Copying every table out of one snapshot, while games go on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from graphlib import TopologicalSorter
from importlib.metadata import version as release_of
from typing import Any, Final

from attrs import frozen
from psycopg import Connection, IsolationLevel, errors, sql

from infra.postgres import schema
from infra.postgres.admin.backup_file import Header, Table
from infra.postgres.admin.citus import SHARDED
from infra.postgres.connecting import connect
from infra.postgres.schema import SchemaError

# These fix the format of COPY's text, and lift timeouts that could end a long copy. They are set for the transaction
# only, so they are safe behind a pooler.
_FOR_COPYING: Final = {
    "bytea_output": "escape",
    "DateStyle": "ISO, YMD",
    "IntervalStyle": "postgres",
    "TimeZone": "UTC",
    "extra_float_digits": "3",
    "row_security": "off",
    "statement_timeout": "0",
    "transaction_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
    # Citus then keeps one connection to each worker, and so one snapshot there.
    "citus.multi_shard_modify_mode": "sequential",
}
_SET: Final = """
SELECT set_config(name, value, true) FROM unnest(%s::text[], %s::text[]) AS wanted (name, value)
WHERE current_setting(name, true) IS NOT NULL
"""
_COLUMNS: Final = """
SELECT attname FROM pg_attribute
WHERE attrelid = quote_ident(%s)::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
"""
_REFERRED_TO: Final = """
SELECT relname FROM pg_constraint JOIN pg_class ON pg_class.oid = confrelid
WHERE conrelid = quote_ident(%s)::regclass AND confrelid <> conrelid
"""
_MOST_TRIES: Final = 40
# From this schema version on, an append locks `games` before `entries`.
_GAMES_LOCKED_FIRST: Final = 6


def prepare_for_copying(connection: Connection[Any]) -> None:
    connection.execute(_SET, (list(_FOR_COPYING), list(_FOR_COPYING.values())))


def describe(connection: Connection[Any], names: set[str]) -> tuple[Table, ...]:
    """The tables and their columns, ordered so that each comes after the tables that it references."""
    needs = {name: sorted(_column(connection, _REFERRED_TO, name)) for name in sorted(names)}
    order = (name for name in TopologicalSorter(needs).static_order() if name in names)
    return tuple(Table(name, _column(connection, _COLUMNS, name)) for name in order)


def is_distributed(connection: Connection[Any]) -> bool:
    if next(connection.execute("SELECT to_regclass('pg_catalog.pg_dist_partition') IS NULL"))[0]:
        return False
    statement = "SELECT FROM pg_dist_partition WHERE logicalrelid = to_regclass('entries')"
    return bool(connection.execute(statement).rowcount)


def listed(names: Sequence[str]) -> sql.Composable:
    """The names as a comma-separated list of SQL identifiers."""
    return sql.SQL(", ").join(map(sql.Identifier, names))


@frozen
class Snapshot:
    header: Header
    left_out: tuple[str, ...]
    """Tables in the same schema that Turnbook did not create."""
    _connection: Connection[Any]

    def rows(self, table: Table) -> AbstractContextManager[Iterable[Any]]:
        statement = sql.SQL("COPY {} ({}) TO STDOUT").format(
            sql.Identifier(table.name), listed(table.columns)
        )
        return self._connection.cursor().copy(statement)


@contextmanager
def snapshot(url: str) -> Iterator[Snapshot]:
    """Opens a consistent view of the database. It writes nothing, so it works before an upgrade and on a standby."""
    with connect(url) as connection:
        connection.read_only, connection.isolation_level = True, IsolationLevel.REPEATABLE_READ
        if not (version := schema.version(connection)):
            raise SchemaError("The database holds no Turnbook data, so there is nothing to back up.")
        present, distributed = schema.tables(connection), is_distributed(connection)
        ours = sorted(schema.made("TABLE", version))
        connection.rollback()

        with _writes_paused(url, _in_lock_order(ours, version)) if distributed else nullcontext():
            if distributed:
                # Avoids a deadlock in which a migration waits for the pause while this waits for the migration.
                connection.execute("SET LOCAL lock_timeout = '2s'")
            # Lock before taking the snapshot. A table that a migration rewrote afterwards would look empty in it.
            connection.execute(sql.SQL("LOCK TABLE {} IN ACCESS SHARE MODE").format(listed(ours)))
            prepare_for_copying(connection)
            for name in ours if distributed else ():
                connection.execute(sql.SQL("SELECT 1 FROM {} LIMIT 1").format(sql.Identifier(name)))
        if schema.version(connection) != version:
            raise SchemaError("The database was migrated just as the backup began. Try again.")
        (taken_at,) = next(connection.execute("SELECT date_trunc('milliseconds', now())"))
        header = Header(release_of("turnbook"), version, taken_at, describe(connection, set(ours)))
        yield Snapshot(header, tuple(sorted(present - {*ours, "migrations"})), connection)


def _in_lock_order(tables: Sequence[str], version: int) -> list[str]:
    """Orders the tables as an append locks them, so that pausing writes does not deadlock with one."""
    first = list(SHARDED) if version >= _GAMES_LOCKED_FIRST else ["entries"]
    return [name for name in first if name in tables] + [name for name in tables if name not in first]


@contextmanager
def _writes_paused(url: str, tables: Sequence[str]) -> Iterator[None]:
    """Blocks writes. Citus has no snapshot across workers, but theirs agree if nothing commits while they are taken."""
    with connect(url) as connection:
        for _ in range(_MOST_TRIES):
            try:
                # A short timeout, so that in a deadlock the backup gives way rather than a player's move.
                # The workers need it too, since that is where an append holds its locks.
                connection.execute("SET LOCAL citus.propagate_set_commands = 'local'")
                connection.execute("SET LOCAL lock_timeout = '100ms'")
                connection.execute(sql.SQL("LOCK TABLE {} IN SHARE MODE").format(listed(tables)))
            # Citus reports a timeout on a worker as an internal error.
            except (errors.LockNotAvailable, errors.DeadlockDetected, errors.InternalError_):
                connection.rollback()
            else:
                yield
                return
    raise SchemaError("The database's writes could not be paused for the start of the backup. Try again.")


def _column(connection: Connection[Any], statement: str, table: str) -> tuple[str, ...]:
    return tuple(name for (name,) in connection.execute(statement, (table,)))

"""Spreading the games over a Citus cluster, each with all its rows in one shard."""

from typing import Any, Final

from attrs import frozen
from psycopg import Connection, errors, sql

from infra.postgres import schema
from infra.postgres.connecting import connect
from infra.postgres.schema import SchemaError
from infra.postgres.scripts import allow_citus

# With the column that has the game's id, in the order in which an append locks them. The rest stay on the
# coordinator: they grow with the players or the processes, except for the feed, which needs one order.
SHARDED: Final = {
    "games": "id",
    "campaigns": "id",
    "tournaments": "id",
    "entries": "game_id",
    "lobby": "game_id",
    "listings": "game_id",
    "order_keys": "game_id",
    "outbox": "log_id",
    "chat": "game_id",
    "analyses": "game_id",
}
# Citus sends a call of one of these to the worker that has the log.
_DELEGATED: Final = (
    "append_game",
    "append_campaign",
    "append_tournament",
    "unseal_game",
    "set_pace",
    "set_order",
)
_MOST_TRIES: Final = 60
_DISTRIBUTED: Final = "SELECT logicalrelid::text FROM pg_dist_partition"
_TRIGGERS: Final = (
    "SELECT tgname FROM pg_trigger WHERE tgrelid = %s::regclass AND NOT tgisinternal AND tgenabled = 'O'"
)
_FUNCTIONS: Final = """
SELECT oid::regprocedure::text FROM pg_proc
WHERE proname = ANY (%s) AND pronamespace = quote_ident(current_schema())::regnamespace
    AND oid NOT IN (SELECT objid FROM pg_dist_object WHERE classid = 'pg_proc'::regclass)
ORDER BY oid
"""
_DELEGATE: Final = "SELECT create_distributed_function(%s::regproc::regprocedure, 'log', 'entries')"
_SPREAD: Final = """
SELECT count(*), count(DISTINCT groupid) FROM pg_dist_shard JOIN pg_dist_placement USING (shardid)
WHERE logicalrelid = 'entries'::regclass
"""


@frozen
class Spread:
    moved: tuple[str, ...]
    shards: int
    nodes: int


def distribute(url: str, shards: int) -> Spread:
    """In one transaction, so that it happens whole or not at all. Tables that are distributed are left alone."""
    with connect(url) as connection:
        schema.require_utf8(connection)
        _require_citus(connection)
        schema.lock(connection)
        schema.upgrade(connection, schema.newest())
        connection.commit()

        schema.lock(connection)
        due = distribute_rest(connection, shards)
        connection.commit()
        for table in due:
            connection.execute(sql.SQL("ANALYZE {}").format(sql.Identifier(table)))
        return Spread(due, *next(connection.execute(_SPREAD)))


def distribute_rest(connection: Connection[Any], shards: int | None = None) -> tuple[str, ...]:
    """Distributes the tables and functions that are not yet, and gives those tables. The caller holds the lock."""
    allow_citus(connection)
    connection.execute("SET LOCAL statement_timeout = 0")
    done = [name for (name,) in connection.execute(_DISTRIBUTED) if name in SHARDED]
    due = tuple(table for table in SHARDED if table not in done)
    if due:
        _lock(connection, due)
    # Citus finds a trigger's own function, but not those that it or our queries call.
    functions = connection.execute(_FUNCTIONS, (list(schema.made("FUNCTION", schema.newest())),)).fetchall()
    for (function,) in functions:
        connection.execute("SELECT create_distributed_function(%s::regprocedure)", (function,))
    for table in due:
        _distribute(connection, table, done[0] if done else None, shards)
        done.append(table)
    for function in _DELEGATED:
        connection.execute(_DELEGATE, (function,))
    return due


def _require_citus(connection: Connection[Any]) -> None:
    if not connection.execute("SELECT FROM pg_extension WHERE extname = 'citus'").rowcount:
        raise SchemaError(
            "This database does not have Citus. Run CREATE EXTENSION citus in it, on the coordinator and on each "
            "worker, and add the workers. Nothing was changed."
        )


def _lock(connection: Connection[Any], tables: tuple[str, ...]) -> None:
    """All at once and first, giving way to running servers rather than meeting them in a deadlock."""
    statement = sql.SQL("LOCK TABLE {}").format(sql.SQL(", ").join(map(sql.Identifier, tables)))
    connection.execute("SET LOCAL lock_timeout = '150ms'")
    for _ in range(_MOST_TRIES):
        try:
            with connection.transaction():
                connection.execute(statement)
        except errors.LockNotAvailable:
            continue
        connection.execute("SET LOCAL lock_timeout = 0")
        return
    raise SchemaError(
        "Another session is using the games' tables, as a backup does. Nothing was distributed."
    )


def _distribute(connection: Connection[Any], table: str, beside: str | None, shards: int | None) -> None:
    # Copying rows must not list them again, and the coordinator's own copy of the log has to be emptied. Nobody
    # else sees the triggers off, since they are on again before the commit.
    triggers = [name for (name,) in connection.execute(_TRIGGERS, (table,))]

    def switch(how: str) -> None:
        for trigger in triggers:
            connection.execute(
                sql.SQL("ALTER TABLE {} {} TRIGGER {}").format(
                    sql.Identifier(table), sql.SQL(how), sql.Identifier(trigger)
                )
            )

    switch("DISABLE")
    connection.execute(
        "SELECT create_distributed_table(%s, %s, colocate_with => %s, shard_count => %s::integer)",
        (table, SHARDED[table], beside or "none", None if beside else shards),
    )
    connection.execute("SELECT truncate_local_data_after_distributing_table(%s)", (table,))
    switch("ENABLE")

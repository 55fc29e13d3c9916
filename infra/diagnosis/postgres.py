"""Whether Postgres can be reached, fits this release and keeps what it has committed."""

import re
import time
from collections.abc import Callable, Iterator
from typing import Any, Final

import psycopg
from psycopg import Connection

from infra.diagnosis import Finding, size
from infra.diagnosis.games import failing_work, signing_key, stored_games, stored_tournaments
from infra.embedded.binaries import OLDEST_POSTGRES
from infra.postgres import schema
from infra.postgres.admin.backup import is_distributed
from infra.postgres.connecting import connect
from infra.postgres.schema import SchemaError
from infra.redaction import without_password
from turnbook.registry import Registry

# If hosts' clocks differ by more than this, they record false outages or end turns early.
_SKEW_SECONDS: Final = 0.5
# Left free for a migration, a backup or a console.
_SPARE_CONNECTIONS: Final = 3
_DURABILITY: Final = {
    "fsync": "a power cut can corrupt the whole database",
    "synchronous_commit": "a crash can lose moves that were answered",
    "full_page_writes": "a power cut can leave pages half written, unless the file system rules that out",
}
_CONNECTIONS: Final = """
SELECT least(
    current_setting('max_connections')::integer - current_setting('superuser_reserved_connections')::integer
        - coalesce(current_setting('reserved_connections', true)::integer, 0)
        - (SELECT count(*) FROM pg_stat_activity WHERE usesysid IS NOT NULL AND datname <> current_database()),
    (SELECT nullif(datconnlimit, -1) FROM pg_database WHERE datname = current_database() AND NOT rolsuper),
    CASE WHEN NOT rolsuper THEN nullif(rolconnlimit, -1) END
), (SELECT count(*) - 1 FROM pg_stat_activity WHERE usesysid IS NOT NULL AND datname = current_database())
FROM pg_roles WHERE rolname = session_user
"""
# To a user without pg_monitor, every replica's state is null.
_SYNCHRONOUS: Final = (
    "SELECT count(*) FROM pg_stat_replication WHERE coalesce(sync_state IN ('sync', 'quorum'), true)"
)
_ON_WORKERS: Final = "SELECT nodename, nodeport, success, result FROM run_command_on_workers(%s)"
_APPEND_ONLY_TRIGGERS: Final = ("entries_are_append_only", "entries_are_never_emptied")


def examine(
    url: str, workers: int, pool_size: int, rulesets: Registry, *, built_in: bool
) -> Iterator[Finding]:
    """Runs every check of Postgres. `built_in` skips the size, since the data folder's disk is checked instead."""
    try:
        connection = connect(url)
    except (psycopg.Error, UnicodeError) as error:
        advice = "Check TURNBOOK_DATABASE_URL, and that the server runs and lets this user in."
        yield Finding("fail", "postgres", f"Cannot connect: {_safe_message(error, url)}", advice)
        return
    checks: list[Callable[[Connection[Any]], Iterator[Finding]]] = [
        *(_server, _schema, _durability, _replicas, lambda it: _connections(it, workers, pool_size), _clock),
        *(lambda it: stored_games(it, rulesets), lambda it: stored_tournaments(it, rulesets)),
        *(signing_key, failing_work, _size),
    ]
    with connection:
        for check in checks[: -1 if built_in else None]:
            try:
                with connection.transaction(force_rollback=True):
                    connection.execute("SET LOCAL statement_timeout = '5s'")
                    yield from check(connection)
            except psycopg.Error as error:
                advice = "Look in Postgres's log. Turnbook's user should own the database and its tables."
                yield Finding("fail", "postgres", f"A check failed: {_safe_message(error, url)}", advice)
                if connection.broken:
                    return


def _server(connection: Connection[Any]) -> Iterator[Finding]:
    major, minor = divmod(connection.info.server_version, 10_000)
    if major < OLDEST_POSTGRES:
        yield Finding("fail", "postgres", f"Version {major} is too old.", f"Use {OLDEST_POSTGRES} or later.")
    else:
        yield Finding("ok", "postgres", f"Version {major}.{minor} answers.")
    try:
        schema.require_utf8(connection)
    except SchemaError as error:
        yield Finding(
            "fail", "postgres", str(error), "CREATE DATABASE name TEMPLATE template0 ENCODING 'UTF8'"
        )
    if _one(connection, "SHOW transaction_read_only") == "on":
        advice = "Connect to the primary, and see that default_transaction_read_only is off."
        yield Finding("fail", "postgres", "The database is read-only.", advice)


def _schema(connection: Connection[Any]) -> Iterator[Finding]:
    try:
        version, newest = schema.version(connection), schema.newest()
    except SchemaError as error:
        yield Finding(
            "fail", "schema", str(error), "To go back instead, restore a backup from before the upgrade."
        )
        return
    present = schema.tables(connection)
    if not _one(connection, "SELECT has_schema_privilege(current_schema(), 'CREATE')"):
        advice = "Make the user the database's owner, or GRANT CREATE on its schema."
        level: Any = "fail" if version < newest else "warn"
        yield Finding(level, "schema", "This user cannot create tables, which migrating needs.", advice)
    elif missing := sorted(schema.made("TABLE", version) - present):
        yield Finding("fail", "schema", f"Tables are missing: {', '.join(missing)}.", "Restore a backup.")
    elif not version:
        yield Finding("ok", "schema", "None yet. The first `turnbook serve` creates it.")
    elif version < newest:
        fact = f"Version {version}. The next `turnbook serve` migrates it to {newest}, for good."
        yield Finding("warn", "schema", fact, "Run `turnbook backup` first.")
    else:
        yield Finding("ok", "schema", f"Version {version}, which is this release's.")
    if version and "entries" in present:
        statement = (
            "SELECT tgname FROM pg_trigger WHERE tgrelid = 'entries'::regclass AND tgenabled IN ('O', 'A')"
        )
        for guard in sorted(set(_APPEND_ONLY_TRIGGERS) - {name for (name,) in connection.execute(statement)}):
            advice = f"ALTER TABLE entries ENABLE TRIGGER {guard}, and run `turnbook audit --all`."
            yield Finding("fail", "schema", f"The log is not guarded: {guard} is off or gone.", advice)


def _durability(connection: Connection[Any]) -> Iterator[Finding]:
    off = [name for name in _DURABILITY if _one(connection, f"SHOW {name}") == "off"]
    for name in off:
        source = _one(connection, f"SELECT source FROM pg_settings WHERE name = '{name}'")
        advice = {
            "database": f"ALTER DATABASE ... RESET {name}, and restart Turnbook.",
            "user": f"ALTER ROLE ... RESET {name}, and restart Turnbook.",
            "database user": f"ALTER ROLE ... IN DATABASE ... RESET {name}, and restart Turnbook.",
            "client": "Take it out of the options in TURNBOOK_DATABASE_URL or PGOPTIONS.",
            "command line": "Take it out of the command that starts Postgres.",
        }.get(source, f"ALTER SYSTEM SET {name} = on, and then SELECT pg_reload_conf().")
        yield Finding("fail", "durability", f"{name} is off, so {_DURABILITY[name]}.", advice)
    if is_distributed(connection):
        for name, risk in _DURABILITY.items():
            for host, port, answered, value in connection.execute(_ON_WORKERS, (f"SHOW {name}",)).fetchall():
                if not answered:
                    advice = "Start it. Until then its games get 503."
                    yield Finding(
                        "fail", "postgres", f"The Citus worker {host}:{port} does not answer.", advice
                    )
                    return
                if value == "off":
                    off.append(name)
                    fact = f"{name} is off on the Citus worker {host}:{port}, so {risk}."
                    yield Finding("fail", "durability", fact, "Turn it on there.")
    if not off:
        yield Finding("ok", "durability", f"These are on: {', '.join(_DURABILITY)}.")


def _replicas(connection: Connection[Any]) -> Iterator[Finding]:
    names = _one(connection, "SHOW synchronous_standby_names")
    if not names or _one(connection, "SHOW synchronous_commit") in ("off", "local"):
        return
    number = re.match(r"\s*(?:FIRST|ANY)?\s*(\d+)\s*\(", names, re.IGNORECASE)
    needed, present = int(number[1]) if number else 1, _one(connection, _SYNCHRONOUS)
    fact = f"Synchronous replicas: each commit waits for {needed}, and Postgres has {present}."
    if present < needed:
        advice = "Until one is back, no move is accepted. Start it, or change synchronous_standby_names."
        yield Finding("fail", "durability", fact, advice)
    else:
        yield Finding("ok", "durability", fact)


def _connections(connection: Connection[Any], workers: int, pool_size: int) -> Iterator[Finding]:
    (room, used), needed = next(connection.execute(_CONNECTIONS)), workers * pool_size
    fact = (
        f"This database can have {room}, and {used} are open. {workers} × {pool_size} are for these workers."
    )
    advice = (
        "Raise max_connections, or lower TURNBOOK_POOL_SIZE or the workers. Behind a pooler, size its pool."
    )
    if max(needed, used) + _SPARE_CONNECTIONS > room:
        yield Finding("warn", "connections", fact, advice)
    else:
        yield Finding("ok", "connections", fact)


def _clock(connection: Connection[Any]) -> Iterator[Finding]:
    before = time.time()
    theirs = _one(connection, "SELECT clock_timestamp()").timestamp()
    # Count only the difference that the round trip cannot explain.
    skew, advice = (
        max(0, before - theirs, theirs - time.time()),
        "Run NTP on every host: turn clocks depend on it.",
    )
    if skew > _SKEW_SECONDS:
        fact = f"This machine is {skew:.1f} s {'ahead of' if theirs < before else 'behind'} Postgres's."
        yield Finding("warn", "clock", fact, advice)
    else:
        yield Finding("ok", "clock", f"Within {_SKEW_SECONDS} s of Postgres's.")
    if "installation" in schema.tables(connection):
        beat = _one(connection, "SELECT max(beat) FROM installation")
        if beat and (ahead := beat.timestamp() - time.time()) > _SKEW_SECONDS:
            yield Finding(
                "warn", "clock", f"A Turnbook server's clock was {ahead:.1f} s ahead of this one.", advice
            )


def _size(connection: Connection[Any]) -> Iterator[Finding]:
    taken = size(_one(connection, "SELECT pg_database_size(current_database())"))
    yield Finding(
        "ok", "disk", f"The database takes {taken}. Its host's free space cannot be seen from here."
    )


def _one(connection: Connection[Any], statement: str) -> Any:
    return next(connection.execute(statement))[0]


def _safe_message(error: Exception, url: str) -> str:
    return without_password(str(error), url).strip().partition("\n")[0]

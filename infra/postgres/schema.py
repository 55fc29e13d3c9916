"""The migrations: which objects they create, and which of them a database has run."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, Final

from psycopg import Connection, errors, sql

from infra.postgres.scripts import run_script

_LOCK: Final = 0x7475726E626F6F6B
# In the order in which they can be dropped. Indexes and triggers go with their tables.
_KINDS: Final = ("VIEW", "TABLE", "FUNCTION", "SEQUENCE", "TYPE", "DOMAIN")
_CREATES: Final = re.compile(
    rf"^\s*CREATE\s+(?:OR\s+REPLACE\s+|UNLOGGED\s+)?({'|'.join(_KINDS)})\s+(?:IF\s+NOT\s+EXISTS\s+)?(\w+)",
    re.IGNORECASE | re.MULTILINE,
)
_TABLES: Final = """
SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = current_schema() AND relkind IN ('r', 'p') AND NOT relispartition
    AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
"""


class SchemaError(Exception):
    """The database is not one that this release may use."""


@cache
def scripts() -> dict[int, str]:
    paths = (
        path for path in files(__package__).joinpath("migrations").iterdir() if path.name.endswith(".sql")
    )
    return dict(sorted((int(path.name.split("_")[0]), path.read_text("utf-8")) for path in paths))


def newest() -> int:
    return max(scripts())


def require_utf8(connection: Connection[Any]) -> None:
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise SchemaError(f"The database's encoding is {encoding}. Turnbook needs one created with UTF8.")


def lock(connection: Connection[Any]) -> None:
    """Takes the schema lock. Until the transaction ends, no other process can migrate or start serving."""
    connection.execute("SELECT pg_advisory_xact_lock(%s)", (_LOCK,))


def tables(connection: Connection[Any]) -> set[str]:
    """Every table in the current schema, ours or not, except those of extensions."""
    return {name for (name,) in connection.execute(_TABLES)}


def version(connection: Connection[Any]) -> int:
    """The number of the last migration run, or 0 if there is none. Refuses a schema from a newer release."""
    if "migrations" not in tables(connection):
        return 0
    try:
        found: int = next(connection.execute("SELECT coalesce(max(number), 0) FROM migrations"))[0]
    except errors.UndefinedColumn:
        raise SchemaError(
            "The database has another program's migrations. Turnbook needs one of its own."
        ) from None
    if found > newest():
        raise SchemaError(
            f"The database has schema version {found}, and this release knows up to {newest()}. "
            "Upgrade Turnbook. Nothing was changed."
        )
    return found


def upgrade(connection: Connection[Any], to: int) -> None:
    """Runs the missing migrations up to number `to`. The caller must hold the `lock`."""
    reached = version(connection)
    if not reached:
        connection.execute(
            "CREATE TABLE IF NOT EXISTS migrations (number integer PRIMARY KEY, applied_at timestamptz NOT NULL)"
        )
    for number, script in scripts().items():
        if reached < number <= to:
            run_script(connection, script)
            connection.execute("INSERT INTO migrations VALUES (%s, now())", (number,))


def made(kind: str, up_to: int) -> set[str]:
    """The names of the objects of one kind, such as TABLE, that the migrations up to that number create."""
    found = (_CREATES.findall(script) for number, script in scripts().items() if number <= up_to)
    return {name.lower() for pairs in found for each, name in pairs if each.upper() == kind}


def remove(connection: Connection[Any]) -> None:
    """Drops every object that Turnbook created. It fails if someone else's object depends on one."""
    if reached := version(connection):
        for kind in _KINDS:
            if names := sorted(made(kind, reached) | ({"migrations"} if kind == "TABLE" else set())):
                listed = sql.SQL(", ").join(map(sql.Identifier, names))
                connection.execute(sql.SQL("DROP {} IF EXISTS {}").format(sql.SQL(kind), listed))

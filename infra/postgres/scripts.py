"""Running a migration in a way that lets Citus apply it to its shards."""

import re
from typing import Any, Final

from psycopg import Connection

_STATEMENT: Final = re.compile(
    r"""(?: --[^\n]* | /\*.*?\*/ | '[^']*' | "[^"]*" | (?P<quote>\$\w*\$).*?(?P=quote) | [^;] )++""",
    re.VERBOSE | re.DOTALL,
)


def statements(script: str) -> list[str]:
    return [text for found in _STATEMENT.finditer(script) if (text := found[0].strip())]


def allow_citus(connection: Connection[Any]) -> None:
    """Lets this transaction change distributed tables' triggers and functions. Plain Postgres ignores both."""
    connection.execute("SET LOCAL citus.enable_unsafe_triggers = on")
    connection.execute("SET LOCAL citus.multi_shard_modify_mode = sequential")


def run_script(connection: Connection[Any], script: str) -> None:
    allow_citus(connection)
    # One statement at a time, because for some statements Citus sends its workers the whole submitted text.
    for statement in statements(script):
        connection.execute(statement.encode())

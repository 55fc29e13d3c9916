"""Every stored log, for the audit. It reads any schema since the first, and changes nothing."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from psycopg import Connection, sql

from infra.postgres import schema
from infra.postgres.schema import SchemaError
from services.log.store import StoredEntry
from services.log.stored_audit import Kind, StoredLog, ended_games

_PAGE: Final = 500
_IDS: Final = "SELECT id::text, key FROM {} WHERE id > %s ORDER BY id LIMIT %s"
_ENTRIES: Final = "SELECT version, body, hash FROM entries WHERE game_id = %s ORDER BY version"
_STRAYS: Final = """
SELECT game_id::text FROM entries WHERE version = 1 AND NOT EXISTS (SELECT FROM games WHERE id = game_id)
"""


class StoredLogs:
    """Each read is a short statement of its own, so that a long audit holds no snapshot open."""

    def __init__(self, connection: Connection[Any]) -> None:
        connection.autocommit = True
        self._connection = connection
        if not (version := schema.version(connection)):
            raise SchemaError("The database holds no Turnbook data, so there is nothing to audit.")
        kinds: tuple[Kind, ...] = ("games", "campaigns", "tournaments")
        self._kinds = [kind for kind in kinds if kind in schema.made("TABLE", version)]

    def count(self) -> int:
        statements = (sql.SQL("SELECT count(*) FROM {}").format(sql.Identifier(kind)) for kind in self._kinds)
        return sum(self._rows(statement)[0][0] for statement in statements)

    def __iter__(self) -> Iterator[StoredLog]:
        for kind in self._kinds:
            statement, last = sql.SQL(_IDS).format(sql.Identifier(kind)), "0" * 32
            while page := self._rows(statement, last, _PAGE):
                for last, key in page:
                    yield self._log(kind, last, key)

    def _log(self, kind: Kind, id: str, key: bytes) -> StoredLog:
        # The lobby is read first, so that a move in between can only make the log longer than the lobby says.
        listed = self._rows("SELECT version FROM lobby WHERE game_id = %s", id)
        entries = [StoredEntry(*row) for row in self._rows(_ENTRIES, id)]
        games = (
            self._log("games", game, game_key)
            for _, game in (() if kind == "games" else ended_games(entries))
            for (game_key,) in self._rows("SELECT key FROM games WHERE id = %s", game)
        )
        reached = listed[0][0] if listed else 0
        return StoredLog(kind, id, key, entries, reached, games if kind == "tournaments" else list(games))

    def strays(self) -> list[str]:
        """The ids of logs that have entries, but no row in `games`, `campaigns` or `tournaments`."""
        ids = {id for (id,) in self._rows(_STRAYS)}
        for kind in self._kinds[1:]:
            statement = sql.SQL("SELECT id::text FROM {} WHERE id = ANY (%s::uuid[])").format(
                sql.Identifier(kind)
            )
            ids -= {id for (id,) in self._rows(statement, list(ids))}
        return sorted(ids)

    def _rows(self, statement: str | sql.Composed, *parameters: object) -> Sequence[Any]:
        return self._connection.execute(statement, parameters).fetchall()

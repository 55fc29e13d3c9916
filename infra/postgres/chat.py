"""Games' chat. Each change takes the next number from its game's row, whose lock keeps them in order."""

from collections.abc import Collection, Sequence
from typing import Any, Final, LiteralString

from attrs import astuple, evolve
from psycopg import AsyncConnection, Rollback

from infra.postgres.database import Database
from infra.postgres.log import NEXT_REVISION
from services.log.store import IdempotencyKey
from services.talk.lines import ChatLine, Lines, Room, StoredLine, Writer

_LINE: Final = "id, room, player, name, coalesce(text, ''), time, version"
_STORED: Final = f"SELECT {_LINE}, changed, hidden OR text IS NULL FROM chat WHERE game_id = %s"
_AFTER: Final = f"""
{_STORED} AND room = ANY (%s::text[]) AND id > %s AND version >= %s AND text IS NOT NULL AND NOT hidden
ORDER BY id LIMIT %s
"""
_CHANGES: Final = f"{_STORED} AND changed > %s AND changed <= %s ORDER BY changed"
_WRITTEN_BEFORE: Final = f"SELECT {_LINE}, retry_request FROM chat WHERE game_id = %s AND retry_key = %s"
_COUNT: Final = "SELECT count(*) FROM chat WHERE game_id = %s AND room = %s"
_ADD: Final = """
INSERT INTO chat (game_id, changed, id, room, player, name, text, time, version, retry_key, retry_request)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
"""
_CHANGE: Final = """
UPDATE chat SET {assignments}, changed = %(number)s WHERE game_id = %(game)s AND id = %(id)s AND {where}
"""
_WRITERS: Final = """
SELECT id, banned OR deleted_at IS NOT NULL, ARRAY(SELECT player::text FROM blocks WHERE blocked = id)
FROM players WHERE id = ANY (%s::uuid[])
"""


class PostgresChat:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, game: str, line: ChatLine, key: IdempotencyKey | None, most: int) -> ChatLine | None:
        stored = None
        async with self._database.connection() as connection, connection.transaction():
            number = await _next_change(connection, game)
            if key and (
                earlier := await (await connection.execute(_WRITTEN_BEFORE, (game, key.key))).fetchone()
            ):
                key.require_same(earlier[-1])
                stored = evolve(ChatLine(*earlier[:-1]), text=line.text)
                raise Rollback
            if (await anext(aiter(await connection.execute(_COUNT, (game, line.room)))))[0] >= most:
                raise Rollback
            stored = evolve(line, id=number)
            await connection.execute(
                _ADD, (game, number, *astuple(stored), *(astuple(key) if key else (None, None)))
            )
        return stored

    async def is_deleted(self, game: str, line: int, player: str) -> bool | None:
        statement = "SELECT text IS NULL FROM chat WHERE game_id = %s AND id = %s AND player = %s"
        return next((gone for (gone,) in await self._database.rows(statement, (game, line, player))), None)

    async def delete(self, game: str, line: int) -> None:
        # The request's digest goes too, since a short line could be guessed from it.
        blanked = "text = NULL, retry_key = NULL, retry_request = NULL"
        await change_line(self._database, game, line, blanked, "text IS NOT NULL")

    async def after(self, game: str, rooms: Collection[Room], line: int, version: int, limit: int) -> Lines:
        return await self._with_writers(
            await self._database.rows(_AFTER, (game, list(rooms), line, version, limit))
        )

    async def changes(self, game: str, after: int, until: int) -> Lines:
        return await self._with_writers(await self._database.rows(_CHANGES, (game, after, until)))

    async def erase(self, player: str) -> None:
        """Removes all of a deleted player's lines, a game at a time, since each statement has a time limit."""
        for (game,) in await self._database.rows(
            "SELECT DISTINCT game_id FROM chat WHERE player = %s", (player,)
        ):
            await self._database.rows("DELETE FROM chat WHERE game_id = %s AND player = %s", (game, player))

    async def _with_writers(self, rows: Sequence[Any]) -> Lines:
        stored = [StoredLine(ChatLine(*row[:7]), *row[7:]) for row in rows]
        writers = (
            await self._database.rows(_WRITERS, (list({each.line.player for each in stored}),))
            if rows
            else []
        )
        return Lines(stored, {id: Writer(silenced, frozenset(by)) for id, silenced, by in writers})


async def change_line(
    database: Database,
    game: str,
    line: int,
    assignments: LiteralString,
    where: LiteralString,
    **values: object,
) -> bool:
    """Changes one line so that streams hear of it. False if there is no such line."""
    statement = _CHANGE.format(assignments=assignments, where=where)
    async with database.connection() as connection, connection.transaction():
        values |= {"number": await _next_change(connection, game), "game": game, "id": line}
        if not (await connection.execute(statement, values)).rowcount:
            raise Rollback
        return True
    return False


async def _next_change(connection: AsyncConnection[Any], game: str) -> int:
    statement = f"UPDATE games SET chat = chat + 1, {NEXT_REVISION} WHERE id = %s RETURNING chat"
    row = await (await connection.execute(statement, (game,))).fetchone()
    return int(row[0]) if row else 0

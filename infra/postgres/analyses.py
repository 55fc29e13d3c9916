"""Games' analyses, and the findings of those that are under way."""

from typing import Final

from psycopg import Rollback

from infra.postgres.database import Database
from infra.postgres.outbox import MARK
from services.games.analyses import StoredAnalysis
from services.times import now

_ONE_AT_A_TIME: Final = "SELECT pg_advisory_xact_lock(hashtextextended('analyses/' || %s, 0))"
_UNDER_WAY: Final = "SELECT count(*) FROM outbox WHERE topic = 'analyses' AND owner = %s"
_BEGIN: Final = "INSERT INTO analyses (game_id, analyst, pieces) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"
_RESTART: Final = """
UPDATE analyses SET analyst = %s, pieces = %s, done = 0, findings = '' WHERE game_id = %s AND result IS NULL
"""
_ADD: Final = """
UPDATE analyses SET done = done + 1, findings = findings || %s
WHERE game_id = %s AND analyst = %s AND done = %s AND result IS NULL
"""
_FINISH: Final = "UPDATE analyses SET result = %s, findings = '' WHERE game_id = %s AND result IS NULL"


class PostgresAnalyses:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, game: str) -> StoredAnalysis | None:
        statement = "SELECT analyst, pieces, done, result, failures FROM analyses WHERE game_id = %s"
        return next((StoredAnalysis(*row) for row in await self._database.rows(statement, (game,))), None)

    async def begin(self, game: str, analyst: str, pieces: int, owner: str, most: int) -> bool:
        async with self._database.connection() as connection, connection.transaction():
            await connection.execute(_ONE_AT_A_TIME, (owner,))
            if (await anext(aiter(await connection.execute(_UNDER_WAY, (owner,)))))[0] >= most:
                return False
            # The outbox comes first, in the order of an append's locks.
            await connection.execute(MARK, (game, "analyses", owner, now(), True))
            if not (await connection.execute(_BEGIN, (game, analyst, pieces))).rowcount:
                raise Rollback
        return True

    async def restart(self, game: str, analyst: str, pieces: int) -> None:
        await self._database.rows(_RESTART, (analyst, pieces, game))

    async def add(self, game: str, analyst: str, piece: int, findings: bytes) -> None:
        await self._database.rows(_ADD, (findings + b"\n", game, analyst, piece))

    async def findings(self, game: str) -> list[bytes]:
        rows = await self._database.rows("SELECT findings FROM analyses WHERE game_id = %s", (game,))
        return [line for (text,) in rows for line in text.splitlines()]

    async def finish(self, game: str, result: bytes) -> None:
        await self._database.rows(_FINISH, (result, game))

    async def count_failure(self, game: str) -> None:
        await self._database.rows("UPDATE analyses SET failures = failures + 1 WHERE game_id = %s", (game,))

    async def forget(self, game: str, analyst: str) -> None:
        await self._database.rows("DELETE FROM analyses WHERE game_id = %s AND analyst = %s", (game, analyst))

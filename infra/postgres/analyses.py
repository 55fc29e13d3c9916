"""Games' analyses, and the findings of those that are under way."""

from typing import Final

from psycopg import Rollback

from infra.postgres.database import Database
from infra.postgres.outbox import MARK
from services.games.analyses import StoredAnalysis
from services.times import now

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
        statement = "SELECT analyst, pieces, done, result FROM analyses WHERE game_id = %s"
        return next((StoredAnalysis(*row) for row in await self._database.rows(statement, (game,))), None)

    async def begin(self, game: str, analyst: str, pieces: int, owner: str, most: int) -> bool:
        if (await self._database.rows(_UNDER_WAY, (owner,)))[0][0] >= most:
            return False
        async with self._database.connection() as connection, connection.transaction():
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

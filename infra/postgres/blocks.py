"""Who has blocked whom."""

from typing import Final

from infra.postgres.database import Database
from infra.postgres.players import PLAYER
from infra.postgres.tokens import locked_player
from services.players.store import Player

_OTHERS: Final = "SELECT 1 FROM blocks WHERE player = %s AND blocked <> %s"
_OF: Final = f"""
SELECT {PLAYER} FROM blocks JOIN players p ON id = blocked WHERE player = %s AND deleted_at IS NULL
ORDER BY blocks.created_at DESC
"""


class PostgresBlocks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, player: str, blocked: str, most: int) -> bool:
        async with locked_player(self._database, player) as connection:
            if (await connection.execute(_OTHERS, (player, blocked))).rowcount >= most:
                return False
            await connection.execute(
                "INSERT INTO blocks VALUES (%s, %s, now()) ON CONFLICT DO NOTHING", (player, blocked)
            )
        return True

    async def remove(self, player: str, blocked: str) -> None:
        await self._database.rows("DELETE FROM blocks WHERE player = %s AND blocked = %s", (player, blocked))

    async def of(self, player: str) -> list[Player]:
        return [Player(*row) for row in await self._database.rows(_OF, (player,))]

"""How much each player's new games have stored today."""

from datetime import date
from typing import Final

from infra.postgres.database import Database

_CHARGE: Final = """
INSERT INTO storage_used AS used (player, day, bytes) SELECT %(player)s, %(day)s, %(size)s WHERE %(size)s <= %(most)s
ON CONFLICT (player) DO UPDATE
SET day = excluded.day, bytes = excluded.bytes + CASE WHEN used.day = excluded.day THEN used.bytes ELSE 0 END
WHERE used.day <> excluded.day OR used.bytes + excluded.bytes <= %(most)s
RETURNING 1
"""


class PostgresStorage:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def charge(self, player: str, day: date, size: int, most: int) -> bool:
        return bool(
            await self._database.rows(_CHARGE, {"player": player, "day": day, "size": size, "most": most})
        )

"""The keys that sign receipts."""

from typing import Final

from infra.postgres.database import Database
from services.games.receipts import StoredKey

KEYS: Final = "SELECT number, created_at, private, public FROM signing_keys ORDER BY number DESC"
# One statement, so that there is always exactly one key that can sign.
_ROTATE: Final = """
WITH retired AS (
    UPDATE signing_keys SET private = NULL, public = %(public)s WHERE number = %(retired)s AND private IS NOT NULL
)
INSERT INTO signing_keys (number, private) VALUES (%(retired)s + 1, %(private)s) ON CONFLICT DO NOTHING
"""


class PostgresSigningKeys:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def keys(self) -> list[StoredKey]:
        return [StoredKey(*row) for row in await self._database.rows(KEYS)]

    async def rotate(self, retired: int, public: bytes, private: bytes) -> None:
        await self._database.rows(_ROTATE, {"retired": retired, "public": public, "private": private})

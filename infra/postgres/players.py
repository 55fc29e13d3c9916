"""Players."""

from typing import Final

from infra.postgres.database import Database
from infra.postgres.tokens import ADD_TOKEN, token_row
from services.players.store import Caller, Player

PLAYER: Final = "p.id, p.name, p.created_at, p.handle"
_SIGN_UP: Final = (
    f"WITH player AS (INSERT INTO players (id, name, created_at, salt) VALUES (%s, %s, %s, %s)) {ADD_TOKEN}"
)
_FIND: Final = f"SELECT {PLAYER} FROM players p WHERE id = %s AND deleted_at IS NULL"
_WITH_HANDLE: Final = f"SELECT {PLAYER} FROM accounts JOIN players p ON id = player WHERE handle_key = %s"


class PostgresPlayers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, caller: Caller, token_hash: bytes) -> None:
        player = caller.player
        row = player.id, player.name, player.created_at, caller.salt
        await self._database.rows(_SIGN_UP, (*row, *token_row(player.id, caller.token, token_hash)))

    async def find(self, player: str) -> Player | None:
        return next((Player(*row) for row in await self._database.rows(_FIND, (player,))), None)

    async def with_handle(self, handle: str) -> Player | None:
        return next(
            (Player(*row) for row in await self._database.rows(_WITH_HANDLE, (handle.lower(),))), None
        )

    async def rename(self, player: str, name: str) -> None:
        await self._database.rows(
            "UPDATE players SET name = %s WHERE id = %s AND deleted_at IS NULL", (name, player)
        )

    async def has_blocked(self, player: str, other: str) -> bool:
        return bool(
            await self._database.rows(
                "SELECT 1 FROM blocks WHERE player = %s AND blocked = %s", (player, other)
            )
        )

"""Players and their tokens."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Final

from attrs import astuple

from infra.batching import Batched
from infra.postgres.database import Database
from services.players.store import Caller, Player, Token

_ADD_TOKEN: Final = (
    "INSERT INTO tokens (hash, player, id, scope, game, name, created_at) VALUES (%s, %s, %s, %s, %s, %s, %s)"
)
_SIGN_UP: Final = (
    f"WITH player AS (INSERT INTO players (id, name, created_at, salt) VALUES (%s, %s, %s, %s)) {_ADD_TOKEN}"
)
# The inner SELECT hides the array's length from the planner, so one cached plan serves every batch. OFFSET 0 stops it
# from turning the key look-ups into a join, for which it might scan the table.
_BEARER: Final = """
SELECT found.* FROM unnest((SELECT %b::bytea[])) AS wanted, LATERAL (
    SELECT p.id, p.name, p.created_at, t.id, t.scope, t.game, t.name, t.created_at, p.salt, p.banned, t.hash
    FROM tokens t JOIN players p ON p.id = t.player WHERE t.hash = wanted OFFSET 0
) AS found
"""
_VALID: Final = """
SELECT wanted FROM unnest((SELECT %s::uuid[])) AS wanted
WHERE EXISTS (SELECT FROM tokens t JOIN players p ON p.id = t.player WHERE t.id = wanted AND NOT banned OFFSET 0)
"""
# A player's newest 1,000 revoked tokens are kept.
_REVOKE: Final = """
WITH gone AS (DELETE FROM tokens WHERE player = %(player)s AND id = %(token)s RETURNING *), forgotten AS (
    DELETE FROM revoked_tokens WHERE player = %(player)s AND EXISTS (SELECT FROM gone) AND id IN (
        SELECT id FROM revoked_tokens WHERE player = %(player)s ORDER BY revoked_at DESC OFFSET 999
    )
)
INSERT INTO revoked_tokens SELECT player, id, scope, game, name, created_at, %(time)s FROM gone RETURNING id
"""
_REVOKED: Final = """
SELECT id, scope, game, name, created_at, revoked_at FROM revoked_tokens WHERE player = %s ORDER BY revoked_at, id
"""


class PostgresPlayers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._bearers = Batched(self._bearers_of)

    async def create(self, caller: Caller, token_hash: bytes) -> None:
        player, token = caller.player, caller.token
        await self._database.rows(
            _SIGN_UP, (*astuple(player), caller.salt, token_hash, player.id, *_columns(token))
        )

    async def find(self, player: str) -> Player | None:
        rows = await self._database.rows("SELECT id, name, created_at FROM players WHERE id = %s", (player,))
        return Player(*rows[0]) if rows else None

    async def bearer_of(self, token_hash: bytes) -> Caller | None:
        return await self._bearers(token_hash)

    async def _bearers_of(self, hashes: Sequence[bytes]) -> list[Caller | None]:
        rows = await self._database.rows(_BEARER, (list(set(hashes)),))
        found = {row[10]: Caller(Player(*row[:3]), Token(*row[3:8]), *row[8:10]) for row in rows}
        return [found.get(each) for each in hashes]

    async def add_token(self, player: str, token: Token, token_hash: bytes, most: int) -> bool:
        async with self._database.connection() as connection, connection.transaction():
            # Racing requests queue on the player's row, so each counts the others' tokens.
            await connection.execute("SELECT FROM players WHERE id = %s FOR NO KEY UPDATE", (player,))
            if (
                await connection.execute("SELECT 1 FROM tokens WHERE player = %s", (player,))
            ).rowcount >= most:
                return False
            await connection.execute(_ADD_TOKEN, (token_hash, player, *_columns(token)))
        return True

    async def tokens(self, player: str) -> list[Token]:
        statement = (
            "SELECT id, scope, game, name, created_at FROM tokens WHERE player = %s ORDER BY created_at, id"
        )
        return [Token(*row) for row in await self._database.rows(statement, (player,))]

    async def revoked_tokens(self, player: str) -> list[Token]:
        return [Token(*row) for row in await self._database.rows(_REVOKED, (player,))]

    async def revoke(self, player: str, token: str, time: datetime) -> bool:
        return bool(await self._database.rows(_REVOKE, {"player": player, "token": token, "time": time}))

    async def still_valid(self, tokens: Collection[str]) -> set[str]:
        rows = await self._database.rows(_VALID, (list(tokens),))
        return {id for (id,) in rows}


def _columns(token: Token) -> tuple[object, ...]:
    return token.id, token.scope, token.game, token.name, token.created_at

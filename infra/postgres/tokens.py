"""Tokens. Whatever adds one first locks its player's row, so that racing requests count each other's."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, Final, LiteralString

from psycopg import AsyncConnection

from infra.batching import Batched
from infra.postgres.database import Database
from services.errors import Unauthenticated
from services.players.store import Caller, Player, Token
from services.times import now

_COLUMNS: Final = "id, scope, game, name, created_at, expires_at, last_used_at, app"
_LIVE: Final = "(expires_at IS NULL OR expires_at > %(now)s)"
ADD_TOKEN: Final = f"""
INSERT INTO tokens (hash, player, {_COLUMNS}, may_reset_until) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, NULL, %s, %s)
"""
# The inner SELECT hides the array's length from the planner, so one cached plan serves every batch. OFFSET 0 stops it
# from turning the key look-ups into a join, for which it might scan the table.
_BEARER: Final = """
SELECT found.* FROM unnest((SELECT %b::bytea[])) AS wanted, LATERAL (
    SELECT p.id, p.name, p.created_at, p.handle,
        t.id, t.scope, t.game, t.name, t.created_at, t.expires_at, t.last_used_at, t.app, p.salt, p.banned, t.hash
    FROM tokens t JOIN players p ON p.id = t.player WHERE t.hash = wanted OFFSET 0
) AS found
"""
_VALID: Final = f"""
SELECT wanted FROM unnest((SELECT %(tokens)s::uuid[])) AS wanted WHERE EXISTS (
    SELECT FROM tokens t JOIN players p ON p.id = t.player WHERE t.id = wanted AND NOT banned AND {_LIVE} OFFSET 0
)
"""
# A row that another process is writing is skipped, so two such statements cannot deadlock.
_NOTE_USE: Final = """
UPDATE tokens SET last_used_at = %s WHERE id = ANY (ARRAY(
    SELECT id FROM tokens WHERE id = ANY ((SELECT %s::uuid[])::uuid[]) FOR NO KEY UPDATE SKIP LOCKED
))
"""
_REVOKE: Final = f"""
WITH gone AS (DELETE FROM tokens WHERE player = %(player)s AND {{which}} RETURNING *)
INSERT INTO revoked_tokens (player, {_COLUMNS}, revoked_at)
SELECT player, {_COLUMNS}, least(expires_at, %(now)s) FROM gone
"""
_FORGET_OLDEST: Final = """
DELETE FROM revoked_tokens WHERE player = %(player)s AND id IN (
    SELECT id FROM revoked_tokens WHERE player = %(player)s ORDER BY revoked_at DESC OFFSET 1000
)
"""
_LEAST_USED: Final = """id IN (
    SELECT id FROM tokens WHERE player = %(player)s
    ORDER BY scope <> 'owner', coalesce(last_used_at, created_at) LIMIT %(count)s
)"""
_OF: Final = f"SELECT {_COLUMNS} FROM tokens WHERE player = %(player)s AND {_LIVE} ORDER BY created_at, id"
_REVOKED: Final = f"""
SELECT {_COLUMNS}, revoked_at FROM revoked_tokens WHERE player = %(player)s
UNION ALL SELECT {_COLUMNS}, expires_at FROM tokens WHERE player = %(player)s AND NOT {_LIVE}
ORDER BY revoked_at, id
"""


class PostgresTokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._bearers = Batched(self._bearers_of)

    async def bearer_of(self, token_hash: bytes) -> Caller | None:
        return await self._bearers(token_hash)

    async def _bearers_of(self, hashes: Sequence[bytes]) -> list[Caller | None]:
        rows = await self._database.rows(_BEARER, (list(set(hashes)),))
        found = {row[14]: Caller(Player(*row[:4]), Token(*row[4:12]), *row[12:14]) for row in rows}
        return [found.get(each) for each in hashes]

    async def add(self, player: str, token: Token, token_hash: bytes, most: int) -> bool:
        async with locked_player(self._database, player) as connection:
            if await free_slots(connection, player, most) < 1:
                return False
            await connection.execute(ADD_TOKEN, token_row(player, token, token_hash))
        return True

    async def of(self, player: str) -> list[Token]:
        return [Token(*row) for row in await self._database.rows(_OF, {"player": player, "now": now()})]

    async def revoked(self, player: str) -> list[Token]:
        return [Token(*row) for row in await self._database.rows(_REVOKED, {"player": player, "now": now()})]

    async def revoke(self, player: str, token: str) -> bool:
        async with self._database.connection() as connection, connection.transaction():
            return await revoke_where(connection, player, "id = %(token)s", token=token)

    async def note_use(self, tokens: Collection[str]) -> None:
        await self._database.rows(_NOTE_USE, (now(), list(tokens)))

    async def still_valid(self, tokens: Collection[str]) -> set[str]:
        return {id for (id,) in await self._database.rows(_VALID, {"tokens": list(tokens), "now": now()})}


def token_row(
    player: str, token: Token, token_hash: bytes, may_reset_until: datetime | None = None
) -> tuple[object, ...]:
    """The parameters of `ADD_TOKEN`."""
    details = token.id, token.scope, token.game, token.name, token.created_at, token.expires_at, token.app
    return token_hash, player, *details, may_reset_until


@asynccontextmanager
async def locked_player(database: Database, player: str) -> AsyncIterator[AsyncConnection[Any]]:
    """A transaction that holds the player's row. Nothing can be added to a player who was deleted meanwhile."""
    async with database.connection() as connection, connection.transaction():
        statement = "SELECT 1 FROM players WHERE id = %s AND deleted_at IS NULL FOR NO KEY UPDATE"
        if not (await connection.execute(statement, (player,))).rowcount:
            raise Unauthenticated("This player has been deleted.")
        yield connection


async def revoke_where(
    connection: AsyncConnection[Any], player: str, which: LiteralString, **parameters: object
) -> bool:
    """Revokes the player's tokens that meet the condition. False if there were none."""
    parameters |= {"player": player, "now": now()}
    if not (await connection.execute(_REVOKE.format(which=which), parameters)).rowcount:
        return False
    await connection.execute(_FORGET_OLDEST, parameters)
    return True


async def free_slots(connection: AsyncConnection[Any], player: str, most: int) -> int:
    """Clears out the player's expired tokens, and gives how many more they may have."""
    await revoke_where(connection, player, f"NOT {_LIVE}")
    return most - (await connection.execute("SELECT 1 FROM tokens WHERE player = %s", (player,))).rowcount


async def make_room(connection: AsyncConnection[Any], player: str, most: int) -> None:
    """Revokes the least used owner token if the player is at the limit, which must not stop them from signing in."""
    if (free := await free_slots(connection, player, most)) < 1:
        await revoke_where(connection, player, _LEAST_USED, count=1 - free)

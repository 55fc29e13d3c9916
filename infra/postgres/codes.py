"""One-time codes: device links, and OAuth's authorization codes."""

from datetime import datetime
from typing import Final

from attrs import asdict
from psycopg import Rollback
from psycopg.types.json import Jsonb

from infra.postgres.database import Database
from infra.postgres.players import PLAYER
from infra.postgres.tokens import ADD_TOKEN, free_slots, locked_player, make_room, token_row
from services.accounts.store import Grant, OneTimeCode, Session
from services.players.store import Player

# A player's newest 20 codes are kept, used ones too, so that a second use can be noticed.
_FORGET_OLDEST: Final = """
DELETE FROM one_time_codes WHERE hash IN (
    SELECT hash FROM one_time_codes WHERE player = %s ORDER BY made_at DESC OFFSET 19
)
"""
_ADD: Final = """
INSERT INTO one_time_codes (hash, player, made_by, expires_at, granted)
SELECT %(hash)s, %(player)s, %(made_by)s, %(expires_at)s, %(granted)s
WHERE %(made_by)s::uuid IS NULL OR EXISTS (SELECT FROM tokens WHERE id = %(made_by)s FOR KEY SHARE)
"""
_FIND: Final = f"""
SELECT {PLAYER}, banned, made_by IS NULL, expires_at, granted, traded_for
FROM one_time_codes JOIN players p ON id = player WHERE hash = %s
"""
_TRADE: Final = "UPDATE one_time_codes SET traded_for = %s WHERE hash = %s AND traded_for IS NULL"


class PostgresCodes:
    def __init__(self, database: Database, most_tokens: int) -> None:
        self._database = database
        self._most_tokens = most_tokens

    async def add(
        self, code_hash: bytes, player: str, made_by: str | None, expires_at: datetime, grant: Grant | None
    ) -> None:
        row = {"hash": code_hash, "player": player, "made_by": made_by, "expires_at": expires_at}
        async with locked_player(self._database, player) as connection:
            await connection.execute(_FORGET_OLDEST, (player,))
            await connection.execute(_ADD, row | {"granted": Jsonb(asdict(grant)) if grant else None})

    async def find(self, code_hash: bytes) -> OneTimeCode | None:
        for *player, banned, by_operator, expires_at, granted, token in await self._database.rows(
            _FIND, (code_hash,)
        ):
            grant = Grant(**granted) if granted else None
            return OneTimeCode(Player(*player), banned, by_operator, expires_at, grant, token)
        return None

    async def trade(self, code_hash: bytes, player: str, session: Session) -> bool:
        token = session.token
        async with locked_player(self._database, player) as connection:
            if not (await connection.execute(_TRADE, (token.id, code_hash))).rowcount:
                raise Rollback
            if token.scope == "owner":
                await make_room(connection, player, self._most_tokens)
            elif await free_slots(connection, player, self._most_tokens) < 1:
                raise Rollback
            await connection.execute(
                ADD_TOKEN, token_row(player, token, session.hash, session.may_reset_until)
            )
            return True
        return False

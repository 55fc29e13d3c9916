"""Accounts, and deleting a player."""

from collections.abc import Sequence
from typing import Any, Final, LiteralString

from psycopg import AsyncConnection
from psycopg.errors import UniqueViolation

from infra.postgres.database import Database
from infra.postgres.outbox import MARK
from infra.postgres.players import PLAYER
from infra.postgres.tokens import ADD_TOKEN, locked_player, make_room, revoke_where, token_row
from services.accounts.store import Account, Credentials, HandleTaken, Session
from services.players.store import Player
from services.times import now

_ACCOUNT: Final = f"""
SELECT {PLAYER}, banned, password_hash, salt, known_addresses, cardinality(recovery_codes)
FROM accounts JOIN players p ON id = player WHERE
"""
_UNCHANGED: Final = """
SELECT 1 FROM tokens WHERE id = %(token)s
    AND (SELECT password_hash FROM accounts WHERE player = %(player)s) IS NOT DISTINCT FROM %(replaces)s
"""
_SAVE: Final = """
INSERT INTO accounts VALUES (%s, %s, %s, %s, '{}') ON CONFLICT (player) DO UPDATE SET
    handle_key = excluded.handle_key, password_hash = excluded.password_hash, recovery_codes = excluded.recovery_codes
"""
_SAME_PASSWORD: Final = "SELECT 1 FROM accounts WHERE player = %s AND password_hash = %s"
_RECOVER: Final = """
UPDATE accounts SET recovery_codes = array_remove(recovery_codes, %(code)s)
WHERE player = %(player)s AND %(code)s = ANY (recovery_codes)
"""
# Every table that holds a player's own data, with its column for the player.
PERSONAL: Final[Sequence[tuple[LiteralString, LiteralString]]] = (
    ("one_time_codes", "player"),
    ("tokens", "player"),
    ("revoked_tokens", "player"),
    ("accounts", "player"),
    ("storage_used", "player"),
    ("webhooks", "player"),
    ("blocks", "player"),
    ("blocks", "blocked"),
)
_BLANK: Final = "UPDATE players SET name = '', handle = NULL, salt = '', deleted_at = %s WHERE id = %s"


class PostgresAccounts:
    def __init__(self, database: Database, most_tokens: int) -> None:
        self._database = database
        self._most_tokens = most_tokens

    async def with_handle(self, handle: str) -> Account | None:
        return await self._account("handle_key = %s", handle.lower())

    async def of(self, player: str) -> Account | None:
        return await self._account("player = %s", player)

    async def may_reset(self, token: str) -> bool:
        statement = "SELECT 1 FROM tokens WHERE id = %s AND may_reset_until > %s"
        return bool(await self._database.rows(statement, (token, now())))

    async def save(
        self, player: str, token: str, replaces: str | None, new: Credentials, sign_out_others: bool
    ) -> bool:
        async with locked_player(self._database, player) as connection:
            expected = {"player": player, "token": token, "replaces": replaces}
            if not (await connection.execute(_UNCHANGED, expected)).rowcount:
                return False
            try:
                await connection.execute(
                    _SAVE, (player, new.handle.lower(), new.password_hash, list(new.recovery_codes))
                )
            except UniqueViolation:
                raise HandleTaken from None
            await connection.execute("UPDATE players SET handle = %s WHERE id = %s", (new.handle, player))
            await connection.execute("UPDATE tokens SET may_reset_until = NULL WHERE player = %s", (player,))
            if sign_out_others:
                await connection.execute("DELETE FROM one_time_codes WHERE player = %s", (player,))
                # A thief's webhook would go on telling them of private games.
                await connection.execute("DELETE FROM webhooks WHERE player = %s", (player,))
                await revoke_where(connection, player, "id <> %(token)s", token=token)
        return True

    async def sign_in(self, account: Account, session: Session) -> bool:
        player = account.player.id
        async with locked_player(self._database, player) as connection:
            if not (await connection.execute(_SAME_PASSWORD, (player, account.password_hash))).rowcount:
                return False
            await self._add(connection, player, session)
        return True

    async def recover(self, player: str, code_hash: bytes, session: Session) -> bool:
        async with locked_player(self._database, player) as connection:
            if not (await connection.execute(_RECOVER, {"player": player, "code": code_hash})).rowcount:
                return False
            await self._add(connection, player, session)
        return True

    async def set_known_addresses(self, player: str, addresses: Sequence[bytes]) -> None:
        statement = "UPDATE accounts SET known_addresses = %s WHERE player = %s"
        await self._database.rows(statement, (list(addresses), player))

    async def delete(self, player: str) -> None:
        await delete_player(self._database, player)

    async def _account(self, where: LiteralString, value: str) -> Account | None:
        rows = await self._database.rows(_ACCOUNT + where, (value,))
        return next((Account(Player(*row[:4]), *row[4:]) for row in rows), None)

    async def _add(self, connection: AsyncConnection[Any], player: str, session: Session) -> None:
        await make_room(connection, player, self._most_tokens)
        await connection.execute(
            ADD_TOKEN, token_row(player, session.token, session.hash, session.may_reset_until)
        )


async def delete_player(database: Database, player: str) -> None:
    async with locked_player(database, player) as connection:
        for table, column in PERSONAL:
            await connection.execute(f"DELETE FROM {table} WHERE {column} = %s", (player,))
        await connection.execute(_BLANK, (now(), player))
        await connection.execute(MARK, (player, "departures", player, now(), False))

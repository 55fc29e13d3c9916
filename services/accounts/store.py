"""What accounts, one-time codes and deleting need from Postgres."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Protocol

from attrs import field

from domain.evolving import frozen
from services.players.store import Player, Token

AppScope = Literal["read", "move", "play"]


@frozen
class Account:
    player: Player
    banned: bool
    password_hash: str = field(repr=False)
    salt: bytes = field(repr=False)
    known_addresses: Sequence[bytes] = field(repr=False)
    recovery_codes_left: int


@frozen
class Credentials:
    handle: str
    password_hash: str = field(repr=False)
    recovery_codes: Sequence[bytes] = field(repr=False)


@frozen
class Session:
    """A token that is about to be stored."""

    token: Token
    hash: bytes = field(repr=False)
    may_reset_until: datetime | None = None


@frozen
class Grant:
    """What a player has allowed an app, and what the app must show to get it."""

    client_id: str
    redirect_uri: str
    code_challenge: str
    scope: AppScope


@frozen
class OneTimeCode:
    player: Player
    banned: bool
    by_operator: bool
    expires_at: datetime
    grant: Grant | None
    """None for a device link."""
    traded_for: str | None
    """The token that it gave, once it has been used."""


class HandleTaken(Exception):
    pass


class AccountStore(Protocol):
    """A method that adds a session makes room for it if it must, by revoking the owner token that is used least."""

    async def with_handle(self, handle: str) -> Account | None: ...
    async def of(self, player: str) -> Account | None: ...
    async def may_reset(self, token: str) -> bool: ...

    async def save(
        self, player: str, token: str, replaces: str | None, new: Credentials, sign_out_others: bool
    ) -> bool:
        """False, changing nothing, if the token is gone or the password's hash is no longer `replaces`."""

    async def sign_in(self, account: Account, session: Session) -> bool:
        """False if the password has changed since the account was read."""

    async def recover(self, player: str, code_hash: bytes, session: Session) -> bool:
        """Uses up a recovery code. False if the account has no such code."""

    async def set_known_addresses(self, player: str, addresses: Sequence[bytes]) -> None: ...

    async def delete(self, player: str) -> None:
        """Removes the player's personal data, and marks the outbox's `departures` work."""


class CodeStore(Protocol):
    async def add(
        self, code_hash: bytes, player: str, made_by: str | None, expires_at: datetime, grant: Grant | None
    ) -> None: ...

    async def find(self, code_hash: bytes) -> OneTimeCode | None: ...

    async def trade(self, code_hash: bytes, player: str, session: Session) -> bool:
        """Uses the code up, and stores the token. False if the code is used or gone, or an app's token has no room."""

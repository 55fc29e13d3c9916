"""Making, checking and revoking tokens."""

import hashlib
import secrets
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Final
from uuid import uuid4

from domain.data.faults import Fault, InvalidRequest
from domain.evolving import evolve, frozen
from domain.shapes import Extended, Name
from domain.table.entry import Id
from services.errors import Banned, NotFound, Unauthenticated
from services.limits import Limits
from services.players.store import Caller, Scope, Token, TokenStore
from services.players.visitor import require_owner
from services.tasks import forever
from services.times import now
from turnbook.errors import TooLarge

# Lets people and secret scanners recognise a token.
_PREFIX: Final = "tb_"
# A token's last use is written at most this often, and in the background, so that a request pays nothing for it.
_USE_PRECISION: Final = timedelta(minutes=1)
_WRITE_SECONDS: Final = 2


@frozen
class TokenRequest:
    scope: Scope
    """`read` only looks, `move` also makes moves, `play` also creates and joins games, and `owner` may do anything."""
    game: Id | None = None
    """Limits the token to this game."""
    name: Name | None = None
    """A note for yourself."""
    expires_at: datetime | None = None
    """By default it lasts until it is revoked."""


@frozen
class NewToken(Extended):
    details: Token
    token: str
    """Shown only this once."""


@frozen
class TokenList:
    items: tuple[Token, ...]


def new_secret() -> str:
    return _PREFIX + secrets.token_urlsafe(32)


def new_token(scope: Scope, name: str | None = None) -> Token:
    return Token(str(uuid4()), scope, None, name, now())


def hashed(secret: str) -> bytes:
    # Tokens and codes are too random to guess, so a fast hash is as good as a slow one.
    return hashlib.sha256(secret.encode()).digest()


def require_not_banned(banned: bool) -> None:
    if banned:
        raise Banned("The operator of this server has banned this player.")


def too_many_tokens(limits: Limits) -> TooLarge:
    return TooLarge(f"You have {limits.max_tokens} tokens, which is the limit. Revoke one first.")


class Tokens:
    def __init__(self, store: TokenStore, end_streams: Callable[[set[str]], None], limits: Limits) -> None:
        self._store = store
        self._end_streams = end_streams
        self._limits = limits
        self._used: set[str] = set()

    async def run(self) -> None:
        await forever(self._write_uses, _WRITE_SECONDS)

    async def authenticate(self, secret: str) -> Caller:
        caller = await self._store.bearer_of(hashed(secret))
        if caller is None:
            raise Unauthenticated("This token is unknown here, or has been revoked.")
        token, time = caller.token, now()
        if token.expires_at and token.expires_at <= time:
            raise Unauthenticated("This token has expired.")
        require_not_banned(caller.banned)
        if token.last_used_at is None or time - token.last_used_at >= _USE_PRECISION:
            self._used.add(token.id)
        return caller

    async def issue(self, caller: Caller, request: TokenRequest) -> NewToken:
        require_owner(caller)
        if request.expires_at and request.expires_at <= now():
            raise InvalidRequest(Fault("/expires_at", "Expected a time in the future."))
        token = evolve(
            new_token(request.scope, request.name), game=request.game, expires_at=request.expires_at
        )
        secret = new_secret()
        if not await self._store.add(caller.player.id, token, hashed(secret), self._limits.max_tokens):
            raise too_many_tokens(self._limits)
        return NewToken(token, secret)

    async def of(self, caller: Caller, revoked: bool = False) -> TokenList:
        require_owner(caller)
        await self._write_uses()
        valid = await self._store.of(caller.player.id)
        gone = await self._store.revoked(caller.player.id) if revoked else []
        return TokenList((*(evolve(each, current=each.id == caller.token.id) for each in valid), *gone))

    def current(self, caller: Caller) -> Token:
        return evolve(caller.token, current=True)

    async def revoke(self, caller: Caller, token: str) -> None:
        if token != caller.token.id:
            require_owner(caller)
        if not await self._store.revoke(caller.player.id, token):
            raise NotFound("You have no such token.")
        self._end_streams({token})

    async def _write_uses(self) -> None:
        used, self._used = self._used, set()
        if used:
            await self._store.note_use(used)

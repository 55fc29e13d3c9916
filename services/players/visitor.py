"""Who is asking, and what their token allows."""

import hashlib
import hmac
from collections.abc import Collection
from typing import Any, Literal

from domain.evolving import frozen
from services.errors import Forbidden, Unreadable
from services.log.open_log import Log
from services.log.repository import LogRepository
from services.log.store import IdempotencyKey, LogMetadata
from services.players.store import Caller

SeatChoice = int | Literal["none"] | None


@frozen
class Visitor:
    """The caller, with any invite or watch key in the request."""

    caller: Caller | None = None
    watch_key: str | None = None
    invite: str | None = None
    address: str = ""

    def player_at(self, log: str) -> str | None:
        """The caller's player id, unless their token is limited to another game."""
        caller = self.caller
        return caller.player.id if caller and caller.token.game in (None, log) else None

    def may_see(self, log: str, metadata: LogMetadata, private: bool, members: Collection[str]) -> bool:
        if metadata.sealed:
            return self.player_at(log) in members
        if not private and not metadata.hidden:
            return True
        keys = metadata.keys
        has_key = matches(self.watch_key, keys.watch_key) or matches(self.invite, keys.invite)
        return self.player_at(log) in members or (has_key and not metadata.hidden)


def matches(given: str | None, secret: str) -> bool:
    """Compares a key from a request with the secret, in constant time."""
    return given is not None and hmac.compare_digest(given.encode(), secret.encode())


def require_play(caller: Caller) -> None:
    if not caller.token.may_play:
        raise Forbidden(f"A {caller.token.scope} token cannot do this. Use a play or an owner token.")


def require_owner(caller: Caller) -> None:
    if caller.token.scope != "owner":
        raise Forbidden("Only an owner token can do this.")
    require_unlimited(caller)


def require_unlimited(caller: Caller) -> None:
    """Refuses a token that is limited to one game."""
    if caller.token.game is not None:
        raise Forbidden("This token is limited to one game.")


def idempotency_key(caller: Caller, path: str, key: str | None, request: bytes) -> IdempotencyKey | None:
    """Scopes the request's Idempotency-Key to its player and path."""
    if key is None:
        return None
    scoped = hmac.digest(caller.salt, f"{path}\n{key}".encode(), "sha256")
    return IdempotencyKey(scoped, hashlib.sha256(request).digest())


async def open_for(
    visitor: Visitor, logs: LogRepository[Log, Any, Any, Any], id: str, *, fresh: bool = True
) -> Log:
    """Opens a log. If it is unreadable, only a visitor who may see it learns why."""
    try:
        return await logs.open(id, fresh=fresh)
    except Unreadable:
        stored = await logs.store.access(id)
        if stored is None or not visitor.may_see(id, stored.metadata, stored.private, stored.members):
            raise logs.not_found() from None
        raise

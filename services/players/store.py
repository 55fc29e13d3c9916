"""Players and tokens, and what they need from Postgres."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Literal, Protocol

from attrs import field

from domain.evolving import frozen
from domain.shapes import OnlyIfSet, PlayerText

Scope = Literal["owner", "play", "move", "read"]


@frozen
class Player:
    id: str
    name: PlayerText
    created_at: datetime
    handle: PlayerText | None = None
    """The account's unique name. Null for a guest."""


@frozen
class Token:
    id: str
    scope: Scope
    game: str | None
    """The only game that the token is good for, if it is limited to one."""
    name: PlayerText | None
    """Its maker's note, a device's name, or an app's `client_id`."""
    created_at: datetime
    expires_at: datetime | None = None
    last_used_at: datetime | None = None
    """To within a minute. Null if no use has been recorded."""
    app: str | None = None
    """For a token that OAuth gave out: where it was sent."""
    revoked_at: Annotated[datetime | None, OnlyIfSet()] = None
    current: bool = False
    """Whether this request was made with it."""

    @property
    def may_play(self) -> bool:
        return self.scope in ("owner", "play")


@frozen
class Caller:
    player: Player
    token: Token
    # Keeps the ids of games made with an idempotency key unguessable.
    salt: bytes = field(repr=False)
    banned: bool = False


class PlayerStore(Protocol):
    async def create(self, caller: Caller, token_hash: bytes) -> None: ...
    async def find(self, player: str) -> Player | None:
        """None also for a deleted player."""

    async def with_handle(self, handle: str) -> Player | None: ...
    async def rename(self, player: str, name: str) -> None: ...
    async def has_blocked(self, player: str, other: str) -> bool: ...


class TokenStore(Protocol):
    async def bearer_of(self, token_hash: bytes) -> Caller | None:
        """The token with that hash and its player, if the token exists. It may have expired."""

    async def add(self, player: str, token: Token, token_hash: bytes, most: int) -> bool:
        """False, adding nothing, if the player has `most` tokens already."""

    async def of(self, player: str) -> list[Token]:
        """Those that are neither revoked nor expired."""

    async def revoked(self, player: str) -> list[Token]:
        """Those that are revoked or expired."""

    async def revoke(self, player: str, token: str) -> bool: ...
    async def note_use(self, tokens: Collection[str]) -> None: ...
    async def still_valid(self, tokens: Collection[str]) -> set[str]:
        """The token ids that are not revoked or expired, and whose player is not banned."""

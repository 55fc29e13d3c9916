"""Players and tokens, and what they need from Postgres and Redis."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Literal, Protocol

from attrs import field

from domain.evolving import frozen
from domain.shapes import OnlyIfSet, PlayerText

Scope = Literal["owner", "play", "read"]


@frozen
class Player:
    id: str
    name: PlayerText
    created_at: datetime


@frozen
class Token:
    id: str
    scope: Scope
    game: str | None
    """The only game that the token is good for, if it is limited to one."""
    name: PlayerText | None
    created_at: datetime
    revoked_at: Annotated[datetime | None, OnlyIfSet()] = None


@frozen
class Caller:
    player: Player
    token: Token
    # Keeps the ids of games made with an idempotency key unguessable.
    salt: bytes = field(repr=False)
    banned: bool = False


class PlayerStore(Protocol):
    async def create(self, caller: Caller, token_hash: bytes) -> None: ...
    async def find(self, player: str) -> Player | None: ...
    async def bearer_of(self, token_hash: bytes) -> Caller | None:
        """The token with that hash and its player, if the token exists."""

    async def add_token(self, player: str, token: Token, token_hash: bytes, most: int) -> bool:
        """False, adding nothing, if the player has `most` tokens already."""

    async def tokens(self, player: str) -> list[Token]: ...
    async def revoked_tokens(self, player: str) -> list[Token]: ...
    async def revoke(self, player: str, token: str, time: datetime) -> bool: ...
    async def still_valid(self, tokens: Collection[str]) -> set[str]:
        """The token ids that are not revoked, and whose player is not banned."""

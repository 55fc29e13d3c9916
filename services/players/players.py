"""Signing up, and tokens."""

import hashlib
import secrets
from collections.abc import Callable
from typing import Final
from uuid import uuid4

from domain.evolving import frozen
from domain.shapes import Extended, Name
from domain.table.entry import Id
from services.errors import Banned, Forbidden, NotFound, Unauthenticated
from services.fields import Key
from services.limits import Limits
from services.players.ratings import Rating, Ratings
from services.players.store import Caller, Player, PlayerStore, Scope, Token
from services.players.visitor import matches, require_unlimited
from services.times import now
from turnbook.errors import TooLarge

# Lets people and secret scanners recognise a token.
_PREFIX: Final = "tb_"


@frozen
class SignUp:
    name: Name
    """Shown to others. It need not be unique: players are known by id."""
    signup_key: Key | None = None
    """Needed only where the operator has set one."""


@frozen
class NewPlayer(Extended):
    player: Player
    token: str
    """An owner token. It is shown only this once."""


@frozen
class Profile(Extended):
    player: Player
    ratings: tuple[Rating, ...]


@frozen
class TokenRequest:
    scope: Scope
    """`read` only looks, `play` also plays, and `owner` also manages tokens."""
    game: Id | None = None
    """Limits the token to this game."""
    name: Name | None = None
    """A note for yourself."""


@frozen
class NewToken(Extended):
    details: Token
    token: str
    """Shown only this once."""


@frozen
class TokenList:
    items: tuple[Token, ...]


def _hashed(token: str) -> bytes:
    # A token is 256 random bits, so a fast hash is as good as a slow one.
    return hashlib.sha256(token.encode()).digest()


class Players:
    def __init__(
        self,
        store: PlayerStore,
        ratings: Ratings,
        end_streams: Callable[[set[str]], None],
        limits: Limits,
        signup_key: str | None,
    ) -> None:
        self._store = store
        self._ratings = ratings
        self._end_streams = end_streams
        self._limits = limits
        self._signup_key = signup_key

    async def sign_up(self, request: SignUp) -> NewPlayer:
        if self._signup_key and not matches(request.signup_key, self._signup_key):
            raise Forbidden('This server admits new players only with its sign-up key, sent as "signup_key".')
        player, secret = Player(str(uuid4()), request.name, now()), _PREFIX + secrets.token_urlsafe(32)
        caller = Caller(player, Token(str(uuid4()), "owner", None, None, now()), secrets.token_bytes(32))
        await self._store.create(caller, _hashed(secret))
        return NewPlayer(player, secret)

    async def authenticate(self, secret: str) -> Caller:
        caller = await self._store.bearer_of(_hashed(secret))
        if caller is None:
            raise Unauthenticated("This token is unknown here, or has been revoked.")
        if caller.banned:
            raise Banned("The operator of this server has banned this player.")
        return caller

    async def profile(self, id: str) -> Profile:
        player = await self._store.find(id)
        if player is None:
            raise NotFound("There is no such player.")
        return Profile(player, await self._ratings.of(id))

    async def issue(self, caller: Caller, request: TokenRequest) -> NewToken:
        _require_owner(caller)
        token = Token(str(uuid4()), request.scope, request.game, request.name, now())
        secret = _PREFIX + secrets.token_urlsafe(32)
        most = self._limits.max_tokens
        if not await self._store.add_token(caller.player.id, token, _hashed(secret), most):
            raise TooLarge(f"You have {most} tokens, which is the limit. Revoke one first.")
        return NewToken(token, secret)

    async def tokens(self, caller: Caller, revoked: bool = False) -> TokenList:
        _require_owner(caller)
        gone = await self._store.revoked_tokens(caller.player.id) if revoked else []
        return TokenList((*await self._store.tokens(caller.player.id), *gone))

    async def revoke(self, caller: Caller, token: str) -> None:
        _require_owner(caller)
        if not await self._store.revoke(caller.player.id, token, now()):
            raise NotFound("You have no such token.")
        self._end_streams({token})


def _require_owner(caller: Caller) -> None:
    if caller.token.scope != "owner":
        raise Forbidden("Only an owner token can manage tokens.")
    require_unlimited(caller)

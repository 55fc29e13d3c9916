"""Signing up, profiles and renaming."""

import secrets
from uuid import uuid4

from domain.evolving import frozen
from domain.shapes import Extended, Name
from services.errors import Forbidden, NotFound
from services.fields import Key
from services.players.ratings import Rating, Ratings
from services.players.store import Caller, Player, PlayerStore
from services.players.tokens import hashed, new_secret, new_token
from services.players.visitor import matches, require_owner
from services.times import now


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
class Renaming:
    name: Name
    """Seats that you have taken already keep the name that you sat down with."""


class Players:
    def __init__(self, store: PlayerStore, ratings: Ratings, signup_key: str | None) -> None:
        self._store = store
        self._ratings = ratings
        self._signup_key = signup_key

    async def sign_up(self, request: SignUp) -> NewPlayer:
        if self._signup_key and not matches(request.signup_key, self._signup_key):
            raise Forbidden('This server admits new players only with its sign-up key, sent as "signup_key".')
        player, secret = Player(str(uuid4()), request.name, now()), new_secret()
        await self._store.create(Caller(player, new_token("owner"), secrets.token_bytes(32)), hashed(secret))
        return NewPlayer(player, secret)

    async def profile(self, id: str) -> Profile:
        return await self._with_ratings(await self._store.find(id))

    async def with_handle(self, handle: str) -> Profile:
        return await self._with_ratings(await self._store.with_handle(handle))

    async def rename(self, caller: Caller, request: Renaming) -> Profile:
        require_owner(caller)
        await self._store.rename(caller.player.id, request.name)
        return await self.profile(caller.player.id)

    async def _with_ratings(self, player: Player | None) -> Profile:
        if player is None:
            raise NotFound("There is no such player.")
        return Profile(player, await self._ratings.of(player.id))

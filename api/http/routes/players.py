from typing import Annotated

from api.http import policies
from api.http.operations import Call, Routes
from domain.evolving import frozen
from domain.shapes import Between
from services.players.players import NewPlayer, Profile, Renaming, SignUp
from services.players.rating_history import RatingHistory, RatingHistoryQuery
from services.players.store import Token
from services.players.tokens import NewToken, TokenList, TokenRequest

route = Routes("Players")


@frozen
class HandleQuery:
    handle: Annotated[str, Between(1, 60)]
    """In any letter case."""


@frozen
class TokenQuery:
    revoked: bool = False
    """Adds your last 1,000 revoked or expired tokens, each with `revoked_at`, since a record's `via` may name one."""


@route("POST", "/v1/players", policies.ANYONE, statuses=(201,))
async def sign_up(call: Call, body: SignUp) -> NewPlayer:
    """Sign up as a guest, and get an owner token."""
    await call.turnbook.rate_limits.sign_up(call.request.address)
    return await call.turnbook.players.sign_up(body)


@route("GET", "/v1/players", policies.ANYONE)
async def find_player(call: Call, query: HandleQuery) -> Profile:
    """The player with a handle, with ratings.

    To invite them, keep a seat for their `id`.
    """
    return await call.turnbook.players.with_handle(query.handle)


@route("GET", "/v1/players/me", policies.PLAYER)
async def get_me(call: Call) -> Profile:
    """The token's player, with ratings."""
    return await call.turnbook.players.profile(call.caller.player.id)


@route("PUT", "/v1/players/me", policies.PLAYER)
async def rename_me(call: Call, body: Renaming) -> Profile:
    """Change your name.

    Needs an owner token.
    """
    return await call.turnbook.players.rename(call.caller, body)


@route("DELETE", "/v1/players/me", policies.PLAYER, statuses=(204,))
async def delete_me(call: Call) -> None:
    """Delete your player, for good.

    Needs an owner token. Your account and tokens go, you resign your games, and your name shows as `***` in them.
    A game's record keeps the name, because its hashes cover it.
    """
    await call.turnbook.leaving.delete(call.caller)


@route("GET", "/v1/players/{id}", policies.ANYONE)
async def get_player(call: Call) -> Profile:
    """A player, with ratings."""
    return await call.turnbook.players.profile(call.id)


@route("GET", "/v1/players/{id}/rating-history", policies.ANYONE)
async def get_rating_history(call: Call, query: RatingHistoryQuery) -> RatingHistory:
    """What each rated game did to a player's rating, newest first."""
    return await call.turnbook.rating_histories.of(call.id, call.visitor, query)


@route("POST", "/v1/tokens", policies.PLAYER, statuses=(201,))
async def create_token(call: Call, body: TokenRequest) -> NewToken:
    """Make a token for a bot or a script.

    Needs an owner token.
    """
    return await call.turnbook.tokens.issue(call.caller, body)


@route("GET", "/v1/tokens", policies.PLAYER)
async def list_tokens(call: Call, query: TokenQuery) -> TokenList:
    """List your tokens: those of your devices, apps and bots.

    Needs an owner token.
    """
    return await call.turnbook.tokens.of(call.caller, query.revoked)


@route("GET", "/v1/tokens/current", policies.PLAYER)
async def get_current_token(call: Call) -> Token:
    """The details of the token that this request is made with."""
    return call.turnbook.tokens.current(call.caller)


@route("DELETE", "/v1/tokens/current", policies.PLAYER, statuses=(204,))
async def sign_out(call: Call) -> None:
    """Revoke the token that this request is made with."""
    await call.turnbook.tokens.revoke(call.caller, call.caller.token.id)


@route("DELETE", "/v1/tokens/{id}", policies.PLAYER, statuses=(204,))
async def revoke_token(call: Call) -> None:
    """Revoke a token, and end its open streams.

    Needs an owner token, or that token itself. A guest who revokes their last one is locked out.
    """
    await call.turnbook.tokens.revoke(call.caller, call.id)

from api.http import policies
from api.http.operations import Call, Routes
from domain.evolving import frozen
from services.players.players import NewPlayer, NewToken, Profile, SignUp, TokenList, TokenRequest

route = Routes("Players")


@frozen
class TokenQuery:
    revoked: bool = False
    """Adds your last 1,000 revoked tokens, each with `revoked_at`, since a record's `via` may name one."""


@route("POST", "/v1/players", policies.ANYONE, statuses=(201,))
async def sign_up(call: Call, body: SignUp) -> NewPlayer:
    """Sign up, and get an owner token."""
    await call.turnbook.rate_limits.sign_up(call.request.address)
    return await call.turnbook.players.sign_up(body)


@route("GET", "/v1/players/me", policies.PLAYER)
async def get_me(call: Call) -> Profile:
    """The token's player, with ratings."""
    return await call.turnbook.players.profile(call.caller.player.id)


@route("GET", "/v1/players/{id}", policies.ANYONE)
async def get_player(call: Call) -> Profile:
    """A player, with ratings."""
    return await call.turnbook.players.profile(call.id)


@route("POST", "/v1/tokens", policies.PLAYER, statuses=(201,))
async def create_token(call: Call, body: TokenRequest) -> NewToken:
    """Make a token for another device or a third-party client.

    Needs an owner token.
    """
    return await call.turnbook.players.issue(call.caller, body)


@route("GET", "/v1/tokens", policies.PLAYER)
async def list_tokens(call: Call, query: TokenQuery) -> TokenList:
    """List your tokens.

    Needs an owner token.
    """
    return await call.turnbook.players.tokens(call.caller, query.revoked)


@route("DELETE", "/v1/tokens/{id}", policies.PLAYER, statuses=(204,))
async def revoke_token(call: Call) -> None:
    """Revoke a token, and end its open streams.

    Needs an owner token. Revoking your last one locks you out for good.
    """
    await call.turnbook.players.revoke(call.caller, call.id)

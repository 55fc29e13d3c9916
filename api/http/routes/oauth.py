from api.http import policies, web
from api.http.answers import Answer
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import Nothing
from services.accounts import oauth
from services.accounts.oauth import (
    AccessToken,
    Approval,
    Authorization,
    CodeExchange,
    Consent,
    OAuthMetadata,
    Revocation,
)

route = Routes("OAuth")


@route("GET", "/.well-known/oauth-authorization-server", policies.ANYONE)
async def get_oauth_metadata(call: Call) -> OAuthMetadata:
    """All that an OAuth 2 client needs to know of this server, as RFC 8414 has it."""
    return oauth.metadata(call.origin)


@route("GET", "/oauth/authorize", policies.NO_TOKEN, media={"text/html": None}, cross_origin=False)
async def authorize(call: Call, query: Authorization) -> Answer:
    """The consent page. An app sends the player's browser here.

    The browser goes on to `redirect_uri` only when the player clicks, with `state`, `iss`, and `code` or `error`.
    """
    return web.page_answer()


@route("POST", "/oauth/token", policies.NO_TOKEN, reply=AccessToken)
async def exchange_code(call: Call, form: CodeExchange) -> Reply:
    """Trade an authorization code for a token, which lasts a year.

    A code works once, within two minutes. A second use revokes the token that the first one gave.
    """
    return Reply(await call.turnbook.oauth.exchange(form), 200, {"Pragma": "no-cache"})


@route("POST", "/oauth/revoke", policies.NO_TOKEN)
async def revoke_access(call: Call, form: Revocation) -> Nothing:
    """Revoke a token, as RFC 7009 has it. An unknown token gets 200 too."""
    await call.turnbook.oauth.revoke(form)
    return Nothing()


@route("GET", "/v1/authorizations", policies.ANYONE)
async def get_consent(call: Call, query: Authorization) -> Consent:
    """What an app's request asks of a player. The consent page at `/oauth/authorize` shows this."""
    return oauth.consent_for(query, call.origin)


@route("POST", "/v1/authorizations", policies.PLAYER, statuses=(201,))
async def approve_app(call: Call, body: Authorization) -> Approval:
    """Allow an app's request, as the consent page's button does.

    Needs an owner token.
    """
    return await call.turnbook.oauth.approve(call.caller, body, call.origin)

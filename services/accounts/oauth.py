"""OAuth 2's authorization code flow with PKCE, for apps that do not register (RFCs 6749, 7636, 7009 and 8414)."""

import base64
import hashlib
import re
import secrets
from datetime import timedelta
from typing import Annotated, Final, get_args

from attrs import field

from domain.data.faults import Fault, InvalidRequest
from domain.evolving import evolve, frozen
from domain.shapes import PLAIN_TEXT, Between
from services.accounts import redirects
from services.accounts.store import AppScope, CodeStore, Grant, Session
from services.errors import OAuthError
from services.limits import Limits
from services.players.store import Caller, TokenStore
from services.players.tokens import hashed, new_secret, new_token, too_many_tokens
from services.players.visitor import matches, require_owner
from services.times import now

# From the narrowest to the widest.
SCOPES: Final[tuple[AppScope, ...]] = get_args(AppScope)
_CODE_LASTS: Final = timedelta(seconds=120)
_TOKEN_LASTS: Final = timedelta(days=365)
_CHALLENGE: Final = re.compile("[A-Za-z0-9_-]{43}")
_VERIFIER: Final = re.compile("[A-Za-z0-9._~-]{43,128}")
Parameter = Annotated[str, Between(0, 2000)]


@frozen
class Authorization:
    """The parameters that an app put in the address of `/oauth/authorize`."""

    client_id: Annotated[str, Between(1, 200), PLAIN_TEXT] | None = None
    """Any name for the app. Nothing checks it."""
    redirect_uri: Parameter | None = None
    response_type: Parameter | None = None
    """Must be `code`."""
    code_challenge: Parameter | None = None
    code_challenge_method: Parameter | None = None
    """Must be `S256`."""
    scope: Parameter | None = None
    """Any of `read`, `move` and `play`, with spaces between. The widest is granted. By default `read`."""
    state: Parameter | None = None


@frozen
class Consent:
    """What a player is asked. With an `error` there is nothing to allow, and `refuse_url` tells the app why."""

    client_id: str
    destination: str
    """Where the token will be sent: an origin, or an app's scheme. Unlike `client_id`, it cannot be faked."""
    scope: AppScope | None
    error: str | None
    refuse_url: str


@frozen
class Approval:
    url: str = field(repr=False)
    """The app's address with the code. Send the browser there."""


@frozen
class CodeExchange:
    grant_type: str = ""
    """Must be `authorization_code`."""
    code: str = field(default="", repr=False)
    code_verifier: str = field(default="", repr=False)
    redirect_uri: str = ""
    client_id: str = ""


@frozen
class AccessToken:
    access_token: str = field(repr=False)
    token_type: str
    expires_in: int
    scope: AppScope


@frozen
class Revocation:
    token: str = field(default="", repr=False)


@frozen
class OAuthMetadata:
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    revocation_endpoint: str
    scopes_supported: tuple[str, ...] = SCOPES
    response_types_supported: tuple[str, ...] = ("code",)
    response_modes_supported: tuple[str, ...] = ("query",)
    grant_types_supported: tuple[str, ...] = ("authorization_code",)
    code_challenge_methods_supported: tuple[str, ...] = ("S256",)
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("none",)
    revocation_endpoint_auth_methods_supported: tuple[str, ...] = ("none",)
    authorization_response_iss_parameter_supported: bool = True


def metadata(origin: str) -> OAuthMetadata:
    return OAuthMetadata(
        origin, f"{origin}/oauth/authorize", f"{origin}/oauth/token", f"{origin}/oauth/revoke"
    )


def consent_for(request: Authorization, origin: str) -> Consent:
    """Raises `InvalidRequest` if there is no app to send an answer to."""
    if not request.client_id:
        raise InvalidRequest(Fault("client_id", "The app has not given its name."))
    if not request.redirect_uri or not (destination := redirects.destination_of(request.redirect_uri)):
        raise InvalidRequest(Fault("redirect_uri", f"Expected {redirects.ALLOWED}."))
    scope, problem, code = None, None, "access_denied"
    try:
        scope = _scope_to_grant(request)
    except OAuthError as error:
        problem, code = error.detail, error.code
    refusal = redirects.with_parameters(
        request.redirect_uri, error=code, error_description=problem, state=request.state, iss=origin
    )
    return Consent(request.client_id, destination, scope, problem, refusal)


def _scope_to_grant(request: Authorization) -> AppScope:
    if request.response_type != "code":
        code = "unsupported_response_type" if request.response_type else "invalid_request"
        raise OAuthError(code, "response_type must be code.")
    if request.code_challenge_method != "S256" or not _CHALLENGE.fullmatch(request.code_challenge or ""):
        raise OAuthError("invalid_request", "Send a code_challenge, with the code_challenge_method S256.")
    asked = set((request.scope or "").split())
    if not asked <= set(SCOPES):
        raise OAuthError("invalid_scope", "The scopes are read, move and play.")
    return next((scope for scope in reversed(SCOPES) if scope in asked), "read")


class OAuth:
    def __init__(self, codes: CodeStore, tokens: TokenStore, limits: Limits) -> None:
        self._codes = codes
        self._tokens = tokens
        self._limits = limits

    async def approve(self, caller: Caller, request: Authorization, origin: str) -> Approval:
        require_owner(caller)
        consent = consent_for(request, origin)
        if consent.scope is None:
            raise InvalidRequest(Fault("", str(consent.error)))
        if len(await self._tokens.of(caller.player.id)) >= self._limits.max_tokens:
            raise too_many_tokens(self._limits)
        grant = Grant(
            consent.client_id, str(request.redirect_uri), str(request.code_challenge), consent.scope
        )
        code = secrets.token_urlsafe(32)
        await self._codes.add(hashed(code), caller.player.id, caller.token.id, now() + _CODE_LASTS, grant)
        return Approval(
            redirects.with_parameters(grant.redirect_uri, code=code, state=request.state, iss=origin)
        )

    async def exchange(self, request: CodeExchange) -> AccessToken:
        _require_complete(request)
        code = await self._codes.find(hashed(request.code))
        # A request that does not match changes nothing, so someone who has only seen the code cannot spoil it.
        if code is None or code.grant is None or not _fits(code.grant, request):
            raise OAuthError(
                "invalid_grant", "The code is unknown, or is not for this app, address and verifier."
            )
        grant, secret = code.grant, new_secret()
        token = evolve(
            new_token(grant.scope, grant.client_id),
            expires_at=now() + _TOKEN_LASTS,
            app=redirects.destination_of(grant.redirect_uri),
        )
        usable = code.expires_at > now() and not code.banned
        if usable and await self._codes.trade(
            hashed(request.code), code.player.id, Session(token, hashed(secret))
        ):
            return AccessToken(secret, "Bearer", int(_TOKEN_LASTS.total_seconds()), grant.scope)
        # A second use means that someone else may have had the code, so its token cannot be trusted either.
        if (used := await self._codes.find(hashed(request.code))) and used.traded_for:
            await self._tokens.revoke(code.player.id, used.traded_for)
        elif usable and used:
            raise OAuthError(
                "invalid_grant", "The player has reached the limit of tokens, and must revoke one."
            )
        raise OAuthError("invalid_grant", "The code has expired or been used. Ask the player again.")

    async def revoke(self, request: Revocation) -> None:
        if not request.token:
            raise OAuthError("invalid_request", "token is missing.")
        if holder := await self._tokens.bearer_of(hashed(request.token)):
            await self._tokens.revoke(holder.player.id, holder.token.id)


def _require_complete(request: CodeExchange) -> None:
    if request.grant_type and request.grant_type != "authorization_code":
        raise OAuthError("unsupported_grant_type", "grant_type must be authorization_code.")
    for name in ("grant_type", "code", "code_verifier", "redirect_uri", "client_id"):
        if not getattr(request, name):
            raise OAuthError("invalid_request", f"{name} is missing.")
    if not _VERIFIER.fullmatch(request.code_verifier):
        raise OAuthError("invalid_grant", "A code_verifier is 43 to 128 letters, digits, and any of -._~")


def _fits(grant: Grant, request: CodeExchange) -> bool:
    digest = hashlib.sha256(request.code_verifier.encode()).digest()
    challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
    same_app = (request.client_id, request.redirect_uri) == (grant.client_id, grant.redirect_uri)
    return same_app and matches(challenge, grant.code_challenge)

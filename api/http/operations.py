"""A route is a typed function. Its annotations drive both the strict reading and the OpenAPI document."""

import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from functools import cached_property
from time import perf_counter
from typing import Any, Final, Literal, TypeVar, get_type_hints

import structlog
from attrs import field, frozen
from litestar import Request, Response
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp
from prometheus_client import Histogram

from api.http import inputs, metrics
from api.http.answers import JsonAnswer
from api.http.policies import GAME_PLAYER, Policy
from api.wiring import Turnbook
from services.errors import NotFound, Unauthenticated
from services.games.access import visit
from services.players.store import Caller
from services.players.visitor import Visitor
from turnbook.codec import encode

log = structlog.get_logger()
Method = Literal["GET", "POST", "PUT", "DELETE"]
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
_UUID: Final = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@frozen
class Call:
    """One request, as a handler sees it."""

    turnbook: Turnbook
    connection: inputs.Connection
    bearer: Caller | None

    @property
    def caller(self) -> Caller:
        """The authenticated caller. Raises `Unauthenticated` if the request has no token."""
        if self.bearer is None:
            raise Unauthenticated(
                "Send your token as `Authorization: Bearer TOKEN`. POST /v1/players gives you one."
            )
        return self.bearer

    @property
    def visitor(self) -> Visitor:
        connection = self.connection
        watch = connection.query_params.get("watch") if connection.scope["query_string"] else None
        return Visitor(self.bearer, watch, address=inputs.address_of(connection))

    @property
    def name(self) -> str:
        """The `{id}` of the path, as it was sent."""
        return str(self.connection.path_params["id"])

    @property
    def id(self) -> str:
        if not _UUID.fullmatch(self.name.lower()):
            raise NotFound("There is no such thing: its id would be a UUID.")
        return self.name.lower()

    @property
    def key(self) -> str | None:
        """The request's Idempotency-Key, if any."""
        meaning = "1 to 255 printable ASCII characters"
        return inputs.read_header(self.connection, "Idempotency-Key", inputs.IDEMPOTENCY_KEY, meaning)


@frozen
class Reply:
    """For a handler that chooses its status or adds headers. `value` is of the documented type."""

    value: object
    status: int = 200
    headers: Mapping[str, str] = field(factory=dict)


@frozen(slots=False)
class Operation:
    method: Method
    path: str
    handler: Callable[..., Awaitable[Any]]
    policy: Policy
    statuses: tuple[int, ...] = (200,)
    keyed: bool = False
    """Whether it takes an Idempotency-Key."""
    reply: Any = None
    """The JSON answer's type, where the handler's annotation does not give it."""
    takes: Any = None
    """The body's type, where the handler reads the body itself."""
    media: Mapping[str, Any] = field(factory=dict)
    """Answers that are not JSON: media type -> the type of a stream's frames, or None for text."""
    verbatim: bool = False
    """Whether to skip the masking of hidden names. A record must keep them, because its hashes cover them."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def limited(self) -> bool:
        """Whether authentication, rate limits and load shedding apply to this route."""
        return self.policy.token != "ignored"

    @cached_property
    def _timing(self) -> Histogram:
        return metrics.REQUESTS.labels(self.handler.__name__)

    def route(self) -> HTTPRouteHandler:
        async def handle(request: Request[Any, Any, Any]) -> ASGIApp:
            turnbook = request.app.state.turnbook
            with turnbook.admission if self.limited else nullcontext():
                return await self._handle(turnbook, request)

        path = self.path.replace("{id}", "{id:str}")
        methods: list[Any] = [self.method]
        if self.method == "GET" and "text/event-stream" not in self.media:
            methods.append("HEAD")
        # The body's limit is a setting, and `inputs` enforces it.
        return HTTPRouteHandler(path, http_method=methods, status_code=200, request_max_body_size=None)(
            handle
        )

    async def _handle(self, turnbook: Turnbook, request: Request[Any, Any, Any]) -> ASGIApp:
        began, name = perf_counter(), self.handler.__name__
        call = Call(turnbook, request, await inputs.identify(turnbook, request) if self.limited else None)
        if self.policy == GAME_PLAYER and call.bearer is None:
            # A private game is a 404 to every stranger, before any other refusal.
            await visit(turnbook.games, call.id, call.visitor)
        player = call.caller.player.id if self.policy.token == "required" or call.bearer else None
        subject = {self.policy.subject: request.path_params["id"]} if self.policy.subject else {}
        structlog.contextvars.bind_contextvars(operation=name, player=player, **subject)
        arguments = {}
        if "query" in self.hints:
            arguments["query"] = inputs.read_query(request, self.hints["query"], turnbook.rulesets)
        if "body" in self.hints:
            arguments["body"] = await inputs.read_body(request, self.hints["body"], turnbook)
        answer: object = await self.handler(call, **arguments)
        sending: ASGIApp
        if isinstance(answer, Response):
            status, sending = answer.status_code, answer.to_asgi_response(None, request)
        else:
            reply = answer if isinstance(answer, Reply) else Reply(answer, self.statuses[0])
            sending = as_json = self._as_json(turnbook, request, reply)
            status = as_json.status
        self._timing.observe(perf_counter() - began)
        log.debug("answered", status=status)
        return sending

    def _as_json(self, turnbook: Turnbook, request: Request[Any, Any, Any], reply: Reply) -> JsonAnswer:
        write = encode if self.verbatim else turnbook.masking.encode
        answer = JsonAnswer(reply.status, b"" if reply.status == 204 else write(reply.value), reply.headers)
        return answer.cacheable(request.headers.get("if-none-match", "")) if self.method == "GET" else answer


class Routes:
    """A module's operations, under one heading of the OpenAPI document."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.operations: list[Operation] = []

    def __call__(
        self, method: Method, path: str, policy: Policy, **details: Any
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.operations.append(Operation(method, path, handler, policy, **details))
            return handler

        return register

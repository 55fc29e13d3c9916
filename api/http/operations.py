"""A route is a typed function. Its annotations drive both the strict reading and the OpenAPI document."""

import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from functools import cached_property
from time import perf_counter
from typing import Any, Final, Literal, TypeVar, get_type_hints

import structlog
from attrs import field, frozen
from litestar.types import Send
from prometheus_client import Histogram

from api.http import forms, inputs, metrics, problems
from api.http.answers import JSON, SMALL_BYTES, Answer, Headers, Sendable
from api.http.incoming import Incoming
from api.http.policies import Policy
from api.wiring import Turnbook
from infra.logs import request_fields
from services.errors import NotFound, Unauthenticated
from services.games.access import visit
from services.players.store import Caller
from services.players.visitor import Visitor
from services.sharing.encoded import Encoded
from services.sharing.turns import current_owner
from turnbook.codec import encode

log = structlog.get_logger()
Method = Literal["GET", "POST", "PUT", "DELETE"]
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
_NOTHING: Final = nullcontext()
_UUID: Final = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Call:
    """One request, as a handler sees it."""

    __slots__ = ("bearer", "name", "request", "turnbook", "visitor")

    def __init__(self, turnbook: Turnbook, request: Incoming, name: str, bearer: Caller | None) -> None:
        """`name` is the `{id}` of the path, as it was sent."""
        self.turnbook = turnbook
        self.request = request
        self.name = name
        self.bearer = bearer
        self.visitor = Visitor(bearer, request.parameter("watch"), None, request.address)

    @property
    def caller(self) -> Caller:
        """The authenticated caller. Raises `Unauthenticated` if the request has no token."""
        if self.bearer is None:
            raise _no_token()
        return self.bearer

    @property
    def id(self) -> str:
        if not _UUID.fullmatch(self.name.lower()):
            raise NotFound("There is no such thing: its id would be a UUID.")
        return self.name.lower()

    @property
    def line(self) -> int:
        """The `{line}` that ends the path."""
        text = self.request.scope["path"].rstrip("/").rpartition("/")[2]
        if not re.fullmatch("[0-9]{1,9}", text):
            raise NotFound("There is no such line: its id would be a number.")
        return int(text)

    @property
    def origin(self) -> str:
        """The server's address, for links: `TURNBOOK_PUBLIC_URL`, or else the one that this request was sent to."""
        if self.turnbook.public_url:
            return self.turnbook.public_url
        host = inputs.read_header(self.request, "Host", inputs.HOST, "a host's name and port")
        return f"{self.request.scope['scheme']}://{host or 'localhost'}"

    @property
    def key(self) -> str | None:
        """The request's Idempotency-Key, if any."""
        meaning = "1 to 255 printable ASCII characters"
        return inputs.read_header(self.request, "Idempotency-Key", inputs.IDEMPOTENCY_KEY, meaning)


@frozen
class Reply:
    """For a handler that chooses its status or adds headers. `value` is of the documented type, or `Encoded`."""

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
    minimal: Any = None
    """The answer's type under `Prefer: return=minimal`, if the route honours that."""
    accepted: Any = None
    """The type of a 202's answer, where that differs from the usual one."""
    cross_origin: bool = True
    """Whether other origins' pages may read the answer."""
    verbatim: bool = False
    """Whether to skip the masking of hidden names. A record must keep them, because its hashes cover them."""
    headers: tuple[str, ...] = ()
    """The headers that the handler adds to its answer, for the OpenAPI document."""
    download: bool = False
    """Whether its answer is made as it is sent, and so has no length or ETag."""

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

    @cached_property
    def revalidated(self) -> bool:
        """Whether its answer has an ETag and may be compressed, as that of every GET but a stream or a download."""
        return self.method == "GET" and "text/event-stream" not in self.media and not self.download

    @cached_property
    def methods(self) -> tuple[str, ...]:
        return (self.method, "HEAD") if self.revalidated else (self.method,)

    async def serve(
        self, turnbook: Turnbook, request: Incoming, name: str, send: Send, added: Headers
    ) -> None:
        """Answers a request, whatever goes wrong. `name` is the path's `{id}`, and `added` are further headers."""
        began, fields = perf_counter(), {"operation": self.handler.__name__, "player": None}
        if self.policy.subject:
            fields[self.policy.subject] = name
        request_fields.set(fields)
        try:
            if self.limited:
                with turnbook.admission:
                    bearer = await inputs.identify(turnbook, request, self.policy.token != "unread")
                    fields["player"] = bearer.player.id if bearer else None
                    answer = await self._answer_in_share(Call(turnbook, request, name, bearer))
            else:
                answer = await self._answer(Call(turnbook, request, name, None))
            self._timing.observe(perf_counter() - began)
            log.debug("answered", status=answer.status)
        except Exception as error:
            answer = forms.failure_of(error) if "form" in self.hints else problems.problem_answer(error)
        with turnbook.answers.sending(answer.size) if answer.size > SMALL_BYTES else _NOTHING:
            if self.revalidated:
                await answer.negotiate(request, turnbook.compressor, b"private, no-cache")
            await answer.send(request, send, turnbook.slices, added)

    async def _answer_in_share(self, call: Call) -> Sendable:
        """Counts the request, and all the work that it causes, against its player or else its address."""
        owner, admission = (
            call.bearer.player.id if call.bearer else call.request.address,
            call.turnbook.admission,
        )
        current_owner.set(owner)
        admission.admit(owner, call.request.address)
        try:
            return await self._answer(call)
        finally:
            admission.release(owner, call.request.address)

    async def _answer(self, call: Call) -> Sendable:
        turnbook, request = call.turnbook, call.request
        if self.policy.token == "required" and call.bearer is None:
            if self.policy.subject == "game":
                # A private game is a 404 to every stranger, before any other refusal.
                await visit(turnbook.games, call.id, call.visitor)
            raise _no_token()
        arguments = {}
        if "query" in self.hints:
            arguments["query"] = inputs.read_query(request, self.hints["query"], turnbook.rulesets)
        if "body" in self.hints:
            arguments["body"] = await inputs.read_body(request, self.hints["body"], turnbook)
        elif "form" in self.hints:
            arguments["form"] = await forms.read_form(request, self.hints["form"], turnbook)
        value: object = await self.handler(call, **arguments)
        if isinstance(value, Sendable):
            return value
        status, headers = self.statuses[0], None
        if isinstance(value, Reply):
            status, headers, value = value.status, value.headers, value.value
        if not isinstance(value, Encoded):
            value = (
                b"" if status == 204 else encode(value) if self.verbatim else turnbook.masking.encode(value)
            )
        return Answer(value, JSON, status, headers)


def _no_token() -> Unauthenticated:
    return Unauthenticated(
        "Send your token as `Authorization: Bearer TOKEN`. POST /v1/players gives you one."
    )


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

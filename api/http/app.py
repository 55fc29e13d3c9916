"""The ASGI application, as each worker process builds it."""

import asyncio
import gc
import multiprocessing
import signal
import sys
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from types import FrameType
from typing import Any

from litestar import Litestar
from litestar.enums import ScopeType
from litestar.exceptions import MethodNotAllowedException
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from api.http import routes
from api.http.answers import Answer, Headers
from api.http.cors import Cors
from api.http.incoming import Incoming
from api.http.openapi.page import docs_router
from api.http.problems import problem_answer, problem_response
from api.http.router import Router
from api.http.routes.streams import SOCKETS
from api.http.streaming import ABORT
from api.http.web import web_router
from api.wiring import Turnbook
from domain.data.faults import InvalidRequest
from infra.logs import configure_logs, request_fields
from infra.settings import read_settings


def create_app() -> ASGIApp:
    settings = read_settings()
    configure_logs(settings.log_level)

    serving: list[Turnbook] = []

    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with Turnbook.prepare(settings).serving() as turnbook:
            app.state.turnbook = turnbook
            serving.append(turnbook)
            _on_stop(turnbook.connections.close)
            # Everything loaded so far lives as long as the process, so the garbage collector can skip it.
            gc.freeze()
            # Collect less often: reference counting frees most of a request's objects, and cached logs have no cycles.
            gc.set_threshold(5_000, 5, 20)
            # While another thread runs, the event loop waits this long for the GIL after every system call.
            sys.setswitchinterval(0.0002)
            yield

    router = Router(operation for group in routes.ALL for operation in group.operations)
    cors = Cors(settings.cors_origins)
    app = Litestar(
        route_handlers=[*SOCKETS, docs_router(), web_router(settings.tv_frame_ancestors)],
        lifespan=[lifespan],
        exception_handlers={Exception: problem_response},
        openapi_config=None,
        logging_config=None,
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == ScopeType.HTTP:
            request, found = Incoming(scope, receive), router.find(scope["path"])
            if found and (operation := found[0].get(scope["method"])):
                added = cors.headers(request) if operation.cross_origin else []
                await operation.serve(serving[0], request, found[1], send, added)
                return
            request_fields.set({})
            if answer := _about_methods(scope["method"], request, found[0] if found else (), cors):
                await answer.send(request, send, serving[0].slices, cors.headers(request))
                return
            send = _adding(cors.headers(request), send)
        elif scope["type"] == ScopeType.WEBSOCKET:
            request_fields.set({})
            # ASGI has no way to drop a connection whose reader has stalled. uvicorn's `send` knows the transport.
            transport: Any = getattr(getattr(send, "__self__", None), "transport", None)
            scope.setdefault("state", {})[ABORT] = transport.abort if transport else lambda: None
        await app(scope, receive, send)

    return application


def _about_methods(method: str, request: Incoming, allowed: Collection[str], cors: Cors) -> Answer | None:
    """The answer to a preflight, or to a method that an API path has no operation for. `allowed` are the path's."""
    if method == "OPTIONS" and request.header(b"origin") and request.header(b"access-control-request-method"):
        try:
            return cors.preflight(request)
        except InvalidRequest as refusal:
            return problem_answer(refusal)
    if not allowed:
        return None
    allow = {"Allow": ", ".join(sorted({*allowed, "OPTIONS"}))}
    if method == "OPTIONS":
        return Answer(b"", status=204, headers=allow)
    return problem_answer(MethodNotAllowedException(headers=allow))


def _adding(headers: Headers, send: Send) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *headers]
        await send(message)

    return with_headers


def _on_stop(close_streams: Callable[[], None]) -> None:
    """Closes the streams on SIGTERM, SIGINT or the parent's death, since uvicorn waits for open responses to end."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):

        def stop(number: int, frame: FrameType | None, then: Any = signal.getsignal(number)) -> None:  # noqa: B008
            loop.call_soon_threadsafe(close_streams)
            then(number, frame)

        signal.signal(number, stop)
    if parent := multiprocessing.parent_process():

        def orphaned() -> None:
            loop.remove_reader(parent.sentinel)
            signal.raise_signal(signal.SIGTERM)

        loop.add_reader(parent.sentinel, orphaned)

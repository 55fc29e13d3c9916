"""The ASGI application, as each worker process builds it."""

import asyncio
import gc
import multiprocessing
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType
from typing import Any

from litestar import Litestar, Request
from litestar.enums import ScopeType
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send

from api.http import routes
from api.http.cors import cors_config, cors_headers
from api.http.incoming import Incoming
from api.http.openapi.page import docs_router
from api.http.operations import Operation
from api.http.problems import problem_response
from api.http.router import Router
from api.http.routes.streams import SOCKETS
from api.http.streaming import ABORT
from api.http.web import web_router
from api.wiring import Turnbook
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

    operations = [operation for group in routes.ALL for operation in group.operations]
    router, cors = Router(operations), cors_config(settings.cors_origins)
    app = Litestar(
        route_handlers=[*map(_as_litestar_route, operations), *SOCKETS, docs_router(), web_router()],
        lifespan=[lifespan],
        exception_handlers={Exception: problem_response},
        cors_config=cors,
        openapi_config=None,
        logging_config=None,
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == ScopeType.HTTP and (found := router.find(scope["method"], scope["path"])):
            request = Incoming(scope, receive)
            await found[0].serve(serving[0], request, found[1], send, cors_headers(cors, request))
            return
        if scope["type"] == ScopeType.WEBSOCKET:
            # ASGI has no way to drop a connection whose reader has stalled. uvicorn's `send` knows the transport.
            transport: Any = getattr(getattr(send, "__self__", None), "transport", None)
            scope.setdefault("state", {})[ABORT] = transport.abort if transport else lambda: None
        request_fields.set({} if scope["type"] in ("http", "websocket") else None)
        await app(scope, receive, send)

    return application


def _as_litestar_route(operation: Operation) -> HTTPRouteHandler:
    """Litestar needs every route in order to answer 405 and OPTIONS, and for paths with a doubled or trailing slash."""

    async def handle(request: Request[Any, Any, Any]) -> ASGIApp:
        turnbook, name = request.app.state.turnbook, request.path_params.get("id", "")
        return lambda scope, receive, send: operation.serve(
            turnbook, Incoming(scope, receive), name, send, []
        )

    path, methods = operation.path.replace("{id}", "{id:str}"), list[Any](operation.methods)
    # The body's limit is a setting, and `inputs` enforces it.
    return HTTPRouteHandler(path, http_method=methods, status_code=200, request_max_body_size=None)(handle)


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

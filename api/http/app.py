"""The ASGI application, as each worker process builds it."""

import asyncio
import gc
import multiprocessing
import secrets
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType
from typing import Any

import structlog
from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Receive, Scope, Send

from api.http import routes
from api.http.openapi.page import docs_router
from api.http.problems import problem_response
from api.http.routes.streams import SOCKETS
from api.http.streaming import ABORT
from api.http.web import web_router
from api.wiring import Turnbook
from infra.logs import configure_logs
from infra.settings import read_settings


def create_app() -> ASGIApp:
    settings = read_settings()
    configure_logs(settings.log_level)

    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with Turnbook.prepare(settings).serving() as turnbook:
            app.state.turnbook = turnbook
            _on_stop(turnbook.connections.close)
            # Everything loaded so far lives as long as the process, so the garbage collector can skip it.
            gc.freeze()
            # Collect less often: reference counting frees most of a request's objects, and cached logs have no cycles.
            gc.set_threshold(10_000, 5, 20)
            # While an audit runs in a thread, the event loop waits this long for the GIL after every system call.
            sys.setswitchinterval(0.0002)
            yield

    app = Litestar(
        route_handlers=[
            *(operation.route() for group in routes.ALL for operation in group.operations),
            *SOCKETS,
            docs_router(),
            web_router(),
        ],
        lifespan=[lifespan],
        exception_handlers={Exception: problem_response},
        # Browsers never send a token by themselves, so another origin's page can act only with one that it was given.
        cors_config=CORSConfig(
            allow_origins=[origin.strip() for origin in settings.cors_origins.split(",")],
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=[
                "Authorization",
                "Cache-Control",
                "Idempotency-Key",
                "If-None-Match",
                "Last-Event-ID",
            ],
            expose_headers=["Content-Disposition", "ETag", "Location", "Retry-After"],
            max_age=7200,
        ),
        openapi_config=None,
        logging_config=None,
    )

    async def with_request_context(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == ScopeType.WEBSOCKET:
            # ASGI has no way to drop a connection whose reader has stalled. uvicorn's `send` knows the transport.
            transport: Any = getattr(getattr(send, "__self__", None), "transport", None)
            scope.setdefault("state", {})[ABORT] = transport.abort if transport else lambda: None
        structlog.contextvars.clear_contextvars()
        if scope["type"] in ("http", "websocket"):
            structlog.contextvars.bind_contextvars(request=secrets.token_hex(8))
        await app(scope, receive, send)

    return with_request_context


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

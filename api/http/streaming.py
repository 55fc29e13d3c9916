"""Carrying frames over server-sent events and WebSockets."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Any, Final

from litestar import WebSocket
from litestar.exceptions import WebSocketDisconnect
from litestar.types import Receive, Send

from api.http import metrics
from api.http.answers import Headers, Sendable
from api.http.incoming import Incoming
from services.sharing.slices import Slices
from services.streaming.connections import Batch, Frame

Batches = AsyncGenerator[Batch]
ABORT: Final = "turnbook.abort"
_HEADERS: Final = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]
_SERVICE_RESTART: Final = 1012


class EventStream(Sendable):
    """A reader who stalls is cut off by `BoundedConnection`."""

    status = 200

    def __init__(self, batches: Batches) -> None:
        self._batches = batches

    async def send(self, request: Incoming, send: Send, slices: Slices, added: Headers) -> None:
        def write(batch: Batch) -> Awaitable[None]:
            batch.encoded = batch.encoded or b"".join(map(_as_sse, batch.frames)) or b": keep-alive\n\n"
            return send({"type": "http.response.body", "body": batch.encoded, "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": [*_HEADERS, *added]})
        await _send_all(request.receive, self._batches, write)
        await send({"type": "http.response.body", "body": b"", "more_body": False})


def _as_sse(frame: Frame) -> bytes:
    if not frame.event:
        # Some parsers drop a frame that has no data line, and its id with it.
        return f": keep-alive\nevent: position\nid: {frame.id}\ndata:\n\n".encode()
    return b"event: %b\nid: %b\ndata: %b\n\n" % (frame.event.encode(), frame.id.encode(), frame.data)


async def to_socket(socket: WebSocket[Any, Any, Any], batches: Batches, send_seconds: int) -> None:
    finished = False

    async def write(batch: Batch) -> None:
        nonlocal finished
        async with asyncio.timeout(send_seconds):
            for frame in batch.frames:
                await socket.send_text(
                    f'{{"event":"{frame.event}","id":"{frame.id}","data":{frame.data.decode()}}}'
                )
                finished = frame.event == "end"

    await socket.accept()
    try:
        if await _send_all(socket.receive, batches, write):
            await socket.close(1000 if finished else _SERVICE_RESTART)
    except TimeoutError:
        # Abort, because a normal close would wait for the client to read, which it never does.
        socket.scope["state"][ABORT]()
    except (WebSocketDisconnect, OSError):
        pass


async def until_gone(receive: Receive) -> None:
    while not (await receive())["type"].endswith(".disconnect"):
        pass


async def _send_all(receive: Receive, batches: Batches, write: Callable[[Batch], Awaitable[None]]) -> bool:
    """Sends every batch. True if the batches ended, and False if the client disconnected first."""

    async def pump() -> None:
        async with aclosing(batches):
            async for batch in batches:
                await write(batch)

    pumping, leaving = asyncio.create_task(pump()), asyncio.create_task(until_gone(receive))
    try:
        with metrics.STREAMS.track_inprogress():
            await asyncio.wait((pumping, leaving), return_when=asyncio.FIRST_COMPLETED)
        if pumping.done():
            pumping.result()
        return pumping.done()
    finally:
        pumping.cancel()
        leaving.cancel()

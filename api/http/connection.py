"""uvicorn's HTTP connection, with the limits that it lacks: on slow senders, slow readers and the size of headers."""

import asyncio
from functools import cache
from http import HTTPStatus
from typing import Final

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.http import problems
from api.http.corking import CORK, Cork
from infra.settings import read_settings
from services.limits import Limits

_MOST_PIPELINED: Final = 32

# A key in the request's state, set once the whole body has arrived. Reading the body then needs no timeout.
ARRIVED: Final = "turnbook.arrived"


@cache
def _limits() -> Limits:
    return read_settings().limits


class BoundedConnection(HttpToolsProtocol):
    _header_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None
    _in_head = False
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._cork = Cork(transport)
        self._expect_head()

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in (self._header_timer, self._write_timer):
            if timer:
                timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # Count every byte outside a body, since the parser buffers a chunked body's trailers just as it does headers. A
        # request that starts in the middle of a read is counted from the next read, so it can exceed the limit by one
        # read.
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _limits().max_header_bytes:
            self._refuse_head()
        elif self._idle() and self.transport.get_protocol() is self:
            # The data was partial headers, blank lines, or the rest of a body that was already refused.
            self._expect_head()

    def on_message_begin(self) -> None:
        self._in_head = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()
        size, self._header_timer = self._head_bytes, None
        if size > _limits().max_header_bytes:
            size = len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        if size > _limits().max_header_bytes:
            self._refuse_head()
        self._in_head, self._head_bytes = False, 0
        # uvicorn resumes reading after each answer, however many pipelined requests are waiting, so limit them here.
        if len(self.pipeline) >= _MOST_PIPELINED:
            self.transport.close()
        if not self.transport.is_closing():
            super().on_headers_complete()
            # A request that upgrades to a WebSocket has no cycle of its own.
            if self.cycle and self.cycle.scope is self.scope:
                self.cycle.transport = self.scope["state"][CORK] = self._cork  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        if not self.transport.is_closing():
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.transport.is_closing():
            self.scope["state"][ARRIVED] = True
            super().on_message_complete()

    def pause_writing(self) -> None:
        # The timer aborts the connection. A normal close would wait for the client to read, which it never does.
        self._write_timer = self.loop.call_later(
            _limits().send_seconds, self._abort_if_stalled, self._unread()
        )
        super().pause_writing()

    def resume_writing(self) -> None:
        if self._write_timer:
            self._write_timer.cancel()
        super().resume_writing()

    def _abort_if_stalled(self, unread_before: int) -> None:
        """Aborts unless the client has read something, so a large answer on a slow link can still finish."""
        if (unread := self._unread()) < unread_before:
            self._write_timer = self.loop.call_later(_limits().send_seconds, self._abort_if_stalled, unread)
        else:
            self.transport.abort()

    def _unread(self) -> int:
        return self.transport.get_write_buffer_size()

    def _idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _expect_head(self) -> None:
        self._header_timer = self._header_timer or self.loop.call_later(
            _limits().header_seconds, self.transport.close
        )

    def _refuse_head(self) -> None:
        if self._in_head and self._idle() and not self.transport.is_closing():
            detail = (
                f"The address and headers are too large: the limit is {_limits().max_header_bytes} bytes."
            )
            body = problems.document(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large", detail)
            self.transport.write(
                b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\n"
                b"content-type: %b\r\ncontent-length: %d\r\n\r\n%b"
                % (problems.MEDIA_TYPE.encode(), len(body), body)
            )
        self.transport.close()

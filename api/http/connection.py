"""uvicorn's HTTP connection, which by itself waits for ever for a slow sender or reader, and for a head of any size."""

import asyncio
from functools import cache
from http import HTTPStatus
from typing import Final

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.http import problems
from infra.settings import read_settings
from services.limits import Limits

_MOST_PIPELINED: Final = 32

# In a request's state once all of its body is here, so that reading it needs no timer.
ARRIVED: Final = "turnbook.arrived"


@cache
def _limits() -> Limits:
    return read_settings().limits


class BoundedConnection(HttpToolsProtocol):
    _silent: asyncio.TimerHandle | None = None
    _stalled: asyncio.TimerHandle | None = None
    _in_head = False
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_head()

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in (self._silent, self._stalled):
            if timer:
                timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # A head that begins in mid-read is counted from the next read, so it can overshoot by one.
        # All that is no body counts, as the parser keeps a chunked body's trailers just as it keeps headers.
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _limits().max_header_bytes:
            self._refuse_head()
        elif self._idle() and self.transport.get_protocol() is self:
            # Part of a head, blank lines, or the rest of a body that was already refused.
            self._expect_head()

    def on_message_begin(self) -> None:
        self._in_head = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._silent:
            self._silent.cancel()
        size, self._silent = self._head_bytes, None
        if size > _limits().max_header_bytes:
            size = len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        if size > _limits().max_header_bytes:
            self._refuse_head()
        self._in_head, self._head_bytes = False, 0
        # uvicorn reads on after each answer, however many requests are still waiting for theirs.
        if len(self.pipeline) >= _MOST_PIPELINED:
            self.transport.close()
        if not self.transport.is_closing():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        if not self.transport.is_closing():
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.transport.is_closing():
            self.scope["state"][ARRIVED] = True
            super().on_message_complete()

    def pause_writing(self) -> None:
        # Closing would wait for the unread bytes to drain, which is just what they never do.
        self._stalled = self.loop.call_later(_limits().send_seconds, self._cut_off, self._unread())
        super().pause_writing()

    def resume_writing(self) -> None:
        if self._stalled:
            self._stalled.cancel()
        super().resume_writing()

    def _cut_off(self, unread_before: int) -> None:
        """A large answer on a slow line may take longer than the limit, so long as it is moving."""
        if (unread := self._unread()) < unread_before:
            self._stalled = self.loop.call_later(_limits().send_seconds, self._cut_off, unread)
        else:
            self.transport.abort()

    def _unread(self) -> int:
        return self.transport.get_write_buffer_size()

    def _idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _expect_head(self) -> None:
        self._silent = self._silent or self.loop.call_later(_limits().header_seconds, self.transport.close)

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

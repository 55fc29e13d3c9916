"""uvicorn's HTTP connection, with what it lacks.

That is limits on slow senders, slow readers and the size of headers, refusals as problem documents, and a way to
decline an upgrade. It relies on uvicorn's internals, so pyproject.toml admits one minor version.
"""

import asyncio
import re
from functools import cache
from http import HTTPStatus
from typing import Final

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.http import problems
from api.http.corking import CORK, Cork
from api.http.cors import Cors
from infra.settings import read_settings
from services.limits import Limits

_MOST_PIPELINED: Final = 32
_SOCKET_URL: Final = re.compile(rb"/+v1/+(games|campaigns|tournaments)/+[^/?]+/+ws/*(\?.*)?")
# How long an idle connection stays open once the server stops.
_LINGER_SECONDS: Final = 0.3

# A key in the request's state, set once the whole body has arrived. Reading the body then needs no timeout.
ARRIVED: Final = "turnbook.arrived"


@cache
def _limits() -> Limits:
    return read_settings().limits


@cache
def _cors() -> Cors:
    return Cors(read_settings().cors_origins)


class BoundedConnection(HttpToolsProtocol):
    _header_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None
    _in_head = False
    _declining = False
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
        self._unset_keepalive_if_required()
        self._parse(data)
        if self._head_bytes > _limits().max_header_bytes:
            self._refuse_head()
        elif self._idle() and self.transport.get_protocol() is self:
            # The data was partial headers, blank lines, or the rest of a body that was already refused.
            self._expect_head()

    def _parse(self, data: bytes) -> None:
        while not self.transport.is_closing():
            try:
                self.parser.feed_data(data)
                return
            except HttpParserError as error:
                self._refuse(HTTPStatus.BAD_REQUEST, "invalid_request", _why_not_http(data, error))
            except HttpParserUpgrade as upgrade:
                if self.transport.is_closing():
                    return
                if not self._declining:
                    self.handle_websocket_upgrade()
                    return
                data = self._decline_upgrade() + data[upgrade.args[0] :]

    def _should_upgrade(self) -> bool:
        is_socket = self.parser.get_method() == b"GET" and _SOCKET_URL.fullmatch(self.url) is not None
        return is_socket and super()._should_upgrade()

    def _decline_upgrade(self) -> bytes:
        """The request's head without its Upgrade, for a new parser. The old one would skip the body.

        Java's HttpClient and `curl --http2` offer HTTP/2 in this way with every request.
        """
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            self._refuse(HTTPStatus.BAD_REQUEST, "invalid_request", "This server is no proxy.")
        lines = (b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade")
        self.parser, self._declining = HttpRequestParser(self), False
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(lines))

    def shutdown(self) -> None:
        """A proxy may be sending a request on this connection just now, and would not repeat a POST that was cut off.

        So the connection takes one more request, whose answer says that it closes.
        """
        self.retire(within=_LINGER_SECONDS)
        self.loop.call_later(_LINGER_SECONDS, super().shutdown)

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
        self._declining = self.parser.should_upgrade() and not self._should_upgrade()
        if not (self._declining or self.transport.is_closing()):
            super().on_headers_complete()
            # A request that upgrades to a WebSocket has no cycle of its own.
            if self.cycle and self.cycle.scope is self.scope:
                self.cycle.transport = self.scope["state"][CORK] = self._cork  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        if not self.transport.is_closing():
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not (self._declining or self.transport.is_closing()):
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
        if self._in_head:
            detail = (
                f"The address and headers are too large: the limit is {_limits().max_header_bytes} bytes."
            )
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large", detail)
        self.transport.close()

    def _refuse(self, status: HTTPStatus, code: str, detail: str) -> None:
        """Answers the request that is being read, unless an answer is due or under way, and closes the connection."""
        is_next = self._idle() or (self.cycle.scope is self.scope and not self.cycle.response_started)
        if is_next and not self.pipeline and not self.transport.is_closing():
            body = problems.document(status, code, detail)
            origin = dict(self.headers or ()).get(b"origin", b"").decode("latin-1")
            headers = [
                *self.server_state.default_headers,
                (b"connection", b"close"),
                (b"cache-control", b"no-store"),
                (b"x-content-type-options", b"nosniff"),
                (b"content-type", problems.MEDIA_TYPE.encode()),
                (b"content-length", b"%d" % len(body)),
                *_cors().headers_for(origin),
            ]
            lines = b"".join(b"%b: %b\r\n" % header for header in headers)
            self.transport.write(
                b"HTTP/1.1 %d %b\r\n%b\r\n%b" % (status, status.phrase.encode(), lines, body)
            )
        self.transport.close()


def _why_not_http(data: bytes, error: HttpParserError) -> str:
    if data.startswith(b"PRI * HTTP/2"):
        return "This server speaks HTTP/1.1. For HTTP/2, put a proxy in front."
    return f"The request is not valid HTTP/1.1: {str(error).rstrip('.')}."

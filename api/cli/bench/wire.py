"""A minimal keep-alive HTTP client. httpx uses so much CPU that the benchmark would measure it instead."""

import asyncio
import ssl
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import Any, Final, NamedTuple, Self, cast
from urllib.parse import quote, urlsplit

import httptools
import httpx
import msgspec

_ANSWER_SECONDS: Final = 30
# Longer than a rate limit's window.
_GIVE_UP_SECONDS: Final = 90
_RETRIED_STATUSES: Final = (429, 502, 503, 504)


class LoadError(Exception):
    pass


class Answer(NamedTuple):
    status: int
    body: bytes
    retry_after: bytes = b""

    def __str__(self) -> str:
        try:
            return f"{self.status}: {msgspec.json.decode(self.body)['detail']}"
        except (msgspec.DecodeError, KeyError, TypeError):
            return f"{self.status}, with no Turnbook problem document."


class Site:
    """A server's address, and the count of requests that had to be sent to it again."""

    def __init__(self, url: str, say: Callable[[str], None] = lambda _: None) -> None:
        try:
            parts = urlsplit(url)
            self.port = parts.port or (443 if parts.scheme == "https" else 80)
            self.host = (parts.hostname or "").encode("idna").decode()
        except ValueError as error:
            raise LoadError(f"{url} is no address: {error}") from None
        if parts.scheme not in ("http", "https") or not self.host or "@" in parts.netloc or parts.query:
            raise LoadError("Give the server as http://HOST:PORT or https://HOST, with no user and no query.")
        self.url = url.rstrip("/")
        self.tls: ssl.SSLContext | None = httpx.create_ssl_context() if parts.scheme == "https" else None
        self.retries: Counter[str] = Counter()
        self._say = say
        self._prefix = quote(parts.path.rstrip("/"), safe="/%")
        host = f"[{self.host}]" if ":" in self.host else self.host
        self._authority = f"{host}:{parts.port}" if parts.port else host

    def head(self, method: str, path: str, token: str | None = None) -> bytes:
        """The request line and the headers that are the same each time it is sent."""
        bearer = f"Authorization: Bearer {token}\r\n" if token else ""
        return f"{method} {self._prefix}{path} HTTP/1.1\r\nHost: {self._authority}\r\n{bearer}".encode()

    def note_retry(self, cause: str, detail: str) -> None:
        if cause not in self.retries:
            self._say(f"Waiting, then sending again, after {detail}")
        self.retries[cause] += 1


def tail(body: Any) -> bytes:
    """The end of a request: its content headers and its JSON body."""
    encoded = msgspec.json.encode(body)
    return b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%b" % (len(encoded), encoded)


class _Exchange(asyncio.Protocol):
    def __init__(self) -> None:
        self.open = True
        self._loop = asyncio.get_running_loop()
        self._parser = httptools.HttpResponseParser(cast(Any, self))
        self._answer: asyncio.Future[Answer] | None = None
        self._body = self._retry_after = b""
        self._sent = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._check_timeout()

    def send(self, request: bytes) -> asyncio.Future[Answer]:
        self._answer, self._sent = self._loop.create_future(), monotonic()
        self._body = self._retry_after = b""
        self._transport.write(request)
        return self._answer

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.close(LoadError("The answer is not HTTP. Check the port, and http against https."))

    def on_header(self, name: bytes, value: bytes) -> None:
        if name in (b"retry-after", b"Retry-After"):
            self._retry_after = value

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(Answer(self._parser.get_status_code(), self._body, self._retry_after))
        if not self._parser.should_keep_alive():
            self.close()

    def connection_lost(self, error: Exception | None) -> None:
        self.close(error)

    def close(self, error: Exception | None = None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_exception(error or ConnectionError("the server closed the connection"))
        if self.open:
            self.open = False
            self._timer.cancel()
            self._transport.abort()

    def _check_timeout(self) -> None:
        # One timer for each connection, because a timer for each request would add much to its cost.
        self._timer = self._loop.call_later(5, self._check_timeout)
        if self._answer and not self._answer.done() and monotonic() - self._sent > _ANSWER_SECONDS:
            self.close(TimeoutError(f"none came in {_ANSWER_SECONDS} seconds"))


class Connection:
    """One request at a time. It connects when first used, and again when it must."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._exchange: _Exchange | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._exchange:
            self._exchange.close()

    async def once(self, request: bytes) -> Answer:
        """Sends the request once, with no retry."""
        if not (self._exchange and self._exchange.open):
            site, loop = self.site, asyncio.get_running_loop()
            async with asyncio.timeout(_ANSWER_SECONDS):
                _, self._exchange = await loop.create_connection(
                    _Exchange, site.host, site.port, ssl=site.tls
                )
        try:
            return await self._exchange.send(request)
        except asyncio.CancelledError:
            # Otherwise the next request would read this one's answer.
            self.close()
            raise

    async def send(self, request: bytes) -> bytes:
        """Returns the body of a 2xx answer. Retries after 429, 502, 503, 504 or no answer."""
        give_up = None
        while True:
            try:
                answer = await self.once(request)
            except OSError as error:
                cause, detail, pause = "no_answer", f"no answer: {error or type(error).__name__}.", 1
            else:
                if 200 <= answer.status < 300:
                    return answer.body
                if answer.status not in _RETRIED_STATUSES:
                    raise LoadError(f"{_request_line(request)} was answered {answer}")
                cause, detail = str(answer.status), str(answer)
                pause = max(1, int(answer.retry_after[:6])) if answer.retry_after.isdigit() else 1
            give_up = give_up or monotonic() + _GIVE_UP_SECONDS
            if monotonic() + pause > give_up:
                raise LoadError(f"Gave up on {_request_line(request)} after {detail}")
            self.site.note_retry(cause, detail)
            await asyncio.sleep(pause)

    async def get(self, path: str, token: str | None = None) -> Any:
        return _decoded(await self.send(self.site.head("GET", path, token) + b"\r\n"))

    async def post(self, path: str, body: Any, token: str | None = None, key: str | None = None) -> Any:
        keyed = f"Idempotency-Key: {key}\r\n".encode() if key else b""
        return _decoded(await self.send(self.site.head("POST", path, token) + keyed + tail(body)))


def _request_line(request: bytes) -> str:
    return request.partition(b" HTTP/")[0].decode()


def _decoded(body: bytes) -> Any:
    try:
        return msgspec.json.decode(body)
    except msgspec.DecodeError:
        raise LoadError("The answer is not JSON. Is this a Turnbook server?") from None

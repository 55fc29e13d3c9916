"""Sending an answer that is already encoded."""

from collections.abc import Mapping
from typing import Final

from litestar.types import HTTPResponseStartEvent, Send

from api.http.compression import LEAST_BYTES, Compressor, accepts_gzip
from api.http.corking import CORK
from api.http.incoming import Incoming
from services.sharing.encoded import Encoded, as_encoded
from services.sharing.slices import Slices

Headers = list[tuple[bytes, bytes]]
JSON: Final = "application/json"
# A larger body is sent a chunk at a time, in its owner's turns.
SMALL_BYTES: Final = 64 * 1024


class Sendable:
    """What a handler may return in place of a JSON value. It is no ABC, whose `isinstance` is slow."""

    __slots__ = ()
    status: int
    size = 0
    """The bytes that it holds until it has been sent."""

    async def negotiate(self, request: Incoming, compressor: Compressor, caching: bytes) -> None:
        """Fits a GET's answer to what the client has and accepts. `caching` is its Cache-Control."""

    async def send(self, request: Incoming, send: Send, slices: Slices, added: Headers) -> None:
        """`added` are further headers."""
        raise NotImplementedError


class Answer(Sendable):
    __slots__ = ("_body", "_headers", "_media_type", "size", "status")

    def __init__(
        self,
        body: bytes | Encoded,
        media_type: str = JSON,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.status = status
        self._body = body
        self.size = body.size if isinstance(body, Encoded) else len(body)
        self._media_type = f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type
        self._headers = {b"cache-control": b"no-store", b"x-content-type-options": b"nosniff"}
        for name, value in headers.items() if headers else ():
            self._headers[name.lower().encode()] = value.encode("latin-1")

    async def negotiate(self, request: Incoming, compressor: Compressor, caching: bytes) -> None:
        """Adds an ETag. Then it becomes a 304 if the client has it already, or else is compressed if it is large."""
        if self.status != 200:
            return
        headers, plain = self._headers, self._body
        body = plain if isinstance(plain, Encoded) else as_encoded(plain)
        tag, compressed = f'"{body.digest}"', False
        if body.size >= LEAST_BYTES:
            headers[b"vary"] = b", ".join(filter(None, (headers.get(b"vary"), b"Accept-Encoding")))
            compressed = accepts_gzip(request.header(b"accept-encoding"))
        # A strong tag promises the very same bytes, so the compressed form has a weak one.
        headers |= {b"etag": (f"W/{tag}" if compressed else tag).encode(), b"cache-control": caching}
        known = {each.strip().removeprefix("W/") for each in request.header(b"if-none-match").split(",")}
        if known & {tag, "*"}:
            self.status, self._body, self.size = 304, b"", 0
        elif compressed:
            self._body = await compressor.gzip(body, keep=body is plain)
            self.size, headers[b"content-encoding"] = self._body.size, b"gzip"

    async def send(self, request: Incoming, send: Send, slices: Slices, added: Headers) -> None:
        body = self._body
        chunks, size = body.chunks if isinstance(body, Encoded) else (body,), self.size
        headers = [*self._headers.items(), *added]
        if self.status not in (204, 304):
            headers += (b"content-type", self._media_type.encode()), (b"content-length", b"%d" % size)
        head: HTTPResponseStartEvent = {
            "type": "http.response.start",
            "status": self.status,
            "headers": headers,
        }
        if size <= SMALL_BYTES:
            with request.scope["state"][CORK]:
                await send(head)
                await send({"type": "http.response.body", "body": b"".join(chunks), "more_body": False})
            return
        await send(head)
        for number, chunk in enumerate(chunks, start=1):
            await slices.turn()
            await send({"type": "http.response.body", "body": chunk, "more_body": number < len(chunks)})

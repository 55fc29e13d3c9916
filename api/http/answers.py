"""Sending JSON that is already encoded. Litestar's `Response` would cost as much time as the encoding itself."""

import hashlib
from collections.abc import Mapping

from litestar.types import Receive, Scope, Send


class JsonAnswer:
    def __init__(self, status: int, body: bytes, headers: Mapping[str, str]) -> None:
        self.status = status
        self._body = body
        self._headers = {b"cache-control": b"no-store", b"x-content-type-options": b"nosniff"}
        for name, value in headers.items():
            self._headers[name.lower().encode()] = value.encode("latin-1")

    def cacheable(self, if_none_match: str) -> "JsonAnswer":
        """Adds an ETag, and turns the answer into a 304 if the client already has it."""
        tag = f'"{hashlib.blake2b(self._body, digest_size=12).hexdigest()}"'
        self._headers |= {b"etag": tag.encode(), b"cache-control": b"private, no-cache"}
        if {each.strip().removeprefix("W/") for each in if_none_match.split(",")} & {tag, "*"}:
            self.status, self._body = 304, b""
        return self

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = list(self._headers.items())
        if self.status not in (204, 304):
            headers += (b"content-type", b"application/json"), (b"content-length", b"%d" % len(self._body))
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self._body, "more_body": False})

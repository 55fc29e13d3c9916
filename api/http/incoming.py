"""A request as it arrived. Litestar's `Request` does the same and more, at several times the cost."""

from ipaddress import IPv6Address
from urllib.parse import parse_qsl

from litestar.types import Receive, Scope


class Incoming:
    __slots__ = ("_headers", "address", "query", "receive", "scope")

    def __init__(self, scope: Scope, receive: Receive) -> None:
        self.scope = scope
        self.receive = receive
        # Of a repeated header, the first counts.
        self._headers = dict(reversed(list(scope["headers"])))
        client = scope["client"]
        host = client[0] if client else "unknown"
        self.address = _network_of(host) if ":" in host else host
        self.query: dict[str, list[str]] = {}
        if text := scope["query_string"]:
            for name, value in parse_qsl(text.decode("latin-1")):
                self.query.setdefault(name, []).append(value)

    def header(self, name: bytes) -> str:
        """`name` is in lower case. Empty if the header is absent."""
        return self._headers.get(name, b"").decode("latin-1")

    def parameter(self, name: str) -> str | None:
        return self.query[name][0] if name in self.query else None


def _network_of(host: str) -> str:
    """An IPv6 address counts as its /64, within which a client can change address at will."""
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64))

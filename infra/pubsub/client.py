"""Reading the Redis URL."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from infra.pubsub.connection import Line
from infra.pubsub.nodes import Address, Nodes, address_from


class Client(Redis):
    """A plain client of the server that the URL names, with the way to the rest of its cluster if it has one."""

    def __init__(self, url: str) -> None:
        # No retries inside the client: the loops here do that, and know what to repair afterwards.
        options: dict[str, Any] = {
            "socket_connect_timeout": 1,
            "socket_timeout": 1,
            "retry": Retry(NoBackoff(), 0),
            **parse_url(url),
        }
        options.pop("addr", None)
        super().__init__(connection_pool=ConnectionPool(**options))
        others = parse_qs(urlsplit(url).query).get("addr", [])
        self.nodes = Nodes(options, [address_from(each) for each in others])
        self._lines: list[Line] = []
        try:
            self.nodes.line(None)
        except TypeError as error:
            raise ValueError(f"it has an unknown option: {str(error).rpartition(' ')[2]}") from None

    def lasting_line(self, address: Address) -> Line:
        """One that is closed with the client."""
        self._lines.append(self.nodes.line(address))
        return self._lines[-1]

    async def aclose(self, close_connection_pool: bool | None = True) -> None:
        for line in self._lines:
            await line.close()
        await super().aclose(close_connection_pool)

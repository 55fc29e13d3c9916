"""Reading the Redis URL."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from infra.pubsub.connection import Connection
from infra.pubsub.nodes import Address, Nodes, address_from


class Client(Redis):
    """A client of the server that the URL names. `nodes` leads to the rest of its cluster, if it has one."""

    def __init__(self, url: str) -> None:
        # No retries in redis-py: our own loops retry, and know what to restore after a reconnect.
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
        self._connections: list[Connection] = []
        try:
            self.nodes.new_connection(None)
        except TypeError as error:
            raise ValueError(f"it has an unknown option: {str(error).rpartition(' ')[2]}") from None

    def managed_connection(self, address: Address) -> Connection:
        """A new connection that is closed when the client is."""
        self._connections.append(self.nodes.new_connection(address))
        return self._connections[-1]

    async def aclose(self, close_connection_pool: bool | None = True) -> None:
        for connection in self._connections:
            await connection.close()
        await super().aclose(close_connection_pool)

"""Reading the Redis URL."""

import re
from typing import Any
from urllib.parse import parse_qs, urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from infra.pubsub.connection import Connection
from infra.pubsub.nodes import Address, Nodes, address_from
from infra.redaction import without_password


class Client(Redis):
    """A client of the server that the URL names. `nodes` leads to the rest of its cluster, if it has one."""

    def __init__(self, url: str) -> None:
        """Raises `ValueError`, whose message never holds the password."""
        try:
            options = _options_of(url)
            others = parse_qs(urlsplit(url).query).get("addr", [])
            self.nodes = Nodes(options, [address_from(each) for each in others], url)
            self.nodes.new_connection(None)
        except TypeError as error:
            option = without_password(str(error).rpartition(" ")[2], url)
            raise ValueError(f"it has an unknown option: {option}") from None
        except (ValueError, RedisError) as error:
            raise ValueError(without_password(str(error), url)) from None
        super().__init__(connection_pool=ConnectionPool(**options))
        self._connections: list[Connection] = []

    def managed_connection(self, address: Address) -> Connection:
        """A new connection that is closed when the client is."""
        self._connections.append(self.nodes.new_connection(address))
        return self._connections[-1]

    async def aclose(self, close_connection_pool: bool | None = True) -> None:
        for connection in self._connections:
            await connection.close()
        await super().aclose(close_connection_pool)


def _options_of(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    cut_short = "@" in parts.path + parts.fragment or ("@" in parts.query and not parts.hostname)
    if parts.netloc and cut_short:
        raise ValueError("its password holds a /, ? or #. Write those as %2F, %3F and %23.")
    # No retries in redis-py: our own loops retry, and know what to restore after a reconnect.
    options: dict[str, Any] = {
        "socket_connect_timeout": 1,
        "socket_timeout": 1,
        "retry": Retry(NoBackoff(), 0),
        **parse_url(re.sub("^valkey", "redis", url, flags=re.IGNORECASE)),
    }
    options.pop("addr", None)
    if wanted := options.get("ssl_cert_reqs"):
        # Celery and some hosts spell `none` as Python's constant, CERT_NONE.
        options["ssl_cert_reqs"] = wanted.lower().removeprefix("cert_")
    return options

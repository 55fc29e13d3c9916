"""Which server holds a key or a channel: the only one, or a node of the cluster that the URL leads to."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import ResponseError

from infra.pubsub.connection import REDIS_ERRORS, RETRY_SECONDS, Line
from services.tasks import wait

# None is the server that the URL names, which may be a Unix socket.
Address = tuple[str, int] | None
_LOOK_SECONDS: Final = 5
_BARE: Final = {
    # Lines keep their own time, once for a batch, and read replies as RESP2 has them.
    "socket_timeout": None,
    "protocol": 2,
    "decode_responses": False,
}


class Nodes:
    """redis-py's cluster client is not used: it listens to its nodes by turns, and retries while a caller waits."""

    def __init__(self, options: Mapping[str, Any], others: Sequence[Address]) -> None:
        self.clustered = False
        self.whole = False
        """Whether a server has said who holds the keys, and every key has a holder."""
        self._options = options
        self._seeds: list[Address] = [None, *others]
        self._contacts = self._seeds
        self._firsts = [0]
        self._owners: list[Address] = [None]
        self._doubted = asyncio.Event()

    @property
    def addresses(self) -> set[Address]:
        return set(self._owners)

    def owner(self, name: str) -> Address:
        if not self.clustered:
            return None
        return self._owners[bisect_right(self._firsts, key_slot(name.encode())) - 1]

    def line(self, address: Address) -> Line:
        options = {**self._options, **_BARE}
        if address:
            options.update(host=address[0], port=address[1])
            if options.pop("path", None):
                del options["connection_class"]
        return Line(ConnectionPool(**options).make_connection())  # type: ignore[no-untyped-call]

    def doubt(self) -> None:
        """A node has failed or refused something, so the cluster may have changed."""
        self._doubted.set()

    async def follow(self, changed: Callable[[], None]) -> None:
        """Keeps the map true, and calls `changed` after the first look and after each that finds news."""
        known = None
        while True:
            self._doubted.clear()
            await self._look()
            if known != (found := (self.clustered, self._firsts, self._owners)):
                known = found
                changed()
            await asyncio.sleep(RETRY_SECONDS)
            if self.whole:
                await wait(self._doubted, _LOOK_SECONDS)

    async def _look(self) -> None:
        for address in self._contacts:
            line = self.line(address)
            try:
                (ranges,) = await line.ask([("CLUSTER", "SLOTS")])
            except REDIS_ERRORS:
                continue
            finally:
                await line.close()
            if isinstance(ranges, ResponseError):
                if address is None:
                    self.clustered, self.whole, self._firsts, self._owners = False, True, [0], [None]
                    return
            elif ranges:
                self._learn(sorted(ranges, key=lambda each: each[0]), address)
                return
        self.whole = False

    def _learn(self, ranges: list[Any], teller: Address) -> None:
        # A node with no name of its own is on the host that told of it.
        host = teller[0] if teller else self._options.get("host", "localhost")
        holders: list[list[Address]] = [
            [(node[0].decode() if node[0] else host, node[1]) for node in each[2:]] for each in ranges
        ]
        self.clustered = True
        self.whole = sum(last + 1 - first for first, last, *_ in ranges) == REDIS_CLUSTER_HASH_SLOTS
        self._firsts = [first for first, *_ in ranges]
        self._owners = [primary for primary, *_ in holders]
        self._contacts = list(
            dict.fromkeys([teller, *(node for each in holders for node in each), *self._seeds])
        )


def address_from(text: str) -> Address:
    parts = urlsplit(f"//{text}")
    if not (parts.hostname and parts.port):
        raise ValueError(f"addr must be HOST:PORT, not {text!r}")
    return parts.hostname, parts.port

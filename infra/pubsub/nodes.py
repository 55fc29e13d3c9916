"""Finding which Redis server owns a key or a channel: the only one, or a node of the URL's cluster."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import ResponseError

from infra.pubsub.connection import REDIS_ERRORS, RETRY_SECONDS, Connection
from infra.redaction import without_password
from services.tasks import wait

# None is the server that the URL names, which may be a Unix socket.
Address = tuple[str, int] | None
_REFRESH_SECONDS: Final = 5
_CONNECTION_OPTIONS: Final = {
    # `Connection` sets its own timeout for each batch, and expects RESP2 replies.
    "socket_timeout": None,
    "protocol": 2,
    "decode_responses": False,
}


class Nodes:
    """The cluster's slot map. redis-py's cluster client polls its nodes in turn and retries while callers wait."""

    def __init__(self, options: Mapping[str, Any], others: Sequence[Address], url: str) -> None:
        self.clustered = False
        self.complete = False
        """Whether the last refresh got an answer, in which every slot has an owner."""
        self.demotions = 0
        """How often a connection has found that the URL's server is a replica."""
        self.last_refusal: str | None = None
        self._url = url
        self._options = options
        self._seeds: list[Address] = [None, *others]
        self._contacts = self._seeds
        self._first_slots = [0]
        self._owners: list[Address] = [None]
        self._refresh_requested = asyncio.Event()

    @property
    def addresses(self) -> set[Address]:
        return set(self._owners)

    def owner(self, name: str) -> Address:
        if not self.clustered:
            return None
        return self._owners[bisect_right(self._first_slots, key_slot(name.encode())) - 1]

    def new_connection(self, address: Address, *, any_role: bool = False) -> Connection:
        options = {**self._options, **_CONNECTION_OPTIONS}
        if address:
            options.update(host=address[0], port=address[1])
            if options.pop("path", None):
                del options["connection_class"]
        # In a cluster, the slot map follows the primaries.
        on_replica = None if address or any_role else self._note_demotion
        return Connection(ConnectionPool(**options).make_connection(), on_replica)  # type: ignore[no-untyped-call]

    def _note_demotion(self) -> None:
        self.demotions += 1

    def describe(self, error: BaseException) -> str:
        """The error as it may be logged."""
        return without_password(f"{type(error).__name__}: {error}", self._url)[:300]

    def note_refusal(self, refusal: ResponseError) -> None:
        self.last_refusal = self.describe(refusal)
        self.request_refresh()

    def request_refresh(self) -> None:
        """Call this when a node fails or refuses a command, since the cluster may have changed."""
        self._refresh_requested.set()

    async def follow(self, changed: Callable[[], None]) -> None:
        """Keeps the slot map up to date. Calls `changed` after the first refresh, and whenever the map changes."""
        known = None
        while True:
            self._refresh_requested.clear()
            await self._refresh()
            if known != (found := (self.clustered, self._first_slots, self._owners)):
                known = found
                changed()
            await asyncio.sleep(RETRY_SECONDS)
            if self.complete:
                await wait(self._refresh_requested, _REFRESH_SECONDS)

    async def _refresh(self) -> None:
        for address in self._contacts:
            connection = self.new_connection(address, any_role=True)
            try:
                (ranges,) = await connection.ask([("CLUSTER", "SLOTS")])
            except REDIS_ERRORS:
                continue
            finally:
                await connection.close()
            if isinstance(ranges, ResponseError):
                if address is None:
                    self.clustered, self.complete, self._first_slots, self._owners = False, True, [0], [None]
                    return
            elif ranges:
                self._store_slots(sorted(ranges, key=lambda each: each[0]), address)
                return
        self.complete = False

    def _store_slots(self, ranges: list[Any], source: Address) -> None:
        # A node with an empty host name is on the same host as the node that answered.
        host = source[0] if source else self._options.get("host", "localhost")
        holders: list[list[Address]] = [
            [(node[0].decode() if node[0] else host, node[1]) for node in each[2:]] for each in ranges
        ]
        self.clustered = True
        self.complete = sum(last + 1 - first for first, last, *_ in ranges) == REDIS_CLUSTER_HASH_SLOTS
        self._first_slots = [first for first, *_ in ranges]
        self._owners = [primary for primary, *_ in holders]
        self._contacts = list(
            dict.fromkeys([source, *(node for each in holders for node in each), *self._seeds])
        )


def address_from(text: str) -> Address:
    parts = urlsplit(f"//{text}")
    if not (parts.hostname and parts.port):
        raise ValueError(f"addr must be HOST:PORT, not {text!r}")
    return parts.hostname, parts.port

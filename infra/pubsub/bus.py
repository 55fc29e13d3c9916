"""Publishing and receiving "this log has reached version N", through the Redis node that owns each channel."""

import asyncio
from collections.abc import Callable

from attrs import frozen

from infra.pubsub.client import Client
from infra.pubsub.connection import REDIS_ERRORS
from infra.pubsub.nodes import Address
from infra.pubsub.publisher import Publisher
from infra.pubsub.subscriber import Subscriber

__all__ = ["REDIS_ERRORS", "RedisBus", "connect"]


def connect(url: str) -> Client:
    """Raises ValueError for a URL that cannot be used. Nothing is connected until it is needed."""
    return Client(url)


@frozen
class _Node:
    publisher: Publisher
    subscriber: Subscriber
    tasks: list[asyncio.Task[None]]


class RedisBus:
    """Each node gets its own connections and tasks, so a node that hangs does not delay the others."""

    def __init__(self, redis: Client, prefix: str) -> None:
        self.tried = asyncio.Event()
        self._nodes = redis.nodes
        self._prefix = prefix
        self._listeners: dict[str, Callable[[int | None], None]] = {}
        self._by_address: dict[Address, _Node] = {}

    @property
    def connected(self) -> bool:
        return self._nodes.complete and all(node.subscriber.connected for node in self._by_address.values())

    @property
    def last_refusal(self) -> str | None:
        return self._nodes.last_refusal

    def channel_on_each_node(self, stem: str) -> set[str]:
        """Channels whose names begin with `stem`, one for each node that holds more than a few slots."""
        found: dict[Address, str] = {}
        wanted = len(self._nodes.addresses)
        for channel in (f"{stem}:{number}" for number in range(50 * wanted)):
            found.setdefault(self._nodes.owner(self._prefix + channel), channel)
            if len(found) == wanted:
                break
        return set(found.values())

    def publish(self, channel: str, version: int) -> None:
        channel = self._prefix + channel
        if node := self._by_address.get(self._nodes.owner(channel)):
            node.publisher.publish(channel, version)

    def listen(self, channel: str, hear: Callable[[int | None], None]) -> None:
        channel = self._prefix + channel
        self._listeners[channel] = hear
        if node := self._by_address.get(self._nodes.owner(channel)):
            node.subscriber.add(channel)

    def ignore(self, channel: str) -> None:
        channel = self._prefix + channel
        del self._listeners[channel]
        if node := self._by_address.get(self._nodes.owner(channel)):
            node.subscriber.remove(channel)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            await self._nodes.follow(lambda: self._assign_channels(group))

    def _assign_channels(self, group: asyncio.TaskGroup) -> None:
        """Starts and stops the nodes' tasks to match the cluster, and moves the channels whose owner has changed."""
        wanted: dict[Address, set[str]] = {address: set() for address in self._nodes.addresses}
        for channel in self._listeners:
            wanted[self._nodes.owner(channel)].add(channel)
        for address in self._by_address.keys() - wanted.keys():
            for task in self._by_address.pop(address).tasks:
                task.cancel()
        for address, channels in wanted.items():
            if address not in self._by_address:
                parts = Publisher(self._nodes, address), Subscriber(self._nodes, address, self._hear)
                self._by_address[address] = _Node(*parts, [group.create_task(part.run()) for part in parts])
            subscriber = self._by_address[address].subscriber
            for channel in subscriber.channels - channels:
                subscriber.remove(channel)
            for channel in channels - subscriber.channels:
                subscriber.add(channel)
        if not self.tried.is_set():
            group.create_task(self._await_first_tries())

    async def _await_first_tries(self) -> None:
        for node in list(self._by_address.values()):
            await node.subscriber.tried.wait()
        self.tried.set()

    def _hear(self, channel: str, version: int | None) -> None:
        if hear := self._listeners.get(channel):
            hear(version)

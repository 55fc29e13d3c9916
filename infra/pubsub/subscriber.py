"""Subscribing to channels on one Redis server, and subscribing again after any outage."""

import asyncio
from collections.abc import Callable
from typing import Final

import structlog
from redis.exceptions import ResponseError

from infra.pubsub.connection import RETRY_SECONDS
from infra.pubsub.nodes import Address, Nodes

log = structlog.get_logger()
_PING_SECONDS: Final = 1
_MOST_UNANSWERED: Final = 5


class Subscriber:
    def __init__(self, nodes: Nodes, address: Address, hear: Callable[[str, int | None], None]) -> None:
        self.connected = False
        self.tried = asyncio.Event()
        self.channels: set[str] = set()
        self._nodes = nodes
        self._connection = nodes.new_connection(address)
        self._node = {"node": f"{address[0]}:{address[1]}"} if address else {}
        self._subscribe, self._unsubscribe = (
            ("SSUBSCRIBE", "SUNSUBSCRIBE") if address else ("SUBSCRIBE", "UNSUBSCRIBE")
        )
        self._hear = hear
        self._unconfirmed: set[str] = set()
        self._unsent: set[str] = set()
        self._to_send = asyncio.Event()
        self._unanswered = 0

    def add(self, channel: str) -> None:
        self.channels.add(channel)
        self._unconfirmed.add(channel)
        self._queue_change(channel)

    def remove(self, channel: str) -> None:
        self.channels.discard(channel)
        self._unconfirmed.discard(channel)
        self._queue_change(channel)

    def _queue_change(self, channel: str) -> None:
        if self.connected:
            self._unsent.add(channel)
            self._to_send.set()

    async def run(self) -> None:
        while True:
            try:
                await self._connection.ask([("PING",)])
                if self.tried.is_set():
                    log.info("redis_back", **self._node)
                self.connected, self._unanswered = True, 0
                self.tried.set()
                self._unconfirmed, self._unsent = set(self.channels), set(self.channels)
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._send())
                    group.create_task(self._read())
                    group.create_task(self._ping())
            except* Exception as failure:
                if self.connected or not self.tried.is_set():
                    event = "redis_lost" if self.connected else "redis_unreachable"
                    log.warning(event, cause=self._nodes.describe(failure.exceptions[0]), **self._node)
                self.connected = False
                self.tried.set()
                self._nodes.request_refresh()
            finally:
                await self._connection.close()
            await asyncio.sleep(RETRY_SECONDS)

    async def _send(self) -> None:
        while True:
            self._to_send.clear()
            changed, self._unsent = self._unsent, set()
            if changed:
                # One command for each channel, since a cluster refuses a command that names channels in two slots.
                await self._connection.send(
                    [
                        (self._subscribe if each in self.channels else self._unsubscribe, each)
                        for each in changed
                    ]
                )
            await self._to_send.wait()

    async def _ping(self) -> None:
        """Pings the server, and repeats subscriptions that were refused while a slot moved or the cluster was down."""
        demotions = self._nodes.demotions
        while self._unanswered < _MOST_UNANSWERED:
            # A subscribed connection cannot ask for the server's role, so it follows what the others find.
            if self._nodes.demotions != demotions:
                raise ConnectionError("The server has become a replica")
            waiting = set(self._unconfirmed)
            await asyncio.sleep(_PING_SECONDS)
            for channel in waiting & self._unconfirmed:
                self._queue_change(channel)
            self._unanswered += 1
            await self._connection.send([("PING",)])
        raise TimeoutError("Redis has not answered a ping")

    async def _read(self) -> None:
        while True:
            reply = await self._connection.read()
            self._unanswered = 0
            match reply:
                case [b"message" | b"smessage", channel, data]:
                    self._hear(channel.decode(), int(data) if data.isdigit() else None)
                case [b"subscribe" | b"ssubscribe", channel, _]:
                    self._unconfirmed.discard(channel.decode())
                    # Messages published before the subscription became active are lost.
                    self._hear(channel.decode(), None)
                case [b"sunsubscribe", channel, _] if channel.decode() in self.channels:
                    # A node sends this by itself when the channel's slot moves. If it refuses us now, we refresh the
                    # slot map.
                    self.add(channel.decode())
                case ResponseError():
                    self._nodes.note_refusal(reply)

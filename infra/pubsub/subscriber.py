"""Listening to one server, through any outage."""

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
        self._line = nodes.line(address)
        self._node = {"node": f"{address[0]}:{address[1]}"} if address else {}
        self._join, self._leave = ("SSUBSCRIBE", "SUNSUBSCRIBE") if address else ("SUBSCRIBE", "UNSUBSCRIBE")
        self._hear = hear
        self._unconfirmed: set[str] = set()
        self._unsent: set[str] = set()
        self._to_send = asyncio.Event()
        self._unanswered = 0

    def add(self, channel: str) -> None:
        self.channels.add(channel)
        self._unconfirmed.add(channel)
        self._tell(channel)

    def remove(self, channel: str) -> None:
        self.channels.discard(channel)
        self._unconfirmed.discard(channel)
        self._tell(channel)

    def _tell(self, channel: str) -> None:
        if self.connected:
            self._unsent.add(channel)
            self._to_send.set()

    async def run(self) -> None:
        while True:
            try:
                await self._line.ask([("PING",)])
                self.connected, self._unanswered = True, 0
                self.tried.set()
                self._unconfirmed, self._unsent = set(self.channels), set(self.channels)
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._send())
                    group.create_task(self._read())
                    group.create_task(self._ping())
            except* Exception as failure:
                if self.connected:
                    log.warning("redis_lost", cause=type(failure.exceptions[0]).__name__, **self._node)
                self.connected = False
                self.tried.set()
                self._nodes.doubt()
            finally:
                await self._line.close()
            await asyncio.sleep(RETRY_SECONDS)

    async def _send(self) -> None:
        while True:
            self._to_send.clear()
            changed, self._unsent = self._unsent, set()
            if changed:
                # A command for each, as a cluster refuses one that names channels of two slots.
                await self._line.send(
                    [(self._join if each in self.channels else self._leave, each) for each in changed]
                )
            await self._to_send.wait()

    async def _ping(self) -> None:
        """Also asks again for whatever was refused while its slot moved or the cluster was down."""
        while self._unanswered < _MOST_UNANSWERED:
            waiting = set(self._unconfirmed)
            await asyncio.sleep(_PING_SECONDS)
            for channel in waiting & self._unconfirmed:
                self._tell(channel)
            self._unanswered += 1
            await self._line.send([("PING",)])
        raise TimeoutError("Redis has not answered a ping")

    async def _read(self) -> None:
        while True:
            reply = await self._line.read()
            self._unanswered = 0
            match reply:
                case [b"message" | b"smessage", channel, data]:
                    self._hear(channel.decode(), int(data) if data.isdigit() else None)
                case [b"subscribe" | b"ssubscribe", channel, _]:
                    self._unconfirmed.discard(channel.decode())
                    # Whatever was published before the subscription took hold is lost.
                    self._hear(channel.decode(), None)
                case [b"sunsubscribe", channel, _] if channel.decode() in self.channels:
                    # A node says this unasked when it gives the channel's slot away. Asking again tells.
                    self.add(channel.decode())
                case ResponseError():
                    self._nodes.doubt()

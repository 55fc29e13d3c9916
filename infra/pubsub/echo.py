"""Checking that messages really arrive. A Redis can answer every ping and still refuse our channels."""

import asyncio
from functools import partial
from secrets import token_hex
from typing import Final

import structlog

from infra.pubsub.bus import RedisBus
from services.tasks import wait

log = structlog.get_logger()
_PAUSE_SECONDS: Final = 1
_PATIENCE_SECONDS: Final = 2


class Echo:
    """Sends this process a message through each node, again and again."""

    def __init__(self, bus: RedisBus) -> None:
        self.tried = asyncio.Event()
        """Set once `works` has its first answer."""
        self._bus = bus
        self._stem = f"echo:{token_hex(8)}"
        self._channels: set[str] = set()
        self._awaited: set[str] = set()
        self._all_heard = asyncio.Event()
        self._heard = False
        self._complained = False

    def works(self) -> bool:
        return self._heard and self._bus.connected

    async def run(self) -> None:
        await self._bus.tried.wait()
        while True:
            # The subscribers log a Redis that cannot be reached.
            if self._bus.connected:
                await self._check()
            self.tried.set()
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _check(self) -> None:
        channels = self._bus.channel_on_each_node(self._stem)
        for channel in self._channels - channels:
            self._bus.ignore(channel)
        for channel in channels - self._channels:
            self._bus.listen(channel, partial(self._hear, channel))
        self._channels, self._awaited = channels, set(channels)
        self._all_heard.clear()
        for channel in channels:
            self._bus.publish(channel, 0)
        await wait(self._all_heard, _PATIENCE_SECONDS)
        self._heard = not self._awaited
        if self._heard and self._complained:
            self._complained = False
            log.info("redis_carries_messages")
        elif not self._heard and not self._complained and self._bus.connected:
            self._complained = True
            log.warning("redis_carries_no_messages", cause=self._bus.last_refusal or "No message came back.")

    def _hear(self, channel: str, version: int | None) -> None:
        if version is None:
            # The subscription has only now become active.
            self._bus.publish(channel, 0)
            return
        self._awaited.discard(channel)
        if not self._awaited:
            self._all_heard.set()

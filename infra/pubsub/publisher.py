"""Publishing to one Redis server. All the messages that are waiting go in one round trip."""

import asyncio
from typing import Final

from redis.exceptions import ResponseError

from infra.pubsub.connection import REDIS_ERRORS, RETRY_SECONDS, Command
from infra.pubsub.nodes import Address, Nodes

_MOST_UNSENT: Final = 10_000
_GATHER_SECONDS: Final = 0.005
_PUBLISH_ALL: Final = """
for channel, version in string.gmatch(ARGV[1], '(%S+) (%S+)') do redis.call('PUBLISH', channel, version) end
"""


class Publisher:
    def __init__(self, nodes: Nodes, address: Address) -> None:
        self._nodes = nodes
        self._connection = nodes.new_connection(address)
        self._sharded = address is not None
        self._unsent: dict[str, int] = {}
        self._to_send = asyncio.Event()

    def publish(self, channel: str, version: int) -> None:
        # Only a channel's newest message matters, and any may be dropped, so the backlog stays small.
        if len(self._unsent) < _MOST_UNSENT:
            self._unsent[channel] = version
            self._to_send.set()

    async def run(self) -> None:
        scripted = not self._sharded
        try:
            while True:
                await self._to_send.wait()
                self._to_send.clear()
                batch, self._unsent = self._unsent, {}
                try:
                    if scripted:
                        words = " ".join([f"{channel} {version}" for channel, version in batch.items()])
                        # A user who may not run scripts can still publish.
                        scripted = await self._send([("EVAL", _PUBLISH_ALL, 0, words)])
                    if not scripted:
                        verb = "SPUBLISH" if self._sharded else "PUBLISH"
                        await self._send([(verb, *message) for message in batch.items()])
                    # Under load this gathers many messages for each round trip. A lone one is not delayed.
                    await asyncio.sleep(_GATHER_SECONDS)
                except REDIS_ERRORS:
                    scripted = not self._sharded
                    self._nodes.request_refresh()
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            await self._connection.close()

    async def _send(self, commands: list[Command]) -> bool:
        refusals = [
            reply for reply in await self._connection.ask(commands) if isinstance(reply, ResponseError)
        ]
        if refusals:
            self._nodes.note_refusal(refusals[0])
        return not refusals

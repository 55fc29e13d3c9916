"""Fixed-window counters that all processes share. While Redis is down, each process counts by itself."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Final

from redis.exceptions import ResponseError

from infra.batching import Batched
from infra.pubsub.client import Client
from infra.pubsub.connection import REDIS_ERRORS, Command
from infra.pubsub.nodes import Address

# One script, so that no counter is ever left without an expiry. Its argument has "hits seconds" for each key.
_HIT: Final = """
local counts, word = {}, string.gmatch(ARGV[1], '%d+')
for i, key in ipairs(KEYS) do
    local count, seconds = redis.call('INCRBY', key, word()), word()
    local left = redis.call('TTL', key)
    if left < 0 then
        redis.call('EXPIRE', key, seconds)
        left = seconds
    end
    counts[i] = count .. ' ' .. left
end
return table.concat(counts, ' ')
"""
_BACKOFF_SECONDS: Final = 0.5
Hit = tuple[str, int]


class RedisCounters:
    def __init__(self, redis: Client, prefix: str) -> None:
        self._redis = redis
        self._prefix = prefix
        self._by_address: dict[Address, Batched[Hit, tuple[int, int] | None]] = {}
        # For each length of window: this process's own counts, and when the window ends.
        self._local: dict[int, tuple[Counter[str], float]] = {}

    async def hit(self, name: str, seconds: int) -> tuple[int, int]:
        key = self._prefix + name
        address = self._redis.nodes.owner(key)
        if address not in self._by_address:
            self._by_address[address] = Batched(_NodeCounters(self._redis, address).hit_all)
        if shared := await self._by_address[address]((key, seconds)):
            return shared
        if seconds not in self._local or monotonic() >= self._local[seconds][1]:
            self._local[seconds] = Counter(), monotonic() + seconds
        counts, until = self._local[seconds]
        counts[name] += 1
        return counts[name], max(1, round(until - monotonic()))


class _NodeCounters:
    """The counters on one Redis node."""

    def __init__(self, redis: Client, address: Address) -> None:
        self._nodes = redis.nodes
        self._connection = redis.managed_connection(address)
        self._sharded = address is not None
        self._down = False
        self._retry_at = 0.0
        self._probe: asyncio.Task[None] | None = None

    async def hit_all(self, hits: Sequence[Hit]) -> list[tuple[int, int] | None]:
        """Increments each key once for all its hits. Each hit gets the count that it would have got if sent alone."""
        if self._down:
            # Probe in the background. Otherwise each try of a frozen server would delay requests again.
            if monotonic() >= self._retry_at and (self._probe is None or self._probe.done()):
                self._probe = asyncio.create_task(self._check_if_back())
            return [None] * len(hits)
        times, windows = Counter([key for key, _ in hits]), dict(hits)
        # In a cluster, the keys of one script must share a slot.
        groups = [[key] for key in times] if self._sharded else [list(times)]
        commands: list[Command] = [
            ("EVAL", _HIT, len(keys), *keys, " ".join([f"{times[key]} {windows[key]}" for key in keys]))
            for keys in groups
        ]
        try:
            replies = await self._connection.ask(commands)
        except REDIS_ERRORS:
            self._down, self._retry_at = True, monotonic() + _BACKOFF_SECONDS
            self._nodes.request_refresh()
            return [None] * len(hits)
        counts: dict[str, list[tuple[int, int]]] = {}
        for keys, reply in zip(groups, replies, strict=True):
            if isinstance(reply, ResponseError):
                self._nodes.request_refresh()
                continue
            numbers = map(int, reply.split())
            for key, count, left in zip(keys, numbers, numbers, strict=True):
                counts[key] = [(count - later, max(1, left)) for later in range(times[key])]
        return [counts[key].pop() if key in counts else None for key, _ in hits]

    async def _check_if_back(self) -> None:
        with suppress(*REDIS_ERRORS):
            await self._connection.ask([("PING",)])
            self._down = False
        self._retry_at = monotonic() + _BACKOFF_SECONDS

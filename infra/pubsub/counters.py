"""Counts in fixed windows, shared by all processes; each counts for itself while a count's server is down."""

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

# One script, so that no count is ever left without an end. Its argument has "hits seconds" for each key.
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
_SHUN_SECONDS: Final = 0.5
Hit = tuple[str, int]


class RedisCounters:
    def __init__(self, redis: Client, prefix: str) -> None:
        self._redis = redis
        self._prefix = prefix
        self._at: dict[Address, Batched[Hit, tuple[int, int] | None]] = {}
        self._own: Counter[str] = Counter()
        self._own_until = 0.0

    async def hit(self, name: str, seconds: int) -> tuple[int, int]:
        key = self._prefix + name
        address = self._redis.nodes.owner(key)
        if address not in self._at:
            self._at[address] = Batched(_Counting(self._redis, address).hit_all)
        if shared := await self._at[address]((key, seconds)):
            return shared
        if monotonic() >= self._own_until:
            self._own, self._own_until = Counter(), monotonic() + seconds
        self._own[name] += 1
        return self._own[name], max(1, round(self._own_until - monotonic()))


class _Counting:
    """The counts that one server holds."""

    def __init__(self, redis: Client, address: Address) -> None:
        self._nodes = redis.nodes
        self._line = redis.lasting_line(address)
        self._sharded = address is not None
        self._lost = False
        self._shunned_until = 0.0
        self._probe: asyncio.Task[None] | None = None

    async def hit_all(self, hits: Sequence[Hit]) -> list[tuple[int, int] | None]:
        """A key is raised once by all its hits, and each hit gets the count that it would have got alone."""
        if self._lost:
            # In the background, or a frozen server would hold up every request again at each try.
            if monotonic() >= self._shunned_until and (self._probe is None or self._probe.done()):
                self._probe = asyncio.create_task(self._look_again())
            return [None] * len(hits)
        times, windows = Counter([key for key, _ in hits]), dict(hits)
        # In a cluster, the keys of one script must share a slot.
        groups = [[key] for key in times] if self._sharded else [list(times)]
        commands: list[Command] = [
            ("EVAL", _HIT, len(keys), *keys, " ".join([f"{times[key]} {windows[key]}" for key in keys]))
            for keys in groups
        ]
        try:
            replies = await self._line.ask(commands)
        except REDIS_ERRORS:
            self._lost, self._shunned_until = True, monotonic() + _SHUN_SECONDS
            self._nodes.doubt()
            return [None] * len(hits)
        counts: dict[str, list[tuple[int, int]]] = {}
        for keys, reply in zip(groups, replies, strict=True):
            if isinstance(reply, ResponseError):
                self._nodes.doubt()
                continue
            numbers = map(int, reply.split())
            for key, count, left in zip(keys, numbers, numbers, strict=True):
                counts[key] = [(count - later, max(1, left)) for later in range(times[key])]
        return [counts[key].pop() if key in counts else None for key, _ in hits]

    async def _look_again(self) -> None:
        with suppress(*REDIS_ERRORS):
            await self._line.ask([("PING",)])
            self._lost = False
        self._shunned_until = monotonic() + _SHUN_SECONDS

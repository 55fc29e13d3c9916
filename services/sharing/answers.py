"""Computing heavy answers in fair turns, and keeping those that cannot change."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Final
from weakref import WeakValueDictionary

from services.sharing.encoded import Encoded
from services.sharing.queue import FairQueue

# How many heavy answers a process builds at once, and how many of them for one owner. This bounds their memory.
_SLOTS: Final = 16
_OWNER_SLOTS: Final = 2
# What a kept answer costs besides its own bytes.
_OVERHEAD_BYTES: Final = 1000


class HeavyAnswers:
    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._largest = most_bytes // 4
        self._kept: OrderedDict[Hashable, Encoded] = OrderedDict()
        self._queue = FairQueue(_SLOTS, _OWNER_SLOTS)
        self._building: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def build(self, build: Callable[[], Awaitable[Encoded]]) -> Encoded:
        async with self._queue.slot():
            return await build()

    async def kept(self, key: Hashable, build: Callable[[], Awaitable[Encoded]]) -> Encoded:
        """Builds an answer once, however many ask at once. `key` must cover all that the answer depends on."""
        if (answer := self._find(key)) is not None:
            return answer
        async with self._queue.slot(), self._building.setdefault(key, asyncio.Lock()):
            if (answer := self._find(key)) is None:
                answer = await build()
                self._keep(key, answer)
            return answer

    def _find(self, key: Hashable) -> Encoded | None:
        if key in self._kept:
            self._kept.move_to_end(key)
        return self._kept.get(key)

    def _keep(self, key: Hashable, answer: Encoded) -> None:
        if answer.size <= self._largest:
            self._kept[key] = answer
            self._room -= answer.size + _OVERHEAD_BYTES
            while self._room < 0:
                self._room += self._kept.popitem(last=False)[1].size + _OVERHEAD_BYTES

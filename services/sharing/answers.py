"""Computing heavy answers in fair turns, and keeping those that cannot change."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Final
from weakref import WeakValueDictionary

from services.errors import Unavailable
from services.sharing.encoded import Encoded
from services.sharing.queue import FairQueue
from services.sharing.turns import current_owner

Build = Callable[[], Awaitable[Encoded]]
# How many heavy answers a process builds at once, and how many of them for one owner.
_SLOTS: Final = 16
_OWNER_SLOTS: Final = 2
_OWNER_WAITING: Final = 64
# Answers that slow readers have yet to take. Past the process's limit, only owners with none get a new one.
_OWNER_UNSENT_BYTES: Final = 64 * 10**6
_UNSENT_BYTES: Final = 256 * 10**6
# What a kept answer costs besides its own bytes.
_OVERHEAD_BYTES: Final = 1000


class HeavyAnswers:
    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._largest = most_bytes // 4
        self._kept: OrderedDict[Hashable, Encoded] = OrderedDict()
        self._unsent: Counter[str] = Counter()
        self._queue = FairQueue(_SLOTS, _OWNER_SLOTS)
        self._building: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def build(self, build: Build) -> Encoded:
        if self._queue.pending() >= _OWNER_WAITING:
            raise Unavailable(f"You are waiting for {_OWNER_WAITING} large answers. Read those first.")
        async with self._queue.slot():
            unsent = self._unsent[current_owner.get()]
            if unsent >= _OWNER_UNSENT_BYTES or (unsent and self._unsent.total() >= _UNSENT_BYTES):
                raise Unavailable("You have large answers that you have not read. Read those first.")
            return await build()

    async def kept(self, key: Hashable, build: Build) -> Encoded:
        """Like `build`, but only once, however many ask. `key` must cover all that the answer depends on."""
        return self._find(key) or await self.build(lambda: self.once(key, build))

    async def once(self, key: Hashable, build: Build) -> Encoded:
        """Like `kept`, for work that waits in a queue of its own and so must not hold a slot here."""
        async with self._building.setdefault(key, asyncio.Lock()):
            if (answer := self._find(key)) is None:
                answer = await build()
                self._keep(key, answer)
            return answer

    @contextmanager
    def sending(self, size: int) -> Iterator[None]:
        """Counts an answer against the current owner until it has been sent."""
        held = Counter({current_owner.get(): size})
        self._unsent += held
        try:
            yield
        finally:
            self._unsent -= held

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

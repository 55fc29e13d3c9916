"""A fair queue for something scarce, such as the bots' processes."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from services.sharing.turns import Turns, current_owner

# While both kinds wait, background work gets one slot in this many, so that it is slowed but never starved.
_BACKGROUND_SHARE: Final = 4


class FairQueue:
    """Like a semaphore, except that owners take turns, and work that a person waits for goes first."""

    def __init__(self, slots: int, owner_slots: int | None = None) -> None:
        self._free = slots
        self._owner_slots = owner_slots or slots
        self._held: Counter[str] = Counter()
        self._foreground, self._background = Turns(), Turns()
        self._grants = 0

    def pending(self) -> int:
        """How many slots the current owner holds or waits for."""
        owner = current_owner.get()
        return self._held[owner] + self._foreground.waiting_for(owner) + self._background.waiting_for(owner)

    @asynccontextmanager
    async def slot(self, *, background: bool = False) -> AsyncIterator[None]:
        owner = current_owner.get()
        granted = (self._background if background else self._foreground).join(owner)
        self._grant()
        try:
            await granted
            yield
        finally:
            if granted.done() and not granted.cancelled():
                self._free += 1
                self._held -= Counter([owner])
                self._grant()

    def _grant(self) -> None:
        while self._free:
            full = {owner for owner, count in self._held.items() if count >= self._owner_slots}
            first, second = self._foreground, self._background
            if self._grants % _BACKGROUND_SHARE == _BACKGROUND_SHARE - 1:
                first, second = second, first
            if (owner := first.wake_next(full)) is None and (owner := second.wake_next(full)) is None:
                return
            self._free -= 1
            self._held[owner] += 1
            self._grants += 1

"""Long work on the event loop, cut into slices so short that other requests hardly notice it.

One slice runs at a time, and owners take turns. While other owners' requests are under way, slices take at most about a
third of the loop's time.
"""

import asyncio
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Final, TypeVar

from services.sharing.turns import Turns, current_owner

T = TypeVar("T")
SHORTEST_SECONDS: Final = 0.0004
_LONGEST_SECONDS: Final = 0.005
# The loop's timers count whole milliseconds.
_LEAST_REST_SECONDS: Final = 0.001
# Other work gets this many times as long as each slice takes.
_REST_FACTOR: Final = 2


class Slices:
    def __init__(self, serving_others: Callable[[Iterable[str]], bool]) -> None:
        """`serving_others` says whether a request is under way for anyone but the given owners."""
        self._serving_others = serving_others
        self._turns = Turns()
        self._granting = False
        self._began = self._ended = 0.0

    def job(self) -> "Job":
        """Starts a piece of work. Its first slice begins at once, so a short one never waits."""
        return Job(self)

    def is_contended(self, owner: str) -> bool:
        return self._serving_others((owner,))

    async def turn(self) -> float:
        """Waits for the current owner's next slice, and returns how many seconds that may last."""
        granted = self._turns.join(current_owner.get())
        if not self._granting:
            self._granting, self._ended = True, perf_counter()
            asyncio.get_running_loop().call_soon(self._grant)
        await granted
        self._began = perf_counter()
        # On a loop that is so busy that turns are rare, slices grow, or long work would never finish.
        return min(_LONGEST_SECONDS, max(SHORTEST_SECONDS, (self._began - self._ended) / _REST_FACTOR / 2))

    def _grant(self) -> None:
        self._began = perf_counter()
        self._granting = self._turns.wake_next() is not None
        if self._granting:
            # Callbacks run in order, so this one runs just after the slice.
            asyncio.get_running_loop().call_soon(self._rest)

    def _rest(self) -> None:
        self._ended = perf_counter()
        loop = asyncio.get_running_loop()
        if self._serving_others(self._turns.owners()):
            took = min(_LONGEST_SECONDS, self._ended - self._began)
            loop.call_later(max(_LEAST_REST_SECONDS, _REST_FACTOR * took), self._grant)
        else:
            loop.call_soon(self._grant)


class Job:
    def __init__(self, slices: Slices) -> None:
        self._slices = slices
        self._until = perf_counter() + SHORTEST_SECONDS

    async def pause(self) -> None:
        """Call it between steps. It waits for the next slice if this one is used up."""
        if perf_counter() >= self._until:
            seconds = await self._slices.turn()
            self._until = perf_counter() + seconds

    async def collect(self, items: Iterable[T]) -> list[T]:
        """Runs a lazy iterable to its end."""
        collected = []
        for item in items:
            collected.append(item)
            await self.pause()
        return collected

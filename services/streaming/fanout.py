"""Fan-out: one process encodes each frame of a log once, however many streams follow it."""

import asyncio
import contextvars
from collections import deque
from collections.abc import Hashable
from contextlib import AbstractContextManager
from time import perf_counter
from typing import Any, Final, Generic, Protocol, TypeVar

from attrs import frozen

from services.log.open_log import Log
from services.players.masking import Masking
from services.players.visitor import SeatChoice, Visitor
from services.streaming.connections import Batch, Frame

Followed = TypeVar("Followed", contravariant=True)
_ENTRIES_PER_BATCH: Final = 50
_MOST_CACHED: Final = 128
# Each turn of the event loop wakes `_FEWEST_WOKEN` watchers, plus as many as can be served in `_TIME_SHARE` of the time
# that the other tasks took.
_FEWEST_WOKEN: Final = 4
_TIME_SHARE: Final = 0.5


@frozen
class End:
    status: str
    version: int


async def _wake_some(watchers: list[asyncio.Future[None]]) -> int:
    """Wakes the watchers, and gives how many to wake next."""
    times = [perf_counter()]
    # Callbacks run in order, so the time between this callback and our own resumption is what the watchers took.
    asyncio.get_running_loop().call_soon(lambda: times.append(perf_counter()))
    for woken in watchers:
        if not woken.done():
            woken.set_result(None)
    await asyncio.sleep(0)
    others, own = times[1] - times[0], perf_counter() - times[1]
    # At most double, because watchers who had already left make the batch look cheaper than it is.
    return min(2 * len(watchers), _FEWEST_WOKEN + int(_TIME_SHARE * len(watchers) * others / max(own, 1e-6)))


class Presenter(Protocol[Followed]):
    """How one kind of log is shown in a stream. An audience is any hashable value."""

    def audience(self, log: Followed, visitor: Visitor, seat: SeatChoice) -> Hashable:
        """Visitors with equal audiences get the same bytes. Raises `Refusal` if they may not see the log."""

    def membership(self, log: Followed) -> object:
        """An object that is replaced whenever the log's members change."""

    def revised(self, log: Followed) -> object:
        """A value that changes whenever earlier entries would be shown differently."""

    def entry(self, log: Followed, version: int, audience: Any, states: bool) -> object: ...
    def now(self, log: Followed, audience: Any) -> object:
        """The log's current view for the audience."""

    def following(self, log: Followed, visitor: Visitor) -> AbstractContextManager[None]:
        """Entered for as long as the visitor's stream is open."""


class Fanout(Generic[Log]):
    def __init__(self, kind: str, log: Log, presenter: Presenter[Log], masking: Masking) -> None:
        self.log = log
        self.followers = 0
        self._kind = kind
        self._presenter = presenter
        self._masking = masking
        self._entries: dict[tuple[int, Hashable, bool], Frame] = {}
        self._views: dict[Hashable, Frame] = {}
        self._batches: dict[tuple[int, Hashable, bool], Batch] = {}
        self._entries_as_of: object = None
        self._views_as_of: object = None
        self._asleep: deque[asyncio.Future[None]] = deque()
        self._waker = asyncio.create_task(self._wake(), context=contextvars.Context())

    def close(self) -> None:
        self._waker.cancel()

    def change(self) -> asyncio.Future[None]:
        """A future that completes soon after the log's next change."""
        woken = self._waker.get_loop().create_future()
        self._asleep.append(woken)
        return woken

    async def _wake(self) -> None:
        """Wakes the watchers a few at a time, so that other requests are served in between."""
        while True:
            changed, asleep, self._asleep = self.log.changed.next, self._asleep, deque()
            count = _FEWEST_WOKEN
            while asleep:
                count = await _wake_some([asleep.popleft() for _ in range(min(count, len(asleep)))])
            await changed.wait()

    def batch(self, after: int, audience: Hashable, states: bool) -> Batch:
        """The next entries after that version. The batch that reaches the newest adds the current view, and any end."""
        log, key = self.log, (after, audience, states)
        as_of = log.history.version, log.metadata, self._masking.mask
        if as_of != self._views_as_of or len(self._batches) > _MOST_CACHED:
            self._views, self._batches, self._views_as_of = {}, {}, as_of
        if (batch := self._batches.get(key)) is None:
            newest = log.history.version
            last = min(newest, after + _ENTRIES_PER_BATCH)
            frames = [self._entry(version, audience, states) for version in range(after + 1, last + 1)]
            if last == newest:
                frames.append(self._view(audience))
                if log.state.over:
                    frames.append(Frame("end", "end", self._masking.encode(End(log.state.status, last))))
            batch = Batch(frames, last)
            # Only the newest batch is cached. Older ones are seldom asked for twice.
            if last == newest:
                self._batches[key] = batch
        return batch

    def _entry(self, version: int, audience: Hashable, states: bool) -> Frame:
        key, as_of = (version, audience, states), (self._presenter.revised(self.log), self._masking.mask)
        if as_of != self._entries_as_of or len(self._entries) > _MOST_CACHED:
            self._entries, self._entries_as_of = {}, as_of
        if key not in self._entries:
            view = self._presenter.entry(self.log, version, audience, states)
            self._entries[key] = Frame("entry", str(version), self._masking.encode(view))
        return self._entries[key]

    def _view(self, audience: Hashable) -> Frame:
        if audience not in self._views:
            view = self._presenter.now(self.log, audience)
            self._views[audience] = Frame(
                self._kind, str(self.log.history.version), self._masking.encode(view)
            )
        return self._views[audience]

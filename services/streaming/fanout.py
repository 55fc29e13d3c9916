"""Fan-out: one process encodes each frame of a log once, however many streams follow it."""

import asyncio
import contextvars
from collections import deque
from collections.abc import Hashable
from contextlib import AbstractContextManager
from time import perf_counter
from typing import Any, Final, Generic, Protocol, TypeVar

from domain.evolving import frozen
from services.log.open_log import Log
from services.players.masking import Masking
from services.players.visitor import SeatChoice, Visitor
from services.sharing.slices import SHORTEST_SECONDS, Slices
from services.sharing.turns import current_owner
from services.streaming.connections import Batch, Frame

Followed = TypeVar("Followed", contravariant=True)
# A batch takes this many entries, and then as many more as can be encoded in one slice.
_FEWEST_ENTRIES: Final = 2
_MOST_CACHED: Final = 128
# The fewest watchers that are woken in one slice. More are, if they fit.
_WOKEN_AT_ONCE: Final = 8


@frozen
class End:
    status: str
    version: int


@frozen
class Detail:
    """How much a stream carries besides entries."""

    states: bool = False
    """The state after each entry, inside that entry's frame."""
    views: bool = True
    """A frame with the current view, after each run of entries."""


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
    def __init__(
        self, kind: str, log: Log, presenter: Presenter[Log], masking: Masking, slices: Slices
    ) -> None:
        self._slices = slices
        self.log = log
        self.followers = 0
        self._kind = kind
        self._presenter = presenter
        self._masking = masking
        self._entries: dict[tuple[int, Hashable, bool], Frame] = {}
        self._views: dict[Hashable, Frame] = {}
        self._batches: dict[tuple[int, Hashable, Detail], Batch] = {}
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
        current_owner.set(self.log.id)
        while True:
            changed, asleep, self._asleep = self.log.changed.next, self._asleep, deque()
            count = _WOKEN_AT_ONCE
            while asleep:
                began = perf_counter()
                for _ in range(min(count, len(asleep))):
                    if not (woken := asleep.popleft()).done():
                        woken.set_result(None)
                if asleep:
                    # The watchers send their frames before this task runs again.
                    await asyncio.sleep(0)
                    each = (perf_counter() - began) / count
                    count = max(_WOKEN_AT_ONCE, min(2 * count, int(await self._slices.turn() / each)))
            await changed.wait()

    def batch(self, after: int, audience: Hashable, detail: Detail) -> Batch:
        """The next entries after that version. The batch that reaches the newest adds the current view, and any end."""
        log, key = self.log, (after, audience, detail)
        as_of = log.history.version, log.metadata, self._masking.of(self.log.history)
        if as_of != self._views_as_of or len(self._batches) > _MOST_CACHED:
            self._views, self._batches, self._views_as_of = {}, {}, as_of
        if (batch := self._batches.get(key)) is None:
            newest = log.history.version
            frames, last, until = [], after, perf_counter() + SHORTEST_SECONDS
            while last < newest and (last - after < _FEWEST_ENTRIES or perf_counter() < until):
                last += 1
                frames.append(self._entry(last, audience, detail.states))
            if last == newest:
                if detail.views:
                    frames.append(self._view(audience))
                if log.state.over:
                    frames.append(Frame("end", "end", self._masking.encode(End(log.state.status, last))))
            batch = Batch(frames, last)
            # Only the newest batch is cached. Older ones are seldom asked for twice.
            if last == newest:
                self._batches[key] = batch
        return batch

    def _entry(self, version: int, audience: Hashable, states: bool) -> Frame:
        key, as_of = (
            (version, audience, states),
            (self._presenter.revised(self.log), self._masking.of(self.log.history)),
        )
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

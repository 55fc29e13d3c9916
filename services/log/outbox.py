"""The outbox: work that follows from an append.

The append marks the work in its own transaction. Any process may then claim it for a few seconds and run its topic's
handler. A handler runs at least once, so it must be idempotent. A log has at most one piece of work for each topic.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from typing import Final, Literal, Protocol

import structlog

from domain.evolving import frozen
from services.errors import Unavailable, Unreadable
from services.sharing.slices import Slices
from services.sharing.turns import current_owner
from services.tasks import Signal, forever
from services.times import now

log = structlog.get_logger()

Topic = Literal[
    "bots",
    "clocks",
    "ratings",
    "campaigns",
    "campaign_results",
    "tournaments",
    "tournament_results",
    "idle_tables",
    "departures",
    "notices",
    "subscriptions",
    "analyses",
    "webhooks",
]
# Takes a log's id and does its work. Returns the time at which to run again, or None if nothing is left to do.
Handler = Callable[[str], Awaitable[datetime | None]]

_LEASE: Final = timedelta(seconds=4)
_POLL_SECONDS: Final = 0.25
# How many handlers of one topic a process runs at once, and how many of them for one owner.
_SLOTS: Final = 16
_OWNER_SLOTS: Final = 4
# A delivery mostly waits for its receiver, so slow receivers must not be able to fill the slots.
_WIDER: Final[Mapping[Topic, int]] = {"webhooks": 512}
_BACKLOG_PAUSE_SECONDS: Final = 0.025
_FIRST_PAUSE_SECONDS: Final = 1
_LONGEST_PAUSE_SECONDS: Final = 600
# For work that failed only because the database was slow or busy.
_LONGEST_PAUSE_IF_UNAVAILABLE: Final = 16
_OWNERS_REMEMBERED: Final = 10_000


@frozen
class Work:
    topic: Topic
    due_at: datetime
    background: bool = False
    """Nobody is waiting for it, so other work goes first."""


@frozen
class DueWork:
    log: str
    topic: Topic
    owner: str
    background: bool
    attempts: int
    """How many times in a row it has failed."""


@frozen
class Backlog:
    due: int = 0
    """Work that is due and not yet claimed."""
    seconds: float = 0
    """How long the oldest of it has waited."""
    failing: int = 0
    """Work whose last attempt failed."""


class OutboxStore(Protocol):
    async def due(
        self, topics: Collection[Topic], now: datetime, busy: Collection[tuple[Topic, str]], per_owner: int
    ) -> list[DueWork]:
        """Each owner's first few pieces of due work for each topic, most urgent first, leaving out `busy` ones."""

    async def claim(self, work: DueWork, now: datetime, until: datetime) -> str | None:
        """Leases the work until `until`, and returns the claim's id. None if another process has claimed it."""

    async def renew(self, work: DueWork, claim: str, until: datetime) -> None:
        """Extends the lease, if the claim still holds."""

    async def finish(self, work: DueWork, claim: str, again_at: datetime | None) -> None:
        """Removes or postpones the work. Does nothing if an append has marked it anew since the claim."""

    async def fail(self, work: DueWork, claim: str, again_at: datetime, error: str) -> None:
        """Counts a failed attempt, and postpones the work. Like `finish`, it does nothing if the claim is gone."""

    async def mark(self, log: str, owner: str, work: Work) -> None:
        """Marks work without an append."""

    async def retry_failing(self, now: datetime) -> None:
        """Makes all work whose last attempt failed due now."""

    async def backlogs(self, now: datetime) -> dict[Topic, Backlog]: ...


class Outbox:
    """One process's worker. Each topic has its own slots, and owners take turns at them."""

    def __init__(self, store: OutboxStore, slices: Slices) -> None:
        self._slices = slices
        self._store = store
        self._wake = Signal()
        self._running: dict[tuple[Topic, str], tuple[DueWork, asyncio.Task[None]]] = {}
        # For each topic and owner, when their work was last started.
        self._served: dict[tuple[Topic, str], float] = {}

    def expect(self, work: Iterable[Work]) -> None:
        """Wakes the worker if any of this newly marked work is already due, so it need not wait for the next poll."""
        if any(each.due_at <= now() for each in work):
            self.wake()

    async def mark(self, log: str, owner: str, work: Work) -> None:
        await self._store.mark(log, owner, work)
        self.expect([work])

    def wake(self, after_seconds: float = 0) -> None:
        if after_seconds:
            asyncio.get_running_loop().call_later(after_seconds, self._wake.fire)
        else:
            self._wake.fire()

    async def run(self, handlers: Mapping[Topic, Handler]) -> None:
        # Operators restart the server after a fix, so retry failing work at once.
        with suppress(Unavailable):
            await self._store.retry_failing(now())

        async def start_due_work() -> None:
            await self._start_due(handlers)

        try:
            await forever(start_due_work, _POLL_SECONDS, self._wake)
        finally:
            tasks = [task for _, task in self._running.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _start_due(self, handlers: Mapping[Topic, Handler]) -> None:
        in_use = Counter(topic for topic, _ in self._running)
        if not (topics := [topic for topic in handlers if in_use[topic] < _WIDER.get(topic, _SLOTS)]):
            return
        began = monotonic()
        due = await self._store.due(topics, now(), list(self._running), _OWNER_SLOTS)
        in_use = Counter(topic for topic, _ in self._running)
        for work in self._in_fair_order(due):
            if in_use[work.topic] < _WIDER.get(work.topic, _SLOTS):
                in_use[work.topic] += 1
                self._note_served(work)
                task = asyncio.create_task(self._attempt(work, handlers[work.topic]))
                self._running[work.topic, work.log] = work, task
        backlogged = [
            owner for owner, count in Counter(work.owner for work in due).items() if count >= _OWNER_SLOTS
        ]
        if backlogged:
            # The query sorts all due work, so it must not run back to back. And other people's requests come first.
            least = _BACKLOG_PAUSE_SECONDS if self._slices.is_contended(backlogged[0]) else 0
            await asyncio.sleep(min(_POLL_SECONDS, max(least, 2 * (monotonic() - began))))

    def _in_fair_order(self, due: Sequence[DueWork]) -> list[DueWork]:
        """Owners with the fewest running handlers go first, and among them the one who was served longest ago."""
        held = Counter((work.topic, work.owner) for work, _ in self._running.values())
        ranked = []
        for work in due:
            share = work.topic, work.owner
            held[share] += 1
            if held[share] <= _OWNER_SLOTS:
                ranked.append(((work.background, held[share], self._served.get(share, 0)), work))
        return [work for _, work in sorted(ranked, key=lambda pair: pair[0])]

    def _note_served(self, work: DueWork) -> None:
        self._served.pop((work.topic, work.owner), None)
        self._served[work.topic, work.owner] = monotonic()
        if len(self._served) > _OWNERS_REMEMBERED:
            del self._served[next(iter(self._served))]

    async def _attempt(self, work: DueWork, handler: Handler) -> None:
        current_owner.set(work.owner)
        try:
            # If the database is down, the lease runs out and the work is due again.
            with suppress(Unavailable):
                if claim := await self._store.claim(work, now(), now() + _LEASE):
                    await self._handle(work, claim, handler)
                self._wake.fire()
        finally:
            del self._running[work.topic, work.log]

    async def _handle(self, work: DueWork, claim: str, handler: Handler) -> None:
        renewing = asyncio.create_task(self._keep_lease(work, claim))
        try:
            await self._slices.turn()
            again_at = await handler(work.log)
        except Exception as error:
            await self._record_failure(work, claim, error)
            return
        finally:
            renewing.cancel()
        # A time in the past would make the work due again at once, and the process would spin.
        if again_at is not None and again_at <= now():
            again_at = now() + timedelta(seconds=_POLL_SECONDS)
        await self._store.finish(work, claim, again_at)
        if again_at is not None and (seconds := (again_at - now()).total_seconds()) < _POLL_SECONDS:
            self.wake(max(0, seconds))

    async def _keep_lease(self, work: DueWork, claim: str) -> None:
        """A bot can think for longer than a lease lasts, and no other process should start on the same move."""
        while True:
            await asyncio.sleep(_LEASE.total_seconds() / 2)
            with suppress(Unavailable):
                await self._store.renew(work, claim, now() + _LEASE)

    async def _record_failure(self, work: DueWork, claim: str, error: Exception) -> None:
        passing = isinstance(error, Unavailable) and not isinstance(error, Unreadable)
        longest = _LONGEST_PAUSE_IF_UNAVAILABLE if passing else _LONGEST_PAUSE_SECONDS
        pause = min(_FIRST_PAUSE_SECONDS * 2 ** min(work.attempts, 30), longest)
        # Other messages could quote a secret of the game, and `doctor` prints this one.
        cause = error.detail if isinstance(error, Unavailable) else type(error).__name__
        await self._store.fail(work, claim, now() + timedelta(seconds=pause), cause)
        (log.warning if passing else log.error)(
            "work_failed",
            topic=work.topic,
            log=work.log,
            attempts=work.attempts + 1,
            cause=cause,
            exc_info=None if work.attempts or isinstance(error, Unavailable) else error,
        )

"""Recording when the service was down, so that no player's clock is charged for it."""

import asyncio
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from time import monotonic, thread_time
from typing import Final, Protocol

from domain.evolving import evolve
from domain.table.entry import Action
from domain.table.night import Night, clock_end, clock_time
from domain.table.proposals import AnswerProposal, Propose
from domain.table.table import Table, TableCommand
from projections.game import Deadline
from projections.lobby import Wait
from services.tasks import forever
from services.times import now

_BEAT_SECONDS: Final = 0.25
_TICK_SECONDS: Final = 0.25
# A process that got at least this share of a core was busy, not frozen.
_BUSY_SHARE: Final = 0.05
# Longer than the longest turn and bank, with room for their nights and outages.
_OUTAGES_KEPT: Final = timedelta(days=180)
# If no process sends a heartbeat for this long, that is an outage.
_SILENCE_SECONDS: Final = 1.2
_LONG_OUTAGE: Final = timedelta(minutes=1)


class UptimeStore(Protocol):
    async def beat(self, now: datetime, silence: float, since: datetime) -> list[tuple[datetime, datetime]]:
        """Records that the service is up, and gives the outages that ended after `since`, in order."""


class Uptime:
    def __init__(self, store: UptimeStore) -> None:
        self._store = store
        # For how long the event loop has been held up by our own work since the last heartbeat.
        self._stalled = 0.0
        self._ticked = monotonic(), thread_time()
        self._outages: list[tuple[datetime, datetime]] = []
        self._last_beat = datetime.min.replace(tzinfo=UTC)

    async def run(self) -> None:
        await asyncio.gather(forever(self.beat, _BEAT_SECONDS), self._watch_for_stalls())

    async def beat(self) -> None:
        time = now()
        since = self._outages[-1][1] if self._outages else time - _OUTAGES_KEPT
        self._note_stall()
        stalled = self._stalled
        self._outages += await self._store.beat(time, _SILENCE_SECONDS + stalled, since)
        self._last_beat = time
        self._stalled -= stalled

    async def _watch_for_stalls(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self._note_stall()

    def _note_stall(self) -> None:
        """A late heartbeat is no outage if this process was busy. A frozen or suspended one uses no CPU."""
        (wall, cpu), self._ticked = self._ticked, (monotonic(), thread_time())
        late = self._ticked[0] - wall - _TICK_SECONDS
        if late > 0 and self._ticked[1] - cpu >= _BUSY_SHARE * late:
            self._stalled += late

    def deadlines(self, waits: Iterable[Wait], turn_seconds: int | None) -> tuple[Deadline, ...]:
        """The deadline of each timed turn, extended by outages."""
        return tuple(
            Deadline(
                wait.seat,
                self.extended(
                    wait.deadline, wait.since or wait.deadline - timedelta(seconds=turn_seconds), wait.night
                ),
            )
            for wait in waits
            if wait.deadline and turn_seconds
        )

    def extended(self, deadline: datetime, since: datetime, night: Night | None) -> datetime:
        """The deadline of a clock that started at `since`, made later by each outage while it ran."""
        for began, ended in self._outages:
            if ended > since and began < deadline:
                deadline = clock_end(night, deadline, clock_time(night, max(began, since), ended))
        return deadline

    def with_downtime(self, table: Table, action: Action) -> Action:
        """Notes in the action how long the service was down while the clocks that it stops were running."""
        if not self._outages or not table.waiting_on:
            return action
        if isinstance(action.command, Propose | AnswerProposal):
            since = min(table.since[seat] for seat in table.waiting_on)
        elif action.seat in table.waiting_on and not isinstance(action.command, TableCommand):
            since = table.since[action.seat]
        else:
            return action
        down = timedelta()
        for began, ended in takewhile(lambda outage: outage[1] > since, reversed(self._outages)):
            down += clock_time(table.settings.night, max(began, since), ended)
        return evolve(action, downtime_ms=down // timedelta(milliseconds=1) or None) if down else action

    def seconds_down_since(self, time: datetime) -> int:
        """For the idle time, which is days long. So it leaves out outages of less than a minute."""
        lengths = (ended - max(began, time) for began, ended in self._outages)
        return sum(length // timedelta(seconds=1) for length in lengths if length >= _LONG_OUTAGE)

    def has_passed(self, deadline: datetime, time: datetime) -> bool:
        # If our last heartbeat is old, an outage may be about to be recorded, which would move the deadline.
        return deadline <= time <= self._last_beat + timedelta(seconds=_SILENCE_SECONDS)

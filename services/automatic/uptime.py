"""Recording when the service was down, so that no player's clock is charged for it."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Final, Protocol

from projections.game import Deadline
from projections.lobby import Wait
from services.tasks import forever
from services.times import now

_BEAT_SECONDS: Final = 0.25
# Longer than the longest turn, with room for that turn's own outages.
_OUTAGES_KEPT: Final = timedelta(days=90)
# If no process sends a heartbeat for this long, that is an outage.
_SILENCE_SECONDS: Final = 1.2


class UptimeStore(Protocol):
    async def beat(self, now: datetime, silence: float, since: datetime) -> list[tuple[datetime, datetime]]:
        """Records that the service is up, and gives the outages that ended after `since`, in order."""


class Uptime:
    def __init__(self, store: UptimeStore) -> None:
        self._store = store
        self._outages: list[tuple[datetime, datetime]] = []
        self._last_beat = datetime.min.replace(tzinfo=UTC)

    async def run(self) -> None:
        await forever(self.beat, _BEAT_SECONDS)

    async def beat(self) -> None:
        time = now()
        since = self._outages[-1][1] if self._outages else time - _OUTAGES_KEPT
        self._outages += await self._store.beat(time, _SILENCE_SECONDS, since)
        self._last_beat = time

    def deadlines(self, waits: Iterable[Wait], turn_seconds: int | None) -> tuple[Deadline, ...]:
        """The deadline of each timed turn, extended by outages."""
        return tuple(
            Deadline(wait.seat, self.extended(wait.deadline, turn_seconds))
            for wait in waits
            if wait.deadline and turn_seconds
        )

    def extended(self, deadline: datetime, turn_seconds: int) -> datetime:
        """The deadline, made later by the length of each outage during its turn."""
        since = deadline - timedelta(seconds=turn_seconds)
        for began, ended in self._outages:
            if ended > since and began < deadline:
                deadline += ended - max(began, since)
        return deadline

    def has_passed(self, deadline: datetime, time: datetime) -> bool:
        # If our last heartbeat is old, an outage may be about to be recorded, which would move the deadline.
        return deadline <= time <= self._last_beat + timedelta(seconds=_SILENCE_SECONDS)

"""Tracking which ended games a player's stream has announced."""

from datetime import UTC, datetime, timedelta
from typing import Final

from services.times import now

# An entry's time is taken before it commits, so endings are looked for this far back.
SLACK: Final = timedelta(seconds=5)


class Endings:
    """A stream's position: a time, and the games announced since then.

    It is sent as each frame's id, so the client can resume on any process.
    """

    def __init__(self, resume: str | None) -> None:
        self.told: dict[str, datetime] = {}
        self.since = self._floor = now()
        if resume:
            millis, *games = resume.split(".")
            self.since = self._floor = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=int(millis))
            self.told = dict.fromkeys(games, now())
        self._mark, self._marked_at = self.since, now()

    def advance(self, asked_at: datetime) -> None:
        """Moves `since` up to the query before last, not the last, since a delayed commit can land after a query."""
        if now() - self._marked_at >= SLACK:
            self.since = max(self._floor, self._mark - SLACK)
            self._mark, self._marked_at = asked_at, now()
            self.told = {game: ended for game, ended in self.told.items() if ended >= self.since}

    def reach(self, time: datetime) -> None:
        """Moves `since` up to a time before which every ending has been announced, so that the id stays short."""
        if time > self.since:
            self.since = self._floor = time
            self.told = {game: ended for game, ended in self.told.items() if ended >= time}

    def __str__(self) -> str:
        return ".".join([str(round(self.since.timestamp() * 1000)), *self.told])

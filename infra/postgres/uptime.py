"""The heartbeat, and the record of when the service was down."""

from datetime import datetime, timedelta
from time import monotonic
from typing import Final

from infra.postgres.database import Database
from services.errors import Unavailable
from services.tasks import Signal, wait

_BEAT: Final = """
WITH last AS (SELECT beat FROM installation FOR UPDATE),
beaten AS (UPDATE installation SET beat = greatest(last.beat, %(now)s) FROM last)
INSERT INTO outages SELECT beat, %(now)s FROM last WHERE beat < %(quiet)s ON CONFLICT DO NOTHING
"""
# A process beats four times a second.
_FRESH_SECONDS: Final = 0.5
_PATIENCE_SECONDS: Final = 2
_DISK_FULL_SECONDS: Final = 10


class PostgresUptime:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._committed_at = -float("inf")
        self._committed = Signal()

    async def require_commits(self) -> None:
        """Raises `Unavailable` unless Postgres answers now and our heartbeat is being committed.

        A write of its own would do harm: while a synchronous replica is missing, each would hold a session for good.
        """
        await self._database.ping()
        # The heartbeat reuses its page, so it goes on when new entries find no room.
        if monotonic() - self._database.disk_full_at < _DISK_FULL_SECONDS:
            raise Unavailable("The database has just refused a write, because its disk is full.")
        if monotonic() - self._committed_at > _FRESH_SECONDS:
            committed = self._committed.next
            await wait(committed, _PATIENCE_SECONDS)
            if not committed.is_set():
                raise Unavailable(
                    "The database answers but does not commit. It may be read-only, out of space, "
                    "or waiting for a synchronous replica."
                )

    async def beat(self, now: datetime, silence: float, since: datetime) -> list[tuple[datetime, datetime]]:
        await self._database.rows(_BEAT, {"now": now, "quiet": now - timedelta(seconds=silence)})
        self._committed_at = monotonic()
        self._committed.fire()
        return await self._database.rows(
            "SELECT began, ended FROM outages WHERE ended > %s ORDER BY began", (since,)
        )

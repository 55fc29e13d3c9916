"""The heartbeat, and the record of when the service was down."""

from datetime import datetime, timedelta
from typing import Final

from infra.postgres.database import Database

_BEAT: Final = """
WITH last AS (SELECT beat FROM installation FOR UPDATE),
beaten AS (UPDATE installation SET beat = greatest(last.beat, %(now)s) FROM last)
INSERT INTO outages SELECT beat, %(now)s FROM last WHERE beat < %(quiet)s ON CONFLICT DO NOTHING
"""


class PostgresUptime:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def beat(self, now: datetime, silence: float, since: datetime) -> list[tuple[datetime, datetime]]:
        await self._database.rows(_BEAT, {"now": now, "quiet": now - timedelta(seconds=silence)})
        return await self._database.rows(
            "SELECT began, ended FROM outages WHERE ended > %s ORDER BY began", (since,)
        )

"""The outbox table. Work is marked by the append functions, and claimed and removed here."""

from collections.abc import Collection
from datetime import datetime
from typing import Final
from uuid import uuid4

from infra.postgres.database import Database
from services.log.outbox import Backlog, DueWork, Topic, Work

# An owner's backlog contributes only its first few rows, so it cannot crowd anyone else out of the result.
_DUE: Final = """
SELECT log_id, topic, owner, background, attempts FROM (
    SELECT *, row_number() OVER (PARTITION BY topic ORDER BY turn, background, due_at) AS place FROM (
        SELECT *, row_number() OVER (PARTITION BY topic, owner ORDER BY background, due_at) AS turn FROM outbox
        WHERE due_at <= %(now)s AND topic = ANY (%(topics)s::text[])
            AND topic || log_id::text <> ALL (%(busy)s::text[])
    ) AS due WHERE turn <= %(per_owner)s
) AS ranked WHERE place <= 128 ORDER BY place
"""
# One row a statement. No lock is held across logs, so there is no deadlock and no transaction across shards.
_CLAIM: Final = (
    "UPDATE outbox SET due_at = %s, claim = %s WHERE log_id = %s AND topic = %s AND due_at <= %s RETURNING 1"
)
_CLAIMED: Final = "log_id = %s AND topic = %s AND claim = %s"
# Like `mark_work` in the append functions. It clears any claim, so a running handler cannot remove the new mark.
MARK: Final = """
INSERT INTO outbox (log_id, topic, owner, due_at, background) VALUES (%s, %s, %s, %s, %s)
ON CONFLICT (log_id, topic) DO UPDATE SET due_at = excluded.due_at, claim = NULL, attempts = 0, error = NULL
"""
_BACKLOGS: Final = """
SELECT topic, count(*) FILTER (WHERE due_at <= %(now)s), min(due_at), count(*) FILTER (WHERE attempts > 0)
FROM outbox GROUP BY topic
"""


class PostgresOutbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def due(
        self, topics: Collection[Topic], now: datetime, busy: Collection[tuple[Topic, str]], per_owner: int
    ) -> list[DueWork]:
        left_out = [topic + log for topic, log in busy]
        parameters = {"now": now, "topics": list(topics), "busy": left_out, "per_owner": per_owner}
        return [DueWork(*row) for row in await self._database.rows(_DUE, parameters)]

    async def claim(self, work: DueWork, now: datetime, until: datetime) -> str | None:
        claim = str(uuid4())
        return claim if await self._database.rows(_CLAIM, (until, claim, work.log, work.topic, now)) else None

    async def renew(self, work: DueWork, claim: str, until: datetime) -> None:
        await self._database.rows(
            f"UPDATE outbox SET due_at = %s WHERE {_CLAIMED}", (until, work.log, work.topic, claim)
        )

    async def finish(self, work: DueWork, claim: str, again_at: datetime | None) -> None:
        if again_at is None:
            await self._database.rows(f"DELETE FROM outbox WHERE {_CLAIMED}", (work.log, work.topic, claim))
        else:
            statement = (
                f"UPDATE outbox SET due_at = %s, claim = NULL, attempts = 0, error = NULL WHERE {_CLAIMED}"
            )
            await self._database.rows(statement, (again_at, work.log, work.topic, claim))

    async def fail(self, work: DueWork, claim: str, again_at: datetime, error: str) -> None:
        statement = f"UPDATE outbox SET due_at = %s, claim = NULL, attempts = attempts + 1, error = %s WHERE {_CLAIMED}"
        await self._database.rows(statement, (again_at, error, work.log, work.topic, claim))

    async def mark(self, log: str, owner: str, work: Work) -> None:
        await self._database.rows(MARK, (log, work.topic, owner, work.due_at, work.background))

    async def retry_failing(self, now: datetime) -> None:
        for log, topic in await self._database.rows("SELECT log_id, topic FROM outbox WHERE attempts > 0"):
            statement = "UPDATE outbox SET due_at = %s WHERE log_id = %s AND topic = %s AND attempts > 0"
            await self._database.rows(statement, (now, log, topic))

    async def backlogs(self, now: datetime) -> dict[Topic, Backlog]:
        return {
            topic: Backlog(due, max(0, (now - oldest).total_seconds()), failing)
            for topic, due, oldest, failing in await self._database.rows(_BACKLOGS, {"now": now})
        }

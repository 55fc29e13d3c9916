"""Each webhook's queue, which is also its log. Every change locks the webhook's row first."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Final

from attrs import asdict, astuple

from infra.postgres.database import Database
from infra.postgres.outbox import MARK
from infra.postgres.webhooks import WEBHOOK, resubscribe
from services.times import now
from services.webhooks.store import Attempt, Delivery, Message, StoredWebhook
from services.webhooks.webhooks import DELIVERIES_KEPT

MOST_PENDING: Final = 10_000
_LOCK: Final = f"SELECT {WEBHOOK}, paused_until FROM webhooks WHERE id = %s FOR NO KEY UPDATE"
_MESSAGE: Final = "webhook, id, type, game, notice, data, created_at, attempts"
_ADD: Final = (
    f"INSERT INTO deliveries ({_MESSAGE}, due_at) VALUES ({', '.join(['%s'] * 9)}) ON CONFLICT DO NOTHING"
)
_DROP_OLDEST: Final = f"""
UPDATE deliveries SET status = 'failed', due_at = NULL, error = 'Too many newer deliveries were waiting.'
WHERE webhook = %(webhook)s AND id IN (
    SELECT id FROM deliveries WHERE webhook = %(webhook)s AND due_at IS NOT NULL
    ORDER BY queued_at DESC OFFSET {MOST_PENDING}
)
"""
_TAKE: Final = f"""
UPDATE deliveries SET due_at = %(until)s, attempts = attempts + 1, tried_at = %(now)s
WHERE webhook = %(webhook)s AND id = (
    SELECT id FROM deliveries WHERE webhook = %(webhook)s AND due_at <= %(now)s ORDER BY queued_at LIMIT 1
) RETURNING {_MESSAGE}, queued_at
"""
_PAUSE: Final = "UPDATE webhooks SET paused_until = greatest(paused_until, %s) WHERE id = %s"
_SETTLE: Final = """
UPDATE deliveries SET status = %(status)s, due_at = %(retry_at)s,
    response_status = %(response_status)s, error = %(error)s
WHERE webhook = %(webhook)s AND id = %(id)s AND status = 'pending'
"""
_WORKS: Final = "UPDATE webhooks SET failing_since = NULL, disabled = NULL WHERE id = %(webhook)s"
_FAILS: Final = """
UPDATE webhooks SET failing_since = coalesce(failing_since, %(now)s), disabled = coalesce(%(disable)s, disabled),
    paused_until = greatest(paused_until, %(pause_until)s) WHERE id = %(webhook)s
"""
_GIVE_UP: Final = """
UPDATE deliveries SET status = 'failed', due_at = NULL, error = 'The webhook was switched off.'
WHERE webhook = %(webhook)s AND due_at IS NOT NULL
"""
_FORGET_OLDEST: Final = f"""
DELETE FROM deliveries WHERE webhook = %(webhook)s AND id IN (
    SELECT id FROM deliveries WHERE webhook = %(webhook)s AND due_at IS NULL
    ORDER BY queued_at DESC OFFSET {DELIVERIES_KEPT}
)
"""
_NEXT_DUE: Final = """
SELECT greatest(due_at, paused_until) FROM deliveries JOIN webhooks ON webhooks.id = webhook
WHERE webhook = %s AND due_at IS NOT NULL ORDER BY due_at LIMIT 1
"""
_OF: Final = """
SELECT id, type, game, created_at, status, attempts, due_at, tried_at, response_status, error
FROM deliveries WHERE webhook = %s ORDER BY queued_at DESC LIMIT %s
"""


class PostgresDeliveries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, webhook: StoredWebhook, messages: Sequence[Message]) -> None:
        async with self._database.connection() as connection, connection.transaction():
            if not (await connection.execute(_LOCK, (webhook.id,))).rowcount:
                return
            added = [
                (await connection.execute(_ADD, (*astuple(each)[:-1], now()))).rowcount for each in messages
            ]
            if any(added):
                if (await connection.execute(_DROP_OLDEST, {"webhook": webhook.id})).rowcount:
                    await connection.execute(_FORGET_OLDEST, {"webhook": webhook.id})
                await connection.execute(MARK, (webhook.id, "webhooks", webhook.player, now(), False))

    async def take(
        self, webhook: str, until: datetime, gaps: Mapping[str, float]
    ) -> tuple[StoredWebhook, Message] | None:
        async with self._database.connection() as connection, connection.transaction():
            found, time = await (await connection.execute(_LOCK, (webhook,))).fetchone(), now()
            if found is None or found[-1] > time:
                return None
            taken = await connection.execute(_TAKE, {"webhook": webhook, "now": time, "until": until})
            if (message := await taken.fetchone()) is None:
                return None
            stored = StoredWebhook(*found[:-1])
            if gap := gaps.get(stored.format):
                await connection.execute(_PAUSE, (time + timedelta(seconds=gap), webhook))
            return stored, Message(*message)

    async def settle(self, message: Message, attempt: Attempt, gaps: Mapping[str, float]) -> None:
        given = asdict(attempt) | {"webhook": message.webhook, "id": message.id, "now": now()}
        async with self._database.connection() as connection, connection.transaction():
            if (found := await (await connection.execute(_LOCK, (message.webhook,))).fetchone()) is None:
                return
            webhook = StoredWebhook(*found[:-1])
            if attempt.status != "skipped":
                await connection.execute(_WORKS if attempt.status == "delivered" else _FAILS, given)
                if gap := gaps.get(webhook.format):
                    await connection.execute(_PAUSE, (now() + timedelta(seconds=gap), webhook.id))
            if attempt.status == "delivered" and webhook.disabled:
                await resubscribe(connection, webhook.player, webhook.id)
            await connection.execute(_SETTLE, given)
            if attempt.disable:
                await connection.execute(_GIVE_UP, given)
            await connection.execute(_FORGET_OLDEST, given)

    async def next_due(self, webhook: str) -> datetime | None:
        return next((time for (time,) in await self._database.rows(_NEXT_DUE, (webhook,))), None)

    async def of(self, webhook: str, limit: int) -> list[Delivery]:
        return [Delivery(*row) for row in await self._database.rows(_OF, (webhook, limit))]

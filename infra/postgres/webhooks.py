"""Players' webhooks."""

from collections.abc import Collection
from typing import Any, Final

from attrs import astuple
from psycopg import AsyncConnection

from infra.postgres.database import Database
from infra.postgres.outbox import MARK
from infra.postgres.tokens import locked_player
from services.times import now
from services.webhooks.store import StoredWebhook

WEBHOOK: Final = """
id, player, url, format, events, secret, origin, request, created_at, active_since, failing_since, disabled
"""
_ADD: Final = f"INSERT INTO webhooks ({WEBHOOK}, paused_until) VALUES ({', '.join(['%s'] * 13)})"
_OF: Final = f"""
SELECT {WEBHOOK} FROM webhooks
WHERE player = ANY (%s::uuid[]) AND NOT (SELECT banned FROM players WHERE players.id = player) ORDER BY created_at, id
"""


class PostgresWebhooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, webhook: StoredWebhook, most: int) -> StoredWebhook | None:
        player, time = webhook.player, webhook.created_at
        async with locked_player(self._database, player) as connection:
            own = {row[0]: StoredWebhook(*row) async for row in await connection.execute(_OF, ([player],))}
            if webhook.id in own or len(own) >= most:
                return own.get(webhook.id)
            await connection.execute(_ADD, (*astuple(webhook, recurse=False), time))
            await connection.execute(MARK, (player, "subscriptions", player, time, False))
        return webhook

    async def of(self, players: Collection[str]) -> list[StoredWebhook]:
        return [StoredWebhook(*row) for row in await self._database.rows(_OF, (list(players),))]

    async def remove(self, player: str, id: str) -> bool:
        statement = "DELETE FROM webhooks WHERE player = %s AND id = %s RETURNING id"
        return bool(await self._database.rows(statement, (player, id)))

    async def announced(self, game: str) -> int | None:
        rows = await self._database.rows("SELECT announced FROM games WHERE id = %s", (game,))
        return next((version for (version,) in rows), None)

    async def set_announced(self, game: str, version: int) -> None:
        statement = "UPDATE games SET announced = %s WHERE id = %s AND coalesce(announced, 0) < %s"
        await self._database.rows(statement, (version, game, version))

    async def clear_announced(self, game: str) -> None:
        statement = "UPDATE games SET announced = NULL WHERE id = %s AND announced IS NOT NULL"
        await self._database.rows(statement, (game,))


async def resubscribe(connection: AsyncConnection[Any], player: str, webhook: str | None = None) -> None:
    """Has one of the player's webhooks, or all, told of what waits for them, as a new one is."""
    statement = "UPDATE webhooks SET active_since = %s WHERE player = %s AND id = coalesce(%s, id)"
    if (await connection.execute(statement, (now(), player, webhook))).rowcount:
        await connection.execute(MARK, (player, "subscriptions", player, now(), False))

"""What waits for players, read from the lobby."""

from collections.abc import Collection
from datetime import datetime

from infra.postgres.database import Database
from infra.postgres.listing import NEWS
from infra.postgres.lobby import read_row
from projections.lobby import LobbyRow
from services.notices.inboxes import News


class PostgresNews:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def news(self, players: Collection[str], ended_since: datetime) -> list[News]:
        rows = await self._database.rows(NEWS, {"players": list(players), "since": ended_since})
        # A game is on the list of each of its members, so it can come more than once.
        return list(
            {game: News(game, version, concerned.split()) for game, version, concerned in rows}.values()
        )

    async def rows(self, games: Collection[str]) -> dict[str, LobbyRow]:
        statement = "SELECT game_id, body FROM lobby WHERE game_id = ANY ((SELECT %s::uuid[])::uuid[])"
        return {
            game: read_row(body, None) for game, body in await self._database.rows(statement, (list(games),))
        }

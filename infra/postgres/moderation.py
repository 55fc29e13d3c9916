"""What an operator has banned or hidden."""

from datetime import datetime
from typing import Final

from domain.table.table import TOURNAMENT_TAG
from infra.postgres.accounts import delete_player
from infra.postgres.chat import change_line
from infra.postgres.database import Database
from infra.postgres.listing import HOSTED, TAGGED_BY_HOST
from infra.postgres.log import NEXT_REVISION
from infra.postgres.webhooks import resubscribe

_LOGS: Final = ("games", "campaigns", "tournaments")


class PostgresModeration:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def ban(self, player: str, banned: bool) -> str | None:
        """Bans or unbans a player. Returns their name, or None if there is no such player."""
        async with self._database.connection() as connection, connection.transaction():
            statement = "UPDATE players SET banned = %s WHERE id = %s RETURNING name"
            row = await (await connection.execute(statement, (banned, player))).fetchone()
            if not banned:
                await resubscribe(connection, player)
        return str(row[0]) if row else None

    async def delete(self, player: str) -> None:
        await delete_player(self._database, player)

    async def banned(self) -> list[tuple[str, str]]:
        return await self._database.rows("SELECT id, name FROM players WHERE banned ORDER BY id")

    async def hide(self, id: str, hidden: bool) -> bool:
        """Hides or shows a game, a campaign, or a tournament with its games. False if there is none with that id."""
        if await self._set_hidden("games", id, hidden) or await self._set_hidden("campaigns", id, hidden):
            return True
        # The tournament first, since the games of later rounds take after it.
        found = await self._set_hidden("tournaments", id, hidden)
        for (host,) in await self._database.rows("SELECT host FROM tournaments WHERE id = %s", (id,)):
            for (game,) in await self._database.rows(
                TAGGED_BY_HOST, {"tag": TOURNAMENT_TAG + id, "host": host}
            ):
                await self._set_hidden("games", game, hidden)
        return found

    async def _set_hidden(self, table: str, id: str, hidden: bool) -> bool:
        statement = f"UPDATE {table} SET hidden = %s, {NEXT_REVISION} WHERE id = %s RETURNING id"
        return bool(await self._database.rows(statement, (hidden, id)))

    async def hide_line(self, game: str, line: int, hidden: bool) -> bool:
        """Hides or shows a line of a game's chat. False if there is no such line."""
        return await change_line(self._database, game, line, "hidden = %(hidden)s", "true", hidden=hidden)

    async def hosted_by(self, player: str) -> list[str]:
        campaigns = (
            "SELECT id FROM campaigns WHERE members @> ARRAY[%(player)s::uuid] AND host = %(player)s::uuid"
        )
        statement = f"{HOSTED} UNION ALL {campaigns} UNION ALL SELECT id FROM tournaments WHERE host = %(player)s::uuid"
        return [id for (id,) in await self._database.rows(statement, {"player": player})]

    async def hidden(self) -> list[str]:
        statement = " UNION ALL ".join(f"SELECT id FROM {table} WHERE hidden" for table in _LOGS)
        return sorted(id for (id,) in await self._database.rows(statement))

    async def hidden_lines(self) -> list[tuple[str, int]]:
        return await self._database.rows("SELECT game_id, id FROM chat WHERE hidden ORDER BY game_id, id")

    async def hide_name(self, name: str) -> None:
        await self._database.rows("INSERT INTO hidden_names VALUES (%s) ON CONFLICT DO NOTHING", (name,))

    async def show_name(self, name: str) -> bool:
        """Stops hiding a name. False if it was not hidden."""
        return bool(
            await self._database.rows("DELETE FROM hidden_names WHERE name = %s RETURNING name", (name,))
        )

    async def hidden_names(self) -> list[str]:
        return [name for (name,) in await self._database.rows("SELECT name FROM hidden_names ORDER BY name")]

    async def deleted_since(self, time: datetime) -> list[str]:
        return [
            id
            for (id,) in await self._database.rows("SELECT id FROM players WHERE deleted_at >= %s", (time,))
        ]

"""Tournaments' logs, and the metadata beside them. Their entries are in the same table as games'."""

from collections.abc import Collection
from typing import Any, Final

from attrs import asdict

from infra.postgres.database import as_bytea
from infra.postgres.log import PostgresLog, metadata_from
from projections.tournament import TournamentSummary
from services.log.store import StoredAccess
from services.tournaments.repository import TournamentFilter, TournamentRow
from turnbook.codec import decode, encode, reload

# A condition for each filter that is set.
_CONDITIONS: Final = {
    "status": "status = %(status)s",
    "ruleset": "ruleset = %(ruleset)s",
    "player": "members @> ARRAY[%(player)s::uuid] AND %(player)s::uuid = ANY (players)",
    "host": "host = %(host)s::uuid",
    "among": "ruleset = ANY (%(among)s::text[])",
    "after": "(created_at, id) < (SELECT created_at, id FROM tournaments WHERE id = %(after)s::uuid)",
}
_OPEN: Final = "visibility = 'public' AND NOT hidden"
_OWN: Final = f"({_OPEN} OR %(viewer)s::uuid = ANY (members))"
UNFINISHED: Final = "status IN ('waiting', 'playing')"
# The inner SELECT hides how many ids there are. For a long array, the planner would scan the whole table.
_AMONG: Final = "ANY ((SELECT %s::uuid[])::uuid[])"


class PostgresTournaments(PostgresLog):
    table = "tournaments"
    metadata_columns = "key, invite, watch_key, 0, 0, '{}'::jsonb, revision, hidden, 0, NULL, false"
    append_function = "append_tournament"

    def _row_fields(self, row: TournamentRow) -> dict[str, Any]:
        names = ("host", "ruleset", "status", "visibility", "created_at")
        shown = {name: getattr(row.summary, name) for name in names}
        return {
            "row": {
                **shown,
                "members": row.members,
                "players": row.players,
                "summary": as_bytea(encode(row.summary)),
            }
        }

    async def access(self, log: str) -> StoredAccess | None:
        statement = (
            f"SELECT {self.metadata_columns}, visibility = 'private', members FROM tournaments WHERE id = %s"
        )
        rows = await self._database.rows(statement, (log,))
        return next((StoredAccess(metadata_from(row), *row[-2:]) for row in rows), None)

    async def page(self, only: TournamentFilter, after: str | None, limit: int) -> list[TournamentSummary]:
        parameters = {**asdict(only), "after": after, "limit": limit}
        given = (condition for name, condition in _CONDITIONS.items() if parameters[name] is not None)
        where = " AND ".join([_OWN if only.viewer else _OPEN, *given])
        statement = (
            f"SELECT summary FROM tournaments WHERE {where} ORDER BY created_at DESC, id DESC LIMIT %(limit)s"
        )
        return [
            reload(decode(body), TournamentSummary)
            for (body,) in await self._database.rows(statement, parameters)
        ]

    async def unfinished_hosted_by(self, player: str, rulesets: Collection[str]) -> int:
        statement = (
            f"SELECT count(*) FROM tournaments WHERE host = %s AND {UNFINISHED} AND ruleset = ANY (%s)"
        )
        return int((await self._database.rows(statement, (player, list(rulesets))))[0][0])

    async def unfinished_of(self, player: str) -> list[str]:
        statement = f"SELECT id FROM tournaments WHERE members @> ARRAY[%s::uuid] AND {UNFINISHED}"
        return [id for (id,) in await self._database.rows(statement, (player,))]

    async def games_ended(self, games: Collection[str]) -> dict[str, bool]:
        statement = f"SELECT game_id, ended_at IS NOT NULL FROM lobby WHERE game_id = {_AMONG}"
        return dict(await self._database.rows(statement, (list(games),)))

    async def any_hidden(self, games: Collection[str]) -> bool:
        statement = f"SELECT 1 FROM games WHERE hidden AND id = {_AMONG} LIMIT 1"
        return bool(await self._database.rows(statement, (list(games),)))

"""A player's rated games, read from the lobby with the skills that each began from."""

from collections.abc import Iterable
from datetime import datetime
from typing import Final

from infra.postgres.database import Database
from projections.ratings import RatedGame, Skill
from services.players.rating_history import CountedGame
from turnbook.codec import decode, reload

_COUNTED: Final = """
SELECT game_id, ruleset, ended_at, public AND NOT hidden, members::text[], body, skills_before
FROM lobby JOIN games ON id = game_id
WHERE rated AND status = 'finished' AND players @> ARRAY[%(player)s::uuid] AND skills_before ? %(subject)s
    AND ruleset = coalesce(%(ruleset)s::text, ruleset) AND ended_at <= coalesce(%(until)s::timestamptz, ended_at)
ORDER BY ended_at DESC, game_id DESC OFFSET %(skip)s LIMIT %(limit)s
"""


class PostgresRatingHistory:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def counted(
        self, player: str, ruleset: str | None, until: datetime | None, skip: int, limit: int
    ) -> Iterable[CountedGame]:
        wanted = {"player": player, "subject": player, "ruleset": ruleset, "until": until}
        rows = await self._database.rows(_COUNTED, wanted | {"skip": skip, "limit": limit})
        return (
            CountedGame(
                *(id, played, ended_at, public, members),
                reload(decode(body)["summary"], RatedGame),
                {subject: Skill(*skill) for subject, skill in before.items()},
            )
            for id, played, ended_at, public, members, body, before in rows
        )

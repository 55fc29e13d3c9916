"""The public feed's table."""

from collections.abc import Iterable, Mapping
from typing import Final

from infra.postgres.database import Database
from infra.postgres.lobby import read_row
from projections.lobby import LobbyRow
from services.lobby.feed import FeedEvent, StoredItem
from turnbook.codec import encode
from turnbook.registry import Registry

_AFTER: Final = (
    "SELECT position, game_id, type, body FROM feed WHERE position > %s ORDER BY position LIMIT %s"
)
_SKIPPED_AT_ONCE: Final = 500
_SHOWN: Final = """
SELECT id FROM games JOIN lobby ON game_id = id
WHERE id = ANY ((SELECT %s::uuid[])::uuid[]) AND NOT hidden AND ruleset = ANY (%s::text[])
"""


class PostgresFeed:
    def __init__(self, database: Database, rulesets: Registry) -> None:
        self._database = database
        self._rulesets = rulesets

    async def add(self, game: str, items: Mapping[FeedEvent, LobbyRow]) -> None:
        statement = "SELECT add_to_feed(%s::uuid, %s::text[], %b::bytea[])"
        await self._database.rows(statement, (game, list(items), [encode(row) for row in items.values()]))

    async def after(self, position: int, limit: int) -> tuple[Iterable[StoredItem], int]:
        # A page is empty only at the feed's end, so read on past any run of games that are left out.
        reach = limit
        while rows := await self._database.rows(_AFTER, (position, reach)):
            games = list({row[1] for row in rows})
            if shown := {id for (id,) in await self._database.rows(_SHOWN, (games, list(self._rulesets)))}:
                kept = [row for row in rows if row[1] in shown][:limit]
                last = kept[-1] if len(kept) == limit else rows[-1]
                items = (StoredItem(event, read_row(body, self._rulesets)) for *_, event, body in kept)
                return items, last[0]
            position, reach = rows[-1][0], _SKIPPED_AT_ONCE
        return (), position

    async def end(self) -> int:
        return int((await self._database.rows("SELECT coalesce(max(position), 0) FROM feed"))[0][0])

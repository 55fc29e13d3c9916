"""How many are watching each game, across the processes."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Final

from infra.postgres.database import Database
from infra.postgres.log import NEXT_REVISION

_COUNT_WATCHERS: Final = """
INSERT INTO watchers (game_id, process, viewers, seen_at)
SELECT game, %(process)s, string_to_array(viewers, ',')::bigint[], %(now)s
FROM unnest(%(games)s::uuid[], %(viewers)s::text[]) AS own (game, viewers)
ON CONFLICT (game_id, process) DO UPDATE SET viewers = excluded.viewers, seen_at = excluded.seen_at
"""
_FORGET_WATCHERS: Final = """
DELETE FROM watchers WHERE seen_at < %(stale)s OR process = %(process)s AND game_id <> ALL (%(games)s::uuid[])
"""
_MISCOUNTED: Final = """
SELECT coalesce(id, game_id), coalesce(total, 0)
FROM (SELECT id, watchers FROM games WHERE watchers > 0) AS shown
FULL JOIN (
    SELECT game_id, count(DISTINCT viewer) AS total FROM watchers, unnest(viewers) AS viewer GROUP BY game_id
) AS counted ON game_id = id
WHERE watchers IS DISTINCT FROM total
"""
# A process that has not counted for this long is assumed dead, and its watchers are dropped.
_STALE: Final = timedelta(seconds=15)


class PostgresWatchers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count_watchers(
        self, process: str, viewers: Mapping[str, Collection[int]], now: datetime
    ) -> None:
        own = {
            "process": process,
            "games": list(viewers),
            "viewers": [",".join(map(str, each)) for each in viewers.values()],
            "now": now,
            "stale": now - _STALE,
        }
        await self._database.rows(_COUNT_WATCHERS, own)
        await self._database.rows(_FORGET_WATCHERS, own)
        for game, total in await self._database.rows(_MISCOUNTED):
            await self._database.rows(
                f"UPDATE games SET watchers = %s, {NEXT_REVISION} WHERE id = %s", (total, game)
            )

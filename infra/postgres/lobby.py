"""The lobby's read model."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Final

from attrs import asdict

from infra.postgres import listing
from infra.postgres.database import Database, as_bytea, as_json
from projections.game import Keys
from projections.lobby import LobbyRow, up_to_date
from services.lobby.store import Listed, LobbyFilter, LobbyPosition
from turnbook.codec import decode, encode, reload
from turnbook.registry import Registry

_COLUMNS: Final = (
    *("version", "ruleset", "status", "public", "copied", "rated", "host", "members", "players", "waited"),
    *("undo_asked", "tags", "created_at", "ended_at", "body", "news_at"),
)
# Takes a JSON array of `lobby_columns`.
_REWRITE: Final = f"""
INSERT INTO lobby (game_id, {", ".join(_COLUMNS)})
SELECT game_id, {", ".join(_COLUMNS)} FROM jsonb_populate_recordset(NULL::lobby, %(lobby)s::jsonb)
ON CONFLICT (game_id) DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _COLUMNS)}
WHERE lobby.version <= excluded.version
"""

_EARLIEST: Final = datetime.min.replace(tzinfo=UTC)


def lobby_columns(row: LobbyRow) -> dict[str, Any]:
    game = row.summary
    return {
        "game_id": game.id,
        "version": game.version,
        "ruleset": game.ruleset,
        "status": game.status,
        "public": row.public,
        "copied": game.origin is not None,
        # A rating would give a sealed game's result away.
        "rated": game.rated and not row.sealed,
        "host": game.host,
        "members": row.members,
        "players": row.players,
        "waited": row.waited,
        "undo_asked": row.has_question,
        "tags": list(game.tags),
        "created_at": game.created_at,
        "ended_at": row.ended_at,
        "news_at": row.news_at,
        "body": as_bytea(encode(row)),
    }


@lru_cache(maxsize=1024)
def read_row(body: bytes, rulesets: Registry | None) -> LobbyRow:
    """Without its ruleset, a row's options stay JSON, and everything else is read as usual."""
    raw = decode(body)
    try:
        row: LobbyRow = reload(
            raw, LobbyRow, None if rulesets is None else rulesets.get(raw["summary"]["ruleset"])
        )
    except Exception:
        # A plug-in has changed its options since. That must not fail a whole list.
        row = reload(raw, LobbyRow)
    return up_to_date(row)


class PostgresLobby:
    def __init__(self, database: Database, rulesets: Registry) -> None:
        self._rulesets = rulesets
        self._database = database

    async def page(
        self, only: LobbyFilter, by_watchers: bool, after: LobbyPosition | None, limit: int
    ) -> Iterable[Listed]:
        position = dict(zip(("watchers", "created_at", "id"), after or (), strict=False))
        parameters = {**asdict(only), **position, "limit": limit}
        resumed = after is not None and not (by_watchers and after[0])
        lists = [await self._sparsest(each, resumed, parameters) for each in listing.choices(only)]
        statement = listing.page(only, lists, by_watchers, after[0] if after else None)
        rows = await self._database.rows(statement, parameters)
        return (
            Listed(read_row(body, self._rulesets), Keys(invite, key), pace, watchers)
            for body, invite, key, pace, watchers, *_ in rows
        )

    async def _sparsest(self, lists: list[str], resumed: bool, parameters: dict[str, Any]) -> str:
        """The list with the fewest recent games, which is the cheapest one to read and filter."""
        if len(lists) == 1:
            return lists[0]
        (reaches,) = await self._database.rows(listing.reaches(lists, resumed), parameters)
        return min(zip(lists, reaches, strict=True), key=lambda pair: pair[1] or _EARLIEST)[0]

    async def count(self, only: LobbyFilter) -> int:
        statement, parameters = listing.COUNT_OPEN, {**asdict(only), "limit": None}
        if only != LobbyFilter(only_game=only.only_game, status=only.status, ruleset=only.ruleset):
            lists = [await self._sparsest(each, False, parameters) for each in listing.choices(only)]
            statement = f"SELECT count(*) FROM ({listing.page(only, lists, False, None)}) AS every_game"
        return int((await self._database.rows(statement, parameters))[0][0])

    async def rewrite(self, row: LobbyRow) -> None:
        # A row that claims a version which the log has not reached is damaged, not newer.
        await self._database.rows(
            "DELETE FROM lobby WHERE game_id = %(game)s "
            "AND version > (SELECT max(version) FROM entries WHERE game_id = %(game)s)",
            {"game": row.summary.id},
        )
        await self._database.rows(_REWRITE, {"lobby": as_json([lobby_columns(row)])})
        await self._database.rows(listing.RELIST, (row.summary.id,))

    async def remove_strays(self) -> None:
        await self._database.rows("DELETE FROM lobby WHERE NOT EXISTS (SELECT FROM games WHERE id = game_id)")
        # A range of rows at a time, since each statement has a time limit.
        past = {"list": -(2**63), "at": _EARLIEST, "game": "0" * 32}
        while ends := await self._database.rows(listing.STRETCH, past):
            end = dict(zip(past, ends[0], strict=True))
            await self._database.rows(listing.UNLIST_STRAYS, past | {f"to_{key}": end[key] for key in end})
            past = end

"""Games' logs, and the metadata beside them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Final

from attrs import astuple
from psycopg.types.json import Jsonb

from domain.ruleset import Outcome
from infra.postgres.database import as_json
from infra.postgres.listing import UNFINISHED
from infra.postgres.lobby import lobby_columns
from infra.postgres.log import NEXT_REVISION, PostgresLog, metadata_from, work_rows
from projections.lobby import LobbyRow
from services.games.repository import OrderChange
from services.log.outbox import Work
from services.log.store import StoredAccess
from turnbook.codec import decode, reload

# How many standing-order keys are remembered for one player in one game.
ORDER_KEYS_KEPT: Final = 200
_SET_ORDER: Final = """
SELECT set_order(%s::uuid, %s::text, %s::jsonb, %s::uuid, %s::bytea, %s::bytea, %s::integer, %s::uuid, %s::timestamptz)
"""
_INVITING: Final = """
SELECT game_id FROM lobby WHERE host = %s AND ended_at IS NULL AND status = 'waiting' AND %s::uuid = ANY (players)
"""


class PostgresGames(PostgresLog):
    table = "games"
    metadata_columns = (
        "key, invite, watch_key, pace_ms, watchers, orders, revision, hidden, chat, rematch, sealed"
    )
    append_function = "append_game"

    def _row_fields(self, row: LobbyRow) -> dict[str, Any]:
        return {"row": lobby_columns(row), "time": row.summary.updated_at}

    async def access(self, log: str) -> StoredAccess | None:
        statement = f"SELECT {self.metadata_columns}, members, body FROM games JOIN lobby ON game_id = id WHERE id = %s"
        for row in await self._database.rows(statement, (log,)):
            *_, members, body = row
            return StoredAccess(
                metadata_from(row), decode(body)["summary"]["visibility"] == "private", members
            )
        return None

    async def unfinished_hosted_by(self, player: str, rulesets: Collection[str]) -> int:
        statement = "SELECT count(*) FROM lobby WHERE host = %s AND ended_at IS NULL AND ruleset = ANY (%s)"
        return int((await self._database.rows(statement, (player, list(rulesets))))[0][0])

    async def unfinished_of(self, player: str) -> list[str]:
        return [id for (id,) in await self._database.rows(UNFINISHED, {"player": player})]

    async def inviting(self, host: str, player: str) -> list[str]:
        return [id for (id,) in await self._database.rows(_INVITING, (host, player))]

    async def name_rematch(self, game: str, rematch: str, instead_of: str | None) -> None:
        statement = f"UPDATE games SET rematch = %s, {NEXT_REVISION} WHERE id = %s AND rematch IS NOT DISTINCT FROM %s"
        await self._database.rows(statement, (rematch, game, instead_of))

    async def ids(self, after: str | None, limit: int) -> list[str]:
        statement = "SELECT id FROM games WHERE id > %s ORDER BY id LIMIT %s"
        return [id for (id,) in await self._database.rows(statement, (after or "0" * 32, limit))]

    async def set_pace(self, game: str, pace_ms: int, owner: str, work: Work) -> None:
        statement = "SELECT set_pace(%s::uuid, %s::integer, %s::uuid, %s::timestamptz, %s::boolean)"
        await self._database.rows(statement, (game, pace_ms, owner, work.due_at, work.background))

    async def set_watch_key(self, game: str, watch_key: str) -> None:
        statement = f"UPDATE games SET watch_key = %s, {NEXT_REVISION} WHERE id = %s"
        await self._database.rows(statement, (watch_key, game))

    async def unseal(self, row: LobbyRow, work: Sequence[Work]) -> None:
        change = as_json({"row": lobby_columns(row), "work": work_rows(work)})
        await self._database.rows("SELECT unseal_game(%s::uuid, %s::jsonb)", (row.summary.id, change))

    async def outcome(self, game: str, version: int) -> Outcome | None:
        statement = "SELECT body FROM lobby WHERE game_id = %s AND version = %s AND status = 'finished'"
        for (body,) in await self._database.rows(statement, (game, version)):
            outcome: Outcome = reload(decode(body)["summary"]["outcome"], Outcome)
            return outcome
        return None

    async def set_order(self, game: str, change: OrderChange, owner: str, work: Work) -> bytes | None:
        seat = str(change.seat)
        given = Jsonb({} if change.order is None else {seat: change.order})
        key = astuple(change.key) if change.key else (None, None)
        parameters = game, seat, given, change.player, *key, ORDER_KEYS_KEPT, owner, work.due_at
        earlier: bytes | None = (await self._database.rows(_SET_ORDER, parameters))[0][0]
        return earlier

    async def order_request(self, game: str, key: bytes) -> bytes | None:
        statement = "SELECT request FROM order_keys WHERE game_id = %s AND key = %s"
        return next((request for (request,) in await self._database.rows(statement, (game, key))), None)

    async def keep_orders(self, game: str, revision: int, orders: Mapping[str, Any]) -> None:
        statement = f"UPDATE games SET orders = %s, {NEXT_REVISION} WHERE id = %s AND revision = %s"
        await self._database.rows(statement, (Jsonb(orders), game, revision))

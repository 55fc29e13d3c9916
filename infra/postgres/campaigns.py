"""Campaigns' logs, and the metadata beside them. Their entries are in the same table as games'."""

from typing import Any, Final

from attrs import asdict

from infra.postgres.log import PostgresLog, metadata_from
from services.campaigns.repository import CampaignRow
from services.log.store import StoredAccess
from turnbook.codec import decode

_OF_MEMBER: Final = """
SELECT id FROM campaigns WHERE members @> ARRAY[%(player)s::uuid] AND (
    %(after)s::uuid IS NULL
    OR (created_at, id) < (SELECT created_at, id FROM campaigns WHERE id = %(after)s::uuid)
) ORDER BY created_at DESC, id DESC LIMIT %(limit)s
"""


class PostgresCampaigns(PostgresLog):
    table = "campaigns"
    metadata_columns = "key, invite, watch_key, 0, 0, '{}'::jsonb, revision, hidden, 0, NULL, false"
    append_function = "append_campaign"

    def _row_fields(self, row: CampaignRow) -> dict[str, Any]:
        return {"row": asdict(row)}

    async def access(self, log: str) -> StoredAccess | None:
        statement = f"""
        SELECT {self.metadata_columns}, members, body
        FROM campaigns JOIN entries ON game_id = id AND version = 1 WHERE id = %s
        """
        for row in await self._database.rows(statement, (log,)):
            *_, members, first = row
            return StoredAccess(
                metadata_from(row), decode(first)["events"][0]["visibility"] == "private", members
            )
        return None

    async def of_member(self, player: str, after: str | None, limit: int) -> list[str]:
        rows = await self._database.rows(_OF_MEMBER, {"player": player, "after": after, "limit": limit})
        return [id for (id,) in rows]

    async def unfinished_hosted_by(self, player: str) -> int:
        statement = "SELECT count(*) FROM campaigns WHERE host = %s AND NOT over"
        return int((await self._database.rows(statement, (player,)))[0][0])

    async def inviting(self, host: str, player: str) -> list[str]:
        statement = "SELECT id FROM campaigns WHERE host = %s AND NOT over AND %s::uuid = ANY (members)"
        return [id for (id,) in await self._database.rows(statement, (host, player))]

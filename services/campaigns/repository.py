"""Campaigns on the shared log repository."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from domain.campaign.campaign import Campaign, CampaignEntry
from domain.evolving import frozen
from projections.history import CampaignStep, History
from services.log.open_log import OpenLog
from services.log.outbox import Work
from services.log.repository import LogRepository
from services.log.store import IdempotencyKey, LogMetadata, LogStore
from turnbook.log.kinds import CAMPAIGN

OpenCampaign = OpenLog[Campaign, CampaignEntry]


@frozen
class CampaignRow:
    """A campaign's row in the lists of campaigns."""

    host: str
    created_at: datetime
    members: tuple[str, ...]
    over: bool


class CampaignStore(LogStore, Protocol):
    async def of_member(self, player: str, after: str | None, limit: int) -> list[str]:
        """The ids of the player's campaigns, newest first."""

    async def unfinished_hosted_by(self, player: str) -> int: ...

    async def inviting(self, host: str, player: str) -> list[str]:
        """The host's unfinished campaigns that the player is a member of."""


class CampaignRepository(LogRepository[OpenCampaign, Campaign, CampaignEntry, CampaignStore]):
    kind = CAMPAIGN

    async def add(
        self,
        opened: OpenCampaign,
        decide: Callable[[Campaign], CampaignEntry],
        key: IdempotencyKey | None = None,
    ) -> int:
        """Appends the entry that `decide` makes of the newest state, with the bots' decisions that follow it."""
        return await self.append(opened, lambda campaign: CAMPAIGN.advance(campaign, decide(campaign)), key)

    def _empty(self, id: str, metadata: LogMetadata) -> OpenCampaign:
        return OpenLog(id, metadata, History())

    def _follow_on(self, log: OpenCampaign, last: CampaignStep) -> tuple[CampaignRow, list[Work], str]:
        campaign, host = last.state, last.state.created.host
        row = CampaignRow(host, campaign.created_at, tuple(sorted(campaign.members)), campaign.over)
        # The game that this entry starts has a log of its own, which a second transaction creates.
        return row, [Work("campaigns", last.entry.time)] if campaign.running else [], host

"""The steps between a campaign and its games: creating the game that it starts, and recording the result.

They are separate logs, so no transaction covers both. The outbox runs each step, and so does every read of the
campaign, so that no reader sees a stale one. A step depends only on the logs, so running it twice has no further
effect.
"""

import secrets
from contextlib import suppress
from functools import partial

from domain.campaign import log as campaign_log
from domain.campaign.campaign import Campaign, CampaignEntry
from domain.campaign.events import CampaignGameStarted
from domain.data.faults import InvalidRequest
from domain.ruleset import Refusal
from domain.table import log as game_log
from domain.table.entry import Action, Id
from domain.table.founding import Create
from services.campaigns.repository import CampaignRepository, OpenCampaign
from services.errors import NotFound
from services.games.repository import GameRepository, OpenGame
from services.log.store import new_metadata
from services.times import now
from turnbook.codec import load


class _AlreadyTaken(Refusal):
    def __init__(self) -> None:
        super().__init__("already_taken", "Another process has taken this step.")


class Advancing:
    def __init__(self, campaigns: CampaignRepository, games: GameRepository) -> None:
        self._campaigns = campaigns
        self._games = games

    async def after_start(self, campaign: str) -> None:
        """The outbox's handler for a campaign that has started a game."""
        await self.advance(await self._campaigns.open(campaign))

    async def after_game(self, game: str) -> None:
        """The outbox's handler for a game that has ended."""
        for id in (await self._games.open(game)).table.campaigns_named():
            # Anyone can write a tag, so it may not name a real campaign.
            with suppress(InvalidRequest, NotFound):
                await self.advance(await self._campaigns.open(load(id, Id)))

    async def advance(self, opened: OpenCampaign) -> None:
        """Takes every step that is due."""
        while entry := await self._due(opened):
            with suppress(_AlreadyTaken):
                await self._campaigns.add(opened, partial(_if_next, entry))

    async def _due(self, opened: OpenCampaign) -> CampaignEntry | None:
        campaign = opened.state
        if campaign.running is None:
            # Bots' decisions are appended with the entry that prompts them, but an older release may have left one
            # undone.
            return campaign_log.bots_entry(campaign, now())
        try:
            game = await self._games.open(campaign.running.game)
        except NotFound:
            game = await self._create_game(opened, campaign, campaign.running)
        if not game.table.over:
            return None
        return campaign_log.record_game(campaign, now(), game.table, game.history.last.hash)

    async def _create_game(
        self, opened: OpenCampaign, campaign: Campaign, started: CampaignGameStarted
    ) -> OpenGame:
        founding = campaign_log.running_game(campaign, secrets.token_hex(32))
        action = Action(now(), None, "player", Create(), opened.history.entry(campaign.version).via)
        metadata = new_metadata(started.pace_ms, opened.metadata.keys.watch_key)
        first = game_log.create(campaign.ruleset, action, founding)
        return await self._games.create(started.game, metadata, campaign.ruleset, first)


def _if_next(entry: CampaignEntry, campaign: Campaign) -> CampaignEntry:
    if entry.version != campaign.version + 1:
        raise _AlreadyTaken
    return entry

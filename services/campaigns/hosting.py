"""Changing a campaign's seats and keys, and its players' proposals."""

from collections.abc import Callable
from contextlib import suppress

from domain.campaign import log as campaign_log
from domain.campaign.campaign import Campaign, CampaignEntry
from domain.campaign.events import (
    AnswerInCampaign,
    DeclineSeat,
    FillSeat,
    ProposeInCampaign,
    RemoveSeat,
    ReturnToCampaign,
)
from domain.ruleset import Command, WrongMoment
from domain.table.entry import Action
from domain.table.founding import require_bot
from services.campaigns.access import require_actor, require_host, require_visible
from services.campaigns.playing import CampaignPlayed, require_entry_room
from services.campaigns.queries import CampaignAudience, CampaignQueries
from services.campaigns.repository import CampaignRepository, OpenCampaign
from services.errors import Forbidden, NotFound, Unreadable
from services.games.playing import SeatRequest
from services.games.queries import Clocks
from services.games.repository import GameRepository
from services.games.seats import free_name, kept_seat
from services.games.ways_out import FillRequest, ProposalAnswer, ProposalRequest, RemoveRequest
from services.limits import Limits
from services.log.repository import again_if_diverged
from services.log.store import new_keys
from services.players.store import Caller
from services.players.visitor import Visitor, idempotency_key, open_for
from services.times import now
from turnbook.codec import encode

Choice = Callable[[Campaign, Caller], tuple[int | None, Command]]


class CampaignHosting:
    def __init__(
        self,
        logs: CampaignRepository,
        queries: CampaignQueries,
        games: GameRepository,
        clocks: Clocks,
        limits: Limits,
    ) -> None:
        self._clocks = clocks
        self._logs = logs
        self._queries = queries
        self._games = games
        self._limits = limits

    async def decline(
        self, id: str, visitor: Visitor, request: SeatRequest, key: str | None
    ) -> CampaignPlayed:
        def choose(campaign: Campaign, caller: Caller) -> tuple[int, Command]:
            return kept_seat(campaign.seats, caller.player.id, request.seat), DeclineSeat()

        return await self._add(id, visitor, "decline", request, key, choose)

    async def decline_all_from(self, caller: Caller, host: str) -> None:
        """Turns down every seat that the host keeps for the caller."""
        for id in await self._logs.store.inviting(host, caller.player.id):
            # Each campaign ends in a refusal, once no open seat is kept for the caller.
            with suppress(Forbidden, NotFound, Unreadable, WrongMoment):
                while True:
                    await self.decline(id, Visitor(caller), SeatRequest(), None)

    async def remove(
        self, id: str, visitor: Visitor, request: RemoveRequest, key: str | None
    ) -> CampaignPlayed:
        def choose(campaign: Campaign, caller: Caller) -> tuple[None, Command]:
            require_host(campaign, caller)
            require_entry_room(campaign, self._limits)
            return None, RemoveSeat(request.seat)

        return await self._add(id, visitor, "remove", request, key, choose)

    async def fill(self, id: str, visitor: Visitor, request: FillRequest, key: str | None) -> CampaignPlayed:
        def choose(campaign: Campaign, caller: Caller) -> tuple[None, Command]:
            require_host(campaign, caller)
            require_bot(campaign.ruleset, request.bot)
            others = [seat for seat in campaign.seats if seat.seat != request.seat]
            name = free_name(campaign.ruleset.bots[request.bot].name, others)
            return None, FillSeat(request.seat, request.bot, name)

        return await self._add(id, visitor, "fill", request, key, choose)

    async def propose(
        self, id: str, visitor: Visitor, request: ProposalRequest, key: str | None
    ) -> CampaignPlayed:
        def choose(campaign: Campaign, caller: Caller) -> tuple[int, Command]:
            idle = None
            if request.type == "replace":
                idle = self._limits.idle_seconds + self._clocks.seconds_down_since(campaign.since)
            return _first_seat(campaign, caller), ProposeInCampaign(request.type, request.seat, idle)

        return await self._add(id, visitor, "proposals", request, key, choose)

    async def answer(
        self, id: str, visitor: Visitor, request: ProposalAnswer, key: str | None
    ) -> CampaignPlayed:
        def choose(campaign: Campaign, caller: Caller) -> tuple[int, Command]:
            return _first_seat(campaign, caller), AnswerInCampaign(request.id, request.accept)

        return await self._add(id, visitor, "proposals/answer", request, key, choose)

    async def take_back(
        self, id: str, visitor: Visitor, request: SeatRequest, key: str | None
    ) -> CampaignPlayed:
        def choose(campaign: Campaign, caller: Caller) -> tuple[int, Command]:
            own = [
                s for s in campaign.seats if s.player == caller.player.id and request.seat in (None, s.seat)
            ]
            if not own:
                raise Forbidden("You have had no such seat in this campaign.")
            return min(own, key=lambda seat: seat.human).seat, ReturnToCampaign()

        return await self._add(id, visitor, "return", request, key, choose)

    @again_if_diverged
    async def change_keys(self, id: str, visitor: Visitor, key: str | None) -> OpenCampaign:
        opened, caller = await self._queries.visit(id, visitor), require_actor(visitor)
        require_host(opened.state, caller)
        await self._logs.set_keys(opened, new_keys(), idempotency_key(caller, f"{id}/keys", key, b""))
        # Its games share its watch key. A repeated request comes here too, and so finishes an interrupted change.
        for game in opened.state.games:
            await self._games.store.set_watch_key(game.id, opened.metadata.keys.watch_key)
        return opened

    @again_if_diverged
    async def _add(
        self, id: str, visitor: Visitor, path: str, request: object, key: str | None, choose: Choice
    ) -> CampaignPlayed:
        opened, caller = await open_for(visitor, self._logs, id), visitor.caller
        assert caller is not None
        scoped_key = idempotency_key(caller, f"{id}/{path}", key, encode(request))
        # One who has declined a seat in a private campaign may still repeat that request.
        if not opened.has_key(scoped_key):
            opened = await self._queries.visit(id, visitor)
        require_actor(visitor)

        def decide(campaign: Campaign) -> CampaignEntry:
            seat, command = choose(campaign, caller)
            return campaign_log.decide(campaign, Action(now(), seat, "player", command, caller.token.id))

        version = await self._logs.add(opened, decide, scoped_key)
        entry = self._queries.entry(opened, version)
        with suppress(NotFound):
            require_visible(opened, visitor)
            return CampaignPlayed(entry, self._queries.shown(opened, visitor))
        return CampaignPlayed(entry, self._queries.view(opened, version, CampaignAudience()))


def _first_seat(campaign: Campaign, caller: Caller) -> int:
    if not (held := campaign.seats_of(caller.player.id)):
        raise Forbidden("You hold no seat in this campaign.")
    return held[0]

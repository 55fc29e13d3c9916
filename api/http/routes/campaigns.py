from typing import Literal

from api.http import policies
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import Nothing, created
from api.http.routes.history import AuditQuery, as_file
from api.http.routes.queries import LogPageQuery, Version, WatchQuery
from domain.campaign.events import CampaignProposalMade
from domain.evolving import frozen
from projections.campaign import CampaignView
from projections.game import Game
from services.campaigns.playing import CampaignCommandRequest, CampaignPlayed, NewCampaign, NewCampaignGame
from services.campaigns.queries import CampaignEntryPage, CampaignPage, CampaignQuery
from services.campaigns.repository import OpenCampaign
from services.games.playing import SeatRequest
from services.games.ways_out import FillRequest, ProposalAnswer, ProposalRequest, RemoveRequest
from services.sharing.encoded import Encoded
from turnbook.records.checks import Audit
from turnbook.records.formats import CampaignRecord

route = Routes("Campaigns")


@frozen
class CampaignViewQuery(WatchQuery):
    seat: int | Literal["none"] | None = None
    """Which of your seats' offers to see; `none` for a spectator's view."""
    at: Version | None = None
    """The campaign as it was at that version."""


async def _visit(call: Call) -> OpenCampaign:
    return await call.turnbook.campaign_queries.visit(call.id, call.visitor)


@route(
    "POST",
    "/v1/campaigns",
    policies.PLAYER,
    keyed=True,
    statuses=(201,),
    headers=("Location",),
    reply=CampaignView,
)
async def create_campaign(call: Call, body: NewCampaign) -> Reply:
    """Create a campaign: a log of its own that links a series of games."""
    opened = await call.turnbook.campaigns.create(call.caller, body, call.key)
    return Reply(
        call.turnbook.campaign_queries.shown(opened, call.visitor),
        201,
        {"Location": f"/v1/campaigns/{opened.id}"},
    )


@route("GET", "/v1/campaigns", policies.PLAYER)
async def list_campaigns(call: Call, query: CampaignQuery) -> CampaignPage:
    """Your campaigns, newest first.

    Those that you host, have a seat in, or have a seat kept in. With a filter, a page can be short or empty and
    still have a `next`.
    """
    return await call.turnbook.campaign_queries.of_player(call.caller, query)


@route("GET", "/v1/campaigns/{id}", policies.CAMPAIGN_VIEWER)
async def get_campaign(call: Call, query: CampaignViewQuery) -> CampaignView:
    """A campaign, with the result of every game that has ended."""
    return call.turnbook.campaign_queries.shown(await _visit(call), call.visitor, query.seat, query.at)


@route("GET", "/v1/campaigns/{id}/entries", policies.CAMPAIGN_VIEWER, reply=CampaignEntryPage)
async def list_campaign_entries(call: Call, query: LogPageQuery) -> Encoded:
    """A campaign's log, narrated."""
    return await call.turnbook.campaign_queries.entries(await _visit(call), query.after, query.limit)


@route("POST", "/v1/campaigns/{id}/commands", policies.CAMPAIGN_PLAYER, keyed=True)
async def send_campaign_command(call: Call, body: CampaignCommandRequest) -> CampaignPlayed:
    """Make a decision between games, or join."""
    return await call.turnbook.campaigns.command(call.id, call.visitor, body, call.key)


@route(
    "POST",
    "/v1/campaigns/{id}/games",
    policies.CAMPAIGN_PLAYER,
    keyed=True,
    statuses=(201,),
    headers=("Location",),
    reply=Game,
)
async def start_campaign_game(call: Call, body: NewCampaignGame) -> Reply:
    """Start the campaign's next game.

    For the host, once the campaign waits for nobody. The game is then played like any other.
    """
    return created(call, await call.turnbook.campaigns.start_game(call.id, call.visitor, body, call.key))


@route("POST", "/v1/campaigns/{id}/decline", policies.CAMPAIGN_PLAYER, keyed=True)
async def decline_campaign_seat(call: Call, body: SeatRequest) -> CampaignPlayed:
    """Turn down a seat that is kept for you. It becomes the host's to fill."""
    return await call.turnbook.campaign_hosting.decline(call.id, call.visitor, body, call.key)


@route("POST", "/v1/campaigns/{id}/remove", policies.CAMPAIGN_PLAYER, keyed=True)
async def remove_campaign_seat(call: Call, body: RemoveRequest) -> CampaignPlayed:
    """Free a seat.

    For the host: a taken seat before the first game, and a kept or declined one between any two.
    """
    return await call.turnbook.campaign_hosting.remove(call.id, call.visitor, body, call.key)


@route("POST", "/v1/campaigns/{id}/fill", policies.CAMPAIGN_PLAYER, keyed=True)
async def fill_campaign_seat(call: Call, body: FillRequest) -> CampaignPlayed:
    """Give an open seat to a bot.

    For the host, between games.
    """
    return await call.turnbook.campaign_hosting.fill(call.id, call.visitor, body, call.key)


@route(
    "POST",
    "/v1/campaigns/{id}/proposals",
    policies.CAMPAIGN_PLAYER,
    keyed=True,
    statuses=(200, 202),
    reply=CampaignPlayed,
)
async def propose_in_campaign(call: Call, body: ProposalRequest) -> Reply:
    """Between games, propose to abandon the campaign, or to hand an idle seat to a bot.

    It works as in a game. If the host is replaced, the first person who still plays acts as the host.
    """
    played = await call.turnbook.campaign_hosting.propose(call.id, call.visitor, body, call.key)
    return Reply(played, 202 if isinstance(played.entry.events[-1].event, CampaignProposalMade) else 200)


@route("POST", "/v1/campaigns/{id}/proposals/answer", policies.CAMPAIGN_PLAYER, keyed=True)
async def answer_campaign_proposal(call: Call, body: ProposalAnswer) -> CampaignPlayed:
    """Accept, decline or withdraw the campaign's open proposal."""
    return await call.turnbook.campaign_hosting.answer(call.id, call.visitor, body, call.key)


@route("POST", "/v1/campaigns/{id}/return", policies.CAMPAIGN_PLAYER, keyed=True)
async def return_to_campaign(call: Call, body: SeatRequest) -> CampaignPlayed:
    """Between games, take back a seat that was handed to a bot."""
    return await call.turnbook.campaign_hosting.take_back(call.id, call.visitor, body, call.key)


@route("POST", "/v1/campaigns/{id}/keys", policies.CAMPAIGN_PLAYER, keyed=True)
async def change_campaign_keys(call: Call, body: Nothing) -> CampaignView:
    """Make a new invite and watch key, for the campaign and its games.

    For the host.
    """
    opened = await call.turnbook.campaign_hosting.change_keys(call.id, call.visitor, call.key)
    return call.turnbook.campaign_queries.shown(opened, call.visitor)


@route(
    "GET",
    "/v1/campaigns/{id}/record",
    policies.CAMPAIGN_VIEWER,
    reply=CampaignRecord,
    headers=("Content-Disposition",),
)
async def get_campaign_record(call: Call, query: WatchQuery) -> Reply:
    """A campaign and its finished games in one file, secrets included.

    Only once the campaign has ended, since it holds the seed and the locked sections.
    """
    record = await call.turnbook.campaign_queries.record(await _visit(call), call.visitor)
    disposition = f'attachment; filename="turnbook-campaign-{call.id}.json"'
    return Reply(await as_file(call, record), 200, {"Content-Disposition": disposition})


@route("GET", "/v1/campaigns/{id}/audit", policies.CAMPAIGN_VIEWER, reply=Audit)
async def audit_campaign(call: Call, query: AuditQuery) -> Encoded:
    """Check an ended campaign's chain, and decide every entry again, those of its games included."""
    turnbook = call.turnbook
    with turnbook.records.room(call.visitor.address):
        record = await turnbook.campaign_queries.record(await _visit(call), call.visitor)
        return await turnbook.records.audit(record, query.receipts())

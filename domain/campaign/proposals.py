"""What a campaign's players can agree on between games: to abandon it, or to hand an idle seat to a bot."""

from datetime import datetime, timedelta

from domain.campaign import events as shared
from domain.campaign.campaign import Campaign
from domain.evolving import evolve
from domain.ruleset import Event, Refusal, WrongMoment
from domain.table import asking
from domain.table.proposals import require_answerable, require_idle, require_well_formed
from domain.table.table import Ask, Proposal, Seat, seat_numbered


def propose(campaign: Campaign, seat: int, command: shared.ProposeInCampaign, time: datetime) -> list[Event]:
    kind, target, player = command.kind, command.target, campaign.seats[seat].player
    require_well_formed(kind, target, command.idle_seconds)
    if kind == "pause":
        raise Refusal("invalid_proposal", "No clock runs between games, so there is nothing to pause.")
    excluded, idle_from = {player}, None
    if target is not None:
        idle, absent = timedelta(seconds=command.idle_seconds or 0), seat_numbered(campaign.seats, target)
        since = _waited_since(campaign, absent, player)
        require_idle(campaign.seats[seat], absent, None if since is None else time - since, idle)
        excluded.add(absent.player)
        idle_from = time - idle
    asked = tuple(other.seat for other in campaign.seats if other.human and other.player not in excluded)
    if asking.is_ignored(campaign.proposal, campaign.seats, seat, kind, target, idle_from):
        asked = ()
    elif asked:
        asking.require_no_nagging(campaign.asks, (player, kind, 0), target, idle_from)
    made = shared.CampaignProposalMade(campaign.version + 1, seat, kind, asked, target)
    return [made] if asked else [made, _effect(campaign, target)]


def answer(campaign: Campaign, seat: int, command: shared.AnswerInCampaign) -> list[Event]:
    proposal = require_answerable(campaign.proposal, campaign.seats, seat, command.id, command.accept)
    withdrawn = (
        not command.accept and campaign.seats[proposal.proposed_by].player == campaign.seats[seat].player
    )
    answered = shared.CampaignProposalAnswered(proposal.id, seat, command.accept, withdrawn)
    if not command.accept or asking.still_asked(proposal, campaign.seats, seat):
        return [answered]
    return [answered, _effect(campaign, proposal.seat)]


def take_back(campaign: Campaign, number: int) -> list[Event]:
    seat = seat_numbered(campaign.seats, number)
    if not (seat.player and seat.bot):
        raise WrongMoment("cannot_return", "Only a seat that was handed to a bot can be taken back.")
    return [shared.CampaignSeatReturned(number)]


def after_proposal(campaign: Campaign, event: shared.CampaignProposalMade, time: datetime) -> Campaign:
    ask = Ask(event.id, campaign.seats[event.seat].player, event.kind, event.target, 0, time)
    proposal = Proposal(event.id, event.kind, event.target, event.seat, event.waiting_on, time)
    return evolve(campaign, proposal=proposal, asks=asking.with_ask(campaign.asks, ask))


def after_answer(campaign: Campaign, event: shared.CampaignProposalAnswered, time: datetime) -> Campaign:
    proposal = campaign.proposal
    assert proposal is not None
    if event.accept:
        waiting_on = asking.still_asked(proposal, campaign.seats, event.seat)
        return evolve(campaign, proposal=evolve(proposal, waiting_on=waiting_on))
    asks = campaign.asks if event.withdrawn else asking.with_refusal(campaign.asks, event.id, 0, time)
    return evolve(campaign, proposal=None, asks=asks)


def _waited_since(campaign: Campaign, seat: Seat, proposer: str | None) -> datetime | None:
    """A seat whose answer is wanted is waited for too. Otherwise it could block every proposal by staying away."""
    pending = campaign.proposal
    if _waits_for(campaign, seat, proposer) or (pending and pending.seat == seat.seat):
        return campaign.since
    return pending.made_at if pending and seat.seat in pending.waiting_on else None


def _waits_for(campaign: Campaign, seat: Seat, proposer: str | None) -> bool:
    """Only the host can start a game, so the host is waited for too, unless it is the proposer who must decide."""
    proposer_is_late = any(campaign.seats[each].player == proposer for each in campaign.waiting_on)
    return seat.seat in campaign.waiting_on or (seat.player == campaign.host and not proposer_is_late)


def _effect(campaign: Campaign, target: int | None) -> Event:
    if target is None:
        return shared.CampaignAbandoned(agreed=True)
    return shared.CampaignSeatReplaced(target, campaign.ruleset.stand_in)

"""A campaign and its log, as the API shows them."""

from datetime import datetime
from typing import Annotated, Any

from domain.campaign import events as shared
from domain.campaign.campaign import Campaign, CampaignGame, CampaignStatus
from domain.evolving import evolve, frozen
from domain.ruleset import Event, Outcome
from domain.shapes import CampaignRulesetId, Extended, OnlyIfSet, Part, PlayerText
from domain.table.entry import By
from domain.table.proposals import answer_text, proposal_text
from domain.table.table import Proposal, Visibility
from projections.history import CampaignStep
from projections.labels import labels_of
from projections.masking import UNMASKED, Mask


@frozen
class CampaignSeat:
    seat: int
    name: PlayerText
    colour: str
    player: str | None
    """A seat that was replaced keeps its player, who can return, and gains a `bot`."""
    bot: str | None
    open: bool
    kept_for: str | None
    """The only player who may take this seat while it is open."""
    label: PlayerText
    """The name to show. It has a number added if an earlier seat's name reads like it."""
    declined: Annotated[bool, OnlyIfSet()] = False
    """The player it was kept for declined it. Taking it needs the invite, even in a public campaign."""


@frozen
class CampaignSummary:
    id: str
    ruleset: CampaignRulesetId
    rules_version: int
    name: PlayerText
    options: Annotated[Any, Part("campaign.options")]
    status: CampaignStatus
    version: int
    commitment: str
    """The SHA-256 of the key under which the log is hashed."""
    hash: str
    """The hash of the last entry."""
    host: str
    """Its creator or, while a bot plays for them, the first person who still plays."""
    seats: tuple[CampaignSeat, ...]
    waiting_on: tuple[int, ...]
    """The seats with a decision to make before the next game can start."""
    game: str | None
    """The id of the game being played."""
    games: tuple[CampaignGame, ...]
    outcome: Outcome | None
    visibility: Visibility
    seeded: bool
    created_at: datetime
    updated_at: datetime
    proposal: Proposal | None


@frozen
class CampaignYou:
    seat: int | None
    """Null for a host with no seat."""
    prompt: str
    """Opaque. Send it with a command, and the command cannot land after a later game."""
    offers: tuple[Annotated[Any, Part("campaign.offers")], ...]
    """What that seat may do."""
    host_offers: tuple[Annotated[Any, Part("campaign.offers")], ...]
    """Empty unless you are the host. Nobody waits for these."""
    seats: tuple[int, ...]
    """Every seat that you hold."""


@frozen
class CampaignView(Extended):
    schema_name = "Campaign"
    summary: CampaignSummary
    state: Annotated[Any, Part("campaign.view")]
    """The same for every viewer. It holds nothing that the campaign has yet to unlock."""
    you: CampaignYou | None
    """Null for a spectator."""
    invite: Annotated[str | None, OnlyIfSet()] = None
    """Lets its holder join. Shown only to the host and the players."""
    watch_key: Annotated[str | None, OnlyIfSet()] = None
    """Lets its holder read a private campaign and its games, as `?watch=`."""


@frozen
class NarratedCampaignEvent(Extended):
    event: Annotated[Any, Part("campaign.events")]
    text: str
    """It holds players' and cities' names as they were given, so show it as text."""


@frozen
class CampaignEntryView:
    version: int
    time: datetime
    seat: int | None
    by: By
    command: Annotated[Any, Part("campaign.logged")]
    events: tuple[NarratedCampaignEvent, ...]
    hash: str


def summary_of(step: CampaignStep, commitment: str) -> CampaignSummary:
    campaign, created = step.state, step.state.created
    return CampaignSummary(
        id=created.campaign,
        ruleset=created.ruleset,
        rules_version=created.rules_version,
        name=created.name,
        options=campaign.rules.shown_options(created.options),
        status=campaign.status,
        version=campaign.version,
        commitment=commitment,
        hash=step.hash,
        host=campaign.host,
        seats=tuple(
            CampaignSeat(
                s.seat,
                s.name,
                s.colour,
                s.player,
                s.bot,
                s.open,
                s.kept_for,
                label,
                s.seat in campaign.declined,
            )
            for s, label in zip(campaign.seats, labels_of(campaign.seats), strict=True)
        ),
        waiting_on=campaign.waiting_on,
        game=campaign.running.game if campaign.running else None,
        games=campaign.games,
        outcome=campaign.outcome,
        visibility=created.visibility,
        seeded=created.seeded,
        created_at=campaign.created_at,
        updated_at=step.entry.time,
        proposal=campaign.proposal,
    )


def you_of(campaign: Campaign, player: str | None, seat: int | None, mask: Mask) -> CampaignYou | None:
    """The player's own part of the campaign's view. None unless they have a seat or are the host."""
    hosts = player == campaign.host
    if seat is None and not hosts:
        return None
    # An offer's text can hold a seat's name.
    labelled = zip(campaign.seats, labels_of(campaign.seats), strict=True)
    campaign = evolve(campaign, seats=tuple(evolve(each, name=mask.text(label)) for each, label in labelled))
    return CampaignYou(
        seat=seat,
        prompt=campaign.prompt,
        offers=() if seat is None else campaign.offers(seat),
        host_offers=campaign.offers(None) if hosts else (),
        seats=campaign.seats_of(player),
    )


def entry_view(step: CampaignStep, mask: Mask = UNMASKED) -> CampaignEntryView:
    entry, campaign = step.entry, step.state
    events = tuple(
        NarratedCampaignEvent(_redacted(e, campaign), _narrated(mask.apply(e), campaign, mask))
        for e in entry.events
    )
    return CampaignEntryView(
        entry.version, entry.time, entry.seat, entry.by, entry.command, events, step.hash
    )


def _redacted(event: Event, campaign: Campaign) -> Event:
    if isinstance(event, shared.CampaignCreated):
        return evolve(event, options=campaign.rules.shown_options(event.options), chance_seed=None)
    if isinstance(event, shared.CampaignGameStarted):
        return evolve(event, options=campaign.ruleset.shown_options(event.options, False))
    return event


def _narrated(event: Event, campaign: Campaign, mask: Mask) -> str:
    names = [mask.text(label) for label in labels_of(campaign.seats)]
    match event:
        case shared.CampaignCreated():
            return f"A campaign of {campaign.ruleset.name} begins."
        case shared.CampaignSeatTaken(seat):
            return f"{names[seat.seat]} takes seat {seat.seat}."
        case shared.CampaignSeatDeclined(number):
            return f"The player for whom seat {number} was kept declines it."
        case shared.CampaignSeatCleared(number):
            return f"The host frees seat {number}."
        case shared.CampaignGameStarted():
            return "The game starts."
        case shared.CampaignGameEnded(_, status):
            return (
                "The game is finished."
                if status == "finished"
                else "The game is abandoned, and does not count."
            )
        case shared.CampaignProposalMade(_, number, kind, _, target):
            return proposal_text(names, number, kind, target, "campaign")
        case shared.CampaignProposalAnswered(_, number, accept, withdrawn):
            return answer_text(names[number], accept, withdrawn)
        case shared.CampaignSeatReplaced(number):
            return f"{names[number]} has been away too long, and a bot takes the seat."
        case shared.CampaignSeatReturned(number):
            return f"{names[number]} returns, and takes the seat back from the bot."
        case shared.CampaignAbandoned(agreed=True):
            return "The players agree to end the campaign with no result."
        case shared.CampaignAbandoned():
            return "The host ends the campaign with no result."
    return campaign.rules.narrate(event, names, campaign.state)

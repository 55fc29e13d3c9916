"""The commands, offers and events that every campaign has."""

from typing import Annotated, Any, Final, Literal

from domain.evolving import frozen
from domain.ruleset import Command, Event, Offer
from domain.shapes import Between, OnlyIfSet, Part, PlayerName
from domain.table.entry import Hex32, Id
from domain.table.table import ProposalType, Seat, Settings, Visibility


class HostCommand(Command):
    """Sent by the campaign's host, for no seat."""

    __slots__ = ()


@frozen
class Joining(Command):
    """Takes an open seat, or adds one. A ruleset's subclass adds what its newcomers choose."""

    tag = "join"
    name: PlayerName | None = None
    bot: Annotated[str, Between(1, 60)] | None = None
    """For the host: adds a seat for this bot."""


@frozen
class StandIn(HostCommand):
    """Has the ruleset's bot make the next decision of a seat that the campaign waits for."""

    tag = "stand_in"
    seat: int


@frozen
class AbandonCampaign(HostCommand):
    tag = "abandon"


@frozen
class CreateCampaign(Command):
    tag = "create"


@frozen
class StartGame(Command):
    tag = "start_game"


@frozen
class RecordGame(Command):
    tag = "record_game"


@frozen
class DeclineSeat(Command):
    tag = "decline_seat"


@frozen
class RemoveSeat(HostCommand):
    tag = "remove_seat"
    seat: int


@frozen
class FillSeat(HostCommand):
    tag = "fill_seat"
    seat: int
    bot: Annotated[str, Between(1, 60)]
    name: PlayerName


@frozen
class ProposeInCampaign(Command):
    tag = "make_proposal"
    kind: ProposalType
    target: int | None = None
    """For `replace`: the seat."""
    idle_seconds: Annotated[int, Between(1, 10**9)] | None = None
    """For `replace`: the server's limit at the time, which the audit holds the proposal to."""


@frozen
class AnswerInCampaign(Command):
    tag = "answer_proposal"
    id: int
    accept: bool


@frozen
class ReturnToCampaign(Command):
    tag = "return_to_seat"


@frozen
class StandInOffer(Offer):
    tag = "stand_in"
    text: str
    example: StandIn


@frozen
class AbandonCampaignOffer(Offer):
    tag = "abandon"
    text: str
    example: AbandonCampaign


@frozen
class CampaignCreated(Event):
    tag = "campaign_created"
    campaign: Id
    ruleset: str
    rules_version: int
    name: PlayerName
    options: Annotated[Any, Part("campaign.options")]
    visibility: Visibility
    host: Id
    seats: tuple[Seat, ...]
    seeded: bool
    chance_seed: Hex32 | None
    """Secret."""


@frozen
class CampaignSeatTaken(Event):
    tag = "seat_taken"
    seat: Seat


@frozen
class CampaignSeatDeclined(Event):
    tag = "seat_declined"
    seat: int


@frozen
class CampaignSeatCleared(Event):
    """If the seat was taken, the campaign's state goes back to what the other seats' admissions made it."""

    tag = "seat_cleared"
    seat: int


@frozen
class CampaignGameStarted(Event):
    """Holds everything needed to create the game, so that any process can do so after a crash."""

    tag = "game_started"
    game: Id
    seats: tuple[int, ...]
    """For each seat of the game, the campaign's seat that plays it."""
    options: Annotated[Any, Part("options")]
    settings: Settings
    pace_ms: int
    table_version: Annotated[int, OnlyIfSet()] = 1


@frozen
class CampaignGameEnded(Event):
    tag = "game_ended"
    game: Id
    status: Literal["finished", "abandoned"]
    """An abandoned game counts for nothing."""
    version: int
    hash: Hex32
    """The hash of the game's last entry, which ties its log to this one."""


@frozen
class CampaignAbandoned(Event):
    tag = "campaign_abandoned"
    agreed: Annotated[bool, OnlyIfSet()] = False
    """By a proposal, rather than by the host."""


@frozen
class CampaignProposalMade(Event):
    tag = "proposal_made"
    id: int
    seat: int
    kind: ProposalType
    waiting_on: tuple[int, ...]
    target: Annotated[int | None, OnlyIfSet()] = None


@frozen
class CampaignProposalAnswered(Event):
    tag = "proposal_answered"
    id: int
    seat: int
    accept: bool
    withdrawn: Annotated[bool, OnlyIfSet()] = False


@frozen
class CampaignSeatReplaced(Event):
    tag = "seat_replaced"
    seat: int
    bot: str


@frozen
class CampaignSeatReturned(Event):
    tag = "seat_returned"
    seat: int


# The commands with routes of their own, and their events.
SEAT_COMMANDS: Final = (
    DeclineSeat,
    RemoveSeat,
    FillSeat,
    ProposeInCampaign,
    AnswerInCampaign,
    ReturnToCampaign,
)
SEAT_EVENTS: Final = (
    *(CampaignSeatDeclined, CampaignSeatCleared, CampaignSeatReplaced, CampaignSeatReturned),
    *(CampaignProposalMade, CampaignProposalAnswered),
)

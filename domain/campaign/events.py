"""The commands, offers and events that every campaign has."""

from typing import Annotated, Any, Literal

from domain.evolving import frozen
from domain.ruleset import Command, Event, Offer
from domain.shapes import Between, Part, PlayerName
from domain.table.entry import Hex32, Id
from domain.table.table import Seat, Settings, Visibility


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
class CampaignGameStarted(Event):
    """Holds everything needed to create the game, so that any process can do so after a crash."""

    tag = "game_started"
    game: Id
    seats: tuple[int, ...]
    """For each seat of the game, the campaign's seat that plays it."""
    options: Annotated[Any, Part("options")]
    settings: Settings
    pace_ms: int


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

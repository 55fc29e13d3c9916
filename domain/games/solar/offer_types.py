"""What a seat may do now. Together, a seat's offers allow exactly the commands that are accepted."""

from collections.abc import Mapping
from typing import Annotated, Final, Literal

from domain.evolving import frozen
from domain.games.solar import commands as c
from domain.games.solar.bases import Site
from domain.games.solar.pieces import (
    JobId,
    OutpostCard,
    Party,
    Power,
    Profession,
    Side,
    Space,
    TradeCard,
    TradeOption,
    Worker,
)
from domain.ruleset import Offer
from domain.shapes import OnlyIfSet


@frozen
class PickPowerOffer(Offer):
    tag = "pick_power"
    text: str
    example: c.PickPower
    powers: tuple[Power, ...]


@frozen
class KeepInfluenceOffer(Offer):
    tag = "keep_influence"
    text: str
    example: c.KeepInfluence
    cards: tuple[str, ...]


@frozen
class Available:
    worker: Worker
    count: int
    spaces: tuple[Space, ...]
    """The free ones that it fits. Each takes one worker."""


@frozen
class AssignOffer(Offer):
    """Each worker goes on one of its spaces, goes to city leave, or stays."""

    tag = "assign"
    text: str
    example: c.Assign
    workers: tuple[Available, ...]
    builds: int
    """How many of those sent to city leave will build an outpost."""
    recall: tuple[Space, ...]
    """The spaces that may be recalled. Usually none."""


@frozen
class TakeJobOffer(Offer):
    """One for each full job. Any may be waived."""

    tag = "take_job"
    text: str
    example: c.TakeJob
    job: JobId
    ship: str | None


@frozen
class Destination:
    location: str
    distance: int
    ore: int
    """Taken on arrival."""


@frozen
class MoveOffer(Offer):
    """One for each ship that may move."""

    tag = "move"
    text: str
    example: c.Move
    ship: str
    destinations: tuple[Destination, ...]


@frozen
class Movable:
    owner: int
    zone: int
    outposts: int


@frozen
class OutpostOffer(Offer):
    """One for each card. Sent with `card` alone, it is always legal."""

    tag = "outpost"
    text: str
    example: c.Outpost
    card: OutpostCard
    side: Side
    builds: int
    credits: int
    most_zones: int
    """How many `zones` the command may list."""
    zone_rule: Literal["different_zones", "same_zone"] | None
    most_moves: int
    movable: tuple[Movable, ...]
    zones: tuple[int, ...]
    """Where outposts may be assigned or moved to."""
    must_build: Annotated[bool, OnlyIfSet()] = False
    """The command's `build` cannot be false."""


@frozen
class NedMove:
    from_: Space
    to: tuple[Space, ...]


@frozen
class TradeOffer(Offer):
    """One for each transaction that the seat can afford. Its lists fill the command's fields."""

    tag = "trade"
    text: str
    example: c.Trade
    card: TradeCard
    option: TradeOption
    credits: int | None
    """The change in the seat's credits. Null where it depends on the site or the token."""
    sites: Annotated[tuple[Site, ...], OnlyIfSet()] = ()
    slots: Annotated[tuple[int, ...], OnlyIfSet()] = ()
    tokens: Annotated[tuple[int, ...], OnlyIfSet()] = ()
    spaces: Annotated[tuple[Space, ...], OnlyIfSet()] = ()
    moves: Annotated[tuple[NedMove, ...], OnlyIfSet()] = ()
    ship: Annotated[str | None, OnlyIfSet()] = None
    locations: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    projects: Annotated[tuple[str, ...], OnlyIfSet()] = ()


@frozen
class RemoveWorkerOffer(Offer):
    """Funding by ore and funding for free are an offer each."""

    tag = "remove_worker"
    text: str
    example: c.RemoveWorker
    job: JobId
    worker: Worker
    hubs: tuple[str, ...]
    ore: int
    """To pay."""
    parties: tuple[Party, ...]
    spoil: Annotated[bool, OnlyIfSet()] = False
    """The ballot may be spoiled."""
    free: Annotated[bool, OnlyIfSet()] = False
    """The command's `free`."""


@frozen
class HubMoveOffer(Offer):
    tag = "hub_move"
    text: str
    example: c.HubMove
    workers: Mapping[str, tuple[Profession, ...]]
    """By HUB: the kinds that could leave it for another."""
    hubs: tuple[str, ...]
    swap: Annotated[bool, OnlyIfSet()] = False
    """Any two of `hubs` may swap bonuses instead."""


@frozen
class AssignOutpostsOffer(Offer):
    tag = "assign_outposts"
    text: str
    example: c.AssignOutposts
    most: int
    zones: tuple[int, ...]


@frozen
class PlaceDrawnOffer(Offer):
    tag = "place_drawn"
    text: str
    example: c.PlaceDrawn
    worker: Worker
    spaces: tuple[Space, ...]


@frozen
class TakeBonusOffer(Offer):
    tag = "take_bonus"
    text: str
    example: c.TakeBonus


@frozen
class SkipOffer(Offer):
    tag = "skip"
    text: str
    example: c.Skip


@frozen
class UseProjectOffer(Offer):
    tag = "use_project"
    text: str
    example: c.UseProject
    project: str


@frozen
class EndTurnOffer(Offer):
    tag = "end_turn"
    text: str
    example: c.EndTurn


@frozen
class BorrowOffer(Offer):
    """Open on and off turn. Nobody waits for it."""

    tag = "borrow"
    text: str
    example: c.Borrow
    power: str
    campaign_points: int
    """What it costs."""
    gain: int
    """The credits, ore or outposts that it would bring now."""


@frozen
class ReadyOffer(Offer):
    tag = "ready"
    text: str
    example: c.Ready
    parties: tuple[Party, ...]
    """For `extra_vote`. Empty without that power."""


OFFERS: Final[tuple[type[Offer], ...]] = (
    *(PickPowerOffer, KeepInfluenceOffer, AssignOffer, TakeJobOffer, MoveOffer, OutpostOffer, TradeOffer),
    *(RemoveWorkerOffer, HubMoveOffer, AssignOutpostsOffer, PlaceDrawnOffer, TakeBonusOffer, SkipOffer),
    *(UseProjectOffer, EndTurnOffer, BorrowOffer, ReadyOffer),
)

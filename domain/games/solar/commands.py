"""What a seat may send."""

from typing import Annotated, Final

from domain.evolving import frozen
from domain.games.solar.options import SeatNumber
from domain.games.solar.pieces import (
    Index,
    JobId,
    Key,
    OutpostCard,
    Party,
    Power,
    Profession,
    Space,
    TradeCard,
    TradeOption,
    Worker,
    Zone,
)
from domain.ruleset import Command
from domain.shapes import Between, OnlyIfSet


@frozen
class PickPower(Command):
    tag = "pick_power"
    power: Power


@frozen
class KeepInfluence(Command):
    """Secret."""

    tag = "keep_influence"
    card: Key


@frozen
class Placement:
    worker: Worker
    job: JobId
    space: Index = 0
    ship: Annotated[Key | None, OnlyIfSet()] = None
    """For the job `move` only. Left out, the starting ship."""


@frozen
class Assign(Command):
    """A seat's whole Assign phase. Workers that it does not name stay on the track."""

    tag = "assign"
    placements: Annotated[tuple[Placement, ...], Between(0, 8)] = ()
    to_leave: Annotated[tuple[Worker, ...], Between(0, 8)] = ()
    """The first two each build an outpost."""
    recall: Annotated[tuple[Space, ...], Between(0, 40)] = ()
    """Placed workers to send to city leave. Only for a seat whose every worker is stuck on a job."""


@frozen
class TakeJob(Command):
    tag = "take_job"
    job: JobId
    ship: Key | None = None
    """For the job `move` only. Left out, the starting ship."""
    waive: bool = False
    """Clear the job without its action."""


@frozen
class Move(Command):
    tag = "move"
    ship: Key
    to: Key


@frozen
class OutpostMove:
    owner: SeatNumber
    from_: Zone
    to: Zone


@frozen
class Outpost(Command):
    """Uses the face that the card shows, then flips it."""

    tag = "outpost"
    card: OutpostCard
    zones: Annotated[tuple[Zone, ...], Between(0, 2)] = ()
    """For `assign`: a zone for each outpost."""
    moves: Annotated[tuple[OutpostMove, ...], Between(0, 2)] = ()
    """For the side of `move` that moves outposts. Each is another outpost."""
    build: bool = True
    """For `build`, in a game of rules version 1: false takes the credits alone."""


@frozen
class Trade(Command):
    """One transaction. Send only the fields that its option takes."""

    tag = "trade"
    card: TradeCard
    option: TradeOption
    location: Key | None = None
    """For `build` and `lease`."""
    slot: Index | None = None
    """For Hensler's `build` and `buy`."""
    token: Annotated[int, Between(1, 29)] | None = None
    """For `loan`: its credits."""
    job: JobId | None = None
    """For `hire`, with `space`."""
    space: Index | None = None
    from_: Space | None = None
    """For `move`, with `to`."""
    to: Space | None = None
    ship: Key | None = None
    """For White Star's `lease` and `sell`."""
    project: Key | None = None
    """For `take`."""


@frozen
class RemoveWorker(Command):
    """Completes Peacekeeping, Fund or Vote. For Vote it is secret."""

    tag = "remove_worker"
    hub: Key
    party: Party | None = None
    spoil: bool = False
    """In place of `party`."""
    free: bool = False
    """For Fund: use the power that saves the ore."""


@frozen
class HubMove(Command):
    """Either `from`, `to` and `worker`, or `swap`."""

    tag = "hub_move"
    from_: Key | None = None
    to: Key | None = None
    worker: Profession | None = None
    swap: Annotated[tuple[Key, ...], Between(2, 2)] | None = None
    """Two HUBs that exchange their bonuses."""


@frozen
class AssignOutposts(Command):
    tag = "assign_outposts"
    zones: Annotated[tuple[Zone, ...], Between(1, 17)]
    """A zone for each outpost."""


@frozen
class PlaceDrawn(Command):
    tag = "place_drawn"
    job: JobId
    space: Index = 0
    ship: Key | None = None


@frozen
class TakeBonus(Command):
    tag = "take_bonus"


@frozen
class Skip(Command):
    tag = "skip"


@frozen
class UseProject(Command):
    tag = "use_project"
    project: Key


@frozen
class EndTurn(Command):
    tag = "end_turn"


@frozen
class Borrow(Command):
    """A campaign debt. It may be sent at any time until the seat is `ready` for the count."""

    tag = "borrow"
    power: Key


@frozen
class Ready(Command):
    """Ready for the count."""

    tag = "ready"
    extra_vote: Party | None = None


COMMANDS: Final[tuple[type[Command], ...]] = (
    *(PickPower, KeepInfluence, Assign, TakeJob, Move, Outpost, Trade, RemoveWorker, HubMove),
    *(AssignOutposts, PlaceDrawn, TakeBonus, Skip, UseProject, EndTurn, Borrow, Ready),
)

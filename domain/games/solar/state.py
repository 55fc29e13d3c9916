"""A game between two events."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from attrs import field

from domain.evolving import evolve, frozen
from domain.games.solar import tables
from domain.games.solar.content import Rules
from domain.games.solar.pieces import (
    Ballot,
    Effect,
    Government,
    JobId,
    OutpostCard,
    Party,
    Piece,
    Power,
    Profession,
    Side,
    Space,
    Worker,
    worker_value,
)
from domain.games.solar.words import Words, count
from domain.ruleset import Event, Outcome, Refusal
from domain.shapes import OnlyIfSet
from domain.turn import Turn

Phase = Literal["setup", "powers", "influence", "assign", "action", "last_call", "over"]
Ending = Literal["last_outpost", "employment", "last_round"]
StepKind = Literal[
    "move", "outpost", "trade", "remove_worker", "hub_move", "assign_outposts", "place_drawn", "take_bonus"
]
Source = Literal["job", "hire", "base", "hub", "card", "bank", "project", "debt", "city_leave", "power"]


@frozen
class Step:
    """A part of a turn that is still to be played."""

    kind: StepKind
    """The type of the command that plays it."""
    source: Source
    job: Annotated[JobId | None, OnlyIfSet()] = None
    ship: Annotated[str | None, OnlyIfSet()] = None
    """The only ship that may move."""
    worker: Annotated[Worker | None, OnlyIfSet()] = None
    """The one to remove, which waits on city leave, or the one just drawn."""
    effect: Annotated[Effect | None, OnlyIfSet()] = None
    amount: int = 1


@frozen
class Corporation:
    credits: int
    track: tuple[Worker, ...]
    ships: Mapping[str, str]
    """Ship to location, the starting ship first."""
    bag: tuple[Worker, ...] = ()
    leave: tuple[Worker, ...] = ()
    board: Mapping[Space, Piece] = field(factory=dict)
    ore: int = 0
    niven: int = tables.NIVEN_OUTPOSTS
    reserve: int = 0
    x_outposts: int = tables.X_OUTPOSTS
    outposts: tuple[int, ...] = ()
    """The zone of each that is assigned."""
    bases: tuple[str, ...] = ()
    slots: tuple[int, ...] = tuple(slot.slot for slot in tables.BASE_SLOTS)
    """Those that hold a base."""
    spare_bases: int = tables.SPARE_BASES
    military: int = 0
    funding: int = 0
    ballots: tuple[Ballot | None, ...] = ()
    dealt: tuple[str, ...] = ()
    influence: tuple[str, ...] = ()
    power: Power | None = None
    power_used: bool = False
    loans: tuple[int, ...] = ()
    projects: tuple[str, ...] = ()
    debts: tuple[str, ...] = ()
    """One id for each box ticked, in earlier games too."""

    @property
    def allowance(self) -> int:
        return tables.FIRST_ALLOWANCE + tables.X_OUTPOSTS - self.x_outposts

    @property
    def jobs(self) -> list[tuple[JobId, str | None]]:
        """Each with its ship, if it is on a ship's card."""
        on_ships: list[tuple[JobId, str | None]] = [("move", ship) for ship in self.ships]
        return on_ships + [(job, None) for job in tables.JOBS if job != "move"]

    @property
    def free_spaces(self) -> list[Space]:
        return [space for job in self.jobs for space in tables.spaces_of(*job) if space not in self.board]

    @property
    def full_jobs(self) -> list[tuple[JobId, str | None]]:
        board = self.board
        return [job for job in self.jobs if all(space in board for space in tables.spaces_of(*job))]

    @property
    def placed(self) -> dict[Space, Worker]:
        return {space: piece for space, piece in self.board.items() if piece != "ned"}

    @property
    def pool(self) -> tuple[Worker, ...]:
        return (*self.track, *self.bag, *self.leave, *self.placed.values())

    def workers_on(self, job: JobId, ship: str | None) -> tuple[Worker, ...]:
        pieces = (self.board.get(space) for space in tables.spaces_of(job, ship))
        return tuple(piece for piece in pieces if piece is not None and piece != "ned")


@frozen
class ZoneScore:
    zone: int
    value: int
    """The Worker Value of its HUB."""
    megastructure: bool
    presence: tuple[int, ...]
    """By seat."""
    points: tuple[int, ...]


@frozen
class Score:
    """Influence points by source."""

    seat: int
    total: int
    credits: int
    ore: int
    bases: int
    funding: int
    military: int
    presence: int
    influence_cards: Annotated[int, OnlyIfSet()] = 0
    power: Annotated[int, OnlyIfSet()] = 0
    unpaid_loans: Annotated[int, OnlyIfSet()] = 0
    """Zero or less."""


@frozen
class Election:
    votes: Mapping[str, int]
    """For each party, and `spoiled` where ballots may be."""
    party: Party
    """In power for the next game: the winner or, after a tie or an overthrow, the one that was."""
    government: Government
    """Who changes this game's scoring."""
    tied: bool


@frozen
class Solar:
    rules: Rules = field(repr=False)
    corporations: tuple[Corporation, ...]
    first: int | None
    party: Party
    mines: Mapping[str, int]
    rio_ore: int
    employment: Mapping[Profession, int]
    funding_tokens: int
    hubs: Mapping[str, tuple[Profession, ...]]
    neds: int = 0
    loans: tuple[int, ...] = ()
    bonuses: Mapping[str, str] = field(factory=dict)
    outpost_cards: Mapping[OutpostCard, Side] = field(factory=dict)
    round: int = 0
    phase: Phase = "setup"
    pending: tuple[int, ...] = ()
    """The seats yet to answer, outside the action phase."""
    active: int | None = None
    turn: Literal["choosing", "acted", "ended"] = "ended"
    steps: tuple[Step, ...] = ()
    """Next first. A bonus is always the last thing that its action does, so it joins the end of the queue."""
    ending: Ending | None = None
    open_votes: tuple[Party, ...] = ()
    election: Election | None = None
    scores: tuple[Score, ...] = ()
    outcome: Outcome | None = None

    def with_corporation(self, seat: int, **changes: Any) -> "Solar":
        all_ = self.corporations
        return evolve(self, corporations=(*all_[:seat], evolve(all_[seat], **changes), *all_[seat + 1 :]))

    def paid(self, seat: int, credits: int = 0, ore: int = 0) -> "Solar":
        """Ore is always paid to Rio Astro, and a negative amount comes from there."""
        own = self.corporations[seat]
        game = self.with_corporation(seat, credits=own.credits - credits, ore=own.ore - ore)
        return evolve(game, rio_ore=self.rio_ore + ore) if ore else game

    def answered(self, seat: int) -> "Solar":
        return evolve(self, pending=tuple(each for each in self.pending if each != seat))

    def past(self, kind: StepKind) -> "Solar":
        """With the waiting step done, if it is of that kind."""
        return evolve(self, steps=self.steps[1:]) if self.steps and self.steps[0].kind == kind else self

    def hub_value(self, kind: str, zone: int | None = None) -> int:
        hub = self.rules.hub_of(kind, zone)
        return worker_value(self.hubs[hub]) if hub else 0

    def room_for(self, seat: int, credits: int) -> int:
        """How many of those credits the seat can hold. The rest are lost."""
        return min(credits, tables.MOST_CREDITS - self.corporations[seat].credits)

    def project_bonus(self, seat: int, effect: str) -> int:
        held = (self.rules.projects[each] for each in self.corporations[seat].projects)
        return sum(project.amount for project in held if project.effect == effect)


class SolarEvent(Event):
    __slots__ = ()

    @abstractmethod
    def apply(self, game: Solar) -> Solar: ...

    @abstractmethod
    def tell(self, words: Words) -> str: ...


SolarTurn = Turn[Solar]


def require_means(game: Solar, seat: int, what: str, credits: int = 0, ore: int = 0) -> None:
    own = game.corporations[seat]
    if own.credits < credits:
        raise Refusal(
            "cannot_afford", f"{what} costs {count(credits, 'credit')}, and you have {own.credits}."
        )
    if own.ore < ore:
        raise Refusal("not_enough_ore", f"{what} takes {ore} ore, and you have {own.ore}.")

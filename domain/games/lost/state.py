"""A game at one moment. Cards are known by their ids alone, so nothing marks one that lies face down."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Literal, TypeVar

from attrs import field

from domain.chance import Chance
from domain.evolving import frozen
from domain.games.lost.agenda import Task
from domain.games.lost.cards import SYMBOLS, Artifact, Card, Enemy, Homelink, Recruit, Symbol, Tool
from domain.games.lost.content import LostContent
from domain.ruleset import Event
from domain.turn import Turn

Kind = TypeVar("Kind")
Result = Literal["hit", "trade", "miss"]
Ending = Literal["home", "age", "damage", "adrift"]


@frozen
class FaceDown:
    card: str
    known: bool
    """Planar Drift showed it."""


@frozen
class Aboard:
    card: str
    health: int
    activated: bool
    """Whether the once-per-recruitment ability is spent."""


@frozen
class Fitted:
    card: str
    health: int | None
    """Null unless it is a shield."""


@frozen
class Battle:
    enemy: str
    engaged: bool = False
    health: int | None = None
    """Null before engaging, and for an enemy with no health box."""
    hits: int = 0
    misses: int = 0
    phase_shift: Literal["unrolled", "won", "lost"] = "unrolled"
    finished_by: Literal["recruit", "purge"] | None = None
    """Set when the battle is won without the die, while damage may still be due."""


@frozen
class PowerUp:
    card: str
    bonus: int


@frozen
class LastRoll:
    purpose: Literal["battle", "situation", "phase_shift"]
    card: str
    die: int
    power_ups: tuple[PowerUp, ...]
    total: int
    needed: int


@frozen
class Game:
    content: LostContent = field(repr=False, eq=False)
    cards: Mapping[str, Card] = field(repr=False, eq=False)
    age: int
    damage: int
    turn: int = 0
    rolls: int = 0
    # Top first. Planar Drift has shown the first `known` of them.
    deck: tuple[str, ...] = ()
    known: int = 0
    slots: tuple[FaceDown | None, ...] = (None, None)
    lost: tuple[str, ...] = ()
    graveyard: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    # Face up and not yet in any pile, the innermost last.
    resolving: tuple[str, ...] = ()
    recruit: Aboard | None = None
    tools: tuple[Fitted, ...] = ()
    artifacts: tuple[str, ...] = ()
    homelinks: tuple[str, ...] = ()
    battle: Battle | None = None
    last_roll: LastRoll | None = None
    agenda: tuple[Task, ...] = ()
    ending: Ending | None = None

    def card(self, card: str, kind: type[Kind]) -> Kind:
        found = self.cards[card]
        assert isinstance(found, kind)
        return found

    def name(self, card: str) -> str:
        return self.cards[card].name

    @property
    def fight(self) -> Battle:
        assert self.battle is not None
        return self.battle

    @property
    def enemy(self) -> Enemy:
        return self.card(self.fight.enemy, Enemy)

    @property
    def recruit_card(self) -> Recruit | None:
        return self.card(self.recruit.card, Recruit) if self.recruit else None

    @property
    def tool_cards(self) -> list[Tool]:
        return [self.card(tool.card, Tool) for tool in self.tools]

    @property
    def artifact_cards(self) -> list[Artifact]:
        return [self.card(artifact, Artifact) for artifact in self.artifacts]

    @property
    def activated(self) -> tuple[Symbol, ...]:
        linked = {self.card(homelink, Homelink).colour for homelink in self.homelinks}
        linked &= {artifact.colour for artifact in self.artifact_cards}
        return tuple(colour for colour in SYMBOLS if colour in linked)

    @property
    def filled_slots(self) -> tuple[int, ...]:
        return tuple(number for number, slot in enumerate(self.slots) if slot)

    @property
    def shield(self) -> int:
        return sum(tool.health or 0 for tool in self.tools)

    @property
    def hull(self) -> int:
        """The damage that would reach the skull."""
        return self.content.ship.skull - self.damage

    @property
    def years_left(self) -> int:
        return self.content.pilot.skull - self.age


def blank(content: LostContent) -> Game:
    return Game(content, content.by_id(), content.pilot.start, content.ship.start)


def without(cards: tuple[str, ...], card: str) -> tuple[str, ...]:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


class LostEvent(Event):
    __slots__ = ()

    @abstractmethod
    def apply(self, game: Game) -> Game: ...


def evolve_game(game: Game, event: Event) -> Game:
    assert isinstance(event, LostEvent)
    return event.apply(game)


class LostTurn(Turn[Game]):
    """Works on its own copy of the agenda, which one event records when the game next waits."""

    def __init__(self, game: Game, chance: Chance) -> None:
        super().__init__(game, evolve_game, chance)
        self.agenda = list(game.agenda)

    def next(self, *tasks: Task) -> None:
        """Puts these, in this order, before all that is waiting."""
        self.agenda[:0] = tasks

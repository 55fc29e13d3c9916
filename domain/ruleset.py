"""The protocol that every game implements. All of it is pure."""

import inspect
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

from attrs import asdict

from domain.chance import Chance
from domain.evolving import frozen
from domain.ranges import commands_in
from domain.shapes import Sparse, Tagged

if TYPE_CHECKING:
    from domain.campaign.rules import AnyCampaignRules, CampaignShapes

Options = TypeVar("Options")
State = TypeVar("State")
View = TypeVar("View")
Content = TypeVar("Content")


class Refusal(Exception):
    """A command against the rules. Clients depend on `code`; `detail` is a sentence for the player."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail

    def __reduce__(self) -> tuple[object, ...]:
        # Subclasses take other arguments, so unpickling must not call `__init__`.
        return _blank_refusal, (type(self), self.args), vars(self)


def _blank_refusal(cls: type[Refusal], args: tuple[object, ...]) -> Refusal:
    return cls.__new__(cls, *args)


class WrongMoment(Refusal):
    """A command that could be legal, but not from this seat or not now."""


class BrokenData(Exception):
    """An installed data file has faults, so its game cannot be loaded. The message is safe in a terminal."""

    def __init__(self, file: str, faults: Sequence[str]) -> None:
        super().__init__(file, faults)
        self.file = file
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(printable(f"{self.file}: {fault}") for fault in self.faults)


def printable(text: str) -> str:
    """Escapes each character that a terminal could take as a command."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Command(Tagged, Sparse):
    __slots__ = ()


class Event(Tagged):
    __slots__ = ()
    # True for a draw, a roll or an opened bid: taking it back needs the other players' consent.
    reveals: ClassVar[bool] = False


class Offer(Tagged):
    """Something that a seat may do now. Each subclass declares both fields, with its own command type."""

    __slots__ = ()
    text: str
    example: Command


@frozen
class Secret(Command):
    """Stands for a command that this viewer may not know yet, whatever it was."""

    tag = "secret"


@frozen
class Viewer:
    seat: int | None = None
    # Only ever set for a finished game.
    reveal: bool = False

    def knows(self, seat: int) -> bool:
        """Whether this viewer may see that seat's secrets."""
        return self.reveal or self.seat == seat


SPECTATOR = Viewer()


@frozen
class Placing:
    seat: int
    place: int
    """From 1. Tied seats share a place."""
    won: bool
    score: int
    tiebreak: tuple[int, ...]
    """The figures that settle equal scores, in the order that they count; more is better."""
    resigned: bool = False


@frozen
class Outcome:
    ranking: tuple[Placing, ...]


def rank(scores: Mapping[int, tuple[int, ...]]) -> Outcome:
    """Ranks seats by their score and then their tiebreaks. Tied seats share a place (1, 1, 3)."""
    if not isinstance(scores, Mapping) or not all(
        isinstance(each, tuple) and each for each in scores.values()
    ):
        raise TypeError("`rank` takes a dict from each seat to a tuple, such as {0: (12,), 1: (9,)}.")
    placings = []
    for seat in sorted(scores, key=lambda seat: scores[seat], reverse=True):
        place = 1 + sum(other > scores[seat] for other in scores.values())
        placings.append(Placing(seat, place, place == 1, scores[seat][0], scores[seat][1:]))
    return Outcome(tuple(placings))


@frozen
class Advice:
    command: Command
    reason: str


@frozen
class Situation(Generic[View, Content]):
    """A bot's input: what a client of that seat could fetch, and its own source of chance."""

    seat: int
    view: View
    offers: tuple[Offer, ...]
    content: Content
    chance: Chance


@frozen
class Bot:
    name: str
    description: str
    think: Callable[[Situation[Any, Any]], Advice]


@frozen
class NoContent:
    """For a ruleset that has no cards, maps or tables to publish."""


@frozen
class EventCount:
    event: str
    count: int


@frozen
class EventStats:
    """For a ruleset that defines no stats: how often each type of event occurred."""

    events: tuple[EventCount, ...]


@frozen
class Shapes:
    """A ruleset's attrs types. In OpenAPI, each is named after its class, prefixed by its game."""

    options: type
    commands: tuple[type[Command], ...]
    events: tuple[type[Event], ...]
    offers: tuple[type[Offer], ...]
    view: type
    preview: type | None = None
    content: type = NoContent
    """What never changes in one game."""
    catalogue: type = NoContent
    """All of the ruleset's content, before any option is chosen."""
    stats: type = EventStats
    """Each field is a table: a tuple of flat rows. The first is the default for CSV."""
    standing_orders: tuple[type[Tagged], ...] = ()
    campaign: "CampaignShapes | None" = None

    def part(self, name: str) -> Any:
        """The shape that a `Part` names, such as `view` or `campaign.view`. None if there is none."""
        shape: Any = self
        for step in name.split("."):
            shape = shape and getattr(shape, step)
        return shape


def _play_at_random(situation: Situation[Any, Any]) -> Advice:
    offer = situation.chance.pick("random", situation.offers)
    return Advice(situation.chance.pick("number", commands_in(offer)), "Chosen at random.")


class Ruleset(ABC, Generic[Options, State, View, Content]):
    """A game's rules. Eight methods are required, and `domain.capabilities` has optional mixins."""

    id: str
    name: str
    min_seats: int
    max_seats: int
    shapes: Shapes
    version: int = 1
    """The rules version of new games. Each game keeps the one that it was created with."""
    bots: Mapping[str, Bot] = {"random": Bot("Random", "Picks any legal move.", _play_at_random)}
    stand_in: str = "random"
    """The bot that moves for a seat that has resigned or run out of time. Old records' audits depend on it."""
    campaign: "AnyCampaignRules | None" = None
    """The rules that link its games, if it has any. `shapes.campaign` has their types."""
    tiebreaks: tuple[str, ...] = ()
    """What each figure of a `Placing.tiebreak` is, for the log: "money, ${} to ${}" gets the two seats' figures."""
    menu_order: int = 100
    """Lists of rulesets are sorted by this, and then by id."""

    @property
    def adviser(self) -> str:
        """The bot that gives advice by default. A ruleset may set it like `stand_in`."""
        return self.stand_in

    # Required.

    @abstractmethod
    def blank(self, options: Options, seats: int, version: int) -> State:
        """The state before any event. Raises `Refusal` if content that the options name is not installed."""

    @abstractmethod
    def setup(self, state: State, chance: Chance) -> Sequence[Event]:
        """The events that start the game, such as the deal."""

    @abstractmethod
    def decide(self, state: State, seat: int, command: Command, chance: Chance) -> Sequence[Event]:
        """The decision's events and those of every automatic step after it. Raises `Refusal`."""

    @abstractmethod
    def evolve(self, state: State, event: Event) -> State:
        """The state after an event. It checks no rule, draws no chance and never changes `state`."""

    @abstractmethod
    def waiting_on(self, state: State) -> tuple[int, ...]:
        """The seats that must move. A seat with only any-time abilities is not among them."""

    @abstractmethod
    def offers(self, state: State, seat: int) -> tuple[Offer, ...]:
        """Everything that the seat may do now."""

    @abstractmethod
    def view(self, state: State, viewer: Viewer) -> View:
        """The part of the state that the viewer may know."""

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None:
        """None until the game has ended."""

    # Options.

    def why_not_seats(self, seats: int) -> str | None:
        """Explains a refused seat count that players of the real game would expect to work."""
        return None

    def settle(self, options: Options, seats: int, version: int) -> Options:
        """Checks a new game's options, and adds the content that it must keep. Raises `Refusal`."""
        return options

    def shown_options(self, options: Options, over: bool) -> Options:
        """The options without anything secret or bulky."""
        return options

    def arranged(self, options: Options) -> bool:
        """Whether the options fix chance, or let the host influence the result in another way."""
        return False

    # Secrets.

    def redact(self, event: Event, viewer: Viewer) -> Event:
        """The event as that viewer may know it. Its presence and its type are public."""
        return event

    def is_secret(self, command: Command, events: Sequence[Event]) -> bool:
        """Whether only the seat that sent this command may know it before the game ends."""
        return False

    # Moves.

    def moves(self, offers: Sequence[Offer]) -> Sequence[Command]:
        """Complete legal commands, at least one for each offer."""
        return [command for offer in offers for command in commands_in(offer)]

    def moves_in(self, state: State, seat: int) -> Sequence[Command]:
        """Like `moves`, for a game whose offers alone cannot tell. It must use nothing that the seat cannot see."""
        return self.moves(self.offers(state, seat))

    def plain_move(self, offers: Sequence[Offer]) -> Command:
        """What is played when a bot fails. It must bring the game nearer to its end."""
        return offers[0].example

    def random_move(self, situation: Situation[View, Content]) -> Command:
        """What the arena's `random` opponent plays. It must be legal."""
        return situation.chance.pick("random", situation.offers).example

    def preview(self, view: View, content: Content, seat: int, command: Command) -> object:
        """What a command would cost, or its `Refusal`. It is given no state, so it cannot leak."""
        raise Refusal("no_preview", f"{self.name} gives no previews.")

    def imagine(self, view: View, content: Content, seat: int | None, chance: Chance) -> State:
        """A state that fits the seat's view, or a spectator's, with whatever the view hides drawn from `chance`."""
        raise Refusal("cannot_imagine", f"{self.name} has no method `imagine`.")

    # What people read.

    def content(self, state: State) -> Content:
        """The game's public, fixed data, such as its map. It never changes after setup, and must work before it too."""
        return cast(Content, NoContent())

    def catalogue(self) -> object:
        """All of the ruleset's maps, cards and tables, whatever the options."""
        return NoContent()

    def rules_text(self) -> str:
        """The rules, in Markdown. By default the class's docstring."""
        return f"# {self.name}\n\n{inspect.cleandoc(type(self).__doc__ or '')}\n"

    def rules_without_spoilers(self) -> str:
        """The rules without what a campaign has to unlock."""
        return self.rules_text()

    def warnings(self, state: State) -> tuple[str, ...]:
        """A sentence for each thing that the game's options allow, but that its host may not have meant."""
        return ()

    def progress(self, state: State) -> int | None:
        """How far the game has got, in thousandths. If None, it is guessed from the number of moves.

        This and `standings` are public and are worked out after every move, so they must use no secret and be quick.
        """
        return None

    def standings(self, state: State) -> tuple[int, ...] | None:
        """Each seat's running score. If None, all are zero until the outcome gives the final ones."""
        return None

    def narrate(self, event: Event, names: Sequence[str], content: Content) -> str:
        """One sentence about a redacted event."""
        return f"{event.tag.replace('_', ' ').capitalize()}."

    def describe(self, view: View, names: Sequence[str], content: Content) -> list[str]:
        """The view as lines of text, for a terminal."""
        return [f"{name}: {value}" for name, value in asdict(cast(Any, view)).items()]

    def stats(self, steps: Sequence[tuple[Sequence[Event], View]], content: Content) -> object:
        """The game's statistics.

        `steps` has the setup and each decision that was not undone, as its redacted events and a spectator's view.
        """
        counts = Counter(event.tag for events, _ in steps for event in events)
        return EventStats(tuple(EventCount(*each) for each in sorted(counts.items())))


AnyRuleset = Ruleset[Any, Any, Any, Any]
Rulesets = Mapping[str, AnyRuleset]

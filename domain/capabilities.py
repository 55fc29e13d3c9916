"""Optional parts of a ruleset. A ruleset that has one inherits from its class."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from domain.evolving import frozen
from domain.ruleset import Command, Content, Event, Offer, Situation, State, View
from domain.shapes import Tagged


class WithMaps(ABC):
    @abstractmethod
    def check_map(self, file_name: str, data: bytes) -> Sequence[str]:
        """Every fault that a map file would have if it were installed under that name."""


class WithContentFile(ABC):
    """Has an option `content`, with which an owner of the real game replaces our stand-in cards."""

    @abstractmethod
    def content_file(self) -> str:
        """The TOML file that ships with the game. Parsing it gives exactly the JSON of the `content` option.

        If the option is absent, `settle` fills it in from this file. Otherwise `settle` checks it, and refuses with one
        line for each fault.
        """


class WithStandingOrders(ABC, Generic[State]):
    """Takes private instructions, of the types in `shapes.standing_orders`, which the server plays."""

    @abstractmethod
    def order_scope(self, state: State, seat: int) -> str | None:
        """An id for what an order given now would apply to, such as one auction. Orders lapse when the id changes."""

    @abstractmethod
    def follow_order(self, order: Tagged, offers: Sequence[Offer]) -> Command:
        """The command that carries out the order."""


@frozen
class Habit:
    """A statistic from one game. The arena averages the habits of the same name for each bot."""

    name: str
    value: float
    seat: int | None = None
    """None for a statistic of the whole game, such as its number of rounds."""


class WithHabits(ABC, Generic[State]):
    @abstractmethod
    def habits(self, steps: Sequence[tuple[Sequence[Event], State]]) -> Sequence[Habit]:
        """How each seat played a finished game, from the events and the state after each step."""


class WithChances(ABC, Generic[View, Content]):
    """Estimates who will win. That gives spectators live chances, and a finished game its analysis."""

    analyst: str
    """The bot whose judgement the chances, and any verdicts on moves, rest on."""
    analyst_version: int = 1
    """Stored with each analysis. Raise it with any change that alters one."""

    @abstractmethod
    def chances(self, view: View, content: Content) -> tuple[int, ...]:
        """Each seat's chance of winning an unfinished game, in thousandths, from a spectator's view.

        With several seats they sum to 1,000. It is called for live games, so it should take about a millisecond.
        """


@frozen
class Mistake:
    loss: int
    """In thousandths of the seat's prospects. Above zero."""
    better: Command
    reason: str


class WithJudge(WithChances[View, Content], Generic[State, View, Content]):
    """Also says what a decision cost, which gives an analysis its moments."""

    @abstractmethod
    def judge(self, situation: Situation[View, Content], command: Command) -> Mistake | None:
        """None unless another move was clearly better. It should take well under a second."""

    def series(self, state: State, command: Command) -> str | None:
        """An id shared by moves that amount to one decision, such as raises. Only a seat's last one is judged."""
        return None

"""A log in memory, with the state at every version."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, Protocol, TypeVar, cast

from domain.campaign.campaign import Campaign, CampaignEntry
from domain.evolving import frozen
from domain.ruleset import Refusal
from domain.table.entry import Entry
from domain.table.table import Seat, Table
from domain.table.undo import AnswerUndo, AskUndo, Undo
from domain.tournament.events import TournamentEntry
from domain.tournament.tournament import Tournament
from projections.labels import labels_of

State = TypeVar("State")
LogEntry = TypeVar("LogEntry")


@frozen(eq=False)
class Step(Generic[State, LogEntry]):
    """An entry, its hash, and the state after it."""

    entry: LogEntry
    hash: str
    state: State


GameStep = Step[Table, Entry]
CampaignStep = Step[Campaign, CampaignEntry]
TournamentStep = Step[Tournament, TournamentEntry]


class Named(Protocol):
    """Someone who takes part in a log under a name, such as a seat's holder."""

    @property
    def player(self) -> str | None: ...
    @property
    def name(self) -> str: ...


class History(Generic[State, LogEntry]):
    """Append-only. States share whatever an entry leaves alone, so keeping all of them is cheap."""

    def __init__(self, steps: Iterable[Step[State, LogEntry]] = ()) -> None:
        self._steps: list[Step[State, LogEntry]] = []
        self._people: dict[tuple[str | None, str], Named] = {}
        # The version up to which `_people` is filled in, and the seats at that version.
        self._people_as_of: tuple[int, object] = 0, None
        for step in steps:
            self.append(step)

    @property
    def version(self) -> int:
        return len(self._steps)

    @property
    def last(self) -> Step[State, LogEntry]:
        return self._steps[-1]

    def step(self, version: int) -> Step[State, LogEntry]:
        return self._steps[version - 1]

    def at(self, version: int) -> State:
        return self._steps[version - 1].state

    def entry(self, version: int) -> LogEntry:
        return self._steps[version - 1].entry

    def hash(self, version: int) -> str:
        """Empty for version 0, which is how the chain begins."""
        return self._steps[version - 1].hash if version else ""

    def append(self, step: Step[State, LogEntry]) -> None:
        self._steps.append(step)

    def people(self) -> Iterable[Named]:
        """Everyone who has had a seat at any version, under each name that they had."""
        version, seats = self._people_as_of
        for step in self._steps[version:]:
            if (newer := cast(Any, step.state).seats) is not seats:
                seats = newer
                self._people |= {(each.player, each.name): each for each in newer}
        self._people_as_of = len(self._steps), seats
        return self._people.values()


CampaignHistory = History[Campaign, CampaignEntry]
TournamentHistory = History[Tournament, TournamentEntry]


class GameHistory(History[Table, Entry]):
    def __init__(
        self, steps: Iterable[GameStep] = (), on_content: Callable[[object], None] | None = None
    ) -> None:
        """`on_content` is given the game's content when that is first made."""
        self._on_content = on_content
        self._contents: dict[bool, Any] = {}
        # For each version that was undone, the version of the undo.
        self.undone_by: dict[int, int] = {}
        self.undos = 0
        self._labels: tuple[tuple[Seat, ...], tuple[str, ...]] = (), ()
        super().__init__(steps)

    @property
    def table(self) -> Table:
        return self._steps[-1].state

    def empty_copy(self) -> "GameHistory":
        """A history with no steps yet, which shares this one's content."""
        copy = GameHistory(on_content=self._on_content)
        copy._contents = self._contents
        return copy

    def append(self, step: GameStep) -> None:
        if isinstance(step.entry.command, Undo):
            self._mark_undone(self.at(step.entry.command.to), step.entry.version)
        self._steps.append(step)

    def _mark_undone(self, target: Table, undo: int) -> None:
        """Marks the entries that going to `target` takes back, and unmarks those that it brings back."""
        self.undos += 1
        here: Table | None = self.table
        there: Table | None = target
        while here and there and here.version != there.version:
            if there.version > here.version:
                self.undone_by.pop(there.version, None)
                there = there.previous
                continue
            # An undo leaves pauses, proposals and the seats of a copy as they are.
            if here.decision or isinstance(self.entry(here.version).command, Undo | AskUndo | AnswerUndo):
                self.undone_by[here.version] = undo
            here = here.previous

    def labels(self, table: Table) -> tuple[str, ...]:
        # Moves leave the same tuple of seats in place, which is cheaper to recognise than to hash.
        if self._labels[0] is not table.seats:
            self._labels = table.seats, labels_of(table.seats)
        return self._labels[1]

    def content(self, table: Table) -> Any:
        if table.dealt not in self._contents:
            self._contents[table.dealt] = table.ruleset.content(table.state)
            if self._on_content:
                self._on_content(self._contents[table.dealt])
        return self._contents[table.dealt]


def require_version(kind: str, newest: int, version: int) -> None:
    if not 1 <= version <= newest:
        raise Refusal("unknown_version", f"This {kind} has versions 1 to {newest}, and no version {version}.")

"""A log in memory, with the state at every version."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Generic, TypeVar

from domain.campaign.campaign import Campaign, CampaignEntry
from domain.evolving import frozen
from domain.ruleset import Refusal
from domain.table.entry import Entry
from domain.table.table import Table
from domain.table.undo import Undo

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


class History(Generic[State, LogEntry]):
    """Append-only. States share whatever an entry leaves alone, so keeping all of them is cheap."""

    def __init__(self, steps: Iterable[Step[State, LogEntry]] = ()) -> None:
        self._steps: list[Step[State, LogEntry]] = []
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


CampaignHistory = History[Campaign, CampaignEntry]


class GameHistory(History[Table, Entry]):
    def __init__(self, steps: Iterable[GameStep] = ()) -> None:
        self._contents: dict[bool, Any] = {}
        # For each version that was undone, the version of the undo.
        self.undone_by: dict[int, int] = {}
        super().__init__(steps)

    @property
    def table(self) -> Table:
        return self._steps[-1].state

    def append(self, step: GameStep) -> None:
        if isinstance(step.entry.command, Undo):
            to = step.entry.command.to
            for undone in takewhile(lambda earlier: earlier.version > to, self.table.standing()):
                self.undone_by[undone.version] = step.entry.version
        self._steps.append(step)

    def content(self, table: Table) -> Any:
        if table.dealt not in self._contents:
            self._contents[table.dealt] = table.ruleset.content(table.state)
        return self._contents[table.dealt]


def require_version(kind: str, newest: int, version: int) -> None:
    if not 1 <= version <= newest:
        raise Refusal("unknown_version", f"This {kind} has versions 1 to {newest}, and no version {version}.")

"""Each seat's figures round by round, as tables."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

import attrs

from domain.ruleset import SPECTATOR, AnyRuleset, Event
from domain.table.results import as_shown
from domain.table.table import TableEvent
from projections.csv_text import csv_lines
from projections.history import GameHistory


def steps_of(history: GameHistory) -> Iterator[tuple[Sequence[Event], Any]]:
    """What a spectator has seen of each move that still stands: its events, and the view after it."""
    ruleset = history.table.ruleset
    for table in reversed(list(history.table.standing())):
        events = [event for event in history.entry(table.version).events if not isinstance(event, TableEvent)]
        if events:
            seen = [ruleset.redact(event, SPECTATOR) for event in events]
            view = ruleset.view(table.state, SPECTATOR)
            if table.status == "finished":
                seen, view = [as_shown(event, table) for event in seen], as_shown(view, table)
            yield seen, view


def stats_of(history: GameHistory, steps: Sequence[tuple[Sequence[Event], Any]] | None = None) -> Any:
    """`steps` is for a caller that has collected `steps_of` itself, with pauses."""
    steps = list(steps_of(history)) if steps is None else steps
    return history.table.ruleset.stats(steps, history.content(history.table))


def table_names(ruleset: AnyRuleset) -> list[str]:
    return [field.name for field in attrs.fields(ruleset.shapes.stats)]


def as_csv(stats: Any, name: str, seats: Sequence[str]) -> str:
    """The table `name` of the stats, as CSV. `seats` holds the seats' names."""
    row_type = get_args(attrs.fields_dict(type(stats))[name].type)[0]
    columns = [field.name for field in attrs.fields(row_type)]
    if "seat" in columns:
        columns.insert(columns.index("seat") + 1, "seat_name")

    def cells_of(row: Any) -> Iterator[object]:
        cells = attrs.asdict(row)
        if cells.get("seat") is not None:
            cells["seat_name"] = seats[cells["seat"]]
        return map(cells.get, columns)

    return "".join(csv_lines(columns, map(cells_of, getattr(stats, name))))

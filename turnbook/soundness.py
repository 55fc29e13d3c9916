"""What a ruleset says of a game in the lists that all games share. One wrong value there would break them for all."""

from collections.abc import Iterator
from typing import Any

from domain.data.reading import LARGEST_INTEGER
from domain.ruleset import Outcome
from domain.table.table import Table


def faults_at(table: Table) -> Iterator[str]:
    """A sentence for each fault, which says how to mend it. Raises whatever the ruleset does."""
    ruleset, state, seats = table.ruleset, table.state, range(len(table.seats))
    warnings: object = ruleset.warnings(state)
    if not isinstance(warnings, tuple | list) or not all(isinstance(each, str) for each in warnings):
        yield "`warnings` must return a tuple of sentences."
    if not table.dealt:
        return
    waiting_on = table.waiting_on
    if not _are_whole(waiting_on) or sorted(waiting_on) != [seat for seat in seats if seat in waiting_on]:
        yield f"`waiting_on` must return a tuple of different seats, from 0 to {seats[-1]}."
    if (scores := ruleset.standings(state)) is not None and not (
        _are_whole(scores) and len(scores) == len(seats)
    ):
        yield "`standings` must return a tuple with an int for each seat."
    if (progress := ruleset.progress(state)) is not None and not _are_whole([progress]):
        yield "`progress` must return an int, in thousandths."
    if (outcome := ruleset.outcome(state)) is not None:
        yield from _in_outcome(outcome, seats)


def _in_outcome(outcome: object, seats: range) -> Iterator[str]:
    if not isinstance(outcome, Outcome):
        yield "`outcome` must return None, or the result of `rank`."
    elif not all(_are_whole([each.seat, each.place, each.score, *each.tiebreak]) for each in outcome.ranking):
        yield f"`outcome` must give each score and tiebreak as an int within ±{LARGEST_INTEGER:,}."
    elif sorted(each.seat for each in outcome.ranking) != list(seats):
        yield "`outcome` must rank every seat once. Give `rank` a score for each."


def _are_whole(numbers: Any) -> bool:
    return isinstance(numbers, tuple | list) and all(
        type(each) is int and abs(each) <= LARGEST_INTEGER for each in numbers
    )

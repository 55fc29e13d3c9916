"""Finished games as rows to learn from. docs/training.md describes them."""

from collections.abc import Iterator, Mapping
from typing import Any

from domain.ruleset import Viewer, WrongMoment
from projections.history import GameHistory
from turnbook import arguments
from turnbook.codec import dump
from turnbook.records.audit import audit
from turnbook.records.formats import Record
from turnbook.registry import installed


def rows(record: Mapping[str, Any] | bytes | Record) -> Iterator[dict[str, Any]]:
    """A row for each move that was not undone. Raises `Refusal` at once for an invalid or unfinished record."""
    verdict, history = audit(record if isinstance(record, Record) else arguments.record(record), installed())
    verdict.require_valid()
    if history.table.status != "finished":
        raise WrongMoment("game_not_finished", "Only a finished game has an outcome to learn from.")
    return _rows(history)


def _rows(history: GameHistory) -> Iterator[dict[str, Any]]:
    last, outcome = history.table, history.table.outcome()
    assert outcome is not None
    placings = {placing.seat: placing for placing in outcome.ranking}
    for table in reversed(list(last.standing())):
        if table.decision:
            before, seat = history.at(table.version - 1), table.decision.seat
            yield {
                "game": last.setup.game,
                "hash": history.last.hash,
                "ruleset": last.ruleset.id,
                "version": table.version,
                "seat": seat,
                "name": table.seats[seat].name,
                "by": table.decision.by,
                "view": dump(last.ruleset.view(before.state, Viewer(seat))),
                "offers": dump(before.offers(seat)),
                "command": dump(history.entry(table.version).command),
                "outcome": dump(placings[seat]),
            }

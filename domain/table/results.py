"""One result for each game: claiming the win, and correcting a ruleset's ranking for resignations."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import attrs

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Event, Outcome, Placing, WrongMoment
from domain.table.entry import Entry
from domain.table.table import Table, TableCommand, TableEvent, require_started, with_resigned_last

T = TypeVar("T")


@frozen
class Claim(TableCommand):
    tag = "claim_win"


@frozen
class WinClaimed(TableEvent):
    tag = "win_claimed"
    seat: int

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(table, status="finished", claimed_by=self.seat, paused=False, undo_request=None)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"Every other seat has resigned, so {names[self.seat]} wins."


def last_standing(table: Table) -> int | None:
    """The only seat that has not resigned, if it had rivals."""
    if not table.resigned or len(table.resigned) != len(table.seats) - 1:
        return None
    return next(seat.seat for seat in table.seats if seat.seat not in table.resigned)


def claim(table: Table, seat: int) -> WinClaimed:
    require_started(table)
    if last_standing(table) != seat:
        raise WrongMoment("cannot_claim", "You can claim the win only when every other seat has resigned.")
    if table.ruleset.campaign and table.campaigns_named() and not table.settings.rated:
        detail = "A campaign carries over the final scores, so its games are played to the end or abandoned."
        raise WrongMoment("cannot_claim", detail)
    return WinClaimed(seat)


def ranking_fields(value: object) -> list[str]:
    """The fields of an event or a view that hold an `Outcome` or its ranking."""
    fields = attrs.fields(cast(Any, type(value))) if attrs.has(type(value)) else ()
    return [each.name for each in fields if _is_ranking(getattr(value, each.name))]


def corrected(value: T, played: Outcome, outcome: Outcome) -> T:
    """An event or a view, with the table's `outcome` wherever it holds the ranking that the ruleset `played` to."""
    changes: dict[str, object] = {}
    for name in ranking_fields(value):
        if getattr(value, name) == played:
            changes[name] = outcome
        elif getattr(value, name) == played.ranking:
            changes[name] = outcome.ranking
    return cast(T, attrs.evolve(cast(Any, value), **changes)) if changes else value


def as_shown(value: T, table: Table) -> T:
    """Corrects an event or a view of a finished game. Logs of table version 1 hold the ruleset's own ranking."""
    if table.resigned and (played := table.ruleset.outcome(table.state)):
        return corrected(value, played, with_resigned_last(played, table.resigned))
    return value


def as_logged(table: Table, events: Sequence[Event]) -> Sequence[Event]:
    """A move's events. If they end the game, any ranking in them has the resigned seats last."""
    if not any(map(ranking_fields, events)):
        return events
    state = table.state
    for event in events:
        state = table.ruleset.evolve(state, event)
    if (played := table.ruleset.outcome(state)) is None:
        return events
    return [corrected(event, played, with_resigned_last(played, table.resigned)) for event in events]


def seats_that_played(table: Table) -> tuple[int, ...]:
    """The seats whose own player or bot made a move. Moves by a clock or a stand-in do not count."""
    moves = {(each.decision.seat, each.decision.by) for each in table.standing() if each.decision}
    return tuple(
        seat.seat for seat in table.seats if (seat.seat, "player" if seat.player else "bot") in moves
    )


def _is_ranking(value: object) -> bool:
    return isinstance(value, Outcome) or (
        type(value) is tuple and bool(value) and isinstance(value[0], Placing)
    )

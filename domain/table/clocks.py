"""How moves, pauses and undos change the seats' clocks."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Final

from domain.evolving import evolve
from domain.table.entry import STANDING_ORDER, Entry
from domain.table.table import NO_TIME, Table

# Otherwise one player could end a rated game's pause while the others sleep, and win on time.
GRACE_SECONDS: Final = 24 * 3600


def after_move(table: Table, entry: Entry, waiting_on: tuple[int, ...]) -> Table:
    """Closes the decisions that this move ended, and charges their overtime to the seats' banks."""
    ended = [seat for seat in table.waiting_on if seat == entry.seat or seat not in waiting_on]
    banks, turn = list(table.banks), timedelta(seconds=table.settings.turn_seconds or 0)
    for seat in ended:
        if banks and table.seats[seat].human:
            overtime = max(table.time_used(seat, entry.time, entry.downtime_ms) - turn, NO_TIME)
            banks[seat] = max(banks[seat] - overtime, NO_TIME)
    spent = {seat: used for seat, used in table.spent.items() if seat not in ended}
    return evolve(table, banks=tuple(banks), spent=spent)


def after_pause(table: Table, entry: Entry, grace_seconds: int) -> Table:
    """Ends a pause. The clocks of all but the seat that ended it wait that long for their players."""
    until = entry.time + timedelta(seconds=grace_seconds)
    others = [seat.seat for seat in table.seats if seat.human and seat.seat != entry.seat]
    return evolve(table, paused=False, grace=dict.fromkeys(others, until) if grace_seconds else {})


def with_grace(table: Table, entry: Entry) -> Table:
    """Holds back the clock of each seat whose player has not moved since the pause. `table` is after the entry."""
    back = entry.seat if table.decision and entry.via != STANDING_ORDER else None
    grace = {seat: until for seat, until in table.grace.items() if seat != back and until > entry.time}
    since = tuple(grace.get(seat, began) for seat, began in enumerate(table.since))
    return evolve(table, grace=grace, since=since)


def after_undo(table: Table, then: Table, moves: Sequence[Table], entry: Entry, consented: bool) -> Table:
    """Gives each seat that `then` waited for the time that it had when it moved.

    `moves` are the tables after each move that is taken back, oldest first.
    """
    since, spent = list(table.since), {}
    for seat in table.ruleset.waiting_on(then.state):
        ending = next((each for each in moves if _ends_decision(each, seat)), None)
        if ending is None:
            # The seat has been deciding all along, so its clock runs on.
            spent[seat] = table.spent.get(seat, NO_TIME)
        else:
            since[seat], spent[seat] = entry.time, _time_used_before(ending, seat, table, consented)
    return evolve(table, since=tuple(since), spent=spent)


def after_undo_in_version_1(table: Table, then: Table, entry: Entry, consented: bool) -> Table:
    """Table version 1 brings back the old deadlines. With consent, one that has passed becomes the running one."""
    since = then.since
    if consented and (seconds := table.settings.turn_seconds):
        running = min(table.since[seat] for seat in table.waiting_on)
        expired = entry.time - timedelta(seconds=seconds)
        since = tuple(began if began > expired else max(began, running) for began in since)
    return evolve(table, since=since)


def _ends_decision(after: Table, seat: int) -> bool:
    assert after.decision is not None
    return after.decision.seat == seat or seat not in after.waiting_on


def _time_used_before(after: Table, seat: int, now: Table, consented: bool) -> timedelta:
    before, move = after.previous, after.decision
    assert before is not None
    assert move is not None
    if before.setup is not now.setup or not now.settings.turn_seconds:
        # The move was copied from a game with its own clock, or there is no clock and the seat is not idle.
        return NO_TIME
    used = before.time_used(seat, move.time, move.downtime_ms)
    # A seat whose time had run out would lose the move again at once, so with consent it gets a new turn.
    return NO_TIME if consented and used >= before.time_allowed(seat) else used

"""Deciding what an action adds to the log, and folding entries into a table."""

from collections.abc import Sequence
from typing import Final

from domain.chance import Chance
from domain.evolving import evolve
from domain.ruleset import AnyRuleset, Event, Refusal, WrongMoment
from domain.table import founding, seating, undo
from domain.table.entry import Action, Entry
from domain.table.founding import Create, Fork, GameCopied, GameCreated, Import
from domain.table.table import Decision, Table, TableCommand, TableEvent, require_playing

TABLE_COMMANDS: Final[tuple[type[TableCommand], ...]] = (
    *(Create, Import, Fork),
    *(seating.Join, seating.Resign, seating.Abandon),
    *(undo.Undo, undo.AskUndo, undo.AnswerUndo),
)
TABLE_EVENTS: Final[tuple[type[TableEvent], ...]] = (
    *(GameCreated, GameCopied),
    *(seating.SeatTaken, seating.SeatFreed, seating.GameStarted, seating.SeatResigned, seating.GameAbandoned),
    *(undo.Undone, undo.UndoRequested, undo.UndoAnswered),
)


def create(ruleset: AnyRuleset, action: Action, created: GameCreated) -> Entry:
    """A game's first entry. If no seat is open, it also starts the game."""
    _require_player(action, seated=False)
    founding.require_creatable(ruleset, created)
    entry = _entry(0, action, [created])
    return _started_if_full(founding.empty_table(ruleset, created, entry), entry)


def copy(table: Table, action: Action, copied: GameCopied) -> Entry:
    """The entry that turns copied entries into a new game, by import or fork."""
    _require_player(action, seated=False)
    founding.require_copyable(table, copied)
    return _started_if_full(table, _entry(table.version, action, [copied]))


def decide(table: Table, action: Action) -> Entry:
    """The entry that an action adds, or its `Refusal`. The caller checks who holds the seat."""
    command, seat = action.command, action.seat
    if isinstance(command, seating.Abandon):
        _require_player(action, seated=False)
        return _entry(table.version, action, [seating.abandon(table)])
    if seat is None:
        raise Refusal("unknown_seat", f'"{command.tag}" needs a seat.')
    if isinstance(command, seating.Join):
        _require_player(action, seated=True)
        return _started_if_full(table, _entry(table.version, action, [seating.join(table, seat, command)]))
    _require_actor(table, seat, action)
    chance = Chance(table.setup.chance_seed, table.draws)
    events: Sequence[Event]
    match command:
        case seating.Resign():
            events = [seating.resign(table, seat, timed_out=action.by == "system")]
        case undo.Undo(to):
            events = [undo.undo(table, seat, to, agreed=action.by == "system")]
        case undo.AskUndo(to):
            events = [undo.ask(table, seat, to)]
        case undo.AnswerUndo():
            events = [undo.answer(table, seat, command)]
        case TableCommand():
            raise Refusal("invalid_command", f'"{command.tag}" cannot be asked of a game in progress.')
        case _:
            require_playing(table)
            events = table.ruleset.decide(table.state, seat, command, chance)
    return _entry(table.version, action, events, chance)


def follow_up(table: Table) -> tuple[int, TableCommand] | None:
    """The seat and command of an entry that must come next: an agreed undo, or a resignation on time."""
    if table.status != "playing":
        return None
    if (request := table.undo_request) and not request.waiting_on:
        return request.seat, undo.Undo(request.to)
    for seat in table.seats:
        if seat.human and table.timeouts[seat.seat] >= seating.TIMEOUTS_TO_RESIGN:
            return seat.seat, seating.Resign()
    return None


def fold_first(ruleset: AnyRuleset, entry: Entry) -> Table:
    """The table after a log's first entry."""
    assert isinstance(entry.events[0], GameCreated)
    return fold(founding.empty_table(ruleset, entry.events[0], entry), entry)


def fold(table: Table, entry: Entry) -> Table:
    """The table after an entry. Like a ruleset's `evolve`, it checks nothing."""
    ruleset, state = table.ruleset, table.state
    mover = None if isinstance(entry.command, TableCommand) else entry.seat
    previous = table if table.version else None
    for event in entry.events:
        if mover is None and isinstance(event, TableEvent):
            # Table events go through `previous`, because an undo replaces it.
            table = event.apply(evolve(table, previous=previous), entry)
            state, previous = table.state, table.previous
        else:
            state = ruleset.evolve(state, event)

    status = table.status
    if table.dealt and ruleset.outcome(state) is not None:
        status = "finished"
    waiting_on = ruleset.waiting_on(state) if status == "playing" else ()
    prompts, since, timeouts = list(table.prompts), list(table.since), list(table.timeouts)
    for seat in range(len(table.seats)):
        if seat == mover or (seat in waiting_on and seat not in table.waiting_on):
            prompts[seat], since[seat] = entry.version, entry.time
    decision, decisions = None, list(table.decisions)
    if mover is not None:
        decision = Decision(mover, entry.by, any(event.reveals for event in entry.events))
        timeouts[mover] = timeouts[mover] + 1 if entry.by == "clock" else 0
        decisions[mover] += 1
    return evolve(
        table,
        version=entry.version,
        state=state,
        status=status,
        waiting_on=waiting_on,
        prompts=tuple(prompts),
        since=tuple(since),
        timeouts=tuple(timeouts),
        draws={**table.draws, **entry.chance} if entry.chance else table.draws,
        decision=decision,
        decisions=tuple(decisions),
        previous=previous,
        undo_request=None if decision else table.undo_request,
    )


def _entry(after: int, action: Action, events: Sequence[Event], chance: Chance | None = None) -> Entry:
    return Entry(
        *(action.time, action.seat, action.by, action.command, action.via, action.deadline),
        version=after + 1,
        events=tuple(events),
        chance=chance.advanced if chance and chance.advanced else None,
    )


def _started_if_full(table: Table, entry: Entry) -> Entry:
    (change,) = entry.events
    assert isinstance(change, TableEvent)
    table = change.apply(table, entry)
    if table.status != "waiting" or any(seat.open for seat in table.seats):
        return entry
    chance = Chance(table.setup.chance_seed, table.draws)
    dealing = () if table.dealt else table.ruleset.setup(table.state, chance)
    return _entry(entry.version - 1, entry, [change, seating.GameStarted(), *dealing], chance)


# The server always satisfies the two checks below. They exist so that an audit can catch a forged record.


def _require_player(action: Action, *, seated: bool) -> None:
    if action.by != "player" or (action.seat is not None) != seated:
        who = "a player, for a seat" if seated else "a player, for no seat"
        raise Refusal("invalid_command", f'"{action.command.tag}" is sent by {who}.')


def _require_actor(table: Table, seat: int, action: Action) -> None:
    if not 0 <= seat < len(table.seats):
        raise Refusal("unknown_seat", f"This game's seats are 0 to {len(table.seats) - 1}.")
    due, is_move = follow_up(table), not isinstance(action.command, TableCommand)
    if due or action.by == "system":
        allowed = action.by == "system" and due == (seat, action.command)
    elif action.by == "bot":
        allowed = is_move and table.seats[seat].bot is not None
    elif action.by == "clock":
        deadline, missed = table.deadline(seat), action.deadline
        allowed = (
            is_move and deadline is not None and missed is not None and deadline <= missed <= action.time
        )
    else:
        allowed = table.seats[seat].human
    if not allowed:
        raise WrongMoment("not_your_turn", f'Seat {seat} cannot act by "{action.by}" at this point.')

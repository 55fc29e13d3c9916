"""Deciding what an action adds to the log, and folding entries into a table."""

from collections.abc import Sequence
from typing import Final

from domain.chance import Chance
from domain.evolving import evolve
from domain.ruleset import AnyRuleset, Command, Event, Refusal, WrongMoment
from domain.table import clocks, founding, hosting, proposals, results, seating, undo
from domain.table.entry import Action, Entry
from domain.table.founding import Create, Fork, GameCopied, GameCreated, Import
from domain.table.table import Decision, Milestone, Table, TableCommand, TableEvent, require_playing
from domain.turn import Emitted

TABLE_COMMANDS: Final[tuple[type[TableCommand], ...]] = (
    *(Create, Import, Fork),
    *(seating.Join, seating.Resign, seating.Abandon),
    *(undo.Undo, undo.AskUndo, undo.AnswerUndo),
    *(hosting.Decline, hosting.Remove, hosting.Fill, seating.Return, results.Claim),
    *(proposals.Propose, proposals.AnswerProposal, proposals.Resume),
)
TABLE_EVENTS: Final[tuple[type[TableEvent], ...]] = (
    *(GameCreated, GameCopied),
    *(seating.SeatTaken, seating.SeatFreed, seating.GameStarted, seating.SeatResigned, seating.GameAbandoned),
    *(undo.Undone, undo.UndoRequested, undo.UndoAnswered),
    *(
        hosting.SeatDeclined,
        hosting.SeatCleared,
        hosting.SeatFilled,
        seating.SeatReturned,
        seating.SeatGivenUp,
        results.WinClaimed,
    ),
    *(proposals.ProposalMade, proposals.ProposalAnswered, proposals.GamePaused, proposals.GameResumed),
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
    if isinstance(action.command, TableCommand):
        return _decide_table_command(table, action)
    return _entry(table.version, action, *_decide_move(table, action))


def decide_and_fold(table: Table, action: Action) -> tuple[Entry, Table]:
    """The same as `decide` and then `fold`, but it keeps the state that the rules reached while deciding."""
    if isinstance(action.command, TableCommand):
        entry = _decide_table_command(table, action)
        return entry, fold(table, entry)
    events, chance = _decide_move(table, action)
    entry = _entry(table.version, action, events, chance)
    if isinstance(events, Emitted):
        return entry, _with_state(table, entry, events.state, action.seat, table)
    return entry, fold(table, entry)


def _decide_move(table: Table, action: Action) -> tuple[Sequence[Event], Chance]:
    seat = _require_actor(table, action)
    require_playing(table)
    chance = Chance(table.setup.chance_seed, table.draws)
    events = table.ruleset.decide(table.state, seat, action.command, chance)
    if table.resigned and table.setup.table_version > 1:
        events = results.as_logged(table, events)
    return events, chance


def _decide_table_command(table: Table, action: Action) -> Entry:
    command = action.command
    change: TableEvent
    match command:
        case seating.Abandon() if table.setup.tournament and (action.by, action.seat) == ("system", None):
            change = seating.abandon(table, called_off=True)
        case seating.Abandon():
            _require_player(action, seated=False)
            change = seating.abandon(table)
        case hosting.Remove():
            _require_player(action, seated=False)
            change = hosting.remove(table, command)
        case hosting.Fill():
            _require_player(action, seated=False)
            change = hosting.fill(table, command)
        case hosting.Decline():
            _require_player(action, seated=True)
            change = hosting.decline(table, _seat_of(action))
        case seating.Join():
            _require_player(action, seated=True)
            change = seating.join(table, _seat_of(action), command)
        case _:
            return _entry(table.version, action, _seats_events(table, _require_actor(table, action), action))
    return _started_if_full(table, _entry(table.version, action, [change]))


def _seats_events(table: Table, seat: int, action: Action) -> Sequence[Event]:
    match command := action.command:
        case seating.Resign():
            return [seating.resign(table, seat, action.by)]
        case seating.Return():
            return [seating.take_back(table, seat)]
        case results.Claim():
            return [results.claim(table, seat)]
        case undo.Undo(to):
            return [undo.undo(table, seat, to, agreed=action.by == "system")]
        case undo.AskUndo(to):
            return [undo.ask(table, seat, to)]
        case undo.AnswerUndo():
            return [undo.answer(table, seat, command)]
        case proposals.Propose():
            return proposals.propose(table, seat, command, action.time)
        case proposals.AnswerProposal():
            return proposals.answer(table, seat, command)
        case proposals.Resume():
            return [proposals.resume(table, seat)]
    raise Refusal("invalid_command", f'"{command.tag}" cannot be asked of a game in progress.')


def follow_up(table: Table) -> tuple[int, TableCommand] | None:
    """The seat and command of an entry that must come next: an agreed undo, a resignation on time, or a rated win."""
    if table.status != "playing":
        return None
    if (request := table.undo_request) and not request.waiting_on:
        return request.seat, undo.Undo(request.to)
    for seat in table.seats if any(table.timeouts) else ():
        if table.timeouts[seat.seat] >= seating.TIMEOUTS_TO_RESIGN and seat.human:
            return seat.seat, seating.Resign()
    if table.resigned and table.settings.rated and table.setup.table_version > 1:
        winner = results.last_standing(table)
        return None if winner is None else (winner, results.Claim())
    return None


def timeout_command(table: Table, seat: int) -> Command | None:
    """What the clock sends for a seat that is out of time. None if the stand-in bot chooses."""
    if table.settings.on_timeout == "plain":
        return table.ruleset.plain_move(table.offers(seat))
    return seating.Resign() if table.settings.on_timeout == "resign" else None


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
    return _with_state(table, entry, state, mover, previous)


def _with_state(
    table: Table, entry: Entry, state: object, mover: int | None, previous: Table | None
) -> Table:
    """Finishes a fold: who is waited for, their prompts and their clocks. `mover` is the seat that moved, if any."""
    ruleset, status = table.ruleset, table.status
    if table.dealt and ruleset.outcome(state) is not None:
        status = "finished"
    waiting_on = ruleset.waiting_on(state) if status == "playing" and not table.paused else ()
    if mover is not None and (table.banks or table.spent):
        table = clocks.after_move(table, entry, waiting_on)
    if table.proposal and proposals.has_lapsed(table.proposal, status != "playing", mover, waiting_on):
        table = evolve(table, proposal=None)
    if entry.by == "clock" and entry.seat is not None:
        table = evolve(table, timed_out={**table.timed_out, entry.seat: Milestone(entry.version, entry.time)})
    prompts, since, timeouts = list(table.prompts), list(table.since), list(table.timeouts)
    for seat in waiting_on:
        if seat not in table.waiting_on:
            prompts[seat], since[seat] = entry.version, entry.time
    decision, decisions, last_change = None, list(table.decisions), None
    if mover is None and previous and previous.version == entry.version - 1:
        last_change = previous.last_change or previous
    if mover is not None:
        prompts[mover], since[mover] = entry.version, entry.time
        revealed = any(event.reveals for event in entry.events)
        decision = Decision(mover, entry.by, revealed, entry.time, entry.downtime_ms)
        timeouts[mover] = timeouts[mover] + 1 if entry.by == "clock" else 0
        decisions[mover] += 1
    table = evolve(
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
        last_change=last_change,
        undo_request=None if decision else table.undo_request,
    )
    return clocks.with_grace(table, entry) if table.grace else table


def _entry(after: int, action: Action, events: Sequence[Event], chance: Chance | None = None) -> Entry:
    return Entry(
        *(
            action.time,
            action.seat,
            action.by,
            action.command,
            action.via,
            action.deadline,
            action.downtime_ms,
        ),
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


# The server always satisfies the checks below. They exist so that an audit can catch a forged record.


def _require_player(action: Action, *, seated: bool) -> None:
    if action.by != "player" or (action.seat is not None) != seated:
        who = "a player, for a seat" if seated else "a player, for no seat"
        raise Refusal("invalid_command", f'"{action.command.tag}" is sent by {who}.')


def _seat_of(action: Action) -> int:
    if action.seat is None:
        raise Refusal("unknown_seat", f'"{action.command.tag}" needs a seat.')
    return action.seat


def _require_actor(table: Table, action: Action) -> int:
    """The seat that acts."""
    seat, command = _seat_of(action), action.command
    if not 0 <= seat < len(table.seats):
        raise Refusal("unknown_seat", f"This game's seats are 0 to {len(table.seats) - 1}.")
    due = follow_up(table)
    if due or action.by == "system":
        allowed = action.by == "system" and due == (seat, command)
    elif action.by == "bot":
        allowed = not isinstance(command, TableCommand) and table.seats[seat].bot is not None
    elif action.by == "clock":
        deadline, missed = table.deadline(seat), action.deadline
        late = deadline is not None and missed is not None and deadline <= missed <= action.time
        allowed = late and _clock_may_send(table, seat, command)
    else:
        allowed = (
            table.seats[seat].human
            or isinstance(command, seating.Return)
            or (seat in table.away and isinstance(command, undo.AnswerUndo | seating.Resign))
        )
    if not allowed:
        raise WrongMoment("not_your_turn", f'Seat {seat} cannot act by "{action.by}" at this point.')
    return seat


def _clock_may_send(table: Table, seat: int, command: Command) -> bool:
    fixed = timeout_command(table, seat)
    return not isinstance(command, TableCommand) if fixed is None else command == fixed

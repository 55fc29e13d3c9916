"""Taking moves back. Nothing is deleted: an undo is one more entry."""

from datetime import timedelta
from itertools import takewhile

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.table.entry import Entry
from domain.table.table import Decision, Table, TableCommand, TableEvent, UndoRequest, require_playing


@frozen
class Undo(TableCommand):
    tag = "undo"
    to: int


@frozen
class AskUndo(TableCommand):
    tag = "ask_undo"
    to: int


@frozen
class AnswerUndo(TableCommand):
    tag = "answer_undo"
    id: int
    accept: bool


@frozen
class Undone(TableEvent):
    tag = "undone"
    seat: int
    to: int
    decisions: int
    """How many were taken back."""
    revealed: bool
    """Whether any of them had shown something hidden, which the table has now seen."""
    consented: bool
    """False for a safe undo."""

    def apply(self, table: Table, entry: Entry) -> Table:
        then = next(earlier for earlier in table.standing() if earlier.version == self.to)
        since = then.since
        if self.consented and (seconds := table.settings.turn_seconds):
            # An old deadline would fire at once, so the seat gets what is left of the running one.
            running = min(table.since[seat] for seat in table.waiting_on)
            expired = entry.time - timedelta(seconds=seconds)
            since = tuple(began if began > expired else max(began, running) for began in since)
        return evolve(
            table,
            state=then.state,
            draws=then.draws,
            decisions=then.decisions,
            timeouts=then.timeouts,
            waiting_on=then.waiting_on,
            since=since,
            prompts=tuple(entry.version if prompt > self.to else prompt for prompt in table.prompts),
            undo_request=None,
            previous=then,
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        moves = f"{self.decisions} moves" if self.decisions > 1 else "1 move"
        seen = ", after hidden information was revealed" if self.revealed else ""
        return f"{names[self.seat]} takes back {moves}, to version {self.to}{seen}."


@frozen
class UndoRequested(TableEvent):
    tag = "undo_requested"
    id: int
    seat: int
    to: int
    waiting_on: tuple[int, ...]
    revealed: bool

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(table, undo_request=UndoRequest(self.id, self.seat, self.to, self.waiting_on))

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        seen = ", past something that was revealed" if self.revealed else ""
        return f"{names[self.seat]} asks to go back to version {self.to}{seen}."


@frozen
class UndoAnswered(TableEvent):
    tag = "undo_answered"
    id: int
    seat: int
    accept: bool

    def apply(self, table: Table, entry: Entry) -> Table:
        request = table.undo_request
        assert request is not None
        waiting_on = tuple(seat for seat in request.waiting_on if seat != self.seat)
        return evolve(table, undo_request=evolve(request, waiting_on=waiting_on) if self.accept else None)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{names[self.seat]} {'agrees to' if self.accept else 'declines'} the undo."


def command_for(table: Table, seat: int, to: int | None, ask: bool) -> Undo | AskUndo:
    """An `Undo` if the seat may go back at once, or an `AskUndo` if others must consent."""
    _require_undo(table)
    if to is None:
        to = _before_last_decision(table, seat)
    if _is_safe(_taken_back(table, to), seat):
        return Undo(to)
    if not ask:
        raise _needs_consent(table)
    return AskUndo(to) if _other_players_seats(table, seat) else Undo(to)


def undo(table: Table, seat: int, to: int, agreed: bool) -> Undone:
    _require_undo(table)
    decisions = _taken_back(table, to)
    safe = _is_safe(decisions, seat)
    if not (safe or agreed or (table.settings.undo == "consent" and not _other_players_seats(table, seat))):
        raise _needs_consent(table)
    return Undone(seat, to, len(decisions), any(decision.revealed for decision in decisions), not safe)


def ask(table: Table, seat: int, to: int) -> UndoRequested:
    _require_undo(table)
    decisions = _taken_back(table, to)
    if table.settings.undo != "consent":
        raise _needs_consent(table)
    if table.undo_request and table.undo_request.seat != seat:
        raise WrongMoment("undo_pending", "Another seat's request for an undo is still open.")
    revealed = any(decision.revealed for decision in decisions)
    return UndoRequested(table.version + 1, seat, to, _other_players_seats(table, seat), revealed)


def answer(table: Table, seat: int, command: AnswerUndo) -> UndoAnswered:
    require_playing(table)
    request = table.undo_request
    if request is None or request.id != command.id:
        raise WrongMoment("no_undo_request", f"No request for an undo with the id {command.id} is open.")
    withdrawn = seat == request.seat and not command.accept
    if seat not in request.waiting_on and not withdrawn:
        raise WrongMoment("not_your_turn", "This request is not waiting for your answer.")
    return UndoAnswered(request.id, seat, command.accept)


def _require_undo(table: Table) -> None:
    require_playing(table)
    if table.settings.undo == "off":
        raise WrongMoment("undo_off", "This game is played without undo.")


def _before_last_decision(table: Table, seat: int) -> int:
    for earlier in takewhile(lambda earlier: earlier.version > table.floor, table.standing()):
        if earlier.decision and earlier.decision.seat == seat:
            return earlier.version - 1
    raise WrongMoment("nothing_to_undo", "You have no move to take back since the seats last changed.")


def _taken_back(table: Table, to: int) -> list[Decision]:
    if not table.floor <= to <= table.version:
        detail = f"An undo goes back to a version from {table.floor}, when the seats were settled, to now."
        raise Refusal("invalid_undo_target", detail)
    decisions = []
    for earlier in table.standing():
        if earlier.version < to:
            raise Refusal("invalid_undo_target", f"Version {to} has already been undone.")
        if earlier.version == to:
            break
        if earlier.decision:
            decisions.append(earlier.decision)
    if not decisions:
        raise WrongMoment("nothing_to_undo", f"No move has been made since version {to}.")
    return decisions


def _is_safe(decisions: list[Decision], seat: int) -> bool:
    # A move made by the clock is not safe to undo, because the seat would get back the time that ran out.
    return all(each.seat == seat and each.by == "player" and not each.revealed for each in decisions)


def _other_players_seats(table: Table, seat: int) -> tuple[int, ...]:
    return tuple(
        other.seat for other in table.seats if other.human and other.player != table.seats[seat].player
    )


def _needs_consent(table: Table) -> WrongMoment:
    remedy = (
        'Send "ask": true to ask for it.' if table.settings.undo == "consent" else "This game allows none."
    )
    detail = "That takes back a move that is not yours or that revealed something, so it needs consent."
    return WrongMoment("undo_needs_consent", f"{detail} {remedy}")

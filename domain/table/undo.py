"""Taking moves back. Nothing is deleted: an undo is one more entry."""

from itertools import takewhile
from typing import Annotated

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.shapes import OnlyIfSet
from domain.table import asking, clocks
from domain.table.entry import Entry
from domain.table.table import Table, TableCommand, TableEvent, UndoRequest, require_playing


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
    restored: Annotated[int, OnlyIfSet()] = 0
    """How many moves that an earlier undo took back stand again."""

    def apply(self, table: Table, entry: Entry) -> Table:
        now = table.previous
        assert now is not None
        route = route_to(now, self.to)
        then, waiting_on = route.target, table.ruleset.waiting_on(route.target.state)
        prompts = tuple(entry.version if route.restored or at > self.to else at for at in table.prompts)
        if route.restored:
            table = evolve(table, since=(entry.time,) * len(table.seats), spent={})
        elif table.setup.table_version > 1 or table.ever_paused:
            table = clocks.after_undo(table, then, route.taken_back[::-1], entry, self.consented)
        else:
            table = clocks.after_undo_in_version_1(table, then, entry, self.consented)
        # A position from before an import or a fork has the other game's clocks.
        timed = then if then.setup is table.setup else table
        return evolve(
            table,
            state=then.state,
            draws=then.draws,
            decisions=then.decisions,
            timeouts=timed.timeouts,
            banks=timed.banks,
            waiting_on=waiting_on,
            prompts=prompts,
            undo_request=None,
            asks=()
            if self.consented
            else asking.with_safe_undo(now, entry.version, self.seat, self.to, entry.time),
            previous=then,
            before_undo=now,
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        counts = {"takes back": self.decisions, "brings back": self.restored}
        did = " and ".join(f"{verb} {n} {'move' if n == 1 else 'moves'}" for verb, n in counts.items() if n)
        seen = ", after hidden information was revealed" if self.revealed else ""
        return f"{names[self.seat]} {did}, to version {self.to}{seen}."


@frozen
class UndoRequested(TableEvent):
    tag = "undo_requested"
    id: int
    seat: int
    to: int
    waiting_on: tuple[int, ...]
    revealed: bool

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(
            table,
            undo_request=UndoRequest(self.id, self.seat, self.to, self.waiting_on),
            asks=asking.ask_at(table, self.id, self.seat, "undo", _moves_at(table, self.to), entry.time),
        )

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
        if not self.accept:
            refused = self.seat != request.seat
            asks = (
                asking.with_refusal(table.asks, self.id, sum(table.decisions), entry.time)
                if refused
                else table.asks
            )
            return evolve(table, undo_request=None, asks=asks)
        waiting_on = tuple(seat for seat in request.waiting_on if seat != self.seat)
        return evolve(table, undo_request=evolve(request, waiting_on=waiting_on))

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{names[self.seat]} {'agrees to' if self.accept else 'declines'} the undo."


@frozen
class Route:
    """The way from one version to another. Each move is given as the table after it, newest first."""

    target: Table
    taken_back: list[Table]
    restored: list[Table]
    was_undone: bool
    """Whether an earlier undo had taken the target back."""

    @property
    def revealed(self) -> bool:
        return any(each.decision and each.decision.revealed for each in self.taken_back)


def route_to(table: Table, to: int) -> Route:
    target = _table_at(table, to)
    here, there, taken_back, restored = table, target, list[Table](), list[Table]()
    while here.version != there.version:
        later, moves = (here, taken_back) if here.version > there.version else (there, restored)
        if later.decision:
            moves.append(later)
        earlier = _step_back(later, min(here.version, there.version))
        here, there = (earlier, there) if later is here else (here, earlier)
    return Route(target, taken_back, restored, there is not target)


def command_for(table: Table, seat: int, to: int | None, ask: bool) -> Undo | AskUndo:
    """An `Undo` if the seat may go back at once, or an `AskUndo` if others must consent."""
    _require_undo(table)
    if to is None:
        to = _before_last_decision(table, seat)
    route = _checked_route(table, to)
    if _needs_no_consent(table, route, seat):
        return Undo(to)
    if not ask or table.settings.undo != "consent":
        raise _needs_consent(table, route, seat)
    if not _other_players_seats(table, seat):
        return Undo(to)
    # Checked here for every game. A log of table version 1 may hold repeated requests, so `ask` lets those pass.
    asking.require_may_ask(table, seat, "undo", sum(route.target.decisions))
    return AskUndo(to)


def undo(table: Table, seat: int, to: int, agreed: bool) -> Undone:
    _require_undo(table)
    route = _checked_route(table, to)
    safe = _needs_no_consent(table, route, seat)
    if not (safe or agreed or (table.settings.undo == "consent" and not _other_players_seats(table, seat))):
        raise _needs_consent(table, route, seat)
    return Undone(seat, to, len(route.taken_back), route.revealed, not safe, len(route.restored))


def ask(table: Table, seat: int, to: int) -> UndoRequested:
    _require_undo(table)
    route = _checked_route(table, to)
    if table.settings.undo != "consent":
        raise _needs_consent(table, route, seat)
    if table.undo_request and table.undo_request.seat != seat:
        raise WrongMoment("undo_pending", "Another seat's request for an undo is still open.")
    if table.setup.table_version > 1:
        asking.require_may_ask(table, seat, "undo", sum(route.target.decisions))
    return UndoRequested(table.version + 1, seat, to, _other_players_seats(table, seat), route.revealed)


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


def _table_at(table: Table, version: int) -> Table:
    # Between two undos the versions follow one another, so first find the stretch that holds this one.
    while table.before_undo and table.before_undo.version >= version:
        table = table.before_undo
    while table.version > version:
        table = _step_back(table, version)
    return table


def _step_back(table: Table, floor: int) -> Table:
    """An earlier standing version. It skips a run of entries with no move, such as requests, but not past `floor`."""
    if table.last_change and table.last_change.version >= floor:
        return table.last_change
    assert table.previous is not None
    return table.previous


def _moves_at(table: Table, version: int) -> int:
    return sum(_table_at(table, version).decisions)


def _checked_route(table: Table, to: int) -> Route:
    if not table.floor <= to <= table.version:
        detail = f"An undo goes back to a version from {table.floor}, when the seats were settled, to now."
        raise Refusal("invalid_undo_target", detail)
    route = route_to(table, to)
    if route.was_undone and not route.restored:
        raise Refusal(
            "invalid_undo_target", f"Version {to} has already been undone, and has no move to restore."
        )
    if not (route.taken_back or route.restored):
        raise WrongMoment("nothing_to_undo", f"No move has been made since version {to}.")
    return route


def _needs_no_consent(table: Table, route: Route, seat: int) -> bool:
    return _is_safe(route, seat) and asking.may_undo_freely(table, seat, route.target.version)


def _is_safe(route: Route, seat: int) -> bool:
    # A move made by the clock is not safe to undo, because the seat would get back the time that ran out.
    own = all(
        each.decision and (each.decision.seat, each.decision.by) == (seat, "player")
        for each in route.taken_back
    )
    return own and not route.revealed and not route.restored


def _other_players_seats(table: Table, seat: int) -> tuple[int, ...]:
    """A seat that can return counts too. Logs of table version 1 did not ask one that was lost to the clock."""
    away = [each for each, how in table.away.items() if how == "replaced" or table.setup.table_version > 1]
    people = (other for other in table.seats if other.human or other.seat in away)
    return tuple(other.seat for other in people if other.player != table.seats[seat].player)


def _needs_consent(table: Table, route: Route, seat: int) -> Refusal:
    remedy = (
        'Send "ask": true to ask for it.' if table.settings.undo == "consent" else "This game allows none."
    )
    if route.restored:
        detail = f"Version {route.target.version} has been undone, and bringing it back needs consent."
        return Refusal("invalid_undo_target", f"{detail} {remedy}")
    detail = "That takes back a move that is not yours or that revealed something, so it needs consent."
    if _is_safe(route, seat) and not asking.may_undo_freely(table, seat, route.target.version):
        detail = "You have undone so often since anyone else moved that a further undo needs consent."
    return WrongMoment("undo_needs_consent", f"{detail} {remedy}")

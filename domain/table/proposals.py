"""What the players can agree on: to pause, to abandon, or to hand an idle seat to a bot."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil
from typing import Annotated

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.shapes import Between, OnlyIfSet
from domain.table import asking, clocks
from domain.table.entry import Entry
from domain.table.seating import GameAbandoned, SeatResigned
from domain.table.table import (
    Proposal,
    ProposalType,
    Seat,
    Table,
    TableCommand,
    TableEvent,
    require_playing,
    require_started,
    seat_numbered,
)


@frozen
class Propose(TableCommand):
    tag = "make_proposal"
    kind: ProposalType
    target: int | None = None
    """For `replace`: the seat."""
    idle_seconds: Annotated[int, Between(1, 10**9)] | None = None
    """For `replace`: the server's limit at the time, which the audit holds the proposal to."""


@frozen
class AnswerProposal(TableCommand):
    tag = "answer_proposal"
    id: int
    accept: bool


@frozen
class Resume(TableCommand):
    tag = "resume_game"


@frozen
class ProposalMade(TableEvent):
    tag = "proposal_made"
    id: int
    seat: int
    kind: ProposalType
    waiting_on: tuple[int, ...]
    target: Annotated[int | None, OnlyIfSet()] = None

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(
            table,
            proposal=Proposal(self.id, self.kind, self.target, self.seat, self.waiting_on, entry.time),
            asks=asking.ask_at(table, self.id, self.seat, self.kind, self.target, entry.time),
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return proposal_text(names, self.seat, self.kind, self.target, "game")


@frozen
class ProposalAnswered(TableEvent):
    tag = "proposal_answered"
    id: int
    seat: int
    accept: bool
    withdrawn: Annotated[bool, OnlyIfSet()] = False

    def apply(self, table: Table, entry: Entry) -> Table:
        proposal = table.proposal
        assert proposal is not None
        if self.accept:
            waiting_on = asking.still_asked(proposal, table.seats, self.seat)
            return evolve(table, proposal=evolve(proposal, waiting_on=waiting_on))
        asks = (
            table.asks
            if self.withdrawn
            else asking.with_refusal(table.asks, self.id, sum(table.decisions), entry.time)
        )
        return evolve(table, proposal=None, asks=asks)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return answer_text(names[self.seat], self.accept, self.withdrawn)


@frozen
class GamePaused(TableEvent):
    tag = "game_paused"

    def apply(self, table: Table, entry: Entry) -> Table:
        spent = {seat: table.time_used(seat, entry.time, entry.downtime_ms) for seat in table.waiting_on}
        asks = tuple(ask for ask in table.asks if ask.topic != "pause")
        return evolve(
            table, paused=True, ever_paused=True, spent=spent, proposal=None, undo_request=None, asks=asks
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return "The game is paused."


@frozen
class GameResumed(TableEvent):
    tag = "game_resumed"
    seat: int
    grace_seconds: Annotated[int, OnlyIfSet()] = 0
    """In a rated game: how long each other player's clock stays stopped, unless they move."""

    def apply(self, table: Table, entry: Entry) -> Table:
        return clocks.after_pause(table, entry, self.grace_seconds)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        text = f"{names[self.seat]} resumes the game."
        if self.grace_seconds:
            length = _in_words(timedelta(seconds=self.grace_seconds))
            text += f" Each other player's clock waits up to {length} for their next move."
        return text


def proposal_text(names: Sequence[str], seat: int, kind: ProposalType, target: int | None, noun: str) -> str:
    what = f"to {kind} the {noun}" if target is None else f"that a bot play for {names[target]}"
    return f"{names[seat]} proposes {what}."


def answer_text(name: str, accept: bool, withdrawn: bool) -> str:
    return f"{name} {'agrees to' if accept else 'withdraws' if withdrawn else 'declines'} the proposal."


def propose(table: Table, seat: int, command: Propose, time: datetime) -> list[TableEvent]:
    kind, target = command.kind, command.target
    (require_started if kind == "abandon" else require_playing)(table)
    require_well_formed(kind, target, command.idle_seconds)
    excluded, idle_from = {table.seats[seat].player}, None
    if target is not None:
        idle, absent = timedelta(seconds=command.idle_seconds or 0), seat_numbered(table.seats, target)
        if table.settings.turn_seconds:
            raise WrongMoment(
                "game_has_clock", "This game has a clock, which deals with a player who is away."
            )
        waited = table.time_used(target, time) if target in table.waiting_on else None
        require_idle(table.seats[seat], absent, waited, idle)
        excluded.add(absent.player)
        idle_from = time - idle
    asked = tuple(other.seat for other in table.seats if other.human and other.player not in excluded)
    if table.settings.rated and not asked:
        # Otherwise a player could abandon, or pause for ever, each game that they were losing to bots.
        raise WrongMoment("rated_game", f"You cannot {kind} a rated game on your own. Resign instead.")
    if table.setup.tournament and kind == "pause":
        raise WrongMoment(
            "tournament_game", "A tournament's game cannot be paused: the other tables wait for it."
        )
    if table.setup.tournament and not asked:
        raise WrongMoment(
            "tournament_game", f"You cannot {kind} a tournament's game on your own. Resign instead."
        )
    if asking.is_ignored(table.proposal, table.seats, seat, kind, target, idle_from):
        asked = ()
    elif asked:
        asking.require_may_ask(table, seat, kind, target, idle_from)
    made = ProposalMade(table.version + 1, seat, kind, asked, target)
    return [made] if asked else [made, _effect(table, kind, target)]


def answer(table: Table, seat: int, command: AnswerProposal) -> list[TableEvent]:
    require_started(table)
    proposal = require_answerable(table.proposal, table.seats, seat, command.id, command.accept)
    withdrawn = not command.accept and table.seats[proposal.proposed_by].player == table.seats[seat].player
    answered = ProposalAnswered(proposal.id, seat, command.accept, withdrawn)
    if not command.accept or asking.still_asked(proposal, table.seats, seat):
        return [answered]
    return [answered, _effect(table, proposal.type, proposal.seat)]


def resume(table: Table, seat: int) -> GameResumed:
    require_started(table)
    if not table.paused:
        raise WrongMoment("not_paused", "This game is not paused.")
    return GameResumed(seat, clocks.GRACE_SECONDS if table.settings.rated else 0)


def has_lapsed(proposal: Proposal, over: bool, mover: int | None, waiting_on: tuple[int, ...]) -> bool:
    """A proposal outlasts moves, except that `replace` ends once the game no longer waits on that decision."""
    return over or (proposal.seat is not None and (proposal.seat == mover or proposal.seat not in waiting_on))


def _effect(table: Table, kind: ProposalType, target: int | None) -> TableEvent:
    if target is not None:
        return SeatResigned(target, table.ruleset.stand_in, timed_out=False, replaced=True)
    return GamePaused() if kind == "pause" else GameAbandoned(agreed=True)


def require_well_formed(kind: ProposalType, target: int | None, idle_seconds: int | None) -> None:
    if (kind == "replace") != (target is not None) or (target is None) != (idle_seconds is None):
        raise Refusal("invalid_proposal", 'A proposal names a seat if, and only if, its type is "replace".')


def require_answerable(
    proposal: Proposal | None, seats: Sequence[Seat], seat: int, id: int, accept: bool
) -> Proposal:
    if proposal is None or proposal.id != id:
        raise WrongMoment("no_proposal", f"No proposal with the id {id} is open.")
    if proposal.seat is not None and seats[proposal.seat].player == seats[seat].player:
        raise WrongMoment("not_your_turn", "This proposal is about your seat. Make your move, and it lapses.")
    # Someone who has agreed may still say no, so that no proposal stays open against their will.
    if accept and seat not in proposal.waiting_on:
        raise WrongMoment("not_your_turn", "This proposal is not waiting for your answer.")
    return proposal


def require_idle(proposer: Seat, absent: Seat, waited: timedelta | None, idle: timedelta) -> None:
    """`waited` is how long the seat has been waited for, or None if it is not."""
    if not absent.human or absent.player == proposer.player:
        raise Refusal("invalid_proposal", "Only another person's seat can be handed to a bot.")
    if waited is None:
        raise WrongMoment("seat_not_idle", "Nobody is waiting for that player.")
    if waited < idle:
        detail = f"A player can be replaced after {_in_words(idle)} without a move."
        raise WrongMoment("seat_not_idle", f"{detail} That is in {_in_words(idle - waited)}.")


def _in_words(length: timedelta) -> str:
    """Rounded up, in the largest unit of which it has two or more."""
    seconds = ceil(length.total_seconds())
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1)):
        if seconds >= 2 * size:
            return f"{ceil(seconds / size)} {unit}"
    return "1 second"

"""Asking the other players, in a game or a campaign, within limits that keep it from being used to nag."""

from collections.abc import Sequence
from datetime import datetime
from typing import Final

from domain.evolving import evolve
from domain.ruleset import WrongMoment
from domain.table.table import Ask, Proposal, Seat, Table

MOST_ASKS: Final = 3
# Taking back a move that handed the turn on alerts the next player again. Any other safe undo only restarts the
# player's own clock, but without a limit that would hold up a game for ever.
MOST_SAFE_UNDOS: Final = {"after_turn": 5, "within_turn": 50}
_ASKS_KEPT: Final = 200


def require_may_ask(
    table: Table, seat: int, topic: str, what: int | None, since: datetime | None = None
) -> None:
    # The position is the number of moves that stand, so making a move and taking it back forgives nothing.
    require_no_nagging(table.asks, (table.seats[seat].player, topic, sum(table.decisions)), what, since)


def require_no_nagging(
    asks: Sequence[Ask], key: tuple[str | None, str, int], what: int | None, since: datetime | None
) -> None:
    """Refuses what was refused before, and a fourth ask, from one player on one topic at one position (`key`).

    Asks before `since` do not count.
    """
    earlier = [
        ask
        for ask in asks
        if (ask.player, ask.topic, ask.moves) == key and (since is None or ask.time > since)
    ]
    if any(ask.refused and ask.what == what for ask in earlier):
        raise WrongMoment("already_refused", "That has been refused. You can ask again after the next move.")
    if len(earlier) >= MOST_ASKS:
        detail = f"You have asked {MOST_ASKS} times. You can ask again after the next move."
        raise WrongMoment("asked_too_often", detail)


def ask_at(table: Table, id: int, seat: int, topic: str, what: int | None, time: datetime) -> tuple[Ask, ...]:
    """The table's asks, with a new one."""
    return with_ask(table.asks, Ask(id, table.seats[seat].player, topic, what, sum(table.decisions), time))


def may_undo_freely(table: Table, seat: int, to: int) -> bool:
    """Whether the seat's player has safe undos left. Each time another player moves, they have all of them again."""
    if not _undos_are_counted(table, seat):
        return True
    topic, moves = _safe_undo(table, seat, to)
    key = table.seats[seat].player, topic, moves
    return sum((ask.player, ask.topic, ask.moves) == key for ask in table.asks) < MOST_SAFE_UNDOS[topic]


def with_safe_undo(table: Table, id: int, seat: int, to: int, time: datetime) -> tuple[Ask, ...]:
    """The table's asks, after a safe undo."""
    if not _undos_are_counted(table, seat):
        return table.asks
    topic, moves = _safe_undo(table, seat, to)
    return with_ask(table.asks, Ask(id, table.seats[seat].player, topic, None, moves, time))


def _undos_are_counted(table: Table, seat: int) -> bool:
    player = table.seats[seat].player
    return table.setup.table_version > 1 and any(each.human and each.player != player for each in table.seats)


def _safe_undo(table: Table, seat: int, to: int) -> tuple[str, int]:
    """Its kind, and how many moves the other players have made."""
    others = [each.seat for each in table.seats if each.player != table.seats[seat].player]
    handed_on = any(other in table.waiting_on and table.prompts[other] > to for other in others)
    return "after_turn" if handed_on else "within_turn", sum(table.decisions[other] for other in others)


def with_ask(asks: tuple[Ask, ...], ask: Ask) -> tuple[Ask, ...]:
    return (*asks[1 - _ASKS_KEPT :], ask)


def with_refusal(asks: Sequence[Ask], id: int, moves: int, time: datetime) -> tuple[Ask, ...]:
    # A proposal stays open while moves are made, so the refusal counts from the position at which it is given.
    # It still counts as asked at its own position, to which an undo can go back.
    kept = (ask for ask in asks if (ask.id, ask.moves) != (id, moves))
    refused = (evolve(ask, refused=True, moves=moves, time=time) for ask in asks if ask.id == id)
    return (*kept, *refused)


def is_ignored(
    pending: Proposal | None,
    seats: Sequence[Seat],
    seat: int,
    kind: str,
    target: int | None,
    idle_from: datetime | None,
) -> bool:
    """Whether this same `replace` has been open since `idle_from`. Refuses if another proposal is in the way.

    Those who ignore it are idle too. If their answer were needed, two absent players would freeze the game.
    """
    if pending is None:
        return False
    repeated = (pending.type, pending.seat) == (kind, target)
    if repeated and idle_from and pending.made_at <= idle_from:
        return True
    if repeated or seats[pending.proposed_by].player != seats[seat].player:
        raise WrongMoment("proposal_pending", "A proposal is still open. Answer or withdraw it first.")
    return False


def still_asked(proposal: Proposal, seats: Sequence[Seat], answering: int) -> tuple[int, ...]:
    """A player with several seats answers once for all of them."""
    return tuple(seat for seat in proposal.waiting_on if seats[seat].player != seats[answering].player)

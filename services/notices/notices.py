"""The notices that a game has for a player, worked out from its lobby row. Streams and webhooks send the same ones."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Final, Literal

from domain.evolving import frozen
from domain.ruleset import Outcome
from domain.table.table import ProposalType, Status
from projections.lobby import LobbyRow
from services.games.queries import Deadlines
from services.games.receipts import Receipts

NoticeType = Literal[
    "invited", "started", "turn", "deadline_near", "timed_out", "undo_request", "proposal", "finished"
]
# A deadline is near when a quarter of `turn_seconds` is left, or this long if that is less.
_LONGEST_WARNING: Final = timedelta(hours=12)


@frozen
class InvitedNotice:
    game: str
    seat: int
    """The seat that is kept for you. Join the game to take it, or decline it."""
    version: int
    host: str
    ruleset: str


@frozen
class StartedNotice:
    game: str
    version: int


@frozen
class TurnNotice:
    game: str
    seat: int
    version: int
    prompt: str
    deadline: datetime | None


@frozen
class TimeoutNotice:
    game: str
    seat: int
    version: int
    """Of the entry in which the clock acted."""
    resigned: bool
    """Whether a bot has the seat now."""


@frozen
class UndoNotice:
    game: str
    seat: int
    """Your seat, whose answer is wanted."""
    version: int
    id: int
    asked_by: int
    to: int


@frozen
class ProposalNotice:
    game: str
    seat: int
    """Your seat, whose answer is wanted."""
    version: int
    id: int
    type: ProposalType
    proposed_by: int
    target: int | None
    """For `replace`: the seat that would go to a bot."""


@frozen
class FinishedNotice:
    game: str
    version: int
    status: Status
    outcome: Outcome | None
    receipt: str | None
    """The signed receipt for the game's last version. Null only if the server could not read its key."""


NOTICES: Final[Mapping[NoticeType, type]] = {
    "invited": InvitedNotice,
    "started": StartedNotice,
    "turn": TurnNotice,
    "deadline_near": TurnNotice,
    "timed_out": TimeoutNotice,
    "undo_request": UndoNotice,
    "proposal": ProposalNotice,
    "finished": FinishedNotice,
}


@frozen
class Notice:
    game: str
    event: NoticeType
    key: str
    """Tells it from every other notice, and stays the same while the game moves on."""
    time: datetime
    data: object


def open_notices(row: LobbyRow, player: str, deadlines: Deadlines, time: datetime) -> Iterator[Notice]:
    """What the game is waiting for the player to do. Each of these lapses when it is done."""
    game = row.summary

    def notice(event: NoticeType, which: object, data: object, at: datetime = game.updated_at) -> Notice:
        return Notice(game.id, event, f"{game.id}/{event}/{which}", at, data)

    if game.status == "waiting" and player != game.host:
        for seat in [seat.seat for seat in game.seats if seat.open and seat.kept_for == player][:1]:
            yield notice("invited", seat, InvitedNotice(game.id, seat, game.version, game.host, game.ruleset))
    ends = {each.seat: each.at for each in deadlines(row.waits, game.turn_seconds)}
    for wait in (each for each in row.waits if each.player == player):
        turn = TurnNotice(game.id, wait.seat, game.version, wait.prompt, ends.get(wait.seat))
        yield notice("turn", wait.prompt, turn)
        if turn.deadline and (warned_at := turn.deadline - _warning(row)) <= time:
            yield notice("deadline_near", wait.prompt, turn, warned_at)
    if asked := game.undo_request:
        for seat in (seat for seat in asked.waiting_on if game.seats[seat].player == player):
            question = UndoNotice(game.id, seat, game.version, asked.id, asked.seat, asked.to)
            yield notice("undo_request", f"{asked.id}/{seat}", question)
    if proposal := game.proposal:
        # One answer covers all of a player's seats.
        for seat in [seat for seat in proposal.waiting_on if game.seats[seat].player == player][:1]:
            details = proposal.id, proposal.type, proposal.proposed_by, proposal.seat
            yield notice("proposal", proposal.id, ProposalNotice(game.id, seat, game.version, *details))


def past_notices(row: LobbyRow, player: str) -> Iterator[Notice]:
    """The start, and the last time that each of the player's seats ran out of time."""
    game, started = row.summary, row.started
    # A game that began as it was made is no news to whoever made it. But a tournament's games make themselves.
    made_it = player == game.host and not (game.tournament and player in row.players)
    if started and not (made_it and started.time == game.created_at):
        yield Notice(
            game.id, "started", f"{game.id}/started", started.time, StartedNotice(game.id, started.version)
        )
    for timeout in row.timeouts:
        if (seat := game.seats[timeout.seat]).player == player:
            data = TimeoutNotice(game.id, seat.seat, timeout.version, seat.resigned)
            yield Notice(game.id, "timed_out", f"{game.id}/timed_out/{timeout.version}", timeout.time, data)


def finished_notice(row: LobbyRow, receipts: Receipts) -> Notice:
    game = row.summary
    data = FinishedNotice(game.id, game.version, game.status, game.outcome, receipts.last(game))
    return Notice(game.id, "finished", f"{game.id}/finished", game.updated_at, data)


def next_warning(
    rows: Iterable[LobbyRow], players: Collection[str], deadlines: Deadlines, time: datetime
) -> datetime | None:
    """The first moment after `time` at which a deadline of one of the players comes near."""
    moments = (
        deadline.at - _warning(row)
        for row in rows
        for deadline in deadlines(
            [each for each in row.waits if each.player in players], row.summary.turn_seconds
        )
    )
    return min((moment for moment in moments if moment > time), default=None)


def _warning(row: LobbyRow) -> timedelta:
    return min(timedelta(seconds=row.summary.turn_seconds or 0) / 4, _LONGEST_WARNING)

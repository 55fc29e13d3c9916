"""A player's own stream: what waits for them, across all their games."""

import asyncio
from collections.abc import AsyncGenerator, Hashable, Iterator, Sequence
from datetime import datetime
from time import monotonic
from typing import Final

from domain.evolving import frozen
from domain.ruleset import Outcome
from domain.table.table import ProposalType, Status
from projections.lobby import LobbyRow
from services.errors import Unavailable
from services.games.queries import Deadlines
from services.notices.endings import Endings
from services.notices.inboxes import Inboxes
from services.players.visitor import Visitor
from services.streaming.connections import KEEP_ALIVE_SECONDS, POLL_SECONDS, Batch, Connections, Frame
from turnbook.codec import encode

_SHORT_ID: Final = 8
RESUME: Final = r"[0-9]{1,13}(\.[0-9a-f]{8})*"


@frozen
class TurnNotice:
    game: str
    seat: int
    version: int
    prompt: str
    deadline: datetime | None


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


class Notices:
    def __init__(self, inboxes: Inboxes, deadlines: Deadlines, connections: Connections) -> None:
        self._inboxes = inboxes
        self._deadlines = deadlines
        self._connections = connections

    async def frames(self, visitor: Visitor, resume: str | None) -> AsyncGenerator[Batch]:
        """Yields each open turn and question once a connection, and each ended game once even across reconnects."""
        caller = visitor.caller
        assert caller is not None
        player, endings, sent = caller.player.id, Endings(resume), set[Hashable]()
        with (
            self._inboxes.subscribe(player, endings) as inbox,
            self._connections.open(visitor, inbox.changed) as stream,
        ):
            quiet_since, seen = -float("inf"), None
            while resume and not stream.ended:
                try:
                    await self._inboxes.add_older_endings(player, inbox, endings.since)
                    break
                except Unavailable:
                    await asyncio.sleep(POLL_SECONDS)
            while not stream.ended:
                changed, batch = inbox.changed.next, []
                if inbox.is_ready_for(endings):
                    if inbox.revision != seen:
                        seen = inbox.revision
                        rows = [row for row in inbox.rows() if caller.token.game in (None, row.summary.id)]
                        waiting = {key: notice for row in rows for key, notice in self._waiting(row, player)}
                        batch = [
                            self._frame(key[0], waiting[key], endings) for key in waiting if key not in sent
                        ]
                        batch += self._finished(rows, endings)
                        sent = set(waiting)
                    endings.advance(inbox.asked_at)
                    if batch or monotonic() - quiet_since >= KEEP_ALIVE_SECONDS:
                        # A frame with only an id still gives the client a place to resume from.
                        yield Batch(batch or [Frame("", str(endings), b"")])
                        quiet_since = monotonic()
                await changed.wait()

    def _finished(self, rows: Sequence[LobbyRow], endings: Endings) -> Iterator[Frame]:
        for game in (row.summary for row in rows if row.ended_at and row.ended_at >= endings.since):
            if game.id[:_SHORT_ID] not in endings.told:
                endings.told[game.id[:_SHORT_ID]] = game.updated_at
                yield self._frame(
                    "finished", FinishedNotice(game.id, game.version, game.status, game.outcome), endings
                )

    def _frame(self, event: str, notice: object, endings: Endings) -> Frame:
        return Frame(event, str(endings), encode(notice))

    def _waiting(self, row: LobbyRow, player: str) -> Iterator[tuple[tuple[str, str, object], object]]:
        game = row.summary
        deadlines = {each.seat: each.at for each in self._deadlines(row.waits, game.turn_seconds)}
        for turn in (each for each in row.waits if each.player == player):
            notice = TurnNotice(game.id, turn.seat, game.version, turn.prompt, deadlines.get(turn.seat))
            yield ("turn", game.id, turn.prompt), notice
        if asked := game.undo_request:
            for seat in (seat for seat in asked.waiting_on if game.seats[seat].player == player):
                question = UndoNotice(game.id, seat, game.version, asked.id, asked.seat, asked.to)
                yield ("undo_request", game.id, (asked.id, seat)), question
        if proposal := game.proposal:
            # One answer covers all of a player's seats.
            for seat in [seat for seat in proposal.waiting_on if game.seats[seat].player == player][:1]:
                details = proposal.id, proposal.type, proposal.proposed_by, proposal.seat
                yield (
                    ("proposal", game.id, proposal.id),
                    ProposalNotice(game.id, seat, game.version, *details),
                )

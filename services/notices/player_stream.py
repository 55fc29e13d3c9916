"""A player's own stream: what waits for them, across all their games."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from datetime import datetime
from time import monotonic
from typing import Final

from projections.lobby import LobbyRow
from services.errors import Unavailable
from services.games.queries import Deadlines
from services.games.receipts import Receipts
from services.notices.endings import Endings
from services.notices.inboxes import Inboxes
from services.notices.notices import Notice, finished_notice, next_warning, open_notices, past_notices
from services.players.visitor import Visitor
from services.sharing.slices import Job, Slices
from services.streaming.connections import KEEP_ALIVE_SECONDS, POLL_SECONDS, Batch, Connections, Frame
from services.tasks import wait
from services.times import now
from turnbook.codec import encode

_SHORT_ID: Final = 8
# A change wakes all of a player's streams, and each goes through all the games. Past this many in all, they take turns.
_FEW: Final = 50
RESUME: Final = r"[0-9]{1,13}(\.[0-9a-f]{8})*"


class Notices:
    def __init__(
        self,
        inboxes: Inboxes,
        deadlines: Deadlines,
        connections: Connections,
        receipts: Receipts,
        slices: Slices,
    ) -> None:
        self._slices = slices
        self._receipts = receipts
        self._inboxes = inboxes
        self._deadlines = deadlines
        self._connections = connections

    async def frames(self, visitor: Visitor, resume: str | None) -> AsyncGenerator[Batch]:
        """Yields each notice once a connection, and each ended game once even across reconnects."""
        caller = visitor.caller
        assert caller is not None
        player, endings, sent = caller.player.id, Endings(resume), set[str]()
        with (
            self._inboxes.subscribe(player, endings) as inbox,
            self._connections.open(visitor, inbox.changed) as stream,
        ):
            quiet_since, seen, warn_at, older = -float("inf"), None, None, list[LobbyRow]()
            horizon = self._inboxes.horizon
            while resume and not stream.ended:
                try:
                    older = await self._inboxes.add_older_endings(player, inbox, endings.since)
                    break
                except Unavailable:
                    await asyncio.sleep(POLL_SECONDS)
            while not stream.ended:
                changed, batch = inbox.changed.next, []
                if inbox.is_ready_for(endings):
                    asked_at = inbox.asked_at
                    if inbox.revision != seen or (warn_at and warn_at <= now()):
                        if len(inbox.streams) * len(inbox.games) > _FEW:
                            await self._slices.turn()
                        seen, time, job = inbox.revision, now(), self._slices.job()
                        rows = [row for row in inbox.rows() if caller.token.game in (None, row.summary.id)]
                        older = [row for row in older if caller.token.game in (None, row.summary.id)]
                        due = await self._due(job, player, older, rows, endings.since, time)
                        batch = await job.collect(
                            _frame(notice, endings) for key, notice in due.items() if key not in sent
                        )
                        batch += await job.collect(_finished(rows, endings, horizon, self._receipts))
                        sent, older = set(due), []
                        warn_at = next_warning(rows, [player], self._deadlines, time)
                    endings.advance(asked_at)
                    if batch or monotonic() - quiet_since >= KEEP_ALIVE_SECONDS:
                        # A frame with only an id still gives the client a place to resume from.
                        yield Batch(batch or [Frame("", str(endings), b"")])
                        quiet_since = monotonic()
                await (wait(changed, (warn_at - now()).total_seconds()) if warn_at else changed.wait())

    async def _due(
        self,
        job: Job,
        player: str,
        older: Sequence[LobbyRow],
        rows: Sequence[LobbyRow],
        since: datetime,
        time: datetime,
    ) -> dict[str, Notice]:
        """All notices but `finished`, by key. The `older` rows give only those that are past."""
        due: dict[str, Notice] = {}
        for row in (*older, *rows):
            due |= {each.key: each for each in past_notices(row, player) if each.time >= since}
            await job.pause()
        for row in rows:
            due |= {each.key: each for each in open_notices(row, player, self._deadlines, time)}
            await job.pause()
        return due


def _finished(
    rows: Sequence[LobbyRow], endings: Endings, horizon: datetime, receipts: Receipts
) -> Iterator[Frame]:
    """The rows are in the order of their endings, and lack none that came before `horizon`."""
    for row in rows:
        if row.ended_at and row.ended_at >= endings.since:
            is_new = row.summary.id[:_SHORT_ID] not in endings.told
            endings.told[row.summary.id[:_SHORT_ID]] = row.ended_at
            endings.reach(min(row.ended_at, horizon))
            if is_new:
                yield _frame(finished_notice(row, receipts), endings)


def _frame(notice: Notice, endings: Endings) -> Frame:
    return Frame(notice.event, str(endings), encode(notice.data))

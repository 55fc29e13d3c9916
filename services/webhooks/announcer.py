"""Turning what has happened in a game into deliveries for its members' webhooks."""

import hashlib
from collections.abc import Iterator
from datetime import datetime

from projections.lobby import LobbyRow
from services.games.queries import Deadlines
from services.games.receipts import Receipts
from services.games.repository import GameRepository, OpenGame
from services.log.outbox import Outbox, Work
from services.notices.notices import Notice, finished_notice, next_warning, open_notices, past_notices
from services.times import from_millis, now
from services.webhooks.store import DeliveryStore, Message, StoredWebhook, WebhookStore
from turnbook.codec import encode


class Announcer:
    def __init__(
        self,
        store: WebhookStore,
        deliveries: DeliveryStore,
        games: GameRepository,
        outbox: Outbox,
        deadlines: Deadlines,
        receipts: Receipts,
    ) -> None:
        self._receipts = receipts
        self._store = store
        self._deliveries = deliveries
        self._games = games
        self._outbox = outbox
        self._deadlines = deadlines

    async def subscribe(self, player: str) -> None:
        """The outbox's handler for a player's new webhook, which their running games do not know of yet."""
        for game in await self._games.store.unfinished_of(player):
            await self._outbox.mark(game, player, Work("notices", now()))

    async def announce(self, game: OpenGame) -> datetime | None:
        """Queues the notices that are new since the last call. Returns when to call again, even with no new entry."""
        row = game.row_at(game.history.last)
        webhooks = [each for each in await self._store.of(row.members) if not each.disabled]
        if not webhooks:
            await self._store.clear_announced(game.id)
            return None
        announced, time = await self._store.announced(game.id), now()
        told = min(announced or 0, row.summary.version)
        before = game.row_at(game.history.step(told)) if told else None
        for webhook in webhooks:
            if messages := [_message(webhook, each) for each in self._news(webhook, row, before, time)]:
                await self._deliveries.add(webhook, messages)
                self._outbox.wake()
        await self._store.set_announced(game.id, row.summary.version)
        # Moves mark this work only once `announced` is set. Run again, in case one was committed just before that.
        if announced is None and not row.ended_at:
            return time
        warned = [each.player for each in webhooks if "deadline_near" in each.events]
        return next_warning([row], warned, self._deadlines, time)

    def _news(
        self, webhook: StoredWebhook, row: LobbyRow, before: LobbyRow | None, time: datetime
    ) -> Iterator[Notice]:
        player, known = webhook.player, set[str]()
        # A webhook that became active after the last announced entry has had none of its notices, so skip none.
        if before and before.summary.updated_at > webhook.active_since:
            waited = open_notices(before, player, self._deadlines, from_millis(0))
            known = {each.key for each in (*past_notices(before, player), *waited)}
        past = [*past_notices(row, player), *([finished_notice(row, self._receipts)] if row.ended_at else [])]
        recent = (each for each in past if each.time >= webhook.active_since)
        for notice in (*recent, *open_notices(row, player, self._deadlines, time)):
            if notice.event in webhook.events and notice.key not in known:
                yield notice


def _message(webhook: StoredWebhook, notice: Notice) -> Message:
    # The id follows from the notice, so queueing it twice adds nothing.
    id = "msg_" + hashlib.sha256(f"{webhook.id}/{notice.key}".encode()).hexdigest()[:32]
    return Message(webhook.id, id, notice.event, notice.game, notice.key, encode(notice.data), notice.time)

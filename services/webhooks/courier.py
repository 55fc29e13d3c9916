"""Delivering one webhook's queue, at least once."""

from datetime import datetime, timedelta
from time import monotonic
from typing import Final

from projections.lobby import LobbyRow
from services.games.queries import Deadlines
from services.limits import Limits
from services.notices.inboxes import NewsStore
from services.notices.notices import open_notices
from services.times import now
from services.webhooks import formats, retries
from services.webhooks.store import Attempt, DeliveryStore, Message, NotSent, Sender, StoredWebhook
from services.webhooks.wording import Wording

# After this long the handler returns, so that the owner's other webhooks get their turn.
_STINT_SECONDS: Final = 2
_LEASE_MARGIN_SECONDS: Final = 3
_NEVER_LAPSING: Final = ("started", "timed_out", "finished", "test")


class Courier:
    def __init__(
        self,
        store: DeliveryStore,
        lobby: NewsStore,
        sender: Sender,
        wording: Wording,
        deadlines: Deadlines,
        limits: Limits,
    ) -> None:
        self._store = store
        self._lobby = lobby
        self._sender = sender
        self._wording = wording
        self._deadlines = deadlines
        # If the process dies while it sends, the delivery is due again after this long.
        self._lease = timedelta(seconds=limits.webhook_seconds + _LEASE_MARGIN_SECONDS)

    async def deliver(self, webhook: str) -> datetime | None:
        """The outbox's handler."""
        until = monotonic() + _STINT_SECONDS
        while monotonic() < until and (
            taken := await self._store.take(webhook, now() + self._lease, formats.GAPS)
        ):
            await self._store.settle(taken[1], await self._attempt(*taken), formats.GAPS)
        return await self._store.next_due(webhook)

    async def _attempt(self, webhook: StoredWebhook, message: Message) -> Attempt:
        row = (await self._lobby.rows([message.game])).get(message.game) if message.game else None
        if self._has_lapsed(message, row, webhook.player):
            return Attempt("skipped")
        post = formats.post_for(webhook, message, self._wording.of(webhook, message, row), now())
        try:
            return retries.after_response(webhook, message, await self._sender.send(post), now())
        except NotSent as error:
            return retries.after_failure(webhook, message, str(error), now())

    def _has_lapsed(self, message: Message, row: LobbyRow | None, player: str) -> bool:
        if message.type in _NEVER_LAPSING:
            return False
        return row is None or all(
            each.key != message.notice for each in open_notices(row, player, self._deadlines, now())
        )

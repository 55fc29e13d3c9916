"""The routes of webhooks, the public feed, chat and blocking. Each method is named after its operationId."""

from collections.abc import AsyncGenerator, Sequence

from turnbook_client._async.transport import AsyncTransport
from turnbook_client._wire import key_or_new, path_to, without_none
from turnbook_client.types import (
    ChatLine,
    Delivery,
    FeedPage,
    Game,
    GameRef,
    NewWebhook,
    NoticeType,
    Player,
    Webhook,
    WebhookFormat,
)


class AsyncCommunityRoutes(AsyncTransport):
    async def create_webhook(
        self,
        url: str,
        *,
        events: Sequence[NoticeType] | None = None,
        format: WebhookFormat | None = None,
        idempotency_key: str | None = None,
    ) -> NewWebhook:
        """Has your notices posted to an address. Keep the `secret`, which verifies them. Needs an owner token."""
        return await self._post("/v1/webhooks", idempotency_key, url=url, events=events, format=format)

    def list_webhooks(self) -> AsyncGenerator[Webhook, None]:
        """Your webhooks, with their addresses masked."""
        return self._paginate("/v1/webhooks", {})

    async def delete_webhook(self, webhook: GameRef) -> None:
        """Deletes a webhook, with whatever it has yet to deliver."""
        return await self._send("DELETE", path_to("webhooks", webhook), idempotent=False)

    def list_deliveries(self, webhook: GameRef) -> AsyncGenerator[Delivery, None]:
        """A webhook's last 200 deliveries, newest first."""
        return self._paginate(path_to("webhooks", webhook, "/deliveries"), {})

    async def test_webhook(self, webhook: GameRef, *, idempotency_key: str | None = None) -> Delivery:
        """Queues a delivery of the type `test`. `list_deliveries` shows how it went."""
        return await self._post(path_to("webhooks", webhook, "/test"), idempotency_key)

    async def read_feed(
        self, cursor: str | None = None, *, wait: int | None = None, page_size: int | None = None
    ) -> FeedPage:
        """One page of public games being created, started and finished. Keep its `next`, and pass it as `cursor`.

        With no `cursor` it reads from the beginning, and with "now" from the end.
        """
        return await self._get("/v1/feed", cursor=cursor, wait=wait, limit=page_size)

    async def send_chat(
        self, game: GameRef, text: str, *, watch: str | None = None, idempotency_key: str | None = None
    ) -> ChatLine:
        """Writes a line in your room: the players' if you are a member of the game, and otherwise the watchers'."""
        path, key = path_to("games", game, "/chat"), key_or_new(idempotency_key)
        return await self._send("POST", path, {"watch": watch}, {"text": text}, key=key)

    def list_chat(
        self,
        game: GameRef,
        *,
        after: int | None = None,
        wait: int | None = None,
        watch: str | None = None,
        page_size: int | None = None,
    ) -> AsyncGenerator[ChatLine, None]:
        """The lines that you may read, oldest first, after the line whose id is `after`."""
        query = without_none(after=after, wait=wait, watch=watch, limit=page_size)
        return self._paginate(path_to("games", game, "/chat"), query, "after")

    async def delete_chat(self, game: GameRef, line: int, *, watch: str | None = None) -> None:
        """Deletes a line that you wrote, by its id."""
        return await self._send(
            "DELETE", path_to("games", game, f"/chat/{line:d}"), {"watch": watch}, idempotent=True
        )

    def list_blocks(self) -> AsyncGenerator[Player, None]:
        """The players whom you have blocked."""
        return self._paginate("/v1/blocks", {})

    async def block_player(self, player: str) -> None:
        """Hides a player's chat from you, and stops them from inviting you or joining your tables."""
        return await self._send("PUT", path_to("blocks", player), idempotent=True)

    async def unblock_player(self, player: str) -> None:
        """Stops blocking a player."""
        return await self._send("DELETE", path_to("blocks", player), idempotent=True)

    async def rematch(self, game: GameRef, *, idempotency_key: str | None = None) -> Game:
        """Makes the rematch of a game that is over, or takes your seat in it if someone else has made it."""
        return await self._post(path_to("games", game, "/rematch"), idempotency_key)

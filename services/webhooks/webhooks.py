"""Making, listing, testing and removing a player's webhooks."""

import base64
import secrets
from datetime import datetime
from typing import Annotated, Final, get_args
from urllib.parse import urlsplit

from attrs import field

from domain.evolving import frozen
from domain.ruleset import Refusal
from domain.shapes import Between, Extended, Matching
from services.errors import NotFound
from services.limits import Limits
from services.log.outbox import Outbox
from services.log.store import new_log_id
from services.notices.notices import NoticeType
from services.players.rate_limits import RateLimits
from services.players.store import Caller
from services.players.visitor import idempotency_key, require_owner
from services.times import now
from services.webhooks.store import (
    Delivery,
    DeliveryStore,
    Message,
    Sender,
    StoredWebhook,
    WebhookFormat,
    WebhookStore,
)
from turnbook.codec import encode
from turnbook.errors import TooLarge

_EVERY_NOTICE: Final[tuple[NoticeType, ...]] = get_args(NoticeType)
DELIVERIES_KEPT: Final = 200


@frozen
class WebhookRequest:
    url: Annotated[str, Between(1, 2000), Matching(r"https?://\S+", "an http or https address")] = field(
        repr=False
    )
    events: Annotated[tuple[NoticeType, ...], Between(1, 20)] = _EVERY_NOTICE
    format: WebhookFormat = "json"
    """`json` follows Standard Webhooks. The others are a sentence and a link, in that service's form."""


@frozen
class Webhook:
    id: str
    url: str
    """Without its path, which often is a secret."""
    format: WebhookFormat
    events: tuple[NoticeType, ...]
    created_at: datetime
    active: bool
    disabled_because: str | None
    """A test that gets through switches it on again."""


@frozen
class NewWebhook(Extended):
    details: Webhook
    secret: str = field(repr=False)
    """Verifies the signatures. It is not shown again."""


@frozen
class WebhookList:
    items: tuple[Webhook, ...]


@frozen
class DeliveryList:
    items: tuple[Delivery, ...]


@frozen
class TestNotice:
    webhook: str


class Webhooks:
    def __init__(
        self,
        store: WebhookStore,
        deliveries: DeliveryStore,
        sender: Sender,
        outbox: Outbox,
        rate_limits: RateLimits,
        limits: Limits,
    ) -> None:
        self._store = store
        self._deliveries = deliveries
        self._sender = sender
        self._outbox = outbox
        self._rate_limits = rate_limits
        self._limits = limits

    async def create(
        self, caller: Caller, request: WebhookRequest, key: str | None, origin: str
    ) -> NewWebhook:
        require_owner(caller)
        if objection := self._sender.objection_to(request.url):
            raise Refusal("invalid_webhook_url", objection)
        scoped = idempotency_key(caller, "webhooks", key, encode(request))
        new = StoredWebhook(
            id=new_log_id(scoped),
            player=caller.player.id,
            url=request.url,
            format=request.format,
            events=[each for each in _EVERY_NOTICE if each in request.events],
            secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
            origin=origin,
            request=scoped.request if scoped else None,
            created_at=now(),
            active_since=now(),
        )
        if (stored := await self._store.add(new, self._limits.max_webhooks)) is None:
            raise TooLarge(
                f"You have {self._limits.max_webhooks} webhooks, which is the limit. Delete one first."
            )
        if scoped:
            scoped.require_same(stored.request or b"")
        self._outbox.wake()
        return NewWebhook(_shown(stored), stored.secret)

    async def of(self, caller: Caller) -> WebhookList:
        require_owner(caller)
        return WebhookList(tuple(map(_shown, await self._store.of([caller.player.id]))))

    async def remove(self, caller: Caller, id: str) -> None:
        require_owner(caller)
        if not await self._store.remove(caller.player.id, id):
            raise _not_found()

    async def deliveries(self, caller: Caller, id: str) -> DeliveryList:
        webhook = await self._own(caller, id)
        return DeliveryList(tuple(await self._deliveries.of(webhook.id, DELIVERIES_KEPT)))

    async def test(self, caller: Caller, id: str, key: str | None) -> Delivery:
        webhook = await self._own(caller, id)
        await self._rate_limits.webhook_test(caller.player.id)
        unique = new_log_id(idempotency_key(caller, f"webhooks/{id}/test", key, b""))
        message = Message(
            id, f"msg_{unique.replace('-', '')}", "test", None, "test", encode(TestNotice(id)), now()
        )
        await self._deliveries.add(webhook, [message])
        self._outbox.wake()
        return Delivery(message.id, "test", None, message.created_at, "pending", 0, now(), None, None, None)

    async def _own(self, caller: Caller, id: str) -> StoredWebhook:
        require_owner(caller)
        for webhook in await self._store.of([caller.player.id]):
            if webhook.id == id:
                return webhook
        raise _not_found()


def _not_found() -> NotFound:
    return NotFound("You have no such webhook.")


def _shown(webhook: StoredWebhook) -> Webhook:
    parts = urlsplit(webhook.url)
    return Webhook(
        *(webhook.id, f"{parts.scheme}://{parts.netloc}/***", webhook.format, tuple(webhook.events)),
        *(webhook.created_at, webhook.disabled is None, webhook.disabled),
    )

"""Webhooks and their deliveries, and what those need from Postgres and the network."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Literal, Protocol

from attrs import field

from domain.evolving import frozen
from services.notices.notices import NoticeType

WebhookFormat = Literal["json", "discord", "slack", "ntfy"]
DeliveryStatus = Literal["pending", "delivered", "failed", "skipped"]


@frozen
class StoredWebhook:
    id: str
    player: str
    url: str = field(repr=False)
    format: WebhookFormat
    events: Sequence[NoticeType]
    secret: str = field(repr=False)
    origin: str
    request: bytes | None
    """The digest of the request that made it, if that had an idempotency key."""
    created_at: datetime
    active_since: datetime
    failing_since: datetime | None = None
    disabled: str | None = None


@frozen
class Message:
    """A notice on its way to one webhook."""

    webhook: str
    id: str
    type: str
    game: str | None
    notice: str
    """The notice's key."""
    data: bytes
    created_at: datetime
    attempts: int = 0
    queued_at: datetime | None = None
    """None until it is in the queue."""


@frozen
class Delivery:
    id: str
    """The `webhook-id` header, which is the same at every attempt."""
    type: str
    game: str | None
    created_at: datetime
    status: DeliveryStatus
    """`skipped` means that the turn or the question had passed before it could be delivered."""
    attempts: int
    next_attempt_at: datetime | None
    last_attempt_at: datetime | None
    response_status: int | None
    error: str | None


@frozen
class Attempt:
    """How an attempt ended, and what follows for its delivery and its webhook."""

    status: DeliveryStatus
    response_status: int | None = None
    error: str | None = None
    retry_at: datetime | None = None
    pause_until: datetime | None = None
    disable: str | None = None
    """Why the webhook is switched off, if it is."""


class WebhookStore(Protocol):
    async def add(self, webhook: StoredWebhook, most: int) -> StoredWebhook | None:
        """Stores it, or gives the stored one with its id. None if the player has `most`. Marks `subscriptions` work."""

    async def of(self, players: Collection[str]) -> list[StoredWebhook]: ...
    async def remove(self, player: str, id: str) -> bool: ...
    async def announced(self, game: str) -> int | None: ...
    async def set_announced(self, game: str, version: int) -> None: ...

    async def clear_announced(self, game: str) -> None:
        """From now on, the game's moves mark no `notices` work."""


class DeliveryStore(Protocol):
    async def add(self, webhook: StoredWebhook, messages: Sequence[Message]) -> None:
        """Queues those that are new, and marks the webhook's work."""

    async def take(
        self, webhook: str, until: datetime, gaps: Mapping[str, float]
    ) -> tuple[StoredWebhook, Message] | None:
        """Leases the oldest delivery that is due, and pauses the webhook for its format's gap, in seconds."""

    async def settle(self, message: Message, attempt: Attempt, gaps: Mapping[str, float]) -> None:
        """Records the attempt, and starts the gap again, since the request may have arrived only just now."""

    async def next_due(self, webhook: str) -> datetime | None: ...
    async def of(self, webhook: str, limit: int) -> list[Delivery]:
        """The newest first."""


@frozen
class Post:
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    body: bytes


@frozen
class Response:
    status: int
    retry_after: float | None


class NotSent(Exception):
    """No answer came. The message says why, and never holds the URL."""


class Sender(Protocol):
    def objection_to(self, url: str) -> str | None:
        """Why nothing could ever be sent there, as far as can be told without asking the network."""

    async def send(self, post: Post) -> Response:
        """Raises `NotSent`."""

"""What the repository needs from Postgres. A store that is down raises `Unavailable`."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar
from uuid import UUID

from attrs import field

from domain.evolving import frozen
from domain.ruleset import Refusal
from projections.game import Keys
from services.log.outbox import Work

Row = TypeVar("Row")


@frozen
class IdempotencyKey:
    """Digests of a request's Idempotency-Key, scoped to its player and path, and of the request's body."""

    key: bytes
    request: bytes

    def require_same(self, request: bytes) -> None:
        """Refuses if the key was first used with another body."""
        if request != self.request:
            raise Refusal(
                "idempotency_key_reused", "That Idempotency-Key was used here with a different body."
            )


@frozen
class StoredEntry:
    version: int
    body: bytes
    hash: str
    idempotency_key: IdempotencyKey | None = None


@frozen
class LogMetadata:
    """What is stored beside a log. None of it is a player's decision, and all but `key` can change."""

    key: bytes = field(repr=False)
    """The key of the hash chain."""
    keys: Keys = field(repr=False)
    pace_ms: int = 0
    watchers: int = 0
    orders: Mapping[str, Any] = field(factory=dict, repr=False)
    revision: int = 0
    """Rises with every change to the log or its metadata."""
    hidden: bool = False
    """Whether the operator has hidden it from all but its members."""
    chat: int = 0
    """Counts the changes to a game's chat."""
    rematch: str | None = None
    sealed: bool = False
    """For a table of a duplicate round: whether that round has yet to end."""


def new_keys(watch_key: str | None = None) -> Keys:
    return Keys(secrets.token_urlsafe(16), watch_key or secrets.token_urlsafe(16))


def new_metadata(pace_ms: int = 0, watch_key: str | None = None) -> LogMetadata:
    return LogMetadata(secrets.token_bytes(32), new_keys(watch_key), pace_ms)


def new_log_id(key: IdempotencyKey | None) -> str:
    """Derived from the idempotency key, if any, so that the primary key stops a repeated request."""
    return str(UUID(bytes=key.key[:16] if key else secrets.token_bytes(16), version=4))


@frozen
class Append(Generic[Row]):
    """All that one append writes, in one transaction."""

    log: str
    previous: str
    """The hash that the log must end in. Empty for a new log."""
    entries: Sequence[StoredEntry]
    row: Row
    """The log's row in its list, such as the lobby."""
    work: Sequence[Work]
    owner: str
    """The player whose share of the outbox the work uses."""
    metadata: LogMetadata | None = None
    """Set only for a new log."""
    if_orders: Mapping[str, Any] | None = None
    """Standing orders that must still be stored, or nothing is written."""


@frozen
class StoredAccess:
    """Who may see a log, read without its ruleset."""

    metadata: LogMetadata
    private: bool
    members: Sequence[str]


class LogStore(Protocol):
    async def read(self, log: str, after: int, limit: int) -> tuple[LogMetadata, list[StoredEntry]] | None:
        """The entries from version `after` on. The one at `after` has its hash but no body."""

    async def append(self, append: Append[Any]) -> LogMetadata | None:
        """Returns the log's new metadata. None if another entry got there first, or a new log's id is taken."""

    async def set_keys(self, log: str, keys: Keys, request_key: bytes | None) -> None:
        """Changes nothing if a recent change had the same idempotency key."""

    async def revisions(self, logs: Collection[str]) -> dict[str, int]: ...
    async def access(self, log: str) -> StoredAccess | None: ...

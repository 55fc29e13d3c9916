"""A log as this process last saw it."""

import asyncio
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Final, Generic, TypeVar

from projections.history import History, LogEntry, State, Step
from services.log.store import IdempotencyKey, LogMetadata, StoredEntry
from services.tasks import Signal
from turnbook.log.chain import commitment_of

# An estimate of a folded log's memory, fitted to each of our games. tests/services/test_cache.py keeps it honest.
_LOG_BYTES: Final = 40_000
_ENTRY_BYTES: Final = 2_000
_BYTES_PER_STORED_BYTE: Final = 3


class OpenLog(Generic[State, LogEntry]):
    def __init__(self, id: str, metadata: LogMetadata, history: History[State, LogEntry]) -> None:
        self.id = id
        self.metadata = metadata
        self.history = history
        self.commitment = commitment_of(metadata.key)
        self.memory_bytes = _LOG_BYTES
        self.changed = Signal()
        # Set if the database no longer has what is cached here, as after a restore or a failover.
        self.diverged = False
        self.writing = asyncio.Lock()
        # How many appends have found the database unavailable.
        self.failed_appends = 0
        self._keyed: dict[bytes, tuple[int, bytes]] = {}

    @property
    def state(self) -> State:
        return self.history.last.state

    @property
    def live(self) -> "OpenLog[State, LogEntry]":
        """The log that the database is read into. That is this one, unless it is a delayed copy."""
        return self

    def keep_up(self) -> None:
        """Brings a delayed copy as far as it may go."""

    def kept_up(self) -> AbstractContextManager[None]:
        """While this is entered, a delayed copy goes on by itself."""
        return nullcontext()

    def extend(self, step: Step[State, LogEntry], stored: StoredEntry) -> None:
        self.history.append(step)
        self.memory_bytes += _ENTRY_BYTES + _BYTES_PER_STORED_BYTE * len(stored.body)
        if key := stored.idempotency_key:
            self._keyed[key.key] = stored.version, key.request

    def has_key(self, key: IdempotencyKey | None) -> bool:
        return key is not None and key.key in self._keyed

    def version_made_by(self, key: IdempotencyKey | None) -> int | None:
        """The version that an earlier request with this key added, if there was one."""
        if key is None or key.key not in self._keyed:
            return None
        version, request = self._keyed[key.key]
        key.require_same(request)
        return version


AnyLog = OpenLog[Any, Any]
Log = TypeVar("Log", bound=AnyLog)

"""Keeping recently used logs in memory."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Final

from services.log.open_log import AnyLog

# New values are handed to `exempt` in batches of this many, which takes about a millisecond.
_EXEMPT_BATCH: Final = 32


class LogCache:
    """One for all kinds of log. It only holds references: a repository finds its logs by weak reference."""

    def __init__(self, most_bytes: int, most_entries: int, exempt: Callable[[list[object]], None]) -> None:
        """`exempt` takes immutable values, with all that they hold, out of the garbage collector's work."""
        self._bytes_left = most_bytes
        self._entries_left = most_entries
        self._recent: OrderedDict[AnyLog, tuple[int, int]] = OrderedDict()
        self._exempt = exempt
        self._new: list[object] = []

    def keep(self, log: AnyLog) -> None:
        """Marks the log as just used, and evicts the least recently used ones that no longer fit."""
        self.forget(log)
        size, entries = self._recent[log] = log.memory_bytes, log.history.version
        self._bytes_left -= size
        self._entries_left -= entries
        while self._recent and (self._bytes_left < 0 or self._entries_left < 0):
            self.forget(next(iter(self._recent)))

    def forget(self, log: AnyLog) -> None:
        size, entries = self._recent.pop(log, (0, 0))
        self._bytes_left += size
        self._entries_left += entries

    def note_value(self, value: object) -> None:
        """Says that a log has gained an immutable value, which garbage collections need not walk."""
        self._new.append(value)
        if len(self._new) >= _EXEMPT_BATCH:
            new, self._new = self._new, []
            self._exempt(new)

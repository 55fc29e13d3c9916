"""Keeping recently used logs in memory."""

from collections import OrderedDict

from services.log.open_log import AnyLog


class LogCache:
    """An LRU cache for every kind of log. It only keeps them alive: repositories look them up by weak reference."""

    def __init__(self, most_entries: int) -> None:
        self._free_entries = most_entries
        self._recent: OrderedDict[AnyLog, int] = OrderedDict()

    def keep(self, log: AnyLog) -> None:
        """Marks the log as just used, and evicts the least recently used ones that no longer fit."""
        self.forget(log)
        self._recent[log] = log.history.version
        self._free_entries -= log.history.version
        while self._free_entries < 0 and self._recent:
            self._free_entries += self._recent.popitem(last=False)[1]

    def forget(self, log: AnyLog) -> None:
        self._free_entries += self._recent.pop(log, 0)

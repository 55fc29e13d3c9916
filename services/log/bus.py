"""Telling other processes that a log has grown."""

from collections.abc import Callable
from typing import Protocol


class Bus(Protocol):
    """Messages may be lost, so every listener also polls the store."""

    def publish(self, channel: str, version: int) -> None: ...

    def listen(self, channel: str, hear: Callable[[int | None], None]) -> None:
        """Calls `hear` with each published version, or with None whenever messages may have been missed."""

    def ignore(self, channel: str) -> None:
        """Stops listening to the channel."""

"""Who a piece of work belongs to, and whose turn is next."""

import asyncio
from collections import deque
from collections.abc import Container, Iterable
from contextvars import ContextVar
from typing import Final

# The player, or else the address, whose request is being served. For the outbox's work it is the log's host.
current_owner: Final[ContextVar[str]] = ContextVar("current_owner", default="")


class Turns:
    """Waiters in a queue for each owner. Owners are served in rotation, however many waiters each has."""

    def __init__(self) -> None:
        self._queues: dict[str, deque[asyncio.Future[None]]] = {}

    def join(self, owner: str) -> asyncio.Future[None]:
        waiter = asyncio.get_running_loop().create_future()
        self._queues.setdefault(owner, deque()).append(waiter)
        return waiter

    def owners(self) -> Iterable[str]:
        return self._queues.keys()

    def waiting_for(self, owner: str) -> int:
        return len(self._queues.get(owner, ()))

    def wake_next(self, skip: Container[str] = ()) -> str | None:
        """Wakes one waiter of the next owner who is not in `skip`. Returns that owner, or None if nobody was woken."""
        while (owner := next((each for each in self._queues if each not in skip), None)) is not None:
            queue = self._queues.pop(owner)
            waiter = queue.popleft()
            if queue:
                self._queues[owner] = queue
            if not waiter.cancelled():
                waiter.set_result(None)
                return owner
        return None

"""What `/health` and `/metrics` report about the stores."""

from collections.abc import Awaitable, Callable
from typing import get_args

from domain.evolving import frozen
from services.errors import Unavailable
from services.log.outbox import Backlog, OutboxStore, Topic
from services.times import now


@frozen
class Health:
    status: str
    redis: bool
    """Whether a message sent through Redis comes back. Without that play goes on, and streams are slower."""


@frozen
class Liveness:
    status: str


class Monitoring:
    def __init__(
        self,
        require_commits: Callable[[], Awaitable[None]],
        outbox: OutboxStore,
        redis_is_up: Callable[[], bool],
    ) -> None:
        self._require_commits = require_commits
        self._outbox = outbox
        self.redis_is_up = redis_is_up

    async def health(self) -> Health:
        """Raises `Unavailable` unless Postgres answers and commits."""
        await self._require_commits()
        return Health("ok", self.redis_is_up())

    async def backlogs(self) -> dict[Topic, Backlog] | None:
        """None if Postgres does not answer."""
        try:
            found = await self._outbox.backlogs(now())
        except Unavailable:
            return None
        return {topic: found.get(topic, Backlog()) for topic in get_args(Topic)}

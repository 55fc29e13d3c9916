"""One connection to Redis, used by one task at a time, that pipelines its commands."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import pairwise
from time import monotonic
from typing import Any, Final

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

REDIS_ERRORS: Final = (RedisError, OSError, TimeoutError)
RETRY_SECONDS: Final = 0.5
_ANSWER_SECONDS: Final = 1
_ROLE_SECONDS: Final = 1
_LAST_CALL_SECONDS: Final = 0.25
Command = tuple[str | int, ...]


@asynccontextmanager
async def _time_limit(seconds: float) -> AsyncIterator[None]:
    """Like `asyncio.timeout`, but if this process stalled past the limit, it first reads what arrived meanwhile."""
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(None) as limit:
        last_call = loop.call_later(
            seconds - _LAST_CALL_SECONDS, lambda: limit.reschedule(loop.time() + _LAST_CALL_SECONDS)
        )
        try:
            yield
        finally:
            last_call.cancel()


class Connection:
    """Wraps redis-py's bare connection. Every move uses it, and the full client costs several times as much."""

    def __init__(self, connection: AbstractConnection, on_replica: Callable[[], None] | None = None) -> None:
        """With `on_replica`, the connection is dropped if its server is or becomes a replica."""
        self._connection = connection
        self._on_replica = on_replica
        self._ask_role_at = 0.0

    async def ask(self, commands: Sequence[Command]) -> list[Any]:
        """Sends the commands in one round trip. Returns the replies, with a `ResponseError` for each refused one."""
        if not await self._is_ready():
            await self._open()
        try:
            async with _time_limit(_ANSWER_SECONDS):
                if self._on_replica and monotonic() >= self._ask_role_at:
                    await self._require_primary(self._on_replica)
                await self.send(commands)
                return [await self.read() for _ in commands]
        except BaseException:
            # Otherwise the next call would read this call's replies.
            await self.close()
            raise

    async def _require_primary(self, on_replica: Callable[[], None]) -> None:
        """A demoted primary keeps its connections, and what is published on it reaches no other server."""
        # ROLE and INFO say the same, but restricted users often lack them.
        await self.send([("HELLO", 2)])
        hello = await self.read()
        if isinstance(hello, list) and (b"role", b"replica") in pairwise(hello):
            on_replica()
            raise ConnectionError("The server is a replica, not the primary")
        self._ask_role_at = monotonic() + _ROLE_SECONDS

    async def _open(self) -> None:
        await self.close()
        self._ask_role_at = 0.0
        async with _time_limit(2 * _ANSWER_SECONDS):
            await self._connection.connect()  # type: ignore[no-untyped-call]

    async def close(self) -> None:
        with suppress(*REDIS_ERRORS):
            await self._connection.disconnect(nowait=True)

    async def send(self, commands: Iterable[Command]) -> None:
        if not self._connection.is_connected:
            # redis-py would reconnect silently, and a subscriber would not know that it had lost its channels.
            raise ConnectionError("The connection to Redis is closed")
        await self._connection.send_packed_command(self._connection.pack_commands(commands), False)

    async def read(self) -> Any:
        try:
            return await self._connection.read_response()
        except ResponseError as refusal:
            return refusal

    async def _is_ready(self) -> bool:
        """False if the connection is not open, or the server has closed it since the last call."""
        try:
            return self._connection.is_connected and not await self._connection.can_read()
        except REDIS_ERRORS:
            return False

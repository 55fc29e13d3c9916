"""The connection pool. A database that cannot be reached becomes `Unavailable` here, within a bounded time."""

import asyncio
import contextvars
import os
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Any, Final, LiteralString

import msgspec
import structlog
from psycopg import AsyncConnection, Error, OperationalError, errors
from psycopg.types.string import TextLoader
from psycopg_pool import AsyncConnectionPool, PoolTimeout, TooManyRequests

from services.errors import Unavailable

log = structlog.get_logger()
Parameters = Sequence[Any] | Mapping[str, Any]
_CONNECT_SECONDS: Final = 3
_TICK_SECONDS: Final = 0.125
_DOWN: Final = "The database is down or overloaded. Try again shortly."


def as_json(rows: object) -> str:
    """Many rows as one parameter, which costs far less to pass than a parameter for each value."""
    return msgspec.json.encode(rows).decode()


def as_bytea(data: bytes) -> str:
    """For a bytea column in such a row."""
    return "\\x" + data.hex()


class _Connection(AsyncConnection[Any]):
    """psycopg awaits every answer through `wait`, so no statement escapes the time limit."""

    unanswered: dict["_Connection", float]
    heard: Callable[[], None]
    # How much of the limit went on waiting for this connection.
    queued = 0.0

    async def wait(self, *arguments: Any, **named: Any) -> Any:
        self.unanswered[self], self.queued = monotonic() - self.queued, 0.0
        try:
            answer = await super().wait(*arguments, **named)
        finally:
            del self.unanswered[self]
        self.heard()
        return answer

    def hang_up(self) -> None:
        """Fails the statement at once. Cancelling it would ask the silent server, and wait for that too."""
        with suppress(OSError, OperationalError), socket.socket(fileno=os.dup(self.fileno())) as line:
            line.shutdown(socket.SHUT_RDWR)


class Database:
    """Once Postgres has answered nobody for a while, every caller fails at once until it answers again.

    Otherwise a request that had queued behind another, for a game or in a batch, would wait its own time on top.
    """

    def __init__(self, url: str, size: int, seconds: int, prepare: bool = True) -> None:
        """`prepare=False` is for a transaction pooler that cannot carry prepared statements."""
        self._seconds = seconds
        self._unanswered: dict[_Connection, float] = {}
        self._heard_at = monotonic()
        self._starved = False
        self._down = False
        self._guard: asyncio.Task[None] | None = None
        self._pool = AsyncConnectionPool(
            url,
            connection_class=_Connection,
            min_size=min(2, size),
            max_size=size,
            open=False,
            # Leaves a statement some of its time.
            timeout=seconds * 0.75,
            max_waiting=5000,
            # The pool doubles its delay between attempts; giving up early makes the next request try at once.
            reconnect_timeout=2,
            configure=self._configure,
            kwargs={
                "autocommit": True,
                "connect_timeout": _CONNECT_SECONDS,
                "client_encoding": "UTF8",
                **({} if prepare else {"prepare_threshold": None}),
            },
        )

    async def open(self) -> None:
        await self._pool.open()
        self._guard = asyncio.create_task(self._keep_time(), context=contextvars.Context())

    async def close(self) -> None:
        if self._guard:
            self._guard.cancel()
        # In this order, or a connection that is just being made would be reported as failed.
        await self._pool.close(timeout=1)
        self._hang_up_all()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[AsyncConnection[Any]]:
        """For a transaction of several statements. Each of them has the time limit."""
        connection = await self._take()
        try:
            yield connection
        except Error as error:
            await self._explain(connection, error)
            raise
        finally:
            await self._pool.putconn(connection)

    async def rows(self, statement: LiteralString, parameters: Parameters = ()) -> list[Any]:
        """One statement, which is a transaction of its own."""
        connection = await self._take()
        try:
            cursor = await connection.execute(statement, parameters)
            return await cursor.fetchall() if cursor.rownumber is not None else []
        except Error as error:
            await self._explain(connection, error)
            raise
        finally:
            await self._pool.putconn(connection)

    async def ping(self) -> None:
        await self.rows("SELECT 1")

    async def _take(self) -> _Connection:
        if self._down:
            raise Unavailable(_DOWN)
        began = monotonic()
        try:
            connection = await self._pool.getconn()
        except (PoolTimeout, TooManyRequests) as error:
            self._starved = True
            raise Unavailable(_DOWN) from error
        connection.queued = monotonic() - began
        return connection

    async def _explain(self, connection: _Connection, error: Error) -> None:
        """Raises `Unavailable` unless the fault is the statement's own."""
        # psycopg calls class 54 operational too, but a value that is too large will be too large next time as well.
        passing = isinstance(error, OperationalError) and not (error.sqlstate or "").startswith("54")
        if connection.broken or passing or isinstance(error, errors.ReadOnlySqlTransaction):
            log.warning("database_failed", cause=type(error).__name__)
            if connection.broken or isinstance(error, errors.ReadOnlySqlTransaction):
                # The others are likely dead too, or lead to a former primary, and each would fail a request.
                await self._pool.drain()
            raise Unavailable(
                "The database did not answer. Try again, with the same Idempotency-Key."
            ) from error

    async def _configure(self, connection: _Connection) -> None:
        connection.unanswered, connection.heard = self._unanswered, self._hear
        # Ids are text everywhere above the store.
        connection.adapters.register_loader("uuid", TextLoader)
        # Or statements that we hung up on would wait on for their locks, and use up Postgres's connections.
        # Postgres on Windows refuses the setting.
        with suppress(errors.InvalidParameterValue):
            await connection.execute("SET client_connection_check_interval = '1s'")
        self._hear()

    def _hear(self) -> None:
        self._heard_at = monotonic()
        if self._down:
            self._down = False
            log.info("database_back")

    def _hang_up_all(self) -> None:
        for connection in self._unanswered:
            connection.hang_up()

    async def _keep_time(self) -> None:
        while True:
            # Judged as of before the sleep: if it was we who stalled, answers that have come are read first.
            time, starved, self._starved = monotonic(), self._starved, False
            await asyncio.sleep(_TICK_SECONDS)
            late = [each for each, began in self._unanswered.items() if time - began >= self._seconds]
            for connection in late:
                connection.hang_up()
            if (late or starved) and time - self._heard_at >= self._seconds / 2 and not self._down:
                self._down = True
                log.warning("database_down")
                self._hang_up_all()
                await self._pool.drain()
            if self._down:
                # Asking makes the pool connect, and a new connection ends the outage.
                with suppress(PoolTimeout, TooManyRequests):
                    await self._pool.putconn(await self._pool.getconn(_TICK_SECONDS))

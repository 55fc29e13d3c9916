"""The connection pool. A database that cannot be reached becomes `Unavailable` here, within a bounded time."""

import asyncio
import contextvars
import os
import select
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Any, Final, LiteralString, cast

import msgspec
import structlog
from psycopg import AsyncConnection, Error, IsolationLevel, OperationalError, errors
from psycopg.types.string import TextLoader
from psycopg_pool import AsyncConnectionPool, PoolTimeout, TooManyRequests

from infra.postgres.connecting import SET_SESSION, parameters_for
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
    """The bytes as the text of a bytea column, for a row that goes through `as_json`."""
    return "\\x" + data.hex()


class _Connection(AsyncConnection[Any]):
    """Records when each statement began, so that it can be timed out. psycopg awaits every answer through `wait`."""

    unanswered: dict["_Connection", float]
    on_answer: Callable[[], None]
    # Seconds spent waiting for this connection in the pool. They count towards the time limit.
    queued = 0.0

    async def wait(self, *arguments: Any, **named: Any) -> Any:
        self.unanswered[self], self.queued = monotonic() - self.queued, 0.0
        task = cast(asyncio.Task[Any], asyncio.current_task())
        cancels = task.cancelling()
        try:
            answer = await super().wait(*arguments, **named)
        except Error as error:
            # When cancelled, psycopg waits for the statement to end. An error in that wait replaces the cancellation.
            if task.cancelling() > cancels:
                raise asyncio.CancelledError from error
            raise
        finally:
            del self.unanswered[self]
        self.on_answer()
        return answer

    def has_died(self) -> bool:
        """An idle connection has nothing to read, unless the server or a proxy has closed it."""
        poll = select.poll()
        poll.register(self.pgconn.socket, select.POLLIN)
        return bool(poll.poll(0))

    def hang_up(self) -> None:
        """Closes the socket, which fails the statement at once. A cancel request would wait for the silent server."""
        with suppress(OSError, OperationalError), socket.socket(fileno=os.dup(self.fileno())) as duplicate:
            duplicate.shutdown(socket.SHUT_RDWR)


class Database:
    """The pool, with a circuit breaker: if Postgres answers nobody for a while, calls fail at once until it is back.

    Otherwise a request that was queued behind another would wait for that one's timeout and then for its own.
    """

    def __init__(self, url: str, size: int, seconds: int, prepare: bool = True) -> None:
        """`prepare=False` is for a transaction pooler that cannot carry prepared statements."""
        self._seconds = seconds
        self._unanswered: dict[_Connection, float] = {}
        self._answered_at = monotonic()
        self._pool_exhausted = False
        self._down = False
        # When a statement last failed for want of disk space.
        self.disk_full_at = -float("inf")
        self._watchdog: asyncio.Task[None] | None = None
        self._pool = AsyncConnectionPool(
            url,
            connection_class=_Connection,
            min_size=min(2, size),
            max_size=size,
            open=False,
            # Less than the whole limit, to leave time for the statement itself.
            timeout=seconds * 0.75,
            max_waiting=5000,
            # The pool doubles its delay between attempts; giving up early makes the next request try at once.
            reconnect_timeout=2,
            configure=self._configure,
            kwargs={
                "autocommit": True,
                "connect_timeout": _CONNECT_SECONDS,
                **parameters_for(url, primary_only=True),
                **({} if prepare else {"prepare_threshold": None}),
            },
        )

    async def open(self) -> None:
        await self._pool.open()
        self._watchdog = asyncio.create_task(self._enforce_timeouts(), context=contextvars.Context())

    async def close(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        # Close the pool first. Otherwise a connection that is still being opened would be reported as failed.
        await self._pool.close(timeout=1)
        self._hang_up_all()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[AsyncConnection[Any]]:
        """For a transaction of several statements. Each of them has the time limit."""
        connection = await self._take()
        try:
            yield connection
        except Error as error:
            await self._raise_if_unavailable(connection, error)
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
            await self._raise_if_unavailable(connection, error)
            raise
        finally:
            await self._pool.putconn(connection)

    async def ping(self) -> None:
        await self.rows("SELECT 1")

    async def _take(self) -> _Connection:
        if self._down:
            raise Unavailable(_DOWN)
        began, task = monotonic(), cast(asyncio.Task[Any], asyncio.current_task())
        cancels = task.cancelling()
        try:
            connection = await self._pool.getconn()
            while connection.has_died():
                # The pool replaces a connection that comes back closed.
                await connection.close()
                await self._pool.putconn(connection)
                connection = await self._pool.getconn(began + self._pool.timeout - monotonic())
        except (PoolTimeout, TooManyRequests) as error:
            self._pool_exhausted = True
            raise Unavailable(_DOWN) from error
        if task.cancelling() > cancels:
            # On Python 3.11, the pool's `wait_for` swallows a cancellation that comes just as a connection does.
            await self._pool.putconn(connection)
            raise asyncio.CancelledError
        connection.queued = monotonic() - began
        return connection

    async def _raise_if_unavailable(self, connection: _Connection, error: Error) -> None:
        """Raises `Unavailable` if the database is at fault, and returns if the statement is."""
        # psycopg counts SQLSTATE class 54 (a limit exceeded) as operational too, but a retry would fail again.
        transient = isinstance(error, OperationalError) and not (error.sqlstate or "").startswith("54")
        if connection.broken or transient or isinstance(error, errors.ReadOnlySqlTransaction):
            log.warning("database_failed", cause=type(error).__name__)
            if isinstance(error, errors.DiskFull):
                self.disk_full_at = monotonic()
            if connection.broken or isinstance(error, errors.ReadOnlySqlTransaction):
                # The other connections are probably dead too, or lead to a former primary, so replace them all.
                await self._pool.drain()
            raise Unavailable(
                "The database did not answer. Try again, with the same Idempotency-Key."
            ) from error

    async def _configure(self, connection: _Connection) -> None:
        connection.unanswered, connection.on_answer = self._unanswered, self._note_answer
        # Ids are text everywhere above the store.
        connection.adapters.register_loader("uuid", TextLoader)
        await connection.set_isolation_level(IsolationLevel.READ_COMMITTED)
        await connection.execute(SET_SESSION)
        # Without this, a statement that we hung up on would keep waiting for its locks and hold a connection. Postgres
        # on Windows refuses the setting.
        with suppress(errors.InvalidParameterValue):
            await connection.execute("SET client_connection_check_interval = '1s'")
        self._note_answer()

    def _note_answer(self) -> None:
        self._answered_at = monotonic()
        if self._down:
            self._down = False
            log.info("database_back")

    def _hang_up_all(self) -> None:
        for connection in self._unanswered:
            connection.hang_up()

    async def _enforce_timeouts(self) -> None:
        while True:
            # Take the time before sleeping. If this process stalled, answers that arrived meanwhile are read first.
            time, exhausted, self._pool_exhausted = monotonic(), self._pool_exhausted, False
            await asyncio.sleep(_TICK_SECONDS)
            late = [each for each, began in self._unanswered.items() if time - began >= self._seconds]
            for connection in late:
                connection.hang_up()
            if (late or exhausted) and time - self._answered_at >= self._seconds / 2 and not self._down:
                self._down = True
                log.warning("database_down")
                self._hang_up_all()
                await self._pool.drain()
            if self._down:
                # Requesting a connection makes the pool reconnect, and a new connection clears `_down`.
                with suppress(PoolTimeout, TooManyRequests):
                    await self._pool.putconn(await self._pool.getconn(_TICK_SECONDS))

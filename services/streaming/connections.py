"""A process's open streams: limiting their number, and ending them when a token is revoked or the server stops."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Final

from attrs import define

from domain.evolving import frozen
from domain.ruleset import Refusal
from services.errors import RateLimited, Unauthenticated, Unavailable
from services.limits import Limits
from services.players.store import TokenStore
from services.players.visitor import Visitor
from services.tasks import Signal, forever

KEEP_ALIVE_SECONDS: Final = 10
# How often Postgres is polled, in case a message from Redis was lost.
POLL_SECONDS: Final = 1
_WOKEN_AT_ONCE: Final = 50


@frozen
class Frame:
    event: str
    id: str
    data: bytes
    """JSON."""


@define(eq=False)
class Batch:
    """Frames that go out together. With none, it is a keep-alive."""

    frames: list[Frame]
    version: int = 0
    """In a log's stream: the version of the last entry."""
    encoded: bytes = b""
    """The first connection to send the batch stores its bytes here, for the others."""


@define(eq=False)
class Stream:
    token: str | None
    wake: Signal
    ended: bool = False
    revoked: bool = False

    def require_token(self) -> None:
        if self.revoked:
            raise Unauthenticated("This token has been revoked.")


class Connections:
    def __init__(self, tokens: TokenStore, limits: Limits) -> None:
        self._tokens = tokens
        self._limits = limits
        self._by_address: Counter[str] = Counter()
        self._open: set[Stream] = set()
        self._closing = False
        self._woken = monotonic()

    def __len__(self) -> int:
        return len(self._open)

    async def run(self) -> None:
        await forever(self._keep_alive_and_check_tokens, POLL_SECONDS)

    def require_room(self, visitor: Visitor) -> None:
        if self._by_address[visitor.address] >= (most := self._limits.max_address_streams):
            raise RateLimited(f"Your address has {most} open streams and long polls, which is the limit.", 5)
        if len(self._open) >= (most := self._limits.max_streams):
            raise Unavailable(f"This server process has its limit of {most} open streams.")

    @contextmanager
    def open(self, visitor: Visitor, wake: Signal) -> Iterator[Stream]:
        caller, address = visitor.caller, visitor.address
        # While the server stops, a new stream ends at once. A browser reconnects after that, but not after a 503.
        stream = Stream(caller.token.id if caller else None, wake, ended=self._closing)
        try:
            self.require_room(visitor)
        except Refusal:
            # Others took the last slots after this request's check. Its client reconnects, and gets the refusal then.
            stream.ended = True
        self._open.add(stream)
        self._by_address[address] += 1
        try:
            yield stream
        finally:
            self._open.discard(stream)
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]

    def revoke(self, tokens: set[str]) -> None:
        for stream in self._open:
            if stream.token in tokens:
                stream.ended = stream.revoked = True
                stream.wake.fire()

    def close(self) -> None:
        """Ends every stream with no `end` frame, which tells its client to resume."""
        self._closing = True
        for stream in self._open:
            stream.ended = True
        for wake in self._signals():
            wake.fire()

    def _signals(self) -> set[Signal]:
        return {stream.wake for stream in self._open}

    async def _keep_alive_and_check_tokens(self) -> None:
        # One timer for all keep-alives costs far less than one for each watcher.
        if monotonic() - self._woken >= KEEP_ALIVE_SECONDS / 2:
            self._woken = monotonic()
            for number, wake in enumerate(self._signals(), start=1):
                wake.fire()
                if not number % _WOKEN_AT_ONCE:
                    await asyncio.sleep(0)
        if tokens := {stream.token for stream in self._open if stream.token}:
            self.revoke(tokens - await self._tokens.still_valid(tokens))

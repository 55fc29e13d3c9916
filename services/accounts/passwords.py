"""Hashing passwords, a few at a time and off the event loop."""

import asyncio
import secrets
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Final, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from services.errors import Unavailable
from services.sharing.queue import FairQueue

T = TypeVar("T")
# Argon2id with OWASP's least settings: 19 MiB, two passes and one lane.
_HASHER: Final = PasswordHasher(time_cost=2, memory_cost=19_456, parallelism=1)
_AT_ONCE: Final = 2
_MOST_WAITING: Final = 200
_OWNER_WAITING: Final = 32


class Passwords:
    def __init__(self) -> None:
        self._queue = FairQueue(_AT_ONCE, owner_slots=1)
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._in_turn(lambda: _HASHER.hash(_normalised(password)))

    async def verify(self, password_hash: str | None, password: str) -> bool:
        """With no hash it is false, and takes as long as with one, so that timing does not show which handles exist."""
        return await self._in_turn(lambda: _matches(password_hash or _decoy(), password))

    async def _in_turn(self, work: Callable[[], T]) -> T:
        if self._waiting >= _MOST_WAITING or self._queue.pending() >= _OWNER_WAITING:
            raise Unavailable("Too many passwords are waiting to be checked. Try again shortly.")
        self._waiting += 1
        try:
            async with self._queue.slot():
                return await asyncio.to_thread(work)
        finally:
            self._waiting -= 1


def _normalised(password: str) -> str:
    # Keyboards differ in how they spell a letter such as é.
    return unicodedata.normalize("NFKC", password)


def _matches(password_hash: str, password: str) -> bool:
    try:
        return _HASHER.verify(password_hash, _normalised(password))
    except VerifyMismatchError:
        return False


@cache
def _decoy() -> str:
    return _HASHER.hash(secrets.token_hex())

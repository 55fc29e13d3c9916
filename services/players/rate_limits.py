"""Rate limits, counted across processes."""

from typing import Final, Protocol

from services.errors import RateLimited
from services.limits import Limits
from services.players.store import Caller

_WINDOW_SECONDS: Final = 60
_WEBHOOK_TESTS: Final = 20


class Counters(Protocol):
    async def hit(self, name: str, seconds: int) -> tuple[int, int]:
        """Counts one more in the current window; gives the count and the seconds left."""


class RateLimits:
    def __init__(self, counters: Counters, limits: Limits) -> None:
        self._counters = counters
        self._limits = limits

    async def request(self, caller: Caller | None, address: str) -> None:
        await self._count(
            f"requests:{caller.player.id if caller else address}", self._limits.rate_limit, "requests"
        )

    async def sign_up(self, address: str) -> None:
        await self._count(f"signups:{address}", self._limits.signup_limit, "sign-ups")

    async def chat(self, player: str) -> None:
        await self._count(f"chat:{player}", self._limits.chat_limit, "lines of chat")

    async def webhook_test(self, player: str) -> None:
        await self._count(f"tests:{player}", _WEBHOOK_TESTS, "tests of webhooks")

    async def _count(self, name: str, limit: int, what: str) -> None:
        if self._limits.rate_limit and limit:
            count, seconds = await self._counters.hit(name, _WINDOW_SECONDS)
            if count > limit:
                raise RateLimited(f"The limit is {limit} {what} a minute. Wait {seconds} seconds.", seconds)

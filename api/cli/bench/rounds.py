"""Running clients for a time or a number of requests, and measuring their latencies."""

import asyncio
import math
from array import array
from collections.abc import Awaitable, Iterable, Sequence
from time import perf_counter
from typing import Protocol, TypeVar

from attrs import frozen

T = TypeVar("T")


class Client(Protocol):
    async def step(self) -> float:
        """Sends one request, and gives the seconds that its answer took."""


@frozen
class Round:
    seconds: float
    latencies: Sequence[float]
    """In seconds, sorted ascending."""

    @property
    def count(self) -> int:
        return len(self.latencies)

    @property
    def rate(self) -> float:
        return self.count / self.seconds

    def ms(self, percentile: float) -> float:
        """The latency at that percentile, in milliseconds, by the nearest-rank method."""
        return 1000 * self.latencies[max(0, math.ceil(self.count * percentile / 100) - 1)]


async def together(jobs: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but the first failure ends the rest."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def flat_out(clients: Sequence[Client], seconds: float = math.inf, count: float = math.inf) -> Round:
    """Each client sends its next request as soon as it has an answer. Those under way at the end are awaited."""
    latencies, began = array("d"), perf_counter()
    until = began + seconds

    async def drive(client: Client) -> None:
        nonlocal count
        while count > 0 and perf_counter() < until:
            count -= 1
            latencies.append(await client.step())

    await together(map(drive, clients))
    return Round(perf_counter() - began, sorted(latencies))

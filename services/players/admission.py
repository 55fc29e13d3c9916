"""Load shedding: past a number of requests under way, new ones are refused rather than slowing all of them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from services.errors import Unavailable


class Admission:
    """Counts the requests in progress. Each runs inside `with admission:`."""

    def __init__(self, most: int) -> None:
        self.under_way = 0
        self._most = most
        self._sending: Counter[str] = Counter()

    def __enter__(self) -> None:
        if self.under_way >= self._most:
            raise Unavailable(
                f"The server is overloaded, with {self._most} requests under way. Try again shortly."
            )
        self.under_way += 1

    def __exit__(self, *_: object) -> None:
        self.under_way -= 1

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Stops counting the request while a long poll waits, because the wait counts as a stream."""
        self.under_way -= 1
        try:
            yield
        finally:
            self.under_way += 1

    @contextmanager
    def receiving(self, address: str) -> Iterator[None]:
        """Counts a body that is still arriving. One address may use at most half of the slots this way."""
        if self._sending[address] * 2 >= self._most:
            raise Unavailable("Too many requests from your address are still being sent. Finish them first.")
        self._sending[address] += 1
        try:
            yield
        finally:
            self._sending[address] -= 1
            if not self._sending[address]:
                del self._sending[address]

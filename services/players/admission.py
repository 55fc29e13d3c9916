"""Load shedding: past a number of requests under way, new ones are refused rather than slowing all of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from services.errors import Unavailable
from services.sharing.turns import current_owner


class Admission:
    """Counts the requests in progress. Each runs inside `with admission:`."""

    def __init__(self, most: int) -> None:
        self.under_way = 0
        self._most = most
        self._sending: Counter[str] = Counter()
        self._by_owner: dict[str, int] = {}
        self._by_address: dict[str, int] = {}

    def __enter__(self) -> None:
        if self.under_way >= self._most:
            raise Unavailable(
                f"The server is overloaded, with {self._most} requests under way. Try again shortly."
            )
        self.under_way += 1

    def __exit__(self, *_: object) -> None:
        self.under_way -= 1

    def admit(self, owner: str, address: str) -> None:
        """Counts a request against its owner, who may use half of the slots, and its address, which may use more."""
        if (
            self._by_owner.get(owner, 0) > self._most // 2
            or self._by_address.get(address, 0) > self._most * 3 // 4
        ):
            raise Unavailable("You have too many requests under way. Wait for their answers first.")
        self._count(owner, address, 1)

    def release(self, owner: str, address: str) -> None:
        self._count(owner, address, -1)

    def serving_others(self, owners: Iterable[str]) -> bool:
        return self.under_way > sum(self._by_owner.get(owner, 0) for owner in owners)

    def _count(self, owner: str, address: str, change: int) -> None:
        for counts, key in ((self._by_owner, owner), (self._by_address, address)):
            if count := counts.pop(key, 0) + change:
                counts[key] = count

    @contextmanager
    def aside(self, address: str) -> Iterator[None]:
        """Stops counting the request while a long poll waits, because the wait counts as a stream."""
        owner = current_owner.get()
        self.under_way -= 1
        self._count(owner, address, -1)
        try:
            yield
        finally:
            self.under_way += 1
            self._count(owner, address, 1)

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

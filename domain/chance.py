"""Chance that anyone can recompute from the seed. docs/records.md specifies the construction."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Chance:
    """Named streams of random draws. Each stream has its own counter, so extra draws in one do not affect another."""

    def __init__(self, seed: bytes, counts: Mapping[str, int] | None = None) -> None:
        self._seed = seed
        self._before = counts or {}
        self.advanced: dict[str, int] = {}

    def below(self, stream: str, bound: int) -> int:
        """A whole number from 0 up to, but not including, `bound`."""
        count = self.advanced.get(stream, self._before.get(stream, 0))
        self.advanced[stream] = count + 1
        block = hmac.digest(self._seed, f"{stream}:{count}".encode(), "sha256")
        # Reducing 256 bits leaves a bias far too small to observe, so no draw is ever rejected.
        return int.from_bytes(block) % bound

    def pick(self, stream: str, items: Sequence[T]) -> T:
        return items[self.below(stream, len(items))]

    def shuffled(self, stream: str, items: Iterable[T]) -> list[T]:
        cards = list(items)
        for last in range(len(cards) - 1, 0, -1):
            other = self.below(stream, last + 1)
            cards[last], cards[other] = cards[other], cards[last]
        return cards

"""Turning what can be seen of each seat into win chances. Each game supplies its clues and their fitted weights."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import exp, fsum
from typing import Final

CERTAIN: Final = 1000

# Named figures about one seat. One that is left out counts as zero.
Clues = Mapping[str, float]


@cache
def fitted_weights(package: str) -> Mapping[str, float]:
    return tomllib.loads(files(package).joinpath("chances.toml").read_text("utf-8"))


def chances_from(seats: Sequence[Clues], weights: Mapping[str, float]) -> tuple[int, ...]:
    """In thousandths. The weighted sum of a seat's clues is the log of its odds against the others."""
    strengths = [fsum(weights[name] * figure for name, figure in clues.items()) for clues in seats]
    top = max(strengths)
    return thousandths([exp(strength - top) for strength in strengths])


def thousandths(odds: Sequence[float]) -> tuple[int, ...]:
    """Whole shares in these proportions that sum to 1,000. Only odds of zero get nothing."""
    total, spare = fsum(odds), CERTAIN - sum(each > 0 for each in odds)
    exact = [(each > 0) + spare * each / total for each in odds]
    shares = [int(each) for each in exact]
    by_remainder = sorted(range(len(odds)), key=lambda index: shares[index] - exact[index])
    for index in by_remainder[: CERTAIN - sum(shares)]:
        shares[index] += 1
    return tuple(shares)

"""Comparing two bots on the same deals and seats."""

from collections.abc import Iterable, Iterator, Sequence
from math import log, sqrt
from statistics import fmean
from typing import Final

from domain.evolving import frozen
from services.arena.match import Result

_RISK: Final = 0.05
# Tunes the interval to be narrowest after about 30 deals that only one of the bots wins.
_MIXING: Final = 0.26


@frozen
class Compared:
    bot: str
    win_rate: float
    mean_place: float
    mean_score: float


@frozen
class Comparison:
    deals: int
    """Those that both bots played to the end."""
    first: Compared
    second: Compared
    difference: float
    """The first bot's win rate less the second's."""
    low: float
    high: float
    better: str | None
    """None while the interval holds zero."""


def margin(deals: int, squares: float) -> float:
    """Half of the 95% interval of a mean difference, given the sum of the squared differences.

    This is Robbins's normal mixture bound. It holds after every deal at once, so stopping as soon as it leaves out
    zero is sound. An ordinary interval, watched in the same way, would often tell equal bots apart.
    """
    spread = squares * _MIXING + 1
    return sqrt(2 * spread / _MIXING * log(sqrt(spread) / _RISK)) / deals


def until_clear(results: Iterable[Result]) -> Iterator[Result]:
    """Whole pairs in the order of their deals, so that the number of workers cannot change where this stops."""
    waiting: dict[int, Result] = {}
    due, deals, total, squares = 0, 0, 0.0, 0.0
    for result in results:
        waiting[result.match.number] = result
        while due in waiting and due + 1 in waiting:
            first, second = waiting.pop(due), waiting.pop(due + 1)
            yield from (first, second)
            due += 2
            if first.outcome and second.outcome:
                difference = _share(first) - _share(second)
                deals, total, squares = deals + 1, total + difference, squares + difference**2
                if abs(total) / deals > margin(deals, squares):
                    return


def comparison_of(results: Sequence[Result]) -> Comparison | None:
    """`results` are in order. None if no deal was finished by both bots."""
    pairs = [pair for pair in zip(results[::2], results[1::2], strict=False) if all(r.outcome for r in pair)]
    if not pairs:
        return None
    first, second = (_compared(side) for side in zip(*pairs, strict=True))
    differences = [_share(one) - _share(other) for one, other in pairs]
    mean, half = fmean(differences), margin(len(pairs), sum(each**2 for each in differences))
    better = None if abs(mean) <= half else first.bot if mean > 0 else second.bot
    return Comparison(len(pairs), first, second, mean, max(-1, mean - half), min(1, mean + half), better)


def _share(result: Result) -> float:
    assert result.match.compared is not None
    return result.win_share(result.match.compared)


def _compared(results: Sequence[Result]) -> Compared:
    placings = [
        placing
        for result in results
        if result.outcome
        for placing in result.outcome.ranking
        if placing.seat == result.match.compared
    ]
    return Compared(
        bot=results[0].match.bots[placings[0].seat],
        win_rate=fmean(map(_share, results)),
        mean_place=fmean(placing.place for placing in placings),
        mean_score=fmean(placing.score for placing in placings),
    )

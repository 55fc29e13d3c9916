"""The arena's report. Apart from timings, it does not depend on the order in which matches finish."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, sqrt
from statistics import NormalDist, fmean, median
from typing import Any, Final

from domain.evolving import frozen
from services.arena.comparison import Comparison, comparison_of
from services.arena.match import Kind, Result
from services.arena.plan import Plan

_Z95: Final = NormalDist().inv_cdf(0.975)


@frozen
class FirstFailure:
    kind: Kind
    seed: str
    options: Mapping[str, Any]
    bots: tuple[str, ...]
    seat: int
    version: int
    detail: str


@frozen
class Timing:
    """CPU milliseconds a decision."""

    decisions: int
    mean: float
    p99: float
    longest: float


@frozen
class Standing:
    bot: str
    seats: int
    """One for each seat that it held in each finished game."""
    wins: float
    """A win that is shared counts as that share."""
    win_rate: float
    low: float
    high: float
    mean_place: float
    mean_score: float
    habits: Mapping[str, float]


@frozen
class Conduct:
    bot: str
    timing: Timing | None
    failures: Mapping[str, int]
    first_failures: tuple[FirstFailure, ...]
    """The first of each kind."""


@frozen
class Spread:
    median: float
    least: float
    most: float


@frozen
class Report:
    ruleset: str
    seed: str
    setups: int
    games: int
    unfinished: tuple[str, ...]
    """The seeds of matches that were stopped for their length. They count for nobody."""
    standings: tuple[Standing, ...]
    conduct: tuple[Conduct, ...]
    table: Mapping[str, Spread]
    comparison: Comparison | None = None


def wilson(wins: float, trials: int) -> tuple[float, float]:
    """The Wilson score interval, at 95%."""
    rate, spread = wins / trials, _Z95**2 / trials
    half = _Z95 * sqrt(max(0.0, rate * (1 - rate)) / trials + spread / (4 * trials))
    centre = rate + spread / 2
    low, high = (centre - half) / (1 + spread), (centre + half) / (1 + spread)
    # Rounding must not leave a rate of 0 or 1 outside its own interval.
    return max(0.0, min(rate, low)), min(1.0, max(rate, high))


def report_of(plan: Plan, played: Iterable[Result]) -> Report:
    results = sorted(played, key=lambda result: result.match.number)
    finished = [result for result in results if result.outcome]
    bots = dict.fromkeys(plan.entrants)
    standings = [_standing(bot, own) for bot in bots if (own := [r for r in finished if bot in r.match.bots])]
    table = defaultdict(list)
    for result in finished:
        for habit in result.habits:
            if habit.seat is None:
                table[habit.name].append(habit.value)
    return Report(
        ruleset=plan.ruleset,
        seed=plan.seed,
        setups=min(len(plan.setups), len(results)),
        games=len(results),
        unfinished=tuple(result.match.seed for result in results if not result.outcome),
        standings=tuple(sorted(standings, key=lambda standing: (-standing.win_rate, standing.mean_place))),
        conduct=tuple(_conduct(bot, results) for bot in bots),
        table={name: Spread(median(values), min(values), max(values)) for name, values in table.items()},
        comparison=comparison_of(results) if plan.comparing else None,
    )


def _standing(bot: str, results: Sequence[Result]) -> Standing:
    wins, placings, habits = 0.0, [], defaultdict(list)
    for result in results:
        assert result.outcome is not None
        own = [placing for placing in result.outcome.ranking if result.match.bots[placing.seat] == bot]
        wins += sum(result.win_share(placing.seat) for placing in own)
        placings += own
        for habit in result.habits:
            if habit.seat is not None and result.match.bots[habit.seat] == bot:
                habits[habit.name].append(habit.value)
    # Count games as the trials. The seats of one game are not independent, since only one of them wins.
    low, high = (bound * len(results) / len(placings) for bound in wilson(wins, len(results)))
    return Standing(
        bot=bot,
        seats=len(placings),
        wins=wins,
        win_rate=wins / len(placings),
        low=low,
        high=high,
        mean_place=fmean(placing.place for placing in placings),
        mean_score=fmean(placing.score for placing in placings),
        habits={name: fmean(values) for name, values in habits.items()},
    )


def _conduct(bot: str, results: Sequence[Result]) -> Conduct:
    seconds: list[float] = []
    counts: Counter[str] = Counter()
    firsts: dict[Kind, FirstFailure] = {}
    for result in results:
        match = result.match
        for seat, name in enumerate(match.bots):
            seconds += result.seconds[seat] if name == bot else ()
        for failure in result.failures:
            if match.bots[failure.seat] == bot:
                counts[failure.kind] += 1
                where = match.seed, match.setup.chosen, match.bots, failure.seat, failure.version
                firsts.setdefault(failure.kind, FirstFailure(failure.kind, *where, failure.detail))
    seconds.sort()
    timing = None
    if seconds:
        p99 = seconds[ceil(0.99 * len(seconds)) - 1]
        timing = Timing(len(seconds), 1000 * fmean(seconds), 1000 * p99, 1000 * seconds[-1])
    return Conduct(bot, timing, dict(counts), tuple(firsts.values()))

"""The measurements can fail, and the fit finds weights that it is given."""

import numpy as np
import pytest

from services.arena.plan import Plan, setup_of
from tests.benchmarks.analysis import blunders, games
from tests.benchmarks.analysis.calibration import Forecasts
from tests.benchmarks.analysis.fitting import fitted
from tests.support.rulesets import RULESETS


def test_overconfident_chances_miss_their_tenths_and_lose_to_the_leader():
    # Seat 0 leads and is given 95% in every game, but wins three in five.
    rows = [
        (game, 3 * game + third, third, (0.95, 0.05)[seat], 1 - seat, (game % 5 < 3) != seat)
        for game in range(100)
        for third in range(3)
        for seat in range(2)
    ]
    forecasts = Forecasts(rows)
    assert list(forecasts.tenths())[-1] == pytest.approx((9, 100, 0.95, 0.6, 0.096), abs=0.001)
    assert list(forecasts.thirds()) == [pytest.approx((0.3625, 0.24), abs=0.001)] * 3


def test_the_fit_recovers_the_weights_that_decided_the_winners():
    noise, samples = np.random.default_rng(1), []
    for _ in range(3000):
        figures = noise.normal(size=(3, 2))
        winner = np.argmax(figures @ (1.5, -0.5) + noise.gumbel(size=3))
        samples.append(([{"good": a, "bad": b} for a, b in figures], np.eye(3)[winner]))
    assert fitted(samples) == pytest.approx({"good": 1.5, "bad": -0.5}, abs=0.1)


@pytest.mark.long
@pytest.mark.parametrize("kind", blunders.KINDS)
def test_most_planted_blunders_are_their_seats_top_moment(kind):
    plan = Plan("solus-grid", games.QUICK, (setup_of(RULESETS["solus-grid"], 4, {}),), 4, "test/blunders", 5)
    planted = (blunders.planted(kind, games.played(plan, game), plan.match(game).bots) for game in range(4))
    assert [blunders.rank_of(*each) for each in planted if each].count(1) >= 3


def test_no_game_is_both_fitted_on_and_measured():
    fitting, measuring = (
        {plan.seed for plans in sets.values() for plan in plans}
        for sets in (games.fitting(), games.measuring())
    )
    assert fitting
    assert fitting.isdisjoint(measuring)

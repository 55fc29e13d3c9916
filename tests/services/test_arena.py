from collections import Counter
from statistics import NormalDist

import attrs
import pytest

from domain.ruleset import Bot, Outcome, Placing, Refusal
from infra.arena.running import results
from services.arena import match as matches
from services.arena.match import Result, play
from services.arena.plan import Plan, every_setup, setup_of
from services.arena.report import report_of, wilson
from tests.support.offline import Offline
from tests.support.rulesets import RULESETS


def plan_of(*bots, ruleset="solus-grid", seats=None, games=1, seed="test"):
    setup = setup_of(RULESETS[ruleset], seats or len(bots), {})
    return Plan(ruleset, bots, (setup,), games, seed, 5.0)


def made_up(plan, *winners_by_game):
    for number, winners in enumerate(winners_by_game):
        match = plan.match(number)
        ranking = [
            Placing(n, 2 - (bot in winners), bot in winners, 7, ()) for n, bot in enumerate(match.bots)
        ]
        yield Result(match, Outcome(tuple(ranking)), (), (), ((),) * len(match.bots))


@pytest.mark.parametrize(("bots", "seats"), [("abcd", 4), ("abcde", 4), ("ab", 5), ("abcdef", 2)])
def test_every_bot_sits_in_every_seat_equally_often(bots, seats):
    plan = plan_of(*bots, seats=seats)
    sat = Counter(pair for n in range(len(bots) * seats) for pair in enumerate(plan.match(n).bots))
    assert sat == {(seat, bot): seats for seat in range(seats) for bot in bots}


def test_no_bot_always_sits_after_the_same_rival():
    plan = plan_of(*"abcd")
    tables = [plan.match(n).bots for n in range(80)]
    assert {bots[(bots.index("a") + 1) % 4] for bots in tables} == set("bcd")


def test_with_more_bots_than_seats_every_pair_meets():
    plan = plan_of(*"abcd", seats=2)
    assert len({frozenset(plan.match(n).bots) for n in range(100)}) == 6


def test_a_match_is_the_seeded_game_that_a_table_plays():
    plan = plan_of("steady", "steady", "steady")
    online = Offline("solus-grid", 3, seed="test/0").finish("steady")
    assert play(RULESETS[plan.ruleset], plan.match(0), {}).outcome == online.table.outcome()


def test_the_report_is_the_same_on_one_core_and_on_two():
    plan = plan_of("steady", "rookie", "expander", games=4)
    alone, shared = (report_of(plan, results(plan, workers)) for workers in (1, 2))
    assert alone.games == 4
    assert attrs.evolve(alone, conduct=()) == attrs.evolve(shared, conduct=())


@pytest.mark.parametrize("ruleset", RULESETS)
def test_random_play_is_legal_and_ends_in_every_ruleset(ruleset):
    plan = plan_of("random", ruleset=ruleset, seats=RULESETS[ruleset].min_seats)
    result = play(RULESETS[plan.ruleset], plan.match(0), {})
    assert result.failures == ()
    assert len(result.outcome.ranking) == RULESETS[ruleset].min_seats


def test_all_options_are_the_listed_values_by_the_seat_counts():
    assert len(every_setup(RULESETS["solus-grid"], None, {})) == 3 * 2 * 2 * 5
    fixed = every_setup(RULESETS["power-grid"], 3, {"map": "usa"})
    assert [(each.seats, each.options.map) for each in fixed] == [(3, "usa")] * 8
    with pytest.raises(Refusal, match="takes 2 to 6 seats"):
        every_setup(RULESETS["power-grid"], 7, {})


def test_a_built_in_bot_that_raises_is_counted_and_played_for(monkeypatch):
    def think(situation):
        raise KeyError("lost")

    ruleset = RULESETS["solus-grid"]
    monkeypatch.setattr(ruleset, "bots", {**ruleset.bots, "rookie": Bot("", "", think)})
    plan = plan_of("rookie", "steady", "steady")
    report = report_of(plan, [play(RULESETS[plan.ruleset], plan.match(0), {})])
    assert report.unfinished == ()
    assert report.conduct[0].failures["raised"] > 20
    assert report.conduct[0].first_failures[0].detail.endswith("KeyError: 'lost'")
    assert report.conduct[1].failures == {}


def test_an_endless_match_is_stopped_and_counts_for_nobody(monkeypatch):
    monkeypatch.setattr(matches, "MOST_DECISIONS", 10)
    plan = plan_of("steady", "steady")
    report = report_of(plan, [play(RULESETS[plan.ruleset], plan.match(0), {})])
    assert (report.unfinished, report.standings) == (("test/0",), ())


@pytest.mark.parametrize(("wins", "trials"), [(0, 20), (1, 29), (81, 263), (20, 20)])
def test_each_bound_is_the_rate_that_the_result_lies_196_errors_from(wins, trials):
    low, high = wilson(wins, trials)
    assert 0 <= low <= wins / trials <= high <= 1
    assert high > low
    for bound in (low, high):
        error = (bound * (1 - bound) / trials) ** 0.5
        assert abs(wins / trials - bound) == pytest.approx(NormalDist().inv_cdf(0.975) * error, abs=1e-6)


def test_a_shared_win_is_split_and_a_game_nobody_wins_counts_against_all():
    plan = plan_of("a", "b")
    standings = report_of(plan, made_up(plan, "a", "a", "ab", "")).standings
    assert [(each.bot, each.wins, each.win_rate) for each in standings] == [
        ("a", 2.5, 0.625),
        ("b", 0.5, 0.125),
    ]


def test_a_bot_with_three_seats_has_the_interval_of_its_games_not_of_its_seats():
    plan = plan_of("a", "b", "b", "b")
    one, three = report_of(plan, made_up(plan, *"a" * 30, *"b" * 10)).standings
    assert (three.seats, three.win_rate) == (120, pytest.approx(0.25 / 3))
    assert (3 * three.low, 3 * three.high) == pytest.approx((1 - one.high, 1 - one.low))

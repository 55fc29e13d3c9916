import random
from itertools import pairwise

import pytest
from attrs import evolve

from domain.ruleset import rank
from domain.table.table import with_resigned_last
from projections.ratings import RatedGame, RatedSeat, Skill, rate


def game_of(scores, resigned=(), played_by=None):
    outcome = with_resigned_last(rank({seat: (score,) for seat, score in enumerate(scores)}), resigned)
    seats = tuple(RatedSeat(str(seat), None) for seat in range(len(scores)))
    return RatedGame(seats, outcome, tuple(range(len(scores))) if played_by is None else played_by)


def gains(game, before=None):
    before = before or {}
    return {int(who): new.points - before.get(who, Skill()).points for who, new in rate(game, before).items()}


def test_newcomers_gain_in_the_order_of_their_places_and_a_tie_gains_alike():
    gained = gains(game_of([9, 9, 7, 6, 5, 4]))
    assert gained[0] == pytest.approx(gained[1])
    assert all(gained[better] > gained[worse] for better, worse in pairwise(range(1, 6)))


def test_no_place_gains_more_than_a_better_one_whatever_the_skills():
    chance = random.Random(17)
    for _ in range(300):
        seats = chance.randint(2, 6)
        game = game_of(
            [chance.randint(0, 4) for _ in range(seats)], chance.sample(range(seats), chance.randint(0, 2))
        )
        before = {str(seat): Skill(chance.uniform(10, 40), chance.uniform(1, 8.3)) for seat in range(seats)}
        gained, ranking = gains(game, before), game.outcome.ranking
        for each in ranking:
            limits = [max(gained[other.seat], 0) for other in ranking if other.place < each.place]
            assert gained[each.seat] <= min([0 if each.resigned else 10**6, *limits]) + 1e-6


def test_only_seats_that_played_are_rated_and_it_takes_two():
    assert gains(game_of([1, 0], [1], played_by=(0,))) == {}
    assert gains(game_of([2, 1, 0], [2], played_by=(0, 1))) == gains(game_of([2, 1]))


def test_a_game_of_table_version_1_counts_as_it_did():
    old = evolve(game_of([9, 9, 7, 6, 5, 4]), played_by=None)
    assert [round(gain) for gain in gains(old).values()] == [44, 44, 79, 44, -11, -133]


def test_a_rating_is_provisional_until_its_uncertainty_has_halved():
    skills, marks = {}, []
    for number in range(60):
        skills = rate(game_of([number % 2, 1 - number % 2]), skills)
        marks.append(skills["0"].provisional)
    assert (marks[0], marks[-1], marks) == (True, False, sorted(marks, reverse=True))


def test_games_that_are_conceded_early_lift_no_rating_far_however_many_accounts_lose_them():
    whole = game_of([1, 0], [1])
    short, skills = evolve(whole, conceded_early=True), {}
    assert gains(short) == gains(whole)
    for _ in range(20):
        skills = {"0": rate(short, skills)["0"]}
    assert (skills["0"].rating, skills["0"].provisional) == (1150, True)
    strong = {"0": Skill(35, 3), "1": Skill(35, 3)}
    assert gains(short, strong) == {0: 0, 1: gains(whole, strong)[1]}

"""Progress, running scores and win chances, for every ruleset."""

from functools import cache
from itertools import pairwise

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.games.grid.commands import OpenAuction, SealedBid
from domain.odds import thousandths
from domain.ruleset import SPECTATOR
from domain.table.results import Claim
from domain.table.seating import Resign
from projections.standings import chances_of, progress_of, standings_of
from tests.support.offline import Offline
from tests.support.plugin.nim import Nim

GAMES = {
    "solus-grid": (2, {}),
    "power-grid": (4, {"edition": "recharged", "fast_bid": True, "hidden_money": True}),
    "solus-lost": (1, {}),
    "solar-175": (2, {}),
}


@cache
def finished(ruleset):
    return Offline(ruleset, *GAMES[ruleset]).finish()


def advance(game, moves):
    for _ in range(moves):
        seat = game.table.waiting_on[0]
        game.play(seat, game.advice(seat).command)
    return game


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.just(0.0) | st.floats(1e-12, 1e6), min_size=1, max_size=6).filter(any))
def test_thousandths_sum_to_a_thousand_and_rule_out_only_the_impossible(odds):
    shares = thousandths(odds)
    assert sum(shares) == 1000
    assert [share > 0 for share in shares] == [each > 0 for each in odds]
    assert shares == pytest.approx([1000 * each / sum(odds) for each in odds], abs=len(odds))


@pytest.mark.parametrize("ruleset", GAMES)
def test_chances_stay_open_at_every_version_and_end_as_the_result(ruleset):
    game = finished(ruleset)
    *during, last = (chances_of(table, game.content) for table in game.tables)
    assert all(0 < chance < 1000 for chances in during for chance in chances)
    if len(last) > 1:
        assert {sum(chances) for chances in during} == {1000}
    assert last == tuple(
        1000 * each.won for each in sorted(game.table.outcome().ranking, key=lambda p: p.seat)
    )
    assert len(set(during)) > 20


@pytest.mark.parametrize("ruleset", GAMES)
def test_progress_rises_from_the_start_and_is_complete_only_at_the_end(ruleset):
    progress = [progress_of(table) for table in finished(ruleset).tables]
    assert progress[0] < 100
    assert progress[-2] < progress[-1] == 1000
    assert len(set(progress)) > 3
    assert all(before <= after for before, after in pairwise(progress))


@pytest.mark.parametrize(
    ("ruleset", "shown"),
    [
        ("solus-grid", lambda view: [len(each.cities) for each in view.companies]),
        ("power-grid", lambda view: [len(each.cities) for each in view.companies]),
        ("solus-lost", lambda view: [len(view.activated)]),
        ("solar-175", lambda view: [each.score.total for each in view.corporations]),
    ],
)
def test_standings_are_what_a_spectator_sees_and_then_the_final_scores(ruleset, shown):
    game = finished(ruleset)
    for table in game.tables[:-1]:
        assert list(standings_of(table)) == shown(game.ruleset.view(table.state, SPECTATOR))
    final = standings_of(game.table)
    assert all(final[each.seat] == each.score for each in game.table.outcome().ranking)


def test_a_plug_in_gets_a_guess_at_its_progress_and_no_chances():
    game = Offline(Nim(), 2).finish()
    progress = [progress_of(table) for table in game.tables]
    assert (progress[0], progress[-1]) == (0, 1000)
    assert all(before < after for before, after in pairwise(progress))
    assert standings_of(game.tables[1]) == (0, 0)
    assert chances_of(game.tables[1], game.content) is None


def test_a_sealed_bid_does_not_move_the_chances():
    def after_sealing(amount):
        game = Offline("power-grid", 3, {"edition": "recharged", "fast_bid": True})
        seat = game.table.waiting_on[0]
        offer = game.table.offers(seat)[1]
        game.play(seat, OpenAuction(offer.plant, offer.min))
        game.play(seat, SealedBid(amount))
        return chances_of(game.table, game.content)

    assert after_sealing(20) == after_sealing(50)


def test_an_open_all_in_bid_lowers_the_bidders_chances_at_once():
    game = Offline("solus-grid", 4)
    while game.table.state.round < 3:
        advance(game, 1)
    seat = game.table.waiting_on[0]
    before = chances_of(game.table, game.content)[seat]
    offer = game.table.offers(seat)[0]
    game.play(seat, OpenAuction(offer.plant, offer.max))
    assert chances_of(game.table, game.content)[seat] < before / 2


def test_a_resigned_seat_has_no_chance_and_a_claimed_game_keeps_its_running_score():
    game = advance(Offline("solus-grid", 3), 60)
    before, scores = chances_of(game.table, game.content), standings_of(game.table)
    game.play(0, Resign())
    nothing, second, third = chances_of(game.table, game.content)
    assert (nothing, second + third) == (0, 1000)
    assert second / 1000 == pytest.approx(before[1] / (before[1] + before[2]), abs=0.005)
    game.play(2, Resign())
    assert chances_of(game.table, game.content) == (0, 1000, 0)
    game.play(1, Claim())
    assert (chances_of(game.table, game.content), progress_of(game.table)) == ((0, 1000, 0), 1000)
    assert standings_of(game.table) == scores != (0, 0, 0)


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_table_that_is_not_dealt_has_no_progress_scores_or_chances(ruleset):
    waiting = evolve(finished(ruleset).tables[0], dealt=False, status="waiting", state=None)
    assert (progress_of(waiting), chances_of(waiting, None)) == (0, None)
    assert standings_of(waiting) == (0,) * GAMES[ruleset][0]

"""The decisions that a bot makes between games. An audit decides them again, so these pin rules version 2."""

import pytest

from tests.support.solar_campaign import Chronicle


def test_bots_pick_the_powers_that_bring_ore_and_votes_first():
    saga = Chronicle(3).play(games=4).settle().saga
    assert {tracker.power for tracker in saga.trackers.values()} == {"free_funding", "capital", "extra_vote"}
    assert saga.trackers[0].power == "free_funding"


@pytest.mark.parametrize(
    ("boxes", "chosen"), [({"zone_2": 3}, "iptc_upgrade"), ({"zone_1": 3}, "space_elevator")]
)
def test_a_bot_builds_in_the_zone_that_it_has_led_most(boxes, chosen):
    assert Chronicle().play(games=4).ticks(0, **boxes).ticks(1).settle().saga.chosen == chosen


def before_the_last_game(rivals_awards, **boxes):
    chronicle = Chronicle().play(games=14).ticks(0, **boxes)
    return chronicle.change(
        trackers=chronicle.saga.with_tracker(0, awards=()).with_tracker(1, awards=rivals_awards).trackers
    )


def test_a_bot_delays_the_last_game_only_if_that_could_win_it_the_campaign():
    assert before_the_last_game(("ore_gold",), wins=6).settle().saga.chosen in ("census", "repairs")
    assert before_the_last_game((), wins=6).settle().saga.chosen == "type_vi"
    assert before_the_last_game(("ore_gold",), wins=1).settle().saga.chosen == "type_vi"


def test_a_bot_delays_it_three_times_at_most():
    chronicle = before_the_last_game(("ore_gold",), wins=7)
    assert chronicle.change(built=(*chronicle.saga.built, *["census"] * 3)).settle().saga.chosen == "type_vi"

"""What triggers each section. Their effects on a game are in test_sections.py."""

import json

import pytest

from domain.games.solar.campaign.awards import TRACKS
from tests.support.solar import BND, SOLAR, WUP
from tests.support.solar_campaign import RULES, Chronicle
from turnbook.codec import dump

# Words that belong to a section, and must not show before it is unlocked.
SPOILERS = {
    1: ["saturn", 'titan"', "hub_bonus", "zone_3"],
    2: ['"ned', " ned"],
    3: ["uranus", "swap"],
    4: ["white star", "vaguard", "remote"],
    5: ["piece of the story"],
    6: ["influence_cards", "influence card"],
    7: ["prestige", '"power'],
    8: ["neptune", "debt"],
    9: ["elevator", "triton"],
    10: ["pluto"],
    11: ["terraform", "kraken", "dyson", "census"],
    12: ["rebel", "spoil", "sympathiser"],
    13: ["trade unions"],
    15: ["loan"],
    16: ["wage"],
    18: ["disaster"],
    19: ["wotherby", "project"],
}


def voting(ballot):
    return lambda scene: scene.give(0, ballots=(ballot,) * 3)


@pytest.mark.parametrize(("game", "sections"), [(1, [1, 2]), (2, [3, 4]), (3, [5, 6]), (4, [7, 8, 9])])
def test_the_first_four_games_unlock_sections_1_to_9_for_the_next_game(game, sections):
    chronicle = Chronicle().play(games=game)
    assert chronicle.just_unlocked == sections
    assert chronicle.settle().start().options.sections == tuple(range(1, sections[-1] + 1))


def test_section_9_opens_type_ii_in_any_order_and_all_before_a_higher_type():
    assert Chronicle().play(games=3).view.upcoming.choices == ("sky_hooks_4",)
    chronicle = Chronicle().play(games=4).play(build="ufss_security").play(build="iptc_upgrade")
    assert chronicle.view.upcoming.choices == ("sky_hooks_5", "space_elevator")


@pytest.mark.parametrize(
    ("built", "sections"), [("sky_hooks_5", [10]), ("space_elevator", [12]), ("iptc_upgrade", [])]
)
def test_the_sky_hooks_unlock_section_10_and_the_elevator_12_though_nobody_funded_them(built, sections):
    assert Chronicle().play(games=4).play(build=built).just_unlocked == sections


def test_all_of_type_ii_unlocks_section_11_which_opens_each_higher_type_in_turn():
    chronicle = Chronicle().play(games=7)
    assert 11 not in chronicle.saga.unlocked
    assert 11 in chronicle.play().just_unlocked
    assert chronicle.view.upcoming.choices == (
        "terraform_mars",
        "terraform_venus",
        "kraken",
        "titanica_elite",
    )
    assert chronicle.play(games=4).view.upcoming.choices == ("type_iv",)
    assert chronicle.play().view.upcoming.choices == ("dyson_swarm", "census", "repairs")
    assert chronicle.play(build="census").play().view.upcoming.choices == ("type_vi", "census", "repairs")


def test_five_workers_union_wins_unlock_section_13_and_a_tie_that_keeps_it_in_power_counts():
    chronicle = Chronicle().play(voting(WUP)).play(games=3)
    assert 13 not in chronicle.saga.unlocked
    assert 13 in chronicle.play().just_unlocked


def test_an_overthrow_is_no_partys_win_and_five_unlock_section_25():
    chronicle = Chronicle().play(voting(WUP)).change(unlocked={12: 1}).play(voting("spoiled"), games=4)
    assert not {13, 25} & set(chronicle.saga.unlocked)
    assert 25 in chronicle.play(voting("spoiled")).just_unlocked


def test_the_credits_gold_unlocks_section_14_and_its_silver_15_and_17():
    chronicle = Chronicle().play().ticks(0, credits=7).ticks(1, credits=7)
    assert chronicle.play(lambda scene: scene.give(0, credits=2)).just_unlocked == [3, 4, 14]
    assert chronicle.play(lambda scene: scene.give(1, credits=2)).just_unlocked == [5, 6, 15, 17]


def test_any_silver_unlocks_section_15():
    assert Chronicle().ticks(0, zone_1=5).play().just_unlocked == [1, 2]
    assert Chronicle().ticks(0, zone_1=5).ticks(1, zone_1=5).play().just_unlocked == [1, 2, 15]


def test_the_neds_selling_out_unlocks_section_16_only_from_game_five():
    chronicle = Chronicle().play(lambda scene: scene.table(neds=0), games=4).play(disable_sections=[2]).play()
    assert 16 not in chronicle.saga.unlocked
    assert 16 in chronicle.play(lambda scene: scene.table(neds=0)).just_unlocked
    assert 16 in Chronicle().play(games=4).play(lambda scene: scene.table(neds=0)).just_unlocked


def test_the_ore_gold_unlocks_section_18():
    assert 18 not in Chronicle().ticks(0, ore=6).play().just_unlocked
    assert 18 in Chronicle().ticks(0, ore=7).play().just_unlocked


def test_the_host_may_unlock_section_19_after_game_four_and_it_never_blocks():
    chronicle = Chronicle().play(games=3)
    assert chronicle.refusal("decide", None, "unlock_wotherbys") == "wrong_phase"
    assert 19 not in chronicle.play(games=2).saga.unlocked
    assert (
        chronicle.decide(None, "unlock_wotherbys").refusal("decide", None, "unlock_wotherbys")
        == "wrong_phase"
    )
    assert "wotherbys" in chronicle.settle().start().game.rules.trade_row


def test_later_megastructures_unlock_sections_that_the_rulebook_lacks_and_play_goes_on():
    chronicle = Chronicle().play(games=8)
    order = [
        "terraform_venus",
        "kraken",
        "terraform_mars",
        None,
        None,
        "repairs",
        "census",
        "census",
        "dyson_swarm",
        "type_vi",
    ]
    assert [chronicle.play(build=built).just_unlocked for built in order] == [
        *([21], [23], [20], [24, 32], [], [29], [28], [], [27], [33]),
    ]
    absent = [each.section for each in chronicle.view.unlocked if each.section.number >= 20]
    assert {section.content for section in absent} == {"not_in_rulebook"}


def test_sections_from_20_on_change_no_game_and_their_ships_are_never_for_lease():
    scene = Chronicle().play(games=13).settle().start()
    assert max(scene.options.sections) < 20
    assert scene.view().ships_for_lease == ("vaguard", "nautilus", "manchester")


def test_four_awards_for_one_corporation_unlock_section_22():
    assert 22 not in Chronicle().ticks(0, ore=7, wins=7, zone_1=5).ticks(1, bases=8).play().just_unlocked
    assert 22 in Chronicle().ticks(0, ore=7, wins=7, zone_1=5, bases=8).play().just_unlocked


def test_section_26_takes_eight_wins_for_brave_new_dawn_and_section_10():
    chronicle = Chronicle().play(voting(BND), games=7)
    assert 26 not in chronicle.saga.unlocked
    without = Chronicle().change(results=chronicle.saga.results).play(voting(BND))
    assert (26 in chronicle.play(voting(BND)).just_unlocked, 26 in without.just_unlocked) == (True, False)


def test_all_twelve_silvers_unlock_section_32():
    full = {track.id: track.boxes for track in TRACKS.values()}
    assert 32 not in Chronicle().ticks(0, **full).ticks(1, **full | {"wins": 0}).play().just_unlocked
    assert 32 in Chronicle().ticks(0, **full).ticks(1, **full).play().just_unlocked


def test_sections_30_and_31_are_listed_as_unreachable():
    assert [each.number for each in Chronicle().play(games=15).view.locked if each.unreachable] == [30, 31]


def test_each_section_unlocks_once():
    numbers = [
        event.section.number for event, _ in Chronicle().play(games=15).log if event.tag == "section_unlocked"
    ]
    assert len(numbers) == len(set(numbers)) > 15


def test_nothing_shows_in_a_campaign_or_its_games_before_it_is_unlocked():
    chronicle, seen_later = Chronicle(), set()
    while not chronicle.saga.complete:
        offers = [RULES.offers(chronicle.saga, seat) for seat in (0, 1)]
        scene = chronicle.settle().start()
        game = [scene.options, scene.content, scene.view(0), scene.events, SOLAR.offers(scene.game, 0)]
        text = json.dumps(
            dump([chronicle.view, offers, [list(each) for each in chronicle.log], game])
        ).lower()
        found = {section for section, words in SPOILERS.items() if any(word in text for word in words)}
        assert found <= set(chronicle.saga.unlocked)
        seen_later |= found
        chronicle.end(scene.give(0, ore=10))
    assert seen_later >= set(range(1, 13))

import tomllib

import pytest
from attrs import evolve

from domain.games.solar.campaign.awards import AWARDS, TRACKS
from domain.games.solar.options import City
from domain.ruleset import Outcome, Refusal
from tests.support.solar import BND, SOLAR, UF, A
from tests.support.solar_campaign import Chronicle

TYPE_II = ("sky_hooks_5", "iptc_upgrade", "space_elevator", "ufss_security")


def awards(chronicle):
    return [standing.awards for standing in chronicle.view.standings]


def test_a_game_records_its_scores_winner_megastructure_party_and_who_took_part():
    chronicle = Chronicle(3).play(
        lambda scene: scene.give(0, ballots=(BND,)), corporations=["teal", "purple"]
    )
    (result,) = chronicle.view.results
    assert [(each.seat, each.points) for each in result.standings] == [(2, 25), (0, 5)]
    assert (result.winner, result.megastructure, result.election.government) == (2, "sky_hooks_1_2", BND)
    assert [standing.games for standing in chronicle.view.standings] == [1, 0, 1]


def test_after_a_game_come_boxes_awards_the_city_the_megastructure_and_then_unlocks():
    tags = dict.fromkeys(event.tag for event in Chronicle().ticks(0, ore=7).play().events)
    assert list(tags) == [
        "game_scored",
        "box_ticked",
        "award_won",
        "naming_opened",
        "megastructure_built",
        "section_unlocked",
    ]


def test_the_last_winner_goes_first_and_the_last_winning_party_is_in_power():
    chronicle = Chronicle(3).play(lambda scene: scene.give(0, ballots=(BND,)), winner=2).settle()
    assert chronicle.refusal("start", first_player=0) == "invalid_options"
    game = chronicle.start().game
    assert (game.first, game.party) == (2, BND)


def test_in_the_first_game_the_table_chooses_who_goes_first():
    assert Chronicle(3).start(first_player=1).game.first == 1


def test_an_overthrow_leaves_the_last_legitimate_winner_in_power():
    chronicle = Chronicle().play(lambda scene: scene.give(0, ballots=(BND,))).change(unlocked={12: 1})
    assert chronicle.play(lambda scene: scene.give(0, ballots=("spoiled", "spoiled", UF))).view.party == BND


def test_the_first_four_megastructures_are_on_earth_titan_mars_and_titania():
    chronicle = Chronicle().play(games=4)
    assert [chronicle.saga.structure(id).location for id in chronicle.view.built] == [
        "earth",
        "titan",
        "mars",
        "titania",
    ]


def test_a_games_options_hold_the_campaign_state_that_it_started_from():
    options = Chronicle().play(games=4).settle().start().options
    legacy = options.campaign
    assert (legacy.game, len(legacy.built), len(legacy.cities), options.sections) == (
        5,
        4,
        4,
        tuple(range(1, 10)),
    )
    assert (legacy.trackers[0].ticked("wins"), legacy.trackers[0].power) == (4, "free_funding")


def test_leaders_tick_a_box_for_each_zone_funding_bases_military_ore_credits_and_the_win():
    def rig(scene):
        scene.hubs(ufss=[A], ceres=[A]).give(1, outposts=(2,), funding=1, credits=2)
        return scene.give(2, bases=("mars",), military=1)

    boxes = [
        {track for track, n in each.boxes.items() if n} for each in Chronicle(3).play(rig).view.standings
    ]
    assert boxes == [{"ore", "wins"}, {"zone_2", "funding", "credits"}, {"zone_1", "bases", "military"}]


def test_tied_leaders_all_tick_credits_included_but_a_game_has_one_winner():
    chronicle = Chronicle().play(lambda scene: scene.give(0, credits=4).give(1, credits=4, ore=10))
    assert [chronicle.ticked(track) for track in ("zone_1", "ore", "credits")] == [[1, 1]] * 3
    assert sum(chronicle.ticked("wins")) == 1


def test_nobody_ticks_for_no_presence_no_points_no_ore_or_one_credit():
    chronicle = Chronicle().play(lambda scene: scene.give(0, ore=0, credits=1, funding=3, military=3))
    for track in ("zone_2", "funding", "bases", "military", "ore", "credits"):
        assert chronicle.ticked(track) == [0, 0]


def test_credits_left_are_those_after_loans_are_repaid():
    chronicle = Chronicle().play(lambda scene: scene.give(0, credits=9, loans=(8,)).give(1, credits=2))
    assert chronicle.ticked("credits") == [0, 1]


def test_only_wins_are_tallied_once_their_track_is_full():
    chronicle = Chronicle().ticks(0, ore=8, wins=8).play()
    assert (chronicle.ticked("ore"), chronicle.ticked("wins")) == ([8, 0], [9, 0])


def test_a_resigned_seat_does_not_win_whatever_it_scored():
    chronicle = Chronicle()
    scene = chronicle.start().give(0, ore=9).count()
    best, other = scene.game.outcome.ranking
    chronicle.end(
        scene, Outcome((evolve(other, place=1, won=True), evolve(best, place=2, won=False, resigned=True)))
    )
    assert (chronicle.ticked("wins"), chronicle.waiting) == ([0, 1], (1,))


def test_the_24_awards_are_worth_63_in_gold_and_37_in_silver():
    assert len(AWARDS) == 24
    assert [(t.boxes, t.gold.campaign_points, t.silver.campaign_points) for t in TRACKS.values()] == [
        *[(6, 3, 2), (6, 3, 2), (6, 4, 2), (6, 4, 2), (6, 5, 3), (6, 6, 4)],
        *[(8, 6, 3), (8, 6, 3), (8, 6, 3), (8, 5, 3), (8, 5, 3), (8, 10, 7)],
    ]
    assert [
        sum(a.campaign_points for a in AWARDS.values() if a.metal == metal) for metal in ("gold", "silver")
    ] == [63, 37]


def test_the_eighth_ore_box_wins_rio_astro_gold_for_five_points_and_unlocks_section_18():
    chronicle = Chronicle().ticks(0, ore=7).play()
    assert (awards(chronicle), chronicle.view.standings[0].campaign_points) == ([("ore_gold",), ()], 5)
    assert 18 in chronicle.just_unlocked


def test_the_second_to_fill_a_track_takes_silver_the_third_nothing_and_nobody_both():
    chronicle = Chronicle(3).ticks(0, ore=7).ticks(1, ore=7).ticks(2, ore=7).play(games=2)
    assert awards(chronicle) == [("ore_gold",), (), ()]
    assert awards(chronicle.play(winner=2).play(winner=1)) == [("ore_gold",), (), ("ore_silver",)]


def test_a_race_for_an_award_in_one_game_goes_by_points_and_then_the_tie_breakers():
    chronicle = (
        Chronicle(3).ticks(0, zone_1=5).ticks(1, zone_1=5).ticks(2, zone_1=5).play(winner=2, first_player=0)
    )
    assert awards(chronicle) == [(), ("zone_1_silver",), ("zone_1_gold",)]


def test_the_silver_for_credits_takes_eight_boxes_like_the_gold():
    chronicle = (
        Chronicle().ticks(0, credits=8).ticks(1, credits=5).play(lambda scene: scene.give(1, credits=2))
    )
    assert (chronicle.ticked("credits"), awards(chronicle)[1]) == ([8, 6], ())


def test_the_winner_names_a_city_on_a_base_location_of_the_game_just_played():
    chronicle = Chronicle().play(winner=1)
    assert chronicle.refusal("decide", 0, "name_city") == "not_your_turn"
    assert chronicle.refusal("start") == "decisions_pending"
    assert chronicle.refusal("decide", 1, "name_city", location="mars") == "wrong_fields"
    for wrong in ("sun", "titan"):
        assert chronicle.refusal("decide", 1, "name_city", location=wrong, name="X") == "no_naming_space"
    assert chronicle.decide(1, "name_city", location="mars", name="Ares").view.cities == (
        City("mars", "Ares", "yellow"),
    )
    assert chronicle.waiting == ()


def test_the_winner_may_name_none_and_is_not_asked_when_no_space_is_left():
    assert Chronicle().play().decide(0, "name_city").view.cities == ()
    full = [City(each.id, "X", "teal") for each in Chronicle().view.locations if each.base for _ in range(3)]
    assert Chronicle().change(cities=tuple(full[1:])).play().offers(0)["name_city"].locations == ("mercury",)
    assert Chronicle().change(cities=tuple(full)).play().waiting == ()


def test_powers_are_picked_in_the_finishing_order_of_game_four_and_each_only_once():
    chronicle = (
        Chronicle(4)
        .play(games=3)
        .play(lambda scene: scene.give(0, ore=5), 2, corporations=["purple", "yellow", "teal"])
    )
    order = []
    for power in ("capital", "prestige", "extra_vote", "cheap_bases"):
        (seat,) = (seat for seat in range(4) if "pick_power" in chronicle.offers(seat))
        if order:
            assert chronicle.refusal("decide", seat, "pick_power", power="capital") == "power_taken"
        order.append(seat)
        chronicle.decide(seat, "pick_power", power=power)
    assert order == [2, 0, 1, 3]
    assert [own.power for own in chronicle.settle().start().game.corporations] == [
        "prestige",
        "extra_vote",
        "capital",
        "cheap_bases",
    ]


def test_a_newcomer_takes_a_free_corporation_and_picks_a_spare_power_before_playing():
    chronicle = Chronicle().play(games=4).settle()
    assert chronicle.refusal("join", 2, corporation="purple") == "corporation_taken"
    assert chronicle.join(2, corporation="orange").refusal("start") == "decisions_pending"
    assert len(chronicle.offers(2)["pick_power"].powers) == 4
    assert chronicle.settle().start().options.corporations == ("purple", "yellow", "orange")


def test_from_game_five_the_last_winner_picks_the_megastructure_or_leaves_it_to_chance():
    def fifth(seed="seed"):
        return Chronicle(seed=seed).play(games=3).play(winner=1)

    assert fifth().offers(1)["pick_megastructure"].ids == TYPE_II
    assert fifth().refusal("decide", 0, "pick_megastructure") == "not_your_turn"
    assert fifth().refusal("decide", 1, "pick_megastructure", id="kraken") == "megastructure_not_available"
    assert fifth().play(build="iptc_upgrade").view.built[-1] == "iptc_upgrade"
    assert (
        len({fifth(seed).decide(1, "pick_megastructure").view.upcoming.megastructure for seed in range(6)})
        > 1
    )


def test_nobody_is_asked_when_one_megastructure_is_left():
    chronicle = Chronicle().play(games=7)
    assert ("pick_megastructure" in chronicle.offers(0), chronicle.view.upcoming.megastructure) == (
        False,
        "ufss_security",
    )


def test_with_the_winner_absent_the_best_placed_present_goes_first_and_picks():
    chronicle = Chronicle(3).play(games=3).play(lambda scene: scene.give(2, ore=5))
    assert chronicle.refusal("start", corporations=["yellow", "teal"]) == "decisions_pending"
    chronicle.decide(None, "set_lineup", corporations=["yellow", "teal"])
    assert (chronicle.waiting, list(chronicle.offers(2))) == ((2,), ["pick_power", "pick_megastructure"])
    assert chronicle.settle().start().game.first == 1
    assert (len(chronicle.view.cities), chronicle.saga.naming) == (3, None)


def test_with_nobody_from_the_last_game_present_chance_decides():
    chronicle = Chronicle(4).play(games=4, corporations=["purple", "yellow"])
    scene = chronicle.decide(None, "set_lineup", corporations=["teal", "red"]).settle().start()
    assert scene.options.first_player is None
    assert [event.by_chance for event in chronicle.events if event.tag == "megastructure_picked"] == [True]


def test_a_lineup_names_corporations_of_the_campaign_once_each():
    for wrong in (["purple", "purple"], ["purple", "orange"]):
        assert Chronicle().refusal("start", corporations=wrong) == "invalid_lineup"


def test_every_unlocked_section_is_optional_and_cards_may_be_left_out():
    chronicle = Chronicle().play(games=2).settle()
    assert chronicle.refusal("start", disable_sections=[6]) == "invalid_options"
    options = chronicle.start(disable_sections=[2, 3], omit_locations=["rhea"]).options
    assert (options.sections, options.omit_locations) == ((1, 4), ("rhea",))


def test_debts_carry_over_and_cost_campaign_points_cumulatively():
    def borrow(scene):
        return scene.table(phase="assign", pending=(0, 1)).play(1, "borrow", power="credits")

    chronicle = Chronicle().play(games=4).play(lambda scene: borrow(borrow(scene)))
    assert chronicle.view.standings[1].debt_points == 3
    standing = chronicle.play(disable_sections=[8]).play(borrow).view.standings[1]
    assert (standing.debts, standing.debt_points) == (("credits",) * 3, 6)
    assert standing.campaign_points == sum(AWARDS[award].campaign_points for award in standing.awards) - 6


def test_leases_end_with_the_game():
    chronicle = (
        Chronicle().play(games=2).play(lambda scene: scene.give(0, ships={"xerxes": "io", "vaguard": "sun"}))
    )
    assert chronicle.settle().start()[0].ships == {"xerxes": "earth"}


def test_the_campaign_ends_with_a_type_vi_megastructure_and_the_most_campaign_points_win():
    chronicle = Chronicle().play(games=14).settle()
    assert chronicle.saga.outcome is None
    assert chronicle.play().refusal("start") == "campaign_over"
    ranking = chronicle.settle().saga.outcome.ranking
    assert [(each.seat, each.score, each.won) for each in ranking] == [(0, 10 + 5 + 3, True), (1, 2, False)]


def test_a_tie_in_campaign_points_goes_to_more_wins_and_is_then_shared():
    def winners(wins):
        chronicle = (
            Chronicle().play(games=15).ticks(0, wins=9).ticks(1, wins=wins).change(debt_points={0: 16})
        )
        return [each.seat for each in chronicle.settle().saga.outcome.ranking if each.won]

    assert (winners(10), winners(9)) == ([1], [0, 1])


def test_content_with_no_way_to_the_end_is_refused_at_the_start():
    content = tomllib.loads(SOLAR.content_file())
    with pytest.raises(Refusal, match="at least one each of types 2 and 6"):
        Chronicle(content=content | {"megastructures": content["megastructures"][:-1]})
    with pytest.raises(Refusal, match="9 HUBs need"):
        Chronicle(content=content | {"hub_bonuses": []})

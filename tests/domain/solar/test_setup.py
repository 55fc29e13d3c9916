import tomllib

import pytest
from attrs import evolve

from domain.games.solar.components import Components, stand_ins
from domain.ruleset import Refusal
from domain.table.founding import require_seat_count
from tests.support.solar import COLOURS, EVERY_SECTION, PE, PG, PL, PP, SOLAR, UF, WUP, Scene, legacy
from turnbook.codec import dump, load


def refusal(seats=2, *sections, **options):
    with pytest.raises(Refusal) as caught:
        Scene(seats, *sections, **options)
    return caught.value


def shipped():
    return tomllib.loads(SOLAR.content_file())


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_each_corporation_starts_with_four_permanent_workers_a_credit_four_bases_and_a_ship_on_earth(seats):
    scene = Scene(seats)
    assert [each.id for each in scene.content.corporations] == COLOURS[:seats]
    for own in scene.game.corporations:
        assert (sorted(own.track), own.bag, own.leave) == (sorted([PG, PP, PE, PL]), (), ())
        assert (own.credits, len(own.slots), own.spare_bases, own.ships) == (1, 4, 2, {"xerxes": "earth"})


def test_a_game_for_one_is_refused_with_the_reason():
    with pytest.raises(Refusal, match=r"2 to 5 seats, not 1\. Solo play needs the minister cards"):
        require_seat_count(SOLAR, 1)
    with pytest.raises(Refusal, match=r"not 6\.$"):
        require_seat_count(SOLAR, 6)


def test_four_outposts_cover_the_track_and_thirteen_wait_on_niven():
    own = Scene()[0]
    assert (own.x_outposts, own.niven, own.reserve, own.outposts, own.allowance) == (4, 13, 0, (), 4)


def test_the_table_chooses_the_first_player_or_leaves_it_to_chance():
    assert Scene(3, first_player=2).game.first == 2
    assert {Scene(3, first_player=None, seed=seed).game.first for seed in range(20)} == {0, 1, 2}
    assert refusal(3, first_player=3).code == "invalid_options"


def test_corporations_are_named_in_seat_order_and_each_only_once():
    assert Scene(corporations=["orange", "teal"]).content.corporations[0].name == "Orange"
    for wrong in (["teal", "teal"], ["teal", "pink"], ["teal", "red", "orange"]):
        assert refusal(corporations=wrong).code == "invalid_options"


def test_only_zones_one_and_two_are_in_play_at_first():
    assert Scene().content.zones == (1, 2)


@pytest.mark.parametrize(("seats", "each"), [(2, 1), (3, 2), (5, 2)])
def test_each_mine_gets_one_ore_or_two_with_three_players_and_rio_astro_the_rest(seats, each):
    game = Scene(seats).game
    assert game.mines == dict.fromkeys(["eros", "vesta", "io", "psyche"], each)
    assert game.rio_ore == 30 - 4 * each


def test_each_outpost_card_starts_on_a_random_side():
    assert len({tuple(Scene(seed=seed).game.outpost_cards.items()) for seed in range(60)}) == 8


@pytest.mark.parametrize(("seats", "algorithms"), [(2, 6), (3, 8), (4, 10), (5, 12)])
def test_the_employment_cards_hold_every_worker_and_algorithms_by_player_count(seats, algorithms):
    others = dict.fromkeys(["general", "pilot", "engineer", "lobbyist"], 17)
    assert Scene(seats).game.employment == others | {"algorithm": algorithms}


def test_the_trade_row_is_hensler_rio_astro_and_the_bank():
    assert [card.id for card in Scene().content.printed.trade_row] == ["hensler", "rio_astro", "bank"]


def test_the_federalists_are_in_power_unless_a_campaign_says_otherwise():
    assert Scene().game.party == UF
    assert Scene(campaign=legacy(party=WUP)).game.party == WUP


def test_a_game_on_its_own_builds_the_first_megastructure_unless_it_names_another():
    assert Scene().content.megastructure.location == "earth"
    assert Scene(megastructure="iptc_upgrade").content.megastructure.location == "iptc"
    assert refusal(megastructure="death_ray").code == "invalid_options"


def test_only_cards_beyond_zone_two_may_be_left_out():
    assert "titan" not in Scene(2, 1, omit_locations=["titan"]).game.rules.locations
    assert refusal(2, 1, omit_locations=["io"]).code == "invalid_options"


def test_a_card_left_out_can_be_neither_entered_nor_crossed():
    scene = Scene(2, 1, omit_locations=["mimas", "saturn", "rhea"]).at(0, "callisto").step("move")
    assert scene.refusal(0, "move", ship="xerxes", to="saturn") == "unknown_location"
    assert scene.refusal(0, "move", ship="xerxes", to="titan") == "out_of_range"


def test_a_zone_without_its_hub_is_worth_nothing_and_one_without_cards_is_out_of_play():
    scene = Scene(2, 1, omit_locations=["saturn"]).give(0, outposts=(3,))
    assert (scene.view().zones[2].value, scene.view().zones[2].points) == (0, (0, 0))
    everything = [each.id for each in stand_ins().locations if each.zone == 3]
    assert Scene(2, 1, omit_locations=everything).content.zones == (1, 2)


def test_the_megastructure_pays_its_zone_even_with_its_card_left_out_but_not_a_zone_out_of_play():
    scene = Scene(2, 1, omit_locations=["titan"], megastructure="sky_hooks_3").give(0, outposts=(3,))
    assert scene.count().scores[0].presence == 5
    assert Scene(megastructure="sky_hooks_3").count().scores[0].presence == 0


def test_the_shipped_file_is_exactly_the_content_option_and_is_marked_as_stand_in():
    assert load(shipped(), Components) == stand_ins()
    assert SOLAR.catalogue().components.stand_in
    assert Scene().content.components.stand_in


@pytest.mark.parametrize("sections", [[], [6, 1, 1], EVERY_SECTION])
def test_settled_options_hold_their_content_and_settle_to_themselves(sections):
    options = Scene(3, *sections).options
    assert options.content is not None
    assert SOLAR.settle(load(dump(options), SOLAR.shapes.options), 3, SOLAR.version) == options
    assert "content" not in dump(SOLAR.shown_options(options, True))
    assert not SOLAR.arranged(options)


def test_other_content_is_played_with_and_counts_as_arranged():
    content = shipped()
    content["counts"]["hires"], content["stand_in"] = 3, False
    scene = Scene(content=content)
    assert scene.game.employment["pilot"] == 3
    assert SOLAR.arranged(scene.options)
    assert not SOLAR.arranged(Scene(content=shipped()).options)
    assert SOLAR.arranged(Scene(campaign=legacy()).options)


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda c: c["locations"][0].update(id="venus"), 'Two locations have the id "venus"'),
        (lambda c: c["locations"][0].update(column=1), "Two locations lie at"),
        (lambda c: c.update(start="pluto"), "must be a location in zone 1 or 2"),
        (lambda c: c["locations"][0].update(hub="zone"), "Zone 1 has two zone HUBs"),
        (lambda c: c["locations"][2].pop("hub"), 'exactly one "ufss" HUB'),
        (lambda c: c["locations"][2].update(zone=3), "must lie in zone 1 or 2"),
        (lambda c: c["megastructures"][1].update(location="io"), "is no location of zone 3"),
        (lambda c: c["influence_cards"][0].pop("government"), "must name a government"),
        (lambda c: c["counts"].update(ore=23), "The mines need 24 ore"),
        (lambda c: c["hub_bonuses"].pop(), "9 HUBs need as many"),
        (lambda c: c["counts"].pop("neds"), "Section 2 needs counts.neds"),
        (lambda c: c.update(influence_cards=c["influence_cards"][:9]), "5 seats need 10"),
    ],
)
def test_content_that_cannot_be_played_is_refused_with_its_fault(spoil, fault):
    spoil(content := shipped())
    refused = refusal(5, *EVERY_SECTION, content=content)
    assert refused.code == "invalid_content"
    assert fault in refused.detail


def test_a_campaign_state_must_match_the_seats():
    assert refusal(3, campaign=legacy(2)).code == "invalid_options"
    assert refusal(2, 7, campaign=legacy(powers=["capital", "capital"])).code == "invalid_options"


def test_the_stand_in_map_has_the_rulebooks_facts():
    rules = Scene(2, *EVERY_SECTION).game.rules
    assert {"mars", "ganymede"} <= set(rules.neighbours["europa"])
    assert len(rules.hubs) == len(rules.bonuses) == 9
    assert len(rules.distances("earth")) == len(rules.locations) == 42
    assert evolve(rules.locations["mars"].base, cities=0) == type(rules.locations["mars"].base)(1, 1, 0)

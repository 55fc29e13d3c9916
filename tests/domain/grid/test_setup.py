"""Setting up: companies, the deck, the zone, link costs and arrangements."""

import pytest

from domain.chance import Chance
from domain.data.faults import InvalidRequest
from domain.games.grid.commands import Build, OpenAuction
from domain.games.grid.fuel import Fuel
from domain.games.grid.market import DeckShuffled
from domain.ruleset import Refusal
from tests.support.grid import (
    ANA,
    CHO,
    EVERY_EDITION,
    blank,
    closing,
    given,
    has,
    new_game,
    position,
    ruleset_of,
)
from turnbook.codec import dump, load

LOW = set(range(3, 16))
ARRANGED = {"order": [2, 0, 1], "market": [10, 3, 4, 5, 6, 7, 8, 9], "deck": [21, 13, 50, "stage3"]}


@EVERY_EDITION
def test_everyone_starts_with_50_and_no_plants_fuel_or_districts(edition):
    game = new_game(edition, 4).game
    assert game.companies == (has(money=50),) * 4
    assert (game.round, game.stage, game.phase) == (1, 1, "bidding")


@EVERY_EDITION
def test_the_starting_order_is_random(edition):
    assert len({new_game(edition, 3, seed).game.order for seed in range(40)}) == 6


@EVERY_EDITION
def test_a_game_seats_two_to_six(edition):
    assert (ruleset_of(edition).min_seats, ruleset_of(edition).max_seats) == (2, 6)


@pytest.mark.parametrize(("edition", "biomass"), [("solus", 9), ("original", 6), ("recharged", 9)])
def test_the_fuel_market_opens_part_full_and_the_rest_is_the_supply(edition, biomass):
    view = new_game(edition).view()
    assert view.fuel_market == Fuel(24, 18, biomass, 2)
    assert view.fuel_supply == Fuel(0, 6, 24 - biomass, 10)


@pytest.mark.parametrize(("seats", "size"), [(2, 27), (3, 27), (4, 31), (5, 35), (6, 35)])
def test_the_original_opens_with_3_to_10_and_has_13_on_top_of_the_deck(seats, size):
    market = new_game("original", seats).game.market
    assert market.plants == (3, 4, 5, 6, 7, 8, 9, 10)
    assert (market.deck[0], market.deck[-1], len(set(market.deck))) == (13, "stage3", size)


@pytest.mark.parametrize("edition", ["solus", "recharged"])
@pytest.mark.parametrize(("seats", "low", "high"), [(2, 1, 5), (3, 2, 6), (4, 1, 3), (5, 0, 0), (6, 0, 0)])
def test_the_market_and_the_top_card_are_low_plants_and_some_are_removed_unseen(edition, seats, low, high):
    market = new_game(edition, seats).game.market
    assert len(market.plants) == 8
    assert {*market.plants, market.deck[0]} <= LOW
    assert market.deck[-1] == "stage3"
    in_play = {*market.plants, *market.deck[:-1]}
    assert (len(in_play & LOW), len(in_play - LOW)) == (13 - low, 29 - high)
    assert len(market.deck) == 35 - low - high


@EVERY_EDITION
def test_any_plant_may_be_removed_and_the_rest_are_shuffled_together(edition):
    decks = [new_game(edition, 3, seed).game.market.deck for seed in range(60)]
    assert set.intersection(*map(set, decks)) - {13} == {"stage3"}
    assert any(deck[1] in LOW for deck in decks)
    assert any(deck[-2] in LOW for deck in decks)
    assert len(set(decks)) == 60


@pytest.mark.parametrize(
    ("edition", "top", "low"),
    [("solus", 15, True), ("recharged", 16, False), ("solus", "stage3", False), ("original", 11, None)],
)
def test_the_back_of_the_top_card_tells_whether_it_is_15_or_lower(edition, top, low):
    market = given(position("bidding", edition, market=range(3, 11), deck=[top])).market
    assert (market.top_card_low, market.deck) == (low, None)


@EVERY_EDITION
@pytest.mark.parametrize(("seats", "regions"), [(2, 3), (3, 3), (4, 4), (5, 5), (6, 5)])
def test_the_number_of_regions_depends_on_the_number_of_players(edition, seats, regions):
    content = new_game(edition, seats).content
    assert sum(region.in_zone for region in content.regions) == regions
    assert sum(city.in_zone for city in content.cities) == 7 * regions


def test_a_random_zone_is_any_connected_group_of_regions():
    zones = {new_game(seed=seed).events[0].regions for seed in range(120)}
    assert ("northwest", "southwest", "west") in zones
    assert ("northeast", "northwest", "southeast") not in zones
    # East touches all five others, which lie in a chain: 10 zones with it and 3 without.
    assert len(zones) == 13


def test_a_chosen_zone_is_the_one_played():
    content = new_game(regions=["west", "east", "southeast"]).content
    assert {city.region for city in content.cities if city.in_zone} == {"west", "east", "southeast"}
    in_zone = {(link.a, link.b): link.in_zone for link in content.links}
    assert (in_zone["fulda", "kassel"], in_zone["dortmund", "koeln"]) == (True, False)


@pytest.mark.parametrize(
    ("regions", "reason"),
    [
        (["northeast", "northwest", "southeast"], "not all connected"),
        (["west", "east"], "3 different regions"),
        (["west", "east", "east"], "3 different regions"),
        (["west", "east", "northwest", "northeast"], "3 different regions"),
        ([], "3 different regions"),
        (["west", "east", "atlantis"], 'no region "atlantis"'),
    ],
)
def test_a_zone_must_be_the_right_number_of_connected_regions(regions, reason):
    with pytest.raises(Refusal, match=reason) as refused:
        blank(regions=regions)
    assert refused.value.code == "invalid_zone"


@pytest.mark.parametrize(
    ("board", "cities", "regions"), [("germany", 42, 6), ("usa", 42, 6), ("galaxy", 49, 7)]
)
def test_solus_grid_has_three_maps(board, cities, regions):
    content = new_game(map=board).content
    assert (len(content.cities), len(content.regions)) == (cities, regions)


def test_power_grid_has_no_galaxy():
    with pytest.raises(InvalidRequest):
        blank("original", map="galaxy")


@pytest.mark.parametrize(
    ("edition", "cost", "city"),
    [("original", 4, "torgelow"), ("recharged", 5, "stralsund"), ("solus", 5, "stralsund")],
)
def test_the_original_has_a_board_of_its_own(edition, cost, city):
    content = new_game(edition).content
    assert [link.cost for link in content.links if (link.a, link.b) == ("dortmund", "essen")] == [cost]
    assert city in {each.id for each in content.cities}


def test_the_defaults_are_germany_the_base_set_and_random_costs():
    assert dump(load({}, ruleset_of("solus").shapes.options)) == {
        "map": "germany",
        "regions": None,
        "deck": "base",
        "random_costs": True,
    }
    assert dump(load({}, ruleset_of("original").shapes.options)) == {
        "map": "germany",
        "regions": None,
        "edition": "original",
        "fast_bid": False,
    }


def test_random_costs_scale_each_link_to_between_half_and_one_and_a_half_times_its_price():
    standard, seen = new_game().content.links, {}
    for seed in range(30):
        for plain, link in zip(standard, new_game(seed=seed, random_costs=True).content.links, strict=True):
            seen.setdefault(plain.cost, set()).add(link.cost)
    assert seen[0] == {0}
    assert seen[6] == set(range(3, 10))
    assert seen[10] == set(range(5, 16))
    assert seen[11] == set(range(6, 17))


def test_a_route_is_paid_at_this_games_random_cost():
    laid = new_game(seed=1, random_costs=True, regions=["west", "east", "northwest"]).events[0]
    (cost,) = [link.cost for link in laid.links if (link.a, link.b) == ("flensburg", "kiel")]
    assert cost != 4
    scene = given(closing("build", ana=has(cities=["kiel"])), laid).when(ANA, Build(("flensburg",)))
    assert scene.company(ANA).money == 40 - cost


def figures(edition, **options):
    return {
        card.number: (card.fuel, card.demand, card.powers)
        for card in new_game(edition, **options).content.plants
    }


def test_the_base_set_has_nuclear_plant_47_where_power_grid_has_39():
    base, published = figures("solus"), figures("original")
    assert base[20] == ("coal", 3, 5)
    assert (base.pop(47), published.pop(39)) == (("uranium", 1, 7), ("uranium", 1, 6))
    assert base == published


def test_the_hydro_deck_has_the_same_numbers_with_renewables_for_a_few_burners():
    renewables = {number: ("renewable", 0, powers) for number, powers in {19: 2, 25: 3, 32: 4, 42: 5}.items()}
    assert figures("solus", deck="hydro-geothermal") == figures("solus") | renewables


@EVERY_EDITION
def test_an_arrangement_fixes_the_order_the_market_and_the_deck(edition):
    game = new_game(edition, arranged=ARRANGED).game
    assert (game.order, game.market.plants) == ((2, 0, 1), (3, 4, 5, 6, 7, 8, 9, 10))
    assert game.market.deck == (21, 13, 50, "stage3")


@EVERY_EDITION
def test_an_arrangement_is_not_shown_until_the_end(edition):
    ruleset = ruleset_of(edition)
    options = load({"arranged": ARRANGED}, ruleset.shapes.options)
    assert ruleset.arranged(options)
    assert "arranged" not in dump(ruleset.shown_options(options, over=False))
    assert dump(ruleset.shown_options(options, over=True))["arranged"]["deck"] == ARRANGED["deck"]


@EVERY_EDITION
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"order": [0, 1]}, "each of the seats 0 to 2 once"),
        ({"order": [0, 1, 1]}, "each of the seats 0 to 2 once"),
        ({"order": [1, 2, 3]}, "each of the seats 0 to 2 once"),
        ({"market": [3, 4, 5, 6, 7, 8, 9]}, "8 plants, not 7"),
        ({"market": [3, 3, 4, 5, 6, 7, 8, 9]}, "Plant 3 appears 2 times"),
        ({"deck": [3, "stage3"]}, "Plant 3 appears 2 times"),
        ({"deck": [41, "stage3"]}, "no plant 41"),
        ({"deck": []}, "as its last card"),
        ({"deck": ["stage3", 21]}, "as its last card"),
        ({"deck": ["stage3", 21, "stage3"]}, "as its last card"),
    ],
)
def test_an_impossible_arrangement_is_refused_with_the_reason(edition, change, reason):
    with pytest.raises(Refusal, match=reason) as refused:
        blank(edition, arranged=ARRANGED | change)
    assert refused.value.code == "invalid_arrangement"


@pytest.mark.parametrize(
    ("reshuffle", "used"), [([32, 30, 33, 31], True), ([32, 30, 33], False), (None, False)]
)
def test_an_arranged_reshuffle_is_used_only_if_it_holds_just_the_decks_cards(reshuffle, used):
    options = {"arranged": ARRANGED | {"reshuffle": reshuffle}}
    game = position(done=(CHO,), ben=has(money=0), deck=["stage3", 30, 31, 32, 33], options=options)
    (shuffled,) = given(game).when(ANA, OpenAuction(13, 13)).all(DeckShuffled)
    assert sorted(shuffled.deck) == [30, 31, 32, 33]
    assert (shuffled.deck == (32, 30, 33, 31)) == used


def test_a_random_cost_that_ends_in_a_half_is_rounded_up():
    class AlwaysFivePercentMore(Chance):
        def below(self, stream, bound):
            return 550 if stream == "costs" else 0

    game = blank(random_costs=True)
    laid = ruleset_of("solus").setup(game, AlwaysFivePercentMore(b""))[0]
    scaled = {plain.cost: link.cost for plain, link in zip(game.board.links, laid.links, strict=True)}
    assert (scaled[9], scaled[10]) == (9, 11)


def test_the_order_in_which_a_zone_is_named_makes_no_difference():
    regions = ["west", "east", "southeast"]
    assert new_game(regions=regions).events == new_game(regions=regions[::-1]).events

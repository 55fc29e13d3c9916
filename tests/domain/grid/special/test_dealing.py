"""Each map's deck and zone, from the rules of the printed and online games."""

import pytest

from domain.games.grid.atlas import maps_of
from domain.games.grid.setup import MarketDealt
from domain.games.grid.special.manhattan import CitiesBlocked
from domain.ruleset import Refusal
from tests.support.grid import blank, new_game

BOTH = pytest.mark.parametrize("edition", ["original", "recharged"])


def deals(board, edition, seats=3, count=8):
    return [new_game(edition, seats, seed, map=board).all(MarketDealt)[0] for seed in range(count)]


def cards(deal):
    return {*deal.market, *deal.deck}


def refusal(board, seats=3, **options):
    with pytest.raises(Refusal) as caught:
        blank("original", seats, map=board, **options)
    return caught.value.code, caught.value.detail


def arranged(market=range(3, 11), deck=(13, "stage3"), seats=3, **more):
    return {"order": list(range(seats)), "market": list(market), "deck": list(deck), **more}


def test_power_grid_has_24_maps_and_solus_grid_three():
    assert [len(maps_of(edition)) for edition in ("original", "recharged", "solus")] == [24, 24, 3]
    assert [id for id, board in maps_of("recharged").items() if board.id != id] == []


@BOTH
@pytest.mark.parametrize(
    ("board", "seats", "out"),
    [
        ("australia", 6, {17}),
        ("bremen", 4, {11, 17, 23, 28, 31, 34, 36, 38, 39, 46, 50}),
        ("bremen", 5, {11, 17, 23, 28, 34, 36, 38, 39, 46}),
        ("china", 3, {3, 4, 9, 11, 16, 18, 20, 24, 30, 33, 46}),
        ("china", 4, {3, 4, 11, 18, 24, 33, 46}),
        ("china", 6, {3, 4, 33}),
        ("france", 6, {13}),
        ("india", 6, {11}),
        ("russia", 6, {6, 14}),
        ("south-africa", 6, {7}),
        ("spain-portugal", 6, {18, 22, 27}),
    ],
)
def test_just_these_plants_are_not_dealt(edition, board, seats, out):
    (deal,) = deals(board, edition, seats, 1)
    assert {*range(3, 41), 42, 44, 46, 50} - cards(deal) == out


@pytest.mark.parametrize(
    ("board", "edition", "in_market", "top", "kept"),
    [
        ("brazil", "original", set(range(3, 11)), (13, 14), {19, 24, 30, 38}),
        ("brazil", "recharged", {6, 14}, (), {19, 24, 30, 38}),
        ("france", "original", set(range(3, 11)), (11,), set()),
        ("france", "recharged", {11}, (), set()),
        ("quebec", "original", set(range(3, 11)), (13, 18, 22), {27, 33, 37, 44, 50}),
        ("quebec", "recharged", set(), (), {*range(3, 11), 13, 18, 22, 27, 33, 37, 44, 50}),
        ("russia", "original", {3, 4, 5, 7, 8, 9}, (13,), {10, 11}),
        ("south-africa", "original", {3, 4, 5, 6, 8, 9, 10, 11}, (13,), set()),
    ],
)
def test_a_recipe_places_and_protects_its_plants(board, edition, in_market, top, kept):
    for deal in deals(board, edition):
        assert (in_market <= set(deal.market), deal.deck[: len(top)], kept <= cards(deal)) == (
            True,
            top,
            True,
        )


def test_russia_stacks_its_low_plants_near_the_top():
    assert all({10, 11} <= set(deal.deck[1:6]) for deal in deals("russia", "original"))
    assert all(max(*deal.market, *deal.deck[:5]) <= 15 for deal in deals("russia", "recharged"))


@BOTH
def test_china_deals_in_rising_order_with_the_card_among_31_to_35(edition):
    for deal in deals("china", edition, 5):
        assert (*deal.market, *deal.deck[:21]) == tuple(range(5, 31))
        assert (len(deal.market), set(deal.deck[21:26])) == (5, {31, 32, 34, 35, "stage3"})


@BOTH
def test_europe_opens_with_nine_low_plants_and_a_high_top_card(edition):
    for deal in deals("europe", edition):
        assert (len(deal.market), max(deal.market) <= 15 < deal.deck[0], len(deal.deck)) == (9, True, 26)
    assert not new_game(edition, map="europe").market.top_card_low


@BOTH
def test_two_plants_start_under_the_card_in_the_uk(edition):
    assert {deal.deck[-3] for deal in deals("uk-ireland", edition)} == {"stage3"}


@BOTH
def test_manhattan_has_no_card_and_only_one_low_plant_in_its_deck(edition):
    for deal in deals("manhattan", edition):
        assert (deal.deck[0] <= 15, min(deal.deck[1:]), len(deal.deck)) == (True, 16, 27)


@pytest.mark.parametrize(
    ("seats", "counts"), [(2, [6, 6, 4, 4, 4, 4, 0]), (4, [3, 3, 2, 2, 2, 2, 0]), (5, [0] * 7)]
)
def test_manhattan_blocks_cities_by_their_cost(seats, counts):
    scene = new_game("original", seats, map="manhattan")
    blocked = scene.view().special.blocked
    costs = [city.spaces[0] for city in scene.content.cities if city.id in blocked]
    assert [costs.count(cost) for cost in range(10, 45, 5)] == counts
    assert [text for text in scene.told() if text.startswith("Nobody can build in M")] or not scene.all(
        CitiesBlocked
    )


def test_a_host_may_arrange_the_blocked_cities():
    blocked = new_game("original", 3, "other", map="manhattan").game.special.blocked
    scene = new_game("original", 3, map="manhattan", arranged=arranged(deck=[13], blocked=list(blocked)))
    assert scene.game.special.blocked == blocked


@pytest.mark.parametrize(
    ("board", "given", "saying"),
    [
        ("europe", arranged(), "opens with 9 plants"),
        ("china", arranged([5, 6, 7], [8]), '"stage3" once.'),
        ("france", arranged(), "no plant 13"),
        ("spain-portugal", arranged(deck=[18, "stage3"]), "set aside"),
        ("manhattan", arranged(), 'no "stage3" card'),
        ("manhattan", arranged(deck=[13], blocked=["m1"]), "6 at $10"),
        ("manhattan", arranged(deck=[13], blocked=["soho"]), 'no city with the id "soho"'),
        ("germany", arranged(blocked=["kiel"]), "no blocked cities"),
    ],
)
def test_an_arrangement_must_fit_the_map(board, given, saying):
    code, detail = refusal(board, arranged=given)
    assert (code, saying in detail) == ("invalid_arrangement", True), detail


def test_which_zones_are_legal():
    def zones(board, size):
        return maps_of("original")[board].zones(size, maps_of("original")[board].rules)

    assert len(zones("australia", 3)) == 10
    assert refusal("italy", regions=["blue", "green", "red"])[0] == "invalid_zone"
    assert any({"blue", "green", "red"} < set(zone) for zone in zones("italy", 4))
    assert ("green", "pink", "red") in zones("uk-ireland", 3)
    assert refusal("uk-ireland", regions=["brown", "green", "red"])[0] == "invalid_zone"
    assert zones("manhattan", 1) == [("manhattan",)]


def test_a_region_of_northern_europe_brings_its_plants_only_when_it_is_in_the_zone():
    for seed in range(6):
        content = new_game("original", 3, seed, map="northern-europe").content
        plant = next(plant for plant in content.plants if plant.number == 10)
        sweden = next(region for region in content.regions if region.id == "purple")
        assert (plant.fuel, plant.technology) == (("uranium",) * 2 if sweden.in_zone else ("coal",) * 2)


@pytest.mark.parametrize(
    ("board", "seats", "stage2_at", "ends_at"),
    [
        ("baden-wuerttemberg", 2, 9, 21),
        ("bremen", 6, 4, 11),
        ("south-africa", 2, 10, 18),
        ("manhattan", 2, 22, 18),
    ],
)
def test_a_map_has_its_own_thresholds(board, seats, stage2_at, ends_at):
    tables = new_game("original", seats, map=board).content.tables
    assert (tables.stage2_at, tables.ends_at) == (stage2_at, ends_at)

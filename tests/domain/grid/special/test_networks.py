"""The maps' own rules for spaces and routes."""

import pytest

from domain.games.grid.administration import GameEnded
from domain.games.grid.building import DistrictBuilt
from domain.games.grid.commands import Build
from domain.games.grid.market import PlantDiscarded, Stage3Drawn
from domain.games.grid.rounds import StageBegan
from tests.support.grid import ANA, BEN, CHO, has, last_on, on

SMALL_ZONE = {"regions": ["green", "orange", "yellow"]}


def builder(board, *cities, **changes):
    return last_on(board, "build", ana=has(500, cities=cities), **changes)


def costs(scene, *cities, jump=None):
    built = scene.when(ANA, Build(cities, jump)).all(DistrictBuilt)
    return [(each.route_cost, each.space_cost) for each in built]


def offered(scene, key="cities"):
    return {each["city"]: each["cost"] for each in scene.offers(ANA)[0].get(key, [])}


@pytest.mark.parametrize(("board", "city"), [("baden-wuerttemberg", "basel"), ("japan", "saitama")])
def test_a_late_city_opens_at_15_in_stage_2_and_20_in_stage_3(board, city):
    own = "tokyo" if board == "japan" else "freiburg"
    builder(board, own).when(ANA, Build((city,))).then_refused("city_full")
    builder(board, own, stage=2, ben=has(cities=[city])).when(ANA, Build((city,))).then_refused("city_full")
    assert costs(builder(board, own, stage=2), city)[0][1] == 15
    assert costs(builder(board, own, stage=3, ben=has(cities=[city])), city)[0][1] == 20


def test_no_route_in_australia_costs_more_than_20():
    scene = builder("australia", "perth")
    assert max(offered(scene).values()) == 30
    assert costs(scene, "cairns", "adelaide") == [(20, 10), (20, 10)]
    assert (
        scene.when(ANA, Build(("cairns",))).told()[0]
        == "Ana builds in Cairns for $30, $20 of it for a direct connection."
    )


def test_bremen_charges_for_each_city_entered_and_a_first_city_only_for_its_space():
    scene = builder("bremen")
    entry = {city.id: city.entry for city in scene.content.cities}
    first, far = scene.when(ANA, Build(("blumenthal", "burglesum"))).all(DistrictBuilt)
    assert (first.cost, far.route) == (8, ("blumenthal", "vegesack", "burglesum"))
    assert far.route_cost == entry["vegesack"] + entry["burglesum"]


def test_a_small_city_is_full_with_two():
    small = next(city.id for city in builder("bremen").content.cities if len(city.spaces) == 2)
    scene = builder("bremen", stage=3, ben=has(cities=[small]), cho=has(cities=[small]))
    scene.when(ANA, Build((small,))).then_refused("city_full")


def test_manhattan_charges_5_for_each_city_passed_through_blocked_or_not():
    links = builder("manhattan").game.board.neighbours
    blocked = tuple(links["m1"])
    beyond = next(city for near in blocked for city in links[near] if city not in ("m1", *blocked))
    assert costs(builder("manhattan", "m1"), blocked[0])[0][0] == 0
    scene = builder("manhattan", "m1", special={"blocked": blocked})
    assert (costs(scene, beyond)[0][0], blocked[0] in offered(scene)) == (5, False)
    scene.when(ANA, Build(blocked[:1])).then_refused("city_blocked")


def test_a_foreign_city_is_never_first_and_costs_only_its_route():
    builder("south-africa").when(ANA, Build(("namibia",))).then_refused("foreign_first_city")
    assert "namibia" not in offered(builder("south-africa"))
    border = next(iter(builder("south-africa").game.board.neighbours["namibia"]))
    assert costs(builder("south-africa", border), "namibia") == [(30, 0)]
    taken = builder("south-africa", border, stage=3, ben=has(cities=["namibia"]))
    taken.when(ANA, Build(("namibia",))).then_refused("city_full")


# Japan.


def test_a_first_city_in_japan_is_a_start_city_with_two_spaces_at_10():
    scene = builder("japan", ben=has(cities=["tokyo", "osaka"]), cho=has(cities=["osaka"]))
    assert offered(scene) == dict.fromkeys(["sapporo", "tokyo", "yokohama", "kobe", "fukuoka"], 10)
    scene.when(ANA, Build(("kyoto",))).then_refused("not_a_start_city", "A first city")


@pytest.mark.parametrize("jump", [None, "kobe"])
def test_the_second_city_of_round_1_always_spends_the_jump_and_there_is_no_third(jump):
    scene = builder("japan", round=1)
    assert scene.when(ANA, Build(("osaka", "kobe"), jump)).game.special.jumps_used == (ANA,)
    assert {each.leap for each in scene.preview(ANA, Build(("osaka",))).next_cities} == {"free_jump"}
    scene.when(ANA, Build(("osaka", "kyoto"))).then_refused("not_a_start_city", "second city")
    scene.when(ANA, Build(("osaka", "kobe", "tokyo"))).then_refused("too_many_districts")


def test_later_the_jump_is_a_choice_and_routes_then_run_from_both_networks():
    scene = builder("japan", "fukuoka")
    assert offered(scene, "free_jumps")["tokyo"] == 10 < offered(scene)["tokyo"]
    assert scene.when(ANA, Build(("tokyo",))).game.special.jumps_used == ()
    assert costs(scene, "tokyo", "yokohama", jump="tokyo") == [(0, 10), (0, 10)]
    assert (
        scene.when(ANA, Build(("tokyo",), "tokyo")).told()[0]
        == "Ana spends the free jump to build in Tokyo for $10."
    )


def test_what_a_free_jump_cannot_do():
    builder("japan", "fukuoka").when(ANA, Build(("kyoto",), "kyoto")).then_refused("not_a_start_city")
    builder("japan", "fukuoka").when(ANA, Build(("kobe",), "tokyo")).then_refused("invalid_free_jump")
    builder("japan").when(ANA, Build(("tokyo",), "tokyo")).then_refused("invalid_free_jump")
    builder("germany", "kiel").when(ANA, Build(("essen",), "essen")).then_refused("invalid_free_jump")
    spent = builder("japan", "fukuoka", special={"jumps_used": (ANA,)})
    spent.when(ANA, Build(("tokyo",), "tokyo")).then_refused("free_jump_used")
    assert offered(spent, "free_jumps") == {}


# UK & Ireland.


def test_the_crossing_costs_20_and_only_to_an_empty_city():
    scene = builder("uk-ireland", "bangor", stage=2, ben=has(cities=["dublin"]))
    scene.when(ANA, Build(("dublin",))).then_refused("crossing_to_occupied_city")
    assert (offered(scene)["cork"], "dublin" in offered(scene)) == (30, False)
    route = scene.game.board.distances("cork")["dublin"]
    assert costs(scene, "cork", "dublin") == [(20, 10), (route, 15)]
    assert [each.leap for each in scene.preview(ANA, Build(("cork", "dublin"))).routes] == ["crossing", None]


def test_a_small_zone_lowers_the_target():
    assert on("uk-ireland", seats=2, options=SMALL_ZONE).content.tables.ends_at == 18


def test_a_full_zone_starts_stage_2():
    cities = on("uk-ireland", options=SMALL_ZONE).game.board.cities
    scene = builder(
        "uk-ireland",
        *cities[:6],
        ben=has(cities=cities[6:12]),
        cho=has(cities=cities[12:]),
        options=SMALL_ZONE,
    )
    scene.when(ANA, Build(())).then_includes(StageBegan(2))


def drawing(*deck):
    """Ana's third city outgrows plant 3, which draws a card."""
    ana, ben = has(500, cities=["bangor", "swansea"]), has(cities=["newport"])
    return on(
        "uk-ireland",
        "build",
        ana=ana,
        ben=ben,
        market=(3, *range(14, 21)),
        deck=deck,
        done=(CHO,),
        order=(BEN, ANA, CHO),
    )


def test_the_card_opens_stage_2s_spaces_at_once_with_no_removal_of_its_own():
    scene = (
        drawing("stage3", 30, 31)
        .when(ANA, Build(("cardiff",)))
        .then_includes(Stage3Drawn(False), StageBegan(2))
    )
    scene.when(BEN, Build(("cardiff",))).then_includes(StageBegan(3)).then_no(PlantDiscarded)


def test_the_seat_that_draws_the_card_may_use_those_spaces_and_a_refusal_tells_nothing_more():
    assert costs(drawing("stage3", 30), "cardiff", "newport")[1][1] == 15
    drawing(30, "stage3").when(ANA, Build(("cardiff", "newport"))).then_refused("city_full", "Newport")
    drawing("stage3", 30).when(ANA, Build(("cardiff", "newport", "x"))).then_refused("city_full", "Newport")


@pytest.mark.parametrize(("stage", "ends"), [(2, False), (3, True)])
def test_the_game_ends_in_stage_3_when_nobody_can_build_at_any_price(stage, ends):
    cities = on("uk-ireland", options=SMALL_ZONE).game.board.cities
    scene = builder(
        "uk-ireland", *cities[:6], ben=has(cities=cities[6:]), seats=2, stage=stage, options=SMALL_ZONE
    )
    assert [each.reason for each in scene.when(ANA, Build(())).all(GameEnded)] == ["nowhere_to_build"] * ends

"""The maps' own rules for buying fuel, for powering and for income."""

import pytest

from domain.games.grid.administration import DistrictsPowered
from domain.games.grid.bidding import ScrapRequired
from domain.games.grid.commands import Build, BuyFuel, OpenAuction, Power, ScrapPlant
from domain.games.grid.fuel import Fuel, FuelOrder
from domain.games.grid.rounds import PhaseBegan
from domain.games.grid.special.australia import MineMarketCleared, UraniumSold
from domain.games.grid.special.india import LastIncomePaid, OutageBegan
from domain.games.grid.special.middle_east import OilShifted
from domain.games.grid.supply import FuelBought, FuelRestocked
from tests.support.grid import ANA, BEN, CHO, has, last_on, on
from tests.support.offline import NAMES

NO_PLANTS = Power(())


def buy(market=None, from_storage=0, **fuel):
    return BuyFuel(FuelOrder(**fuel), market, from_storage)


def prices(scene):
    return scene.offers(ANA)[0]["prices"]


def uses(scene):
    stats = scene.ruleset.stats([(scene.events, scene.view())], scene.content)
    return [(row.seat, row.rule, row.amount) for row in stats.map_rules]


def described(scene):
    return scene.ruleset.describe(scene.view(), NAMES, scene.content)


def test_a_map_has_its_own_prices_and_free_slots_limit_its_restock():
    assert prices(last_on("europe", "supply", ana=has(plants=[3]), fuel_market=Fuel(oil=5)))["oil"] == [
        8,
        9,
        9,
        9,
    ]
    scene = last_on("europe", "administration", fuel_market=Fuel(oil=20)).when(ANA, NO_PLANTS)
    assert (scene.game.fuel_market.oil, scene.game.supply.oil) == (20, 4)


def test_spain_gets_no_uranium_in_stage_1():
    restocks = [
        last_on("spain-portugal", "administration", stage=stage).when(ANA, NO_PLANTS) for stage in (1, 2)
    ]
    assert [scene.all(FuelRestocked)[0].fuel.uranium > 0 for scene in restocks] == [False, True]


@pytest.mark.parametrize(("cities", "asked"), [([], [1, 2]), (["wien"], [0, 1])])
def test_wien_takes_a_dollar_off_biomass(cities, asked):
    scene = last_on(
        "central-europe", "supply", ana=has(plants=[6], cities=cities), fuel_market=Fuel(biomass=22)
    )
    assert prices(scene)["biomass"] == asked
    assert scene.preview(ANA, buy(biomass=2)).cost == sum(asked)


# Australia.


def test_a_mine_is_outside_the_plant_limit_and_is_never_scrapped_or_run():
    last_on("australia", "bidding", ana=has(plants=[3, 4, 5]), market=(11, 13)).when(
        ANA, OpenAuction(11, 11)
    ).then_no(ScrapRequired)
    scene = last_on("australia", "bidding", ana=has(plants=[3, 4, 5, 11])).when(ANA, OpenAuction(13, 13))
    assert [offer["plant"] for offer in scene.offers(ANA)] == [3, 4, 5]
    scene.when(ANA, ScrapPlant(11)).then_refused("plant_is_a_mine")
    owner = last_on("australia", "administration", ana=has(plants=[11], cities=2))
    owner.when(ANA, Power((11,))).then_refused("plant_is_a_mine")
    assert owner.view().companies[ANA].capacity == 0


def test_mines_sell_in_reverse_order_at_the_dearest_empty_slot():
    scene = last_on(
        "australia",
        "administration",
        ana=has(plants=[11]),
        cho=has(plants=[23, 28]),
        market=range(18, 23),
        special={"mine_market": 7},
    )
    assert "Mine market: 7 uranium; the next sale pays $4 a unit" in described(scene)
    scene = scene.when(ANA, NO_PLANTS)
    scene.then_includes(UraniumSold(CHO, 7, 4, 28, 2), UraniumSold(ANA, 2, 3, 6, 1), MineMarketCleared(1))
    assert (scene.game.special.mine_market, uses(scene)) == (
        9,
        [(CHO, "uranium_sold", 28), (ANA, "uranium_sold", 6)],
    )


def test_a_full_mine_market_pays_nothing():
    last_on("australia", "administration", ana=has(plants=[11])).when(ANA, NO_PLANTS).then_includes(
        UraniumSold(ANA, 2, 0, 0, 0)
    )


def test_mines_sell_before_the_ranking_and_add_nothing_to_the_score():
    scene = last_on(
        "australia", "build", ben=has(cities=17), cho=has(plants=[39], cities=1), special={"mine_market": 0}
    )
    first = scene.when(ANA, Build(())).then_no(MineMarketCleared).game.outcome.ranking[0]
    assert (first.seat, first.score, first.tiebreak[0]) == (CHO, 0, 50 + 6 * 7)


def test_australias_fuel_is_2_dearer_in_stage_3():
    asked = [
        prices(last_on("australia", "supply", ana=has(plants=[8]), stage=stage))["coal"][0]
        for stage in (2, 3)
    ]
    assert asked == [1, 3]


# India.


def test_india_buys_one_unit_a_turn_until_all_have_stopped():
    burner = has(plants=[4])
    scene = on("india", "supply", ana=burner, ben=burner, cho=burner)
    assert (scene.offers(CHO)[0]["most_units"], scene.offers(CHO)[0]["example"]["fuel"]) == (1, {"coal": 1})
    scene.when(CHO, buy(coal=2)).then_refused("one_unit_a_turn")
    for seat, order in [
        (CHO, buy(coal=1)),
        (BEN, buy()),
        (ANA, buy(coal=1)),
        (CHO, buy()),
        (ANA, buy(coal=1)),
    ]:
        scene = scene.then_waits_for(seat).when(seat, order)
    scene.when(ANA, buy()).then_includes(PhaseBegan("build")).then_waits_for(CHO)


@pytest.mark.parametrize(
    ("stage", "oil", "sold"), [(1, 16, True), (1, 15, False), (2, 10, True), (2, 9, False), (3, 1, True)]
)
def test_india_caps_its_prices(stage, oil, sold):
    scene = last_on("india", "supply", ana=has(plants=[3]), fuel_market=Fuel(oil=oil), stage=stage)
    assert bool(prices(scene)["oil"]) == sold
    if not sold:
        scene.when(ANA, buy(oil=1)).then_refused("price_above_cap", "nothing sells above")


def test_indias_biomass_plants_burn_one_more_and_store_no_more():
    assert last_on("india", "supply", ana=has(plants=[6])).offers(ANA)[0]["room"]["biomass"] == 2
    scene = last_on("india", "administration", ana=has(plants=[6], cities=1, biomass=2)).when(
        ANA, Power((6,))
    )
    assert scene.company(ANA).fuel == Fuel()


def test_india_must_power_all_that_it_can_in_any_way():
    scene = last_on("india", "administration", ana=has(plants=[4, 13], cities=1, coal=2), fuel_market=Fuel())
    scene.when(ANA, NO_PLANTS).then_refused("must_power_most", "1 city")
    assert [choice["plants"] for choice in scene.offers(ANA)[0]["choices"]] == [[13], [4], [4, 13]]


@pytest.mark.parametrize(("built", "outages"), [(5, []), (6, [OutageBegan(7, 3)])])
def test_more_than_two_new_cities_a_seat_cause_an_outage(built, outages):
    scene = last_on("india", "build", special={"built_this_round": built})
    assert scene.when(ANA, Build(scene.game.board.cities[:1])).all(OutageBegan) == outages


@pytest.mark.parametrize(("cities", "income", "fine"), [(2, 16, 6), (9, 0, 22)])
def test_an_outage_costs_3_a_city_down_to_nothing(cities, income, fine):
    scene = last_on("india", "administration", ana=has(plants=[13], cities=cities), special={"outage": True})
    preview = scene.preview(ANA, Power((13,)))
    assert (preview.income, preview.fine, scene.offers(ANA)[0]["choices"][0]["fine"]) == (income, fine, fine)
    after = scene.when(ANA, Power((13,))).then_includes(DistrictsPowered(ANA, (13,), Fuel(), 1, income, fine))
    assert (uses(after), after.game.special.outage) == ([(ANA, "outage_fine", fine)], False)
    assert after.told()[0].endswith(f"after the outage takes ${fine}.")


def test_indias_last_round_pays_only_after_an_outage():
    def finish(built):
        ana = has(plants=[20], cities=5, coal=3)
        return last_on(
            "india",
            "build",
            ana=ana,
            fuel_market=Fuel(),
            ben=has(cities=17),
            special={"built_this_round": built},
        ).when(ANA, Build(()))

    finish(6).then_no(LastIncomePaid)
    assert finish(7).then_includes(LastIncomePaid(ANA, 5, 49, 15)).company(ANA).fuel == Fuel(3)


# Korea.


def test_korea_buys_from_one_market_and_by_default_the_south():
    scene = last_on("korea", "supply", ana=has(plants=[4, 11]))
    offer = scene.offers(ANA)[0]
    assert (offer["prices"]["coal"], offer["north_prices"]["coal"]) == ([1, 2, 3, 4], [1, 1, 2, 2])
    assert offer["example"] == {"type": "buy_fuel", "fuel": {"coal": 2}, "market": "north"}
    north, south = scene.when(ANA, buy("north", coal=2)), scene.when(ANA, buy(coal=2))
    assert [(each.game.special.north_market.coal, each.game.fuel_market.coal) for each in (north, south)] == [
        (10, 12),
        (12, 10),
    ]
    assert (north.told()[0], uses(north)) == (
        "Ana buys 2 coal in the north for $2.",
        [(ANA, "north_market", 2)],
    )
    assert "Northern fuel market: 10 coal, 6 oil and 2 garbage" in described(north)
    scene.when(ANA, buy("north", uranium=1)).then_refused("fuel_unavailable")


def test_koreas_north_is_restocked_first():
    scene = last_on(
        "korea", "administration", ben=has(coal=21), fuel_market=Fuel(), special={"north_market": Fuel()}
    )
    restocks = scene.when(ANA, NO_PLANTS).all(FuelRestocked)
    assert [(each.market, each.fuel.coal) for each in restocks] == [("north", 2), ("south", 1)]


def test_a_map_with_one_market_and_no_storage_refuses_both_fields():
    scene = last_on("germany", "supply", ana=has(plants=[4]))
    scene.when(ANA, buy("south", coal=1)).then_refused("no_such_market")
    scene.when(ANA, buy(from_storage=1, coal=1)).then_refused("invalid_from_storage")


# The Middle East.


@pytest.mark.parametrize(("shift", "asked"), [(0, [7, 8, 8, 8]), (3, [6, 7, 7, 7]), (21, [1, 1, 1, 1])])
def test_a_glut_makes_oil_cheaper(shift, asked):
    scene = last_on(
        "middle-east", "supply", ana=has(plants=[3]), fuel_market=Fuel(oil=4), special={"oil_shift": shift}
    )
    assert prices(scene)["oil"] == asked


@pytest.mark.parametrize(("oil", "before", "kept"), [(4, 2, 2), (0, 2, 0), (4, 20, 20)])
def test_oil_that_the_supply_lacks_shifts_the_market_unless_it_was_empty(oil, before, kept):
    scene = last_on(
        "middle-east",
        "administration",
        ben=has(oil=24 - oil),
        fuel_market=Fuel(oil=oil),
        special={"oil_shift": before},
    )
    wanted = scene.content.tables.resupply[0].oil
    scene.when(ANA, NO_PLANTS).then_includes(OilShifted(min(21, kept + wanted)))


# South Africa.


def test_stored_coal_sells_at_8_beside_the_market():
    scene = last_on(
        "south-africa", "supply", ana=has(plants=[4]), fuel_market=Fuel(1), special={"coal_storage": 2}
    )
    assert (scene.offers(ANA)[0]["storage_prices"], scene.offers(ANA)[0]["example"]["from_storage"]) == (
        [8, 8],
        1,
    )
    after = scene.when(ANA, buy(from_storage=2, coal=2)).then_includes(
        FuelBought(ANA, Fuel(2), 16, Fuel(16), 2)
    )
    assert (after.game.special.coal_storage, after.game.fuel_market.coal, after.game.supply) == (
        0,
        1,
        scene.game.supply,
    )
    scene.when(ANA, buy(coal=2)).then_refused("fuel_unavailable", "only 1 coal")
    scene.when(ANA, buy(from_storage=3, coal=3)).then_refused("fuel_unavailable", "storage holds 2")
    scene.when(ANA, buy(from_storage=2, coal=1)).then_refused("invalid_from_storage")


def test_burnt_coal_is_stored_and_scrapped_coal_is_not():
    burning = on("south-africa", "administration", ana=has(plants=[4], coal=2), fuel_market=Fuel())
    assert burning.when(ANA, Power((4,))).game.special.coal_storage == 2
    scrapping = last_on("south-africa", "bidding", ana=has(plants=[3, 4, 6], coal=2), fuel_market=Fuel())
    after = scrapping.when(ANA, OpenAuction(13, 13)).when(ANA, ScrapPlant(4)).game
    assert (after.special.coal_storage, after.supply.coal) == (0, 24)


@pytest.mark.parametrize("stored", [1, 12])
def test_the_restock_empties_the_storage_first(stored):
    scene = last_on("south-africa", "administration", fuel_market=Fuel(), special={"coal_storage": stored})
    wanted, after = scene.content.tables.resupply[0].coal, scene.when(ANA, NO_PLANTS).game
    assert (after.fuel_market.coal, after.special.coal_storage) == (wanted, max(0, stored - wanted))

"""The bots on the maps that have rules of their own."""

import pytest

from domain.games.grid.atlas import maps_of
from domain.games.grid.bots.position import position_of
from domain.games.grid.bots.siting import routes_of
from domain.games.grid.commands import BuyFuel, OpenAuction, Pass
from domain.games.grid.fuel import Fuel, FuelOrder
from tests.support.grid import ANA, has, last_on, new_game, on, require_own_words
from tests.support.grid_bots import CHARACTERS, HASTY, advise

OWN_RULES = [id for id in maps_of("original") if id not in ("germany", "usa")]


def advice(scene, bot="steady"):
    return advise(scene.ruleset, scene.game, ANA, bot)


@pytest.mark.parametrize("turn", [0, pytest.param(1, marks=pytest.mark.long)])
@pytest.mark.parametrize("board", OWN_RULES)
def test_the_bots_finish_a_game_with_no_refused_command(board, turn):
    number = OWN_RULES.index(board) + turn
    scene = new_game(
        ("original", "recharged")[number % 2],
        5 if turn else 2 + number % 2,
        map=board,
        fast_bid=not number % 3,
    )
    while scene.waiting_on:
        seat = scene.waiting_on[0]
        given = advise(scene.ruleset, scene.game, seat, (HASTY, *CHARACTERS[:4])[(seat + number) % 5])
        require_own_words(scene.game, given.reason)
        scene = scene.when(seat, given.command)
    assert scene.events[-1].reason != "last_round"


@pytest.mark.parametrize(("north", "south", "market"), [(12, 3, "north"), (2, 12, "south")])
def test_it_shops_at_the_cheaper_of_two_markets(north, south, market):
    scene = last_on(
        "korea",
        "supply",
        ana=has(plants=[10], cities=2),
        fuel_market=Fuel(south),
        special={"north_market": Fuel(north)},
    )
    assert advice(scene).command.market == market


def test_it_takes_stored_coal_when_the_market_runs_out():
    scene = last_on(
        "south-africa",
        "supply",
        ana=has(plants=[25], cities=5),
        fuel_market=Fuel(1),
        special={"coal_storage": 5},
    )
    assert (advice(scene).command.fuel.coal, advice(scene).command.from_storage) == (2, 1)


def test_one_unit_a_turn_it_takes_the_scarcer_fuel_first():
    ana, rival = has(plants=[15, 16], cities=6), has(plants=[7])
    scene = on("india", "supply", ana=ana, ben=rival, fuel_market=Fuel(24, 18), order=(2, 1, 0))
    assert advice(scene).command == BuyFuel(FuelOrder(oil=1))


def test_it_buys_a_mine_only_while_there_is_time_to_earn_from_it():
    def choice(cities):
        ana = has(80, plants=[20, 21, 25], cities=cities)
        return advice(
            last_on("australia", "bidding", ana=ana, market=(23,), special={"mine_market": 4})
        ).command

    assert (choice(2), choice(16)) == (OpenAuction(23, 23), Pass())


def test_it_jumps_when_it_is_shut_in():
    west = [
        city.id
        for city in maps_of("original")["japan"].cities
        if city.region in ("red", "yellow") and city.id != "fukuoka"
    ]
    scene = last_on("japan", "build", ana=has(60, plants=[44], cities=["fukuoka"]), ben=has(cities=west))
    given = advice(scene)
    assert given.command.free_jump in given.command.cities
    assert "free jump" in given.reason


def test_it_crosses_the_sea_to_an_empty_city():
    zone = {"regions": ["green", "orange", "yellow"]}
    cities = on("uk-ireland", options=zone).game.board.cities
    ana, ben = has(60, plants=[44, 50], cities=cities[:6]), has(cities=cities[6:-1])
    assert (
        advice(last_on("uk-ireland", "build", ana=ana, ben=ben, options=zone)).command.cities == cities[-1:]
    )


def test_no_route_is_planned_past_21_districts():
    position = position_of(last_on("germany", "build", ana=has(999, cities=20)).game)
    assert [bool(routes_of(position, ANA, count, 3)) for count in (1, 2)] == [True, False]

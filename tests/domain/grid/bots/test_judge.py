"""What the judge makes of single decisions."""

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.grid.atlas import maps_of
from domain.games.grid.bots.mind import Mind
from domain.games.grid.bots.resuming import finish_sale, playout_from
from domain.games.grid.bots.traits import characters
from domain.games.grid.commands import Bid, Build, BuyFuel, OpenAuction, Pass, Power, ScrapPlant
from domain.games.grid.fuel import Fuel, FuelOrder
from domain.games.grid.state import Auction, Scrapping
from domain.ruleset import Situation, Viewer
from projections.standings import chances_of
from tests.support.grid import require_own_words
from tests.support.grid_bots import advise, staged
from tests.support.offline import Offline

# Plants 20, 25 and 26 power five districts each, on 5 coal and 2 oil.
PLANTS, FUEL = (20, 25, 26), Fuel(5, 2)
RIVAL = (40, (21, 29, 30), Fuel(3, 0, 3), 13)
MARKET = (31, 32, 33, 34, 35, 36)


def verdict(ruleset, state, command, seat=0):
    view, offers = ruleset.view(state, Viewer(seat)), ruleset.offers(state, seat)
    mistake = ruleset.judge(Situation(seat, view, offers, ruleset.content(state), Chance(b"judge")), command)
    if mistake:
        assert ruleset.decide(state, seat, mistake.better, Chance(b"legal"))
    return mistake


def last_build():
    """Seat 1 has ended the game, and powers 14. Seat 0 wins if it builds two districts."""
    ender = (10, *RIVAL[1:3], 17)
    return staged("build", (150, PLANTS, FUEL, 13), ender, (0, (3,), Fuel(), 2), done=(2, 1), market=MARKET)


def test_not_building_for_the_win_is_a_large_mistake_with_its_figures():
    ruleset, state = last_build()
    mistake = verdict(ruleset, state, Build(()))
    assert len(mistake.better.cities) == 2
    # 50 for the win, and about 27 for each of two districts.
    assert mistake.loss == pytest.approx(104, abs=10)
    assert mistake.reason.startswith(
        "You built nothing, to power 13 of 13 districts with $150 left. It was better"
    )
    assert "15.0 districts powered instead of 13.0" in mistake.reason
    assert mistake.reason.endswith("about 100% instead of 0%.")


def test_the_winning_move_is_no_mistake():
    ruleset, state = last_build()
    assert verdict(ruleset, state, advise(ruleset, state, 0, "steady").command) is None


def test_a_seat_that_cannot_win_still_loses_by_finishing_lower():
    hopeless = (150, (20, 25), Fuel(5), 6)
    ruleset, state = staged("build", hopeless, (10, *RIVAL[1:3], 17), (0, (26,), Fuel(0, 2), 8), done=(2, 1))
    assert verdict(ruleset, state, Build(())).loss > 100


def test_buying_no_fuel_is_a_mistake():
    ruleset, state = staged("supply", (120, PLANTS, Fuel(), 13), RIVAL, RIVAL, done=(2, 1), market=MARKET)
    mistake = verdict(ruleset, state, BuyFuel(FuelOrder()))
    assert sum(mistake.better.fuel) >= 7
    assert mistake.reason.startswith("You bought no fuel, leaving $120 and fuel for 0 districts.")


def test_an_all_in_raise_is_a_mistake_even_if_a_rival_could_still_outbid_it():
    rich = (200, *RIVAL[1:])
    lot = Auction(31, 31, 2, (2, 0, 1))
    ruleset, state = staged("bidding", (140, PLANTS, Fuel(), 13), rich, rich, market=MARKET, auction=lot)
    mistake = verdict(ruleset, state, Bid(140))
    assert mistake.better in (Pass(), Bid(32))
    assert mistake.reason.startswith("You bid $140 for plant 31, which would leave $0 for fuel and building.")


def test_scrapping_the_wrong_plant_is_a_mistake():
    own = (90, (3, 20, 25, 26), FUEL, 12)
    changes = {"market": MARKET[1:], "scrapping": Scrapping(0, 26), "done": (0,)}
    ruleset, state = staged("bidding", own, RIVAL, RIVAL, **changes)
    assert verdict(ruleset, state, ScrapPlant(25)).better == ScrapPlant(3)
    assert verdict(ruleset, state, ScrapPlant(3)) is None


def test_leaving_fuelled_plants_idle_is_a_mistake():
    ruleset, state = staged("administration", (5, PLANTS, FUEL, 13), RIVAL, RIVAL, market=MARKET)
    assert verdict(ruleset, state, Power(())).better.plants == PLANTS


def test_the_better_opening_of_an_overpriced_plant_is_at_its_minimum():
    game = Offline("solus-grid", 4)
    seat = game.table.waiting_on[0]
    offers = game.table.offers(seat)
    mistake = verdict(game.ruleset, game.table.state, OpenAuction(offers[0].plant, 50), seat)
    assert mistake.better in [OpenAuction(offer.plant, offer.min) for offer in offers]


def test_a_bid_above_the_guess_at_hidden_money_leaves_no_debt():
    game = Offline("power-grid", 3, {"hidden_money": True})
    state = evolve(game.table.state.with_company(0, money=200), auction=Auction(4, 110, 0, (0, 1, 2)))
    steady = characters()["steady"]
    mind = Mind(steady, game.ruleset.view(state, Viewer()), game.content, 0, 0)
    playout = playout_from(mind, [steady] * 3, mind.dice)
    finish_sale(playout, mind.game)
    assert (playout.position.fleets[0].numbers, playout.position.money[0]) == ((4,), 0)


@pytest.mark.long
@pytest.mark.parametrize("board", maps_of("original"))
def test_on_every_map_there_are_chances_and_every_better_move_is_legal(board):
    number = list(maps_of("original")).index(board)
    options = {"map": board, "edition": ("original", "recharged")[number % 2], "fast_bid": not number % 3}
    game = Offline("power-grid", 3, {**options, "hidden_money": not number % 5}).finish("rookie")
    for table in game.tables[number % 4 :: 4]:
        assert sum(chances_of(table, game.content)) == 1000
    moves, mistakes = list(zip(game.tables, game.entries[1:], strict=False)), 0
    for before, entry in moves[:: len(moves) // 14]:
        # The plain move is usually a poor one, so there is something to find.
        plain = game.ruleset.plain_move(before.offers(entry.seat))
        if mistake := verdict(game.ruleset, before.state, plain, entry.seat):
            require_own_words(before.state, mistake.reason)
            mistakes += 1
    assert mistakes

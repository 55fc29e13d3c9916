"""The maps' own rules for the plant market, the auction and the Stages."""

import pytest

from domain.games.grid.bidding import AuctionOpened, DroppedOut, Passed, PlantSold, UraniumPhasedOut
from domain.games.grid.commands import Build, OpenAuction, Pass, Power
from domain.games.grid.fast_bid import BidSealed, SealedAnswer
from domain.games.grid.market import (
    DeckShuffled,
    PlantBuried,
    PlantDiscarded,
    PlantDrawn,
    RebatePlaced,
    Stage3Drawn,
)
from domain.games.grid.rounds import OrderSet, PhaseBegan, StageBegan
from domain.games.grid.special.manhattan import DeckStageBegan, PlantPiled
from domain.games.grid.special.middle_east import Stage2CardDrawn, Stage2CardReturned
from domain.games.grid.special.spain_portugal import HeldPlantsAdded
from tests.support.grid import ANA, BEN, CHO, city_in, has, last_on, new_game, on

NOTHING, NO_PLANTS = Build(()), Power(())


def shown(scene):
    return scene.game.market.plants


# The uranium rule.

MARKED = [
    ("central-europe", "yellow"),
    ("northern-europe", "red"),
    ("spain-portugal", "yellow"),
    ("uk-ireland", "green"),
]
REACTOR_FIRST = (17, 19, 20, 21, 24, 25, 26, 29)


@pytest.mark.parametrize(("board", "region"), MARKED)
def test_a_uranium_plant_needs_a_city_outside_the_marked_regions(board, region):
    for cities in ([], [city_in(board, region)]):
        scene = on(board, ana=has(cities=cities), market=REACTOR_FIRST)
        scene.when(ANA, OpenAuction(17, 17)).then_refused("uranium_barred", "need a city outside")
        assert [offer.get("plant") for offer in scene.offers(ANA)] == [19, 20, 21, None]


def test_a_barred_seat_is_passed_for_but_the_opener_still_holds_an_auction():
    ana = has(cities=[city_in("uk-ireland", "red")])
    scene = on("uk-ireland", ana=ana, market=REACTOR_FIRST, done=(CHO,)).when(ANA, OpenAuction(17, 19))
    scene.then_includes(
        AuctionOpened(ANA, 17, 19, (ANA, BEN), False), DroppedOut(BEN, True, True), PlantSold(ANA, 17, 19)
    )
    scene.then_waits_for(BEN)
    assert "Ben may not bid on a uranium plant and drops out." in scene.told()


def test_a_barred_seat_is_passed_for_under_fast_bid():
    ana = has(cities=[city_in("uk-ireland", "red")])
    scene = on("uk-ireland", ana=ana, market=REACTOR_FIRST, options={"fast_bid": True}).when(
        ANA, OpenAuction(17, 17)
    )
    scene.then_includes(BidSealed(BEN, SealedAnswer(BEN, None), True, True)).then_waits_for(ANA)


def test_a_barred_seat_can_leave_no_standing_order():
    allowed = has(cities=[city_in("uk-ireland", "red")])
    scene = on("uk-ireland", ana=allowed, ben=allowed, market=REACTOR_FIRST).when(ANA, OpenAuction(17, 17))
    assert [scene.ruleset.order_scope(scene.game, seat) for seat in (BEN, CHO)] == ["plant 17", None]


def test_the_uranium_rule_goes_by_the_replaced_card():
    zone = {"regions": ["orange", "purple", "red"]}
    scene = on("northern-europe", market=(10, 39, 40, 42), options=zone)
    scene.when(ANA, OpenAuction(10, 10)).then_refused("uranium_barred")
    assert scene.when(ANA, OpenAuction(39, 39)).all(AuctionOpened)


@pytest.mark.parametrize(("edition", "stops"), [("original", False), ("recharged", True)])
def test_italy_stops_uranium_only_in_recharged(edition, stops):
    scene = last_on("italy", "bidding", edition, market=(39, 40)).when(ANA, OpenAuction(39, 39))
    assert bool(scene.all(UraniumPhasedOut)) == stops


# Baden-Württemberg, China and Russia.


@pytest.mark.parametrize("board", ["baden-wuerttemberg", "china", "russia"])
def test_no_token_is_placed_and_an_outgrown_plant_stays_even_as_it_is_drawn(board):
    assert new_game("recharged", map=board).all(RebatePlaced) == []
    scene = last_on(board, "bidding", ben=has(cities=9), market=(7, 8, 21), deck=(5, 30), stage=3)
    assert shown(scene.when(ANA, OpenAuction(21, 21))) == (5, 7, 8)


def test_baden_orders_after_each_auction_phase_and_never_at_a_rounds_end():
    scene = last_on("baden-wuerttemberg", "bidding", cho=has(cities=2)).when(ANA, Pass())
    scene.then_includes(OrderSet((CHO, ANA, BEN)), PhaseBegan("supply"))
    last_on("baden-wuerttemberg", "administration", cho=has(cities=2)).when(ANA, NO_PLANTS).then_no(OrderSet)
    empty = last_on("baden-wuerttemberg", "administration", cho=has(cities=2), market=(), deck=(), stage=3)
    empty.when(ANA, NO_PLANTS).then_includes(OrderSet((CHO, ANA, BEN)), PhaseBegan("supply"))


@pytest.mark.parametrize("edition", ["original", "recharged"])
def test_two_plants_leave_baden_when_nobody_buys(edition):
    scene = last_on("baden-wuerttemberg", "bidding", edition).when(ANA, Pass())
    assert shown(scene) == (15, 16, 17, 18, 19, 20, 30, 31)


def test_russia_sells_three_and_drops_one_at_the_first_pass_only():
    scene = on("russia", market=(13, 15, 16, 17, 18, 19))
    assert scene.market.current == (13, 15, 16)
    scene = scene.when(ANA, Pass()).then(Passed(ANA, False), PlantDiscarded(13, "first_pass"), PlantDrawn(30))
    scene.when(BEN, Pass()).then_no(PlantDiscarded).when(CHO, Pass()).then_no(PlantDiscarded)


def test_a_forced_pass_counts_in_russia_and_dropping_out_does_not():
    scene = on("russia", market=(13, 15, 16, 17, 18, 19), ben=has(money=0)).when(ANA, OpenAuction(15, 15))
    scene.then_no(PlantDiscarded).when(CHO, Pass()).then_includes(
        Passed(BEN, True), PlantDiscarded(13, "first_pass")
    )


def test_china_sells_its_whole_market_and_replaces_nothing_before_stage_3():
    scene = on("china", market=(5, 6, 7, 8, 10), deck=(12, 13))
    assert scene.market.future == ()
    last_on("china", "bidding", market=(5, 6)).when(ANA, OpenAuction(6, 6)).then_no(PlantDrawn)
    last_on("china", "bidding", market=(5, 6)).when(ANA, Pass()).then_no(PlantDiscarded)
    last_on("china", "administration", market=(5, 6)).when(ANA, NO_PLANTS).then_no(PlantDrawn, PlantBuried)


@pytest.mark.parametrize(
    ("seats", "market", "after"),
    [(3, (), (12, 13)), (3, (5, 6), (6, 12)), (6, (5, 6, 7, 8), (7, 8, 12, 13, 14))],
)
def test_china_refills_before_powering(seats, market, after):
    scene = last_on("china", "build", seats=seats, market=market, deck=(12, 13, 14, 15)).when(ANA, NOTHING)
    assert shown(scene) == after


def test_chinas_stage_2_draws_even_on_an_empty_market():
    scene = last_on("china", "build", ben=has(cities=7), market=(), deck=(12, 13, 14)).when(ANA, NOTHING)
    scene.then_includes(StageBegan(2), PlantDrawn(12), PlantDrawn(13)).then_no(PlantDiscarded)


@pytest.mark.parametrize(
    ("cities", "market"), [(0, (28, 29)), (7, (27, 28, 29))], ids=["refill", "replacement"]
)
def test_chinas_card_brings_four_plants_and_stage_3_with_no_shuffle(cities, market):
    scene = last_on("china", "build", ben=has(cities=cities), market=market, deck=("stage3", 31, 36, 32, 40))
    scene = scene.when(ANA, NOTHING).then_includes(Stage3Drawn(False), StageBegan(3)).then_no(DeckShuffled)
    assert shown(scene) == (29, 31, 32, 36)


# Benelux, Europe, Québec and Spain.


@pytest.mark.parametrize(("fifth", "count"), [(18, 5), (19, 4)])
def test_benelux_sells_a_renewable_fifth_plant(fifth, count):
    assert len(on("benelux", market=(13, 14, 15, 16, fifth, 20, 21, 22)).market.current) == count


def test_benelux_drops_its_lowest_plant_before_the_refresh():
    scene = last_on("benelux", "administration").when(ANA, NO_PLANTS)
    scene.then_includes(PlantDiscarded(13, "refresh"), PlantDrawn(30), PlantBuried(30), PlantDrawn(31))
    card = last_on("benelux", "administration", deck=("stage3", 30)).when(ANA, NO_PLANTS)
    card.then_includes(StageBegan(3)).then_no(PlantBuried)


def test_benelux_drops_none_in_a_round_whose_rebate_plant_left_unsold():
    scene = last_on("benelux", "bidding", "recharged", rebate=13).when(ANA, Pass())
    assert scene.game.special.lowest_left
    late = last_on("benelux", "administration", "recharged", special={"lowest_left": True}).when(
        ANA, NO_PLANTS
    )
    assert not late.then_no(PlantDiscarded).game.special.lowest_left


NINE = (13, 14, 15, 16, 17, 18, 19, 20, 21)


def test_europes_stage_2_draws_no_replacement():
    assert shown(last_on("europe", "build", ben=has(cities=7), market=NINE).when(ANA, NOTHING)) == NINE[1:]


@pytest.mark.parametrize(("phase", "command"), [("bidding", Pass()), ("administration", NO_PLANTS)])
def test_the_card_in_stage_1_leaves_europe_six_plants(phase, command):
    scene = last_on("europe", phase, market=NINE, deck=("stage3", 30)).when(ANA, command)
    assert (len(shown(scene)), scene.game.stage) == (6, 3)


def test_europes_stage_2_draws_in_the_round_of_the_card():
    scene = last_on("europe", "build", ben=has(cities=7), market=NINE[:6], deck=(30,), stage3="due")
    assert shown(scene.when(ANA, NOTHING)) == (*NINE[1:6], 30)


@pytest.mark.parametrize(
    ("market", "buried"),
    [
        ((13, 14, 15, 16, 19, 20, 22, 27), 20),
        ((13, 14, 15, 16, 18, 22, 27, 33), 16),
        ((13, 14, 15, 16, 17, 18, 44, 50), 50),
    ],
)
def test_quebec_buries_its_highest_plant_that_is_not_renewable(market, buried):
    assert last_on("quebec", "administration", market=market).when(ANA, NO_PLANTS).all(PlantBuried) == [
        PlantBuried(buried)
    ]


def test_spains_wind_plants_arrive_with_stage_2():
    scene = last_on("spain-portugal", "build", ben=has(cities=7), market=(13, 14, 15, 16)).when(ANA, NOTHING)
    scene.then_includes(
        StageBegan(2), HeldPlantsAdded((18, 22, 27)), PlantDiscarded(13, "stage2"), PlantDrawn(18)
    )
    assert (scene.view().special.known_top, scene.game.market.deck[:3]) == ((22, 27), (22, 27, 30))


# Manhattan.


def test_manhattan_has_no_stage_2():
    last_on("manhattan", "build", ben=has(cities=12)).when(ANA, NOTHING).then_no(StageBegan)


def test_manhattans_rebate_winner_may_buy_again_or_pass_even_in_round_1():
    scene = last_on("manhattan", "bidding", "recharged", round=1, rebate=13, deck=(30, 31)).when(
        ANA, OpenAuction(13, 1)
    )
    scene.then_waits_for(ANA).when(ANA, Pass()).then_includes(PhaseBegan("supply"))
    assert scene.when(ANA, OpenAuction(14, 14)).then_includes(PhaseBegan("supply")).company(ANA).plants == (
        13,
        14,
    )


def test_manhattan_piles_two_plants_a_round_and_shuffles_them_when_the_deck_ends_exactly():
    first = last_on("manhattan", "administration", deck=(30, 31, 32)).when(ANA, NO_PLANTS)
    first.then_includes(PlantPiled(20), PlantPiled(19), PlantDrawn(30), PlantDrawn(31)).then_no(
        DeckStageBegan
    )
    exact = (
        last_on("manhattan", "administration", deck=(30, 31))
        .when(ANA, NO_PLANTS)
        .then_includes(DeckStageBegan(2))
    )
    assert (sorted(exact.game.market.deck), exact.game.special.pile) == ([19, 20], ())


def test_a_draw_from_an_empty_deck_moves_manhattan_on_and_taking_the_last_card_does_not():
    def buy(**changes):
        return last_on("manhattan", "bidding", **changes).when(ANA, OpenAuction(13, 13))

    buy(deck=(30,)).then_no(DeckStageBegan)
    buy(deck=(), special={"pile": (40,)}).then_includes(DeckStageBegan(2), PlantDrawn(40))
    assert buy(deck=(), special={"deck_stage": 2}).then_includes(DeckStageBegan(3)).market.future == ()


def test_manhattans_later_refreshes():
    def refresh(deck_stage, deck):
        return last_on("manhattan", "administration", deck=deck, special={"deck_stage": deck_stage}).when(
            ANA, NO_PLANTS
        )

    refresh(2, (30,)).then_includes(PlantBuried(20), PlantDrawn(30)).then_no(DeckStageBegan)
    refresh(2, ()).then_includes(PlantBuried(20), PlantDrawn(20), DeckStageBegan(3))
    refresh(3, ()).then_includes(PlantDiscarded(13, "refresh")).then_no(PlantDrawn)


def test_an_outgrown_plant_leaves_in_manhattans_refresh():
    scene = last_on("manhattan", "administration", ben=has(cities=9), deck=(8, 30, 31, 32)).when(
        ANA, NO_PLANTS
    )
    assert len(shown(scene.then_includes(PlantDiscarded(8, "outgrown")))) == 8


# The Middle East.

CLEAN = (13, 15, 16, 18, 20, 21, 22, 25)
CARD_NEXT = ("stage3", 26, 27, 29, 31, 32)


def test_the_opening_sweep_comes_before_the_rebate_token():
    arranged = {"order": [0, 1, 2], "market": [6, 7, 8, 9, 10, 12, 13, 15], "deck": [3, 20, "stage3"]}
    scene = new_game("recharged", map="middle-east", arranged=arranged)
    scene.then_includes(PlantDiscarded(6, "swept"), PlantDrawn(3), RebatePlaced(3))


def test_a_swept_plant_above_14_goes_under_the_deck():
    scene = last_on(
        "middle-east", "bidding", market=(13, 15, 16, 18, 19, 20, 21, 22), deck=(25, 26, "stage3")
    )
    scene.when(ANA, OpenAuction(13, 13)).then_includes(PlantDrawn(25), PlantBuried(19), PlantDrawn(26))


def test_cities_do_not_start_stage_2_in_the_middle_east():
    last_on("middle-east", "build", ben=has(cities=12), market=CLEAN).when(ANA, NOTHING).then_no(StageBegan)


def test_the_card_waits_for_the_end_of_bidding_and_then_starts_stage_2():
    scene = on("middle-east", market=CLEAN, deck=CARD_NEXT, done=(CHO,)).when(ANA, OpenAuction(13, 13))
    scene = scene.when(BEN, Pass()).then_includes(Stage2CardDrawn()).then_no(StageBegan).when(BEN, Pass())
    scene.then_includes(
        Stage2CardReturned(), StageBegan(2), PlantDiscarded(15, "stage2"), PlantDiscarded(16, "stage2")
    )
    assert (len(shown(scene)), scene.game.market.deck[-1]) == (8, "stage3")


def test_a_card_drawn_while_building_changes_the_market_at_once_and_the_stage_afterwards():
    scene = on(
        "middle-east", "build", market=(3, *CLEAN[1:]), deck=CARD_NEXT, ben=has(200, cities=2), done=(CHO,)
    )
    scene = (
        scene.when(BEN, Build((scene.game.board.cities[2],)))
        .then_includes(Stage2CardReturned())
        .then_no(StageBegan)
    )
    scene.when(ANA, NOTHING).then_includes(StageBegan(2)).then_no(PlantDiscarded)


def test_a_sweep_that_draws_the_card_in_the_refresh_stops_at_stage_2():
    scene = last_on(
        "middle-east", "administration", market=(13, 15, 16, 18, 24, 28, 30, 34), deck=(14, *CARD_NEXT)
    )
    events = scene.when(ANA, NO_PLANTS).then_includes(PlantDiscarded(14, "swept"), Stage2CardDrawn()).events
    later = events[events.index(StageBegan(2)) :]
    assert [event for event in later if isinstance(event, PlantBuried)] == []


def test_a_draw_that_could_only_cycle_is_skipped_and_made_up_in_stage_2():
    market, waiting = (13, 15, 16, 18, 19, 25, 26), {"stage2_card": "waiting"}
    scene = on("middle-east", market=market, deck=(23, 24, 17), special=waiting, done=(CHO,))
    scene = scene.when(ANA, OpenAuction(13, 13)).when(BEN, Pass())
    assert (shown(scene), sorted(scene.game.market.deck)) == ((15, 16, 18, 25, 26), [17, 19, 23, 24])
    after = scene.when(BEN, Pass()).then_includes(StageBegan(2))
    assert len(shown(after)) > 5


def test_a_card_that_comes_up_again_during_the_change_starts_stage_3_after_it():
    scene = last_on("middle-east", "administration", market=CLEAN, deck=("stage3",)).when(ANA, NO_PLANTS)
    scene.then_includes(
        StageBegan(2), Stage3Drawn(False), PlantDiscarded(15, "stage2"), PlantDiscarded(16, "stage3")
    )
    assert scene.game.stage == 3


@pytest.mark.parametrize(("deck", "size"), [((26, 27, "stage3"), 8), (("stage3", 26), 6)])
def test_the_middle_east_refreshes_twice_in_stage_2_even_across_the_card(deck, size):
    scene = last_on(
        "middle-east", "administration", market=CLEAN, deck=deck, stage=2, special={"stage2_card": "returned"}
    )
    scene = scene.when(ANA, NO_PLANTS)
    assert (len(scene.all(PlantBuried)), len(shown(scene))) == (2, size)

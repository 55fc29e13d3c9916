"""What a client reads beside the state: previews, sentences, the table as text, stats and the tables."""

import pytest

from domain.games.grid.commands import Bid, Build, BuyFuel, OpenAuction, Pass, Power
from domain.games.grid.events import EVENTS
from domain.games.grid.fast_bid import BidsOpened
from domain.games.grid.fuel import Fuel, FuelOrder
from domain.games.grid.market import DeckShuffled, PlantDrawn, Stage3Drawn
from domain.games.grid.offers import CityCost
from domain.games.grid.preview import GridPreview, Route
from domain.games.grid.setup import BoardLaid, MarketDealt
from domain.games.grid.special.manhattan import CitiesBlocked
from domain.games.grid.special.middle_east import Stage2CardDrawn
from domain.games.grid.view import imagine
from domain.ruleset import Viewer
from tests.support.grid import ANA, BEN, closing, given, has, new_game, position, ruleset_of
from tests.support.offline import NAMES
from turnbook.codec import dump


def test_a_build_preview_gives_each_route_and_what_could_be_added():
    scene = given(closing("build", ana=has(27, [25], ["essen"], coal=2), fuel_market=Fuel()))
    assert scene.preview(ANA, Build(("koeln",))) == GridPreview(
        cost=16,
        income=0,
        money_after=11,
        fuel_after=Fuel(2),
        powered=2,
        can_supply=5,
        routes=(Route("koeln", ("essen", "duesseldorf", "koeln"), 6, 10, 16),),
        next_cities=(CityCost("duisburg", 10),),
    )


def test_a_fuel_preview_tells_what_could_then_be_powered():
    preview = given(closing("supply", ana=has(plants=[10, 25], cities=6))).preview(ANA, BuyFuel(FuelOrder(4)))
    assert (preview.cost, preview.powered, preview.can_supply) == (5, 6, 7)


def test_the_preview_of_a_fourth_plant_leaves_out_the_one_that_it_pushes_out():
    assert (
        given(closing("bidding", ana=has(plants=[22, 27, 33]))).preview(ANA, OpenAuction(13, 13)).can_supply
        == 1 + 3 + 4
    )


@pytest.mark.parametrize(
    ("edition", "sentences"),
    [
        (
            "solus",
            [
                "Ana builds in Köln for $16, $6 of it for the route from Essen.",
                "Ana has added 1 district for $16.",
                "The Administration phase begins.",
                "Stage 2 begins.",
            ],
        ),
        (
            "original",
            [
                "Ana builds in Köln for $16, $6 of it for the route from Essen.",
                "Ana has added 1 city for $16.",
                "The Bureaucracy phase begins.",
                "Step 2 begins.",
            ],
        ),
    ],
)
def test_each_game_is_told_in_its_own_words(edition, sentences):
    game = closing("build", edition, ana=has(cities=["essen"]), ben=has(cities=7))
    assert given(game).when(ANA, Build(("koeln",))).told()[:4] == sentences


def test_an_auction_is_told_with_its_names_and_amounts():
    scene = given(position(cho=has(money=0))).when(ANA, OpenAuction(14, 15))
    assert scene.told() == ["Ana opens the bidding on plant 14 at $15."]
    assert scene.when(BEN, Bid(50)).told() == [
        "Ben bids $50.",
        "Cho cannot afford to raise and drops out.",
        "Ana cannot afford to raise and drops out.",
        "Ben buys plant 14 for $50.",
        "Plant 30 is drawn.",
    ]


def test_the_table_as_text_shows_companies_markets_and_the_auction():
    game = position(
        "bidding", "recharged", seats=2, order=(BEN, ANA), rebate=13, ana=has(31, [6], 1, biomass=2)
    )
    scene = given(game).when(BEN, OpenAuction(13, 2))
    assert scene.ruleset.describe(scene.view(), NAMES, scene.content) == [
        "Round 2, Step 1, Auction",
        "Ben: $50, 0 cities, no fuel; plants none",
        "Ana: $31, 1 city, 2 garbage; plants [6: 1 garbage > 1]",
        "For sale: [13: renewable > 1] [14: 2 garbage > 2] [15: 2 coal > 3] [16: 2 oil > 3], discount on 13",
        "Coming: [17: 1 uranium > 2] [18: renewable > 2] [19: 2 garbage > 3] [20: 3 coal > 5]; 6 in the deck",
        "Fuel market: 24 coal, 18 oil, 9 garbage and 2 uranium",
        "Auction of plant 13: $2 from Ben",
    ]


def test_stats_give_each_companys_round_and_every_sale():
    arranged = {"order": [ANA, BEN], "market": list(range(3, 11)), "deck": [13, 20, 21, "stage3"]}
    scene = new_game("original", 2, arranged=arranged, regions=["west", "east", "northwest"])
    steps = [(scene.events, scene.view())]
    for seat, command in [
        (ANA, OpenAuction(4, 5)), (BEN, Bid(7)), (ANA, Pass()), (ANA, OpenAuction(3, 3)),
        (ANA, BuyFuel(FuelOrder())), (BEN, BuyFuel(FuelOrder(2))),
        (ANA, Build(())), (BEN, Build(("essen", "duesseldorf"))),
        (BEN, Power((4,))), (ANA, Power(())),
    ]:  # fmt: skip
        scene = scene.when(seat, command)
        steps.append((scene.events, scene.view()))
    stats = dump(scene.ruleset.stats(steps, scene.content))
    assert stats["auctions"] == [
        {"round": 1, "seat": BEN, "plant": 4, "price": 7, "opener": ANA, "opening_bid": 5},
        {"round": 1, "seat": ANA, "plant": 3, "price": 3, "opener": ANA, "opening_bid": 3},
    ]
    assert [(row["round"], row["seat"]) for row in stats["rounds"]] == [
        (1, ANA),
        (1, BEN),
        (2, ANA),
        (2, BEN),
    ]
    assert stats["rounds"][1] == {
        "round": 1,
        "seat": BEN,
        "money": 41,
        "districts": 2,
        "capacity": 1,
        "powered": 1,
        "income": 22,
        "spending": 31,
        "spent_on_plants": 7,
        "spent_on_fuel": 2,
        "spent_on_building": 22,
    }


def test_a_games_content_holds_the_rulebooks_tables_for_its_seat_count():
    tables = new_game("solus", 6).content.tables
    assert (tables.regions, tables.stage2_at, tables.ends_at, tables.plant_limit) == (5, 6, 14, 3)
    assert tables.resupply == (Fuel(7, 5, 3, 3), Fuel(9, 6, 5, 3), Fuel(6, 7, 7, 3))
    assert tables.fuel_slots["uranium"] == (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16)
    assert (tables.income[0], tables.income[-1], tables.space_costs) == (11, 156, (10, 15, 20))


def test_the_catalogue_marks_the_stand_ins():
    catalogues = ruleset_of("solus").catalogue(), ruleset_of("original").catalogue()
    marks = {each.id: each.stand_in for listed in catalogues for each in listed.maps + listed.decks}
    assert [marks[name] for name in ("galaxy", "base", "hydro-geothermal")] == [True] * 3
    assert [marks[name] for name in ("germany", "usa", "power-grid")] == [False] * 3


def test_every_draw_shuffle_and_opened_bid_counts_as_revealing_for_undo():
    revealing = {BoardLaid, MarketDealt, PlantDrawn, Stage3Drawn, DeckShuffled, BidsOpened}
    revealing |= {CitiesBlocked, Stage2CardDrawn}
    assert {kind for kind in EVENTS if kind.reveals} == revealing


def test_a_finished_game_can_be_viewed_with_its_deck():
    view = ruleset_of("solus").view(position(deck=[30, "stage3"]), Viewer(reveal=True))
    assert view.plant_market.deck == (30, "stage3")


def test_fuel_power_and_free_choices_are_told_as_they_were():
    game = closing("supply", ana=has(plants=[25], cities=3))
    assert given(game).when(ANA, BuyFuel(FuelOrder(4))).told()[0] == "Ana buys 4 coal for $5."
    game = closing("administration", ana=has(plants=[50], cities=3))
    assert (
        given(game).when(ANA, Power((50,))).told()[0] == "Ana powers 3 districts with plant 50 and earns $45."
    )
    assert given(position()).when(ANA, OpenAuction(13, 13)).when(BEN, Pass()).told() == ["Ben drops out."]


def test_the_game_that_bots_rebuild_from_a_view_lacks_only_the_deck():
    game = closing("build", seats=2, ana=has(9, [4], 2), stage3="due", phased_out=True, plant_sold=True)
    scene = given(game)
    assert imagine(scene.view(), scene.content) == game.with_market(deck=())


def test_the_rules_page_has_each_maps_notes_tables_and_rulings():
    page = ruleset_of("original").rules_text()
    assert page.count("\n### ") == 23 + page[: page.index("## Maps")].count("\n### ")
    korea = page[page.index("### Korea") : page.index("### Manhattan")]
    assert "The northern market opens with 12 coal, 6 oil and 2 garbage." in korea
    assert "uranium is never resupplied. (Recharged only.)" in page
    assert "**Ruling.** Mines always sell" in page

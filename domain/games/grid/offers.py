"""Exactly what a seat may do, with prices, so that a client needs no copy of the rules."""

from collections.abc import Sequence
from typing import Final

from domain.evolving import frozen
from domain.games.grid import bidding, building, consortium, scrapping, supply
from domain.games.grid.commands import (
    Bid,
    Build,
    BuyFuel,
    OpenAuction,
    Pass,
    PlaceConsortium,
    Power,
    ScrapPlant,
    SealedBid,
)
from domain.games.grid.editions import MOST_DISTRICTS
from domain.games.grid.flow import waiting_on
from domain.games.grid.fuel import KINDS, Fuel, FuelOrder
from domain.games.grid.state import Auction, Grid, Scrapping, without
from domain.games.grid.storage import output_of, room_of, selections, ways_to_run
from domain.games.grid.words import fuel_words
from domain.ruleset import Offer


@frozen
class OpenAuctionOffer(Offer):
    """One for each plant that the seat can afford."""

    tag = "open_auction"
    plant: int
    min: int
    max: int
    unopposed: bool
    """Nobody else is left in the phase, so the plant sells at once for `min`."""
    text: str
    example: OpenAuction


@frozen
class BidOffer(Offer):
    tag = "bid"
    plant: int
    min: int
    max: int
    text: str
    example: Bid


@frozen
class SealedBidOffer(Offer):
    tag = "sealed_bid"
    plant: int
    min: int
    max: int
    text: str
    example: SealedBid


@frozen
class PassOffer(Offer):
    tag = "pass"
    text: str
    example: Pass


@frozen
class ScrapPlantOffer(Offer):
    """One for each plant that may be scrapped."""

    tag = "scrap_plant"
    plant: int
    keep_fuel: tuple[Fuel, ...]
    """Each legal holding afterwards. The first is the default."""
    text: str
    example: ScrapPlant


@frozen
class FuelPrices:
    """The price of each next unit, for as many as are for sale and would fit."""

    coal: tuple[int, ...]
    oil: tuple[int, ...]
    biomass: tuple[int, ...]
    uranium: tuple[int, ...]


@frozen
class BuyFuelOffer(Offer):
    """Legal: at most `prices` has of each fuel, at most `coal_and_oil_room` of those two, within `money`."""

    tag = "buy_fuel"
    prices: FuelPrices
    room: Fuel
    coal_and_oil_room: int
    money: int
    text: str
    example: BuyFuel
    """The cheapest purchase that powers the seat's districts, or its first."""


@frozen
class CityCost:
    city: str
    cost: int


@frozen
class BuildOffer(Offer):
    """Legal: up to `max` of `cities` within `money`. Each build reprices the next: use `preview`."""

    tag = "build"
    cities: tuple[CityCost, ...]
    """Every city that the seat can afford as its next district, cheapest first."""
    first_district: bool
    """If true, the costs hold no route, and each city after the first adds one. If false, none can rise."""
    max: int
    money: int
    text: str
    example: Build


@frozen
class PowerChoice:
    plants: tuple[int, ...]
    fuel: tuple[Fuel, ...]
    """Each mix that would do. The first is the default."""
    powered: int
    income: int


@frozen
class PowerOffer(Offer):
    tag = "power"
    choices: tuple[PowerChoice, ...]
    """Every set of plants that can run: most districts first, then least fuel."""
    text: str
    example: Power


@frozen
class PlaceConsortiumOffer(Offer):
    tag = "place_consortium"
    cities: tuple[str, ...]
    text: str
    example: PlaceConsortium


OFFERS: Final = (
    OpenAuctionOffer,
    BidOffer,
    SealedBidOffer,
    PassOffer,
    ScrapPlantOffer,
    BuyFuelOffer,
    BuildOffer,
    PowerOffer,
    PlaceConsortiumOffer,
)


def offers(game: Grid, seat: int) -> Sequence[Offer]:
    if seat not in waiting_on(game):
        return ()
    if game.scrapping:
        return _scrap(game, game.scrapping)
    if game.auction:
        return _bid(game, game.auction, seat)
    match game.phase:
        case "setup":
            cities = tuple(consortium.opening_cities(game))
            return [PlaceConsortiumOffer(cities, "Place a Consortium marker", PlaceConsortium(cities[0]))]
        case "bidding":
            return _open(game, seat)
        case "supply":
            return [_buy(game, seat)]
        case "build":
            return [_build(game, seat)]
        case _:
            return [_power(game, seat)]


def affordable_cities(game: Grid, seat: int) -> tuple[CityCost, ...]:
    costs, money = building.open_cities(game, seat), game.companies[seat].money
    return tuple(
        CityCost(city, costs[city]) for city in sorted(costs, key=costs.__getitem__) if costs[city] <= money
    )


def _open(game: Grid, seat: int) -> list[Offer]:
    unopposed = len(bidding.bidders_from(game, seat)) == 1
    found: list[Offer] = []
    for plant in bidding.affordable(game, seat):
        least = game.minimum_bid(plant)
        most = least if game.rules.variant.fast_bid else game.companies[seat].money
        text = f"Buy plant {plant} for ${least}" if unopposed else f"Put plant {plant} up for auction"
        found.append(OpenAuctionOffer(plant, least, most, unopposed, text, OpenAuction(plant, least)))
    if game.round > 1:
        found.append(PassOffer("Buy no plant this round", Pass()))
    return found


def _bid(game: Grid, auction: Auction, seat: int) -> list[Offer]:
    plant, bid, money = auction.plant, auction.bid, game.companies[seat].money
    if auction.sealed is None:
        return [
            BidOffer(plant, bid + 1, money, f"Raise the bid on plant {plant}", Bid(bid + 1)),
            PassOffer(f"Drop out of the auction for plant {plant}", Pass()),
        ]
    sealed = SealedBidOffer(plant, bid, money, f"Bid in secret on plant {plant}", SealedBid(bid))
    return [sealed] if seat == auction.leader else [sealed, PassOffer(f"Pass on plant {plant}", Pass())]


def _scrap(game: Grid, due: Scrapping) -> list[Offer]:
    company = game.companies[due.seat]
    found: list[Offer] = []
    for plant in without(company.plants, due.new_plant):
        holdings = scrapping.holdings_without(game, due.seat, plant)
        lost = company.fuel - holdings[0]
        text = f"Scrap plant {plant}" + (
            f" and lose {fuel_words(lost, game.rules.labels)}" if any(lost) else ""
        )
        found.append(ScrapPlantOffer(plant, tuple(holdings), text, ScrapPlant(plant)))
    return found


def _buy(game: Grid, seat: int) -> BuyFuelOffer:
    company, room = game.companies[seat], room_of(game.plants_of(seat))
    left = room.left(company.fuel)
    return BuyFuelOffer(
        prices=FuelPrices(*(supply.unit_prices(game, kind)[: left[kind]] for kind in KINDS)),
        room=left,
        coal_and_oil_room=room.left_for_coal_and_oil(company.fuel),
        money=company.money,
        text="Buy fuel for your plants",
        example=BuyFuel(FuelOrder(*supply.suggest(game, seat))),
    )


def _build(game: Grid, seat: int) -> BuildOffer:
    company, cities = game.companies[seat], affordable_cities(game, seat)
    example = Build(tuple(cheapest.city for cheapest in cities[:1]))
    most = MOST_DISTRICTS - len(company.cities)
    return BuildOffer(cities, not company.cities, most, company.money, "Choose cities to build in", example)


def _power(game: Grid, seat: int) -> PowerOffer:
    company = game.companies[seat]
    choices = []
    for run in selections(game.plants_of(seat)):
        if ways := ways_to_run(run, company.fuel):
            powered = min(len(company.cities), output_of(run))
            numbers = tuple(plant.number for plant in run)
            choices.append(PowerChoice(numbers, tuple(ways), powered, game.rules.income(powered)))
    choices.sort(key=lambda choice: (-choice.powered, sum(choice.fuel[0])))
    example = Power(choices[0].plants, FuelOrder(*choices[0].fuel[0]))
    return PowerOffer(tuple(choices), "Choose the plants to run", example)

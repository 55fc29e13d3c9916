"""Exactly what a seat may do, with prices, so that a client needs no copy of the rules."""

from collections.abc import Sequence
from typing import Annotated, Final

from domain.evolving import frozen
from domain.games.grid import administration, bidding, building, consortium, scrapping, supply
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
from domain.games.grid.flow import waiting_on
from domain.games.grid.fuel import KINDS, Fuel, FuelOrder, Market
from domain.games.grid.state import Auction, Grid, Scrapping
from domain.games.grid.storage import output_of, room_of, selections, ways_to_run
from domain.games.grid.words import fuel_words
from domain.ruleset import Offer
from domain.shapes import OnlyIfSet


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
    north_prices: Annotated[FuelPrices | None, OnlyIfSet()] = None
    """On a map with two markets: used in place of `prices` if `market` is "north"."""
    storage_prices: Annotated[tuple[int, ...], OnlyIfSet()] = ()
    """The price of each unit of coal that can be named in `from_storage`. All the coal must fit in `room`."""
    most_units: Annotated[int | None, OnlyIfSet()] = None
    """The limit on one command, if the map has one. The seat is asked again until it buys nothing."""


@frozen
class CityCost:
    city: str
    cost: int
    leap: Annotated[building.Leap | None, OnlyIfSet()] = None
    """Set if the city is reached without links. Cities after a crossing pay routes, and so can cost more."""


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
    free_jumps: Annotated[tuple[CityCost, ...], OnlyIfSet()] = ()
    """Every city that the seat can afford if it names it in `free_jump`."""


@frozen
class PowerChoice:
    plants: tuple[int, ...]
    fuel: tuple[Fuel, ...]
    """Each mix that would do. The first is the default."""
    powered: int
    income: int
    fine: Annotated[int, OnlyIfSet()] = 0
    """What an outage has taken off `income`."""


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
    return _affordable(game, seat, game.rules.hooks.open_cities(game, seat), jump=False)


def affordable_jumps(game: Grid, seat: int) -> tuple[CityCost, ...]:
    if game.special.jumps_used is None:
        return ()
    return _affordable(game, seat, building.connected_cities(game, seat, jump=True), jump=True)


def _affordable(game: Grid, seat: int, costs: dict[str, int], jump: bool) -> tuple[CityCost, ...]:
    company, hooks = game.companies[seat], game.rules.hooks
    cities = [city for city in sorted(costs, key=costs.__getitem__) if costs[city] <= company.money]
    if not hooks.has_leaps:
        return tuple(CityCost(city, costs[city]) for city in cities)
    return tuple(
        CityCost(city, costs[city], hooks.connect(game, seat, company.cities, city, jump).leap)
        for city in cities
    )


def _open(game: Grid, seat: int) -> list[Offer]:
    unopposed = len(bidding.bidders_from(game, seat)) == 1
    found: list[Offer] = []
    for plant in bidding.affordable(game, seat):
        least = game.minimum_bid(plant)
        most = least if game.rules.variant.fast_bid else game.companies[seat].money
        text = f"Buy plant {plant} for ${least}" if unopposed else f"Put plant {plant} up for auction"
        if game.rules.plants[plant].mine:
            text += " (a mine)"
        found.append(OpenAuctionOffer(plant, least, most, unopposed, text, OpenAuction(plant, least)))
    if not bidding.must_buy(game, seat):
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
    for plant in scrapping.scrappable(game, due):
        holdings = scrapping.holdings_without(game, due.seat, plant)
        lost = company.fuel - holdings[0]
        text = f"Scrap plant {plant}" + (
            f" and lose {fuel_words(lost, game.rules.labels)}" if any(lost) else ""
        )
        found.append(ScrapPlantOffer(plant, tuple(holdings), text, ScrapPlant(plant)))
    return found


def _buy(game: Grid, seat: int) -> BuyFuelOffer:
    company, room = game.companies[seat], room_of(game.plants_of(seat))
    left, hooks = room.left(company.fuel), game.rules.hooks
    most = left if hooks.units_a_turn is None else Fuel(*(min(units, hooks.units_a_turn) for units in left))

    def prices(market: Market | None) -> FuelPrices:
        return FuelPrices(*(hooks.unit_prices(game, seat, kind, market)[: most[kind]] for kind in KINDS))

    return BuyFuelOffer(
        prices=prices(None),
        room=left,
        coal_and_oil_room=room.left_for_coal_and_oil(company.fuel),
        money=company.money,
        text="Buy one unit of fuel, or none to stop" if hooks.units_a_turn else "Buy fuel for your plants",
        example=hooks.suggest(game, seat),
        north_prices=prices("north") if game.rules.north else None,
        storage_prices=supply.storage_prices(game)[: left.coal],
        most_units=hooks.units_a_turn,
    )


def _build(game: Grid, seat: int) -> BuildOffer:
    company, cities = game.companies[seat], affordable_cities(game, seat)
    example = Build(tuple(cheapest.city for cheapest in cities[:1]))
    most = game.rules.hooks.most_districts(game) - len(company.cities)
    return BuildOffer(
        cities,
        not company.cities,
        most,
        company.money,
        "Choose cities to build in",
        example,
        affordable_jumps(game, seat),
    )


def _power(game: Grid, seat: int) -> PowerOffer:
    company = game.companies[seat]
    choices, least = [], administration.least_powered(game, seat)
    for run in selections(game.plants_of(seat)):
        powered = min(len(company.cities), output_of(run))
        if powered >= least and (ways := ways_to_run(run, company.fuel)):
            income = game.rules.hooks.income(game, seat, powered)
            numbers = tuple(plant.number for plant in run)
            choices.append(
                PowerChoice(numbers, tuple(ways), powered, income, game.rules.income(powered) - income)
            )
    choices.sort(key=lambda choice: (-choice.powered, sum(choice.fuel[0])))
    example = Power(choices[0].plants, FuelOrder(*choices[0].fuel[0]))
    return PowerOffer(tuple(choices), "Choose the plants to run", example)

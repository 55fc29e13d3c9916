"""Whole commands for a search to try. docs/library.md says which are chosen where they are many."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import Final

from domain.games.grid import flow
from domain.games.grid.building import DistrictBuilt
from domain.games.grid.commands import (
    Bid,
    Build,
    BuyFuel,
    OpenAuction,
    PlaceConsortium,
    Power,
    ScrapPlant,
    SealedBid,
)
from domain.games.grid.fuel import KINDS, Fuel, FuelOrder, Market
from domain.games.grid.offers import (
    BidOffer,
    BuildOffer,
    BuyFuelOffer,
    OpenAuctionOffer,
    PlaceConsortiumOffer,
    PowerOffer,
    ScrapPlantOffer,
    SealedBidOffer,
    affordable_cities,
    offers,
)
from domain.games.grid.state import Grid
from domain.games.grid.storage import mixes, selections
from domain.ruleset import Command, Offer, Refusal

# Dollars above the least.
_OPENINGS: Final = (0, 2, 5, 10)
_RAISES: Final = (0, 1, 2, 3, 5, 8, 13, 21, 34, 55)
_FEW_PURCHASES: Final = 64
_CHAINS: Final = 3


def moves(game: Grid, seat: int) -> list[Command]:
    """The offers' examples come first."""
    offered = offers(game, seat)
    more = (move for offer in offered for move in _beyond_example(game, seat, offer))
    return list(dict.fromkeys([*(offer.example for offer in offered), *more]))


def is_legal(game: Grid, seat: int, command: Command) -> bool:
    try:
        flow.judge(game, seat, command)
    except Refusal:
        return False
    return True


def after_building(game: Grid, seat: int, command: Build) -> Grid:
    """The game with those districts built, and the seat's turn still open."""
    built = [event for event in flow.judge(game, seat, command) if isinstance(event, DistrictBuilt)]
    return reduce(flow.evolve, built, game)


def _beyond_example(game: Grid, seat: int, offer: Offer) -> Sequence[Command]:
    match offer:
        case OpenAuctionOffer(unopposed=False):
            return [OpenAuction(offer.plant, bid) for bid in _amounts(offer.min, offer.max, _OPENINGS)]
        case BidOffer() | SealedBidOffer():
            kind = Bid if isinstance(offer, BidOffer) else SealedBid
            return [kind(amount) for amount in (*_amounts(offer.min, offer.max, _RAISES), offer.max)]
        case ScrapPlantOffer():
            return [ScrapPlant(offer.plant, FuelOrder(*fuel)) for fuel in offer.keep_fuel[1:]]
        case BuyFuelOffer():
            return [order for order in _purchases(game, seat, offer) if is_legal(game, seat, order)]
        case BuildOffer():
            return list(_builds(game, seat, offer))
        case PowerOffer():
            return [
                Power(choice.plants, FuelOrder(*fuel)) for choice in offer.choices for fuel in choice.fuel
            ]
        case PlaceConsortiumOffer():
            return [PlaceConsortium(city) for city in offer.cities]
    return ()


def _amounts(least: int, most: int, steps: tuple[int, ...]) -> Sequence[int]:
    if most - least < len(steps):
        return range(least, most + 1)
    return [least + step for step in steps if least + step <= most]


def _purchases(game: Grid, seat: int, offer: BuyFuelOffer) -> Iterator[BuyFuel]:
    held, stored = game.companies[seat].fuel, len(offer.storage_prices)
    markets: list[tuple[Market | None, object]] = [(None, offer.prices)]
    if offer.north_prices:
        markets = [("south", offer.prices), ("north", offer.north_prices)]
    for market, prices in markets:
        on_sale = Fuel(*(len(getattr(prices, kind)) for kind in KINDS))
        ranges = [range(units + 1) for units in on_sale + Fuel(stored)]
        if prod(map(len, ranges)) <= _FEW_PURCHASES:
            wanted = [Fuel(*units) for units in product(*ranges)]
        else:
            runs = [mix for run in selections(game.plants_of(seat)) for mix in mixes(run)]
            wanted = [Fuel(), *(need.beyond(held) for mix in runs for need in (mix, mix + mix))]
        for fuel in dict.fromkeys(wanted):
            # The market's coal is never dearer than the storage's, so it goes first.
            yield BuyFuel(
                FuelOrder(*fuel),
                market if any(fuel) else None,
                max(0, fuel.coal - on_sale.coal) * bool(stored),
            )


def _builds(game: Grid, seat: int, offer: BuildOffer) -> Iterator[Build]:
    yield Build(())
    yield from (Build((each.city,)) for each in offer.cities)
    yield from (Build((each.city,), each.city) for each in offer.free_jumps)
    # A Build turn is one command, so a chain is priced on the game as it would then be.
    chains = set[frozenset[str]]()
    for first in offer.cities[:_CHAINS]:
        cities: tuple[str, ...] = (first.city,)
        while cheapest := affordable_cities(after_building(game, seat, Build(cities)), seat)[:1]:
            cities = (*cities, cheapest[0].city)
            if frozenset(cities) in chains:
                break
            chains.add(frozenset(cities))
            yield Build(cities)

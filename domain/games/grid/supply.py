"""Supply: buying fuel, and restocking the market."""

from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.grid.commands import BuyFuel
from domain.games.grid.fuel import KINDS, NO_FUEL, Fuel, FuelOrder, FuelTables, Kind, Market
from domain.games.grid.state import Grid, GridEvent, require_money
from domain.games.grid.storage import mixes, output_of, room_of, selections
from domain.games.grid.words import fuel_words, kind_word
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class FuelBought(GridEvent):
    tag = "fuel_bought"
    seat: int
    fuel: Fuel
    cost: int
    costs: Fuel
    """The money paid for each fuel."""
    from_storage: int
    """How much of the coal came from the map's storage."""
    market: Annotated[Market | None, OnlyIfSet()] = None
    """Only on a map with two markets."""

    def apply(self, game: Grid) -> Grid:
        company, stored = game.companies[self.seat], Fuel(self.from_storage)
        return game.with_company(
            self.seat, money=company.money - self.cost, fuel=company.fuel + self.fuel
        ).with_done(self.seat, fuel_market=game.fuel_market - self.fuel + stored, supply=game.supply - stored)


@frozen
class FuelRestocked(GridEvent):
    tag = "fuel_restocked"
    fuel: Fuel
    market: Annotated[Market | None, OnlyIfSet()] = None
    """Only on a map with two markets."""

    def apply(self, game: Grid) -> Grid:
        return evolve(game, fuel_market=game.fuel_market + self.fuel, supply=game.supply - self.fuel)


def unit_prices(game: Grid, kind: Kind) -> tuple[int, ...]:
    """The price of each unit that can be had, in the order that they sell."""
    prices, storage = (
        game.rules.fuel.prices(kind, game.fuel_market[kind]),
        game.rules.special.coal_storage_price,
    )
    # The storage is the coal supply itself, so the restock draws on the same pile.
    return prices + (storage,) * game.supply.coal if kind == "coal" and storage is not None else prices


def storage_prices(game: Grid) -> tuple[int, ...]:
    """The price of each unit of coal that is bought by naming it in `from_storage`."""
    return (game.rules.hooks.storage_price,) * (game.special.coal_storage or 0)


def buy(game: Grid, seat: int, order: BuyFuel) -> FuelBought:
    rules = game.rules
    if order.market and not rules.north:
        raise Refusal("no_such_market", f"{rules.map.name} has one market. Leave `market` out.")
    bought = rules.hooks.buy(game, seat, order)
    if order.from_storage and order.from_storage != bought.from_storage:
        detail = (
            f"That purchase takes {bought.from_storage or 'no'} coal from storage, not {order.from_storage}."
        )
        raise Refusal("invalid_from_storage", detail)
    require_money(game, seat, bought.cost, f"pay ${bought.cost} for {fuel_words(bought.fuel, rules.labels)}")
    return bought


def require_room(game: Grid, seat: int, fuel: Fuel) -> None:
    company, room, labels = game.companies[seat], room_of(game.plants_of(seat)), game.rules.labels
    if min(fuel) < 0 or not room.fits(company.fuel + fuel):
        left = room.left(company.fuel)
        shared = room.left_for_coal_and_oil(company.fuel)
        detail = f"Your plants cannot store that. They have room for {fuel_words(left, labels)}"
        if shared < left.coal + left.oil:
            detail += f", but for only {shared} of coal and oil together"
        raise Refusal("no_room", f"{detail}.")


def priced(game: Grid, seat: int, order: Fuel, market: Market | None = None) -> FuelBought:
    """The purchase, if it fits and is for sale. The seat's money is not checked."""
    fuel, labels = Fuel(*order), game.rules.labels
    require_room(game, seat, fuel)
    paid = []
    for kind in KINDS:
        prices = game.rules.hooks.unit_prices(game, seat, kind, market) if fuel[kind] else ()
        if fuel[kind] > len(prices):
            amount = f"only {len(prices)}" if prices else "no"
            raise Refusal("fuel_unavailable", f"There is {amount} {kind_word(kind, labels)} for sale.")
        paid.append(sum(prices[: fuel[kind]]))
    stored = 0 if market else max(0, fuel.coal - game.fuel_market.coal)
    return FuelBought(seat, fuel, sum(paid), Fuel(*paid), stored, market)


def suggest(
    game: Grid, seat: int, markets: tuple[Market | None, ...] = (None,), coal: tuple[int, ...] | None = None
) -> BuyFuel:
    """The cheapest purchase that powers as many of the seat's districts as it can afford to.

    `coal` replaces the market's prices for coal.
    """
    company, plants = game.companies[seat], game.plants_of(seat)
    # Fuel is bought before building, so a company with no district yet is fuelled for its first.
    districts = max(1, len(company.cities))
    room, hooks = room_of(plants), game.rules.hooks
    best, best_market, best_worth = NO_FUEL, None, (-1, 0)
    for market in markets:
        prices = [hooks.unit_prices(game, seat, kind, market) for kind in KINDS]
        prices[0] = coal or prices[0]
        for run in selections(plants):
            if (powered := min(districts, output_of(run))) < best_worth[0]:
                continue
            for mix in mixes(run):
                lacking = mix.beyond(company.fuel)
                if all(map(int.__le__, lacking, map(len, prices))) and room.fits(company.fuel + lacking):
                    cost = sum(sum(track[:units]) for track, units in zip(prices, lacking, strict=True))
                    worth = powered, -cost
                    if cost <= company.money and worth > best_worth:
                        best, best_market, best_worth = lacking, market, worth
    return BuyFuel(FuelOrder(*best), best_market)


def restock(game: Grid, tables: FuelTables, on_market: Fuel) -> Fuel:
    """What one market gets: its row of the table, as far as the supply and its free slots allow."""
    table = tables.resupply[game.stage - 1]
    if game.phased_out:
        table = evolve(table, uranium=0)
    return Fuel(*map(min, table, game.supply, tables.slots - on_market))

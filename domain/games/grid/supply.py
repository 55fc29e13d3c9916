"""Supply: buying fuel, and restocking the market."""

from domain.evolving import evolve, frozen
from domain.games.grid.fuel import ALL_FUEL, KINDS, NO_FUEL, Fuel, Kind, market_prices
from domain.games.grid.state import Grid, GridEvent, require_money
from domain.games.grid.storage import mixes, output_of, room_of, selections
from domain.games.grid.words import fuel_words, kind_word
from domain.ruleset import Refusal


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

    def apply(self, game: Grid) -> Grid:
        company, stored = game.companies[self.seat], Fuel(self.from_storage)
        return game.with_company(
            self.seat, money=company.money - self.cost, fuel=company.fuel + self.fuel
        ).with_done(self.seat, fuel_market=game.fuel_market - self.fuel + stored, supply=game.supply - stored)


@frozen
class FuelRestocked(GridEvent):
    tag = "fuel_restocked"
    fuel: Fuel

    def apply(self, game: Grid) -> Grid:
        return evolve(game, fuel_market=game.fuel_market + self.fuel, supply=game.supply - self.fuel)


def unit_prices(game: Grid, kind: Kind) -> tuple[int, ...]:
    """The price of each unit that can be had, in the order that they sell."""
    prices, storage = market_prices(kind, game.fuel_market[kind]), game.rules.special.coal_storage_price
    # The storage is the coal supply itself, so the restock draws on the same pile.
    return prices + (storage,) * game.supply.coal if kind == "coal" and storage is not None else prices


def buy(game: Grid, seat: int, order: Fuel) -> FuelBought:
    fuel, company, labels = Fuel(*order), game.companies[seat], game.rules.labels
    room = room_of(game.plants_of(seat))
    if min(fuel) < 0 or not room.fits(company.fuel + fuel):
        left = room.left(company.fuel)
        shared = room.left_for_coal_and_oil(company.fuel)
        detail = f"Your plants cannot store that. They have room for {fuel_words(left, labels)}"
        if shared < left.coal + left.oil:
            detail += f", but for only {shared} of coal and oil together"
        raise Refusal("no_room", f"{detail}.")
    paid = []
    for kind in KINDS:
        prices = unit_prices(game, kind)
        if fuel[kind] > len(prices):
            amount = f"only {len(prices)}" if prices else "no"
            raise Refusal("fuel_unavailable", f"There is {amount} {kind_word(kind, labels)} for sale.")
        paid.append(sum(prices[: fuel[kind]]))
    require_money(game, seat, sum(paid), f"pay ${sum(paid)} for {fuel_words(fuel, labels)}")
    return FuelBought(seat, fuel, sum(paid), Fuel(*paid), max(0, fuel.coal - game.fuel_market.coal))


def suggest(game: Grid, seat: int) -> Fuel:
    """The cheapest purchase that powers as many of the seat's districts as it can afford to."""
    company, plants = game.companies[seat], game.plants_of(seat)
    # Fuel is bought before building, so a company with no district yet is fuelled for its first.
    districts = max(1, len(company.cities))
    room, prices = room_of(plants), [unit_prices(game, kind) for kind in KINDS]
    best, best_worth = NO_FUEL, (-1, 0)
    for run in selections(plants):
        for mix in mixes(run):
            lacking = Fuel(*(max(0, units) for units in mix - company.fuel))
            if all(map(int.__le__, lacking, map(len, prices))) and room.fits(company.fuel + lacking):
                cost = sum(sum(track[:units]) for track, units in zip(prices, lacking, strict=True))
                worth = min(districts, output_of(run)), -cost
                if cost <= company.money and worth > best_worth:
                    best, best_worth = lacking, worth
    return best


def restock(game: Grid) -> FuelRestocked:
    table = game.rules.resupply[game.stage - 1]
    if game.phased_out:
        table = evolve(table, uranium=0)
    return FuelRestocked(Fuel(*map(min, table, game.supply, ALL_FUEL - game.fuel_market)))

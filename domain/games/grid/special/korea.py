"""Korea: a northern and a southern fuel market, of which a company uses one each round."""

from domain.evolving import evolve
from domain.games.grid import supply
from domain.games.grid.commands import BuyFuel
from domain.games.grid.fuel import NO_FUEL, Fuel, FuelTables, Kind, Market
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import Grid, GridEvent, GridTurn


class Korea(Hooks):
    def blank(self, game: Grid) -> Grid:
        opening = _tables(game).opening
        return evolve(game, supply=game.supply - opening).with_special(north_market=opening)

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        after = event.apply(game)
        if isinstance(event, supply.FuelBought | supply.FuelRestocked) and event.market == "north":
            # These events change `fuel_market`, which is the south's. Move the change north.
            north = _stock(game) + after.fuel_market - game.fuel_market
            return evolve(after, fuel_market=game.fuel_market).with_special(north_market=north)
        return after

    def unit_prices(self, game: Grid, seat: int, kind: Kind, market: Market | None) -> tuple[int, ...]:
        if market == "north":
            return _tables(game).prices(kind, _stock(game)[kind])
        return super().unit_prices(game, seat, kind, market)

    def buy(self, game: Grid, seat: int, order: BuyFuel) -> supply.FuelBought:
        return supply.priced(game, seat, order.fuel, (order.market or "south") if any(order.fuel) else None)

    def suggest(self, game: Grid, seat: int) -> BuyFuel:
        return supply.suggest(game, seat, ("south", "north"))

    def restock(self, turn: GridTurn) -> None:
        game = turn.state
        turn.emit(supply.FuelRestocked(supply.restock(game, _tables(game), _stock(game)), "north"))
        turn.emit(
            supply.FuelRestocked(supply.restock(turn.state, game.rules.fuel, game.fuel_market), "south")
        )


def _tables(game: Grid) -> FuelTables:
    assert game.rules.north is not None
    return game.rules.north


def _stock(game: Grid) -> Fuel:
    return game.special.north_market or NO_FUEL

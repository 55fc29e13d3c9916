"""South Africa: burnt coal is sold again from a storage, and nobody starts abroad."""

from collections.abc import Sequence

from domain.evolving import evolve
from domain.games.grid import building, supply
from domain.games.grid.administration import DistrictsPowered
from domain.games.grid.building import Connection
from domain.games.grid.commands import BuyFuel
from domain.games.grid.fuel import Fuel
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import Grid, GridEvent, GridTurn
from domain.ruleset import Refusal


class SouthAfrica(Hooks):
    storage_price = 8

    def blank(self, game: Grid) -> Grid:
        return game.with_special(coal_storage=0)

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        # The events themselves move coal to and from the supply.
        game = event.apply(game)
        match event:
            case DistrictsPowered(fuel=burnt):
                return _store(game, burnt.coal)
            case supply.FuelBought(from_storage=units):
                return _store(game, -units)
            case supply.FuelRestocked(fuel):
                return _store(game, -min(fuel.coal, _stored(game)))
        return game

    def buy(self, game: Grid, seat: int, order: BuyFuel) -> supply.FuelBought:
        units, stored = order.from_storage, Fuel(order.from_storage)
        if units > order.fuel.coal:
            raise Refusal(
                "invalid_from_storage",
                f"You buy {order.fuel.coal} coal, so {units} cannot come from storage.",
            )
        if units > _stored(game):
            raise Refusal("fuel_unavailable", f"The storage holds {_stored(game) or 'no'} coal.")
        supply.require_room(game, seat, order.fuel)
        rest, paid = supply.priced(game, seat, order.fuel - stored), units * self.storage_price
        return supply.FuelBought(seat, rest.fuel + stored, rest.cost + paid, rest.costs + Fuel(paid), units)

    def suggest(self, game: Grid, seat: int) -> BuyFuel:
        coal = supply.unit_prices(game, "coal") + supply.storage_prices(game)
        order = supply.suggest(game, seat, coal=coal)
        return evolve(order, from_storage=max(0, order.fuel.coal - game.fuel_market.coal))

    def restock(self, turn: GridTurn) -> None:
        game = _store(turn.state, -_stored(turn.state))
        turn.emit(supply.FuelRestocked(supply.restock(game, game.rules.fuel, game.fuel_market)))

    def open_cities(self, game: Grid, seat: int) -> dict[str, int]:
        return building.connected_cities(game, seat)

    def connect(self, game: Grid, seat: int, network: Sequence[str], city: str, jump: bool) -> Connection:
        if not network and any(each.foreign for each in game.rules.map.cities if each.id == city):
            raise Refusal(
                "foreign_first_city",
                f"{game.rules.city_names[city]} is abroad, and cannot be your first city.",
            )
        return super().connect(game, seat, network, city, jump)


def _stored(game: Grid) -> int:
    return game.special.coal_storage or 0


def _store(game: Grid, units: int) -> Grid:
    """Moves coal from the supply to the storage, or back if `units` is negative."""
    return evolve(game, supply=game.supply - Fuel(units)).with_special(coal_storage=_stored(game) + units)

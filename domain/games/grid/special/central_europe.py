"""Central Europe: a city whose owners pay less for biomass."""

from domain.games.grid.fuel import Kind, Market
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import Grid


class CentralEurope(Hooks):
    def unit_prices(self, game: Grid, seat: int, kind: Kind, market: Market | None) -> tuple[int, ...]:
        prices, owned = super().unit_prices(game, seat, kind, market), game.companies[seat].cities
        if kind != "biomass":
            return prices
        discount = sum(city.biomass_discount for city in game.rules.map.cities if city.id in owned)
        return tuple(max(0, price - discount) for price in prices)

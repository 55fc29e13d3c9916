"""Build: routes, city spaces and their prices."""

from collections.abc import Sequence

from domain.evolving import frozen
from domain.games.grid.editions import MOST_DISTRICTS, SPACE_COSTS
from domain.games.grid.state import Grid, GridEvent, require_city, require_money
from domain.games.grid.words import district_words, listing
from domain.ruleset import Refusal


@frozen
class DistrictBuilt(GridEvent):
    tag = "district_built"
    seat: int
    city: str
    route: tuple[str, ...]
    """From the company's own city to the new one; just the new one for a first district."""
    route_cost: int
    space_cost: int
    cost: int

    def apply(self, game: Grid) -> Grid:
        company = game.companies[self.seat]
        return game.with_company(
            self.seat, money=company.money - self.cost, cities=(*company.cities, self.city)
        ).with_occupant(self.city, self.seat)


@frozen
class BuildEnded(GridEvent):
    tag = "build_ended"
    seat: int
    built: int
    cost: int

    def apply(self, game: Grid) -> Grid:
        return game.with_done(self.seat)


def price_districts(game: Grid, seat: int, cities: Sequence[str]) -> list[DistrictBuilt]:
    """Each city joins the network at once, so a later one may be reached from it."""
    network, labels, names = list(game.companies[seat].cities), game.rules.labels, game.rules.city_names
    districts = []
    for city in cities:
        require_city(game, city)
        occupants = len(game.occupants.get(city, ()))
        if city in network:
            raise Refusal("already_built", f"You can build in {names[city]} only once.")
        if occupants >= game.stage:
            raise Refusal("city_full", f"{names[city]} has no free space in {labels.stage} {game.stage}.")
        if len(network) >= MOST_DISTRICTS:
            detail = f"Nobody can own more than {district_words(MOST_DISTRICTS, labels)}."
            raise Refusal("too_many_districts", detail)
        route, toll = game.board.route(network, city)
        space = SPACE_COSTS[occupants]
        districts.append(DistrictBuilt(seat, city, route, toll, space, toll + space))
        network.append(city)
    cost = sum(district.cost for district in districts)
    require_money(game, seat, cost, f"pay ${cost} to build in {listing([names[city] for city in cities])}")
    return districts


def open_cities(game: Grid, seat: int) -> dict[str, int]:
    """What each city with a space for this seat would cost as its next district."""
    network = game.companies[seat].cities
    if len(network) >= MOST_DISTRICTS:
        return {}
    reach = [game.board.distances(city) for city in network]
    costs = {}
    for city in game.board.cities:
        occupants = len(game.occupants.get(city, ()))
        if occupants < game.stage and city not in network:
            costs[city] = SPACE_COSTS[occupants] + min([tolls[city] for tolls in reach], default=0)
    return costs

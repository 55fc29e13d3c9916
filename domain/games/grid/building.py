"""Build: routes, city spaces and their prices."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from domain.evolving import frozen
from domain.games.grid.editions import MOST_DISTRICTS
from domain.games.grid.state import Grid, GridEvent, require_city, require_money
from domain.games.grid.words import district_words, listing
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet

# Ways into a city other than along links: Japan's free jump, and the crossing between two islands.
Leap = Literal["free_jump", "crossing"]


class Connection(NamedTuple):
    route: tuple[str, ...]
    cost: int
    leap: Leap | None = None


@frozen
class DistrictBuilt(GridEvent):
    tag = "district_built"
    seat: int
    city: str
    route: tuple[str, ...]
    """From the company's own city to the new one; just the new one if no link is used."""
    route_cost: int
    space_cost: int
    cost: int
    leap: Annotated[Leap | None, OnlyIfSet()] = None
    """How the map's own rules let the company reach the city."""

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


def price_districts(
    game: Grid, seat: int, cities: Sequence[str], free_jump: str | None = None
) -> list[DistrictBuilt]:
    """Each city joins the network at once, so a later one may be reached from it."""
    network, labels, names = list(game.companies[seat].cities), game.rules.labels, game.rules.city_names
    if free_jump is not None and game.special.jumps_used is None:
        raise Refusal("invalid_free_jump", f"{game.rules.map.name} has no free jump.")
    if free_jump is not None and free_jump not in cities:
        raise Refusal("invalid_free_jump", "The free jump must go to one of the cities that you build in.")
    districts = []
    for city in cities:
        require_city(game, city)
        occupants, spaces = len(game.occupants.get(city, ())), game.rules.spaces[game.stage - 1][city]
        if city in network:
            raise Refusal("already_built", f"You can build in {names[city]} only once.")
        if city in game.special.blocked:
            raise Refusal("city_blocked", f"{names[city]} is blocked for the whole game.")
        if occupants >= len(spaces):
            raise Refusal("city_full", f"{names[city]} has no free space in {labels.stage} {game.stage}.")
        if len(network) >= MOST_DISTRICTS:
            detail = f"Nobody can own more than {district_words(MOST_DISTRICTS, labels)}."
            raise Refusal("too_many_districts", detail)
        route, toll, leap = game.rules.hooks.connect(game, seat, network, city, city == free_jump)
        space = spaces[occupants]
        districts.append(DistrictBuilt(seat, city, route, toll, space, toll + space, leap))
        network.append(city)
    cost = sum(district.cost for district in districts)
    require_money(game, seat, cost, f"pay ${cost} to build in {listing([names[city] for city in cities])}")
    return districts


def free_spaces(game: Grid, seat: int) -> dict[str, int]:
    """The cost of the next space in each city that has one for this seat."""
    network, spaces = game.companies[seat].cities, game.rules.spaces[game.stage - 1]
    if len(network) >= MOST_DISTRICTS:
        return {}
    costs, closed = {}, {*network, *game.special.blocked}
    for city in game.board.cities:
        occupants = len(game.occupants.get(city, ()))
        if occupants < len(spaces[city]) and city not in closed:
            costs[city] = spaces[city][occupants]
    return costs


def open_cities(game: Grid, seat: int) -> dict[str, int]:
    """What each city with a space for this seat would cost as its next district, along links."""
    reach = [game.board.distances(city) for city in game.companies[seat].cities]
    return {
        city: space + min([tolls[city] for tolls in reach], default=0)
        for city, space in free_spaces(game, seat).items()
    }


def connected_cities(game: Grid, seat: int, jump: bool = False) -> dict[str, int]:
    """As `open_cities`, for a map whose own rules decide how a city is reached."""
    costs, network = {}, game.companies[seat].cities
    for city, space in free_spaces(game, seat).items():
        with suppress(Refusal):
            costs[city] = space + game.rules.hooks.connect(game, seat, network, city, jump).cost
    return costs

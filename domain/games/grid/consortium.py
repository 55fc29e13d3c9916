"""The automatic third company of a two-seat Solus Grid game. It always plays between the two."""

from typing import Final

from domain.evolving import evolve, frozen
from domain.games.grid import market
from domain.games.grid.fuel import NO_FUEL, Fuel, Kind
from domain.games.grid.state import CONSORTIUM, Grid, GridEvent, GridTurn, including, require_city, without
from domain.games.grid.storage import demand_of
from domain.ruleset import Refusal

MARKERS: Final = 16
# Who places each opening marker, by place in the turn order.
_PLACERS: Final = (0, 1, 1, 0, 0, 1)


@frozen
class ConsortiumPlaced(GridEvent):
    tag = "consortium_placed"
    city: str
    seat: int | None
    """Who placed it during setup; null when it follows a company into an empty city."""

    def apply(self, game: Grid) -> Grid:
        assert game.consortium is not None
        cities, markers = (*game.consortium.cities, self.city), game.consortium.markers - 1
        return game.with_consortium(cities=cities, markers=markers).with_occupant(self.city, CONSORTIUM)


@frozen
class ConsortiumTookPlant(GridEvent):
    tag = "consortium_took_plant"
    plant: int
    scrapped: int | None

    def apply(self, game: Grid) -> Grid:
        assert game.consortium is not None
        plants = including(game.consortium.plants, self.plant)
        if self.scrapped is not None:
            plants = without(plants, self.scrapped)
            game = game.with_market(discarded=(*game.market.discarded, self.scrapped))
        return game.without_plant(self.plant).with_consortium(plants=plants, done=True)


@frozen
class ConsortiumPassed(GridEvent):
    tag = "consortium_passed"

    def apply(self, game: Grid) -> Grid:
        return game.with_consortium(done=True)


@frozen
class ConsortiumTookFuel(GridEvent):
    tag = "consortium_took_fuel"
    fuel: Fuel

    def apply(self, game: Grid) -> Grid:
        return evolve(game, fuel_market=game.fuel_market - self.fuel).with_consortium(
            fuel=self.fuel, done=True
        )


@frozen
class ConsortiumReturnedFuel(GridEvent):
    tag = "consortium_returned_fuel"
    fuel: Fuel

    def apply(self, game: Grid) -> Grid:
        return evolve(game, supply=game.supply + self.fuel).with_consortium(fuel=NO_FUEL)


def placer(game: Grid) -> int | None:
    """The seat that places the next opening marker."""
    if game.consortium is None or len(game.consortium.cities) >= len(_PLACERS):
        return None
    return game.order[_PLACERS[len(game.consortium.cities)]]


def opening_cities(game: Grid) -> list[str]:
    marked, neighbours = game.occupants, game.board.neighbours
    return [
        city
        for city in game.board.cities
        if city not in marked and (not marked or any(other in marked for other in neighbours[city]))
    ]


def place(game: Grid, seat: int, city: str) -> ConsortiumPlaced:
    require_city(game, city)
    name = game.rules.city_names[city]
    if city in game.occupants:
        raise Refusal("city_full", f"The Consortium is already in {name}.")
    if city not in opening_cities(game):
        raise Refusal("city_not_adjacent", f"No link joins {name} to a city that the Consortium holds.")
    return ConsortiumPlaced(city, seat)


def is_next(game: Grid) -> bool:
    return game.consortium is not None and not game.consortium.done and bool(game.done)


def take_plant(turn: GridTurn) -> None:
    game = turn.state
    assert game.consortium is not None
    owned = game.consortium.plants
    scrapped = owned[0] if len(owned) >= game.rules.plant_limit else None
    # The future market is out of its reach, as it is of everyone's.
    if not game.for_sale or (scrapped is not None and game.for_sale[-1] < scrapped):
        turn.emit(ConsortiumPassed())
    else:
        turn.emit(ConsortiumTookPlant(game.for_sale[-1], scrapped))
        market.draw(turn)


def take_fuel(turn: GridTurn) -> None:
    game = turn.state
    assert game.consortium is not None
    plants = game.rules.cards(game.consortium.plants)
    taken = Fuel(*map(min, demand_of(plants).single, game.fuel_market))
    for plant in plants:
        for unit in range(plant.demand if plant.fuel == "hybrid" else 0):
            wanted: tuple[Kind, Kind] = ("oil", "coal") if unit % 2 else ("coal", "oil")
            if left := [kind for kind in wanted if taken[kind] < game.fuel_market[kind]]:
                taken += Fuel.of(left[0], 1)
    turn.emit(ConsortiumTookFuel(taken))


def return_fuel(turn: GridTurn) -> None:
    if (consortium := turn.state.consortium) and any(consortium.fuel):
        turn.emit(ConsortiumReturnedFuel(consortium.fuel))


def follow_into(turn: GridTurn, city: str) -> None:
    consortium = turn.state.consortium
    if consortium and consortium.markers and len(turn.state.occupants[city]) == 1:
        turn.emit(ConsortiumPlaced(city, None))

"""Moving ships, and what they find on arrival."""

from domain.evolving import evolve, frozen
from domain.games.solar import tables
from domain.games.solar.commands import Move
from domain.games.solar.state import Solar, SolarEvent, SolarTurn
from domain.games.solar.words import Words, count
from domain.ruleset import Refusal


@frozen
class ShipMoved(SolarEvent):
    tag = "ship_moved"
    seat: int
    ship: str
    from_: str
    to: str

    def apply(self, game: Solar) -> Solar:
        ships = {**game.corporations[self.seat].ships, self.ship: self.to}
        return game.with_corporation(self.seat, ships=ships).past("move")

    def tell(self, words: Words) -> str:
        route = f"from {words.place(self.from_)} to {words.place(self.to)}"
        return f"{words[self.seat]} moves {words.ship(self.ship)} {route}."


@frozen
class OreMined(SolarEvent):
    tag = "ore_mined"
    seat: int
    location: str

    def apply(self, game: Solar) -> Solar:
        loaded = game.with_corporation(self.seat, ore=game.corporations[self.seat].ore + 1)
        return evolve(loaded, mines={**game.mines, self.location: game.mines[self.location] - 1})

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} mines 1 ore on {words.place(self.location)}."


def range_of(game: Solar, seat: int, ship: str) -> int:
    return game.rules.ships[ship].range + game.project_bonus(seat, "range")


def builds_remotely(game: Solar, seat: int, ship: str) -> bool:
    return game.rules.ships[ship].remote_builder or game.project_bonus(seat, "remote_building") > 0


def crowded(game: Solar) -> set[str]:
    berths = [location for own in game.corporations for location in own.ships.values()]
    return {location for location in berths if berths.count(location) >= tables.SHIPS_AT_A_LOCATION}


def destinations(game: Solar, seat: int, ship: str) -> dict[str, int]:
    """Each with its distance."""
    reach, full = range_of(game, seat, ship), crowded(game)
    distances = game.rules.distances(game.corporations[seat].ships[ship])
    return {to: steps for to, steps in distances.items() if 0 < steps <= reach and to not in full}


def require_location(game: Solar, location: str) -> None:
    if location not in game.rules.locations:
        raise Refusal("unknown_location", f'There is no location "{location}" in this game.')


def require_berth(game: Solar, location: str) -> None:
    require_location(game, location)
    if location in crowded(game):
        name = game.rules.locations[location].name
        raise Refusal("location_full", f"{name} has two ships or more. A ship may cross it, but not stop.")


def move(turn: SolarTurn, seat: int, command: Move) -> None:
    game, ship = turn.state, command.ship
    here, only = game.corporations[seat].ships.get(ship), game.steps[0].ship
    if here is None:
        raise Refusal("ship_not_owned", f'You have no ship "{ship}".')
    if only not in (None, ship):
        raise Refusal("wrong_ship", f'This job moves only its own ship, "{only}".')
    if command.to == here:
        raise Refusal("already_there", "A move must end on another card.")
    require_berth(game, command.to)
    if command.to not in destinations(game, seat, ship):
        reach, there = count(range_of(game, seat, ship), "card"), game.rules.locations[command.to].name
        raise Refusal(
            "out_of_range", f"{game.rules.ships[ship].name} moves up to {reach}, and cannot reach {there}."
        )
    turn.emit(ShipMoved(seat, ship, here, command.to))
    arrive(turn, seat, command.to)


def arrive(turn: SolarTurn, seat: int, location: str) -> None:
    if turn.state.mines.get(location):
        turn.emit(OreMined(seat, location))

"""White Star: leasing ships and selling them back."""

from domain.evolving import frozen
from domain.games.solar import ships
from domain.games.solar.pieces import pile
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, require_means
from domain.games.solar.words import Words, count, listing
from domain.ruleset import Refusal


@frozen
class ShipLeased(SolarEvent):
    tag = "ship_leased"
    seat: int
    ship: str
    location: str
    credits: int

    def apply(self, game: Solar) -> Solar:
        fleet = {**game.corporations[self.seat].ships, self.ship: self.location}
        return game.with_corporation(self.seat, ships=fleet).paid(self.seat, self.credits).past("trade")

    def tell(self, words: Words) -> str:
        terms = f"for {count(self.credits, 'credit')} and puts it on {words.place(self.location)}"
        return f"{words[self.seat]} leases {words.ship(self.ship)} {terms}."


@frozen
class ShipSold(SolarEvent):
    """A worker on its card goes to city leave."""

    tag = "ship_sold"
    seat: int
    ship: str
    credits: int

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        sold = game.with_corporation(
            self.seat,
            ships={ship: location for ship, location in own.ships.items() if ship != self.ship},
            board={at: piece for at, piece in own.board.items() if at.ship != self.ship},
            leave=pile(*own.leave, *own.workers_on("move", self.ship)),
        )
        return sold.paid(self.seat, -self.credits).past("trade")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} sells {words.ship(self.ship)} back for {count(self.credits, 'credit')}."


def for_lease(game: Solar) -> list[str]:
    return [ship for ship in game.rules.ships if all(ship not in own.ships for own in game.corporations)]


def lease(turn: SolarTurn, seat: int, ship: str, location: str) -> None:
    game = turn.state
    if ship not in for_lease(game):
        raise Refusal(
            "sold_out", f'"{ship}" is not for lease. White Star has {listing(for_lease(game)) or "none"}.'
        )
    card = game.rules.ships[ship]
    ships.require_berth(game, location)
    require_means(game, seat, card.name, card.price)
    turn.emit(ShipLeased(seat, ship, location, card.price))
    ships.arrive(turn, seat, location)


def sell(turn: SolarTurn, seat: int, ship: str) -> None:
    game = turn.state
    if ship == game.rules.starting_ship:
        raise Refusal("cannot_sell_starting_ship", "Only a leased ship can be sold.")
    if ship not in game.corporations[seat].ships:
        raise Refusal("ship_not_owned", f'You have no ship "{ship}".')
    turn.emit(ShipSold(seat, ship, game.room_for(seat, game.rules.ships[ship].price)))

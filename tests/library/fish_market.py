"""A ruleset whose secret move is a number from a range, so that no offer's example varies."""

from typing import Annotated

from turnbook.rules import (
    Between,
    Command,
    Event,
    Offer,
    Ruleset,
    Shapes,
    Turn,
    evolve,
    frozen,
    rank,
    require_offered,
)


@frozen
class Options:
    rounds: Annotated[int, Between(1, 400)] = 2


@frozen
class Bid(Command):
    tag = "bid"
    amount: int


@frozen
class BidOffer(Offer):
    tag = "bid"
    text: str
    example: Bid
    min: int
    max: int


@frozen
class Sealed(Event):
    tag = "sealed"
    seat: int
    amount: int | None


@frozen
class Opened(Event):
    tag = "opened"
    reveals = True
    bids: tuple[int, ...]


@frozen
class Player:
    coins: int = 9
    fish: int = 0
    has_bid: bool = False
    bid: int | None = None


@frozen
class State:
    rounds_left: int
    players: tuple[Player, ...]


class FishMarket(Ruleset):
    """Everyone bids in secret and pays. The highest bids each take a fish."""

    id = "fish-market"
    name = "Fish Market"
    min_seats = max_seats = 2
    shapes = Shapes(Options, (Bid,), (Sealed, Opened), (BidOffer,), State)

    def blank(self, options, seats, version):
        return State(options.rounds, (Player(),) * seats)

    def setup(self, state, chance):
        return []

    def waiting_on(self, state):
        return tuple(
            seat for seat, each in enumerate(state.players) if state.rounds_left and not each.has_bid
        )

    def offers(self, state, seat):
        return (
            (BidOffer("Bid", Bid(0), 0, state.players[seat].coins),) if seat in self.waiting_on(state) else ()
        )

    def decide(self, state, seat, command, chance):
        require_offered(command, self.offers(state, seat))
        turn = Turn(state, self.evolve, chance)
        turn.emit(Sealed(seat, command.amount))
        if not self.waiting_on(turn.state):
            turn.emit(Opened(tuple(each.bid for each in turn.state.players)))
        return turn.events

    def evolve(self, state, event):
        players = list(state.players)
        if isinstance(event, Sealed):
            players[event.seat] = evolve(players[event.seat], has_bid=True, bid=event.amount)
            return evolve(state, players=tuple(players))
        paid = (Player(each.coins - each.bid, each.fish + (each.bid == max(event.bids))) for each in players)
        return State(state.rounds_left - 1, tuple(paid))

    def outcome(self, state):
        scores = {seat: (each.fish, each.coins) for seat, each in enumerate(state.players)}
        return None if state.rounds_left else rank(scores)

    def view(self, state, viewer):
        players = (
            each if viewer.knows(seat) else evolve(each, bid=None) for seat, each in enumerate(state.players)
        )
        return evolve(state, players=tuple(players))

    def redact(self, event, viewer):
        hidden = isinstance(event, Sealed) and not viewer.knows(event.seat)
        return evolve(event, amount=None) if hidden else event

    def is_secret(self, command, events):
        return True

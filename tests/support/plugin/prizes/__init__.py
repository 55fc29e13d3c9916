"""A plug-in with simultaneous secret moves. It uses only what docs/plug-ins.md describes."""

from typing import Annotated

from turnbook.rules import (
    Advice,
    Between,
    Bot,
    Command,
    Event,
    Offer,
    Ruleset,
    Shapes,
    Turn,
    WithEncoding,
    evolve,
    frozen,
    rank,
    require_offered,
)


@frozen
class Options:
    cards: Annotated[int, Between(2, 13)] = 5
    """How many cards each hand has."""


@frozen
class Bid(Command):
    tag = "bid"
    card: int


@frozen
class BidOffer(Offer):
    tag = "bid"
    text: str
    example: Bid


@frozen
class PrizeTurned(Event):
    tag = "prize_turned"
    reveals = True
    prize: int


@frozen
class BidPlaced(Event):
    tag = "bid_placed"
    seat: int
    card: int | None


@frozen
class BidsOpened(Event):
    tag = "bids_opened"
    reveals = True
    cards: tuple[int, ...]
    winner: int | None


@frozen
class Player:
    hand: tuple[int, ...]
    points: int = 0
    has_bid: bool = False
    bid: int | None = None


@frozen
class State:
    players: tuple[Player, ...]
    prizes: tuple[int, ...]
    prize: int | None = None


def match_the_prize(situation):
    offer = min(situation.offers, key=lambda offer: abs(offer.example.card - situation.view.prize))
    return Advice(offer.example, "It is the card nearest to the prize.")


class Prizes(Ruleset, WithEncoding):
    """Everyone bids a card for each prize, in secret. The highest card that nobody else bid wins it."""

    id = "prizes"
    name = "Prizes"
    min_seats, max_seats = 2, 4
    shapes = Shapes(Options, (Bid,), (PrizeTurned, BidPlaced, BidsOpened), (BidOffer,), State)
    bots = Ruleset.bots | {"matcher": Bot("Matcher", "Bids what the prize is worth.", match_the_prize)}
    stand_in = "matcher"

    def blank(self, options, seats, version):
        cards = tuple(range(1, options.cards + 1))
        return State((Player(cards),) * seats, cards)

    def setup(self, state, chance):
        return [PrizeTurned(chance.pick("prizes", state.prizes))]

    def waiting_on(self, state):
        return tuple(seat for seat, player in enumerate(state.players) if player.hand and not player.has_bid)

    def offers(self, state, seat):
        hand = state.players[seat].hand if seat in self.waiting_on(state) else ()
        return tuple(BidOffer(f"Bid {card}", Bid(card)) for card in hand)

    def decide(self, state, seat, command, chance):
        require_offered(command, self.offers(state, seat))
        turn = Turn(state, self.evolve, chance)
        turn.emit(BidPlaced(seat, command.card))
        if not self.waiting_on(turn.state):
            cards = tuple(player.bid for player in turn.state.players)
            alone = [card for card in cards if cards.count(card) == 1]
            turn.emit(BidsOpened(cards, cards.index(max(alone)) if alone else None))
            if turn.state.prizes:
                turn.emit(PrizeTurned(chance.pick("prizes", turn.state.prizes)))
        return turn.events

    def evolve(self, state, event):
        players = list(state.players)
        match event:
            case PrizeTurned(prize):
                return evolve(
                    state, prize=prize, prizes=tuple(each for each in state.prizes if each != prize)
                )
            case BidPlaced(seat, card):
                players[seat] = evolve(players[seat], has_bid=True, bid=card)
                return evolve(state, players=tuple(players))
        for seat, player in enumerate(players):
            hand = tuple(card for card in player.hand if card != player.bid)
            players[seat] = Player(hand, player.points + (state.prize if seat == event.winner else 0))
        return evolve(state, players=tuple(players), prize=None)

    def outcome(self, state):
        if state.players[0].hand:
            return None
        return rank({seat: (player.points,) for seat, player in enumerate(state.players)})

    def view(self, state, viewer):
        players = (
            each if viewer.knows(seat) else evolve(each, bid=None) for seat, each in enumerate(state.players)
        )
        return evolve(state, players=tuple(players))

    def redact(self, event, viewer):
        hidden = isinstance(event, BidPlaced) and not viewer.knows(event.seat)
        return evolve(event, card=None) if hidden else event

    def is_secret(self, command, events):
        return True

    def narrate(self, event, names, content):
        match event:
            case PrizeTurned(prize):
                return f"The prize is {prize}."
            case BidPlaced(seat, card):
                return f"{names[seat]} bids {card or 'a card'}."
        winner = "Nobody" if event.winner is None else names[event.winner]
        return f"The bids are {', '.join(map(str, event.cards))}. {winner} wins the prize."

    def standings(self, state):
        return tuple(player.points for player in state.players)

    def imagine(self, view, content, seat, chance):
        players = (
            evolve(each, bid=each.bid or chance.pick("bids", each.hand)) if each.has_bid else each
            for each in view.players
        )
        return evolve(view, players=tuple(players))

    def actions(self, content):
        return [f"bid {card}" for card in range(1, 14)]

    def legal_actions(self, view, offers, content, seat, draft):
        return {f"bid {offer.example.card}": offer.example for offer in offers}

    def observe(self, view, content, seat, draft):
        hands = [card in player.hand for player in view.players for card in range(1, 14)]
        return {"prize": [view.prize or 0], "hands": hands}

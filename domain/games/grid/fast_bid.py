"""Fast bid: one sealed bid each, all at once, and the winner pays the second price."""

from collections.abc import Sequence
from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.grid.bidding import PlantSold, barred, sell
from domain.games.grid.state import Auction, Grid, GridEvent, GridTurn, require_money
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class SealedAnswer:
    seat: int
    amount: int | None
    """Null for a pass."""


@frozen
class BidSealed(GridEvent):
    """A bid or a pass. To everyone else the two look the same."""

    tag = "bid_sealed"
    seat: int
    answer: SealedAnswer | None
    """Secret."""
    forced: bool
    """True when the seat cannot bid the minimum, and so was not asked."""
    barred: Annotated[bool, OnlyIfSet()] = False
    """It was forced because the map bars the seat from uranium plants."""

    def apply(self, game: Grid) -> Grid:
        assert game.auction is not None
        assert self.answer is not None
        sealed = {**(game.auction.sealed or {}), self.seat: self.answer.amount}
        return evolve(game, auction=evolve(game.auction, sealed=sealed))


@frozen
class BidsOpened(GridEvent):
    tag = "bids_opened"
    reveals = True
    plant: int
    bids: tuple[SealedAnswer, ...]
    """Going round from the opener."""

    def apply(self, game: Grid) -> Grid:
        return game


def seal(game: Grid, auction: Auction, seat: int, amount: int | None) -> BidSealed:
    if amount is None:
        if seat == auction.leader:
            raise Refusal("opener_must_bid", f"You put plant {auction.plant} up, so you must bid on it.")
    elif amount < auction.bid:
        raise Refusal("bid_too_low", f"A bid on plant {auction.plant} is at least ${auction.bid}.")
    else:
        require_money(game, seat, amount, f"bid ${amount}")
    return BidSealed(seat, SealedAnswer(seat, amount), forced=False)


def go_on(turn: GridTurn, auction: Auction) -> bool:
    """Takes the sealed auction's next automatic step. False when it waits for a seat."""
    assert auction.sealed is not None
    if not auction.awaited:
        answers = tuple(SealedAnswer(seat, auction.sealed[seat]) for seat in auction.bidders)
        turn.emit(BidsOpened(auction.plant, answers))
        winner, price = second_price(answers, auction.bid)
        sell(turn, PlantSold(winner, auction.plant, price))
        return True
    game = turn.state
    for seat in auction.awaited:
        is_barred = barred(game, seat, auction.plant)
        if is_barred or game.companies[seat].money < auction.bid:
            turn.emit(BidSealed(seat, SealedAnswer(seat, None), forced=True, barred=is_barred))
    return turn.state is not game


def second_price(answers: Sequence[SealedAnswer], minimum: int) -> tuple[int, int]:
    """The winner, and the least that it could have bid and still won: a tie goes to the earlier bidder."""
    bids = [(answer.seat, answer.amount) for answer in answers if answer.amount is not None]
    place = max(range(len(bids)), key=lambda index: bids[index][1])
    to_beat = [amount + 1 for _, amount in bids[:place]]
    to_match = [amount for _, amount in bids[place + 1 :]]
    return bids[place][0], max([minimum, *to_beat, *to_match])

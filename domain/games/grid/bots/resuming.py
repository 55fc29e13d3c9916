"""Imagined play from any moment of a real game, even the middle of an auction."""

from collections.abc import Mapping

from domain.games.grid.bots import candidates
from domain.games.grid.bots.appraisal import weakest
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.map_playouts import playout_for
from domain.games.grid.bots.mind import Mind
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.position import ADMINISTRATION
from domain.games.grid.bots.traits import Traits
from domain.games.grid.editions import LAST_ROUND
from domain.games.grid.scrapping import scrappable
from domain.games.grid.state import Auction, Grid


def playout_from(mind: Mind, cast: list[Traits], dice: Dice) -> Playout:
    """With a deck that fits what has been seen."""
    position = mind.position.copy()
    position.deck = mind.unseen.deal(position, dice)
    playout = playout_for(position.setting)(position, cast, dice)
    allowed = LAST_ROUND - position.round + (position.phase != ADMINISTRATION)
    playout.most_rounds = min(playout.most_rounds, allowed)
    return playout


def finish_sale(playout: Playout, game: Grid) -> None:
    """Plays out the game's open auction, or the scrapping that is due after one."""
    if game.auction:
        finish_auction(playout, game.auction, {})
    elif game.scrapping:
        seat, outlook = game.scrapping.seat, playout.outlook
        plant = weakest(outlook, playout.cast[seat].at(outlook.left), tuple(scrappable(game, game.scrapping)))
        candidates.scrapping(seat, plant)(playout)


def finish_auction(playout: Playout, auction: Auction, limits: Mapping[int, int]) -> None:
    """`limits` has the highest bids that are known. Every other bidder goes as far as its traits say."""

    def limit(seat: int) -> int:
        return limits[seat] if seat in limits else playout.appraisal(seat).limit(auction.plant)

    winner, price, highest = auction.leader, auction.bid, max(auction.bid, limit(auction.leader))
    for seat in auction.bidders:
        if seat != auction.leader:
            bid = limit(seat)
            if bid > highest:
                winner, price, highest = seat, highest + 1, bid
            elif bid > price:
                price = min(highest, bid + 1)
    # Hidden money is a guess, which a real bid can exceed.
    money = playout.position.money
    money[winner] = max(money[winner], price)
    playout.sell(winner, auction.plant, price)

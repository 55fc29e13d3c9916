"""Bidding: opening an auction, raising, dropping out, and the sale."""

from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.grid import market
from domain.games.grid.state import (
    Auction,
    Grid,
    GridEvent,
    GridTurn,
    Scrapping,
    including,
    require_money,
    without,
)
from domain.games.grid.words import listing
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class AuctionOpened(GridEvent):
    tag = "auction_opened"
    seat: int
    plant: int
    bid: int
    bidders: tuple[int, ...]
    """Everyone still in the phase, going round from the opener."""
    sealed: bool

    def apply(self, game: Grid) -> Grid:
        auction = Auction(self.plant, self.bid, self.seat, self.bidders, {} if self.sealed else None)
        return evolve(game, auction=auction)


@frozen
class BidRaised(GridEvent):
    tag = "bid_raised"
    seat: int
    amount: int

    def apply(self, game: Grid) -> Grid:
        assert game.auction is not None
        return evolve(game, auction=evolve(game.auction, bid=self.amount, leader=self.seat))


@frozen
class DroppedOut(GridEvent):
    tag = "dropped_out"
    seat: int
    forced: bool
    """True when the seat could not raise, and so was not asked."""
    barred: Annotated[bool, OnlyIfSet()] = False
    """It was forced because the map bars the seat from uranium plants."""

    def apply(self, game: Grid) -> Grid:
        assert game.auction is not None
        return evolve(game, auction=evolve(game.auction, bidders=without(game.auction.bidders, self.seat)))


@frozen
class Passed(GridEvent):
    """The seat buys no plant this round."""

    tag = "passed"
    seat: int
    forced: bool
    """True when it could open no auction, and so was not asked."""

    def apply(self, game: Grid) -> Grid:
        return game.with_done(self.seat)


@frozen
class PlantSold(GridEvent):
    tag = "plant_sold"
    seat: int
    plant: int
    price: int

    def apply(self, game: Grid) -> Grid:
        buyer = game.companies[self.seat]
        return (
            game.without_plant(self.plant)
            .with_company(
                self.seat, money=buyer.money - self.price, plants=including(buyer.plants, self.plant)
            )
            .with_done(self.seat, auction=None, plant_sold=True)
        )


@frozen
class ScrapRequired(GridEvent):
    tag = "scrap_required"
    seat: int
    new_plant: int

    def apply(self, game: Grid) -> Grid:
        return evolve(game, scrapping=Scrapping(self.seat, self.new_plant))


@frozen
class UraniumPhasedOut(GridEvent):
    tag = "uranium_phased_out"

    def apply(self, game: Grid) -> Grid:
        return evolve(game, phased_out=True)


def affordable(game: Grid, seat: int) -> list[int]:
    money = game.companies[seat].money
    return [
        plant for plant in game.for_sale if game.minimum_bid(plant) <= money and not barred(game, seat, plant)
    ]


def barred(game: Grid, seat: int, plant: int) -> bool:
    """Whether the map keeps this seat from bidding on the plant."""
    allowed = game.rules.uranium_cities
    return (
        allowed is not None
        and game.rules.plants[plant].fuel == "uranium"
        and allowed.isdisjoint(game.companies[seat].cities)
    )


def bidders_from(game: Grid, opener: int) -> tuple[int, ...]:
    circle = sorted(game.order) if game.rules.edition.bids_in_seat_order else list(game.order)
    start = circle.index(opener)
    return tuple(seat for seat in circle[start:] + circle[:start] if seat not in game.done)


def open_auction(game: Grid, seat: int, plant: int, bid: int) -> AuctionOpened | PlantSold:
    if plant not in game.for_sale:
        on_sale = ", ".join(map(str, game.for_sale))
        raise Refusal("plant_not_for_sale", f"Plant {plant} is not for sale. Choose from {on_sale}.")
    if barred(game, seat, plant):
        regions = listing([region.name for region in game.rules.map.regions if region.no_uranium])
        detail = f"Plant {plant} burns uranium. To bid on it you need a {game.rules.labels.district} outside {regions}."
        raise Refusal("uranium_barred", detail)
    minimum = game.minimum_bid(plant)
    if bid < minimum:
        raise Refusal("bid_too_low", f"A first bid on plant {plant} is at least ${minimum}.")
    require_money(game, seat, bid, f"bid ${bid}")
    # The opening command is public, so a real bid in it would be no secret.
    if game.rules.variant.fast_bid and bid > minimum:
        raise Refusal(
            "bid_too_high", f"With fast bid, open at the minimum of ${minimum}. Real bids are sealed."
        )
    bidders = bidders_from(game, seat)
    if len(bidders) == 1:
        return PlantSold(seat, plant, minimum)
    return AuctionOpened(seat, plant, bid, bidders, game.rules.variant.fast_bid)


def raise_bid(game: Grid, auction: Auction, seat: int, amount: int) -> BidRaised:
    if amount <= auction.bid:
        detail = f"The bid stands at ${auction.bid}. Bid ${auction.bid + 1} or more, or drop out."
        raise Refusal("bid_too_low", detail)
    require_money(game, seat, amount, f"bid ${amount}")
    return BidRaised(seat, amount)


def must_buy(game: Grid, seat: int) -> bool:
    return game.round == 1 and seat != game.special.second_purchase


def leave_phase(game: Grid, seat: int) -> Passed:
    if must_buy(game, seat):
        raise Refusal("must_buy_plant", "Nobody may go without a plant in round 1. Open an auction.")
    return Passed(seat, forced=False)


def after_sale(turn: GridTurn, sale: PlantSold) -> None:
    game = turn.state
    if sale.plant == game.rules.special.phase_out_plant:
        turn.emit(UraniumPhasedOut())
    # The buyer scraps before seeing the replacement.
    if len(game.plants_of(sale.seat)) > game.rules.plant_limit:
        turn.emit(ScrapRequired(sale.seat, sale.plant))
    else:
        game.rules.hooks.replace_sold(turn)


def sell(turn: GridTurn, sale: PlantSold) -> None:
    turn.emit(sale)
    after_sale(turn, sale)


def go_on(turn: GridTurn, auction: Auction) -> bool:
    """Takes the open auction's next automatic step. False when it waits for a seat."""
    (seat,) = auction.awaited
    if seat == auction.leader:
        sell(turn, PlantSold(seat, auction.plant, auction.bid))
    elif barred(turn.state, seat, auction.plant):
        turn.emit(DroppedOut(seat, forced=True, barred=True))
    elif turn.state.companies[seat].money <= auction.bid:
        turn.emit(DroppedOut(seat, forced=True))
    else:
        return False
    return True


def clear_unsold(turn: GridTurn) -> None:
    game = turn.state
    if game.market.rebate is not None:
        turn.emit(market.PlantDiscarded(game.market.rebate, "rebate_unsold"))
        market.draw(turn)
    elif not game.rules.rebate and not game.plant_sold:
        game.rules.hooks.nobody_bought(turn)

"""Each company's figures round by round, and every sale."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from domain.evolving import frozen
from domain.games.grid.administration import DistrictsPowered, GameEnded
from domain.games.grid.bidding import AuctionOpened, PlantSold
from domain.games.grid.building import BuildEnded
from domain.games.grid.rounds import RoundBegan
from domain.games.grid.supply import FuelBought
from domain.games.grid.view import GridView
from domain.ruleset import Event


@frozen
class RoundRow:
    """A company at the end of a round, or so far in the current one."""

    round: int
    seat: int
    money: int
    districts: int
    capacity: int
    powered: int
    income: int
    spending: int
    spent_on_plants: int
    spent_on_fuel: int
    spent_on_building: int


@frozen
class AuctionRow:
    round: int
    seat: int
    """The buyer."""
    plant: int
    price: int
    opener: int
    opening_bid: int


@frozen
class GridStats:
    rounds: tuple[RoundRow, ...]
    auctions: tuple[AuctionRow, ...]


def stats(steps: Sequence[tuple[Sequence[Event], GridView]]) -> GridStats:
    rounds: list[RoundRow] = []
    auctions: list[AuctionRow] = []
    number, opened = 0, None
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for events, view in steps:
        for event in events:
            match event:
                case RoundBegan():
                    # No automatic step of a new round touches a company, so this view closes the old one.
                    rounds += _rows(number, view, sums)
                    number = event.round
                    sums.clear()
                case AuctionOpened():
                    opened = event.seat, event.bid
                case PlantSold(seat, plant, price):
                    auctions.append(AuctionRow(number, seat, plant, price, *(opened or (seat, price))))
                    sums[seat]["plants"] += price
                    opened = None
                case FuelBought(seat, cost=cost):
                    sums[seat]["fuel"] += cost
                case BuildEnded(seat, cost=cost):
                    sums[seat]["building"] += cost
                case DistrictsPowered(seat, powered=powered, income=income):
                    sums[seat].update(powered=powered, income=income)
                case GameEnded():
                    for placing in event.ranking:
                        sums[placing.seat]["powered"] = placing.score
    if steps:
        rounds += _rows(number, steps[-1][1], sums)
    return GridStats(tuple(rounds), tuple(auctions))


def _rows(number: int, view: GridView, sums: defaultdict[int, Counter[str]]) -> list[RoundRow]:
    rows = []
    for company in view.companies if number else ():
        own = sums[company.seat]
        spent = own["plants"], own["fuel"], own["building"]
        held = company.money, len(company.cities), company.capacity
        rows.append(RoundRow(number, company.seat, *held, own["powered"], own["income"], sum(spent), *spent))
    return rows

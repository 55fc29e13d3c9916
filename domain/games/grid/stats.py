"""Each company's figures round by round, and every sale."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from domain.evolving import evolve, frozen
from domain.games.grid.administration import DistrictsPowered, GameEnded
from domain.games.grid.bidding import AuctionOpened, PlantSold
from domain.games.grid.building import BuildEnded, DistrictBuilt
from domain.games.grid.editions import STARTING_MONEY
from domain.games.grid.rounds import RoundBegan
from domain.games.grid.special.australia import UraniumSold
from domain.games.grid.special.india import LastIncomePaid
from domain.games.grid.supply import FuelBought
from domain.games.grid.view import HIDDEN, GridView
from domain.ruleset import Event


@frozen
class RoundRow:
    """A company at the end of a round, or so far in the current one."""

    round: int
    seat: int
    money: int
    """-1 until the end of a game with `hidden_money`."""
    districts: int
    capacity: int
    powered: int
    income: int
    """After any fine, and with any sales of uranium."""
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
class MapRuleRow:
    """One use of a map's own rule."""

    round: int
    seat: int
    rule: Literal["uranium_sold", "outage_fine", "north_market", "coal_storage", "free_jump", "crossing"]
    amount: int
    """The money earned, lost or paid. For `coal_storage`, the units bought."""


@frozen
class GridStats:
    rounds: tuple[RoundRow, ...]
    auctions: tuple[AuctionRow, ...]
    map_rules: tuple[MapRuleRow, ...]


def stats(steps: Sequence[tuple[Sequence[Event], GridView]]) -> GridStats:
    rounds: list[RoundRow] = []
    auctions: list[AuctionRow] = []
    uses: list[MapRuleRow] = []
    number, opened = 0, None
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for events, view in steps:
        for event in events:
            uses += _uses(number, event)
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
                case UraniumSold(seat, income=income) | LastIncomePaid(seat, income=income):
                    sums[seat]["income"] += income
                case GameEnded():
                    for placing in event.ranking:
                        sums[placing.seat]["powered"] = placing.score
    if steps:
        rounds += _rows(number, steps[-1][1], sums)
        if steps[-1][1].companies[0].money != HIDDEN:
            rounds = list(_with_money(rounds))
    return GridStats(tuple(rounds), tuple(auctions), tuple(uses))


def _with_money(rows: Sequence[RoundRow]) -> Iterator[RoundRow]:
    """Fills in the money that earlier views hid."""
    money: defaultdict[int, int] = defaultdict(lambda: STARTING_MONEY)
    for row in rows:
        money[row.seat] += row.income - row.spending
        yield evolve(row, money=money[row.seat]) if row.money == HIDDEN else row


def _uses(number: int, event: Event) -> list[MapRuleRow]:
    match event:
        case UraniumSold(seat, income=income):
            return [MapRuleRow(number, seat, "uranium_sold", income)]
        case DistrictsPowered(seat, fine=fine) | LastIncomePaid(seat, fine=fine) if fine:
            return [MapRuleRow(number, seat, "outage_fine", fine)]
        case FuelBought(seat, cost=cost, market="north"):
            return [MapRuleRow(number, seat, "north_market", cost)]
        case FuelBought(seat, from_storage=units) if units:
            return [MapRuleRow(number, seat, "coal_storage", units)]
        case DistrictBuilt(seat, cost=cost, leap=leap) if leap:
            return [MapRuleRow(number, seat, leap, cost)]
    return []


def _rows(number: int, view: GridView, sums: defaultdict[int, Counter[str]]) -> list[RoundRow]:
    rows = []
    for company in view.companies if number else ():
        own = sums[company.seat]
        spent = own["plants"], own["fuel"], own["building"]
        held = company.money, len(company.cities), company.capacity
        rows.append(RoundRow(number, company.seat, *held, own["powered"], own["income"], sum(spent), *spent))
    return rows

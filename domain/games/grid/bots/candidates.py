"""The moves that are worth a search's time, and each one as it is played in an imagined game."""

from typing import Final

from domain.games.grid.bots.appraisal import Appraisal
from domain.games.grid.bots.expansion import Route
from domain.games.grid.bots.fuelling import fits, for_this_round, lacking
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.position import Position
from domain.games.grid.bots.search import Move
from domain.games.grid.bots.setting import Run
from domain.games.grid.bots.traits import Weights

# A plant that instinct rates this far below its best choice is not tried.
LONG_SHOT: Final = 22
_MOST_ORDERS: Final = 7


def plants_to_open(appraisal: Appraisal, instinct: int) -> list[int]:
    """0 is a pass."""
    position = appraisal.position
    floor = (appraisal.bargain(instinct) if instinct else 0.0) - LONG_SHOT * (
        2 if appraisal.outlook.left < 1.5 else 1
    )
    others = [
        plant for plant in position.for_sale() if plant != instinct and appraisal.bargain(plant) > floor
    ]
    others.sort(key=lambda plant: -appraisal.bargain(plant))
    return [instinct, *others[:3], *([0] if instinct and position.may_pass(appraisal.seat) else [])]


def opening(seat: int, plant: int) -> Move:
    def move(playout: Playout) -> None:
        if plant:
            playout.auction(seat, plant, playout.appraisal(seat).limit(plant))
        else:
            playout.pass_by(seat)

    return move


def buying(seat: int, plant: int, price: int) -> Move:
    def move(playout: Playout) -> None:
        playout.sell(seat, plant, price)

    return move


def ceding(rivals: list[int], plant: int, price: int) -> Move:
    """The keenest rival who could have driven the bidding this far gets the plant."""

    def move(playout: Playout) -> None:
        money = playout.position.money
        bids = sorted(
            [
                (
                    money[seat] >= price - 1 and playout.position.may_bid(seat, plant),
                    playout.appraisal(seat).limit(plant),
                    seat,
                )
                for seat in rivals
            ]
        )
        winner = bids[-1][2]
        paid = max(price - 1, playout.position.minimum_bid(plant), bids[-2][1] if len(bids) > 1 else 0)
        playout.sell(winner, plant, min(money[winner], paid))

    return move


def scrapping(seat: int, plant: int) -> Move:
    def move(playout: Playout) -> None:
        playout.position.replace_plant(seat, plant, 0)
        playout.replace_sold()
        playout.leave_bidding(seat)

    return move


def fuel_orders(
    position: Position, outlook: Outlook, seat: int, weights: Weights, route: Route, instinct: list[int]
) -> list[list[int]]:
    """Instinct's; just this round's need; fuel for more plants or fewer; and each store filled."""
    fleet, held = position.fleets[seat], position.fuel[seat]
    needed, planned = for_this_round(position, seat, weights, route)
    orders = [instinct, needed]
    orders += [lacking(position, seat, run) for run in fleet.runs[:3] if run.output >= planned - 1]
    stores: list[list[int]] = []
    for kind in range(4):
        room = fleet.room([held[each] + needed[each] for each in range(4)], kind)
        room = min(room, position.stock[kind] - needed[kind])
        scarce = outlook.level(kind, 1.0, 0.0) < 4 or outlook.left < 1
        if room > 0 and (scarce or outlook.price(kind, 1.0, 0.0) >= outlook.price(kind, 0.0, 0.0)):
            stores.append([needed[each] + (room if each == kind else 0) for each in range(4)])
    if len(stores) > 1:
        stores.append([max([store[kind] for store in stores]) for kind in range(4)])
    legal: list[list[int]] = []
    for order in orders + stores:
        if (
            order not in legal
            and position.bill(order) <= position.money[seat]
            and fits(position, seat, order)
        ):
            legal.append(order)
    return legal[:_MOST_ORDERS]


def fuelling(seat: int, order: list[int]) -> Move:
    def move(playout: Playout) -> None:
        playout.buy_fuel(seat, order)

    return move


def district_counts(position: Position, seat: int, route: Route, instinct: int) -> list[int]:
    """Only instinct's count may end the game, since it has worked out who would win."""
    owned = position.districts[seat]
    most = min(len(route.cities), position.setting.ends_at - 1 - owned)
    if instinct > most:
        return [instinct]
    powered = min(most, position.output(seat) - owned)
    counts = [instinct, instinct + 1, instinct - 1, powered, instinct + 2, instinct - 2]
    return [count for count in dict.fromkeys(counts) if 0 <= count <= most]


def building(seat: int, route: Route) -> Move:
    def move(playout: Playout) -> None:
        playout.build(seat, route.cities)

    return move


def runs_to_try(position: Position, seat: int, instinct: Run) -> list[Run]:
    """Besides instinct's: the plants that earn most, and those that earn a little less and save fuel."""
    owned, runs = position.districts[seat], [instinct]
    least_gain = 0 if position.setting.hooks.must_power else -7
    for run in position.fleets[seat].runs:
        if run is not instinct and run.fed_by(position.fuel[seat]):
            gain = min(owned, run.output) - min(owned, instinct.output)
            saves = any(
                run.needs[kind] < instinct.needs[kind] and position.stock[kind] < 3 for kind in range(4)
            )
            if gain > 0 or (saves and gain >= least_gain):
                runs.append(run)
    return runs[:4]


def powering(seat: int, run: Run) -> Move:
    def move(playout: Playout) -> None:
        playout.power(seat, run)

    return move

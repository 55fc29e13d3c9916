"""Supply and Administration: what to buy, what to store and what to burn."""

from domain.games.grid.bots.expansion import Route
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import Position
from domain.games.grid.bots.setting import COAL, HYBRID, NEVER, OIL, Run
from domain.games.grid.bots.traits import Weights


def lacking(position: Position, seat: int, run: Run) -> list[int]:
    """The cheapest purchase that feeds these plants."""
    held, needs, stock = position.fuel[seat], run.needs, position.stock
    order = [max(0, needs[kind] - held[kind]) for kind in range(4)]
    if needs[HYBRID]:
        spare = held[COAL] + order[COAL] - needs[COAL] + held[OIL] + order[OIL] - needs[OIL]
        for _ in range(needs[HYBRID] - spare):
            coal = stock[COAL] - order[COAL] >= stock[OIL] - order[OIL]
            order[COAL if coal else OIL] += 1
    return order


def fits(position: Position, seat: int, order: list[int]) -> bool:
    held = [position.fuel[seat][kind] + order[kind] for kind in range(4)]
    return position.fleets[seat].room(held, COAL) >= 0 and position.fleets[seat].room(held, OIL) >= 0


def for_this_round(position: Position, seat: int, weights: Weights, route: Route) -> tuple[list[int], int]:
    """The purchase that pays best this round, and the districts that it is meant to power."""
    cash, owned, income = position.money[seat], position.districts[seat], position.setting.income
    best, planned, most = [0, 0, 0, 0], 0, float(-NEVER)
    for run in position.fleets[seat].runs:
        if income[run.output] + weights.powered * run.output <= most:
            break
        order = lacking(position, seat, run)
        cost = position.bill(order)
        if cost > cash:
            continue
        powered = min(run.output, owned + route.within(cash - cost))
        worth = income[powered] + weights.powered * powered - cost
        if worth > most and (not position.fleets[seat].needs[HYBRID] or fits(position, seat, order)):
            best, planned, most = order, powered, worth
    return best, planned


def with_reserve(
    position: Position, outlook: Outlook, seat: int, weights: Weights, order: list[int], building: int
) -> list[int]:
    """Adds the units that are cheaper now than they will be. `building` is money meant for districts."""
    fleet, bills = position.fleets[seat], position.bills
    order, cash = order[:], position.money[seat] - position.bill(order)
    held = [position.fuel[seat][kind] + order[kind] for kind in range(4)]
    for kind in range(4):
        room = fleet.room(held, kind)
        if room <= 0:
            continue
        later = outlook.price(kind, 1.0, 0.0)
        if kind <= OIL and not fleet.needs[kind]:
            later = min(later, outlook.price(1 - kind, 1.0, 0.0))
        for other in position.order:
            if other != seat and other not in position.done and position.fleets[other].needs[kind]:
                later += weights.stock_spite
        bill = bills[kind][position.stock[kind]]
        for _ in range(min(room, position.stock[kind] - order[kind])):
            price = bill[order[kind] + 1] - bill[order[kind]]
            margin = weights.stock_margin if cash - price >= building else weights.stock_urgent
            if price > cash or later - price < margin:
                break
            order[kind] += 1
            held[kind] += 1
            cash -= price
    return order


def purchase(position: Position, outlook: Outlook, seat: int, weights: Weights, route: Route) -> list[int]:
    order, planned = for_this_round(position, seat, weights, route)
    building = route.costs[max(0, planned - position.districts[seat])]
    return with_reserve(position, outlook, seat, weights, order, building)


def worth_of_market(position: Position, seat: int, weights: Weights, route: Route) -> float:
    """What this round's best purchase there earns, less its cost."""
    order, planned = for_this_round(position, seat, weights, route)
    return position.setting.income[planned] + weights.powered * planned - position.bill(order)


def most_urgent(position: Position, seat: int, order: list[int], needed: list[int]) -> int:
    """Which fuel of the order to take first: one for this round, and the one that rivals could soonest empty."""

    def slack(kind: int) -> tuple[bool, int]:
        rivals = [other for other in position.still_to_act() if other != seat]
        wanted = sum(max(0, position.fleets[other].room(position.fuel[other], kind)) for other in rivals)
        return not needed[kind], position.stock[kind] - order[kind] - wanted

    return min((kind for kind in range(4) if order[kind]), key=slack)


def replacement_cost(position: Position, burnt: list[int]) -> int:
    """What the fuel would cost to buy back, once the market is restocked."""
    setting, total = position.setting, 0
    for kind in range(4):
        if burnt[kind]:
            track = setting.tracks[kind]
            level = position.stock[kind] + setting.resupply[position.stage - 1][kind] // 2
            total += burnt[kind] * track[max(1, min(len(track), level)) - 1]
    return total


def best_run(position: Position, seat: int) -> Run:
    """The plants whose income most exceeds the worth of their fuel."""
    runs, owned, income = position.fleets[seat].runs, position.districts[seat], position.setting.income
    best, most = runs[-1], -NEVER
    least = min(owned, position.output(seat)) if position.setting.hooks.must_power else 0
    for run in runs:
        earned = income[min(owned, run.output)]
        if earned <= most or run.output < least:
            break
        if run.fed_by(position.fuel[seat]):
            # Fuel in hand counts for less than its price: money now is worth more, and the game may end.
            worth = earned - replacement_cost(position, position.burnt(seat, run)) * 3 // 4
            if worth > most:
                best, most = run, worth
    return best

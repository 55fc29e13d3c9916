"""A position at the start of a round, as a row of figures for each company. Each lies roughly within ±2."""

from typing import Final

from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import STAGE3_CARD, Position, extended
from domain.games.grid.bots.setting import COAL, HYBRID, OIL

_DEAREST: Final = 45


def features(position: Position, outlook: Outlook) -> list[list[float]]:
    setting, stage = position.setting, position.stage
    for_sale = [*sorted([setting.powers[plant] for plant in position.for_sale()], reverse=True), 0, 0]
    future = [setting.powers[plant] for plant in position.market[len(for_sale) - 2 :]]
    cards = len(position.deck) - position.deck.index(STAGE3_CARD) if STAGE3_CARD in position.deck else 0
    table = [
        outlook.left / 4,
        min(outlook.left, 2.0),
        float(stage >= 2),
        float(stage == 3),
        min(cards, 12) / 6,
        max(0, min(10, setting.stage2_at - max(position.districts))) / 4,
        (setting.seats - 4) / 2,
        (setting.usual_cost - 22) / 4,
        float(position.consortium is not None),
        for_sale[0] / 4,
        for_sale[1] / 4,
        sum(for_sale) / 16,
        sum(future) / 16,
    ]
    opened = position.spaces_in(min(3, stage + 1))
    return [
        [*table, *_plants(position, outlook, seat, for_sale[0]), *_standing(position, outlook, seat, opened)]
        for seat in range(setting.seats)
    ]


def _plants(position: Position, outlook: Outlook, seat: int, best_for_sale: int) -> list[float]:
    setting, fleet, held = position.setting, position.fleets[seat], position.fuel[seat]
    plants = sorted([(setting.powers[plant], plant) for plant in fleet.numbers])
    plants = [(0, 0)] * (setting.plant_limit - len(plants)) + plants
    stranded = 0.0
    for powers, plant in plants:
        kind = setting.burns[plant]
        if kind < HYBRID:
            stranded += powers * _scarcity(position, seat, kind)
    return [
        (setting.ends_at - fleet.capacity) / 8,
        max(0, fleet.capacity - setting.ends_at) / 2,
        plants[0][0] / 4,
        plants[1][0] / 4,
        plants[-1][0] / 4,
        float(setting.plant_limit - len(fleet.numbers)),
        outlook.running_cost(plants[0][1]) / 10,
        outlook.running_cost(plants[1][1]) / 10,
        outlook.running_cost(plants[-1][1]) / 10,
        position.output(seat) / 8,
        min(held[COAL] + held[OIL], fleet.needs[COAL] + fleet.needs[OIL] + fleet.needs[HYBRID]) / 4,
        stranded / 4,
        fleet.highest / 25,
        max(0, best_for_sale - plants[0][0]) / 3,
    ]


def _scarcity(position: Position, seat: int, kind: int) -> float:
    """From 0 to 1: how near this fuel is to running out before the seat has bought what it lacks."""
    lacking = position.fleets[seat].needs[kind] - position.fuel[seat][kind]
    if lacking <= 0 or (kind == COAL and position.setting.storage_price):
        return 0.0
    rest = position.stock[kind] - lacking
    for other in position.order[position.order.index(seat) + 1 :]:
        rest -= max(0, 2 * position.fleets[other].needs[kind] - position.fuel[other][kind])
    return max(0.0, min(1.0, (2 - rest) / 5))


def _standing(position: Position, outlook: Outlook, seat: int, opened: list[int]) -> list[float]:
    setting, fleet = position.setting, position.fleets[seat]
    money, districts, place = position.money[seat], position.districts[seat], position.order.index(seat)
    if fleet.mines:
        # The network knows nothing of mines, so their next sales count as money in hand.
        money += int(sum(fleet.mines) * position.mine_price(position.mine_market) * min(3.0, outlook.left))
    bill = stored = 0.0
    for kind in range(HYBRID + 1):
        bill += fleet.needs[kind] * outlook.prices[kind]
    for kind in range(HYBRID):
        stored += position.fuel[seat][kind] * outlook.prices[kind]
    costs = _next_costs(position, seat, position.space, 6)
    later = costs if position.stage == 3 else _next_costs(position, seat, opened, 4)
    cash, reach = money - max(0.0, bill - stored), float(districts)
    for cost in costs:
        reach += max(0.0, min(1.0, cash / cost))
        cash -= cost
    rivals = [other for other in position.order if other != seat]
    return [
        money / 60,
        (setting.ends_at - districts) / 8,
        bill / 20,
        stored / 20,
        place / (setting.seats - 1),
        float(place == 0),
        float(place == setting.seats - 1),
        sum(costs[:2]) / 40,
        sum(costs[:4]) / 80,
        sum(costs) / 120,
        sum(later[:4]) / 80,
        (setting.ends_at - reach) / 8,
        max(0.0, min(2.0, reach + 1 - setting.ends_at)),
        (setting.ends_at - min(reach, float(fleet.capacity))) / 8,
        setting.income[min(districts, fleet.capacity)] / 60,
        (districts - max([position.districts[other] for other in rivals])) / 3,
        (fleet.capacity - max([position.fleets[other].capacity for other in rivals])) / 3,
        (money - max([position.money[other] for other in rivals])) / 50,
    ]


def _next_costs(position: Position, seat: int, space: list[int], count: int) -> list[int]:
    reach, found = position.reach[seat], [_DEAREST] * count
    for step in range(count):
        costs = [toll + price for toll, price in zip(reach, space)]  # noqa: B905
        cost = min(costs)
        if cost >= _DEAREST:
            break
        found[step] = cost
        if step < count - 1:
            reach = extended(position, reach, costs.index(cost), position.districts[seat] + step == 0)
    return found

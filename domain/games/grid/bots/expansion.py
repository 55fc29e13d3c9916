"""Build: how many districts to add, and whether to end the game."""

from typing import Final

from domain.games.grid.bots.position import Position, extended
from domain.games.grid.bots.setting import NEVER
from domain.games.grid.bots.traits import Weights
from domain.games.grid.editions import MOST_DISTRICTS
from domain.games.grid.special.india import FINE, SAFE_DISTRICTS

# From this round on nobody waits for a winning moment to end the game: level companies would wait for ever.
_PATIENCE: Final = 18


class Route:
    """Cities in the order of building. `costs[n]` is what the first n cost together."""

    def __init__(self, cities: list[int], costs: list[int]) -> None:
        self.cities = cities
        self.costs = costs

    def within(self, cash: int) -> int:
        count = len(self.cities)
        while count and self.costs[count] > cash:
            count -= 1
        return count


def first_city(position: Position, seat: int) -> int:
    """A quick guess at a start: in a cheap cluster, and away from the others."""
    best, lowest = 0, 2 * NEVER
    for city, remoteness in enumerate(position.setting.remoteness):
        rating = position.space[city] + position.reach[seat][city] + remoteness
        for other, reach in enumerate(position.reach):
            if other != seat and position.districts[other]:
                rating += max(0, 20 - reach[city] % NEVER) // 2
        if rating < lowest:
            best, lowest = city, rating
    return best


def cheapest_route(position: Position, seat: int, most: int, start: int = -1) -> Route:
    """The cheapest city each time, or `start` first, while the money lasts and up to `most` districts."""
    reach, space, owned = position.reach[seat], position.space, position.districts[seat]
    cash, route, total = position.money[seat], Route([], [0]), 0
    if start < 0 and not owned:
        start = first_city(position, seat)
    for count in range(owned, min(most, MOST_DISTRICTS)):
        if cash - total < position.setting.cheapest_space:
            break
        if count > owned:
            reach = extended(position, reach, route.cities[-1], count == 1)
        if count == owned and start >= 0:
            city, cost = start, reach[start] + space[start]
        else:
            costs = [toll + price for toll, price in zip(reach, space)]  # noqa: B905
            cost = min(costs)
            city = costs.index(cost)
        total += cost
        if total > cash or cost >= NEVER:
            break
        route.cities.append(city)
        route.costs.append(total)
    return route


def best_finish(position: Position, seat: int) -> tuple[int, int]:
    """The districts powered and the money with which the seat would finish, if this round were the last."""
    output, owned = position.output(seat), position.districts[seat]
    if seat in position.done or output <= owned:
        return min(output, owned), position.money[seat]
    route = cheapest_route(position, seat, output)
    return owned + len(route.cities), position.money[seat] - route.costs[-1]


def best_rival_finish(position: Position, seat: int, cities: list[int]) -> tuple[int, int]:
    after = position.copy()
    for city in cities:
        after.build(seat, city)
    return max([best_finish(after, other) for other in position.order if other != seat])


def final_build(position: Position, seat: int, route: Route) -> tuple[int, bool]:
    """How many of the route's cities to end the game with, or 0 to let it go on; and whether that wins."""
    setting, owned, output = position.setting, position.districts[seat], position.output(seat)
    needed = setting.ends_at - owned
    if needed > len(route.cities):
        return 0, False
    count = max(needed, min(output - owned, len(route.cities)))
    finish = min(output, owned + count), position.money[seat] - route.costs[count]
    theirs = best_rival_finish(position, seat, route.cities[:count])
    # Against a rival who is about to end it and win, holding back would only cost a place.
    lost_anyway = theirs[0] >= setting.ends_at and output >= setting.ends_at
    return count if finish > theirs or lost_anyway or position.round >= _PATIENCE else 0, finish > theirs


def how_many(position: Position, seat: int, weights: Weights, route: Route, mood: float = 0.0) -> int:
    setting, owned, output = position.setting, position.districts[seat], position.output(seat)
    leader = max(position.districts)
    if leader >= setting.ends_at:
        return max(0, min(output - owned, len(route.cities)))
    if final := final_build(position, seat, route)[0]:
        return final

    fleet, cash = position.fleets[seat], position.money[seat]
    best, most, total = 0, 0.0, 0.0
    for count in range(1, min(len(route.cities), setting.ends_at - 1 - owned) + 1):
        districts, cost = owned + count, route.costs[count] - route.costs[count - 1]
        if districts <= output:
            worth = weights.district_powered
        elif districts <= fleet.capacity:
            worth = weights.district_covered
        else:
            worth = weights.district_spare - weights.spare_decay * (districts - fleet.capacity - 1)
        funds = cash - route.costs[count] + setting.income[min(districts, output)]
        worth += mood + weights.rich * (cash - route.costs[count])
        worth -= weights.fund_weight * max(0.0, min(float(cost), weights.plant_fund - funds))
        if position.stage == 1:
            worth += weights.claim
            if districts == setting.stage2_at and leader < districts:
                worth -= weights.stage2
        for other in position.order:
            if other != seat:
                # A rival who has yet to build will probably add two.
                theirs = position.districts[other] + (0 if other in position.done else 2)
                if districts == theirs + (1 if position.fleets[other].highest > fleet.highest else 0):
                    worth -= weights.build_order
        if setting.hooks.outages and position.built + count == SAFE_DISTRICTS * setting.seats + 1:
            # This district causes an outage, which hurts the larger companies most.
            worth -= FINE * (districts - (sum(position.districts) - owned) / (setting.seats - 1) + 1)
        total += worth - cost
        if total > most:
            best, most = count, total
    return best

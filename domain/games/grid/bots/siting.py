"""Build: which cities. Routes are compared by racing every company for the cities that each leaves."""

from typing import Final

from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.expansion import Route, cheapest_route, final_build, first_city
from domain.games.grid.bots.position import Position, extended
from domain.games.grid.bots.setting import NEVER, NO_WAY
from domain.games.grid.editions import MOST_DISTRICTS

_LAPS: Final = 9
# A company that is shut in loses about this much by waiting a lap.
_SHUT_IN: Final = 40
# What each lap counts for against the one before, and the rivals' mean cost against our own.
_FADE: Final = 0.88
_RIVALRY: Final = 0.7
# A free jump is judged by so many districts after it, and kept unless it saves this much on them.
_JUMP_HORIZON: Final = 4
_JUMP_WORTH: Final = 12


def routes_of(position: Position, seat: int, count: int, width: int) -> list[Route]:
    """The cheapest different ways to build `count` districts, cheapest first: a beam search."""
    setting, space, cash = position.setting, position.space, position.money[seat]
    owned = position.districts[seat]
    if owned + count > MOST_DISTRICTS:
        return []
    beam: list[tuple[Route, list[int]]] = [(Route([], [0]), position.reach[seat])]
    for step in range(count):
        options: list[tuple[int, int, int, int]] = []
        for index, (route, reach) in enumerate(beam):
            for city, toll in enumerate(reach):
                total = route.costs[-1] + toll + space[city]
                if total <= cash and toll < NO_WAY and space[city] < NEVER:
                    options.append((total, setting.remoteness[city], index, city))
        options.sort()
        wider: list[tuple[Route, list[int]]] = []
        seen: set[frozenset[int]] = set()
        for total, _, index, city in options:
            route, reach = beam[index]
            cities = [*route.cities, city]
            if frozenset(cities) not in seen:
                seen.add(frozenset(cities))
                reach = extended(position, reach, city, owned + step == 0)
                wider.append((Route(cities, [*route.costs, total]), reach))
                if len(wider) == width:
                    break
        beam = wider
    return [route for route, _ in beam]


def starts_of(position: Position, seat: int, count: int, width: int) -> list[Route]:
    """A start from each free city, the most promising first."""
    setting = position.setting
    found: dict[frozenset[int], Route] = {}
    for city in range(len(setting.cities)):
        route = cheapest_route(position, seat, count, city)
        if len(route.cities) == count:
            found.setdefault(frozenset(route.cities), route)

    def rating(route: Route) -> int:
        city = route.cities[0]
        rivals = [reach[city] for other, reach in enumerate(position.reach) if position.districts[other]]
        return route.costs[-1] + setting.remoteness[city] + sum(max(0, 20 - toll) // 2 for toll in rivals)

    return sorted(found.values(), key=rating)[:width]


def race(position: Position, seat: int, route: Route, dice: Dice | None) -> float:
    """What the route and the districts after it would cost us, less a share of what rivals would pay."""
    after, setting = position.copy(), position.setting
    for city in route.cities:
        after.build(seat, city)
    after.leave_round_1()
    rivals = [other for other in position.still_to_act() if other != seat]
    turns = [*rivals, *[other for other in position.done if other != seat], seat]
    total, weight = float(route.costs[-1]), 1.0
    for lap in range(min(_LAPS, setting.ends_at - after.districts[seat])):
        weight *= _FADE
        for builder in turns:
            if not after.districts[builder]:
                city = first_city(after, builder)
                cost = after.space[city] + after.reach[builder][city]
            else:
                costs = [toll + price for toll, price in zip(after.reach[builder], after.space)]  # noqa: B905
                cost = min(costs)
                city = costs.index(cost)
            if cost < _SHUT_IN:
                after.build(builder, city)
            share = 1.0 if builder == seat else -_RIVALRY / (setting.seats - 1)
            total += weight * share * min(cost, _SHUT_IN)
        if after.stage == 1 and (max(after.districts) >= setting.stage2_at or lap == 6):
            after.enter_stage(2)
        elif after.stage == 2 and max(after.districts) >= setting.ends_at - 4:
            after.enter_stage(3)
        if dice:
            dice.shuffle(turns)
    return total


def best_route(position: Position, seat: int, plain: Route, races: int, dice: Dice) -> Route:
    """The best way to build as many districts as the plain route does, within so many races."""
    count = len(plain.cities)
    if position.districts[seat]:
        routes = routes_of(position, seat, count, min(races, 8))
        routes = [route for route in routes if route.costs[-1] <= routes[0].costs[-1] + 8]
    else:
        races *= 3
        routes = starts_of(position, seat, count, min(races, 18))
    if not routes or plain.costs[-1] < min(route.costs[-1] for route in routes):
        routes.insert(0, plain)
    if len(routes) == 1:
        return routes[0]
    totals = [race(position, seat, route, None) for route in routes]
    for _ in range(min(8, races // len(routes) - 1)):
        seed = dice.fork()
        for index, route in enumerate(routes):
            totals[index] += race(position, seat, route, Dice(seed))
    return routes[totals.index(min(totals))]


def longest_route(position: Position, seat: int, plain: Route, width: int) -> Route:
    """Tries to fit one more district into the money than the plain route does, or the same for less."""
    for count in (len(plain.cities) + 1, len(plain.cities)):
        routes = routes_of(position, seat, count, width)
        if routes and (count > len(plain.cities) or routes[0].costs[-1] < plain.costs[-1]):
            return routes[0]
    return plain


def winning_route(position: Position, seat: int, plain: Route, width: int) -> Route | None:
    """A way to end the game and win it. A dearer one may do so by taking the spaces that a rival needs."""
    owned = position.districts[seat]
    count = max(position.setting.ends_at - owned, min(position.output(seat) - owned, len(plain.cities)))
    if count <= len(plain.cities):
        for route in [*routes_of(position, seat, count, width), plain]:
            if final_build(position, seat, route)[1]:
                return Route(route.cities[:count], route.costs[: count + 1])
    return None


def best_jump(position: Position, seat: int, last_chance: bool) -> int | None:
    """The start city that is worth the free jump now, if any."""

    def cost(start: int) -> int:
        trial = with_jump(position, seat, start) if start >= 0 else position.copy()
        trial.money[seat] = _JUMP_HORIZON * _SHUT_IN
        route = cheapest_route(trial, seat, position.districts[seat] + _JUMP_HORIZON, start)
        return route.costs[-1] + _SHUT_IN * (_JUMP_HORIZON - len(route.cities))

    reach = position.reach[seat]
    free = [
        city for city in position.setting.starts if 0 < reach[city] < NEVER and position.space[city] < NEVER
    ]
    best = min(free, key=cost, default=None)
    return best if best is not None and cost(-1) - cost(best) > (0 if last_chance else _JUMP_WORTH) else None


def with_jump(position: Position, seat: int, city: int) -> Position:
    """The position in which that city costs the seat no route."""
    other = position.copy()
    other.reach[seat] = [0 if each == city else toll for each, toll in enumerate(position.reach[seat])]
    return other

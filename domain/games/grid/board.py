"""The zone as a graph, and the cheapest routes through it."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush
from typing import Final

from domain.evolving import frozen

# The cost of reaching a city to which no link leads.
NO_ROUTE: Final = 10**9


@frozen
class Link:
    a: str
    b: str
    cost: int


@frozen(cache_hash=True)
class Fees:
    """What a map charges for a route besides its links."""

    entry: tuple[tuple[str, int], ...] = ()
    """By city, for entering it."""
    transit: tuple[tuple[str, int], ...] = ()
    """By city, for passing through it."""
    cap: int | None = None
    """The most that a route costs, and the price where there is none."""


NO_FEES: Final = Fees()


class Board:
    """Routes may cross any city of the zone, full or not, and never leave it."""

    def __init__(self, cities: tuple[str, ...], links: tuple[Link, ...], fees: Fees = NO_FEES) -> None:
        self.cities = cities
        self.links = links
        self.fees = fees
        self._entry, self._transit = dict(fees.entry), dict(fees.transit)
        self._cap = NO_ROUTE if fees.cap is None else fees.cap
        self._distances: dict[str, dict[str, int]] = {}
        self.neighbours: dict[str, dict[str, int]] = {city: {} for city in cities}
        for link in links:
            if link.a in self.neighbours and link.b in self.neighbours:
                self.neighbours[link.a][link.b] = self.neighbours[link.b][link.a] = link.cost
        self._searched: dict[str, tuple[dict[str, int], dict[str, str]]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self.cities, self.links, self.fees) == (
            other.cities,
            other.links,
            other.fees,
        )

    def __hash__(self) -> int:
        return hash(self.cities)

    def distances(self, start: str) -> dict[str, int]:
        """The cost of the route to each city."""
        if start not in self._distances:
            costs = self._search(start)[0]
            self._distances[start] = {
                city: min(cost + self._entry.get(city, 0), self._cap) for city, cost in costs.items()
            } | {start: 0}
        return self._distances[start]

    def route(self, network: Iterable[str], city: str) -> tuple[tuple[str, ...], int]:
        """The cheapest chain from the network to the city, both ends included, and its cost.

        The chain is the city alone if no link is used.
        """
        costs, towards = self._search(city)
        here = min(network, key=costs.__getitem__, default=city)
        cost = 0 if here == city else costs[here] + self._entry.get(city, 0)
        if cost > self._cap or cost >= NO_ROUTE:
            return (city,), self._cap
        chain = [here]
        while chain[-1] != city:
            chain.append(towards[chain[-1]])
        return tuple(chain), cost

    def _search(self, start: str) -> tuple[dict[str, int], dict[str, str]]:
        """Neither end's own fees are counted, so a cost is the same in both directions."""
        if start not in self._searched:
            costs: dict[str, int] = {}
            towards: dict[str, str] = {}
            # Equal costs go to fewer links and then to the city's id, so an audit finds the same route.
            frontier = [(0, 0, start, start)]
            while frontier:
                cost, hops, city, previous = heappop(frontier)
                if city not in costs:
                    costs[city], towards[city] = cost, previous
                    if city != start:
                        cost += self._entry.get(city, 0) + self._transit.get(city, 0)
                    for neighbour, toll in self.neighbours[city].items():
                        if neighbour not in costs:
                            heappush(frontier, (cost + toll, hops + 1, neighbour, city))
            self._searched[start] = dict.fromkeys(self.cities, NO_ROUTE) | costs, towards
        return self._searched[start]


# Shared so that previews and bots, which rebuild a game from its view, do not search again.
board_of = lru_cache(maxsize=128)(Board)


def pieces(nodes: Iterable[str], edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The connected parts of a graph, ignoring edges that leave it."""
    piece_of = {node: frozenset([node]) for node in nodes}
    for a, b in edges:
        if a in piece_of and b in piece_of and piece_of[a] is not piece_of[b]:
            joined = piece_of[a] | piece_of[b]
            piece_of.update(dict.fromkeys(joined, joined))
    return sorted(sorted(piece) for piece in set(piece_of.values()))

"""The zone as a graph, and the cheapest routes through it."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from heapq import heappop, heappush
from itertools import combinations

from domain.evolving import frozen


@frozen
class Link:
    a: str
    b: str
    cost: int


class Board:
    """Routes may cross any city of the zone, full or not, and never leave it."""

    def __init__(self, cities: tuple[str, ...], links: tuple[Link, ...]) -> None:
        self.cities = cities
        self.links = links
        self.neighbours: dict[str, dict[str, int]] = {city: {} for city in cities}
        for link in links:
            if link.a in self.neighbours and link.b in self.neighbours:
                self.neighbours[link.a][link.b] = self.neighbours[link.b][link.a] = link.cost
        self._searched: dict[str, tuple[dict[str, int], dict[str, str]]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self.cities, self.links) == (other.cities, other.links)

    def __hash__(self) -> int:
        return hash(self.cities)

    def distances(self, start: str) -> dict[str, int]:
        return self._search(start)[0]

    def route(self, network: Iterable[str], city: str) -> tuple[tuple[str, ...], int]:
        """The cheapest chain from the network to the city, both ends included, and its cost."""
        costs, towards = self._search(city)
        here = min(network, key=costs.__getitem__, default=city)
        chain = [here]
        while chain[-1] != city:
            chain.append(towards[chain[-1]])
        return tuple(chain), costs[here]

    def _search(self, start: str) -> tuple[dict[str, int], dict[str, str]]:
        if start not in self._searched:
            costs: dict[str, int] = {}
            towards: dict[str, str] = {}
            # Equal costs go to fewer links and then to the city's id, so an audit finds the same route.
            frontier = [(0, 0, start, start)]
            while frontier:
                cost, hops, city, previous = heappop(frontier)
                if city not in costs:
                    costs[city], towards[city] = cost, previous
                    for neighbour, toll in self.neighbours[city].items():
                        if neighbour not in costs:
                            heappush(frontier, (cost + toll, hops + 1, neighbour, city))
            self._searched[start] = costs, towards
        return self._searched[start]


# Shared so that previews and bots, which rebuild a game from its view, do not search again.
board_of = lru_cache(maxsize=128)(Board)


def pieces(nodes: Iterable[str], edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The connected parts of a graph, ignoring edges that leave it."""
    piece_of = {node: frozenset([node]) for node in nodes}
    for a, b in edges:
        if a in piece_of and b in piece_of:
            joined = piece_of[a] | piece_of[b]
            piece_of.update(dict.fromkeys(joined, joined))
    return sorted(sorted(piece) for piece in set(piece_of.values()))


def connected_sets(
    nodes: Iterable[str], edges: Collection[tuple[str, str]], size: int
) -> list[tuple[str, ...]]:
    return [chosen for chosen in combinations(sorted(nodes), size) if len(pieces(chosen, edges)) == 1]

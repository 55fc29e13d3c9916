"""Seating one round: the sizes of its tables, its byes, who meets whom, and in which seats.

An audit pairs every round again, so a change to what these functions return needs a new `TOURNAMENT_VERSION`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from math import ceil, comb
from typing import Final

from domain.chance import Chance
from domain.evolving import frozen

Tables = Sequence[Sequence[int]]
# One more pair who meet again costs more than any rise in how often the others have met.
_REPEAT: Final = 100_000
# The search is bounded by a count of the swaps that it weighs, so that it gives the same result on every machine.
_SWAPS: Final = 20_000
_SWAPS_PER_ENTRANT: Final = 300
# Where no swap helps, a random one gets the search out of a dead end. The odds against are this, for each table.
_SHAKE_ODDS: Final = 4
# The table sizes that `square` handles: the primes, and 4 by the multiplication table of the field with four elements.
_SQUARE_SIZES: Final = (3, 4, 5, 7, 11)
_TIMES_IN_FOUR: Final = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))


@frozen
class Seating:
    tables: tuple[tuple[int, ...], ...]
    """Each table's entrants, in the order of their seats."""
    byes: tuple[int, ...]


def table_sizes(entrants: int, fewest: int, most: int) -> list[int]:
    """As few tables as will hold everyone, differing by one seat at most. Those who cannot be seated get byes."""
    count = ceil(entrants / most)
    if not count or entrants // count < fewest:
        return [most] * (entrants // most)
    size, larger = divmod(entrants, count)
    return [size + 1] * larger + [size] * (count - larger)


def pair(order: Sequence[int], sizes: Sequence[int], earlier: Sequence[Seating], chance: Chance) -> Seating:
    """Cuts `order` into tables, and then swaps entrants until as few as possible meet again."""
    had_byes = Counter(each for seating in earlier for each in seating.byes)
    # The lowest in the order, among those who have had the fewest.
    lowest_first = order[::-1]
    byes = sorted(lowest_first, key=had_byes.__getitem__)[: len(order) - sum(sizes)]
    seated = [each for each in order if each not in byes]
    search = _Search(sizes, _repeat_costs(seated, earlier))
    search.lessen_repeats(chance)
    search.move_back()
    tables = [[seated[index] for index in sorted(table)] for table in search.tables]
    return Seating(_in_seats(tables, earlier), tuple(byes))


def circle(draw: Sequence[int], active: Sequence[int], earlier: Sequence[Seating]) -> Seating:
    """The next round of a round robin for tables of two. Whoever's opponent has left gets a bye."""
    fixed, *ring = [None, *draw] if len(draw) % 2 else list(draw)
    turn = len(earlier) % len(ring)
    line = [fixed, *ring[turn:], *ring[:turn]]
    present = [[each for each in (line[at], line[-1 - at]) if each in active] for at in range(len(line) // 2)]
    tables = [[each for each in table if each is not None] for table in present]
    byes = tuple(table[0] for table in tables if len(table) == 1)
    return Seating(_in_seats([table for table in tables if len(table) == 2], earlier), byes)


def fits_square(entrants: int, sizes: Sequence[int]) -> bool:
    """Whether all the entrants are seated, and fill n tables of n but for one seat at most."""
    side = len(sizes)
    return side in _SQUARE_SIZES and sizes[0] == side and side * side - 1 <= entrants == sum(sizes)


def square(draw: Sequence[int], side: int, earlier: Sequence[Seating]) -> Seating:
    """The next round of a round robin at n tables of n, in which everyone meets everyone once in n + 1 rounds.

    The entrants stand in a square, and each round's tables are its lines of one slope (an affine plane).
    """
    slope, tables = len(earlier) % (side + 1), [list[int]() for _ in range(side)]
    for place, entrant in enumerate(draw):
        row, column = divmod(place, side)
        if slope == side:
            line = row
        elif side == 4:
            line = column ^ _TIMES_IN_FOUR[slope][row]
        else:
            line = (column + slope * row) % side
        tables[line].append(entrant)
    return Seating(_in_seats(sorted(tables, key=len, reverse=True), earlier), ())


def meetings(entrants: Sequence[int], earlier: Sequence[Seating]) -> Counter[tuple[int, int]]:
    """How often each two of the entrants have shared a table. The lower number comes first."""
    wanted = set(entrants)
    tables = (sorted(wanted.intersection(table)) for seating in earlier for table in seating.tables)
    return Counter(two for table in tables for two in combinations(table, 2))


def all_have_met(entrants: Sequence[int], earlier: Sequence[Seating]) -> bool:
    return len(meetings(entrants, earlier)) == comb(len(entrants), 2)


def _repeat_costs(seated: Sequence[int], earlier: Sequence[Seating]) -> list[list[int]]:
    """By their places in `seated`: what it costs to put two entrants at one table."""
    met, place = meetings(seated, earlier), {entrant: index for index, entrant in enumerate(seated)}
    # Once everyone has met everyone, only meetings beyond that are repeats.
    least = min(met.values(), default=0) if len(met) == comb(len(seated), 2) else 0
    costs = [[0] * len(seated) for _ in seated]
    for (one, other), times in met.items():
        if times > least:
            costs[place[one]][place[other]] = costs[place[other]][place[one]] = _REPEAT + (times - least) ** 2
    return costs


class _Search:
    """A local search over swaps. An entrant is their index in the order that the tables were cut from."""

    def __init__(self, sizes: Sequence[int], costs: list[list[int]]) -> None:
        self._costs = costs
        self.tables = [
            list(range(end - size, end)) for size, end in zip(sizes, accumulate(sizes), strict=True)
        ]
        self._home = [number for number, table in enumerate(self.tables) for _ in table]
        self._table_of = list(self._home)

    def lessen_repeats(self, chance: Chance) -> None:
        everyone = range(len(self._home))
        troubled = {each for each in everyone if self._cost(each)}
        total = best_total = sum(map(self._cost, troubled)) // 2
        best, swaps_left = list(self._table_of), _SWAPS + _SWAPS_PER_ENTRANT * len(everyone)
        while troubled and swaps_left > 0 and len(self.tables) > 1:
            one, weighed = chance.pick("troubled", sorted(troubled)), []
            for other in self._nearest_first(one):
                weighed.append((self._change(one, other), other))
                if weighed[-1][0] < 0:
                    break
            swaps_left -= len(weighed)
            least = min(weighed)[0]
            if least >= 0 and not chance.below("shake", _SHAKE_ODDS * len(self.tables)):
                change, other = chance.pick("partner", weighed)
            elif least <= 0:
                change, other = chance.pick("partner", [each for each in weighed if each[0] == least])
            else:
                continue
            self._swap(one, other)
            touched = {*self.tables[self._table_of[one]], *self.tables[self._table_of[other]]}
            troubled = (troubled - touched) | set(filter(self._cost, touched))
            if (total := total + change) < best_total:
                best, best_total = list(self._table_of), total
        self._table_of, self.tables = best, [[] for _ in self.tables]
        for each in everyone:
            self.tables[best[each]].append(each)

    def move_back(self) -> None:
        """Makes the swaps that bring entrants nearer to the tables that their points gave them, and add no repeat."""
        home, at = self._home, self._table_of
        for one, other in combinations([each for each, table in enumerate(at) if table != home[each]], 2):
            before = (home[one] - at[one]) ** 2 + (home[other] - at[other]) ** 2
            after = (home[one] - at[other]) ** 2 + (home[other] - at[one]) ** 2
            if after < before and self._change(one, other) <= 0:
                self._swap(one, other)

    def _nearest_first(self, entrant: int) -> Iterator[int]:
        own = self._table_of[entrant]
        for distance in range(1, len(self.tables)):
            if own + distance < len(self.tables):
                yield from self.tables[own + distance]
            if own - distance >= 0:
                yield from reversed(self.tables[own - distance])

    def _cost(self, entrant: int) -> int:
        return sum(map(self._costs[entrant].__getitem__, self.tables[self._table_of[entrant]]))

    def _change(self, one: int, other: int) -> int:
        """How the total cost would change if two entrants at different tables swapped."""
        ones, others = self._costs[one], self._costs[other]
        change = -2 * ones[other]
        for each in self.tables[self._table_of[one]]:
            change += others[each] - ones[each]
        for each in self.tables[self._table_of[other]]:
            change += ones[each] - others[each]
        return change

    def _swap(self, one: int, other: int) -> None:
        here, there = self.tables[self._table_of[one]], self.tables[self._table_of[other]]
        here[here.index(one)], there[there.index(other)] = other, one
        self._table_of[one], self._table_of[other] = self._table_of[other], self._table_of[one]


def _in_seats(tables: Tables, earlier: Sequence[Seating]) -> tuple[tuple[int, ...], ...]:
    """Orders each table so that its entrants get the seats that they have had least, and then not their last one."""
    had: Counter[tuple[int, int]] = Counter()
    last: dict[int, int] = {}
    for seating in earlier:
        for table in seating.tables:
            for seat, entrant in enumerate(table):
                had[entrant, seat] += 1
                last[entrant] = seat

    def seated(table: Sequence[int]) -> tuple[int, ...]:
        # For each set of entrants, the cheapest way for them to fill the first seats.
        best: dict[frozenset[int], tuple[int, tuple[int, ...]]] = {frozenset(): (0, ())}
        for seat in range(len(table)):
            costs = {each: (len(table) + 1) * had[each, seat] + (last.get(each) == seat) for each in table}
            before, best = best, {}
            for taken, (cost, order) in before.items():
                for each in (each for each in table if each not in taken):
                    more = taken | {each}
                    if more not in best or cost + costs[each] < best[more][0]:
                        best[more] = cost + costs[each], (*order, each)
        return best[frozenset(table)][1]

    return tuple(map(seated, tables))

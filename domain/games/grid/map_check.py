"""What can be wrong with a map of the right form. Faults are found lazily, so a caller may stop at the first."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Final

from domain.games.grid.board import Link, connected_sets, pieces
from domain.games.grid.editions import EDITIONS, SPACE_COSTS, Edition
from domain.games.grid.map_format import hint, quoted
from domain.games.grid.map_types import Layout, MapRules
from domain.games.grid.plants import deck_of
from domain.games.grid.words import listing

_HIGHEST_COST: Final = 1000
Pairs = list[tuple[str, str]]


def faults_in(board: Layout, editions: Mapping[str, MapRules]) -> Iterator[str]:
    """`editions` has the special rules of each edition that is to play the map."""
    yield from _duplicates("Region", [region.id for region in board.regions])
    yield from _duplicates("City", [city.id for city in board.cities])
    yield from _drawing_faults(board)
    yield from _edition_faults(editions)
    regions = dict.fromkeys(region.id for region in board.regions)
    home = {city.id: city.region for city in board.cities}
    yield from _link_faults(board.links, home)
    links = [(link.a, link.b) for link in board.links if link.a in home and link.b in home]
    yield from _network_faults(regions, home, links)
    yield from _size_faults(regions, home, links, [EDITIONS[id] for id in editions if id in EDITIONS])


def _duplicates(kind: str, ids: list[str]) -> Iterator[str]:
    for id, count in Counter(ids).items():
        if count > 1:
            yield f"{kind} {quoted(id)} is a duplicate: an earlier {kind.lower()} has that id."


def _drawing_faults(board: Layout) -> Iterator[str]:
    points = [(f"City {quoted(city.id)}", city.x, city.y) for city in board.cities]
    points += [(f"Outline point {number}", x, y) for number, (x, y) in enumerate(board.outline, start=1)]
    for where, x, y in points:
        for axis, at, extent in (("x", x, board.width), ("y", y, board.height)):
            if not 0 <= at <= extent:
                yield f"{where} lies outside the drawing: {axis} is {at}, not 0 to {extent}."


def _edition_faults(editions: Mapping[str, MapRules]) -> Iterator[str]:
    if not editions:
        yield "The map names no edition. Add a table such as [editions.solus]."
    for id, rules in editions.items():
        where, plant = f"Edition {quoted(id)}", rules.phase_out_plant
        if id not in EDITIONS:
            yield f"{where} is unknown. The editions are {listing(list(EDITIONS))}."
        elif plant is not None and any(plant not in deck_of(deck) for deck in EDITIONS[id].decks):
            yield f'{where}: "phase_out_plant" is {plant}, and that plant is not in its deck.'


def _link_faults(links: Sequence[Link], cities: Collection[str]) -> Iterator[str]:
    seen = set()
    for link in links:
        where, ends = f"The link from {quoted(link.a)} to {quoted(link.b)}", frozenset((link.a, link.b))
        if not 0 <= link.cost <= _HIGHEST_COST:
            yield f"{where} costs {link.cost}, not 0 to {_HIGHEST_COST}."
        for end in sorted(end for end in ends if end not in cities):
            yield f"{where} names the unknown city {quoted(end)}.{hint(end, cities)}"
        if link.a == link.b:
            yield f"{where} joins a city to itself."
        elif ends in seen:
            yield f"{where} is a duplicate: a link runs both ways, and is listed once."
        seen.add(ends)


def _network_faults(regions: Collection[str], home: Mapping[str, str], links: Pairs) -> Iterator[str]:
    for city, region in home.items():
        if region not in regions:
            yield f"City {quoted(city)} is in the unknown region {quoted(region)}.{hint(region, regions)}"
    for region in regions:
        own = [city for city in home if home[city] == region]
        if not own:
            yield f"Region {quoted(region)} has no city."
        # No route leaves the zone, so a region cannot count on its neighbours to join it up.
        for part in _cut_off(own, links):
            yield f"Region {quoted(region)} is split: no link inside it joins {part} to the rest of it."
    for part in _cut_off(home, links):
        yield f"The map is disconnected: no link joins {part} to the rest of it."


def _cut_off(cities: Collection[str], links: Pairs) -> Iterator[str]:
    for piece in sorted(pieces(cities, links), key=len, reverse=True)[1:]:
        yield listing([quoted(city) for city in piece])


def _size_faults(
    regions: Collection[str], home: Mapping[str, str], links: Pairs, editions: list[Edition]
) -> Iterator[str]:
    sizes, borders = Counter(home.values()), {(home[a], home[b]) for a, b in links}
    wanted = {size for edition in editions for size in edition.regions.values()}
    zones = {size: connected_sets(regions, borders, size) for size in wanted}
    for edition in editions:
        for seats, size in edition.regions.items():
            where = f"Too few {{}} for {seats} seats of {quoted(edition.id)}"
            if not zones[size]:
                yield f"{where.format('regions')}: they play on {size} connected regions."
                continue
            count, zone = min((sum(sizes[region] for region in zone), zone) for zone in zones[size])
            if count < (needed := cities_needed(seats, edition.ends_at[seats])):
                named = listing([quoted(region) for region in zone])
                yield f"{where.format('cities')}: the zone {named} has {count}, and needs {needed} to finish."


def cities_needed(seats: int, target: int) -> int:
    """Enough that the spaces cannot all fill up while everyone is still short of the target."""
    return max(target, seats * (target - 1) // len(SPACE_COSTS) + 1)

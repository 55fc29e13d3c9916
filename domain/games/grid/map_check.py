"""What can be wrong with a map of the right form. Faults are found lazily, so a caller may stop at the first."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Final

from domain.games.grid.board import Link, pieces
from domain.games.grid.editions import EDITIONS, SPACE_COSTS, Edition
from domain.games.grid.map_format import hint, quoted
from domain.games.grid.map_types import Layout, MapRules, by_seats
from domain.games.grid.rule_check import faults_in_rules
from domain.games.grid.words import listing

_HIGHEST_COST: Final = 1000
# Of a region that is marked `split`.
_MOST_PARTS: Final = 4
Pairs = list[tuple[str, str]]


def faults_in(board: Layout, editions: Mapping[str, MapRules]) -> Iterator[str]:
    """`editions` has the special rules of each edition that is to play the map."""
    yield from _duplicates("Region", [region.id for region in board.regions])
    yield from _duplicates("City", [city.id for city in board.cities])
    yield from _drawing_faults(board)
    yield from _edition_faults(board, editions)
    home = {city.id: city.region for city in board.cities}
    yield from _link_faults(board.links, home)
    links = [(link.a, link.b) for link in board.links if link.a in home and link.b in home]
    yield from _region_faults(board)
    # With a cap on routes, any city can be reached without a link.
    if not editions or any(rules.route_cap is None for rules in editions.values()):
        yield from _network_faults(board, links)
    for id, rules in editions.items():
        if id in EDITIONS:
            yield from _zone_faults(board, links, EDITIONS[id], rules)


def _duplicates(kind: str, ids: list[str]) -> Iterator[str]:
    for id, count in Counter(ids).items():
        if count > 1:
            yield f"{kind} {quoted(id)} is a duplicate: an earlier {kind.lower()} has that id."


def _drawing_faults(board: Layout) -> Iterator[str]:
    points = [(f"City {quoted(city.id)}", city.x, city.y) for city in board.cities]
    points += [(f"Outline point {number}", x, y) for number, (x, y) in enumerate(board.outline, start=1)]
    points += [('A point of "more_outlines"', x, y) for outline in board.more_outlines for x, y in outline]
    for where, x, y in points:
        for axis, at, extent in (("x", x, board.width), ("y", y, board.height)):
            if not 0 <= at <= extent:
                yield f"{where} lies outside the drawing: {axis} is {at}, not 0 to {extent}."


def _edition_faults(board: Layout, editions: Mapping[str, MapRules]) -> Iterator[str]:
    if not editions:
        yield "The map names no edition. Add a table such as [editions.solus]."
    for id, rules in editions.items():
        if id in EDITIONS:
            yield from (
                f"Edition {quoted(id)}: {fault}" for fault in faults_in_rules(board, EDITIONS[id], rules)
            )
        else:
            yield f"Edition {quoted(id)} is unknown. The editions are {listing(list(EDITIONS))}."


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


def _region_faults(board: Layout) -> Iterator[str]:
    regions = dict.fromkeys(region.id for region in board.regions)
    for city in board.cities:
        if city.region not in regions:
            yield f"City {quoted(city.id)} is in the unknown region {quoted(city.region)}.{hint(city.region, regions)}"
        if list(city.open) != sorted(city.open) or not city.open[-1]:
            yield f'City {quoted(city.id)}: "open" must never fall, and must end above 0.'
    for region in regions:
        islands = {city.island for city in board.cities if city.region == region}
        if not islands:
            yield f"Region {quoted(region)} has no city."
        elif len(islands) > 1:
            yield f"Region {quoted(region)} lies on more than one island."


def _network_faults(board: Layout, links: Pairs) -> Iterator[str]:
    for region in board.regions:
        parts = list(_cut_off([city.id for city in board.cities if city.region == region.id], links))
        if region.split and len(parts) >= _MOST_PARTS:
            yield f"Region {quoted(region.id)} is in {len(parts) + 1} parts, and may have {_MOST_PARTS}."
        # No route leaves the zone, so a region cannot count on its neighbours to join it up.
        for part in () if region.split else parts:
            yield f"Region {quoted(region.id)} is split: no link inside it joins {part} to the rest of it."
    island_of = {city.id: city.island for city in board.cities}
    for a, b in links:
        if island_of[a] != island_of[b]:
            yield f"The link from {quoted(a)} to {quoted(b)} joins two islands."
    for island in dict.fromkeys(island_of.values()):
        whole = f"Island {quoted(island)}" if island else "The map"
        for part in _cut_off([city for city in island_of if island_of[city] == island], links):
            yield f"{whole} is disconnected: no link joins {part} to the rest of it."


def _cut_off(cities: Collection[str], links: Pairs) -> Iterator[str]:
    for piece in sorted(pieces(cities, links), key=len, reverse=True)[1:]:
        yield listing([quoted(city) for city in piece])


def _zone_faults(board: Layout, links: Pairs, edition: Edition, rules: MapRules) -> Iterator[str]:
    sizes, targets = (
        by_seats(rules.regions_in_play, edition.regions),
        by_seats(rules.ends_at, edition.ends_at),
    )
    zones = {size: board.zones(size, rules) for size in dict.fromkeys(sizes.values()) if size}
    if rules.route_cap is None and any(region.split for region in board.regions):
        yield from _stranding_zones(board, links, [zone for some in zones.values() for zone in some])
    cities, spaces = Counter(city.region for city in board.cities), Counter[str]()
    for city in board.cities:
        spaces[city.region] += len(city.spaces[: city.open[-1]])
    starts = {city.region for city in board.cities if city.start}
    for seats, size in sizes.items():
        where, target = f"Too few {{}} for {seats} seats of {quoted(edition.id)}", targets[seats]
        if not zones.get(size):
            yield f"{where.format('regions')}: they play on {size} connected regions."
            continue
        # On islands a small zone lowers the target.
        needed = cities_needed(seats, target) if rules.module != "uk-ireland" else 1
        count, zone = _smallest(zones[size], cities)
        room, tightest = _smallest(zones[size], spaces)
        if count < needed:
            yield f"{where.format('cities')}: the zone {zone} has {count}, and needs {needed} to finish."
        elif room <= (full := seats * (target - 1)):
            yield f"{where.format('spaces')}: the zone {tightest} has {room}, and needs {full + 1} to finish."
        if starts and (barren := next((zone for zone in zones[size] if starts.isdisjoint(zone)), None)):
            yield f"{where.format('start cities')}: the zone {_named(barren)} has none."


def _smallest(zones: list[tuple[str, ...]], sizes: Mapping[str, int]) -> tuple[int, str]:
    count, zone = min((sum(sizes[region] for region in zone), zone) for zone in zones)
    return count, _named(zone)


def _named(zone: tuple[str, ...]) -> str:
    return listing([quoted(region) for region in zone])


def _stranding_zones(board: Layout, links: Pairs, zones: list[tuple[str, ...]]) -> Iterator[str]:
    """Each connected part of a region is taken as one node, since there can be thousands of zones."""
    cities = {city.id: city for city in board.cities}
    inner = [(a, b) for a, b in links if cities[a].region == cities[b].region]
    part_of = {city: part[0] for part in pieces(cities, inner) for city in part}
    borders, parts = {(part_of[a], part_of[b]) for a, b in links}, sorted(set(part_of.values()))
    for zone in zones:
        inside = [part for part in parts if cities[part].region in zone]
        if len(pieces(inside, borders)) > len({cities[part].island for part in inside}):
            yield f'The zone {_named(zone)} is not connected. Add a link, or list it in "barred_zones".'


def cities_needed(seats: int, target: int) -> int:
    """Enough that the spaces cannot all fill up while everyone is still short of the target."""
    return max(target, seats * (target - 1) // len(SPACE_COSTS) + 1)

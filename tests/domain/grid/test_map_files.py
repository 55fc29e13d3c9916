"""The boards and plant cards as data: their counts, their geometry and their balance."""

import tomllib
from collections import Counter
from itertools import combinations, pairwise
from math import dist, hypot
from pathlib import Path
from statistics import median

import pytest

DATA = Path(__file__).parents[3] / "domain" / "games" / "grid"
MAPS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(DATA.glob("maps/**/*.toml"))}
PLANTS = tomllib.loads((DATA / "plants.toml").read_text("utf-8"))["plants"]
GALAXY = MAPS["galaxy"]

# How a client draws a board, in the map's own units.
CITY_RADIUS = 20
COST_RADIUS = 11
LETTER_WIDTH = 8.3
NAME_HEIGHT = 16
NAME_RISE = 30  # From a city's centre to the middle of a name above or below it.
NAME_INDENT = 24  # From a city's centre to the near end of a name beside it.

every_map = pytest.mark.parametrize("board", MAPS.values(), ids=MAPS)
every_deck = pytest.mark.parametrize("deck", ["base", "hydro-geothermal", "power-grid"])


def places(board):
    return {city["id"]: (city["x"], city["y"]) for city in board["cities"]}


def regions_by_city(board):
    return {city["id"]: city["region"] for city in board["cities"]}


def lines(board):
    at = places(board)
    return {(a, b): (at[a], at[b]) for a, b, _ in board["links"]}


def name_box(city):
    half = len(city["name"]) * LETTER_WIDTH / 2
    dx, dy = {
        "below": (0, NAME_RISE),
        "above": (0, -NAME_RISE),
        "left": (-NAME_INDENT - half, 0),
        "right": (NAME_INDENT + half, 0),
    }[city.get("label", "below")]
    return city["x"] + dx, city["y"] + dy, half, NAME_HEIGHT / 2, 0


def has_costs(board):
    return any(cost for _, _, cost in board["links"])


def marks(board):
    """Every disc and name as a rounded box: centre x and y, half width, half height, radius."""
    found = {("city", city): (x, y, 0, 0, CITY_RADIUS) for city, (x, y) in places(board).items()}
    found |= {("name", city["id"]): name_box(city) for city in board["cities"]}
    for link, ((ax, ay), (bx, by)) in lines(board).items() if has_costs(board) else ():
        found["cost", link] = ((ax + bx) / 2, (ay + by) / 2, 0, 0, COST_RADIUS)
    return found


def overlap(one, other):
    gap_x = max(abs(one[0] - other[0]) - one[2] - other[2], 0)
    gap_y = max(abs(one[1] - other[1]) - one[3] - other[3], 0)
    return hypot(gap_x, gap_y) <= one[4] + other[4]


def side(a, b, point):
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


def cross(one, other):
    (a, b), (c, d) = one, other
    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def runs_through(line, mark):
    (ax, ay), (bx, by) = line
    x, y, half_width, half_height, radius = mark
    dx, dy = bx - ax, by - ay
    if radius:
        along = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0), 1)
        return dist((x, y), (ax + along * dx, ay + along * dy)) <= radius
    # A line misses a box exactly when the x axis, the y axis or its own normal separates them.
    return (
        abs((ax + bx) / 2 - x) <= abs(dx) / 2 + half_width
        and abs((ay + by) / 2 - y) <= abs(dy) / 2 + half_height
        and abs(side(*line, (x, y))) <= half_width * abs(dy) + half_height * abs(dx)
    )


def joining_cost(nodes, links):
    """The cheapest way to join all the nodes by links among them, or None if there is none."""
    groups = {node: {node} for node in nodes}
    total = 0
    for a, b, cost in sorted(links, key=lambda link: link[2]):
        if a in groups and b in groups and b not in groups[a]:
            merged = groups[a] | groups[b]
            groups |= dict.fromkeys(merged, merged)
            total += cost
    return total if all(len(group) == len(groups) for group in groups.values()) else None


def zones(board, sizes=(3, 4, 5)):
    """The cities of each connected group of regions."""
    region = regions_by_city(board)
    borders = {(region[a], region[b], 0) for a, b, _ in board["links"]}
    return [
        {city for city in region if region[city] in group}
        for size in sizes
        for group in combinations([entry["id"] for entry in board["regions"]], size)
        if joining_cost(group, borders) is not None
    ]


def galaxy_lanes(*, uncharted):
    """Lengths and costs, shortest first, of the lanes that do or do not touch the Uncharted Regions."""
    at, region = places(GALAXY), regions_by_city(GALAXY)
    return sorted(
        (dist(at[a], at[b]), cost)
        for a, b, cost in GALAXY["links"]
        if ("uncharted" in (region[a], region[b])) == uncharted
    )


def cards(deck):
    return sorted((plant for plant in PLANTS if deck in plant["decks"]), key=lambda plant: plant["number"])


@pytest.mark.parametrize(
    ("name", "regions", "links", "total_cost"),
    [
        ("germany", 6, 83, 998),
        ("germany-original", 6, 83, 992),
        ("usa", 6, 86, 877),
        ("usa-original", 6, 87, 907),
        ("galaxy", 7, 99, 1049),
    ],
)
def test_a_board_has_its_regions_of_seven_and_its_links(name, regions, links, total_cost):
    board = MAPS[name]
    assert len(board["regions"]) == regions
    assert len(board["cities"]) == 7 * regions
    assert Counter(regions_by_city(board).values()) == {region["id"]: 7 for region in board["regions"]}
    assert len(board["links"]) == len({frozenset(link[:2]) for link in board["links"]}) == links
    assert sum(cost for _, _, cost in board["links"]) == total_cost


def test_an_edition_has_one_board_for_each_map_id():
    played = Counter((edition, board["id"]) for board in MAPS.values() for edition in board["editions"])
    assert set(played.values()) == {1}


@pytest.mark.parametrize("name", ["germany", "germany-original", "usa", "usa-original", "galaxy"])
def test_every_region_and_every_zone_is_one_network(name):
    board = MAPS[name]
    split = [zone for zone in zones(board, (1, 3, 4, 5)) if joining_cost(zone, board["links"]) is None]
    assert split == []


@every_map
def test_no_city_name_or_cost_overlaps_another(board):
    pairs = combinations(marks(board).items(), 2)
    assert [(a, b) for (a, one), (b, other) in pairs if overlap(one, other)] == []


@every_map
def test_a_link_touches_only_its_own_cities_and_cost(board):
    drawn = marks(board)
    for (a, b), line in lines(board).items():
        touched = {key for key, mark in drawn.items() if runs_through(line, mark)}
        assert touched - {("cost", (a, b))} == {("city", a), ("city", b)}


@every_map
def test_links_do_not_cross(board):
    pairs = combinations(lines(board).items(), 2)
    assert [(a, b) for (a, one), (b, other) in pairs if cross(one, other)] == []


@every_map
def test_everything_lies_inside_the_drawing_space(board):
    corners = {("outline", x, y): (x, y, 0, 0, 0) for x, y in board.get("outline", [])}
    for key, (x, y, half_width, half_height, radius) in (marks(board) | corners).items():
        assert half_width + radius <= min(x, board["width"] - x), key
        assert half_height + radius <= min(y, board["height"] - y), key


@pytest.mark.parametrize("name", [name for name in MAPS if name != "galaxy"])
def test_a_country_outline_surrounds_its_cities(name):
    outlines = [MAPS[name]["outline"], *MAPS[name].get("more_outlines", [])]
    border = [edge for outline in outlines for edge in pairwise([*outline, outline[0]])]
    for city, (x, y) in places(MAPS[name]).items():
        # The half unit keeps the ray off the outline's corners.
        ray = (x, y + 0.5), (-1, y + 0.5)
        assert sum(cross(ray, edge) for edge in border) % 2 == 1, city
        assert not any(runs_through(edge, (x, y, 0, 0, CITY_RADIUS)) for edge in border), city


@pytest.mark.parametrize("uncharted", [False, True])
def test_galaxy_costs_grow_with_distance(uncharted):
    costs = [cost for _, cost in galaxy_lanes(uncharted=uncharted)]
    assert costs == sorted(costs)
    assert costs[-1] >= 2 * costs[0]


def test_an_uncharted_lane_costs_more_than_any_other_that_is_no_longer():
    charted = galaxy_lanes(uncharted=False)
    for length, cost in galaxy_lanes(uncharted=True):
        assert cost > max(other for shorter, other in charted if shorter <= length)


def test_galaxy_zones_cost_about_as_much_to_join_as_german_ones():
    def cost_per_link(board):
        return [joining_cost(zone, board["links"]) / (len(zone) - 1) for zone in zones(board)]

    galaxy, germany = cost_per_link(GALAXY), cost_per_link(MAPS["germany"])
    assert 0.9 * min(germany) <= min(galaxy)
    assert max(galaxy) <= 1.1 * max(germany)
    assert 9 <= median(cost for _, _, cost in GALAXY["links"]) <= 12


def test_no_galaxy_zone_hangs_on_a_single_world():
    for zone in zones(GALAXY):
        links = [link for link in GALAXY["links"] if link[0] in zone and link[1] in zone]
        assert [world for world in zone if joining_cost(zone - {world}, links) is None] == []


@every_deck
def test_a_deck_holds_42_plants_with_their_own_numbers_names_and_stories(deck):
    absent = 47 if deck == "power-grid" else 39
    numbers = [number for number in (*range(3, 41), 42, 44, 46, 47, 50) if number != absent]
    assert [plant["number"] for plant in cards(deck)] == numbers
    assert len({plant["name"] for plant in cards(deck)}) == 42
    assert len({plant["story"] for plant in cards(deck)}) == 42
    assert [plant["number"] for plant in cards(deck) if ". " not in plant["story"]] == []


def test_only_renewable_and_fusion_plants_burn_nothing():
    for plant in PLANTS:
        assert (plant["demand"] == 0) == (plant["fuel"] in ("renewable", "fusion")), plant["name"]


@every_deck
def test_newer_plants_of_a_fuel_are_more_efficient(deck):
    for older, newer in combinations(cards(deck), 2):
        if older["fuel"] == newer["fuel"]:
            assert 0 < older["efficiency"] < newer["efficiency"] < 100, (older["name"], newer["name"])

"""What never changes in a game: all that a client needs to draw it and a bot to reason about it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import attrgetter

from attrs import asdict, fields_dict

from domain.evolving import frozen
from domain.games.grid.atlas import maps_of
from domain.games.grid.board import Board, Link, board_of
from domain.games.grid.editions import (
    LAST_ROUND,
    MOST_DISTRICTS,
    SPACE_COSTS,
    STARTING_MONEY,
    Edition,
    Labels,
)
from domain.games.grid.fuel import ALL_FUEL, KINDS, TRACKS, Fuel
from domain.games.grid.map_types import City, Map, MapRules, Region
from domain.games.grid.options import Rules, Variant, rules_of
from domain.games.grid.plants import Plant, deck_of
from domain.games.grid.state import Grid


@frozen
class Tables:
    """The rulebook's tables for one number of seats."""

    seats: int
    starting_money: int
    income: tuple[int, ...]
    """By districts powered, from 0. More than the last pays as the last."""
    resupply: tuple[Fuel, ...]
    """For Stages 1, 2 and 3."""
    fuel_slots: Mapping[str, tuple[int, ...]]
    """The price of each market slot, cheapest first. Units fill the dear end."""
    fuel_total: Fuel
    space_costs: tuple[int, ...]
    regions: int
    stage2_at: int
    ends_at: int
    plant_limit: int
    most_districts: int
    last_round: int
    rebate: bool
    consortium: bool


@frozen
class ZoneRegion(Region):
    in_zone: bool


@frozen(kw_only=True)
class ZoneCity(City):
    in_zone: bool


@frozen
class ZoneLink(Link):
    in_zone: bool
    """No route uses a link with an end outside the zone."""


@frozen
class Drawing:
    id: str
    name: str
    about: str
    width: int
    height: int
    outline: tuple[tuple[int, ...], ...]
    """A border to draw, as [x, y] points. It may be empty."""
    rules: MapRules


@frozen
class GridContent:
    """One game's. Until it starts, a random zone and random costs are not yet drawn."""

    variant: Variant
    labels: Labels
    map: Drawing
    regions: tuple[ZoneRegion, ...]
    cities: tuple[ZoneCity, ...]
    links: tuple[ZoneLink, ...]
    plants: tuple[Plant, ...]
    tables: Tables


@frozen
class CatalogueMap(Drawing):
    edition: str
    stand_in: bool
    """True where the published game's own is not known and this one is ours."""
    regions: tuple[Region, ...]
    cities: tuple[City, ...]
    links: tuple[Link, ...]
    zones: tuple[tuple[str, ...], ...]
    """Every legal `regions` option. The tables give the size for each number of seats."""


@frozen
class CatalogueDeck:
    id: str
    name: str
    stand_in: bool
    plants: tuple[Plant, ...]


@frozen
class CatalogueEdition:
    id: str
    name: str
    labels: Labels
    tables: tuple[Tables, ...]


@frozen
class GridCatalogue:
    editions: tuple[CatalogueEdition, ...]
    maps: tuple[CatalogueMap, ...]
    decks: tuple[CatalogueDeck, ...]


_CITY_FIELDS = attrgetter(*fields_dict(City))
_DECK_NAMES = {"base": "Base set", "hydro-geothermal": "Hydro & Geothermal", "power-grid": "Power Grid"}
_STAND_INS = ("base", "hydro-geothermal")


def content_of(game: Grid) -> GridContent:
    rules, zone = game.rules, game.board.neighbours
    regions = {city.region for city in rules.map.cities if city.id in zone}
    return GridContent(
        variant=rules.variant,
        labels=rules.labels,
        map=_drawing(rules.map),
        regions=tuple(
            ZoneRegion(region.id, region.name, region.id in regions) for region in rules.map.regions
        ),
        cities=tuple(ZoneCity(**asdict(city), in_zone=city.id in zone) for city in rules.map.cities),
        links=tuple(
            ZoneLink(link.a, link.b, link.cost, link.a in zone and link.b in zone)
            for link in game.board.links
        ),
        plants=tuple(rules.plants.values()),
        tables=_tables(rules.edition, rules.variant.seats),
    )


def rules_and_board(content: GridContent) -> tuple[Rules, Board]:
    """The reverse of `content_of`, for bots and previews. The map's links have this game's costs."""
    return _rebuilt(content.variant, content.map, content.regions, content.cities, content.links)


@lru_cache(maxsize=128)
def _rebuilt(
    variant: Variant,
    drawing: Drawing,
    regions: tuple[ZoneRegion, ...],
    cities: tuple[ZoneCity, ...],
    links: tuple[ZoneLink, ...],
) -> tuple[Rules, Board]:
    board = Map(
        **asdict(drawing, recurse=False),
        regions=tuple(Region(region.id, region.name) for region in regions),
        cities=tuple(City(*_CITY_FIELDS(city)) for city in cities),
        links=tuple(Link(link.a, link.b, link.cost) for link in links),
    )
    return rules_of(variant, board), board_of(tuple(city.id for city in cities if city.in_zone), board.links)


def catalogue_of(editions: Sequence[Edition], decks: Sequence[str]) -> GridCatalogue:
    return GridCatalogue(
        editions=tuple(
            CatalogueEdition(
                each.id, each.name, each.labels, tuple(_tables(each, seats) for seats in each.regions)
            )
            for each in editions
        ),
        maps=tuple(_listed(board, each) for each in editions for board in maps_of(each.id).values()),
        decks=tuple(
            CatalogueDeck(deck, _DECK_NAMES[deck], deck in _STAND_INS, tuple(deck_of(deck).values()))
            for deck in decks
        ),
    )


def _drawing(board: Map) -> Drawing:
    return Drawing(board.id, board.name, board.about, board.width, board.height, board.outline, board.rules)


def _listed(board: Map, edition: Edition) -> CatalogueMap:
    return CatalogueMap(
        **asdict(_drawing(board), recurse=False),
        edition=edition.id,
        stand_in=board.stand_in,
        regions=board.regions,
        cities=board.cities,
        links=board.links,
        zones=tuple(zone for size in sorted(set(edition.regions.values())) for zone in board.zones(size)),
    )


def _tables(edition: Edition, seats: int) -> Tables:
    return Tables(
        seats=seats,
        starting_money=STARTING_MONEY,
        income=edition.income,
        resupply=edition.resupply[seats],
        fuel_slots={kind: TRACKS[kind][::-1] for kind in KINDS},
        fuel_total=ALL_FUEL,
        space_costs=SPACE_COSTS,
        regions=edition.regions[seats],
        stage2_at=edition.stage2_at[seats],
        ends_at=edition.ends_at[seats],
        plant_limit=edition.plant_limit[seats],
        most_districts=MOST_DISTRICTS,
        last_round=LAST_ROUND,
        rebate=edition.rebate,
        consortium=edition.consortium and seats == 2,
    )

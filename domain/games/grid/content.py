"""What never changes in a game: all that a client needs to draw it and a bot to reason about it."""

from collections.abc import Mapping
from functools import cache, lru_cache
from operator import attrgetter
from typing import Annotated

from attrs import asdict, fields_dict

from domain.evolving import evolve, frozen
from domain.games.grid.atlas import maps_of
from domain.games.grid.board import Board, Link, board_of
from domain.games.grid.editions import (
    EDITIONS,
    LAST_ROUND,
    MOST_DISTRICTS,
    SPACE_COSTS,
    STARTING_MONEY,
    Edition,
    Labels,
)
from domain.games.grid.fuel import ALL_FUEL, KINDS, TRACKS, Fuel, Kind
from domain.games.grid.lookup import rules_of
from domain.games.grid.map_types import City, Map, MapRules, Region, by_seats
from domain.games.grid.plants import Plant, deck_of
from domain.games.grid.state import Grid
from domain.games.grid.variant import Rules, Variant
from domain.shapes import OnlyIfSet, Recurring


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
    """Above `most_districts` on a map where districts never start Stage 2."""
    ends_at: int
    plant_limit: int
    most_districts: int
    last_round: int
    rebate: bool
    consortium: bool
    north_slots: Annotated[Mapping[str, tuple[int, ...]] | None, OnlyIfSet()] = None
    """As `fuel_slots`, for a map's northern market."""
    north_resupply: Annotated[tuple[Fuel, ...], OnlyIfSet()] = ()
    mine_slots: Annotated[tuple[int, ...], OnlyIfSet()] = ()
    """The price of each slot of a map's mine market, cheapest first. Tokens fill the cheap end last."""


# Each preview and each bot's move hashes a game's content, so its parts keep their hashes.
@frozen(kw_only=True, cache_hash=True)
class ZoneRegion(Region):
    in_zone: bool


@frozen(kw_only=True, cache_hash=True)
class ZoneCity(City):
    in_zone: bool


@frozen(cache_hash=True)
class ZoneLink(Link):
    in_zone: bool
    """No route uses a link with an end outside the zone."""


@frozen(cache_hash=True)
class Drawing:
    id: str
    name: str
    about: str
    width: int
    height: int
    outline: tuple[tuple[int, ...], ...]
    """A border to draw, as [x, y] points. It may be empty."""
    rules: MapRules
    more_outlines: Annotated[tuple[tuple[tuple[int, ...], ...], ...], OnlyIfSet()] = ()
    """The borders of further islands."""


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


@frozen(kw_only=True)
class CatalogueMap(Drawing):
    edition: str
    stand_in: bool
    """True where the published game's own is not known and this one is ours."""
    regions: tuple[Region, ...]
    cities: tuple[City, ...]
    links: tuple[Link, ...]
    zones: tuple[tuple[str, ...], ...]
    """Every legal `regions` option. The tables, or `rules.regions_in_play`, give the size for each number of seats."""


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
class GridCatalogue(Recurring):
    editions: tuple[CatalogueEdition, ...]
    maps: tuple[CatalogueMap, ...]
    decks: tuple[CatalogueDeck, ...]


_REGION_FIELDS = attrgetter(*fields_dict(Region))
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
            ZoneRegion(**asdict(region, recurse=False), in_zone=region.id in regions)
            for region in rules.map.regions
        ),
        cities=tuple(
            ZoneCity(**asdict(city, recurse=False), in_zone=city.id in zone) for city in rules.map.cities
        ),
        links=tuple(
            ZoneLink(link.a, link.b, link.cost, link.a in zone and link.b in zone)
            for link in game.board.links
        ),
        plants=tuple(rules.plants.values()),
        tables=_map_tables(rules),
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
        regions=tuple(Region(*_REGION_FIELDS(region)) for region in regions),
        cities=tuple(City(*_CITY_FIELDS(city)) for city in cities),
        links=tuple(Link(link.a, link.b, link.cost) for link in links),
    )
    rules = rules_of(variant, board).in_zone(tuple(sorted(region.id for region in regions if region.in_zone)))
    return rules, board_of(tuple(city.id for city in cities if city.in_zone), board.links, rules.fees)


@cache
def catalogue_of(*edition_ids: str) -> GridCatalogue:
    """These editions must share their decks."""
    editions = [EDITIONS[id] for id in edition_ids]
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
            for deck in editions[0].decks
        ),
    )


def _drawing(board: Map) -> Drawing:
    return Drawing(
        board.id,
        board.name,
        board.about,
        board.width,
        board.height,
        board.outline,
        board.rules,
        board.more_outlines,
    )


def _listed(board: Map, edition: Edition) -> CatalogueMap:
    sizes = sorted(set(by_seats(board.rules.regions_in_play, edition.regions).values()))
    return CatalogueMap(
        **asdict(_drawing(board), recurse=False),
        edition=edition.id,
        stand_in=board.stand_in,
        regions=board.regions,
        cities=board.cities,
        links=board.links,
        zones=tuple(zone for size in sizes for zone in board.zones(size, board.rules)),
    )


def _tables(edition: Edition, seats: int) -> Tables:
    return Tables(
        seats=seats,
        starting_money=STARTING_MONEY,
        income=edition.income,
        resupply=edition.resupply[seats],
        fuel_slots=_slots(TRACKS),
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


def _map_tables(rules: Rules) -> Tables:
    return evolve(
        _tables(rules.edition, rules.variant.seats),
        resupply=rules.fuel.resupply,
        fuel_slots=_slots(rules.fuel.tracks),
        fuel_total=rules.fuel_total,
        regions=rules.regions,
        stage2_at=rules.stage2_at,
        ends_at=rules.ends_at,
        rebate=rules.rebate,
        north_slots=_slots(rules.north.tracks) if rules.north else None,
        north_resupply=rules.north.resupply if rules.north else (),
        mine_slots=rules.hooks.mine_prices,
    )


def _slots(tracks: Mapping[Kind, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    return {kind: tracks[kind][::-1] for kind in KINDS}

"""What a map is made of. The same types and limits hold for a map file and for the map that a game keeps."""

from collections.abc import Mapping
from itertools import combinations
from typing import Annotated, Literal

from attrs import evolve, fields

from domain.evolving import frozen
from domain.games.grid.board import Link, pieces
from domain.games.grid.fuel import KINDS, TRACKS, Fuel, Kind
from domain.games.grid.plants import PlantChange
from domain.shapes import PLAIN_TEXT, Between, Matching, OnlyIfSet, Sparse

_NOT_BLANK = Matching(r".*\S.*", "more than spaces")
Id = Annotated[str, Matching("[a-z0-9_-]{1,60}", "an id of 1 to 60 characters from a-z, 0-9, - and _")]
Name = Annotated[str, Between(1, 60), PLAIN_TEXT, _NOT_BLANK]
Extent = Annotated[int, Between(1, 100_000)]
Point = Annotated[tuple[int, ...], Between(2, 2)]
Amount = Annotated[int, Between(0, 1000)]
Small = Annotated[int, Between(0, 100)]
BySeats = Annotated[tuple[Small, ...], Between(5, 5)]
Plants = Annotated[tuple[Small, ...], Between(0, 50)]
PlantChanges = Annotated[tuple[PlantChange, ...], Between(0, 50), OnlyIfSet()]
Track = Annotated[tuple[Small, ...], Between(0, 50)]
Switch = Annotated[bool, OnlyIfSet()]
# By seats, then by Stage: coal, oil, biomass and uranium.
Resupply = Annotated[
    tuple[Annotated[tuple[Annotated[tuple[Small, ...], Between(4, 4)], ...], Between(3, 3)], ...],
    Between(5, 5),
]
Module = Literal[
    "australia",
    "baden-wuerttemberg",
    "benelux",
    "central-europe",
    "china",
    "europe",
    "india",
    "japan",
    "korea",
    "manhattan",
    "middle-east",
    "quebec",
    "russia",
    "south-africa",
    "spain-portugal",
    "uk-ireland",
]


@frozen
class Region:
    id: Id
    name: Name
    no_uranium: Switch = False
    """Only a company with a district in a region without this mark may bid on a uranium plant."""
    plants: PlantChanges = ()
    """Cards that replace those of the same numbers while the region is in the zone."""
    split: Switch = False
    """Its cities are joined to each other only through other regions."""


@frozen
class City:
    id: Id
    name: Name
    region: Id
    x: int
    y: int
    label: Literal["below", "above", "left", "right"] = "below"
    """The side on which the name has room."""
    spaces: Annotated[tuple[Amount, ...], Between(1, 3), OnlyIfSet()] = (10, 15, 20)
    """The cost of each space. Left out, 10, 15 and 20."""
    open: Annotated[tuple[Annotated[int, Between(0, 3)], ...], Between(3, 3), OnlyIfSet()] = (1, 2, 3)
    """How many spaces are open in each Stage. Left out, 1, 2 and 3."""
    entry: Annotated[Amount, OnlyIfSet()] = 0
    """Paid by every route that enters the city, whether it ends there or not."""
    transit: Annotated[Amount, OnlyIfSet()] = 0
    """Paid by every route that passes through the city."""
    island: Annotated[Id | None, OnlyIfSet()] = None
    """No link joins two islands."""
    start: Switch = False
    """A first district, or a free jump, must be in such a city."""
    foreign: Switch = False
    """It cannot hold a first district."""
    biomass_discount: Annotated[Amount, OnlyIfSet()] = 0
    """Taken off each unit of biomass for a company with a district here."""


@frozen
class Tracks(Sparse):
    """The price of each market slot, cheapest first. A fuel that is left out has its usual slots."""

    coal: Track | None = None
    oil: Track | None = None
    biomass: Track | None = None
    uranium: Track | None = None


@frozen
class NorthMarket:
    """A second fuel market. It shares the supply with the first."""

    opening_fuel: Fuel
    prices: Tracks
    resupply: Resupply


@frozen
class DeckRecipe(Sparse):
    """How the market and the deck are dealt. A low plant is one of 15 or less."""

    out: Annotated[tuple[Plants, ...], Between(5, 5)] = ((),) * 5
    """The plants that are not in the game, for 2 to 6 seats."""
    market_size: BySeats = (8,) * 5
    market: Plants = ()
    """In the opening market. Random low plants make up its size."""
    top: Annotated[tuple[Small | Literal["low", "high"], ...], Between(0, 10)] = ()
    """The deck's first cards: a plant's number, or a random plant of that kind."""
    among_next_five: Annotated[tuple[Small, ...], Between(0, 5)] = ()
    """Shuffled into the five cards after `top`."""
    unseen: BySeats = (0,) * 5
    """How many plants of either kind are removed unseen."""
    unseen_low: BySeats = (0,) * 5
    unseen_high: BySeats = (0,) * 5
    never_unseen: Plants = ()
    under_stage3: Annotated[int, Between(0, 10)] = 0
    """How many plants start under the Stage 3 card."""


@frozen
class Note:
    """One special rule, in words."""

    about: Literal["setup", "bidding", "supply", "build", "administration", "ruling"]
    """When the rule matters. A `ruling` says what we chose where the sources differ."""
    text: Annotated[str, Between(1, 500), PLAIN_TEXT, _NOT_BLANK]


@frozen(cache_hash=True)
class MapRules:
    """A map's special rules. A list of five is for 2 to 6 seats, and what is left out is as in the edition."""

    phase_out_plant: Amount | None = None
    """Once a company buys this plant, uranium is never resupplied."""
    coal_storage_price: Amount | None = None
    """With no coal on the market, coal in the supply sells at this price."""
    module: Annotated[Module | None, OnlyIfSet()] = None
    """The rules that are more than numbers, named after the map that brought them."""
    notes: Annotated[tuple[Note, ...], Between(0, 30), OnlyIfSet()] = ()
    regions_in_play: Annotated[BySeats | None, OnlyIfSet()] = None
    barred_zones: Annotated[
        tuple[Annotated[tuple[Id, ...], Between(1, 12)], ...], Between(0, 50), OnlyIfSet()
    ] = ()
    stage2_at: Annotated[BySeats | None, OnlyIfSet()] = None
    ends_at: Annotated[BySeats | None, OnlyIfSet()] = None
    route_cap: Annotated[Amount | None, OnlyIfSet()] = None
    """No route costs more, and any city can be reached at this price. Any regions then make a zone."""
    no_rebate: Switch = False
    no_outgrown_plants: Switch = False
    deck: Annotated[DeckRecipe | None, OnlyIfSet()] = None
    plants: PlantChanges = ()
    """Cards that replace those of the same numbers."""
    opening_fuel: Annotated[Fuel | None, OnlyIfSet()] = None
    fuel_total: Annotated[Fuel | None, OnlyIfSet()] = None
    prices: Annotated[Tracks | None, OnlyIfSet()] = None
    resupply: Annotated[Resupply | None, OnlyIfSet()] = None
    """By seats, then by Stage: coal, oil, biomass and uranium."""
    north: Annotated[NorthMarket | None, OnlyIfSet()] = None

    def overlaid(self, other: "MapRules") -> "MapRules":
        """These rules with each key that `other` sets. The notes of both are kept."""
        given = {
            key.name: value for key in fields(MapRules) if (value := getattr(other, key.name)) != key.default
        }
        return evolve(evolve(self, **given), notes=self.notes + other.notes)


# Games store these types. A new field needs a default that leaves play as it was, and no limit may be tightened.
@frozen(kw_only=True)
class Layout(Sparse):
    """The part of a map that is the same in every edition."""

    id: Id
    name: Name
    about: Annotated[str, Between(1, 500), PLAIN_TEXT, _NOT_BLANK]
    width: Extent
    height: Extent
    # Every zone is listed for clients, and their number grows steeply with the regions.
    regions: Annotated[tuple[Region, ...], Between(0, 12)]
    cities: Annotated[tuple[City, ...], Between(0, 300)]
    links: Annotated[tuple[Link, ...], Between(0, 2000)]
    outline: Annotated[tuple[Point, ...], Between(0, 2000)] = ()
    """A border to draw, as [x, y] points."""
    more_outlines: Annotated[tuple[Annotated[tuple[Point, ...], Between(3, 500)], ...], Between(0, 10)] = ()
    """The borders of further islands."""
    stand_in: bool = False

    def zones(self, size: int, rules: MapRules) -> list[tuple[str, ...]]:
        """Every set of that many regions that can be played on. They must touch, island by island."""
        region_of = {city.id: city.region for city in self.cities}
        borders = {
            (region_of[link.a], region_of[link.b])
            for link in self.links
            if link.a in region_of and link.b in region_of
        }
        island_of = {city.region: city.island for city in self.cities}
        barred = [set(zone) for zone in rules.barred_zones]

        def touch(zone: tuple[str, ...]) -> bool:
            return len(pieces(zone, borders)) == len({island_of.get(region) for region in zone})

        return [
            zone
            for zone in combinations(sorted({region.id for region in self.regions}), size)
            if set(zone) not in barred and (rules.route_cap is not None or touch(zone))
        ]


@frozen(kw_only=True)
class MapFile(Layout):
    rules: MapRules = MapRules()
    """For every edition."""
    editions: Mapping[str, MapRules]

    def rules_by_edition(self) -> dict[str, MapRules]:
        return {edition: self.rules.overlaid(own) for edition, own in self.editions.items()}


@frozen(kw_only=True, cache_hash=True)
class Map(Layout):
    """A map as one edition plays it."""

    rules: MapRules


def by_seats(own: tuple[int, ...] | None, usual: Mapping[int, int]) -> Mapping[int, int]:
    """A map's list of five if it has one, and otherwise the edition's table."""
    return usual if own is None else dict(enumerate(own, start=2))


def tracks_of(prices: Tracks | None) -> dict[Kind, tuple[int, ...]]:
    """Each fuel's slot prices, dearest first."""
    own = {kind: getattr(prices or Tracks(), kind) for kind in KINDS}
    return {kind: TRACKS[kind] if track is None else track[::-1] for kind, track in own.items()}

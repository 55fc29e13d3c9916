"""What a map is made of. The same types and limits hold for a map file and for the map that a game keeps."""

from collections.abc import Mapping
from typing import Annotated, Literal

from domain.evolving import frozen
from domain.games.grid.board import Link, connected_sets
from domain.shapes import PLAIN_TEXT, Between, Matching, Sparse

_NOT_BLANK = Matching(r".*\S.*", "more than spaces")
Id = Annotated[str, Matching("[a-z0-9_-]{1,60}", "an id of 1 to 60 characters from a-z, 0-9, - and _")]
Name = Annotated[str, Between(1, 60), PLAIN_TEXT, _NOT_BLANK]
Extent = Annotated[int, Between(1, 100_000)]
Point = Annotated[tuple[int, ...], Between(2, 2)]
Amount = Annotated[int, Between(0, 1000)]


@frozen
class Region:
    id: Id
    name: Name


@frozen
class City:
    id: Id
    name: Name
    region: Id
    x: int
    y: int
    label: Literal["below", "above", "left", "right"] = "below"
    """The side on which the name has room."""


@frozen
class MapRules:
    """A map's special rules."""

    phase_out_plant: Amount | None = None
    """Once a company buys this plant, uranium is never resupplied."""
    coal_storage_price: Amount | None = None
    """With no coal on the market, coal in the supply sells at this price."""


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
    stand_in: bool = False

    def zones(self, size: int) -> list[tuple[str, ...]]:
        """Every connected set of that many regions."""
        region_of = {city.id: city.region for city in self.cities}
        borders = {(region_of[link.a], region_of[link.b]) for link in self.links}
        return connected_sets((region.id for region in self.regions), borders, size)


@frozen(kw_only=True)
class MapFile(Layout):
    editions: Mapping[str, MapRules]


@frozen(kw_only=True, cache_hash=True)
class Map(Layout):
    """A map as one edition plays it."""

    rules: MapRules

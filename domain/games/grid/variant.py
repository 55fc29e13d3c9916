"""The choices that decide a game's rules, and the tables that follow from them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

from attrs import evolve, field

from domain.evolving import frozen
from domain.games.grid.board import Fees
from domain.games.grid.editions import Edition, Labels
from domain.games.grid.fuel import Fuel, FuelTables
from domain.games.grid.map_types import Map, MapRules
from domain.games.grid.plants import Card, Cards, Plant, PlantChange, cards_of
from domain.shapes import Between, OnlyIfSet

if TYPE_CHECKING:
    from domain.games.grid.hooks import Hooks


@frozen
class Arrangement:
    """Fixes chance, to enter a game played elsewhere or to set a puzzle."""

    order: Annotated[tuple[int, ...], Between(0, 20)]
    """Round 1's turn order, as seats."""
    market: Annotated[tuple[int, ...], Between(0, 100)]
    """The opening plants: eight on most maps."""
    deck: Annotated[tuple[Card, ...], Between(0, 100)]
    """Top first, on most maps ending in "stage3". Plants in neither list are out of the game."""
    reshuffle: Annotated[tuple[int, ...], Between(0, 100)] | None = None
    """The deck after the Stage 3 shuffle. It gives way to chance unless it holds just the deck's cards."""
    later_shuffles: Annotated[
        tuple[Annotated[tuple[int, ...], Between(0, 100)], ...], Between(0, 10), OnlyIfSet()
    ] = ()
    """The deck after each further shuffle, on a map that has them. Each gives way as `reshuffle` does."""
    blocked: Annotated[tuple[Annotated[str, Between(1, 60)], ...] | None, Between(0, 300), OnlyIfSet()] = None
    """The blocked cities, on a map that has them. By default they are drawn."""


@frozen
class Variant:
    """The choices that decide which rules a game follows."""

    edition: str
    map: str
    deck: str
    fast_bid: bool
    seats: int
    rules_version: int
    hidden_money: Annotated[bool, OnlyIfSet()] = False


@frozen(eq=False)
class Rules:
    """A variant on one map, with its tables looked up."""

    variant: Variant
    edition: Edition
    labels: Labels
    map: Map
    special: MapRules
    hooks: "Hooks"
    deck: Cards
    plants: Mapping[int, Plant]
    city_names: Mapping[str, str]
    spaces: tuple[Mapping[str, tuple[int, ...]], ...]
    """For Stages 1, 2 and 3: the cost of each open space, by city."""
    fees: Fees
    fuel: FuelTables
    north: FuelTables | None
    fuel_total: Fuel
    uranium_cities: frozenset[str] | None
    """A company needs a district in one of these to bid on a uranium plant. None if anyone may."""
    regions: int
    market_size: int
    stage2_at: int
    ends_at: int
    plant_limit: int
    rebate: bool
    outgrown_plants_leave: bool
    consortium: bool
    _by_zone: dict[tuple[str, ...], "Rules"] = field(factory=dict, init=False)

    def income(self, powered: int) -> int:
        return self.edition.income[min(powered, len(self.edition.income) - 1)]

    def cards(self, numbers: tuple[int, ...]) -> list[Plant]:
        """The plants with these numbers. Mines are left out."""
        return [plant for number in numbers if not (plant := self.plants[number]).mine]

    def in_zone(self, regions: tuple[str, ...]) -> "Rules":
        """A region can bring its own plants, and a small zone lowers the target."""
        changes = [plant for region in self.map.regions if region.id in regions for plant in region.plants]
        size = sum(city.region in regions for city in self.map.cities)
        if not changes and not 0 < size < self.ends_at:
            return self
        if regions not in self._by_zone:
            deck = deck_for(self.variant, self.special, self.hooks, *changes)
            self._by_zone[regions] = evolve(
                self, deck=deck, plants=deck.plants, ends_at=min(size, self.ends_at)
            )
        return self._by_zone[regions]


def deck_for(variant: Variant, special: MapRules, hooks: "Hooks", *regional: PlantChange) -> Cards:
    out = special.deck.out[variant.seats - 2] if special.deck else ()
    return cards_of(variant.deck, out, (*special.plants, *regional), hooks.mines)

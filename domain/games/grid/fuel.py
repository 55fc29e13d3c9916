"""The four fuels and their price tracks."""

from collections.abc import Iterator, Mapping
from typing import Final, Literal

from domain.evolving import frozen
from domain.shapes import Count, Sparse

Kind = Literal["coal", "oil", "biomass", "uranium"]
Market = Literal["north", "south"]
KINDS: Final[tuple[Kind, ...]] = ("coal", "oil", "biomass", "uranium")


@frozen
class Fuel:
    """Units of each fuel."""

    coal: Count = 0
    oil: Count = 0
    biomass: Count = 0
    uranium: Count = 0

    def __iter__(self) -> Iterator[int]:
        return iter((self.coal, self.oil, self.biomass, self.uranium))

    def __getitem__(self, kind: Kind) -> int:
        units: int = getattr(self, kind)
        return units

    def __add__(self, other: "Fuel") -> "Fuel":
        return Fuel(
            self.coal + other.coal,
            self.oil + other.oil,
            self.biomass + other.biomass,
            self.uranium + other.uranium,
        )

    def __sub__(self, other: "Fuel") -> "Fuel":
        return Fuel(
            self.coal - other.coal,
            self.oil - other.oil,
            self.biomass - other.biomass,
            self.uranium - other.uranium,
        )

    def covers(self, other: "Fuel") -> bool:
        return (
            self.coal >= other.coal
            and self.oil >= other.oil
            and self.biomass >= other.biomass
            and self.uranium >= other.uranium
        )

    def beyond(self, other: "Fuel") -> "Fuel":
        """The part of this fuel that `other` does not cover."""
        return Fuel(
            max(0, self.coal - other.coal),
            max(0, self.oil - other.oil),
            max(0, self.biomass - other.biomass),
            max(0, self.uranium - other.uranium),
        )

    @staticmethod
    def of(kind: Kind, units: int) -> "Fuel":
        return Fuel(**{kind: units})


@frozen
class FuelOrder(Fuel, Sparse):
    """Units of each fuel in a command. A fuel that is left out counts as none."""


NO_FUEL: Final = Fuel()

# Slot prices, dearest first. Tokens fill the dear end: with n for sale, the next costs TRACKS[kind][n - 1].
_COMMON: Final = tuple(price for price in range(8, 0, -1) for _ in range(3))
TRACKS: Final[dict[Kind, tuple[int, ...]]] = {
    "coal": _COMMON,
    "oil": _COMMON,
    "biomass": _COMMON,
    "uranium": (16, 14, 12, 10, 8, 7, 6, 5, 4, 3, 2, 1),
}
# The game has exactly one token for each slot.
ALL_FUEL: Final = Fuel(*(len(TRACKS[kind]) for kind in KINDS))


@frozen(eq=False)
class FuelTables:
    """The figures of one fuel market."""

    tracks: Mapping[Kind, tuple[int, ...]]
    """Dearest first, as in `TRACKS`."""
    opening: Fuel
    resupply: tuple[Fuel, ...]
    """For Stages 1, 2 and 3."""

    @property
    def slots(self) -> Fuel:
        return Fuel(*(len(self.tracks[kind]) for kind in KINDS))

    def prices(self, kind: Kind, on_market: int) -> tuple[int, ...]:
        """The price of each unit for sale, in the order that they sell."""
        return self.tracks[kind][:on_market][::-1]

"""Everything that differs between editions: tables, a few rule switches, and the words used."""

from collections.abc import Mapping
from typing import Final

from domain.evolving import evolve, frozen
from domain.games.grid.fuel import Fuel

STARTING_MONEY: Final = 50
SPACE_COSTS: Final = (10, 15, 20)
MOST_DISTRICTS: Final = 21
MARKET_SIZE: Final = 8
FOR_SALE: Final = 4
# Far above real play, so that a table where nobody builds still ends.
LAST_ROUND: Final = 100

Resupply = Mapping[int, tuple[Fuel, Fuel, Fuel]]


@frozen
class Labels:
    """The edition's words for the things that the API names in Solus Grid's."""

    stage: str
    district: str
    districts: str
    biomass: str
    rebate: str
    company: str
    bidding: str
    supply: str
    build: str
    administration: str


@frozen
class Edition:
    id: str
    name: str
    labels: Labels
    decks: tuple[str, ...]
    income: tuple[int, ...]
    resupply: Resupply
    opening_fuel: Fuel
    regions: Mapping[int, int]
    stage2_at: Mapping[int, int]
    ends_at: Mapping[int, int]
    plant_limit: Mapping[int, int]
    # Plants removed unseen, by seats: (low ones, the others). With a fixed opening all count as others.
    removed: Mapping[int, tuple[int, int]]
    # The market is 3 to 10 with 13 on top of the deck; otherwise it is dealt, and card backs are public.
    fixed_opening: bool
    # Without the token, the lowest plant leaves only after a round in which nobody bought.
    rebate: bool
    outgrown_plants_leave: bool
    bids_in_seat_order: bool
    consortium: bool


def _by_seats(*figures: int) -> dict[int, int]:
    return dict(enumerate(figures, start=2))


# Seats -> Stage 1, 2, 3; Fuel(coal, oil, biomass, uranium).
_RESUPPLY: Final[Resupply] = {
    2: (Fuel(3, 2, 1, 1), Fuel(4, 2, 2, 1), Fuel(3, 4, 3, 1)),
    3: (Fuel(4, 2, 1, 1), Fuel(5, 3, 2, 1), Fuel(3, 4, 3, 1)),
    4: (Fuel(5, 3, 2, 1), Fuel(6, 4, 3, 2), Fuel(4, 5, 4, 2)),
    5: (Fuel(5, 4, 3, 2), Fuel(7, 5, 3, 3), Fuel(5, 6, 5, 2)),
    6: (Fuel(7, 5, 3, 2), Fuel(9, 6, 5, 3), Fuel(6, 7, 6, 3)),
}

RECHARGED: Final = Edition(
    id="recharged",
    name="Power Grid Recharged",
    labels=Labels(
        stage="Step",
        district="city",
        districts="cities",
        biomass="garbage",
        rebate="discount",
        company="player",
        bidding="Auction",
        supply="Resources",
        build="Build",
        administration="Bureaucracy",
    ),
    decks=("power-grid",),
    income=(10, 22, 33, 44, 54, 64, 73, 82, 90, 98, 105, 112, 118, 124, 129, 134, 138, 142, 145, 148, 150),
    resupply=_RESUPPLY,
    opening_fuel=Fuel(24, 18, 9, 2),
    regions=_by_seats(3, 3, 4, 5, 5),
    stage2_at=_by_seats(10, 7, 7, 7, 6),
    ends_at=_by_seats(21, 17, 17, 15, 14),
    plant_limit=_by_seats(4, 3, 3, 3, 3),
    removed={2: (1, 5), 3: (2, 6), 4: (1, 3), 5: (0, 0), 6: (0, 0)},
    fixed_opening=False,
    rebate=True,
    outgrown_plants_leave=False,
    bids_in_seat_order=True,
    consortium=False,
)

ORIGINAL: Final = evolve(
    RECHARGED,
    id="original",
    name="Power Grid",
    opening_fuel=Fuel(24, 18, 6, 2),
    removed={2: (0, 8), 3: (0, 8), 4: (0, 4), 5: (0, 0), 6: (0, 0)},
    fixed_opening=True,
    rebate=False,
    outgrown_plants_leave=True,
)

SOLUS: Final = evolve(
    RECHARGED,
    id="solus",
    name="Solus Grid",
    labels=Labels(
        stage="Stage",
        district="district",
        districts="districts",
        biomass="biomass",
        rebate="rebate",
        company="company",
        bidding="Bidding",
        supply="Supply",
        build="Build",
        administration="Administration",
    ),
    decks=("base", "hydro-geothermal"),
    income=(11, 23, 34, 45, 56, 66, 75, 84, 93, 101, 108, 115, 122, 128, 133, 138, 143, 147, 150, 153, 156),
    resupply={**_RESUPPLY, 6: (Fuel(7, 5, 3, 3), Fuel(9, 6, 5, 3), Fuel(6, 7, 7, 3))},
    stage2_at=_by_seats(7, 7, 7, 7, 6),
    ends_at=_by_seats(18, 17, 17, 15, 14),
    plant_limit=_by_seats(3, 3, 3, 3, 3),
    bids_in_seat_order=False,
    consortium=True,
)

EDITIONS: Final = {edition.id: edition for edition in (SOLUS, ORIGINAL, RECHARGED)}

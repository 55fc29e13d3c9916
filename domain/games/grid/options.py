"""What a host chooses, and the rules that follow from it."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Final, Literal
from weakref import WeakValueDictionary

from attrs import field

from domain.evolving import frozen
from domain.games.grid.atlas import MapIds, installed_map, is_installed, maps_of, shared
from domain.games.grid.editions import EDITIONS, MARKET_SIZE, Edition, Labels
from domain.games.grid.fuel import Fuel
from domain.games.grid.map_check import faults_in
from domain.games.grid.map_types import Map, MapRules
from domain.games.grid.plants import STAGE3, Card, Plant, deck_of
from domain.ruleset import Refusal
from domain.shapes import Between, FilledIn, OneOf, OnlyIfSet

Zone = Annotated[tuple[Annotated[str, Between(1, 60)], ...], Between(0, 20)]
KeptMap = Annotated[Map | None, OnlyIfSet(), FilledIn(is_installed)]
# The first rules version whose games keep their map. Earlier games read the installed file.
_KEEPS_MAP: Final = 2


@frozen
class Arrangement:
    """Fixes chance, to enter a game played elsewhere or to set a puzzle."""

    order: Annotated[tuple[int, ...], Between(0, 20)]
    """Round 1's turn order, as seats."""
    market: Annotated[tuple[int, ...], Between(0, 100)]
    """The eight opening plants."""
    deck: Annotated[tuple[Card, ...], Between(0, 100)]
    """Top first, ending in "stage3". Plants in neither list are out of the game."""
    reshuffle: Annotated[tuple[int, ...], Between(0, 100)] | None = None
    """The deck after the Stage 3 shuffle. It gives way to chance unless it holds just the deck's cards."""


@frozen
class SolusGridOptions:
    map: Annotated[str, OneOf(MapIds(("solus",)), only_requests=True)] = "germany"
    regions: Zone | None = None
    """The zone. By default a random connected one."""
    deck: Literal["base", "hydro-geothermal"] = "base"
    random_costs: bool = True
    """Scales each link to between 50% and 150% of its standard cost."""
    arranged: Annotated[Arrangement | None, OnlyIfSet()] = None
    """Not shown until the game is over."""
    kept_map: KeptMap = field(default=None, converter=shared)
    """The server's copy of the map, from rules version 2. Only the log's first entry has it."""


@frozen
class PowerGridOptions:
    map: Annotated[str, OneOf(MapIds(("original", "recharged")), only_requests=True)] = "germany"
    regions: Zone | None = None
    """The zone. By default a random connected one."""
    edition: Literal["original", "recharged"] = "original"
    fast_bid: bool = False
    """Everyone bids at once and in secret, and the winner pays the second price."""
    arranged: Annotated[Arrangement | None, OnlyIfSet()] = None
    """Not shown until the game is over."""
    kept_map: KeptMap = field(default=None, converter=shared)
    """The server's copy of the map, from rules version 2. Only the log's first entry has it."""


@frozen
class Variant:
    """The choices that decide which rules a game follows."""

    edition: str
    map: str
    deck: str
    fast_bid: bool
    seats: int
    rules_version: int


@frozen(eq=False)
class Rules:
    """A variant on one map, with its tables looked up."""

    variant: Variant
    edition: Edition
    labels: Labels
    map: Map
    special: MapRules
    plants: Mapping[int, Plant]
    city_names: Mapping[str, str]
    resupply: tuple[Fuel, Fuel, Fuel]
    regions: int
    stage2_at: int
    ends_at: int
    plant_limit: int
    consortium: bool

    def income(self, powered: int) -> int:
        return self.edition.income[min(powered, len(self.edition.income) - 1)]

    def cards(self, numbers: tuple[int, ...]) -> list[Plant]:
        return [self.plants[number] for number in numbers]


def map_to_keep(variant: Variant, given: Map | None) -> Map | None:
    """The map for a game's first entry. A given one may come from anyone's record, so it is checked in full."""
    if variant.rules_version < _KEEPS_MAP:
        if given is not None:
            raise Refusal("invalid_map", f"A game of rules version {variant.rules_version} keeps no map.")
        return None
    if given is None:
        return installed_map(variant.edition, variant.map)
    if given.id != variant.map:
        raise Refusal("invalid_map", f'The kept map is "{given.id}", but the `map` option names another.')
    if given == maps_of(variant.edition).get(given.id):
        return given
    if fault := next(faults_in(given, {variant.edition: given.rules}), None):
        raise Refusal("invalid_map", f"The kept map has a fault. {fault}")
    return given


# Weak, so that a map from an imported record is freed with its last game.
_in_use: WeakValueDictionary[tuple[Variant, Map], Rules] = WeakValueDictionary()


def rules_of(variant: Variant, kept: Map | None) -> Rules:
    """Games of one variant on equal maps share the result. With no kept map, the installed one is used."""
    board = kept or installed_map(variant.edition, variant.map)
    return _in_use.get((variant, board)) or _in_use.setdefault((variant, board), _looked_up(variant, board))


def _looked_up(variant: Variant, board: Map) -> Rules:
    edition, seats = EDITIONS[variant.edition], variant.seats
    return Rules(
        variant=variant,
        edition=edition,
        labels=edition.labels,
        map=board,
        special=board.rules,
        plants=deck_of(variant.deck),
        city_names={city.id: city.name for city in board.cities},
        resupply=edition.resupply[seats],
        regions=edition.regions[seats],
        stage2_at=edition.stage2_at[seats],
        ends_at=edition.ends_at[seats],
        plant_limit=edition.plant_limit[seats],
        consortium=edition.consortium and seats == 2,
    )


def require_zone(rules: Rules, regions: tuple[str, ...]) -> None:
    known = [region.id for region in rules.map.regions]
    for region in regions:
        if region not in known:
            detail = f'{rules.map.name} has no region "{region}". Its regions are {", ".join(known)}.'
            raise Refusal("invalid_zone", detail)
    if not len(regions) == len(set(regions)) == rules.regions:
        raise Refusal(
            "invalid_zone", f"{rules.variant.seats} seats play on {rules.regions} different regions."
        )
    if tuple(sorted(regions)) not in rules.map.zones(rules.regions):
        raise Refusal(
            "invalid_zone", f"The regions {', '.join(regions)} are not all connected to each other."
        )


def require_arrangement(rules: Rules, arranged: Arrangement) -> None:
    def impossible(reason: str) -> Refusal:
        return Refusal("invalid_arrangement", reason)

    seats = rules.variant.seats
    if sorted(arranged.order) != list(range(seats)):
        raise impossible(f"The order must name each of the seats 0 to {seats - 1} once.")
    if len(arranged.market) != MARKET_SIZE:
        raise impossible(f"The market opens with {MARKET_SIZE} plants, not {len(arranged.market)}.")
    if arranged.deck[-1:] != (STAGE3,) or STAGE3 in arranged.deck[:-1]:
        raise impossible('The deck must hold "stage3" once, as its last card.')
    for plant, times in Counter((*arranged.market, *arranged.deck[:-1])).items():
        if plant not in rules.plants:
            raise impossible(f"This game's deck has no plant {plant}.")
        if times > 1:
            raise impossible(f"Plant {plant} appears {times} times in the market and the deck.")

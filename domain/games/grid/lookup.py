"""From a variant and a map to the rules of a game, and the checks on what a host asks for."""

from collections import Counter
from typing import Final
from weakref import WeakValueDictionary

from domain.games.grid.atlas import installed_map, maps_of, own_map
from domain.games.grid.board import Fees
from domain.games.grid.editions import EDITIONS, MARKET_SIZE, MOST_DISTRICTS
from domain.games.grid.fuel import ALL_FUEL, Fuel, FuelTables
from domain.games.grid.map_check import faults_in
from domain.games.grid.map_types import Map, NorthMarket, by_seats, tracks_of
from domain.games.grid.plants import STAGE3
from domain.games.grid.special import hooks_of
from domain.games.grid.variant import Arrangement, Rules, Variant, deck_for
from domain.ruleset import Refusal

# The first rules version whose games keep their map. Earlier games read the installed file.
_KEEPS_MAP: Final = 2
# The threshold on a map where districts never start Stage 2.
_OUT_OF_REACH: Final = MOST_DISTRICTS + 1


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
    """Games of one variant on equal maps share the result. With no kept map, the file in maps/ is used."""
    board = kept or own_map(variant.edition, variant.map)
    return _in_use.get((variant, board)) or _in_use.setdefault((variant, board), _looked_up(variant, board))


def _looked_up(variant: Variant, board: Map) -> Rules:
    edition, seats, special = EDITIONS[variant.edition], variant.seats, board.rules
    hooks = hooks_of(special.module)
    deck = deck_for(variant, special, hooks)
    resupply = _rows(special.resupply[seats - 2]) if special.resupply else edition.resupply[seats]
    stage2_at = by_seats(special.stage2_at, edition.stage2_at)[seats]
    barred = {region.id for region in board.regions if region.no_uranium}
    uranium_cities = frozenset(city.id for city in board.cities if city.region not in barred)
    return Rules(
        variant=variant,
        edition=edition,
        labels=edition.labels,
        map=board,
        special=special,
        hooks=hooks,
        deck=deck,
        plants=deck.plants,
        city_names={city.id: city.name for city in board.cities},
        spaces=tuple(
            {city.id: city.spaces[: city.open[stage]] for city in board.cities} for stage in range(3)
        ),
        fees=Fees(
            entry=tuple((city.id, city.entry) for city in board.cities if city.entry),
            transit=tuple((city.id, city.transit) for city in board.cities if city.transit),
            cap=special.route_cap,
        ),
        fuel=FuelTables(tracks_of(special.prices), special.opening_fuel or edition.opening_fuel, resupply),
        north=_north(special.north, seats) if special.north else None,
        fuel_total=special.fuel_total or ALL_FUEL,
        uranium_cities=uranium_cities if barred else None,
        regions=by_seats(special.regions_in_play, edition.regions)[seats],
        market_size=special.deck.market_size[seats - 2] if special.deck else MARKET_SIZE,
        stage2_at=stage2_at if hooks.districts_start_stage2 else _OUT_OF_REACH,
        ends_at=by_seats(special.ends_at, edition.ends_at)[seats],
        plant_limit=edition.plant_limit[seats],
        rebate=edition.rebate and not special.no_rebate,
        outgrown_plants_leave=edition.outgrown_plants_leave and not special.no_outgrown_plants,
        consortium=edition.consortium and seats == 2,
    )


def _rows(table: tuple[tuple[int, ...], ...]) -> tuple[Fuel, ...]:
    return tuple(Fuel(*row) for row in table)


def _north(market: NorthMarket, seats: int) -> FuelTables:
    return FuelTables(tracks_of(market.prices), market.opening_fuel, _rows(market.resupply[seats - 2]))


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
    if set(regions) in map(set, rules.special.barred_zones):
        detail = f"The regions {', '.join(regions)} leave a city with no route, so they are not a zone."
        raise Refusal("invalid_zone", detail)
    if tuple(sorted(regions)) not in rules.map.zones(rules.regions, rules.special):
        raise Refusal(
            "invalid_zone", f"The regions {', '.join(regions)} are not all connected to each other."
        )


def require_arrangement(rules: Rules, arranged: Arrangement) -> None:
    def impossible(reason: str) -> Refusal:
        return Refusal("invalid_arrangement", reason)

    seats = rules.variant.seats
    if sorted(arranged.order) != list(range(seats)):
        raise impossible(f"The order must name each of the seats 0 to {seats - 1} once.")
    if len(arranged.market) != rules.market_size:
        raise impossible(f"The market opens with {rules.market_size} plants, not {len(arranged.market)}.")
    place, cards = rules.hooks.stage3_card, arranged.deck.count(STAGE3)
    if place == "last" and rules.special.deck and rules.special.deck.under_stage3:
        place = "anywhere"
    if place == "none" and cards:
        raise impossible(f'The deck of {rules.map.name} has no "stage3" card.')
    if place == "anywhere" and cards != 1:
        raise impossible('The deck must hold "stage3" once.')
    if place == "last" and (cards != 1 or arranged.deck[-1] != STAGE3):
        raise impossible('The deck must hold "stage3" once, as its last card.')
    if fault := rules.hooks.fault_in_blocked(rules, arranged.blocked):
        raise impossible(fault)
    for plant, times in Counter(
        card for card in (*arranged.market, *arranged.deck) if card != STAGE3
    ).items():
        if plant in rules.hooks.held_plants:
            raise impossible(f"Plant {plant} is set aside at the start, and belongs in neither list.")
        if plant not in rules.plants:
            raise impossible(f"This game's deck has no plant {plant}.")
        if times > 1:
            raise impossible(f"Plant {plant} appears {times} times in the market and the deck.")

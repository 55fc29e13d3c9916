"""What can be wrong with the special rules of a map, for one edition."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from domain.games.grid.editions import MOST_DISTRICTS, Edition
from domain.games.grid.fuel import ALL_FUEL, KINDS, NO_FUEL, Fuel
from domain.games.grid.map_format import hint, quoted
from domain.games.grid.map_types import DeckRecipe, Layout, MapRules, Tracks, tracks_of
from domain.games.grid.plants import HIGHEST_LOW_PLANT, deck_of
from domain.games.grid.special import hooks_of

_MOST_UNITS: Final = 100
_LARGEST_MARKET: Final = 12
# Keys of a city that only one module reads.
_CITY_KEYS: Final = {
    "island": "uk-ireland",
    "start": "japan",
    "foreign": "south-africa",
    "biomass_discount": "central-europe",
}


def faults_in_rules(board: Layout, edition: Edition, rules: MapRules) -> Iterator[str]:
    yield from _module_faults(board, edition, rules)
    yield from _fuel_faults(edition, rules)
    deck = set.intersection(*(set(deck_of(deck)) for deck in edition.decks))
    if rules.phase_out_plant is not None and rules.phase_out_plant not in deck:
        yield f'"phase_out_plant" is {rules.phase_out_plant}, and that plant is not in its deck.'
    for change in (*rules.plants, *(change for region in board.regions for change in region.plants)):
        if change.number not in deck:
            yield f'"plants" replaces plant {change.number}, and that plant is not in its deck.'
        if (change.demand == 0) != (change.fuel in ("renewable", "fusion")):
            yield f'Plant {change.number} must have a "demand" of 0 exactly if it is renewable or fusion.'
        if change.room is not None and not change.demand <= change.room <= 2 * change.demand:
            yield f'Plant {change.number} must have "room" for one to two times its demand.'
    if rules.deck:
        yield from dict.fromkeys(_recipe_faults(rules.deck, deck, set(hooks_of(rules.module).held_plants)))
    if not all(1 <= target <= MOST_DISTRICTS for target in rules.ends_at or ()):
        yield f'Each of "ends_at" must be from 1 to {MOST_DISTRICTS}.'
    regions = [region.id for region in board.regions]
    for region in (region for zone in rules.barred_zones for region in zone if region not in regions):
        yield f'"barred_zones" names the unknown region {quoted(region)}.{hint(region, regions)}'


def _module_faults(board: Layout, edition: Edition, rules: MapRules) -> Iterator[str]:
    if edition.consortium and (rules.module or rules.route_cap is not None):
        yield '"module" and "route_cap" are only for Power Grid, which has no Consortium.'
    for key, module in _CITY_KEYS.items():
        if rules.module != module and (city := next((c for c in board.cities if getattr(c, key)), None)):
            yield f'City {quoted(city.id)} has "{key}", which needs module = "{module}".'
    if rules.module == "japan" and not any(city.start for city in board.cities):
        yield 'The module "japan" needs cities with start = true.'
    if (rules.module == "korea") != (rules.north is not None):
        yield '"north" and module = "korea" need each other.'
    if rules.module and rules.coal_storage_price is not None:
        yield '"coal_storage_price" cannot be combined with a "module".'


def _fuel_faults(edition: Edition, rules: MapRules) -> Iterator[str]:
    total, opening = rules.fuel_total or ALL_FUEL, rules.opening_fuel or edition.opening_fuel
    yield from _market_faults("The market", opening, rules.prices)
    if rules.north:
        yield from _market_faults("The north market", rules.north.opening_fuel, rules.north.prices)
    laid_out = opening + (rules.north.opening_fuel if rules.north else NO_FUEL)
    for kind in KINDS:
        if not laid_out[kind] <= total[kind] <= _MOST_UNITS:
            yield f'"fuel_total" has {total[kind]} {kind}, not {laid_out[kind]} (its opening units) to {_MOST_UNITS}.'


def _market_faults(name: str, opening: Fuel, prices: Tracks | None) -> Iterator[str]:
    for kind, track in tracks_of(prices).items():
        if list(track) != sorted(track, reverse=True):
            yield f"{name} must list its prices for {kind} cheapest first."
        if opening[kind] > len(track):
            yield f"{name} opens with {opening[kind]} {kind}, and has {len(track)} slots for it."


def _recipe_faults(recipe: DeckRecipe, deck: set[int], held: set[int]) -> Iterator[str]:
    named = [*recipe.market, *(card for card in recipe.top if isinstance(card, int)), *recipe.among_next_five]
    for plant in (*named, *recipe.never_unseen, *(plant for out in recipe.out for plant in out)):
        if plant not in deck:
            yield f'"deck" names plant {plant}, and that plant is not in its deck.'
    for column, out in enumerate(recipe.out):
        for plant, times in Counter((*named, *out, *held)).items():
            if times > 1:
                yield f'"deck" puts plant {plant} in more than one place.'
        size = recipe.market_size[column]
        if not max(1, len(recipe.market)) <= size <= _LARGEST_MARKET:
            yield f'"market_size" must hold the plants of "market", and be from 1 to {_LARGEST_MARKET}.'
        pool = deck - {*named, *out, *held}
        low = sum(plant <= HIGHEST_LOW_PLANT for plant in pool)
        low_needed = recipe.unseen_low[column] + size - len(recipe.market) + recipe.top.count("low")
        high_needed = recipe.unseen_high[column] + recipe.top.count("high")
        any_needed = recipe.unseen[column] + recipe.under_stage3
        if (
            low_needed > low
            or high_needed > len(pool) - low
            or low_needed + high_needed + any_needed > len(pool)
        ):
            yield f'"deck" asks for more plants than there are with {column + 2} seats.'

"""What is odd about a map that the rules allow all the same."""

from functools import lru_cache

from domain.games.solar import tables
from domain.games.solar.content import Rules
from domain.games.solar.words import count, listing


# Every answer about a game carries these.
@lru_cache(maxsize=128)
def warnings(rules: Rules) -> tuple[str, ...]:
    found = []
    start, structure = rules.content.components.start, rules.content.megastructure
    reached = rules.distances(start)
    if cut_off := [card.name for card in rules.locations.values() if card.id not in reached]:
        found.append(
            f"No ship can fly from {rules.locations[start].name} to {count(len(cut_off), 'card')} of the map: "
            f"{listing(cut_off)}."
        )
    site = f'The site of the megastructure "{structure.name}"'
    if structure.zone not in rules.zones:
        found.append(
            f"{site} is in zone {structure.zone}, which is not in play, "
            f"so nobody will score its {tables.MEGASTRUCTURE_POINTS} points."
        )
    elif structure.location not in rules.locations:
        found.append(f"{site} is left off the map.")
    elif structure.location not in reached:
        found.append(f"{site} is cut off.")
    return tuple(found)

"""The plant cards, from plants.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Final, Literal

from domain.evolving import frozen

# Plants up to this number have a card back of their own, and the opening market is dealt from them.
HIGHEST_LOW_PLANT: Final = 15
STAGE3: Final = "stage3"
Card = int | Literal["stage3"]


@frozen
class Plant:
    number: int
    """Also its minimum bid."""
    fuel: Literal["coal", "oil", "hybrid", "biomass", "uranium", "renewable", "fusion"]
    demand: int
    """Units burnt each time it runs. It stores twice as many."""
    powers: int
    technology: str
    name: str
    efficiency: int
    """Percent. Like the name and the story, it has no effect on play."""
    story: str


@cache
def deck_of(deck: str) -> Mapping[int, Plant]:
    cards = tomllib.loads(files(__package__).joinpath("plants.toml").read_text("utf-8"))["plants"]
    plants = [Plant(**card) for card in cards if deck in card.pop("decks")]
    return {plant.number: plant for plant in sorted(plants, key=lambda plant: plant.number)}

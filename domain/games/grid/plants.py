"""The plant cards, from plants.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Final, Literal

from domain.evolving import evolve, frozen
from domain.shapes import Between, OnlyIfSet, Sparse

# Plants up to this number have a card back of their own, and the opening market is dealt from them.
HIGHEST_LOW_PLANT: Final = 15
STAGE3: Final = "stage3"
Card = int | Literal["stage3"]
Burns = Literal["coal", "oil", "hybrid", "biomass", "uranium", "renewable", "fusion"]


@frozen
class Plant:
    number: int
    """Also its minimum bid."""
    fuel: Burns
    demand: int
    """Units burnt each time it runs. It stores twice as many, unless `room` is given."""
    powers: int
    technology: str
    name: str
    efficiency: int
    """Percent. Like the name and the story, it has no effect on play."""
    story: str
    room: Annotated[int | None, OnlyIfSet()] = None
    """The units that it stores, where a map sets that."""
    mine: Annotated[bool, OnlyIfSet()] = False
    """A uranium mine. It is never run or scrapped, and `powers` is the uranium that it sells each round."""

    @property
    def stores(self) -> int:
        return 2 * self.demand if self.room is None else self.room


@frozen
class PlantChange(Sparse):
    """A map's own card for a plant number."""

    number: Annotated[int, Between(0, 100)]
    fuel: Burns
    demand: Annotated[int, Between(0, 4)]
    powers: Annotated[int, Between(1, 7)]
    room: Annotated[int, Between(0, 8)] | None = None


@frozen(eq=False)
class Cards:
    """The plants of one game. Games with the same cards share one object, so it is a cheap cache key."""

    plants: Mapping[int, Plant]


@cache
def deck_of(deck: str) -> Mapping[int, Plant]:
    cards = tomllib.loads(files(__package__).joinpath("plants.toml").read_text("utf-8"))["plants"]
    plants = [Plant(**card) for card in cards if deck in card.pop("decks")]
    return {plant.number: plant for plant in sorted(plants, key=lambda plant: plant.number)}


@lru_cache(maxsize=256)
def cards_of(
    deck: str, out: tuple[int, ...], changes: tuple[PlantChange, ...], mines: tuple[int, ...]
) -> Cards:
    """A deck as a map alters it."""
    printed = deck_of(deck)
    plants = {**printed, **{change.number: _changed(printed, change) for change in changes}}
    plants |= {number: _mine(plants[number]) for number in mines}
    return Cards({number: plant for number, plant in plants.items() if number not in out})


def _changed(printed: Mapping[int, Plant], change: PlantChange) -> Plant:
    # The name, picture and story come from the nearest printed plant that burns the same fuel.
    alike = [plant for plant in printed.values() if plant.fuel == change.fuel]
    nearest = min(alike, key=lambda plant: abs(plant.number - change.number))
    return evolve(nearest, number=change.number, demand=change.demand, powers=change.powers, room=change.room)


def _mine(plant: Plant) -> Plant:
    story = "It makes no electricity. The ore is milled where it is dug, and sold to reactors abroad."
    return evolve(
        plant, demand=0, mine=True, technology="mine", name="Uranium mine", efficiency=0, story=story
    )

"""The options, the shipped stand-ins, and what never changes in a game."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated

from domain.data.reading import load
from domain.evolving import frozen
from domain.games.lost import tables
from domain.games.lost.cards import SYMBOLS, Card, CardSet, Pilot, Ship, Symbol
from domain.games.lost.wording import card_text
from domain.shapes import OnlyIfSet


@frozen
class LostOptions:
    content: Annotated[CardSet | None, OnlyIfSet()] = None
    """The cards and meters to play with; by default our stand-ins. A game shows them at its `/content`."""


@frozen
class Tables:
    die: int
    damage_scale: tuple[int, ...]
    """The damage of a clean hit, for totals from 1 up."""
    age_step: int
    flee_years: int
    jettison_years: int
    tool_slots: int
    drift_cards: int
    colours: tuple[Symbol, ...]
    last_turn: int
    most_rolls: int


@frozen
class LostContent:
    name: str
    stand_in: bool
    """True if any value is ours and not the published game's. Each `stand_ins` says which."""
    pilot: Pilot
    ship: Ship
    cards: tuple[Card, ...]
    texts: Mapping[str, str]
    """What each card does, by its id."""
    tables: Tables

    def by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}


def shipped_text() -> str:
    return files(__package__).joinpath("content.toml").read_text("utf-8")


@cache
def stand_ins() -> CardSet:
    shipped: CardSet = load(tomllib.loads(shipped_text()), CardSet)
    return shipped


@lru_cache(maxsize=32)
def content_of(chosen: CardSet) -> LostContent:
    names = {card.id: card.name for card in chosen.cards}
    marks = (chosen.pilot.stand_ins, chosen.ship.stand_ins, *(card.stand_ins for card in chosen.cards))
    return LostContent(
        name=chosen.name,
        stand_in=any(marks),
        pilot=chosen.pilot,
        ship=chosen.ship,
        cards=chosen.cards,
        texts={card.id: card_text(card, names) for card in chosen.cards},
        tables=Tables(
            die=tables.DIE,
            damage_scale=tables.DAMAGE_SCALE,
            age_step=tables.AGE_STEP,
            flee_years=tables.FLEE_YEARS,
            jettison_years=tables.JETTISON_YEARS,
            tool_slots=tables.TOOL_SLOTS,
            drift_cards=tables.DRIFT_CARDS,
            colours=SYMBOLS,
            last_turn=tables.LAST_TURN,
            most_rolls=tables.MOST_ROLLS,
        ),
    )

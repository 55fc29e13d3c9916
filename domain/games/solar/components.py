"""The map, cards and counts that a game may replace. Ours are the stand-ins of stand-ins.toml."""

import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal

from domain.data.reading import load
from domain.evolving import evolve, frozen
from domain.games.solar import sections
from domain.games.solar.pieces import Government, Key, Zone
from domain.shapes import PLAIN_TEXT, Between, Colour, Name, OnlyIfSet

Text = Annotated[str, Between(0, 400), PLAIN_TEXT]
Small = Annotated[int, Between(0, 29)]
Amount = Annotated[int, Between(1, 29)]
BySeats = Annotated[tuple[Annotated[int, Between(1, 20)], ...], Between(4, 4)]


@frozen
class BaseSite:
    """What a base costs here."""

    credits: Small
    ore: Small
    cities: Small
    """Spaces in which a campaign's winners may name a city."""


@frozen
class Location:
    """A card of the map. Cards that touch, at a corner too, are adjacent."""

    id: Key
    name: Name
    zone: Zone
    column: Annotated[int, Between(0, 40)]
    row: Annotated[int, Between(0, 40)]
    base: BaseSite | None = None
    mine: bool = False
    hub: Literal["zone", "hensler", "ufss", "military"] | None = None
    """What its workers give value to: the zone, bases, funding tokens or military tokens."""


@frozen
class Livery:
    id: Key
    name: Name
    colour: Colour


@frozen
class Counts:
    hires: Annotated[int, Between(1, 40)]
    """On each of the general, pilot, engineer and lobbyist cards."""
    algorithms: BySeats
    """For 2, 3, 4 and 5 seats."""
    ore: Annotated[int, Between(0, 200)]
    funding_tokens: Annotated[int, Between(0, 200)]
    second_place: Literal["round_down", "round_up"]
    """How half of a zone's value is rounded. The rulebook says both."""
    neds: Annotated[BySeats | None, OnlyIfSet()] = None


@frozen
class Ship:
    id: Key
    name: Name
    range: Amount
    presence: Small
    price: Small = 0
    remote_builder: Annotated[bool, OnlyIfSet()] = False
    """It also builds bases on adjacent cards."""


@frozen
class HubBonus:
    id: Key
    name: Name
    effect: Literal["credits", "ore", "build", "assign", "draw", "move", "trade", "outpost", "hub_move"]
    amount: Amount = 1
    """Of credits, ore or outposts."""


@frozen
class InfluenceCard:
    id: Key
    name: Name
    text: Text
    counts: Literal[
        "government", "funding", "military", "ore", "bases", "ships", "algorithms", "zones", "outposts"
    ]
    points: Amount
    per: Amount = 1
    government: Government | None = None
    """For `government`: who must take power."""
    section: Annotated[int, Between(1, 19)] = sections.INFLUENCE
    """The section that adds it to the deck."""


@frozen
class Debt:
    id: Key
    name: Name
    effect: Literal["credits", "ore", "build"]
    amount: Amount
    costs: Annotated[tuple[Small, ...], Between(1, 10)]
    """The campaign points that each use costs, in turn."""


@frozen
class Project:
    id: Key
    name: Name
    text: Text
    effect: Literal[
        "credits", "ore", "build", "assign", "move", "hub_move", "range", "remote_building", "bank_credit"
    ]
    """The last three are permanent. The others are used once and go back to the deck."""
    amount: Amount = 1

    @property
    def permanent(self) -> bool:
        return self.effect in ("range", "remote_building", "bank_credit")


@frozen
class Megastructure:
    id: Key
    name: Name
    type: Annotated[int, Between(1, 6)]
    """Type I are built in the order listed. Each later type opens when the one before is complete."""
    location: Key
    zone: Zone
    recurring: bool = False
    """Open from its type on, as often as wished, and never in the way of the next type."""


@frozen
class Components:
    """A game keeps only the parts that its sections use."""

    stand_in: bool
    """True when these are not the published game's components."""
    about: Text
    start: Key
    """Where the starting ships begin."""
    starting_ship: Ship
    counts: Counts
    corporations: Annotated[tuple[Livery, ...], Between(5, 5)]
    locations: Annotated[tuple[Location, ...], Between(2, 120)]
    megastructures: Annotated[tuple[Megastructure, ...], Between(1, 60)]
    hub_bonuses: Annotated[tuple[HubBonus, ...], Between(0, 30), OnlyIfSet()] = ()
    ships: Annotated[tuple[Ship, ...], Between(0, 10), OnlyIfSet()] = ()
    influence_cards: Annotated[tuple[InfluenceCard, ...], Between(0, 60), OnlyIfSet()] = ()
    loans: Annotated[tuple[Amount, ...], Between(0, 30), OnlyIfSet()] = ()
    debts: Annotated[tuple[Debt, ...], Between(0, 10), OnlyIfSet()] = ()
    projects: Annotated[tuple[Project, ...], Between(0, 40), OnlyIfSet()] = ()

    def within(self, active: Collection[int], megastructures: Collection[str]) -> "Components":
        """Only what those sections bring, so that a campaign's game gives away nothing still locked."""

        def given(section: int, items: tuple[Any, ...]) -> tuple[Any, ...]:
            return items if section in active else ()

        closed = [zone for zone, section in sections.ZONE_SECTIONS.items() if section not in active]
        cards = tuple(card for card in self.influence_cards if card.section in active)
        return evolve(
            self,
            counts=self.counts if sections.NEDS in active else evolve(self.counts, neds=None),
            locations=tuple(each for each in self.locations if each.zone not in closed),
            megastructures=tuple(each for each in self.megastructures if each.id in megastructures),
            hub_bonuses=given(sections.HUB_BONUSES, self.hub_bonuses),
            ships=given(sections.WHITE_STAR, self.ships),
            influence_cards=given(sections.INFLUENCE, cards),
            loans=given(sections.LOANS, self.loans),
            debts=given(sections.DEBTS, self.debts),
            projects=given(sections.WOTHERBYS, self.projects),
        )


def stand_in_text() -> str:
    return files(__package__).joinpath("stand-ins.toml").read_text("utf-8")


@cache
def stand_ins() -> Components:
    shipped: Components = load(tomllib.loads(stand_in_text()), Components)
    return shipped

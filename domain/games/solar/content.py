"""All that never changes in one game, for clients to draw from and for the rules to look up."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated

from domain.evolving import frozen
from domain.games.solar import sections, tables
from domain.games.solar.components import (
    Components,
    Debt,
    HubBonus,
    InfluenceCard,
    Livery,
    Location,
    Megastructure,
    Project,
    Ship,
    stand_ins,
)
from domain.games.solar.options import Legacy, SolarOptions
from domain.games.solar.pieces import TradeCard
from domain.games.solar.sections import SECTIONS, Section
from domain.games.solar.tables import BaseSlot, Job, OutpostFace, PartyCard, PowerCard
from domain.shapes import OnlyIfSet


@frozen
class Trader:
    id: TradeCard
    name: str
    lines: tuple[str, ...]
    """What the card offers, a line for each option."""


@frozen
class Limits:
    credits: int = tables.MOST_CREDITS
    niven_outposts: int = tables.NIVEN_OUTPOSTS
    """Each corporation's at the start. Building the last ends the game."""
    x_outposts: int = tables.X_OUTPOSTS
    first_allowance: int = tables.FIRST_ALLOWANCE
    ships_at_a_location: int = tables.SHIPS_AT_A_LOCATION
    empty_cards_to_end: int = tables.EMPTY_CARDS_TO_END
    base_presence: int = tables.BASE_PRESENCE
    megastructure_points: int = tables.MEGASTRUCTURE_POINTS
    last_round: int = tables.LAST_ROUND


@frozen
class Printed:
    """The boards and cards that the rulebook gives, as far as the sections in play go."""

    sections: tuple[Section, ...]
    jobs: tuple[Job, ...]
    outpost_faces: tuple[OutpostFace, ...]
    base_slots: tuple[BaseSlot, ...]
    trade_row: tuple[Trader, ...]
    parties: tuple[PartyCard, ...]
    limits: Limits
    powers: Annotated[tuple[PowerCard, ...], OnlyIfSet()] = ()


@frozen(cache_hash=True)
class SolarContent:
    """One game's. It holds nothing of a section that is not in play."""

    components: Components
    """The map, cards and counts. `components.stand_in` says whether they are stand-ins."""
    printed: Printed
    corporations: tuple[Livery, ...]
    """By seat."""
    zones: tuple[int, ...]
    """In play."""
    omitted: tuple[str, ...]
    """Locations left off the map."""
    megastructure: Megastructure
    campaign: Legacy | None
    rules_version: Annotated[int | None, OnlyIfSet()] = None
    """Absent for version 1."""


@frozen
class SolarCatalogue:
    """Everything, with all that a campaign unlocks."""

    components: Components
    printed: Printed


def printed(active: tuple[int, ...]) -> Printed:
    lines: dict[TradeCard, list[str]] = {
        "hensler": [
            "Build a base where you have a ship",
            f"Buy a spare base for {tables.SPARE_BASE_PRICE} credits",
        ],
        "rio_astro": [
            f"Buy 1 ore for {tables.ORE_PRICE} credits",
            f"Sell 1 ore for {tables.ORE_PRICE} credits",
        ],
        "bank": ["Gain 1 credit", f"Draw a worker for {tables.DRAW_PRICE} credit"],
    }
    if sections.LOANS in active:
        lines["bank"].append("Take a loan")
    if sections.NEDS in active:
        lines["neds"] = [f"Hire a NED for {tables.NED_PRICE} credits", "With none left, pay that to move one"]
    if sections.WHITE_STAR in active:
        lines["white_star"] = ["Lease a ship at its price", "Sell a leased ship back at its price"]
    if sections.WOTHERBYS in active:
        lines["wotherbys"] = ["Take any project"]
    parties = tables.PARTY_CARDS.values()
    return Printed(
        sections=tuple(SECTIONS[number] for number in active),
        jobs=tuple(tables.JOBS.values()),
        outpost_faces=tuple(tables.OUTPOST_FACES.values()),
        base_slots=tables.BASE_SLOTS,
        trade_row=tuple(Trader(card, tables.TRADE_NAMES[card], tuple(lines[card])) for card in lines),
        parties=tuple(card for card in parties if card.id != "rebellion" or sections.REBELLION in active),
        limits=Limits(),
        powers=tuple(tables.POWERS.values()) if sections.POWERS in active else (),
    )


def content_of(options: SolarOptions, version: int) -> SolarContent:
    """From settled options."""
    parts = options.content
    assert parts is not None
    liveries = {each.id: each for each in parts.corporations}
    zones = {each.zone for each in parts.locations if each.id not in options.omit_locations}
    return SolarContent(
        components=parts,
        printed=printed(options.sections),
        corporations=tuple(liveries[each] for each in options.corporations or ()),
        zones=tuple(sorted(zones)),
        omitted=options.omit_locations,
        megastructure=parts.megastructures[0],
        campaign=options.campaign,
        rules_version=version if version > 1 else None,
    )


def catalogue() -> SolarCatalogue:
    return SolarCatalogue(stand_ins(), printed(tuple(SECTIONS)))


class Rules:
    """A game's content, indexed."""

    def __init__(self, content: SolarContent) -> None:
        parts = content.components
        self.content, self.counts, self.zones = content, parts.counts, content.zones
        self.seats = len(content.corporations)
        # The one switch for the rules that version 2 corrected. docs/solar-175.md lists them.
        self.corrected = content.rules_version is not None
        self.sections = frozenset(each.number for each in content.printed.sections)
        self.trade_row = tuple(each.id for each in content.printed.trade_row)
        self.locations: Mapping[str, Location] = {
            each.id: each for each in parts.locations if each.id not in content.omitted
        }
        self.neighbours: Mapping[str, tuple[str, ...]] = {
            here.id: tuple(
                there.id
                for there in self.locations.values()
                if max(abs(here.column - there.column), abs(here.row - there.row)) == 1
            )
            for here in self.locations.values()
        }
        self.hubs = tuple(each.id for each in self.locations.values() if each.hub)
        # In reverse, so that the first HUB of a kind is the one that stays.
        self._hubs_by_kind: Mapping[tuple[str, int | None], str] = {
            (each.hub, zone): each.id
            for each in reversed(list(self.locations.values()))
            if each.hub
            for zone in (each.zone, None)
        }
        self.starting_ship = parts.starting_ship.id
        self.ships: Mapping[str, Ship] = {each.id: each for each in (parts.starting_ship, *parts.ships)}
        self.bonuses: Mapping[str, HubBonus] = {each.id: each for each in parts.hub_bonuses}
        self.influence: Mapping[str, InfluenceCard] = {each.id: each for each in parts.influence_cards}
        self.projects: Mapping[str, Project] = {each.id: each for each in parts.projects}
        # A debt is paid in campaign points, so a game on its own has none.
        self.debts: Mapping[str, Debt] = {each.id: each for each in parts.debts if content.campaign}
        self._distances: dict[str, dict[str, int]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.content == other.content

    def __hash__(self) -> int:
        return hash(self.content)

    def hub_of(self, kind: str, zone: int | None = None) -> str | None:
        return self._hubs_by_kind.get((kind, zone))

    def distances(self, start: str) -> Mapping[str, int]:
        """Steps over the cards in play, nearest first. A card that cannot be reached is absent."""
        if start not in self._distances:
            steps, frontier = {start: 0}, [start]
            for here in frontier:
                for there in self.neighbours[here]:
                    if there not in steps:
                        steps[there] = steps[here] + 1
                        frontier.append(there)
            self._distances[start] = steps
        return self._distances[start]


# Shared so that previews, narration and bots, which are given only the content, do not index it again.
rules_of = lru_cache(maxsize=128)(Rules)

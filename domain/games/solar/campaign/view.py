"""A campaign as everyone sees it. It holds nothing that is still locked."""

from collections.abc import Mapping
from typing import Annotated

from domain.evolving import frozen
from domain.games.solar import sections, tables
from domain.games.solar.campaign.awards import TRACKS, Track
from domain.games.solar.campaign.next_game import playable_sections
from domain.games.solar.campaign.state import Result, Saga
from domain.games.solar.campaign.triggers import TRIGGERS
from domain.games.solar.components import Debt, Livery, Location, Megastructure
from domain.games.solar.content import printed
from domain.games.solar.options import City
from domain.games.solar.pieces import Party, Power
from domain.games.solar.sections import Section, section_of
from domain.games.solar.tables import PartyCard, PowerCard
from domain.shapes import OnlyIfSet


@frozen
class Standing:
    seat: int
    corporation: str
    campaign_points: int
    """Its awards, less its debts."""
    games: int
    boxes: Mapping[str, int]
    """By track. `wins` goes on counting once it is full."""
    awards: tuple[str, ...]
    power: Annotated[Power | None, OnlyIfSet()] = None
    debts: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    """One id for each box ticked."""
    debt_points: Annotated[int, OnlyIfSet()] = 0


@frozen
class Unlocked:
    section: Section
    after_game: int
    trigger: str


@frozen
class Locked:
    number: int
    trigger: str | None
    """Null while it would name something that is itself still locked."""
    unreachable: bool
    """The rulebook's text lacks what it would take."""


@frozen
class Upcoming:
    """The game being played, or else the next."""

    game: int
    lineup: tuple[int, ...]
    """The campaign's seats that play it by default, in order."""
    first: int | None
    """The campaign's seat that would go first. Null when the host or chance decides."""
    megastructure: str | None
    """Null until it is picked."""
    choices: tuple[str, ...]
    sections: tuple[int, ...]
    """In play unless disabled."""
    omittable: tuple[str, ...]
    """The locations that may be left out."""


@frozen
class CampaignView:
    standings: tuple[Standing, ...]
    """By seat. An open seat has none."""
    results: tuple[Result, ...]
    upcoming: Upcoming | None
    """Null once the last megastructure is built."""
    party: Party
    """In power."""
    built: tuple[str, ...]
    cities: tuple[City, ...]
    unlocked: tuple[Unlocked, ...]
    locked: tuple[Locked, ...]
    free_corporations: tuple[str, ...]
    stand_in: bool
    """Whether the map, cards and counts are stand-ins."""
    corporations: tuple[Livery, ...]
    tracks: tuple[Track, ...]
    """With their awards. A zone's appears when the zone does."""
    locations: tuple[Location, ...]
    megastructures: tuple[Megastructure, ...]
    """Those built, and those open to build."""
    parties: tuple[PartyCard, ...]
    powers: Annotated[tuple[PowerCard, ...], OnlyIfSet()] = ()
    debts: Annotated[tuple[Debt, ...], OnlyIfSet()] = ()


def view_of(saga: Saga) -> CampaignView:
    choices = tuple(each.id for each in saga.buildable)
    parts, active = saga.parts.within(saga.unlocked, (*saga.built, *choices)), playable_sections(saga)
    zones = {each.zone for each in parts.locations}
    tracks = tuple(track for track in TRACKS.values() if track.zone is None or track.zone in zones)
    upcoming = Upcoming(
        game=len(saga.results) + 1,
        lineup=saga.lineup,
        first=saga.leader(saga.lineup),
        megastructure=saga.chosen or (choices[0] if len(choices) == 1 else None),
        choices=choices,
        sections=active,
        omittable=tuple(each.id for each in parts.locations if each.zone > 2),
    )
    return CampaignView(
        standings=tuple(
            Standing(
                *(seat, own.corporation, saga.campaign_points(seat), own.games),
                boxes={track.id: own.ticked(track.id) for track in tracks},
                awards=own.awards,
                power=own.power,
                debts=own.debts,
                debt_points=saga.debt_points.get(seat, 0),
            )
            for seat, own in sorted(saga.trackers.items())
        ),
        results=saga.results,
        upcoming=None if saga.complete else upcoming,
        party=saga.party,
        built=saga.built,
        cities=saga.cities,
        unlocked=tuple(Unlocked(section_of(n), game, TRIGGERS[n].text) for n, game in saga.unlocked.items()),
        locked=tuple(
            Locked(
                number, trigger.text if trigger.shown_after in (None, *active) else None, trigger.unreachable
            )
            for number, trigger in TRIGGERS.items()
            if number not in saga.unlocked
        ),
        free_corporations=saga.free_corporations,
        stand_in=parts.stand_in,
        corporations=parts.corporations,
        tracks=tracks,
        locations=parts.locations,
        megastructures=parts.megastructures,
        parties=printed(active).parties,
        powers=tuple(tables.POWERS.values()) if sections.POWERS in active else (),
        debts=parts.debts,
    )

"""What a game is created with."""

from collections.abc import Sequence
from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.solar import sections
from domain.games.solar.component_check import require_playable
from domain.games.solar.components import Components, stand_ins
from domain.games.solar.pieces import Key, Party, Power
from domain.ruleset import Refusal
from domain.shapes import Between, Count, OnlyIfSet, PlayerName

SeatNumber = Annotated[int, Between(0, 4)]
Sections = Annotated[tuple[Annotated[int, Between(1, 19)], ...], Between(0, 19)]
Locations = Annotated[tuple[Key, ...], Between(0, 120)]


@frozen
class Boxes:
    track: Key
    ticked: Count
    """Wins go on being counted after their track is full."""


@frozen
class Tracker:
    """What a corporation has to show for its campaign so far."""

    corporation: Key
    games: Count = 0
    boxes: Annotated[tuple[Boxes, ...], Between(0, 12)] = ()
    awards: Annotated[tuple[Key, ...], Between(0, 12)] = ()
    power: Annotated[Power | None, OnlyIfSet()] = None
    debts: Annotated[tuple[Key, ...], Between(0, 100), OnlyIfSet()] = ()
    """One id for each box ticked."""

    def ticked(self, track: str) -> int:
        return sum(each.ticked for each in self.boxes if each.track == track)


@frozen
class City:
    location: Key
    name: PlayerName
    corporation: Key


@frozen
class Legacy:
    """The state of the campaign that a game starts from."""

    game: Annotated[int, Between(1, 1000)]
    """This game's number, from 1."""
    party: Party
    """In power."""
    trackers: Annotated[tuple[Tracker, ...], Between(2, 5)]
    """By seat."""
    built: Annotated[tuple[Key, ...], Between(0, 1000)] = ()
    cities: Annotated[tuple[City, ...], Between(0, 1000)] = ()


@frozen
class SolarOptions:
    corporations: Annotated[tuple[Key, ...], Between(2, 5)] | None = None
    """Their ids, in seat order. By default, the first ones of the content."""
    first_player: SeatNumber | None = None
    """By default, chance decides."""
    sections: Sections = ()
    """The unlockable sections to play with. With none, this is a campaign's first game."""
    omit_locations: Locations = ()
    """Cards beyond zone 2 to leave off the map."""
    megastructure: Key | None = None
    """By default, the content's first."""
    campaign: Annotated[Legacy | None, OnlyIfSet()] = None
    """Filled in by a campaign. A game that is given it by hand counts towards no campaign."""
    content: Annotated[Components | None, OnlyIfSet()] = None
    """Other components than the stand-ins. It is left out when options are shown."""


def settle(options: SolarOptions, seats: int) -> SolarOptions:
    parts, active = options.content or stand_ins(), tuple(sorted(set(options.sections)))
    require_playable(parts, active, seats)
    structure = options.megastructure or parts.megastructures[0].id
    _require_known(structure, [each.id for each in parts.megastructures], "megastructure")
    liveries = [each.id for each in parts.corporations]
    corporations = options.corporations or tuple(liveries[:seats])
    for corporation in corporations:
        _require_known(corporation, liveries, "corporation")
    if len(corporations) != seats or len(set(corporations)) != seats:
        raise Refusal("invalid_options", f"Name {seats} different corporations, one for each seat.")
    if options.first_player is not None and options.first_player >= seats:
        raise Refusal("invalid_options", f"The first player is a seat from 0 to {seats - 1}.")
    parts = parts.within(active, [structure])
    outer = [each.id for each in parts.locations if each.zone > 2]
    for location in options.omit_locations:
        if location not in outer:
            detail = f'"{location}" cannot be left out: only a card of an open zone beyond zone 2 can.'
            raise Refusal("invalid_options", detail)
    if options.campaign is not None:
        _require_legacy(options.campaign, corporations, active)
    return evolve(
        options,
        corporations=corporations,
        sections=active,
        omit_locations=tuple(sorted(set(options.omit_locations))),
        megastructure=structure,
        content=parts,
    )


def has_own_content(options: SolarOptions) -> bool:
    parts = options.content
    return parts not in (
        None,
        stand_ins(),
        stand_ins().within(options.sections, [options.megastructure or ""]),
    )


def _require_known(given: str, known: Sequence[str], what: str) -> None:
    if given not in known:
        raise Refusal("invalid_options", f'There is no {what} "{given}". Choose from {", ".join(known)}.')


def _require_legacy(legacy: Legacy, corporations: tuple[str, ...], active: tuple[int, ...]) -> None:
    if tuple(each.corporation for each in legacy.trackers) != corporations:
        raise Refusal(
            "invalid_options", "The campaign's trackers must be those of the corporations, in order."
        )
    powers = [each.power for each in legacy.trackers if each.power]
    if sections.POWERS in active and len(set(powers)) != len(corporations):
        raise Refusal("invalid_options", "With section 7, each tracker needs a power of its own.")

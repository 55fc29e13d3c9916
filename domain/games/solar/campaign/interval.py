"""The decisions between games."""

from collections.abc import Iterator, Sequence
from typing import Final

from domain.evolving import evolve, frozen
from domain.games.solar import sections, tables
from domain.games.solar.campaign import commands as c
from domain.games.solar.campaign.results import SectionUnlocked, end_if_complete
from domain.games.solar.campaign.state import Saga, SagaEvent, SagaTurn
from domain.games.solar.commands import PickPower
from domain.games.solar.offer_types import PickPowerOffer
from domain.games.solar.options import City, Tracker
from domain.games.solar.pieces import Power
from domain.games.solar.words import listing
from domain.ruleset import Command, Offer, Refusal, WrongMoment

_WOTHERBYS_AFTER_GAME: Final = 4
_CITY_NAMES: Final = ("Landing", "Haven", "Reach", "Prospect", "Harbour", "Crossing")


@frozen
class CorporationJoined(SagaEvent):
    tag = "corporation_joined"
    seat: int
    corporation: str

    def apply(self, saga: Saga) -> Saga:
        lineup = saga.set_lineup and (*saga.set_lineup, self.seat)
        return evolve(
            saga, trackers={**saga.trackers, self.seat: Tracker(self.corporation)}, set_lineup=lineup
        )

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        livery = next(each for each in saga.parts.corporations if each.id == self.corporation)
        return f"{names[self.seat]} runs the {livery.name} corporation."


@frozen
class CityNamed(SagaEvent):
    tag = "city_named"
    seat: int
    city: City | None
    """Null when the winner names none, or sits out the next game without having done so."""

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, cities=(*saga.cities, self.city) if self.city else saga.cities, naming=None)

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        if self.city is None:
            return f"{names[self.seat]} names no city."
        place = next(each.name for each in saga.parts.locations if each.id == self.city.location)
        return f"{names[self.seat]} founds {self.city.name} on {place}."


@frozen
class PowerChosen(SagaEvent):
    tag = "power_picked"
    seat: int
    power: Power

    def apply(self, saga: Saga) -> Saga:
        return saga.with_tracker(self.seat, power=self.power)

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        return f"{names[self.seat]} takes the power {tables.POWERS[self.power].name} for the campaign."


@frozen
class MegastructurePicked(SagaEvent):
    tag = "megastructure_picked"
    seat: int | None
    """Null when nobody was asked."""
    id: str
    by_chance: bool

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, chosen=self.id)

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        if self.seat is None or self.by_chance:
            return f"Next to build{', by lot' * self.by_chance}: {saga.structure(self.id).name}."
        return f"{names[self.seat]} picks the next megastructure: {saga.structure(self.id).name}."


@frozen
class LineupSet(SagaEvent):
    tag = "lineup_set"
    seats: tuple[int, ...] | None
    """Null for everyone."""

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, set_lineup=self.seats)

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        return f"Playing from now on: {listing(names[seat] for seat in self.seats or ()) or 'everyone'}."


def admit(saga: Saga, seat: int, wanted: str | None) -> CorporationJoined:
    free = saga.free_corporations
    if wanted is not None and wanted not in free:
        raise Refusal("corporation_taken", f'"{wanted}" is not free. Choose {listing(free, "or")}.')
    usual = [each for each in saga.intended[seat : seat + 1] if each in free]
    unspoken = [each for each in free if each not in saga.intended]
    return CorporationJoined(seat, wanted or (*usual, *unspoken, *free)[0])


def seats_named(saga: Saga, corporations: Sequence[str]) -> tuple[int, ...]:
    seat_of = {saga.trackers[seat].corporation: seat for seat in sorted(saga.trackers)}
    if len(set(corporations)) < len(corporations) or not set(corporations) <= seat_of.keys():
        raise Refusal("invalid_lineup", f"Name each at most once, from {listing(seat_of)}.")
    return tuple(seat_of[each] for each in corporations)


def offers(saga: Saga, seat: int | None) -> Iterator[Offer]:
    if seat is not None and saga.naming and saga.naming.seat == seat:
        sites, number = saga.naming.locations, len(saga.cities)
        location = next(each for each in saga.locations if each.id == sites[number % len(sites)])
        example = c.NameCity(location.id, f"{location.name[:40]} {_CITY_NAMES[number % len(_CITY_NAMES)]}")
        yield c.NameCityOffer("Name a city", example, sites)
    if saga.complete:
        return
    if seat is None:
        if len(saga.results) >= _WOTHERBYS_AFTER_GAME and sections.WOTHERBYS not in saga.unlocked:
            yield c.UnlockWotherbysOffer("Unlock section 19, which adds some complexity", c.UnlockWotherbys())
        every = tuple(saga.trackers[each].corporation for each in sorted(saga.trackers))
        yield c.SetLineupOffer("Say who plays the next game", c.SetLineup(), every)
        return
    if saga.power_picker(saga.lineup) == seat:
        yield PickPowerOffer(
            "Pick a power for the campaign", PickPower(saga.spare_powers[0]), saga.spare_powers
        )
    if saga.structure_picker(saga.lineup) == seat:
        ids = tuple(each.id for each in saga.buildable)
        yield c.PickMegastructureOffer("Pick the next megastructure", c.PickMegastructure(ids[0]), ids)


def decide(turn: SagaTurn, seat: int | None, command: Command) -> None:
    saga = turn.state
    open_ = [offer.tag for offer in offers(saga, seat)]
    if not open_:
        raise WrongMoment("not_your_turn", "The campaign is not waiting for you.")
    if command.tag not in open_:
        raise WrongMoment("wrong_phase", f"This is not the moment for that. Send {listing(open_, 'or')}.")
    match command:
        case c.UnlockWotherbys():
            turn.emit(SectionUnlocked(sections.SECTIONS[sections.WOTHERBYS]))
        case c.SetLineup(corporations):
            turn.emit(LineupSet(seats_named(saga, corporations) if corporations else None))
        case c.NameCity(location, name) if seat is not None:
            turn.emit(CityNamed(seat, _city(saga, seat, location, name)))
            end_if_complete(turn)
        case PickPower(power) if seat is not None:
            if power not in saga.spare_powers:
                raise Refusal(
                    "power_taken", f"That power is taken. Choose {listing(saga.spare_powers, 'or')}."
                )
            turn.emit(PowerChosen(seat, power))
        case c.PickMegastructure(id):
            pick_structure(turn, seat, id)


def _city(saga: Saga, seat: int, location: str | None, name: str | None) -> City | None:
    assert saga.naming is not None
    if location is None and name is None:
        return None
    if location is None or name is None:
        raise Refusal("wrong_fields", "Send both `location` and `name`, or neither to name no city.")
    if location not in saga.naming.locations:
        raise Refusal("no_naming_space", f"Name a city on {listing(saga.naming.locations, 'or')}.")
    return City(location, name, saga.trackers[seat].corporation)


def pick_structure(turn: SagaTurn, seat: int | None, id: str | None) -> None:
    ids = [each.id for each in turn.state.buildable]
    if id is not None and id not in ids:
        raise Refusal("megastructure_not_available", f"Choose {listing(ids, 'or')}.")
    by_chance = id is None and len(ids) > 1
    turn.emit(
        MegastructurePicked(
            seat, turn.chance.pick("megastructure", ids) if by_chance else id or ids[0], by_chance
        )
    )

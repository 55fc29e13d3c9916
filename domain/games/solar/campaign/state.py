"""A campaign between two events, and what follows from it."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Final

from attrs import field

from domain.evolving import evolve, frozen
from domain.games.solar import sections, tables
from domain.games.solar.campaign.awards import AWARDS
from domain.games.solar.components import Components, Location, Megastructure
from domain.games.solar.options import City, Tracker
from domain.games.solar.pieces import Key, Party, Power
from domain.games.solar.state import Election
from domain.ruleset import Event, Outcome
from domain.shapes import Between, OnlyIfSet
from domain.turn import Turn

LAST_TYPE: Final = 6
# Ours, not the rulebook's: a table that only ever builds recurring megastructures would never reach an end.
LAST_RECURRING_GAME: Final = 200


@frozen
class CampaignOptions:
    corporations: Annotated[tuple[Key, ...], Between(2, 5)] | None = None
    """Their ids, in seat order. By default, the first ones of the content."""
    content: Annotated[Components | None, OnlyIfSet()] = None
    """Other components than the stand-ins. It is never shown whole."""


@frozen
class Finish:
    seat: int
    """The campaign's."""
    points: int
    resigned: bool


@frozen
class Result:
    """One game, as the campaign records it."""

    game: int
    megastructure: str
    election: Election
    standings: tuple[Finish, ...]
    """All who took part, best first."""
    winner: int | None
    """Null only if everyone resigned."""
    neds_sold_out: Annotated[bool, OnlyIfSet()] = False


@frozen
class Naming:
    seat: int
    locations: tuple[str, ...]


@frozen
class Saga:
    parts: Components = field(repr=False)
    # By seat: the corporation that it gets unless it asks for another.
    intended: tuple[str, ...]
    rules_version: int
    trackers: Mapping[int, Tracker] = field(factory=dict)
    debt_points: Mapping[int, int] = field(factory=dict)
    results: tuple[Result, ...] = ()
    built: tuple[str, ...] = ()
    # Section -> the game after which it was unlocked.
    unlocked: Mapping[int, int] = field(factory=dict)
    cities: tuple[City, ...] = ()
    naming: Naming | None = None
    chosen: str | None = None
    set_lineup: tuple[int, ...] | None = None
    # The seats of the game that was last started.
    playing: tuple[int, ...] = ()
    outcome: Outcome | None = None

    def with_tracker(self, seat: int, **changes: Any) -> "Saga":
        return evolve(self, trackers={**self.trackers, seat: evolve(self.trackers[seat], **changes)})

    @property
    def party(self) -> Party:
        return self.results[-1].election.party if self.results else tables.FIRST_PARTY

    @property
    def lineup(self) -> tuple[int, ...]:
        return self.set_lineup or tuple(sorted(self.trackers))

    @property
    def awards(self) -> list[str]:
        return [award for tracker in self.trackers.values() for award in tracker.awards]

    @property
    def locations(self) -> tuple[Location, ...]:
        return self.parts.within(self.unlocked, ()).locations

    @property
    def spare_powers(self) -> tuple[Power, ...]:
        taken = {tracker.power for tracker in self.trackers.values()}
        return tuple(power for power in tables.POWERS if power not in taken)

    @property
    def free_corporations(self) -> tuple[str, ...]:
        taken = {tracker.corporation for tracker in self.trackers.values()}
        return tuple(each.id for each in self.parts.corporations if each.id not in taken)

    def campaign_points(self, seat: int) -> int:
        won = sum(AWARDS[award].campaign_points for award in self.trackers[seat].awards)
        return won - self.debt_points.get(seat, 0)

    def structure(self, id: str) -> Megastructure:
        return next(each for each in self.parts.megastructures if each.id == id)

    def all_built(self, type: int) -> bool:
        wanted = [each.id for each in self.parts.megastructures if each.type == type and not each.recurring]
        return bool(wanted) and set(wanted) <= set(self.built)

    @property
    def complete(self) -> bool:
        return any(self.structure(each).type == LAST_TYPE for each in self.built)

    @property
    def buildable(self) -> tuple[Megastructure, ...]:
        left = [
            each for each in self.parts.megastructures if not each.recurring and each.id not in self.built
        ]
        if self.complete:
            return ()
        lowest = min(each.type for each in left)
        due = tuple(each for each in left if each.type == lowest)
        if sections.TYPE_II not in self.unlocked:
            return due[:1]
        recur = len(self.results) < LAST_RECURRING_GAME
        return due + tuple(
            each for each in self.parts.megastructures if recur and each.recurring and each.type <= lowest
        )

    def leader(self, lineup: Sequence[int]) -> int | None:
        """Goes first and picks the megastructure: the last game's best-placed corporation that is present."""
        placed = self.results[-1].standings if self.results else ()
        return next((each.seat for each in placed if each.seat in lineup), None)

    def power_picker(self, lineup: Sequence[int]) -> int | None:
        """In the finishing order of the game that unlocked the powers, and then by seat."""
        if sections.POWERS not in self.unlocked:
            return None
        finishers = [each.seat for each in self.results[self.unlocked[sections.POWERS] - 1].standings]
        due = (
            seat for seat in (*finishers, *sorted(lineup)) if seat in lineup and not self.trackers[seat].power
        )
        return next(due, None)

    def structure_picker(self, lineup: Sequence[int]) -> int | None:
        return self.leader(lineup) if self.chosen is None and len(self.buildable) > 1 else None

    def awaited(self, lineup: Sequence[int]) -> tuple[int, ...]:
        namer = self.naming.seat if self.naming else None
        if self.complete:
            return () if namer is None else (namer,)
        due = (namer, self.power_picker(lineup), self.structure_picker(lineup))
        return tuple(seat for seat in sorted(lineup) if seat in due)


class SagaEvent(Event):
    __slots__ = ()

    @abstractmethod
    def apply(self, saga: Saga) -> Saga: ...

    @abstractmethod
    def tell(self, names: Sequence[str], saga: Saga) -> str: ...


SagaTurn = Turn[Saga]


def evolve_saga(saga: Saga, event: Event) -> Saga:
    assert isinstance(event, SagaEvent)
    return event.apply(saga)

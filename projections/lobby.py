"""A game's row in the lobby, from which lists and notices are made without folding the log."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated

from domain.evolving import evolve, frozen
from domain.shapes import OnlyIfSet
from domain.table.night import Night
from domain.table.table import Milestone, Seat, Table
from projections.game import GameSummary, summary_of
from projections.history import GameStep, Named
from projections.labels import labels_of


@frozen
class Wait:
    """A human seat that the game waits for."""

    seat: int
    player: str
    prompt: str
    deadline: datetime | None
    """From the log alone, before any outage is added."""
    since: Annotated[datetime | None, OnlyIfSet()] = None
    """When the clock last started, unless that is simply `turn_seconds` before the deadline."""
    night: Annotated[Night | None, OnlyIfSet()] = None


@frozen
class Timeout:
    seat: int
    version: int
    time: datetime


@frozen
class Holder:
    player: str
    name: str


@frozen
class LobbyRow:
    summary: GameSummary
    waits: tuple[Wait, ...]
    unwanted: Annotated[bool, OnlyIfSet()] = False
    """A waiting table that its host has left, or that is idle. Only its members find it in lists."""
    started: Annotated[Milestone | None, OnlyIfSet()] = None
    timeouts: Annotated[tuple[Timeout, ...], OnlyIfSet()] = ()
    """The last time that each seat ran out of time."""
    sealed: Annotated[bool, OnlyIfSet()] = False
    """A table of a duplicate round that has not ended. Only its own players find it, or are told of it."""
    holders: Annotated[tuple[Holder, ...], OnlyIfSet()] = ()
    """Everyone who has had a seat, earliest first. Empty if they all have it still."""

    @property
    def people(self) -> Sequence[Named]:
        return self.holders or self.summary.seats

    @property
    def news_at(self) -> datetime | None:
        """When the game started, or a clock last ran out."""
        if self.timeouts:
            return max(each.time for each in self.timeouts)
        return self.started.time if self.started else None

    @property
    def public(self) -> bool:
        return self.summary.visibility == "public" and not (self.unwanted or self.sealed)

    @property
    def has_question(self) -> bool:
        """Whether a request for an undo or a proposal is open."""
        return self.summary.undo_request is not None or self.summary.proposal is not None

    @property
    def members(self) -> list[str]:
        return self.players if self.sealed else sorted({self.summary.host, *self.players})

    @property
    def players(self) -> list[str]:
        return sorted({player for seat in self.summary.seats if (player := seat.player or seat.kept_for)})

    @property
    def waited(self) -> list[str]:
        """The players whom the game is waiting for."""
        return sorted({wait.player for wait in self.waits})

    @property
    def ended_at(self) -> datetime | None:
        return self.summary.updated_at if self.summary.status in ("finished", "abandoned") else None


def waits_of(table: Table) -> tuple[Wait, ...]:
    seats = (table.seats[seat] for seat in table.waiting_on)
    night = table.settings.night
    plain = not (night or table.banks or table.spent)
    return tuple(
        Wait(
            *(seat.seat, seat.player, table.prompt(seat.seat), table.deadline(seat.seat)),
            *(None if plain else table.since[seat.seat], night),
        )
        for seat in seats
        if seat.player and seat.human
    )


def lobby_row(
    step: GameStep, commitment: str, sealed: bool = False, earlier: Iterable[Named] = ()
) -> LobbyRow:
    table = step.state
    summary = summary_of(table, commitment, step.hash, step.entry.time, False)
    unwanted = table.status == "waiting" and _host_has_left(table)
    timeouts = tuple([Timeout(seat, last.version, last.time) for seat, last in table.timed_out.items()])
    return LobbyRow(
        summary, waits_of(table), unwanted, table.started, timeouts, sealed, _holders(table, earlier)
    )


def _holders(table: Table, earlier: Iterable[Named]) -> tuple[Holder, ...]:
    before = [(each.player, each.name) for each in earlier if each.player]
    seated = [(seat.player, seat.name) for seat in table.seats if seat.player]
    if before == seated or set(before) <= set(seated):
        return ()
    return tuple(Holder(*each) for each in dict.fromkeys(before + seated))


def up_to_date(row: LobbyRow) -> LobbyRow:
    """Fills in what a row that an earlier release stored does not say."""
    game = row.summary
    if not game.standings:
        scores = {each.seat: each.score for each in game.outcome.ranking} if game.outcome else {}
        standings = tuple(scores.get(seat.seat, 0) for seat in game.seats)
        game = evolve(game, standings=standings, progress=1000 if game.outcome else 0)
        row = evolve(row, summary=game)
    if all(seat.label for seat in game.seats):
        return row
    labels = labels_of(tuple(Seat(s.seat, s.name, s.colour, s.player, s.bot, s.kept_for) for s in game.seats))
    seats = tuple(evolve(seat, label=label) for seat, label in zip(game.seats, labels, strict=True))
    return evolve(row, summary=evolve(game, seats=seats, advice=not game.rated))


def _host_has_left(table: Table) -> bool:
    host = table.setup.host
    return not table.seats_of(host) and any(earlier.seats_of(host) for earlier in table.standing())

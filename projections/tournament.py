"""A tournament as the API shows it."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal

from domain.evolving import evolve, frozen
from domain.shapes import Extended, OnlyIfSet, Part, PlayerText
from domain.table.night import Night
from domain.table.table import OnTimeout, UndoMode, Visibility
from domain.tournament import events
from domain.tournament.events import Deals, Departure, Format, Pairing, TournamentCommand, TournamentEvent
from domain.tournament.scoring import TIEBREAKS, Scored, TournamentStanding, scores_of, standings_of
from domain.tournament.tournament import Round, Tournament, TournamentStatus
from projections.history import TournamentStep
from projections.masking import Mask

_DEPARTURES = {
    "withdrawn": "withdraws",
    "forfeited": "forfeits",
    "absent": "has missed too many games, and is out",
}


@frozen
class TournamentSummary:
    id: str
    name: PlayerText
    ruleset: str
    host: str
    status: TournamentStatus
    format: Format
    deals: Deals
    table_seats: int
    visibility: Visibility
    rated: bool
    turn_seconds: int | None
    entrant_count: int
    """Not counting those who have left."""
    round: int
    """The number of the newest round, or 0 before the first."""
    planned_rounds: int | None
    """Null until the start unless the host chose it, and in a round robin that goes on until everyone has met."""
    version: int
    commitment: str
    hash: str
    created_at: datetime
    updated_at: datetime


@frozen
class TournamentSeat:
    entrant: int
    place: int | None
    """This, `score` and `points` are null until the game counts. An abandoned game has no places."""
    score: int | None
    points: int | None
    absent: Annotated[bool, OnlyIfSet()] = False


@frozen
class TournamentGame:
    id: str
    status: Literal["playing", "finished", "abandoned"]
    """With duplicate deals it stays `playing` until the whole round has ended."""
    seats: tuple[TournamentSeat, ...]


@frozen
class TournamentRound:
    number: int
    status: Literal["playing", "finished"]
    games: tuple[TournamentGame, ...]
    byes: tuple[int, ...]
    """The entrants who sit this round out."""


@frozen
class TournamentYou:
    entrant: int
    left: Departure | None
    game: str | None
    """Your game in the running round, until its result counts."""


@frozen
class TournamentView(Extended):
    schema_name = "Tournament"
    summary: TournamentSummary
    options: Annotated[Any, Part("options")]
    undo: UndoMode
    bank_seconds: int | None
    night: Night | None
    on_timeout: OnTimeout
    advice: bool
    watch_delay_seconds: int
    max_absences: int | None
    seeded: bool
    tiebreaks: tuple[str, ...]
    """The names of the figures in each standing's `tiebreak`."""
    standings: tuple[TournamentStanding, ...]
    rounds: tuple[TournamentRound, ...]
    you: TournamentYou | None
    """Null unless you have entered."""
    invite: Annotated[str | None, OnlyIfSet()] = None
    """Lets its holder join. Shown only to the host."""
    watch_key: Annotated[str | None, OnlyIfSet()] = None
    """Lets its holder read a private tournament and its games, as `?watch=`. Shown to the host and the entrants.

    One who has forfeited is not shown it.
    """


@frozen
class TournamentEntryView:
    version: int
    time: datetime
    command: TournamentCommand
    events: tuple[TournamentEvent, ...]
    text: str
    """A sentence for each event. It holds names that players wrote, so show it as text."""
    hash: str


def summary_of(step: TournamentStep, commitment: str) -> TournamentSummary:
    tournament, created = step.state, step.state.created
    return TournamentSummary(
        id=created.tournament,
        name=created.name,
        ruleset=created.ruleset,
        host=created.host,
        status=tournament.status,
        format=created.format,
        deals=created.deals,
        table_seats=tournament.table_seats,
        visibility=created.settings.visibility,
        rated=created.settings.rated,
        turn_seconds=created.settings.turn_seconds,
        entrant_count=len(tournament.active),
        round=len(_started(tournament)),
        planned_rounds=tournament.planned_rounds or created.rounds,
        version=tournament.version,
        commitment=commitment,
        hash=step.hash,
        created_at=tournament.created_at,
        updated_at=step.entry.time,
    )


@lru_cache(maxsize=16)
def public_view(step: TournamentStep, commitment: str) -> TournamentView:
    """Kept, because all of a large tournament's entrants ask for the same version."""
    tournament, created, settings = step.state, step.state.created, step.state.created.settings
    return TournamentView(
        summary=summary_of(step, commitment),
        options=tournament.ruleset.shown_options(created.tables[0].options, False),
        undo=settings.undo,
        bank_seconds=settings.bank_seconds,
        night=settings.night,
        on_timeout=settings.on_timeout,
        advice=settings.advice and not settings.rated,
        watch_delay_seconds=settings.watch_delay_seconds,
        max_absences=created.max_absences,
        seeded=created.seeded,
        tiebreaks=TIEBREAKS,
        standings=standings_of(tournament),
        rounds=tuple(map(_round_view, _started(tournament))),
        you=None,
    )


def you_in(tournament: Tournament, player: str | None) -> TournamentYou | None:
    if (entrant := tournament.entrant_of(player)) is None:
        return None
    running, number = tournament.running, entrant.entrant
    tables = running.uncounted if running and running.stage == "started" else []
    game = next((table.game for table in tables if number in table.entrants), None)
    return TournamentYou(number, tournament.left.get(number), game)


def _started(tournament: Tournament) -> list[Round]:
    """A round is shown once its games exist."""
    return [round for round in tournament.rounds if round.stage != "paired"]


def _round_view(round: Round) -> TournamentRound:
    scores = scores_of(round)

    def game_view(table: Pairing) -> TournamentGame:
        ended = round.results.get(table.game)
        seats = (_seat_view(each, scores.get(each), ended.absent if ended else ()) for each in table.entrants)
        return TournamentGame(
            table.game,
            "playing" if ended is None else "finished" if ended.outcome else "abandoned",
            tuple(seats),
        )

    games = tuple(map(game_view, round.tables))
    return TournamentRound(
        round.number, "finished" if round.stage == "ended" else "playing", games, round.byes
    )


def _seat_view(entrant: int, scored: Scored | None, absent: Sequence[int]) -> TournamentSeat:
    if scored is None:
        return TournamentSeat(entrant, None, None, None, entrant in absent)
    return TournamentSeat(entrant, scored.place, scored.score, scored.points, entrant in absent)


def entry_view(step: TournamentStep, mask: Mask) -> TournamentEntryView:
    entry, tournament = step.entry, step.state
    shown = tuple(_redacted(event, tournament) for event in entry.events)
    text = " ".join(_narrate(event, tournament, mask) for event in shown)
    return TournamentEntryView(entry.version, entry.time, entry.command, shown, text, step.hash)


def _redacted(event: TournamentEvent, tournament: Tournament) -> TournamentEvent:
    if not isinstance(event, events.TournamentCreated):
        return event
    shown = (
        evolve(each, options=tournament.ruleset.shown_options(each.options, False)) for each in event.tables
    )
    return evolve(event, tables=tuple(shown), chance_seed=None)


def _narrate(event: TournamentEvent, tournament: Tournament, mask: Mask) -> str:
    def names(*entrants: int) -> str:
        *others, last = (mask.text(tournament.entrants[each].name) for each in entrants)
        return f"{', '.join(others)} and {last}" if others else last

    match event:
        case events.TournamentCreated():
            return f"A tournament of {tournament.ruleset.name} opens for entries."
        case events.EntrantJoined(entrant):
            return f"{names(entrant.entrant)} enters."
        case events.EntrantReturned(number):
            return f"{names(number)} comes back."
        case events.EntrantLeft(number, why):
            return f"{names(number)} {_DEPARTURES[why]}."
        case events.TournamentStarted(draw):
            return f"The tournament starts with {len(draw)} entrants."
        case events.TournamentRoundPaired(number, _, byes):
            return f"Round {number} is paired" + (f", with a bye for {names(*byes)}." if byes else ".")
        case events.TournamentRoundStarted(number):
            return f"Round {number} begins."
        case events.TournamentGameEnded(game, outcome=outcome):
            tables = tournament.rounds[-1].tables
            number, table = next((at, each) for at, each in enumerate(tables, start=1) if each.game == game)
            if outcome is None:
                return f"The game at table {number} is abandoned."
            winners = [table.entrants[each.seat] for each in outcome.ranking if each.won]
            return f"The game at table {number} " + (f"is won by {names(*winners)}." if winners else "ends.")
        case events.TournamentRoundEnded(number):
            return f"Round {number} is over."
        case events.TournamentCalledOff():
            return "The host calls the tournament off."
    return f"The tournament is {event.status}."

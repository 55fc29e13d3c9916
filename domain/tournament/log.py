"""Deciding what a command adds to a tournament's log, and folding entries into a tournament."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Final

from domain.chance import Chance
from domain.evolving import evolve
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.table.founding import require_bot
from domain.table.results import seats_that_played
from domain.table.table import Table
from domain.tournament import founding, rounds
from domain.tournament.events import (
    AbandonTournament,
    AdvanceTournament,
    CountGame,
    CreateTournament,
    EnterTournament,
    Entrant,
    EntrantJoined,
    EntrantLeft,
    EntrantReturned,
    ForfeitEntrant,
    Pairing,
    StartTournament,
    TournamentCalledOff,
    TournamentCommand,
    TournamentCreated,
    TournamentEnded,
    TournamentEntry,
    TournamentEvent,
    TournamentGameEnded,
    TournamentRoundEnded,
    TournamentRoundPaired,
    TournamentRoundStarted,
    TournamentStarted,
    WithdrawEntrant,
)
from domain.tournament.tournament import Round, Tournament

# Without a limit, one entrant could fill the log by leaving and coming back.
MOST_RETURNS: Final = 5


def create(
    ruleset: AnyRuleset, created: TournamentCreated, time: datetime, via: str | None = None
) -> TournamentEntry:
    founding.require_creatable(ruleset, created, time)
    return TournamentEntry(1, time, CreateTournament(), (created,), via)


def decide(
    tournament: Tournament, command: TournamentCommand, time: datetime, via: str | None = None
) -> TournamentEntry:
    """The entry that a command adds, or its `Refusal`. The caller checks who may send it."""
    if tournament.over or (tournament.called_off and not isinstance(command, AdvanceTournament)):
        raise WrongMoment("tournament_over", "This tournament is over.")
    events: Sequence[TournamentEvent]
    match command:
        case EnterTournament():
            events = [_enter(tournament, command)]
        case WithdrawEntrant(entrant):
            events = [_withdraw(tournament, entrant)]
        case ForfeitEntrant(entrant):
            events = [_forfeit(tournament, entrant)]
        case StartTournament():
            events = [_start(tournament)]
        case AbandonTournament():
            events = [TournamentCalledOff()]
        case AdvanceTournament():
            events = _advance(tournament)
        case _:
            raise Refusal("invalid_command", f'"{command.tag}" cannot come at this point.')
    return TournamentEntry(tournament.version + 1, time, command, tuple(events), via)


def _enter(tournament: Tournament, command: EnterTournament) -> EntrantJoined | EntrantReturned:
    if (command.player is None) == (command.bot is None):
        raise Refusal("invalid_command", "An entrant is either a player or a bot.")
    if command.bot is not None:
        require_bot(tournament.ruleset, command.bot)
    known = tournament.entrant_of(command.player)
    if known and known.entrant not in tournament.left:
        raise WrongMoment("already_entered", "You are in this tournament already.")
    if known and tournament.left[known.entrant] == "forfeited":
        raise WrongMoment("cannot_return", "The host has taken you out of this tournament.")
    if known and tournament.returns.count(known.entrant) >= MOST_RETURNS:
        raise WrongMoment("cannot_return", f"An entrant can come back {MOST_RETURNS} times.")
    if tournament.status == "playing":
        if tournament.created.format == "round_robin" and not (known and known.entrant in tournament.draw):
            raise WrongMoment("entries_closed", "A round robin takes no new entrants once it has started.")
        if len(tournament.rounds) == tournament.planned_rounds:
            raise WrongMoment("entries_closed", "The last round has been paired.")
    if known:
        return EntrantReturned(known.entrant)
    return EntrantJoined(Entrant(len(tournament.entrants), command.name, command.player, command.bot))


def _withdraw(tournament: Tournament, entrant: int) -> EntrantLeft:
    if entrant not in tournament.active:
        raise WrongMoment("not_entered", "You have left this tournament already.")
    return EntrantLeft(entrant, "withdrawn")


def _forfeit(tournament: Tournament, entrant: int) -> EntrantLeft:
    if not 0 <= entrant < len(tournament.entrants):
        raise Refusal("unknown_entrant", "This tournament has no such entrant.")
    if tournament.left.get(entrant) == "forfeited":
        raise WrongMoment("not_entered", "That entrant has forfeited already.")
    return EntrantLeft(entrant, "forfeited")


def _start(tournament: Tournament) -> TournamentStarted:
    if tournament.status != "waiting":
        raise WrongMoment("tournament_started", "This tournament has started already.")
    if (count := len(tournament.active)) < tournament.fewest_entrants:
        detail = f"This tournament needs {tournament.fewest_entrants} entrants to start, and has {count}."
        raise WrongMoment("too_few_entrants", detail)
    draw = Chance(tournament.secret("draw")).shuffled("draw", tournament.active)
    return TournamentStarted(tuple(draw), rounds.rounds_to_plan(tournament))


def _advance(tournament: Tournament) -> list[TournamentEvent]:
    if running := tournament.running:
        if running.stage == "paired":
            return [TournamentRoundStarted(running.number)]
        if running.uncounted:
            raise WrongMoment("round_not_over", f"Round {running.number} has games that have not ended.")
        return [TournamentRoundEnded(running.number), *_dropped(tournament)]
    if tournament.called_off:
        return [TournamentEnded("abandoned")]
    if tournament.status == "waiting":
        raise WrongMoment("tournament_not_started", "The host has not started this tournament.")
    return [
        rounds.next_round(tournament) if rounds.has_next_round(tournament) else TournamentEnded("finished")
    ]


def _dropped(tournament: Tournament) -> Iterator[EntrantLeft]:
    """Those who were absent in this round, and have now missed `max_absences` games."""
    if most := tournament.created.max_absences:
        missed = [
            {entrant for result in round.results.values() for entrant in result.absent}
            for round in tournament.rounds
        ]
        for entrant in sorted(missed[-1].difference(tournament.left)):
            if sum(entrant in each for each in missed) >= most:
                yield EntrantLeft(entrant, "absent")


def uncounted_table(tournament: Tournament, game: str) -> tuple[Round, Pairing]:
    """The game's place in the running round. Refuses any other game, and one that has been counted."""
    if (running := tournament.running) and running.stage == "started":
        for table in running.uncounted:
            if table.game == game:
                return running, table
    raise WrongMoment("not_awaited", "The tournament is not waiting for that game.")


def count_game(tournament: Tournament, time: datetime, table: Table, digest: str) -> TournamentEntry:
    """Records how one of the round's games ended. `digest` is the hash of its last entry."""
    assert table.over
    game, entrants = table.setup.game, uncounted_table(tournament, table.setup.game)[1].entrants
    absent = sorted(set(table.timed_out).difference(seats_that_played(table)))
    ended = TournamentGameEnded(
        game=game,
        version=table.version,
        hash=digest,
        outcome=table.outcome(),
        absent=tuple(entrants[seat] for seat in absent),
        forfeited=tuple(each for each in entrants if tournament.left.get(each) == "forfeited"),
    )
    return TournamentEntry(tournament.version + 1, time, CountGame(game), (ended,))


def fold_first(ruleset: AnyRuleset, entry: TournamentEntry) -> Tournament:
    """The tournament after a log's first entry."""
    (created,) = entry.events
    assert isinstance(created, TournamentCreated)
    founding.require_known(ruleset, created)
    return Tournament(ruleset, created, entry.time, entry.version)


def fold(tournament: Tournament, entry: TournamentEntry) -> Tournament:
    for event in entry.events:
        tournament = _apply(tournament, event)
    return evolve(tournament, version=entry.version)


def _apply(tournament: Tournament, event: TournamentEvent) -> Tournament:
    match event:
        case EntrantJoined(entrant):
            return _in_draw(evolve(tournament, entrants=(*tournament.entrants, entrant)), entrant.entrant)
        case EntrantReturned(number):
            left = {each: why for each, why in tournament.left.items() if each != number}
            return _in_draw(evolve(tournament, left=left, returns=(*tournament.returns, number)), number)
        case EntrantLeft(number, why):
            return evolve(tournament, left={**tournament.left, number: why})
        case TournamentStarted(draw, planned):
            return evolve(tournament, status="playing", draw=draw, planned_rounds=planned)
        case TournamentRoundPaired(number, tables, byes):
            return evolve(tournament, rounds=(*tournament.rounds, Round(number, tables, byes)))
        case TournamentRoundStarted():
            return _with_last_round(tournament, evolve(tournament.rounds[-1], stage="started"))
        case TournamentGameEnded(game):
            last = tournament.rounds[-1]
            return _with_last_round(tournament, evolve(last, results={**last.results, game: event}))
        case TournamentRoundEnded():
            return _with_last_round(tournament, evolve(tournament.rounds[-1], stage="ended"))
        case TournamentCalledOff():
            return evolve(tournament, called_off=True)
        case TournamentEnded(status):
            return evolve(tournament, status=status)
    return tournament


def _in_draw(tournament: Tournament, entrant: int) -> Tournament:
    if tournament.status == "waiting" or entrant in tournament.draw:
        return tournament
    return evolve(tournament, draw=(*tournament.draw, entrant))


def _with_last_round(tournament: Tournament, round: Round) -> Tournament:
    return evolve(tournament, rounds=(*tournament.rounds[:-1], round))

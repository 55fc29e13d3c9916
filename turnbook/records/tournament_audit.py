"""Auditing a tournament's record: every game, every pairing, and the standings."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from domain.evolving import evolve
from domain.ruleset import AnyRuleset, Refusal
from domain.tournament import log
from domain.tournament.events import CountGame, CreateTournament, TournamentCreated, TournamentEntry
from domain.tournament.rounds import game_at
from domain.tournament.scoring import TournamentStanding, standings_of
from domain.tournament.tournament import Tournament
from projections.history import GameStep, TournamentHistory
from turnbook.log.kinds import TOURNAMENT
from turnbook.records.audit import audit
from turnbook.records.checks import Audit, AuditProblem, Mismatch, Receipt, rule_problems, verdict_on
from turnbook.records.formats import Record, TournamentRecord
from turnbook.registry import Registry


def audit_tournament(
    record: TournamentRecord,
    rulesets: Registry,
    receipts: Sequence[Receipt] = (),
    games: Iterable[Record] | None = None,
) -> tuple[Audit, TournamentHistory]:
    """The verdict, and the history up to the first entry that fails when it is decided again.

    `games` stands in for the record's own, so that a caller can read them one at a time. A signed receipt is held
    against the game that it names, and a bare one against the tournament's own log.
    """
    history, auditor = (
        TournamentHistory(),
        _Auditor(record.games if games is None else games, rulesets, receipts),
    )
    problems = list(rule_problems(record, TOURNAMENT, rulesets, history, auditor.decide_again))
    if history.version and not problems:
        problems += _ending_problems(record, history.last.state, auditor)
    own = [each for each in receipts if each.game is None]
    return verdict_on(record, problems, own), history


class _Auditor:
    def __init__(self, games: Iterable[Record], rulesets: Registry, receipts: Sequence[Receipt]) -> None:
        self._games = iter(games)
        self._rulesets = rulesets
        self.unused_receipts = [each for each in receipts if each.game]

    def decide_again(
        self, ruleset: AnyRuleset, tournament: Tournament | None, entry: TournamentEntry
    ) -> TournamentEntry:
        match tournament, entry.command, entry.events:
            case None, CreateTournament(), [TournamentCreated() as created]:
                return log.create(ruleset, created, entry.time, entry.via)
            case Tournament(), CountGame(game), _:
                last = self._last_step(tournament, game)
                return log.count_game(tournament, entry.time, last.state, last.hash)
            case Tournament(), command, _:
                return log.decide(tournament, command, entry.time, entry.via)
        raise Refusal("invalid_command", 'The first command is "create".')

    def next_game(self) -> Record | None:
        try:
            return next(self._games, None)
        except Refusal as fault:
            raise Mismatch("malformed_entry", f"The next game cannot be read. {fault.detail}") from None

    def _last_step(self, tournament: Tournament, id: str) -> GameStep:
        expected, game = game_at(tournament, *log.uncounted_table(tournament, id)), self.next_game()
        if game is None or game.game != id:
            raise Mismatch(
                "receipt_mismatch", f"The record's next game should be {id}, which is counted here."
            )
        verdict, history = audit(
            game, self._rulesets, [each for each in self.unused_receipts if each.game == id]
        )
        self.unused_receipts = [each for each in self.unused_receipts if each.game != id]
        for problem in verdict.problems[:1]:
            raise Mismatch(problem.code, f"In game {id}, at version {problem.version}: {problem.detail}")
        if history.entry(1).events[0] != expected or history.table.setup.origin:
            raise Mismatch(
                "receipt_mismatch", f"Game {id} does not have the seats, settings and deal that it was given."
            )
        if not history.table.over:
            raise Mismatch("receipt_mismatch", f"Game {id} is counted here, but its log has not ended.")
        if (
            history.table.status == "abandoned"
            and history.last.entry.by == "system"
            and not tournament.called_off
        ):
            raise Mismatch(
                "illegal_command", f"Game {id} was stopped, though the tournament was not called off."
            )
        return history.last


def _ending_problems(
    record: TournamentRecord, tournament: Tournament, auditor: _Auditor
) -> Iterator[AuditProblem]:
    version = tournament.version
    if tournament.created.tournament != record.tournament:
        yield AuditProblem(1, "head_mismatch", "The entries are those of another tournament.")
    if record.standings is not None and not tournament.over:
        yield AuditProblem(version + 1, "head_mismatch", "The record stops before the tournament's end.")
    try:
        if extra := auditor.next_game():
            yield AuditProblem(
                version, "head_mismatch", f"Game {extra.game} is not one that the tournament counts."
            )
    except Mismatch as finding:
        yield AuditProblem(version, finding.code, finding.detail)
    for receipt in auditor.unused_receipts:
        detail = f"A receipt is for game {receipt.game}, which the tournament does not count."
        yield AuditProblem(version, "receipt_mismatch", detail)
    if record.standings is not None and _composed(record.standings) != _composed(standings_of(tournament)):
        yield AuditProblem(
            version, "outcome_mismatch", "The record's standings are not those that its games give."
        )


def _composed(standings: Sequence[TournamentStanding]) -> list[TournamentStanding]:
    """Some tools decompose the accents in a file that they save."""
    return [evolve(each, name=unicodedata.normalize("NFC", each.name)) for each in standings]

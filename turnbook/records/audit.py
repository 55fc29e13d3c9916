"""Auditing a game's record: its chain as stored, and every decision made again from the chance seed."""

from collections.abc import Iterator, Sequence

from domain.ruleset import AnyRuleset, Refusal
from domain.table import log
from domain.table.entry import Entry
from domain.table.founding import Create, Fork, GameCopied, GameCreated, Import
from domain.table.table import Table
from projections.history import GameHistory
from turnbook.log.kinds import GAME
from turnbook.records.checks import Audit, AuditProblem, Receipt, rule_problems, verdict_on
from turnbook.records.formats import Record
from turnbook.registry import Registry


def audit(record: Record, rulesets: Registry, receipts: Sequence[Receipt] = ()) -> tuple[Audit, GameHistory]:
    """The verdict, and the history up to the first entry that fails when it is decided again."""
    history = GameHistory()
    problems = list(rule_problems(record, GAME, rulesets, history, _decide_again))
    return verdict_on(record, problems or _ending_problems(record, history), receipts), history


def _decide_again(ruleset: AnyRuleset, table: Table | None, entry: Entry) -> Entry:
    # A founding entry's first event is its input: it states the options and seats that the host chose.
    match entry.command, entry.events:
        case Create(), [GameCreated() as created, *_] if table is None:
            return log.create(ruleset, entry, created)
        case Import() | Fork(), [GameCopied() as copied, *_] if table is not None:
            return log.copy(table, entry, copied)
    if table is None:
        raise Refusal("invalid_command", 'The first command is "create".')
    return log.decide(table, entry)


def _ending_problems(record: Record, history: GameHistory) -> Iterator[AuditProblem]:
    if history.version and history.table.setup.game != record.game:
        detail = "The entries are those of another game than the one named."
        yield AuditProblem(history.version, "head_mismatch", detail)
    elif history.version and log.follow_up(history.table):
        detail = "The record stops before an entry that the table adds by itself."
        yield AuditProblem(history.version + 1, "head_mismatch", detail)
    elif history.version and record.outcome not in (None, history.table.outcome()):
        detail = "The record's outcome is not the one that its entries lead to."
        yield AuditProblem(history.version, "outcome_mismatch", detail)

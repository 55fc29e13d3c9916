"""The checks that every record gets, whatever its kind: the chain, the rules and receipts."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Annotated, Any, Final

from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Refusal
from domain.shapes import OnlyIfSet
from projections.history import History, LogEntry, State, Step
from turnbook.codec import dump, load
from turnbook.log.chain import commitment_of, expected_hash, unhashed
from turnbook.log.kinds import LogKind
from turnbook.records.formats import AnyRecord, Record
from turnbook.records.receipts import Receipt as Receipt
from turnbook.registry import Registry

_MOST_PROBLEMS: Final = 20


@frozen
class AuditProblem:
    version: int
    code: str
    detail: str


@frozen
class Audit:
    valid: bool
    entries: int
    problems: tuple[AuditProblem, ...]
    """In order of version, so the first is where the record goes wrong."""
    receipts_reach: Annotated[int | None, OnlyIfSet()] = None
    """With a valid record and receipts: the last version that they fix. Later entries are legal, but unproven."""

    def require_valid(self) -> None:
        for first in self.problems[:1]:
            detail = f"The record fails its audit at version {first.version}: {first.detail}"
            raise Refusal("invalid_record", detail)


class Mismatch(Refusal):
    """Raised while deciding an entry again, to report a problem under its own code."""


def verdict_on(record: AnyRecord, problems: Iterable[AuditProblem], receipts: Sequence[Receipt]) -> Audit:
    """The audit's result: the given problems, plus any in the hash chain or the receipts."""
    found = [
        *islice(_chain_problems(record), _MOST_PROBLEMS),
        *problems,
        *_receipt_problems(record, receipts),
    ]
    found.sort(key=lambda problem: problem.version)
    reach = None if found else max((receipt.version for receipt in receipts), default=None)
    return Audit(not found, len(record.entries), tuple(found[:_MOST_PROBLEMS]), reach)


def rule_problems(
    record: AnyRecord,
    kind: LogKind[State, LogEntry],
    rulesets: Registry,
    history: History[State, LogEntry],
    decide_again: Callable[[AnyRuleset, State | None, LogEntry], LogEntry],
) -> Iterator[AuditProblem]:
    """Decides each entry again and appends it to `history`, until one comes out differently."""
    state: State | None = None
    for version, raw in enumerate(record.entries, start=1):
        try:
            if state is None:
                ruleset = rulesets.require(kind.ruleset_named(raw))
            entry: LogEntry = load(unhashed(raw), kind.entry_type, ruleset)
        except Refusal as fault:
            yield AuditProblem(version, "malformed_entry", fault.detail)
            return
        try:
            decided = decide_again(ruleset, state, entry)
        except Mismatch as finding:
            yield AuditProblem(version, finding.code, finding.detail)
            return
        except Refusal as refusal:
            detail = f"The rules refuse it ({refusal.code}): {refusal.detail}"
            yield AuditProblem(version, "illegal_command", detail)
            return
        if decided != entry:
            yield AuditProblem(version, "events_differ", _difference(dump(entry), dump(decided), ""))
            return
        state = kind.fold_first(ruleset, entry) if state is None else kind.fold(state, entry)
        history.append(Step(entry, str(raw.get("hash")), state))


def _chain_problems(record: AnyRecord) -> Iterator[AuditProblem]:
    key, previous = bytes.fromhex(record.key), None
    if commitment_of(key) != record.commitment:
        yield AuditProblem(
            1, "commitment_mismatch", "The key is not the one that the commitment was made to."
        )
    for version, entry in enumerate(record.entries, start=1):
        if entry.get("version") != version:
            found = _shown(entry.get("version"))
            detail = f"The entry in place {version} has version {found}: one was dropped, added or moved."
            yield AuditProblem(version, "version_out_of_order", detail)
            return
        expected = expected_hash(key, previous, entry)
        if not expected or entry.get("hash") != expected:
            detail = "The hash does not follow from the entry, the hash before it and the key."
            yield AuditProblem(version, "hash_mismatch", detail)
        previous = entry
    count = len(record.entries)
    if (record.version, record.hash) != (count, previous and previous.get("hash")):
        detail = f"The record's version ({record.version}) and hash are not those of the last of its {count} entries."
        yield AuditProblem(
            max(1, min(record.version, count) + (record.version != count)), "head_mismatch", detail
        )


def _receipt_problems(record: AnyRecord, receipts: Sequence[Receipt]) -> Iterator[AuditProblem]:
    for receipt in receipts:
        if receipt.game not in (None, record.game if isinstance(record, Record) else None):
            detail = f"The receipt is for game {receipt.game}, of which this is not the record."
            yield AuditProblem(1, "receipt_mismatch", detail)
        elif receipt.commitment not in (None, record.commitment):
            yield AuditProblem(
                1, "receipt_mismatch", "The commitment is not the receipt's: the game has another key."
            )
        elif receipt.version > len(record.entries):
            detail = f"The receipt is for version {receipt.version}, which the record does not reach."
            yield AuditProblem(len(record.entries) + 1, "receipt_mismatch", detail)
        elif record.entries[receipt.version - 1].get("hash") != receipt.hash:
            detail = "The hash is not the receipt's: the history up to here is not the one that was played."
            yield AuditProblem(receipt.version, "receipt_mismatch", detail)


def _difference(stored: Any, decided: Any, at: str) -> str:
    if isinstance(stored, list) and isinstance(decided, list):
        stored, decided = dict(enumerate(stored)), dict(enumerate(decided))
    if isinstance(stored, dict) and isinstance(decided, dict):
        for name in {**decided, **stored}:
            if stored.get(name) != decided.get(name):
                return _difference(stored.get(name), decided.get(name), f"{at}/{name}")
    return f"At {at} the record has {_shown(stored)}, where the rules and the seed give {_shown(decided)}."


def _shown(value: object) -> str:
    return "nothing" if value is None else json.dumps(value)[:120]

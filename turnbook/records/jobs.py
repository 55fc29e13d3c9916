"""Whole jobs on a record's bytes, for a server to run in another process. Little has to be sent back."""

from collections.abc import Sequence
from functools import lru_cache

from projections.history import GameHistory
from turnbook import analysis
from turnbook.codec import canonical, decode, encode, reload
from turnbook.log.chain import unhashed
from turnbook.records.audit import audit
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.checks import Audit, Receipt
from turnbook.records.file import RecordLimits, read_record
from turnbook.records.formats import CAMPAIGN_FORMAT, CampaignRecord, Record
from turnbook.registry import installed


def audit_stored(chunks: Sequence[bytes], receipts: Sequence[Receipt]) -> Audit:
    """Audits a game's or a campaign's record that a server has just built, so it has no size limit."""
    data = decode(b"".join(chunks))
    if data["format"] == CAMPAIGN_FORMAT:
        return audit_campaign(reload(data, CampaignRecord), installed(), receipts)[0]
    return audit(reload(data, Record), installed(), receipts)[0]


def entries_to_import(file: bytes, limits: RecordLimits) -> list[tuple[bytes, str]]:
    """Each entry's canonical bytes and its hash. Raises `Refusal` unless the record is valid."""
    record = read_record(file, limits)
    audit(record, installed())[0].require_valid()
    return [(canonical(unhashed(entry)), entry["hash"]) for entry in record.entries]


def study_piece(record: bytes, number: int) -> bytes:
    """The findings of one piece of a game's analysis, as JSON."""
    history = _history_of(record)
    return encode(analysis.study(history, analysis.pieces_of(history)[number]))


def assemble_analysis(record: bytes, findings: Sequence[bytes]) -> bytes:
    history = _history_of(record)
    studied = [reload(decode(each), analysis.Findings, history.table.ruleset) for each in findings]
    return encode(analysis.assemble(history, studied))


@lru_cache(maxsize=16)
def _history_of(record: bytes) -> GameHistory:
    """Kept, because one game's pieces come one after another."""
    return analysis.history_of(reload(decode(record), Record))

"""Auditing a log as the database holds it, where it can be damaged in ways that a record cannot."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Literal
from uuid import UUID

from attrs import field

from domain.campaign.events import CampaignGameEnded
from domain.evolving import frozen
from services.log.store import StoredEntry
from turnbook.codec import decode
from turnbook.log.chain import link
from turnbook.records.audit import audit
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.checks import AuditProblem
from turnbook.records.formats import (
    FORMAT_VERSION,
    TOURNAMENT_FORMAT,
    Record,
    TournamentRecord,
    campaign_record,
    game_record,
    head_of,
)
from turnbook.records.tournament_audit import audit_tournament
from turnbook.registry import Registry

Kind = Literal["games", "campaigns", "tournaments"]


@frozen
class StoredLog:
    kind: Kind
    id: str
    key: bytes = field(repr=False)
    entries: Sequence[StoredEntry] = field(repr=False)
    listed: int
    """The version that the lobby shows. The chain alone cannot reveal that its last entries are missing."""
    games: Iterable["StoredLog"] = field(default=(), repr=False)
    """For a campaign or a tournament: the logs of the games that have ended. A tournament's are read lazily."""


@frozen
class Checked:
    kind: Kind
    id: str
    entries: int
    problems: tuple[AuditProblem, ...] = ()


def check(log: StoredLog, rulesets: Registry) -> Checked:
    """Audits one stored log: its chain first, and then its rules. It never raises."""
    try:
        problems = tuple(islice(_chain_problems(log), 1)) or _rule_problems(log, rulesets)
    except Exception as error:
        # One log must not stop the audit of the rest. The error's message could hold a running game's secrets.
        detail = f"The chain holds, but this release fails to read the entries ({type(error).__name__})."
        problems = (AuditProblem(1, "malformed_entry", detail),)
    return Checked(log.kind, log.id, len(log.entries), problems)


def ended_games(entries: Sequence[StoredEntry]) -> Iterator[tuple[int, str]]:
    """From a campaign's or tournament's entries: the version at which each game was counted, and that game's id."""
    for entry in entries:
        # A damaged entry is reported by `check`.
        with suppress(ValueError):
            match decode(entry.body):
                case {"events": [{"type": CampaignGameEnded.tag, "game": str(game)}, *_]}:
                    yield entry.version, str(UUID(game))


def _chain_problems(log: StoredLog) -> Iterator[AuditProblem]:
    previous = ""
    for version, entry in enumerate(log.entries, start=1):
        if entry.version != version:
            detail = f"The entry is missing: the next one stored has version {entry.version}."
            yield AuditProblem(version, "version_out_of_order", detail)
        if entry.hash != link(log.key, previous, entry.body):
            detail = "The hash does not follow from the stored entry, the hash before it and the key."
            yield AuditProblem(version, "hash_mismatch", detail)
        previous = entry.hash
    if len(log.entries) < (reached := max(1, log.listed)):
        detail = f"The log has {len(log.entries)} entries, but it had reached version {reached}."
        yield AuditProblem(len(log.entries) + 1, "head_mismatch", detail)


def _rule_problems(log: StoredLog, rulesets: Registry) -> tuple[AuditProblem, ...]:
    if log.kind == "games":
        return audit(_game_record(log), rulesets)[0].problems
    if log.kind == "tournaments":
        head = head_of(log.key, len(log.entries), log.entries[-1].hash)
        record = TournamentRecord(
            TOURNAMENT_FORMAT, FORMAT_VERSION, log.id, *head, None, tuple(_as_json(log)), ()
        )
        stored = (_game_record(game) for game in log.games if game.entries)
        return audit_tournament(record, rulesets, games=stored)[0].problems
    games = {game.id: _game_record(game) for game in log.games if game.entries}
    # A record may leave out an abandoned game, but the database must have it.
    for version, game in ended_games(log.entries):
        if game not in games:
            return (AuditProblem(version, "receipt_mismatch", f"The log of game {game} is missing."),)
    return audit_campaign(campaign_record(log.id, log.key, _as_json(log), games.values()), rulesets)[
        0
    ].problems


def _game_record(log: StoredLog) -> Record:
    return game_record(log.id, log.key, _as_json(log))


def _as_json(log: StoredLog) -> list[dict[str, Any]]:
    return [{**decode(entry.body), "hash": entry.hash} for entry in log.entries]

"""The record formats: a game's, a campaign's and a tournament's."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, Final, Literal

from domain.evolving import frozen
from domain.ruleset import Event, Outcome
from domain.shapes import Between, Documented, Extended, OnlyIfSet, Part
from domain.table.entry import By, Entry, Hex32, Id
from domain.tournament.events import TournamentEntry
from domain.tournament.scoring import TournamentStanding
from turnbook.log.chain import commitment_of

FORMAT: Final = "turnbook-record"
CAMPAIGN_FORMAT: Final = "turnbook-campaign-record"
TOURNAMENT_FORMAT: Final = "turnbook-tournament-record"
FORMAT_VERSION: Final = 1


@frozen
class RecordEntry(Extended):
    entry: Entry
    hash: str


@frozen
class Record:
    """The whole game, secrets included."""

    format: Literal["turnbook-record"]
    format_version: Annotated[int, Between(1, FORMAT_VERSION)]
    game: Id
    key: Hex32
    """The key of the hash chain."""
    commitment: Hex32
    version: int
    """The version of the last entry."""
    hash: Hex32
    """The hash of the last entry."""
    # Kept as JSON, because the hashes cover each entry exactly as some release wrote it.
    entries: tuple[Annotated[Mapping[str, Any], Documented(RecordEntry)], ...]
    outcome: Annotated[Outcome | None, OnlyIfSet()] = None
    """The result of a finished game. The audit checks it against the entries."""


@frozen
class CampaignRecordEntry:
    """Describes an entry in the OpenAPI document. The entries themselves are kept as JSON."""

    version: int
    time: datetime
    seat: int | None
    by: By
    command: Annotated[Any, Part("campaign.logged")]
    events: tuple[Event, ...]
    hash: str
    via: Annotated[str | None, OnlyIfSet()] = None
    chance: Annotated[Mapping[str, int] | None, OnlyIfSet()] = None


@frozen
class CampaignRecord:
    """A whole campaign, secrets included, with the games that it counted."""

    format: Literal["turnbook-campaign-record"]
    format_version: Annotated[int, Between(1, FORMAT_VERSION)]
    campaign: Id
    key: Hex32
    """The key of the hash chain."""
    commitment: Hex32
    version: int
    """The version of the last entry."""
    hash: Hex32
    """The hash of the last entry."""
    entries: tuple[Annotated[Mapping[str, Any], Documented(CampaignRecordEntry)], ...]
    games: tuple[Record, ...]
    """The records of its finished games, in order. An abandoned game counts for nothing, and is left out."""


@frozen
class TournamentRecordEntry(Extended):
    entry: TournamentEntry
    hash: str


@frozen
class TournamentRecord:
    """A whole tournament, secrets included, with all its games."""

    format: Literal["turnbook-tournament-record"]
    format_version: Annotated[int, Between(1, FORMAT_VERSION)]
    tournament: Id
    key: Hex32
    """The key of the hash chain."""
    commitment: Hex32
    version: int
    """The version of the last entry."""
    hash: Hex32
    """The hash of the last entry."""
    standings: tuple[TournamentStanding, ...] | None
    """No hash covers them, so the audit works them out again. Null if the tournament has not ended."""
    entries: tuple[Annotated[Mapping[str, Any], Documented(TournamentRecordEntry)], ...]
    games: tuple[Record, ...]
    """In the order in which the entries count them. Abandoned games are among them."""


AnyRecord = Record | CampaignRecord | TournamentRecord


def game_record(
    id: str, key: bytes, entries: Sequence[Mapping[str, Any]], outcome: Outcome | None = None
) -> Record:
    """Builds a record from the entries' JSON, each with its hash."""
    head = head_of(key, len(entries), entries[-1]["hash"])
    return Record(FORMAT, FORMAT_VERSION, id, *head, tuple(entries), outcome)


def campaign_record(
    id: str, key: bytes, entries: Sequence[Mapping[str, Any]], games: Iterable[Record]
) -> CampaignRecord:
    return CampaignRecord(
        CAMPAIGN_FORMAT,
        FORMAT_VERSION,
        id,
        *head_of(key, len(entries), entries[-1]["hash"]),
        tuple(entries),
        tuple(games),
    )


def head_of(key: bytes, version: int, digest: str) -> tuple[str, str, int, str]:
    """A record's `key`, `commitment`, `version` and `hash`."""
    return key.hex(), commitment_of(key), version, digest

"""Reading a record's file, however an editor or a shell has saved it again."""

from collections.abc import Iterator
from typing import Any, Final, TypeVar

import msgspec

from domain.data.faults import Fault, InvalidRequest
from domain.data.mistakes import saved_error
from domain.data.text import text_of
from domain.evolving import evolve, frozen
from domain.ruleset import Refusal
from turnbook.codec import load
from turnbook.codec.json_text import read_json
from turnbook.errors import TooLarge
from turnbook.records.formats import (
    CAMPAIGN_FORMAT,
    FORMAT,
    FORMAT_VERSION,
    TOURNAMENT_FORMAT,
    CampaignRecord,
    Record,
    TournamentRecord,
)
from turnbook.records.respelling import as_written

_ARCHIVES: Final = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}
# A campaign's record holds its games, so it may be this many times as large as a game's.
CAMPAIGN_SIZE_FACTOR: Final = 16
TOURNAMENT_SIZE_FACTOR: Final = 128
_MOST_KEYS: Final = 10_000


@frozen
class RecordLimits:
    most_bytes: int = 16 * 1024 * 1024
    most_entries: int = 15_000
    most_nesting: int = 32


DEFAULT_LIMITS: Final = RecordLimits()


def read_record(file: bytes, limits: RecordLimits = DEFAULT_LIMITS) -> Record:
    """A game's record. Raises a `Refusal` that says what is wrong with the file."""
    return load_record(_parse(file, limits), limits)


def read_any_record(file: bytes, limits: RecordLimits = DEFAULT_LIMITS) -> Record | CampaignRecord:
    """A game's record or a campaign's."""
    if not names_campaign_format(file):
        return read_record(file, limits)
    factor = CAMPAIGN_SIZE_FACTOR
    larger = evolve(limits, most_bytes=factor * limits.most_bytes, most_entries=factor * limits.most_entries)
    data = _parse(file, larger)
    if not isinstance(data, dict) or data.get("format") != CAMPAIGN_FORMAT:
        return read_record(file, limits)
    record: CampaignRecord = _load(data, CampaignRecord, limits)
    return evolve(_respelled(record), games=tuple(map(_respelled, record.games)))


def names_campaign_format(file: bytes) -> bool:
    """Whether the file contains the campaign format's name, in any encoding. This picks the size limit for parsing."""
    return CAMPAIGN_FORMAT.encode() in file.replace(b"\0", b"")


def names_tournament_format(file: bytes) -> bool:
    return TOURNAMENT_FORMAT.encode() in file.replace(b"\0", b"")


def read_tournament_record(
    file: bytes, limits: RecordLimits = DEFAULT_LIMITS
) -> tuple[TournamentRecord, Iterator[Record]] | None:
    """The record without its games, and the games, each parsed only when it is reached. None for any other record.

    Parsed JSON takes ten times the memory of its text, and a tournament can have thousands of games.
    """
    if not names_tournament_format(file):
        return None
    if len(file) > (most := TOURNAMENT_SIZE_FACTOR * limits.most_bytes):
        raise TooLarge(f"The record is too large: the limit is {most} bytes.")
    try:
        # The server sends ASCII, which is worth sparing a copy.
        text = file if file.isascii() and b"\0" not in file else _text_in(file)
        fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        games = msgspec.json.decode(fields["games"], type=list[msgspec.Raw]) if "games" in fields else []
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidRequest(
            Fault("", f"The record is not whole JSON of the right shape: {error}.")
        ) from None
    larger = evolve(limits, most_entries=CAMPAIGN_SIZE_FACTOR * limits.most_entries)
    data = _parse(msgspec.json.encode({**fields, "games": []}), larger)
    if data.get("format") != TOURNAMENT_FORMAT:
        return None
    record: TournamentRecord = _load(data, TournamentRecord, larger)
    return _respelled(record), (read_record(bytes(each), limits) for each in games)


def load_record(data: object, limits: RecordLimits = DEFAULT_LIMITS) -> Record:
    """A game's record, from JSON that is already parsed."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise _invalid(_why_no_record(data))
    record: Record = _load(data, Record, limits)
    return _respelled(record)


def _why_no_record(data: object) -> str:
    match data:
        case {"format": "turnbook-campaign-record"}:
            return 'This is the record of a campaign. Give one of the records in its "games".'
        case {"format": "turnbook-tournament-record"}:
            return 'This is the record of a tournament. Give one of the records in its "games".'
        case {"you": _}:
            return "This is no Turnbook record but a game's view. Ask for its /record."
        case {"items": list(), "next": _}:
            return 'This is no Turnbook record but a page of a list. Of /v1/records, give one of the "items".'
    if error := saved_error(data):
        return f"This is no Turnbook record. {error}"
    return f'This is JSON but no Turnbook record: it lacks "format": "{FORMAT}".'


def _parse(file: bytes, limits: RecordLimits) -> Any:
    if len(file) > limits.most_bytes:
        raise TooLarge(f"The record is too large: the limit is {limits.most_bytes} bytes.")
    # Counted before parsing, because parsed values can take a hundred times the file's size in memory.
    most = limits.most_entries
    if file.count(b"[") + file.count(b"{") > 1000 + 20 * most or file.count(b",") > 10_000 + 80 * most:
        raise TooLarge(f"The record is too large: it holds more values than {most} entries would.")
    if file.count(b"}") > 1000 + 20 * most or max(part.count(b":") for part in file.split(b"}")) > _MOST_KEYS:
        raise TooLarge("The record is too large: one of its objects has more fields than any entry does.")
    for magic, kind in _ARCHIVES.items():
        if file.startswith(magic):
            raise InvalidRequest(Fault("", f"The record is a {kind} archive. Unpack it first."))
    return read_json(_text_in(file), limits.most_nesting, "The record", parse_float=_whole)


def _text_in(file: bytes) -> str:
    if (text := text_of(file)) is None:
        raise InvalidRequest(Fault("", "The record is not text, or is cut off in the middle of a character."))
    # Some tools add a second byte order mark, and DOS tools add an end-of-file character.
    return text.lstrip("\ufeff").rstrip("\x1a")


def _load(data: dict[str, Any], kind: type, limits: RecordLimits) -> Any:
    version = data.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        detail = f"The record has the newer format version {version}, and this release reads up to {FORMAT_VERSION}."
        raise _invalid(f"{detail} Upgrade Turnbook to read it.")
    if isinstance(data.get("entries"), list) and not _fits(data["entries"], limits.most_entries):
        raise TooLarge(f"The record has more than {limits.most_entries} entries.")
    try:
        return load(data, kind)
    except InvalidRequest as fault:
        raise _invalid(f"The record is damaged. {fault.detail}") from None


def _fits(entries: list[Any], most: int) -> bool:
    """A copy of a record that fitted may grow to twice the limit, so that its own save can be loaded."""
    if len(entries) <= most:
        return True
    commands = (entry.get("command") for entry in entries[: most + 1] if isinstance(entry, dict))
    return len(entries) <= 2 * most and any(
        each in ({"type": "import"}, {"type": "fork"}) for each in commands
    )


_AnyRecord = TypeVar("_AnyRecord", Record, CampaignRecord, TournamentRecord)


def _respelled(record: _AnyRecord) -> _AnyRecord:
    return evolve(record, entries=as_written(record.entries, bytes.fromhex(record.key)))


def _invalid(detail: str) -> Refusal:
    return Refusal("invalid_record", detail)


def _whole(number: str) -> int | float:
    """Reads 12.0 as 12. RFC 8785 treats them as the same number, and some tools write it either way."""
    value = float(number)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value

"""Undoing what some tools do to a record's text: PowerShell respells times, and others decompose accents."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, Final

from turnbook.codec import dump
from turnbook.log.chain import expected_hash

_AS_WE_WRITE: Final = re.compile(r"[-\d]{10}T[:\d]{8}\.\d{3}Z")
# More than the longest text of a record, a seed, can be once it is decomposed.
_LONGEST_TEXT: Final = 10_000
# Over Unicode categories. Thirty in a row is the bound of Unicode's stream-safe text.
_HEAPED_MARKS: Final = re.compile("(?:M.){31}")


def as_written(entries: tuple[Mapping[str, Any], ...], key: bytes) -> tuple[Mapping[str, Any], ...]:
    """Restores an entry's spelling only if its hash then matches, so this cannot help a forgery."""
    restored, previous = [], None
    for entry in entries:
        timed = {**entry, **_times(entry)}
        guesses = [guess for guess in (timed, _composed(timed)) if guess != entry]
        fitting = (guess for guess in guesses if guess.get("hash") == expected_hash(key, previous, guess))
        restored.append(next(fitting, entry))
        previous = entry
    return tuple(restored)


def _times(entry: Mapping[str, Any]) -> dict[str, str]:
    found = {}
    for name in ("time", "deadline"):
        text = entry.get(name)
        if isinstance(text, str) and not _AS_WE_WRITE.fullmatch(text):
            with suppress(ValueError, OverflowError):
                time = datetime.fromisoformat(text)
                if time.tzinfo and not time.microsecond % 1000:
                    found[name] = dump(time)
    return found


def _composed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _composed(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_composed(inner) for inner in value]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) and _is_prose(value) else value


def _is_prose(text: str) -> bool:
    """Normalising sorts each run of marks in quadratic time, during which no other thread can run."""
    if text.isascii() or len(text) > _LONGEST_TEXT:
        return False
    return not _HEAPED_MARKS.search("".join(map(unicodedata.category, text)))

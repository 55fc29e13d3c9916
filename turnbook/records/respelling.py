"""Undoing what some tools do to a record's text: PowerShell reformats times, and others decompose accents."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, Final

from turnbook.codec import dump
from turnbook.log.chain import expected_hash

_OUR_TIME_FORMAT: Final = re.compile(r"[-\d]{10}T[:\d]{8}\.\d{3}Z")
# Longer than any valid text in a record (the longest is a seed), even with its accents decomposed.
_LONGEST_TEXT: Final = 10_000
# Matches more than 30 combining marks in a row, in a string of Unicode categories. Stream-safe text has at most 30.
_TOO_MANY_MARKS: Final = re.compile("(?:M.){31}")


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
        if isinstance(text, str) and not _OUR_TIME_FORMAT.fullmatch(text):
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
    return (
        unicodedata.normalize("NFC", value) if isinstance(value, str) and _should_normalise(value) else value
    )


def _should_normalise(text: str) -> bool:
    """False for ASCII, and for text that is slow to normalise: a run of marks takes quadratic time, holding the GIL."""
    if text.isascii() or len(text) > _LONGEST_TEXT:
        return False
    return not _TOO_MANY_MARKS.search("".join(map(unicodedata.category, text)))

"""Labels that tell apart the seats whose names read alike."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count
from typing import Final

from confusable_homoglyphs.confusables import confusables_data

from domain.table.seating import OPEN_SEAT_NAME
from domain.table.table import Seat

# Letters and symbols that are drawn as a blank: the Hangul fillers and the empty Braille cell.
_BLANKS: Final = "\u115f\u1160\u3164\uffa0\u2800"


@lru_cache(maxsize=4096)
def labels_of(seats: tuple[Seat, ...]) -> tuple[str, ...]:
    """Each seat's name, with a number added if an earlier seat's name reads like it."""
    names = {reading for seat in seats for reading in _readings(seat.name)}
    labels, shown = [], set[str]()
    for seat in seats:
        label = seat.name
        if _readings(label) & shown and not (seat.open and label == OPEN_SEAT_NAME):
            numbered = (f"{seat.name} ({number})" for number in count(2))
            label = next(each for each in numbered if not _readings(each) & (names | shown))
        labels.append(label)
        shown |= _readings(label)
    return tuple(labels)


def distinct_name(wanted: str, taken: Iterable[str]) -> str:
    """The wanted name, with a number added if one that is taken reads like it. It stays within 60 characters."""
    readings = {reading for name in taken for reading in _readings(name)}
    numbered = (f"{wanted[: 59 - len(str(number))]} {number}" for number in count(2))
    return next(name for name in chain([wanted], numbered) if readings.isdisjoint(_readings(name)))


@lru_cache(maxsize=8192)
def _readings(name: str) -> frozenset[str]:
    """Names read alike if they share a reading. There are two, because a capital I looks like l and is a form of i."""
    return frozenset({_skeleton(_skeleton(name).casefold()), _skeleton(name.casefold()).casefold()})


def _skeleton(text: str) -> str:
    """The text without spaces, accents and invisible characters, and with one character for each set of look-alikes."""
    return _visible("".join(map(_prototype, _visible(text))))


def _visible(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not _is_ignored(char))


def _is_ignored(char: str) -> bool:
    return char.isspace() or char in _BLANKS or unicodedata.category(char) in ("Mn", "Me", "Cf")


def _prototype(char: str) -> str:
    # The data is Unicode's list of confusables. A prototype lists all its look-alikes, and each of them lists only it.
    alike: list[str] = [each["c"] for each in confusables_data.get(char, ())]
    if len(alike) != 1:
        return char
    if len(confusables_data.get(alike[0], ())) > 1:
        return alike[0]
    return min(char, alike[0], key=lambda text: (-len(text), text))

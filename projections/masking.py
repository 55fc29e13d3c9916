"""Masking hidden names in the text that players wrote. The types say which text that is, with `ByPlayer`."""

import operator
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Final, TypeVar, cast, get_args

import attrs

from domain.data.annotations import fields_of, unwrap
from domain.evolving import evolve
from domain.ruleset import Command, Event, Offer
from domain.shapes import ByPlayer

T = TypeVar("T")
_MASK: Final = "***"
_WORD: Final = re.compile(r"\w+")


class Mask:
    """The names that an operator has hidden. With none, it changes nothing and costs nothing."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = tuple(names)
        # Grouped by first word, so that a long list of names does not slow down each text.
        self._patterns: dict[str, list[re.Pattern[str]]] = {}
        for name in sorted(self.names, key=len, reverse=True):
            first_word = next(iter(_WORD.findall(name)), "").casefold()
            self._patterns.setdefault(first_word, []).append(_pattern_for(name))

    def text(self, text: str) -> str:
        if not self.names:
            return text
        for word in dict.fromkeys([*(word.casefold() for word in _WORD.findall(text)), ""]):
            for pattern in self._patterns.get(word, ()):
                # The mask is never longer than the name, so the text stays within its length limit.
                text = pattern.sub(lambda found: _MASK[: len(found[0])], text)
        return text

    def apply(self, value: T) -> T:
        """The value with every `ByPlayer` field masked, however deep."""
        return cast(T, self._walk(value, False)) if self.names else value

    def _walk(self, value: Any, by_player: bool) -> Any:
        if isinstance(value, str):
            return self.text(value) if by_player else value
        if isinstance(value, tuple):
            items = tuple(self._walk(item, by_player) for item in value)
            return value if all(map(operator.is_, items, value)) else items
        if isinstance(value, dict):
            return {key: self._walk(item, by_player) for key, item in value.items()}
        changes = {}
        for name, marked in _fields_to_visit(value.__class__):
            before = getattr(value, name)
            if (after := self._walk(before, marked)) is not before:
                changes[name] = after
        return evolve(value, **changes) if changes else value


UNMASKED: Final = Mask()


def _pattern_for(name: str) -> re.Pattern[str]:
    """Matches the name in any letter case, but not as part of a longer word."""
    start = r"(?<!\w)" if _WORD.match(name[0]) else ""
    end = r"(?!\w)" if _WORD.match(name[-1]) else ""
    return re.compile(start + re.escape(name) + end, re.IGNORECASE)


@cache
def _fields_to_visit(cls: type) -> tuple[tuple[str, bool], ...]:
    """The fields that can hold a player's text, and whether each is such text itself."""
    if not attrs.has(cls):
        return ()
    return tuple(
        (each.name, _is_marked(each.type)) for each in fields_of(cls) if _may_hold(each.type, (cls,))
    )


def _is_marked(annotation: Any) -> bool:
    bare, marks = unwrap(annotation)
    return ByPlayer() in marks or any(map(_is_marked, get_args(bare)))


def _may_hold(annotation: Any, within: tuple[type, ...]) -> bool:
    bare, marks = unwrap(annotation)
    # For these types, only the value's own class can tell.
    if ByPlayer() in marks or bare in (Any, object, Command, Event, Offer, *within):
        return True
    if isinstance(bare, type) and attrs.has(bare):
        return any(_may_hold(each.type, (*within, bare)) for each in fields_of(bare))
    return any(_may_hold(each, within) for each in get_args(bare))

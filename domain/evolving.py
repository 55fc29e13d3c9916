"""A faster `attrs.evolve`. Folding a log spends most of its time here."""

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["evolve"]
_layouts: dict[type, tuple[Callable[[Any], tuple[Any, ...]], dict[str, int]] | None] = {}


def _layout(cls: type) -> tuple[Callable[[Any], tuple[Any, ...]], dict[str, int]] | None:
    """A getter for all the fields, and each field's index in the constructor. None if `attrs.evolve` must be used."""
    fields = attrs.fields(cls)
    if len(fields) < 2 or any(each.kw_only or not each.init for each in fields):
        return None
    return attrgetter(*(each.name for each in fields)), {each.alias: at for at, each in enumerate(fields)}


def _evolve(value: Any, /, **changes: Any) -> Any:
    cls = value.__class__
    if cls not in _layouts:
        _layouts[cls] = _layout(cls)
    if (layout := _layouts[cls]) is None:
        return attrs.evolve(value, **changes)
    read, places = layout
    values = list(read(value))
    for name, changed in changes.items():
        values[places[name]] = changed
    return cls(*values)


if TYPE_CHECKING:
    # mypy checks the keyword arguments only of the real `attrs.evolve`.
    from attrs import evolve
else:
    evolve = _evolve

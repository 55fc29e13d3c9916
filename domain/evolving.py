"""A faster `attrs.frozen` and `attrs.evolve`. Folding a log spends most of its time in these two.

attrs makes a class frozen by routing every assignment in `__init__` through a slow path. Ours are plain slotted classes
at run time. mypy sees them as frozen, and a test that all rulesets share checks that no state is ever changed.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["evolve", "frozen"]


def _frozen(cls: type | None = None, /, **options: Any) -> Any:
    if cls is None:
        return partial(_frozen, **options)
    hashed = None if options.get("eq") is False else True
    return attrs.define(cls, unsafe_hash=hashed, on_setattr=attrs.setters.NO_OP, **options)


class _Copiers(dict[type, Callable[[Any], Any] | None]):
    """For each class, a generated function that copies a value without calling `__init__`, where that is safe."""

    def __missing__(self, cls: type) -> Callable[[Any], Any] | None:
        fields = attrs.fields(cls)
        scope: dict[str, Any] = {"new": object.__new__, "cls": cls}
        computed = any(
            each.converter or each.validator or not each.init or each.alias != each.name for each in fields
        )
        guarded = any("__setattr__" in vars(base) for base in cls.__mro__[:-1])
        if not (computed or guarded or hasattr(cls, "__attrs_post_init__")):
            lines = [
                "other = new(cls)",
                *(f"other.{each.name} = value.{each.name}" for each in fields),
                "return other",
            ]
            exec(
                compile("def copy(value): " + "; ".join(lines), f"<copier of {cls.__name__}>", "exec"), scope
            )
        self[cls] = scope.get("copy")
        return self[cls]


_COPIERS = _Copiers()


def _evolve(value: Any, /, **changes: Any) -> Any:
    if (copy := _COPIERS[value.__class__]) is None:
        return attrs.evolve(value, **changes)
    other = copy(value)
    for name in changes:
        setattr(other, name, changes[name])
    return other


if TYPE_CHECKING:
    # mypy understands only attrs' own.
    from attrs import evolve, frozen
else:
    evolve, frozen = _evolve, _frozen

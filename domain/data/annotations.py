"""Inspecting type annotations, for the reader, the writer and the OpenAPI schemas."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs

from domain.ruleset import AnyRuleset, Command, Event
from domain.shapes import OnlyIfSet, Sparse, Tagged
from domain.table.log import TABLE_COMMANDS, TABLE_EVENTS


def unwrap(annotation: Any) -> tuple[Any, tuple[object, ...]]:
    """Splits an `Annotated` type into the bare type and its metadata (its marks)."""
    if get_origin(annotation) is Annotated:
        bare, *marks = get_args(annotation)
        return bare, tuple(marks)
    return annotation, ()


def is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, UnionType)


def alternatives(union: Any) -> tuple[list[Any], bool]:
    """A union's members other than None, and whether None is one."""
    members = get_args(union)
    return [member for member in members if member is not NoneType], NoneType in members


def is_flat(annotation: Any) -> bool:
    """Whether values of this type are already JSON scalars, and so need no conversion."""
    bare = unwrap(annotation)[0]
    if is_union(bare):
        return all(map(is_flat, get_args(bare)))
    return bare in (int, str, bool, NoneType) or get_origin(bare) is Literal


def is_tagged(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Tagged)


@cache
def fields_of(cls: type) -> tuple["attrs.Attribute[Any]", ...]:
    return tuple(attrs.fields(attrs.resolve_types(cls)))


def wire_name(name: str) -> str:
    """The field's name in JSON: without the underscore that follows a Python keyword, as in `from_`."""
    return name.removesuffix("_")


def omitted_if_default(cls: type, field: "attrs.Attribute[Any]") -> bool:
    marked = issubclass(cls, Sparse) or OnlyIfSet() in unwrap(field.type)[1]
    return marked and field.default is not attrs.NOTHING


def logged(base: type, ruleset: AnyRuleset) -> tuple[type[Tagged], ...]:
    """Every command or event that a log of this ruleset can hold."""
    if base is Command:
        return (*TABLE_COMMANDS, *ruleset.shapes.commands)
    assert base is Event
    return (*TABLE_EVENTS, *ruleset.shapes.events)

"""Reading JSON that we stored ourselves. It was checked on its way in, so it is not checked again."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from typing import Any, get_args, get_origin

import attrs
import msgspec
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, override

from domain.data.annotations import (
    alternatives,
    fields_of,
    is_flat,
    is_tagged,
    is_union,
    logged,
    unwrap,
    wire_name,
)
from domain.data.reading import load
from domain.ruleset import AnyRuleset, Command, Event
from domain.shapes import Part, Tagged

Hook = Callable[[Any, Any], Any]


def decode(data: bytes) -> Any:
    return msgspec.json.decode(data)


def reload(value: object, kind: Any, ruleset: AnyRuleset | None = None) -> Any:
    """Like `load`, without its checks. With no ruleset, a `Part` is left as JSON."""
    return _hook(kind, ruleset)(value, kind)


def _identity(value: Any, _: Any) -> Any:
    return value


@cache
def _hook(kind: Any, ruleset: AnyRuleset | None) -> Hook:
    bare, marks = unwrap(kind)
    for mark in marks:
        if isinstance(mark, Part):
            if ruleset is None:
                return _identity
            bare = ruleset.shapes.part(mark.name)
    if bare in (Command, Event):
        assert ruleset is not None
        bare = logged(bare, ruleset)
    if isinstance(bare, tuple):
        return _for_members(bare, ruleset)
    if is_flat(bare):
        return _identity
    if bare is datetime:
        return lambda value, _: datetime.fromisoformat(value)
    if isinstance(bare, type) and attrs.has(bare):
        return _for_class(bare, ruleset)
    if get_origin(bare) is tuple:
        item = _hook(get_args(bare)[0], ruleset)
        if item is _identity:
            return lambda value, _: tuple(value)
        return lambda value, _: tuple([item(each, None) for each in value])
    if get_origin(bare) is Mapping and unwrap(get_args(bare)[0])[0] is str:
        item = _hook(get_args(bare)[1], ruleset)
        return lambda value, _: {key: item(each, None) for key, each in value.items()}
    if is_union(bare):
        members, _ = alternatives(bare)
        if len(members) == 1 or all(map(is_tagged, members)):
            inner = _hook(members[0] if len(members) == 1 else tuple(members), ruleset)
            return lambda value, _: None if value is None else inner(value, None)
    # For an untagged union, only the strict reader can tell which member the value is.
    return lambda value, _: load(value, kind, ruleset)


def _for_members(members: tuple[type[Tagged], ...], ruleset: AnyRuleset | None) -> Hook:
    by_tag: dict[str, Any] = {member.tag: member for member in members}
    hooks: dict[str, Hook] = {}

    def hook(value: Any, _: Any) -> Any:
        tag = value["type"]
        if tag not in hooks:
            hooks[tag] = _hook(by_tag[tag], ruleset)
        return hooks[tag](value, None)

    return hook


def _for_class(cls: type, ruleset: AnyRuleset | None) -> Hook:
    kinds: dict[str, Any] = {each.name: each.type for each in fields_of(cls)}
    fields: dict[str, Any] = {
        name: override(rename=wire_name(name), struct_hook=_hook(kind, ruleset))
        for name, kind in kinds.items()
    }
    return make_dict_structure_fn(cls, Converter(detailed_validation=False), **fields)

"""JSON to attrs values. Nothing is coerced, and each fault is named by its JSON pointer."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime, time
from functools import cache, partial
from heapq import nsmallest
from typing import Any, Literal, get_args, get_origin

import attrs
from cattrs import Converter
from cattrs.errors import ClassValidationError, ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, override

from domain.data.annotations import alternatives, fields_of, is_tagged, is_union, logged, unwrap, wire_name
from domain.data.faults import Fault, InvalidRequest
from domain.ruleset import AnyRuleset, Command, Event, Rulesets
from domain.shapes import Between, FilledIn, Installed, Matching, OneOf, Part, Tagged

Hook = Callable[[Any, Any], Any]

LARGEST_INTEGER = 2**31 - 1
_MOST_FAULTS = 20
_KINDS = {int: "an integer", str: "text", bool: "true or false", list: "an array", dict: "an object"}
# Postgres cannot store NUL in text, and UTF-8 cannot hold half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TIME = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?Z", re.ASCII)


class _Wrong(Exception):
    def __init__(self, detail: str, *path: str) -> None:
        self.detail, self.path = detail, path


class _WrongItems(Exception):
    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults


_READ_ERRORS = (_Wrong, _WrongItems, ClassValidationError)


def load(
    value: object,
    kind: Any,
    ruleset: AnyRuleset | None = None,
    at: str = "",
    rulesets: Rulesets | None = None,
) -> Any:
    """Reads JSON as that type, or raises `InvalidRequest` with pointers that begin with `at`.

    Without a `ruleset`, a `Part` is left as JSON, to be loaded once the game is known. Fields that name a ruleset
    are checked against `rulesets`, which must be hashable, as a `Registry` is.
    """
    try:
        return _converter(ruleset, rulesets).structure(value, kind)
    except _READ_ERRORS as error:
        raise InvalidRequest(*_faults(error, at)) from None


def _child_pointer(at: str, *path: object) -> str:
    steps = (_UNSTORABLE.sub("\ufffd", str(step)[:60]) for step in path)
    return at + "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)


def _faults(error: BaseException, at: str) -> list[Fault]:
    # The traceback forms a reference cycle, which would keep the whole input alive until a garbage collection.
    error.__traceback__ = None
    if isinstance(error, ClassValidationError):
        noted, others = error.group_exceptions()
        inners = [(inner, _child_pointer(at, wire_name(note.name))) for inner, note in noted]
        inners += [(inner, at) for inner in others]
        return [fault for inner, pointer in inners for fault in _faults(inner, pointer)][:_MOST_FAULTS]
    if isinstance(error, _WrongItems):
        return [Fault(at + fault.pointer, fault.detail) for fault in error.faults]
    if isinstance(error, ForbiddenExtraKeysError):
        known = ", ".join(wire_name(field.name) for field in fields_of(error.cl))
        detail = "Unknown field." + (f" The fields here are {known}." if known else "")
        return [Fault(_child_pointer(at, key), detail) for key in nsmallest(_MOST_FAULTS, error.extra_fields)]
    if isinstance(error, KeyError):
        return [Fault(at, "This field is required.")]
    if isinstance(error, _Wrong):
        return [Fault(_child_pointer(at, *error.path), error.detail)]
    raise error


def _load_items(items: Iterable[tuple[object, Any]], hook: Hook, kind: Any) -> list[Any]:
    """Stops after `_MOST_FAULTS` faults. cattrs would collect them all, and a million would take gigabytes."""
    loaded, faults = [], []
    for step, item in items:
        try:
            loaded.append(hook(item, kind))
        except _READ_ERRORS as error:
            faults += _faults(error, _child_pointer("", step))
            if len(faults) >= _MOST_FAULTS:
                break
    if faults:
        raise _WrongItems(faults[:_MOST_FAULTS])
    return loaded


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return _KINDS[type(value)]
    # TOML can hold these two, and json.dumps fails on them.
    if isinstance(value, date | time):
        return "a date or time"
    if isinstance(value, int) and abs(value) >= 10**40:
        return "so large a number"
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:37] + "..."


def _exact(value: Any, kind: Any) -> Any:
    if value.__class__ is not kind:
        raise _Wrong(f"Expected {_KINDS[kind]}, not {_shown(value)}.")
    if kind is int and abs(value) > LARGEST_INTEGER:
        raise _Wrong(f"An integer is at most {LARGEST_INTEGER}, either side of zero.")
    if kind is str and _UNSTORABLE.search(value):
        raise _Wrong("Text cannot hold NUL or half of a surrogate pair.")
    return value


def _time(value: Any, _: type) -> datetime:
    if _TIME.fullmatch(_exact(value, str)):
        try:
            return datetime.fromisoformat(value).astimezone(UTC)
        except ValueError:
            pass
    raise _Wrong(f"Expected a UTC time such as 2030-01-31T12:00:00.000Z, not {_shown(value)}.")


def _one_of(allowed: tuple[object, ...], value: object, *path: str) -> Any:
    if not allowed:
        raise _Wrong("This server has nothing to choose from here.", *path)
    if type(value) is not type(allowed[0]) or value not in allowed:
        raise _Wrong(f"Expected {' or '.join(map(json.dumps, allowed))}, not {_shown(value)}.", *path)
    return value


def _check(mark: object, value: Any) -> None:
    match mark:
        case Between(least, most) if isinstance(value, int):
            if not least <= value <= most:
                raise _Wrong(f"Expected a number from {least} to {most}, not {value}.")
        case Between(least, most) if isinstance(value, str | list | dict):
            if not least <= len(value) <= most:
                unit = "characters" if isinstance(value, str) else "items"
                raise _Wrong(f"Expected {least} to {most} {unit}, not {len(value)}.")
        case OneOf(values):
            _one_of(tuple(values), value)
        case Matching(pattern, meaning) if isinstance(value, str):
            if not re.fullmatch(pattern, value):
                raise _Wrong(f"Expected {meaning}.")


def _only_for_requests(mark: object) -> bool:
    return isinstance(mark, FilledIn) or (isinstance(mark, OneOf) and mark.only_requests)


def _is_a(kind: object, generic: object) -> bool:
    return get_origin(kind) is generic


class _Hooks:
    def __init__(self, ruleset: AnyRuleset | None, rulesets: Rulesets | None, in_event: bool) -> None:
        self.ruleset = ruleset
        self.rulesets = rulesets
        self.in_event = in_event
        self.converter = converter = Converter(forbid_extra_keys=True)
        for scalar in (int, str, bool):
            converter.register_structure_hook(scalar, _exact)
        converter.register_structure_hook(datetime, _time)
        for matches, factory in (
            (lambda kind: isinstance(kind, type) and attrs.has(kind), self.for_class),
            (lambda kind: kind in (Command, Event), self.for_logged),
            (lambda kind: _is_a(kind, Literal), self.for_literal),
            (lambda kind: _is_a(kind, tuple), self.for_tuple),
            (lambda kind: _is_a(kind, Mapping), self.for_mapping),
            (is_union, self.for_union),
            (lambda kind: bool(unwrap(kind)[1]), self.for_marked),
        ):
            converter.register_structure_hook_factory(matches, factory)

    def for_class(self, cls: type) -> Hook:
        if issubclass(cls, Event) and not self.in_event:
            return _converter(self.ruleset, self.rulesets, in_event=True).get_structure_hook(cls)
        names: dict[str, Any] = {each.name: override(rename=wire_name(each.name)) for each in fields_of(cls)}
        build: Hook = make_dict_structure_fn(cls, self.converter, _cattrs_forbid_extra_keys=True, **names)

        def hook(value: Any, _: Any) -> Any:
            fields = _exact(value, dict)
            if is_tagged(cls):
                fields = dict(fields)
                _one_of((getattr(cls, "tag"),), fields.pop("type", None), "type")  # noqa: B009
            return build(fields, cls)

        return hook

    def for_members(self, members: tuple[type[Tagged], ...]) -> Hook:
        by_tag = {member.tag: member for member in members}

        def hook(value: Any, _: Any) -> Any:
            if "type" not in _exact(value, dict):
                raise _Wrong("This field is required.", "type")
            if not by_tag:
                raise _Wrong("This ruleset has nothing of the kind.", "type")
            return self.converter.structure(value, by_tag[_one_of(tuple(by_tag), value["type"], "type")])

        return hook

    def for_logged(self, base: type) -> Hook:
        assert self.ruleset is not None
        if base is Event and not self.in_event:
            return _converter(self.ruleset, self.rulesets, in_event=True).get_structure_hook(base)
        return self.for_members(logged(base, self.ruleset))

    def for_literal(self, kind: Any) -> Hook:
        return lambda value, _: _one_of(get_args(kind), value)

    def for_tuple(self, kind: Any) -> Hook:
        item, rest = get_args(kind)
        assert rest is ..., f"{kind}: only tuples of any length are supported"
        hook = self.converter.get_structure_hook(item)
        return lambda value, _: tuple(_load_items(enumerate(_exact(value, list)), hook, item))

    def for_mapping(self, kind: Any) -> Hook:
        key, item = get_args(kind)
        key_hook, item_hook = map(self.converter.get_structure_hook, (key, item))

        def pair(both: Any, _: Any) -> Any:
            return key_hook(both[0], key), item_hook(both[1], item)

        return lambda value, _: dict(
            _load_items(zip(_exact(value, dict), value.items(), strict=True), pair, kind)
        )

    def for_union(self, union: Any) -> Hook:
        members, optional = alternatives(union)
        hook: Hook
        if len(members) == 1:
            hook = self.converter.get_structure_hook(members[0])
        elif all(map(is_tagged, members)):
            hook = self.for_members(tuple(members))
        else:
            hook = partial(self._first_that_fits, members)
        return lambda value, _: None if optional and value is None else hook(value, members[0])

    def _first_that_fits(self, members: list[Any], value: Any, _: Any) -> Any:
        faults = []
        for member in members:
            try:
                return self.converter.structure(value, member)
            except _Wrong as wrong:
                faults.append(wrong.detail)
        raise _Wrong(" Or: ".join(faults))

    def for_marked(self, kind: Any) -> Hook:
        bare, marks = unwrap(kind)
        if self.in_event:
            marks = tuple(mark for mark in marks if not _only_for_requests(mark))
        if self.rulesets is not None:
            marks = tuple(OneOf(m.ids(self.rulesets)) if isinstance(m, Installed) else m for m in marks)
        if parts := [mark.name for mark in marks if isinstance(mark, Part)]:
            if self.ruleset is None:
                return lambda value, _: _exact(value, dict)
            bare = self.ruleset.shapes.part(parts[0]) or ()
        inner = self.for_members(bare) if isinstance(bare, tuple) else self.converter.get_structure_hook(bare)

        def hook(value: Any, _: Any) -> Any:
            # Lengths first, so that an oversized array is refused without being read.
            loaded = None if isinstance(value, list | dict) else inner(value, bare)
            for mark in marks:
                _check(mark, value)
            return inner(value, bare) if isinstance(value, list | dict) else loaded

        filled_in = next((mark for mark in marks if isinstance(mark, FilledIn)), None)
        return hook if filled_in is None else partial(_ignore_if_ours, filled_in, hook)


def _ignore_if_ours(mark: FilledIn, hook: Hook, value: Any, kind: Any) -> None:
    loaded = hook(value, kind)
    if loaded is not None and not mark.is_ours(loaded):
        raise _Wrong("The server fills this field in. Leave it out.")


@cache
def _converter(ruleset: AnyRuleset | None, rulesets: Rulesets | None, in_event: bool = False) -> Converter:
    return _Hooks(ruleset, rulesets, in_event).converter

"""attrs values to JSON.

For each class, a function is generated that copies its fields into a msgspec Struct, which msgspec then encodes. That
is several times as fast as building dicts.
"""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import Any, Final, cast, get_args, get_origin

import attrs
import msgspec

from domain.data.annotations import (
    alternatives,
    fields_of,
    is_flat,
    is_union,
    omitted_if_default,
    unwrap,
    wire_name,
)
from domain.shapes import Extended, Recurring, Tagged

Writer = Callable[[Any], Any]
_REMEMBERED: Final = 1024
_encode: Final = msgspec.json.Encoder().encode


def encode(value: object) -> bytes:
    return _encode(_WRITERS[value.__class__](value))


def dump(value: object) -> Any:
    """The value as new dicts, lists and scalars, which the caller may change."""
    return msgspec.json.decode(encode(value))


class _Writers(dict[type, Writer]):
    """For each class, the function that turns its values into something that msgspec can encode."""

    def __init__(self, make: Callable[[type], Writer]) -> None:
        self._make = make

    def __missing__(self, cls: type) -> Writer:
        self[cls] = self._make(cls)
        return self[cls]


_WRITERS: Final[_Writers] = _Writers(lambda cls: _writer_for(cls))


def _writer_for(cls: Any) -> Writer:
    if attrs.has(cls):
        first = fields_of(cast(type, cls))[0] if Extended in cls.__mro__ else None
        if first and _class_of(first.type) is None:
            # It extends a value of any class, such as an event, so there is a writer for each of those.
            by_inner = _Writers(partial(_generate, cls))
            return lambda value: by_inner[getattr(value, first.name).__class__](value)
        return _remembering(_generate(cls)) if issubclass(cls, Recurring) else _generate(cls)
    if issubclass(cls, datetime):
        return _time
    if issubclass(cls, tuple | list | set | frozenset):
        return lambda items: [_WRITERS[item.__class__](item) for item in items]
    if issubclass(cls, Mapping):
        return lambda items: {key: _WRITERS[item.__class__](item) for key, item in items.items()}
    return lambda value: value


def _generate(cls: type, inner: type | None = None) -> Writer:
    """`inner` is the class of an `Extended` value's first field, if its annotation does not tell."""
    scope: dict[str, Any] = {"writers": _WRITERS, "time": _time, "UNSET": msgspec.UNSET}
    expressions = _expressions(cls, "value", scope, inner)
    names = {f"field{number}": name for number, name in enumerate(expressions)}
    scope["Struct"] = msgspec.defstruct(cls.__name__, list(names), rename=names, gc=False)
    source = f"lambda value: Struct({', '.join(expressions.values())})"
    writer: Writer = eval(compile(source, f"<writer of {cls.__name__}>", "eval"), scope)
    return writer


def _expressions(cls: type, value: str, scope: dict[str, Any], inner: type | None = None) -> dict[str, str]:
    """For each JSON field, the Python expression that gives it. UNSET leaves a field out."""
    found = {"type": repr(cls.tag)} if issubclass(cls, Tagged) else {}
    for number, field in enumerate(fields_of(cls)):
        held = f"{value}.{field.name}"
        if number == 0 and issubclass(cls, Extended):
            found |= _expressions(inner or cast(type, _class_of(field.type)), held, scope)
            continue
        expression = _expression(field.type, held, scope)
        if omitted_if_default(cls, field):
            default = field.default.factory() if isinstance(field.default, _FACTORY) else field.default
            test = "is None" if default is None else f"== {_named(default, scope)}"
            expression = f"UNSET if {held} {test} else {expression}"
        found[wire_name(field.name)] = expression
    return found


_FACTORY: Final[Any] = attrs.Factory


def _expression(annotation: Any, value: str, scope: dict[str, Any]) -> str:
    bare = unwrap(annotation)[0]
    if _needs_no_writer(bare):
        return value
    if bare is datetime:
        return f"time({value})"
    if cls := _class_of(bare):
        # The declared class decides, so a subclass's extra fields are never written by accident.
        return f"writers[{_named(cls, scope)}]({value})"
    if get_origin(bare) is tuple and get_args(bare)[-1] is ...:
        item = f"item{len(value)}"
        return f"({value} and [{_expression(get_args(bare)[0], item, scope)} for {item} in {value}])"
    if is_union(bare) and len(members := alternatives(bare)[0]) == 1:
        return f"(None if {value} is None else {_expression(members[0], value, scope)})"
    if get_origin(bare) is Mapping and _needs_no_writer(get_args(bare)[1]):
        return f"dict({value})"
    return f"writers[{value}.__class__]({value})"


def _needs_no_writer(annotation: Any) -> bool:
    bare = unwrap(annotation)[0]
    return is_flat(bare) or (
        get_origin(bare) is tuple and all(each is ... or _needs_no_writer(each) for each in get_args(bare))
    )


def _class_of(annotation: Any) -> type | None:
    """The attrs class that the annotation names. None for one that stands for any of its subclasses."""
    bare = unwrap(annotation)[0]
    return bare if isinstance(bare, type) and attrs.has(bare) else None


def _named(value: object, scope: dict[str, Any]) -> str:
    name = f"constant{len(scope)}"
    scope[name] = value
    return name


@lru_cache(maxsize=_REMEMBERED)
def _time(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _remembering(writer: Writer) -> Writer:
    # Holding the value keeps its id from being reused.
    written: dict[int, tuple[object, msgspec.Raw]] = {}

    def remembered(value: object) -> msgspec.Raw:
        if (known := written.get(id(value))) is None:
            if len(written) >= _REMEMBERED:
                written.clear()
            known = written[id(value)] = value, msgspec.Raw(_encode(writer(value)))
        return known[1]

    return remembered

"""attrs values to JSON."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Final, get_args, get_origin

import attrs
import msgspec
from cattrs import Converter
from cattrs.gen import make_dict_unstructure_fn, override

from domain.data.annotations import fields_of, is_flat, omitted_if_default, unwrap, wire_name
from domain.ruleset import Command, Event, Offer
from domain.shapes import Extended, Recurring, Tagged

Hook = Callable[[Any], Any]
_CACHE_SIZE: Final = 1024


def dump(value: object) -> Any:
    """The value as new dicts, lists and scalars, which the caller may change."""
    return _dumping.unstructure(value)


def encode(value: object) -> bytes:
    """The value as JSON bytes."""
    return _encoder.encode(_encoding.unstructure(value))


@lru_cache(maxsize=_CACHE_SIZE)
def _time(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _is_flat_tuple(annotation: Any) -> bool:
    bare = unwrap(annotation)[0]
    return get_origin(bare) is tuple and is_flat(get_args(bare)[0])


def _cached_by_identity(hook: Hook) -> Hook:
    # Holding the value keeps its id from being reused.
    written: dict[int, tuple[object, Any]] = {}

    def cached(value: object) -> Any:
        if (known := written.get(id(value))) is None:
            if len(written) >= _CACHE_SIZE:
                written.clear()
            known = written[id(value)] = value, hook(value)
        return known[1]

    return cached


def _converter(shared: bool) -> Converter:
    """With `shared`, results go only to the JSON encoder, so they may hold tuples and reuse earlier results."""
    converter = Converter(unstruct_collection_overrides={tuple: list})
    # cattrs recognises this identity hook, and generates no call for it.
    identity = converter.get_unstructure_hook(int)

    def for_field(annotation: Any) -> Hook | None:
        bare = unwrap(annotation)[0]
        if is_flat(bare):
            return identity
        if _is_flat_tuple(bare):
            return identity if shared else list
        if shared and get_origin(bare) is Mapping:
            return dict if is_flat(item := get_args(bare)[1]) or _is_flat_tuple(item) else None
        return None

    def for_class(cls: type) -> Hook:
        fields = fields_of(cls)
        overrides: dict[str, Any] = {
            field.name: override(
                omit_if_default=omitted_if_default(cls, field),
                unstruct_hook=for_field(field.type),
                rename=wire_name(field.name),
            )
            for field in fields
        }
        plain: Hook = make_dict_unstructure_fn(cls, converter, **overrides)
        if issubclass(cls, Tagged):
            tag = cls.tag
            return lambda value: {"type": tag, **plain(value)}
        if issubclass(cls, Extended):
            first = fields[0].name

            def merged(value: Any) -> dict[str, Any]:
                own = plain(value)
                return {**own.pop(first), **own}

            return merged
        return _cached_by_identity(plain) if shared and issubclass(cls, Recurring) else plain

    converter.register_unstructure_hook(datetime, lambda time: _time(time))
    converter.register_unstructure_hook_factory(
        lambda cls: isinstance(cls, type) and attrs.has(cls), for_class
    )
    # These stand for any of their subclasses, so the value's own class decides.
    converter.register_unstructure_hook_func(
        lambda cls: cls in (Command, Event, Offer, Tagged, object), converter.unstructure
    )
    return converter


_dumping, _encoding = _converter(shared=False), _converter(shared=True)
_encoder = msgspec.json.Encoder()

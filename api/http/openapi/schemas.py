"""JSON Schemas of attrs types. Litestar's cannot vary by ruleset, or forbid unknown fields only in requests."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Final, Literal, get_args, get_origin

import attrs

from api.http.openapi import docstrings
from api.http.openapi.names import SchemaNames, pascal
from domain.data.annotations import (
    alternatives,
    fields_of,
    is_tagged,
    is_union,
    omitted_if_default,
    unwrap,
    wire_name,
)
from domain.data.reading import LARGEST_INTEGER
from domain.ruleset import AnyRuleset, Command, Event, Rulesets, Secret
from domain.shapes import Between, Documented, Extended, FilledIn, Installed, Matching, OneOf, Part, Tagged
from domain.table.log import TABLE_COMMANDS, TABLE_EVENTS
from turnbook.codec import dump

Schema = dict[str, Any]
_SCALARS: Final[dict[object, Schema]] = {
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    bool: {"type": "boolean"},
    datetime: {"type": "string", "format": "date-time"},
    Any: {},
}
_UNIONS: Final = {
    "commands": "Command",
    "events": "Event",
    "offers": "Offer",
    "standing_orders": "StandingOrder",
    "campaign.commands": "CampaignCommand",
    "campaign.logged": "CampaignEntryCommand",
    "campaign.offers": "CampaignOffer",
}


class Schemas:
    """Builds schemas. With `closed`, as for requests, they forbid unknown fields and their names end in Input."""

    def __init__(
        self, components: dict[str, Schema], where: str, rulesets: Rulesets, *, closed: bool
    ) -> None:
        self.rulesets = rulesets
        self._names = SchemaNames(rulesets)
        self._components = components
        self._where = where
        self._closed = closed

    def of(self, annotation: Any, ruleset: AnyRuleset | None = None) -> Schema:
        bare, marks = unwrap(annotation)
        for mark in marks:
            if isinstance(mark, Part):
                return self._part(mark.name, ruleset)
            if isinstance(mark, Documented) and not self._closed:
                return self.of(mark.shape)
            if isinstance(mark, Installed):
                return {"type": "string", "enum": list(mark.ids(self.rulesets))}
        return _marked(self._bare(bare, ruleset), marks)

    def _bare(self, kind: Any, ruleset: AnyRuleset | None) -> Schema:
        origin: object = get_origin(kind)
        if kind is int and self._closed:
            return {"type": "integer", "minimum": -LARGEST_INTEGER, "maximum": LARGEST_INTEGER}
        if origin is None and kind in _SCALARS:
            return dict(_SCALARS[kind])
        if origin is Literal:
            return {"type": "string", "enum": list(get_args(kind))}
        if origin is tuple:
            return {"type": "array", "items": self.of(get_args(kind)[0], ruleset)}
        if origin is Mapping:
            return {"type": "object", "additionalProperties": self.of(get_args(kind)[1], ruleset) or True}
        if is_union(kind):
            members, optional = alternatives(kind)
            return _any_of(
                [*(self.of(member, ruleset) for member in members), *([{"type": "null"}] if optional else [])]
            )
        if kind is Command:
            return _any_of(
                [self._part("commands", None), self._union("TableCommand", (*TABLE_COMMANDS, Secret))]
            )
        if kind is Event:
            stored = (
                "An event as it is stored: as in an entry of the log, with its secrets and without `text`."
            )
            return {
                "type": "object",
                "description": stored,
                "properties": {"type": {"type": "string"}},
                "required": ["type"],
            }
        return self._class(kind, ruleset)

    def _part(self, name: str, ruleset: AnyRuleset | None) -> Schema:
        if ruleset is None:
            return _any_of(
                [self._part(name, each) for each in self.rulesets.values() if each.shapes.part(name)]
            )
        shape = ruleset.shapes.part(name)
        if not shape:
            return {"type": "null"}
        return self._union(pascal(ruleset.id) + _UNIONS[name], shape) if name in _UNIONS else self.of(shape)

    def _union(self, name: str, members: Sequence[type[Tagged]], added: type | None = None) -> Schema:
        return self._component(
            name, lambda: _one_of("type", {each.tag: self._class(each, None, added) for each in members})
        )

    def _class(self, cls: type, ruleset: AnyRuleset | None, added: type | None = None) -> Schema:
        """`added` is an `Extended` class whose own fields are written beside this one's."""
        name, fields = self._names.of(cls), _flattened(cls)
        if any(field.type is Event for _, field in fields):
            unions = [(pascal(each.id) + "Event", each.shapes.events) for each in self.rulesets.values()]
            everyone = [*unions, ("TableEvent", TABLE_EVENTS)]
            return self._component("Event", lambda: _any_of([self._union(*each, cls) for each in everyone]))
        if fields and Part("campaign.events") in unwrap(fields[0][1].type)[1]:
            linked = {pascal(id): each.shapes.campaign for id, each in self.rulesets.items()}
            return _any_of(
                self._union(f"{id}CampaignEvent", shapes.events, cls)
                for id, shapes in linked.items()
                if shapes
            )
        varies = not is_tagged(cls) and any(_varies(field.type) for _, field in fields)
        if varies and ruleset is None and any(field.name == "ruleset" for _, field in fields):
            (marks,) = (unwrap(field.type)[1] for _, field in fields if field.name == "ruleset")
            ids = next((mark for mark in marks if isinstance(mark, Installed)), Installed()).ids(
                self.rulesets
            )
            return self._component(
                name, lambda: _one_of("ruleset", {id: self._class(cls, self.rulesets[id]) for id in ids})
            )
        if varies and ruleset is not None:
            name = pascal(ruleset.id) + name
        extra = [(added, field) for field in fields_of(added)[1:]] if added else []
        return self._component(
            f"{name}Event" if added else name,
            lambda: self._object(cls, [*fields, *extra], ruleset if varies else None),
        )

    def _object(
        self, cls: type, fields: Iterable[tuple[type, "attrs.Attribute[Any]"]], ruleset: AnyRuleset | None
    ) -> Schema:
        properties: dict[str, Schema] = (
            {"type": {"type": "string", "const": cls.tag}} if issubclass(cls, Tagged) else {}
        )
        required = list(properties)
        for owner, field in fields:
            if self._closed and any(isinstance(mark, FilledIn) for mark in unwrap(field.type)[1]):
                continue
            fixed = {"type": "string", "const": ruleset.id} if ruleset and field.name == "ruleset" else None
            properties[wire_name(field.name)] = schema = fixed or self.of(field.type, ruleset)
            if description := docstrings.of_field(owner, field.name):
                schema["description"] = description
            if field.default is attrs.NOTHING or not (self._closed or omitted_if_default(owner, field)):
                required.append(wire_name(field.name))
            elif self._closed and isinstance(field.default, int | str):
                # Stated in the description, because generators take `default` to mean that the field is always sent.
                schema["description"] = (
                    f"{schema.get('description', '')} Default: {_json(field.default)}.".strip()
                )
        described = {"description": text} if (text := docstrings.of(cls)) else {}
        closed = {"additionalProperties": False} if self._closed else {}
        return {"type": "object", **described, "properties": properties, "required": required, **closed}

    def _component(self, name: str, build: Any) -> Schema:
        name = f"{name}Input" if self._closed else name
        if name not in self._components:
            # Reserve the name first, so that a type can refer to itself.
            self._components[name] = {}
            self._components[name] = build()
        return {"$ref": self._where + name}


@cache
def standalone(part: str, ruleset: AnyRuleset) -> Schema:
    """One of a ruleset's request types, as a schema that refers to nothing outside itself."""
    definitions: dict[str, Schema] = {}
    top = Schemas(definitions, "#/$defs/", {ruleset.id: ruleset}, closed=True).of(
        Annotated[Any, Part(part)], ruleset
    )
    body = definitions.pop(top["$ref"].removeprefix("#/$defs/"))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **body, "$defs": definitions}


def _json(value: object) -> str:
    return str(dump(value)).lower() if isinstance(value, bool) else f"`{value}`"


def _flattened(cls: type) -> list[tuple[type, "attrs.Attribute[Any]"]]:
    fields = [(cls, field) for field in fields_of(cls)]
    first = fields[0][1].type if issubclass(cls, Extended) else None
    return [*_flattened(first), *fields[1:]] if isinstance(first, type) and attrs.has(first) else fields


def _varies(annotation: Any, within: tuple[type, ...] = ()) -> bool:
    bare, marks = unwrap(annotation)
    if any(isinstance(mark, Part) for mark in marks):
        return True
    if isinstance(bare, type) and attrs.has(bare) and not is_tagged(bare) and bare not in within:
        return any(_varies(field.type, (*within, bare)) for field in fields_of(bare))
    return get_origin(bare) is not Literal and any(_varies(each, within) for each in get_args(bare))


def _any_of(schemas: Iterable[Schema]) -> Schema:
    members: list[Schema] = []
    for schema in schemas:
        members += [
            each
            for each in (schema["anyOf"] if list(schema) == ["anyOf"] else [schema])
            if each not in members
        ]
    # With no members, as when no ruleset has a campaign, nothing fits.
    return {"anyOf": members} if members[1:] else members[0] if members else {"not": {}}


def _one_of(field: str, members: Mapping[str, Schema]) -> Schema:
    mapping = {value: member["$ref"] for value, member in members.items()}
    return {"oneOf": list(members.values()), "discriminator": {"propertyName": field, "mapping": mapping}}


def _marked(schema: Schema, marks: Sequence[object]) -> Schema:
    bounds = {"string": "Length", "array": "Items", "object": "Properties"}
    for mark in marks:
        match mark:
            case Between(least, most) if schema.get("type") in bounds:
                schema |= {f"min{bounds[schema['type']]}": least, f"max{bounds[schema['type']]}": most}
            case Between(least, most):
                schema |= {"minimum": least, "maximum": most}
            case OneOf(values):
                schema["enum"] = list(values)
            case Matching(pattern, _):
                earlier = f"(?={schema['pattern']})" if "pattern" in schema else ""
                schema["pattern"] = f"{earlier}^(?:{pattern})$"
    return schema

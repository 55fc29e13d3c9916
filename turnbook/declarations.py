"""What a ruleset declares: its names, bots and types. A plug-in with a fault in them is not loaded.

Such a fault would otherwise break what all games share, such as the list of rulesets or the OpenAPI document.
"""

import pickle
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Final, Literal, get_args, get_origin

import attrs

from domain.data.annotations import alternatives, fields_of, is_tagged, is_union, unwrap
from domain.data.reading import load
from domain.ruleset import AnyRuleset, Bot, Command, Event, Offer, Refusal, Secret, Shapes
from domain.shapes import Name
from domain.table.log import TABLE_COMMANDS, TABLE_EVENTS

ID: Final = re.compile(r"(?=.{1,40}$)[a-z][a-z0-9]*([-_][a-z0-9]+)*")
ID_RULE: Final = "up to 40 lower-case letters, digits and single hyphens, beginning with a letter."
# OpenAPI has a schema with each of these names for every ruleset, after the ruleset's own name.
GENERATED_SCHEMAS: Final = (
    *("Command", "Event", "Offer", "Game", "LobbyGame", "NewGame", "Live", "You"),
    *("Tournament", "NewTournament"),
)
_MOST_SEATS: Final = 50
_TYPES: Final = (
    "int, str, bool, a Literal of texts, tuple[X, ...], Mapping[str, X], X | None or a @frozen class"
)


def faults_in(ruleset: AnyRuleset) -> list[str]:
    """A sentence for each fault, which says how to mend it."""
    if isinstance(ruleset, type):
        return [f"Give an instance, {ruleset.__name__}(), and not the class."]
    kinds = {"id": str, "name": str, "min_seats": int, "max_seats": int, "version": int, "menu_order": int}
    missing = [
        f"Set `{name}` in {type(ruleset).__name__}, as a {kind.__name__}."
        for name, kind in {**kinds, "shapes": Shapes}.items()
        if not isinstance(getattr(ruleset, name, None), kind)
    ]
    return missing or list(dict.fromkeys([*_in_settings(ruleset), *_in_shapes(ruleset)]))


def _in_settings(ruleset: AnyRuleset) -> Iterator[str]:
    if not ID.fullmatch(ruleset.id):
        yield f"Make `id` {ID_RULE}"
    if not 1 <= ruleset.min_seats <= ruleset.max_seats <= _MOST_SEATS:
        yield f"Keep `min_seats` and `max_seats` in order, from 1 to {_MOST_SEATS}."
    if not _are_phrases(ruleset.tiebreaks):
        yield 'Make `tiebreaks` a tuple of phrases, each with {} for the two figures: `("coins, {} to {}",)`.'
    if not isinstance(ruleset.bots, Mapping) or not all(
        isinstance(bot, Bot) for bot in ruleset.bots.values()
    ):
        yield "Make `bots` a dict from each id to a Bot(name, description, think)."
        return
    for id, bot in ruleset.bots.items():
        yield from _in_bot(id, bot)
    for role in ("stand_in", "adviser"):
        if getattr(ruleset, role) not in ruleset.bots:
            yield f"Set `{role}` to one of the `bots`: {', '.join(ruleset.bots)}."
            return


def _are_phrases(phrases: object) -> bool:
    try:
        return isinstance(phrases, tuple) and all(each.format(1, 2) for each in phrases)
    except (AttributeError, LookupError, ValueError):
        return False


def _in_bot(id: object, bot: Bot) -> Iterator[str]:
    if not isinstance(id, str) or not ID.fullmatch(id):
        yield f"Make the bot's id {id!r} {ID_RULE}"
    try:
        # It becomes the name of the bot's seat.
        load(bot.name, Name)
    except (Refusal, TypeError):
        yield f"Give the bot {id!r} a name of 1 to 60 characters."
    try:
        pickle.dumps(bot.think)
    except Exception:
        yield f"Give the bot {id!r} a function from the top of a module, and no lambda. It runs in another process."


def _in_shapes(ruleset: AnyRuleset) -> Iterator[str]:
    shapes, prefix = ruleset.shapes, re.sub("[-_]", "", ruleset.id.title())
    classes: dict[type, None] = {}
    for part, base, taken in (
        ("commands", Command, (*TABLE_COMMANDS, Secret)),
        ("events", Event, TABLE_EVENTS),
        ("offers", Offer, ()),
    ):
        members = getattr(shapes, part)
        if not (isinstance(members, tuple) and members and all(isinstance(each, type) for each in members)):
            yield f"Make `shapes.{part}` a tuple of one or more classes. A tuple of one needs its comma."
            continue
        if unfit := [each.__name__ for each in members if not _inherits(each, base)]:
            yield f"Make {unfit[0]}, in `shapes.{part}`, a @frozen subclass of {base.__name__}."
            continue
        tags = Counter(getattr(each, "tag", None) for each in (*members, *taken))
        for member in members:
            if not isinstance(tag := getattr(member, "tag", None), str):
                yield f'Give {member.__name__} a tag, with no annotation: `tag = "some_name"`.'
            elif tags[tag] > 1:
                yield f'Give {member.__name__} another tag: "{tag}" is taken, by this game or by all games.'
            yield from _in_type(member, part, classes)
            yield from _in_member(member)
    for part in (
        "options",
        "view",
        "content",
        "catalogue",
        "stats",
        *(["preview"] if shapes.preview else []),
    ):
        if _inherits(shape := getattr(shapes, part), object):
            yield from _in_type(shape, part, classes)
        else:
            yield f"Make `shapes.{part}` a @frozen class."
    for field in fields_of(shapes.stats) if _inherits(shapes.stats, object) else ():
        # Exports join the tables of one name from every ruleset.
        if get_origin(field.type) is not tuple or not _inherits(get_args(field.type)[0], object):
            yield f"Make {shapes.stats.__name__}.{field.name} a table: a tuple[Row, ...] of a @frozen class."
    names = Counter(vars(cls).get("schema_name", cls.__name__) for cls in classes if _is_own(cls))
    for name, count in names.items():
        if count > 1 or name.removeprefix(prefix) in GENERATED_SCHEMAS:
            yield f"Rename the class {name}: another of this game's schemas in OpenAPI has that name."


def _in_member(member: type) -> Iterator[str]:
    fields = attrs.fields_dict(member)
    for name in ("type", "text") if issubclass(member, Event) else ("type",):
        if name in fields:
            yield f"Rename {member.__name__}.{name}: Turnbook adds a field of that name to its JSON."
    if issubclass(member, Offer) and not {"text", "example"} <= fields.keys():
        yield f"Give {member.__name__} the fields `text: str` and `example`, typed as the command that it offers."
    elif issubclass(member, Offer) and fields["example"].type is Command:
        yield f"Type {member.__name__}.example as the command that it offers."


def _in_type(annotation: Any, where: str, classes: dict[type, None]) -> Iterator[str]:
    kind = unwrap(annotation)[0]
    origin: object = get_origin(kind)
    inside = get_args(kind)
    if kind in (int, str, bool) or (origin is Literal and all(isinstance(each, str) for each in inside)):
        return
    if origin is tuple and inside[1:] == (...,):
        yield from _in_type(inside[0], where, classes)
    elif origin is Mapping and (unwrap(inside[0])[0] is str or get_origin(inside[0]) is Literal):
        yield from _in_type(inside[1], where, classes)
    elif is_union(kind):
        members = alternatives(kind)[0]
        if sum(_inherits(each, object) for each in members) > 1 and not all(map(is_tagged, members)):
            yield f"{where} is a union of classes, so each must inherit from Tagged and have a tag."
        for member in members:
            yield from _in_type(member, where, classes)
    elif _inherits(kind, object):
        if kind not in classes:
            classes[kind] = None
            for field in fields_of(kind):
                yield from _in_type(field.type, f"{kind.__name__}.{field.name}", classes)
    elif kind is float:
        yield f"{where} is a float, which has no exact form for the hash chain. Use an int, such as thousandths."
    elif kind not in (Command, Event):
        yield f"{where} has the type {kind.__name__ if type(kind) is type else kind}. Use {_TYPES}."


def _inherits(kind: object, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base) and attrs.has(kind)


def _is_own(cls: type) -> bool:
    return not cls.__module__.startswith("domain.") or cls.__module__.startswith("domain.games.")

"""Commands as a person types them, such as `bid 15` or `buy coal=2`, worked out from their JSON Schema."""

import json
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Final

from turnbook_client.types import Json

_NONE: Final = "none"
_BOOLEANS: Final = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


class Mistyped(Exception):
    """The input is not understood. The message says what to type instead."""


class Shorthand:
    def __init__(self, schema: Json) -> None:
        self._definitions = schema.get("$defs", {})
        members = [self._plain(member) for member in schema["oneOf"]]
        self._commands = {member["properties"]["type"]["const"]: member for member in members}

    def read(self, line: str, offers: Sequence[Json] = ()) -> Json:
        """Parses a line that starts with an offer's number or a command's name. The offer supplies missing fields."""
        if line.lstrip().startswith("{"):
            return dict(read_json(line))
        head, *words = split(line) or [""]
        command: Json
        if head.isascii() and head.isdigit():
            if not 1 <= int(head[:9]) <= len(offers):
                raise Mistyped(
                    f"The offers go from 1 to {len(offers)}." if offers else "It is not your turn."
                )
            offer = offers[int(head[:9]) - 1]
            if not words:
                return dict(offer["example"])
            # What the offer itself is about, such as its plant, need not be typed.
            command = {
                name: value
                for name, value in offer["example"].items()
                if isinstance(value, int | str) and offer.get(name) == value
            }
            offers = [offer]
        else:
            command = {"type": self._type(head, offers)}
        schema = self._commands[command["type"]]
        self._fill(command, words, {_folded(text): text for text in _texts(offers)})
        same = [offer["example"] for offer in offers if offer["type"] == command["type"]]
        alike = [
            each for each in same if all(each.get(name, value) == value for name, value in command.items())
        ]
        example: Json = next(iter(alike or (same if len(same) == 1 else [])), {})
        for name in schema["required"]:
            if name not in command:
                if name not in example:
                    usage = self.usage(command["type"])
                    raise Mistyped(f"No offer is like that, and `{name}` is missing from {usage}")
                command[name] = example[name]
        return command

    def write(self, command: Json) -> str:
        """The line that `read` would parse as this command."""
        with suppress(Mistyped, LookupError, TypeError):
            words, in_order = [command["type"]], True
            for name, schema in self._fields(command["type"]).items():
                value = command.get(name)
                if value and _is_counts(schema):
                    words += [f"{key}={each}" for key, each in value.items()]
                elif value is not None and in_order and name in self._commands[command["type"]]["required"]:
                    words += (
                        [self._text(each, schema["items"]) for each in value]
                        if value and "items" in schema
                        else [self._text(value, schema)]
                    )
                    in_order = "items" not in schema
                    continue
                elif value is not None:
                    words.append(f"{name}={self._text(value, schema)}")
                in_order = False
            if self.read(line := shlex.join(words)) == command:
                return line
        return json.dumps(command, ensure_ascii=False)

    def usage(self, type: str) -> str:
        required = self._commands[type]["required"]
        words = [
            (self._shape(name, schema) if name in required else f"[{name}={self._shape(name, schema)}]")
            if not _is_counts(schema)
            else " ".join(f"[{key}=N]" for key in schema["properties"])
            for name, schema in self._fields(type).items()
        ]
        return " ".join([type, *words])

    def _fill(self, command: Json, words: Sequence[str], known: dict[str, str]) -> None:
        fields, loose = self._fields(command["type"]), []
        counted = {
            key: name for name, each in fields.items() if _is_counts(each) for key in each["properties"]
        }
        for word in _paired(words, counted):
            name, equals, text = word.partition("=")
            if not equals:
                loose.append(word)
                continue
            name = _choose(name, [*fields, *counted], f"Write {self.usage(command['type'])}")
            if name in fields:
                command[name] = self._value(text, fields[name], known)
            else:
                command.setdefault(counted[name], {})[name] = self._value(text, {"type": "integer"}, known)
        for name, schema in fields.items():
            if loose and name not in command:
                taken = len(loose) if "items" in schema else 1
                command[name], loose = self._value(",".join(loose[:taken]), schema, known), loose[taken:]
        if loose:
            raise Mistyped(f"`{loose[0]}` is one word too many for {self.usage(command['type'])}")

    def _value(self, text: str, schema: Json, known: dict[str, str]) -> Any:
        match schema.get("type"):
            case "array":
                items = [] if text.lower() == _NONE else filter(None, text.split(","))
                return [self._value(item, self._plain(schema["items"]), known) for item in items]
            case "object" if text.lower() == _NONE:
                return {}
            case "object" if "properties" in schema:
                parts = text.split(":")
                if _is_counts(schema) or len(parts) > len(schema["properties"]):
                    raise Mistyped(f"Write {self._shape('', schema)} in place of `{text}`.")
                pairs = zip(schema["properties"].items(), parts, strict=False)
                return {
                    name: self._value(part, self._plain(each), known) for (name, each), part in pairs if part
                }
            case "integer":
                try:
                    return int(text.removeprefix("$"))
                except ValueError:
                    raise Mistyped(f"`{text}` is not a whole number.") from None
            case "boolean":
                if text.lower() not in _BOOLEANS:
                    raise Mistyped(f"Write yes or no in place of `{text}`.")
                return _BOOLEANS[text.lower()]
            case "string" if "enum" in schema:
                return _choose(text, schema["enum"], f"There is {', '.join(schema['enum'])}.")
            case "string":
                return known.get(_folded(text), text)
        return read_json(text)

    def _text(self, value: Any, schema: Json) -> str:
        schema = self._plain(schema)
        if isinstance(value, list):
            return ",".join(self._text(each, schema["items"]) for each in value) or _NONE
        if isinstance(value, dict):
            parts = (self._text(value.get(name), each) for name, each in schema["properties"].items())
            return ":".join(parts).rstrip(":") or _NONE
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else str(value)

    def _shape(self, name: str, schema: Json) -> str:
        if "items" in schema:
            return f"{self._shape(name, self._plain(schema['items']))},..."
        if _is_counts(schema):
            return " ".join(f"{key}=N" for key in schema["properties"])
        if "properties" in schema:
            return ":".join(schema["properties"]).upper()
        if 0 < len(schema.get("enum", ())) <= 4:
            return "|".join(schema["enum"])
        return "yes|no" if schema.get("type") == "boolean" else name.upper()

    def _type(self, word: str, offers: Sequence[Json]) -> str:
        offered = [offer["type"] for offer in offers if offer["type"].startswith(_folded(word))]
        names = self._commands if _folded(word) in self._commands or not offered else offered
        return _choose(word, names, "Type an offer's number, or `help`.")

    def _fields(self, type: str) -> dict[str, Json]:
        return {
            name: self._plain(each)
            for name, each in self._commands[type]["properties"].items()
            if name != "type"
        }

    def _plain(self, schema: Json) -> Json:
        """The schema with any `$ref` resolved and any null alternative removed."""
        members = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
        if len(members) == 1:
            return self._plain(members[0])
        return (
            self._plain(self._definitions[schema["$ref"].rpartition("/")[2]]) if "$ref" in schema else schema
        )


def split(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        raise Mistyped("A quotation mark is not closed.") from None


def read_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Mistyped(f"That is not JSON: {error}") from None


def _is_counts(schema: Json) -> bool:
    """Whether it is an object of optional numbers, whose keys can stand on the line by themselves."""
    members = schema.get("properties", {}).values()
    return (
        bool(members)
        and not schema.get("required")
        and all(each.get("type") == "integer" for each in members)
    )


def _paired(words: Sequence[str], keys: Iterable[str]) -> list[str]:
    """The words, with `coal 2` and `2 coal` turned into `coal=2`."""
    rest = [word.rstrip(",") for word in words]
    at = [index for index, word in enumerate(rest) if word.lower() in keys]
    step = 1 if at and at[-1] + 1 < len(rest) and rest[at[-1] + 1].isdigit() else -1
    for index in at:
        if index + step >= 0 and rest[index + step].isdigit():
            rest[index], rest[index + step] = f"{rest[index]}={rest[index + step]}", ""
    return list(filter(None, rest))


def _choose(word: str, names: Iterable[str], advice: str) -> str:
    folded = {_folded(name): name for name in names}
    begun = [name for key, name in folded.items() if word and key.startswith(_folded(word))]
    if _folded(word) in folded or len(begun) == 1:
        return folded.get(_folded(word), begun[0])
    raise Mistyped(
        f"`{word}` could be {' or '.join(begun)}." if begun else f"`{word}` is not understood. {advice}"
    )


def _folded(text: str) -> str:
    return text.casefold().replace("-", "_").replace(" ", "_")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)

"""Reading a map file, with faults that name the city, link or key."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any, Final

from attrs import fields_dict

from domain.data.faults import Fault, InvalidRequest
from domain.data.reading import load
from domain.data.toml_text import NotToml, read_toml
from domain.games.grid.map_types import City, MapFile, MapRules, Region

LARGEST_FILE: Final = 1_000_000
_LINK_KEYS: Final = ("a", "b", "cost")


class Malformed(Exception):
    """The file has the wrong form, so its network cannot be checked yet."""

    def __init__(self, *faults: str) -> None:
        self.faults = faults


def read_file(content: bytes) -> MapFile:
    """Raises `Malformed`."""
    data = _toml(content)
    if isinstance(rows := data.get("links"), list):
        data["links"] = list(_link_tables(rows))
    try:
        file: MapFile = load(data, MapFile)
    except InvalidRequest as invalid:
        raise Malformed(*(_explained(fault, data) for fault in invalid.faults)) from None
    return file


def _toml(content: bytes) -> dict[str, Any]:
    if len(content) > LARGEST_FILE:
        raise Malformed(f"A map file holds at most {LARGEST_FILE:,} bytes.")
    try:
        data = read_toml(content)
    except NotToml as error:
        raise Malformed(str(error)) from None
    if not data:
        raise Malformed("The file is empty, or holds only comments.")
    return data


def _link_tables(rows: list[Any]) -> Iterator[dict[str, Any]]:
    """A file writes a link as a row, and the reader takes a table."""
    for number, row in enumerate(rows, start=1):
        match row:
            case [str(), str()] | [str(), str(), _]:
                yield dict(zip(_LINK_KEYS, row, strict=False))
            case _:
                raise Malformed(f'Link number {number} must have the form ["city", "city", cost].')


def _explained(fault: Fault, data: dict[str, Any]) -> str:
    steps = [step.replace("~1", "/").replace("~0", "~") for step in fault.pointer.split("/")[1:]]
    where, kind = _owner(steps, data)
    keys = steps if kind is MapFile else steps[1 if steps[0] == "rules" else 2 :]
    if kind is None or not keys:
        return f"{where}: {fault.detail}"
    if keys[0] not in fields_dict(kind):
        return f"{where} has the unknown key {quoted(keys[0])}.{hint(keys[0], fields_dict(kind))}"
    return f"{where}, key {quoted('.'.join(keys))}: {fault.detail}"


def _owner(steps: list[str], data: dict[str, Any]) -> tuple[str, type | None]:
    """The part of the map that a pointer leads into: its name, and its type if the file gives it keys."""
    match steps:
        case ["regions" | "cities" as key, index, *_]:
            kind, table = Region if key == "regions" else City, data[key][int(index)]
            id = table.get("id") if isinstance(table, dict) else None
            return (
                f"{kind.__name__} {quoted(id) if isinstance(id, str) else f'number {int(index) + 1}'}",
                kind,
            )
        case ["links", index, key]:
            link = data["links"][int(index)]
            name = f"link from {quoted(link['a'])} to {quoted(link['b'])}"
            return f"The cost of the {name}" if key == "cost" else f"The {name}", None
        case ["outline", index, *_]:
            return f"Outline point {int(index) + 1}", None
        case ["rules", *_]:
            return "The table [rules]", MapRules
        case ["editions", edition, *_]:
            return f"Edition {quoted(edition)}", MapRules
    return "The map", MapFile


def hint(word: str, known: Iterable[str]) -> str:
    return "".join(f' Did you mean "{close}"?' for close in get_close_matches(word[:60], list(known), 1, 0.7))


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'

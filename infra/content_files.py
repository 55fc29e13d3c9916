"""Reading a file of replacement content, as an editor on any system may have saved it."""

from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from typing import Any, Final

from domain.capabilities import WithContentFile
from domain.data.faults import InvalidRequest
from domain.data.toml_text import NotToml, read_toml
from domain.ruleset import AnyRuleset, Refusal, printable
from turnbook.codec import load

LARGEST_FILE: Final = 256 * 1024


class ContentError(Exception):
    """The file cannot be played with. Each fault is one line of printable text."""

    def __init__(self, path: Path, *faults: str) -> None:
        self.faults = tuple(printable(f"{path}: {fault}") for fault in faults)
        super().__init__("\n".join(self.faults))


class UnreadableContent(ContentError):
    """The file could not even be read as TOML."""


def read_content(path: Path | str, ruleset: AnyRuleset) -> dict[str, Any]:
    """Reads and checks a content file, and returns the JSON of the `content` option. Raises `ContentError`."""
    path = Path(path)
    if not isinstance(ruleset, WithContentFile):
        raise UnreadableContent(path, f"{ruleset.name} has no content that can be replaced.")
    try:
        content = read_toml(_read(path))
        faults = list(_dates(content, ""))
    except RecursionError:
        raise UnreadableContent(path, "Its arrays or tables are nested too deeply.") from None
    except NotToml as error:
        raise UnreadableContent(path, str(error)) from None
    if faults := faults or _faults(content, ruleset):
        raise ContentError(path, *faults)
    return content


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UnreadableContent(path, f"It cannot be read: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise UnreadableContent(path, f"A content file is at most {LARGEST_FILE // 1024} KiB.")
    return data


def _dates(value: object, at: str) -> Iterator[str]:
    """Yields a fault for each TOML date or time, since JSON has none."""
    if isinstance(value, date | time):
        yield f"{at}: Expected no date or time. Put it in quotes to make it text."
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _dates(inner, f"{at}/{key}")


def _faults(content: dict[str, Any], ruleset: AnyRuleset) -> list[str]:
    try:
        ruleset.settle(
            load({"content": content}, ruleset.shapes.options, ruleset), ruleset.min_seats, ruleset.version
        )
    except InvalidRequest as invalid:
        return [
            f"{fault.pointer.removeprefix('/content') or '/'}: {fault.detail}" for fault in invalid.faults
        ]
    except Refusal as refusal:
        return refusal.detail.splitlines()
    return []

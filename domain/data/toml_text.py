"""Parsing a TOML file from outside, with an error that says what is wrong with it."""

import re
import tomllib
from typing import Any

from domain.data.mistakes import other_kind_of_file, pasted_character
from domain.data.text import text_of


class NotToml(Exception):
    """Its message is one or two sentences for whoever wrote the file."""


def read_toml(data: bytes) -> dict[str, Any]:
    """Raises `NotToml`."""
    text = text_of(data)
    if text is None:
        raise NotToml("It is not text. Save the file as UTF-8.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise NotToml("This is not valid TOML: its arrays or tables are nested too deeply.") from None
    except ValueError as error:
        advice = other_kind_of_file(text) or pasted_character(_where_it_stopped(text, str(error))) or ""
        raise NotToml(f"This is not valid TOML: {str(error)[:200]}. {advice}".strip()) from None


def _where_it_stopped(text: str, message: str) -> str:
    """The rest of the line that the error names."""
    if not (place := re.search(r"\(at line (\d+), column (\d+)\)$", message)):
        return text.rpartition("\n")[2]
    line = text.split("\n")[int(place[1]) - 1]
    # A string that a curly quote was meant to close runs on to the end of its line.
    return line[int(place[2]) - 1 :] or line

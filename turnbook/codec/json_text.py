"""Parsing JSON from outside, with an error that says what is wrong with it."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from domain.data.faults import Fault, InvalidRequest
from domain.data.mistakes import other_kind_of_file, pasted_character


class _Wrong(Exception):
    pass


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = sorted(name for name, _ in pairs)
        twice = next(name for name, following in pairwise(names) if name == following)
        raise _Wrong(f"has the field {json.dumps(twice[:60])} twice in one object.")
    return fields


def _reject_constant(name: str) -> None:
    raise _Wrong(f"is not JSON: it holds {name}.")


@lru_cache(maxsize=4)
def _decoder(parse_float: Callable[[str], object]) -> json.JSONDecoder:
    return json.JSONDecoder(
        object_pairs_hook=_unique_keys, parse_constant=_reject_constant, parse_float=parse_float
    )


def read_json(text: str, most_nesting: int, what: str, parse_float: Callable[[str], object] = float) -> Any:
    """Parses JSON, or raises `InvalidRequest`. `what` begins the error message, as in "The body"."""
    try:
        if not text.strip():
            raise _Wrong("is empty.")
        value = _decoder(parse_float).decode(text)
        if text.count("{") + text.count("[") > most_nesting and _is_deeper(value, most_nesting):
            raise RecursionError
        return value
    except _Wrong as wrong:
        detail = str(wrong)
    except json.JSONDecodeError as error:
        detail = _explained(error)
    except RecursionError:
        detail = f"is nested more than {most_nesting} deep."
    except ValueError:
        detail = "holds a number with too many digits."
    raise InvalidRequest(Fault("", f"{what} {detail}"))


def _is_deeper(value: object, depth: int) -> bool:
    level = [value]
    for _ in range(depth + 1):
        level = [each for each in level if isinstance(each, list | dict)]
        if not level:
            return False
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]  # type: ignore[attr-defined]
    return True


def _explained(error: json.JSONDecodeError) -> str:
    where = f"line {error.lineno}, column {error.colno}"
    if advice := _likely_cause(error):
        return f"is not JSON: {error.msg.removesuffix(' at').lower()} at {where}. {advice}"
    if error.msg == "Extra data":
        return f"goes on after its first JSON value, at {where}. Give one at a time."
    rest = error.doc[error.pos : error.pos + 200].strip()
    unfinished = error.msg.startswith("Unterminated string") or re.fullmatch(r"\\?[-\w.]{0,5}", rest)
    if unfinished and error.doc.lstrip()[0] in "{[":
        return f"is cut off: its JSON stops unfinished at {where}."
    return f"is not JSON: {error.msg.removesuffix(' at').lower()} at {where}."


def _likely_cause(error: json.JSONDecodeError) -> str | None:
    start = error.doc.lstrip()[:200]
    if re.match(r"""'\s*[{\[]|\{\s*(\\"|\\?\w+\\?\s*:)""", start):
        return (
            "Its double quotes are missing or out of place. A shell may have changed them, as cmd and PowerShell do: "
            "put the JSON in a file, and send that with curl's `-d @FILE`."
        )
    if re.match(r"\{\s*'", start):
        return "JSON takes double quotes, not single ones."
    return other_kind_of_file(error.doc) or pasted_character(error.doc[error.pos : error.pos + 1])


def as_ascii(text: bytes) -> bytes:
    """The same JSON with \\u escapes for all but ASCII, so that reading it in a wrong code page changes nothing."""
    if text.isascii():
        return text
    return re.sub(rb"[\x80-\xff]+", lambda run: json.dumps(run[0].decode())[1:-1].encode(), text)

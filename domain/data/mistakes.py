"""Recognising what commonly goes wrong with a file or a body, so that a refusal can name the cause."""

import json
import re
from contextlib import suppress
from typing import Final

_ODD_SPACES: Final = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_INVISIBLE: Final = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")
_CURLY_QUOTES: Final = re.compile("[\u2018-\u201f\xab\xbb]")
_DASHES: Final = re.compile("[\u2010-\u2015\u2212]")
_PASTED: Final = (
    (_ODD_SPACES, "The file has no-break spaces. Replace them with plain ones."),
    (_CURLY_QUOTES, 'It has curly quotes. Replace them with straight ones (").'),
    (_INVISIBLE, "It has an invisible character there. Type that line again."),
    (_DASHES, "It has a dash where a hyphen (-) belongs."),
)


def pasted_character(rest_of_line: str) -> str | None:
    """Advice on the first character that a web page or a word processor may have put where a parser stopped."""
    found = [(match.start(), advice) for kind, advice in _PASTED if (match := kind.search(rest_of_line))]
    return min(found)[1] if found else None


def other_kind_of_file(text: str) -> str | None:
    """What the text is, if a download saved an error or a page in place of the file that was wanted."""
    start = text.lstrip()[:100].lower()
    if start.startswith(("<!doctype html", "<html")):
        return "It is a web page. Download the file itself, not the page that shows it."
    if start.startswith("{\\rtf"):
        return "It is rich text. Save it as plain text."
    if start.startswith("{"):
        with suppress(ValueError, RecursionError):
            return saved_error(json.loads(text[:10_000]))
    return None


def saved_error(data: object) -> str | None:
    """Quotes a problem document, which `curl -o` saves as it would any other answer."""
    match data:
        case {"status": int(status), "code": str(code), "detail": str(detail)} if 400 <= status < 600:
            said = json.dumps(f"{status} {code[:60]}: {detail[:300]}")
            return f"It is an error that a server sent in its place: {said}."
    return None

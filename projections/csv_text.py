"""Writing CSV in which text stays text, in whichever spreadsheet and locale it is opened."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

# Without it, Excel reads the file in a legacy code page.
BYTE_ORDER_MARK: Final = "\ufeff"
_FORMULA: Final = "=+\\-@＝＋－＠"
# A formula, an error such as #N/A, a number, or an apostrophe of the text's own.
_SPECIAL_START: Final = re.compile(rf"""[\s"]*[{_FORMULA}#'\d]""")
# Where the separator is a semicolon or a tab, a cell can begin inside our quotes.
_SPECIAL_INSIDE: Final = re.compile(rf"""(?<=[;\t\r\n])(?=[ "]*[{_FORMULA}'])""")
_NEEDS_QUOTES: Final = re.compile(r'[,;"\t\r\n]')
_WORD: Final = re.compile(r"[^\W\d_]+")
# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_BOOLEANS: Final = re.compile("true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar")
_MONTHS: Final = """
january february march april may june july august september october november december
januar jänner februar märz mrz mai juni juli oktober dezember
janvier février mars avril juin juillet août septembre octobre novembre décembre
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
januari februari maart mrt mei augustus
"""
# The words that a number, a date or a time can hold. A month may be cut to three letters or more.
_IN_NUMBERS: Final = {"am", "pm", "e"} | {
    month[:length] for month in _MONTHS.split() for length in range(3, len(month) + 1)
}


def csv_lines(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The header and then a line for each row, lazily, so that a caller can pause between them. None is empty."""
    yield BYTE_ORDER_MARK + _line(columns)
    yield from csv_rows(rows)


def csv_rows(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """More lines for a file whose header is written."""
    return map(_line, rows)


def _line(cells: Iterable[object]) -> str:
    return ",".join(map(_cell, cells)) + "\r\n"


def _cell(value: object) -> str:
    text = _SPECIAL_INSIDE.sub("'", "" if value is None else str(value))
    if isinstance(value, str) and _is_converted(value):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _is_converted(text: str) -> bool:
    """Whether a spreadsheet would take it for a formula, an error, a boolean, a number or a date."""
    plain = text.strip().lower()
    if _SPECIAL_START.match(text) or _BOOLEANS.fullmatch(plain):
        return True
    return any(map(str.isdigit, plain)) and _IN_NUMBERS.issuperset(_WORD.findall(plain))

import csv
import io
import random

import pytest

from projections.csv_text import csv_lines


def read(*cells, delimiter=","):
    text = "".join(csv_lines(["round", "name"], [(1, cell) for cell in cells]))
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=delimiter))[1:]


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        " @x",
        "#N/A",
        "TRUE",
        "false ",
        "WAHR",
        "Jan 1",
        "März 2020",
        "Sept-2",
        ".5",
        "$5",
        "(7)",
        "'x",
    ],
)
def test_text_that_a_spreadsheet_would_convert_gets_an_apostrophe(text):
    assert read(text) == [["1", f"'{text}"]]


@pytest.mark.parametrize(
    "text", ["Ana", "May", "Maria 2", "Steady 2", 'Zoë, "the" 李', "a;b", "Jean-Luc", "True North"]
)
def test_other_text_is_unchanged(text):
    assert read(text) == [["1", text]]


def test_numbers_and_nothing_are_written_plainly_after_a_byte_order_mark():
    assert list(csv_lines(["a", "b", "c"], [(-2, None, 0.5)])) == ["\ufeffa,b,c\r\n", "-2,,0.5\r\n"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula_whatever_the_separator(delimiter):
    chance = random.Random(1)
    names = ["x;=1+1", *("".join(chance.choices('x;,\t\n" =+@', k=5)) for _ in range(3000))]
    for name in names:
        cells = [cell for row in read(name, delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip().startswith(("=", "+", "@")) for cell in cells), repr(name)

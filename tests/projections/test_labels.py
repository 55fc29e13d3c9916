import pytest

from domain.table.table import Seat
from projections.labels import labels_of


def labels(*names):
    return labels_of(tuple(Seat(n, name, "#000000", None, "steady", None) for n, name in enumerate(names)))


@pytest.mark.parametrize(
    ("name", "alike"),
    [
        *(
            ("Ana", each)
            for each in ("Ana", " Ana ", "A n\u00a0a", "ANA", "Ána", "A\u0301na", "A\u200bna", "Ana\u3164")
        ),
        *(("Ana", each) for each in ("\u0410n\u0430", "\u0391na", "Ａｎａ", "𝐀𝐧𝐚")),
        *(
            ("Bill", "BiII"),
            ("Ian", "ian"),
            ("Tom", "Torn"),
            ("BOB", "B0B"),
            ("Søren", "Soren"),
            ("Łukasz", "Lukasz"),
        ),
        *(("HOPE", "\u041d\u041e\u0420\u0415"), ("Анна", "анна"), ("한", "\u1112\u1161\u11ab")),
    ],
)
def test_a_name_that_reads_like_an_earlier_one_gets_a_number(name, alike):
    assert labels(name, alike) == (name, f"{alike} (2)")


def test_other_names_stay_as_they_are():
    names = ("Ana", "Anna", "Ана", "安娜", "أنا", "🙂", "🙃", "Ana 2")
    assert labels(*names) == names


def test_a_label_never_reads_like_another_name_or_label():
    assert labels("Ana", "Ana", "Ana(2)", "ana") == ("Ana", "Ana (3)", "Ana(2)", "ana (4)")

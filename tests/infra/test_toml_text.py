import pytest

from domain.data.toml_text import NotToml, read_toml
from infra.content_files import ContentError, read_content
from tests.support.rulesets import RULESETS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('id =\xa0"x"', "no-break spaces"),
        ("# fine:\xa0here\nid = “x”", "curly quotes"),
        ('id = "x”\nname = "y"', "curly quotes"),
        ('\u200bid = "x"', "invisible character"),
        ("cost = \u22123", "hyphen"),
        ("<!DOCTYPE html><html>", "web page"),
        ("{\\rtf1\\ansi id = 1}", "rich text"),
        (
            '{"status":404,"code":"not_found","detail":"No such\\u001b route."}',
            "404 not_found: No such\\u001b route.",
        ),
    ],
)
def test_a_content_file_that_is_not_toml_is_refused_with_the_cause(tmp_path, text, words):
    file = tmp_path / "cards.toml"
    file.write_text(text, "utf-8")
    with pytest.raises(ContentError) as refused:
        read_content(file, RULESETS["solus-lost"])
    assert words in str(refused.value)


def test_such_characters_are_not_blamed_for_a_fault_elsewhere():
    with pytest.raises(NotToml, match=r"line 2, column \d+\)\.$"):
        read_toml('name = "“Big”\xa0map"\nid = = 1'.encode())

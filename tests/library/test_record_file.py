import codecs
import gzip
import json
import re
import unicodedata

import pytest

from domain.ruleset import Refusal
from tests.support.offline import Offline
from tests.support.records import chained, problems, read, record_of
from turnbook.records.file import RecordLimits, read_record


@pytest.fixture(scope="module")
def record():
    game = Offline("solus-grid", 3)
    game.play(game.table.waiting_on[0], game.table.offers(game.table.waiting_on[0])[0].example)
    made = record_of(game)
    made["entries"][0]["events"][0]["seats"][0]["name"] = "Zoë/Müller €"
    return chained(made)


def text(record, **how):
    return json.dumps(record, **{"ensure_ascii": False, **how})


def backwards(value):
    if isinstance(value, dict):
        return {name: backwards(value[name]) for name in reversed(value)}
    return [backwards(inner) for inner in value] if isinstance(value, list) else value


RESAVED = {
    "with its times as PowerShell writes them": lambda r: text(r).replace(".000Z", "Z").encode(),
    "with its times in another zone": lambda r: re.sub(r"T00(:..:..).000Z", r"T01\1+01:00", text(r)).encode(),
    "with its accents decomposed": lambda r: unicodedata.normalize("NFD", text(r)).encode(),
    "with a byte order mark": lambda r: text(r).encode("utf-8-sig"),
    "with two": lambda r: codecs.BOM_UTF8 + text(r).encode("utf-8-sig"),
    "as UTF-16": lambda r: text(r).encode("utf-16"),
    "as big-endian UTF-16": lambda r: codecs.BOM_UTF16_BE + text(r).encode("utf-16-be"),
    "as UTF-16 with no mark": lambda r: text(r).encode("utf-16-le"),
    "as UTF-32": lambda r: text(r).encode("utf-32"),
    "as Windows-1252": lambda r: text(r).encode("cp1252"),
    "indented, with CRLF": lambda r: (text(r, indent="\t") + "\n").replace("\n", "\r\n").encode(),
    "with its keys reordered": lambda r: text(backwards(r)).encode(),
    "with escaped letters and slashes": lambda r: text(r, ensure_ascii=True).replace("/", "\\/").encode(),
    "with whole numbers as floats": lambda r: re.sub(r'(": \d+)([,}])', r"\1.0\2", text(r)).encode(),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_record_reads_the_same_once_saved_again(record, how):
    assert read(RESAVED[how](record)) == read(record)
    assert problems(RESAVED[how](record)) == []


def test_a_time_that_was_moved_and_not_just_respelt_is_caught(record):
    assert problems(text(record).replace("00:01.000Z", "00:01.000+01:00").encode())[0] == (2, "hash_mismatch")


UNREADABLE = {
    "is empty": lambda r: b" \n",
    "gzip archive": lambda r: gzip.compress(text(r).encode()),
    "is not JSON": lambda r: b"<!doctype html><title>Sign in</title>",
    "one at a time": lambda r: f"{text(r)}\n{text(r)}\n".encode(),
    "no Turnbook record": lambda r: b'{"name": "package"}',
    "a game's view": lambda r: b'{"state": {}, "you": null}',
    "newer format version 2": lambda r: text(r | {"format_version": 2, "novelty": 1}).encode(),
    "/key: Expected 64": lambda r: text(r | {"key": "abc"}).encode(),
    "/entries/0: Expected an object": lambda r: text(r | {"entries": [1]}).encode(),
    '"version" twice': lambda r: text(r).replace('{"format"', '{"version": 1, "format"').encode(),
    "nested": lambda r: b"[" * 50_000,
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_gets_its_cause_named(record, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        read(UNREADABLE[cause](record))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_off_anywhere_is_said_to_be_cut_off(record, encoding):
    file = text(record | {"entries": record["entries"][:1]}, ensure_ascii=encoding == "utf-16").encode(
        encoding
    )
    for length in [*range(8, 1800), *range(1800, len(file), 37)]:
        with pytest.raises(Refusal, match="cut off"):
            read(file[:length])


@pytest.mark.parametrize("limit", ["most_bytes", "most_entries"])
def test_an_oversized_file_is_refused_by_its_limit(record, limit):
    with pytest.raises(Refusal) as refused:
        read_record(text(record).encode(), RecordLimits(**{limit: 1}))
    assert refused.value.code == "too_large"


@pytest.mark.parametrize("item", ["[]", "0"])
def test_a_file_of_countless_tiny_values_is_refused_unparsed(item):
    with pytest.raises(Refusal, match="more values than"):
        read(f"[{f'{item},' * 2_000_000} not JSON".encode())

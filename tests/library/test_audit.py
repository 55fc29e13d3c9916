import copy
import random

import pytest

from domain.table.seating import Resign
from domain.table.undo import Undo
from tests.support.http import OPEN_3, PASS, arranged
from tests.support.offline import Offline
from tests.support.records import chained, problems, read, record_of
from tests.support.rulesets import RULESETS
from turnbook.records.audit import audit
from turnbook.records.checks import Receipt


def opening(seed="audited", moves=24):
    game = Offline("solus-grid", 3, seed=seed, turn_seconds=60)
    while len(game.entries) <= moves:
        seat = game.table.waiting_on[0]
        game.play(seat, game.advice(seat).command)
    return game


@pytest.fixture
def record():
    return record_of(opening())


def first(record, event_type):
    return next(
        (entry, event)
        for entry in record["entries"]
        for event in entry["events"]
        if event["type"] == event_type
    )


def test_an_honest_record_is_valid(record):
    assert problems(record, [Receipt(7, record["entries"][6]["hash"])]) == []


def test_an_edited_amount_is_named_with_what_the_rules_give(record):
    entry, sale = first(record, "plant_sold")
    sale["price"] += 1
    assert problems(record) == [(entry["version"], "hash_mismatch"), (entry["version"], "events_differ")]
    (problem,) = audit(read(chained(record)), RULESETS)[0].problems
    assert (
        f"/price the record has {sale['price']}, where the rules and the seed give {sale['price'] - 1}"
        in problem.detail
    )


def test_a_dropped_added_or_swapped_entry_is_named(record):
    entries = record["entries"]
    for changed in (
        entries[:5] + entries[6:],
        entries[:5] + entries[4:],
        [*entries[:5], entries[6], entries[5], *entries[7:]],
    ):
        assert problems(record | {"entries": changed})[0] == (6, "version_out_of_order")
    assert problems(record | {"entries": entries[:-1]}) == [(len(entries), "head_mismatch")]
    assert problems(record | {"entries": []}) == [(1, "head_mismatch")]


def test_a_record_with_no_entries_is_invalid_however_its_head_is_written(record):
    assert problems(record | {"entries": [], "version": 0}) == [(1, "head_mismatch")]


def test_a_changed_key_or_game_is_caught(record):
    rekeyed = chained(record, key=bytes(32)) | {"commitment": record["commitment"]}
    assert problems(rekeyed) == [(1, "commitment_mismatch")]
    assert problems(record | {"game": "00000000-0000-4000-8000-000000000001"}) == [(25, "head_mismatch")]


def test_a_changed_chance_seed_is_caught_even_with_the_chain_recomputed(record):
    created = record["entries"][0]["events"][0]
    created["chance_seed"] = "0" * 64
    assert problems(chained(record)) == [(1, "illegal_command")]
    created["seed"] = None
    assert problems(chained(record)) == [(1, "events_differ")]


def test_a_stacked_deck_is_caught_even_with_the_chain_recomputed(record):
    deck = first(record, "market_dealt")[1]["deck"]
    deck[-2], deck[-3] = deck[-3], deck[-2]
    assert problems(chained(record)) == [(1, "events_differ")]


def test_an_illegal_move_is_caught_even_with_its_events_and_the_chain_made_to_fit(record):
    entry, opened = first(record, "auction_opened")
    entry["command"]["bid"] = opened["bid"] = 51
    (problem,) = audit(read(chained(record)), RULESETS)[0].problems
    assert (problem.version, problem.code) == (entry["version"], "illegal_command")
    assert "You have $50 and cannot bid $51." in problem.detail


@pytest.mark.parametrize(
    "change",
    [
        {"by": "bot"},
        {"by": "system"},
        {"by": "clock"},
        {"by": "clock", "deadline": "2030-01-01T00:00:01.000Z"},
        {"seat": None},
        {"seat": 7},
        {"command": {"type": "create"}},
    ],
)
def test_a_move_by_someone_who_could_not_make_it_is_caught(record, change):
    record["entries"][1] |= change
    assert problems(chained(record)) == [(2, "illegal_command")]


@pytest.mark.parametrize("change", [{"by": "bot"}, {"seat": 0}])
def test_a_game_is_created_by_a_player_with_no_seat(record, change):
    record["entries"][0] |= change
    assert problems(chained(record)) == [(1, "illegal_command")]


def test_an_undo_that_nobody_agreed_to_is_caught():
    game = Offline("solus-grid", 3, {"arranged": arranged(3)})
    game.play(0, OPEN_3)
    game.play(0, Undo(1))
    record = record_of(game)
    game = Offline("solus-grid", 3, {"arranged": arranged(3)})
    game.play(0, OPEN_3)
    game.play(1, PASS)
    forged = record_of(game)
    for by in ("player", "system"):
        entries = [*forged["entries"], record["entries"][-1] | {"by": by}]
        assert problems(chained(forged | {"entries": entries})) == [(4, "illegal_command")]


def test_a_third_timeout_must_be_followed_by_the_resignation():
    game = Offline("solus-grid", 3, turn_seconds=60)
    while not game.table.resigned:
        seat = game.table.waiting_on[0]
        game.play(seat, game.advice(seat).command, by="player" if seat else "clock", after=61)
    record = record_of(game)
    assert (problems(record), game.entries[-1].command) == ([], Resign())
    assert problems(chained(record | {"entries": record["entries"][:-1]})) == [
        (len(game.entries), "head_mismatch")
    ]


def test_a_history_rewritten_legally_passes_alone_and_fails_against_a_receipt(record):
    receipt, rewritten = Receipt(10, record["entries"][9]["hash"]), record_of(opening("another shuffle"))
    assert problems(rewritten) == []
    assert problems(rewritten, [receipt]) == [(10, "receipt_mismatch")]
    assert problems(chained(record | {"entries": record["entries"][:8]}), [receipt]) == [
        (9, "receipt_mismatch")
    ]


def test_a_record_from_a_newer_release_says_so(record):
    created = record["entries"][0]["events"][0]
    created["rules_version"] = 99
    assert "up to rules version" in audit(read(chained(record)), RULESETS)[0].problems[0].detail
    created["ruleset"] = "chess"
    assert 'no ruleset "chess"' in audit(read(chained(record)), RULESETS)[0].problems[0].detail


def places(value):
    """Every (container, key) below a JSON value."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def change_one_thing(record, chance):
    """Gives the changed record and the first version that it touches."""
    entries, index = list(record["entries"]), chance.randrange(len(record["entries"]) - 1)
    how = chance.choice(["edit"] * 7 + ["drop", "repeat", "swap"])
    if how == "edit":
        entries[index] = copy.deepcopy(entries[index])
        holder, key = chance.choice(list(places(entries[index])))
        old = holder[key]
        others = [None, True, 0, -1, 1.5, 2**70, "", "\ud800", [], {}, {"type": "pass"}]
        near = [old + 1] if type(old) is int else [old + "x", old[:-1]] if type(old) is str else []
        holder[key] = chance.choice([new for new in others + near * 8 if repr(new) != repr(old)])
        if chance.random() < 0.15:
            del holder[key]
    elif how == "drop":
        del entries[index]
    elif how == "repeat":
        entries.insert(index, entries[index + 1])
    else:
        entries[index : index + 2] = entries[index + 1], entries[index]
    return record | {"entries": entries}, index + 1


def test_a_thousand_single_changes_are_each_caught_at_their_version(record):
    chance = random.Random(1000)
    changes = [change_one_thing(record, chance) for _ in range(1000)]
    assert [problems(changed)[0][0] for changed, _ in changes] == [version for _, version in changes]

"""`turnbook audit` on a tournament's record, sound and forged. Each forgery is chained again, as its host could."""

import json
from copy import deepcopy

import pytest
from attrs import evolve

from domain.table import seating
from domain.table.entry import Action
from domain.tournament.events import AbandonTournament
from domain.tournament.rounds import game_at
from tests.support.offline import START
from tests.support.operating import run
from tests.support.records import chained
from tests.support.tournaments import OfflineTournament
from turnbook.log.position import Position


@pytest.fixture(scope="module")
def record():
    return OfflineTournament(5, seats=3, rounds=2, deals="duplicate").start().play().play().record()


def verdict(record, *options):
    file = record if isinstance(record, bytes) else json.dumps(record)
    result = run("audit", "-", "--json", *options, input=file)
    if result.exit_code == 2:
        return result.stderr
    problems = json.loads(result.stdout)["problems"]
    assert result.exit_code == bool(problems)
    return problems[0]["code"] if problems else "valid"


def event(record, type):
    return next(each for entry in record["entries"] for each in entry["events"] if each["type"] == type)


@pytest.mark.parametrize("ruleset", ["power-grid", "solar-175"])
def test_a_sound_record_passes(ruleset):
    cup = OfflineTournament(5, seats=3, rounds=1, ruleset=ruleset).start().play()
    result = run("audit", "-", input=json.dumps(cup.record()))
    assert (result.exit_code, "its standings and its 2 games." in result.stdout) == (0, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_the_same_however_it_was_saved(record, encoding):
    assert verdict(json.dumps(record, indent=2, sort_keys=True).encode(encoding)) == "valid"


FORGERIES = {
    "a pairing": (lambda it: event(it, "round_paired")["tables"][0]["entrants"].reverse(), "events_differ"),
    "the draw": (lambda it: event(it, "tournament_started")["draw"].reverse(), "events_differ"),
    "a result": (
        lambda it: event(it, "game_ended")["outcome"]["ranking"][0].update(place=2),
        "events_differ",
    ),
    "an absence": (lambda it: event(it, "game_ended")["absent"].append(0), "events_differ"),
    "the points": (lambda it: it["standings"][-1].update(points=500), "outcome_mismatch"),
    "a name": (lambda it: it["standings"][0].update(name="Someone else"), "outcome_mismatch"),
    "a game left out": (lambda it: it["games"].pop(), "receipt_mismatch"),
    "a game added": (lambda it: it["games"].append(it["games"][0]), "head_mismatch"),
    "a game's entry": (lambda it: it["games"][1]["entries"][1].update(seat=0), "hash_mismatch"),
    "a game that is no record": (lambda it: it["games"][1].pop("key"), "malformed_entry"),
    "the last entries left out": (lambda it: it["entries"].pop(), "head_mismatch"),
}


@pytest.mark.parametrize("what", FORGERIES)
def test_a_forgery_is_caught(record, what):
    change, code = FORGERIES[what]
    change(forged := deepcopy(record))
    assert verdict(chained(forged)) == code


def test_a_record_without_standings_is_not_said_to_have_valid_ones(record):
    result = run("audit", "-", input=json.dumps(record | {"standings": None}))
    assert "with its pairings and its 4 games." in result.stdout


def test_a_legal_game_with_another_deal_is_caught():
    cup = OfflineTournament(2, rounds=1).start().play(lambda created: evolve(created, chance_seed="1" * 64))
    assert verdict(cup.record()) == "receipt_mismatch"


@pytest.mark.parametrize(("called_off", "expected"), [(True, "valid"), (False, "illegal_command")])
def test_the_server_may_stop_a_game_only_if_the_tournament_was_called_off(called_off, expected):
    cup = OfflineTournament(2, rounds=1).start()
    game = Position.create(cup.state.ruleset, game_at(cup.state, cup.round, cup.round.tables[0]))
    if called_off:
        cup.send(AbandonTournament())
    assert (
        verdict(cup.count(game.after(Action(START, None, "system", seating.Abandon()))).advance().record())
        == expected
    )


def test_a_bare_receipt_is_held_against_the_tournaments_own_log(record):
    assert verdict(record, "--receipt", f"3:{record['entries'][2]['hash']}") == "valid"
    assert verdict(record, "--receipt", f"3:{'0' * 64}") == "receipt_mismatch"


def test_a_file_that_is_cut_off_or_misshapen_is_refused_with_its_cause(record):
    assert "not whole JSON" in verdict(json.dumps(record).encode()[:-50])
    assert "right shape" in verdict(record | {"games": 7})
    assert "/key" in verdict(record | {"key": "short"})
    assert "record of a tournament" in run("replay", "-", input=json.dumps(record)).stderr

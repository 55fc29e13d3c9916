"""The map that a game keeps in its first entry."""

from random import Random
from typing import get_args

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.data.faults import InvalidRequest
from domain.games.grid.atlas import maps_of
from domain.games.grid.map_types import Map, MapRules, Module
from domain.games.grid.options import PowerGridOptions, SolusGridOptions
from domain.ruleset import Refusal
from domain.table.entry import Entry
from domain.table.log import fold_first
from tests.support.grid import EVERY_EDITION, given, random_command, ruleset_of
from tests.support.offline import COMMAND, Offline
from tests.support.records import chained, problems
from turnbook.codec import dump, load, reload
from turnbook.engine import Game

SOLUS = ruleset_of("solus")
GERMANY = maps_of("solus")["germany"]


def settled(edition, version, **options):
    ruleset = ruleset_of(edition)
    own = {} if edition == "solus" else {"edition": edition}
    return ruleset.settle(load(own | options, ruleset.shapes.options), 3, version)


def forged(change):
    """The record of a new game, with its `game_created` changed and sealed again."""
    record = Game.new("solus-grid", 3, seed="kept").record()
    change(record["entries"][0]["events"][0])
    return chained(record)


def with_map(**changes):
    return lambda created: created["options"]["kept_map"].update(changes)


@EVERY_EDITION
def test_only_version_2_keeps_the_map_and_neither_shows_it(edition):
    ruleset, old, new = ruleset_of(edition), settled(edition, 1), settled(edition, 2)
    assert new.kept_map is maps_of(edition)["germany"]
    assert "kept_map" not in dump(old)
    assert ruleset.settle(new, 3, 2) == new
    assert not ruleset.arranged(new)
    assert [dump(ruleset.shown_options(new, over)) for over in (False, True)] == [dump(old)] * 2


def test_games_read_from_storage_share_one_map_and_its_tables():
    stored = [dump(Offline("solus-grid", 3, seed=seed).entries[0]) for seed in "ab"]
    one, other = (fold_first(SOLUS, reload(raw, Entry, SOLUS)) for raw in stored)
    assert one.setup.options.kept_map is other.setup.options.kept_map is one.state.rules.map
    assert one.state.rules is other.state.rules


def test_a_request_cannot_bring_its_own_map():
    with pytest.raises(InvalidRequest) as caught:
        Game.new("solus-grid", 3, {"kept_map": dump(evolve(GERMANY, name="Mine"))})
    assert [fault.pointer for fault in caught.value.faults] == ["/options/kept_map"]


def test_an_installed_map_in_a_request_is_ignored_even_if_it_is_another_editions():
    other = maps_of("recharged")["germany"]
    assert other != maps_of("original")["germany"]
    assert settled("original", 2, kept_map=dump(other)) == settled("original", 2)


def test_a_version_1_game_whose_map_is_gone_is_refused_by_name():
    with pytest.raises(Refusal, match='no map "atlantis"'):
        SOLUS.blank(SolusGridOptions(map="atlantis"), 3, 1)


def test_a_record_with_a_sound_map_of_its_own_opens():
    assert Game.from_record(forged(with_map(name="Mine"))).content["map"]["name"] == "Mine"


@pytest.mark.parametrize("board", [id for id in maps_of("recharged") if id not in ("germany", "usa")])
def test_a_maps_rules_travel_in_its_data_whatever_its_id(board):
    ruleset, installed = ruleset_of("recharged"), maps_of("recharged")[board]
    kept = load(dump(installed) | {"id": "mine"}, Map)
    options = ruleset.settle(PowerGridOptions("mine", edition="recharged", kept_map=kept), 4, 2)
    ours, theirs = (ruleset.blank(each, 4, 2) for each in (options, settled_for(board)))
    assert ruleset.setup(ours, Chance(b"kept")) == ruleset.setup(theirs, Chance(b"kept"))
    assert (ours.rules.hooks, ours.rules.special) == (theirs.rules.hooks, installed.rules)


def settled_for(board):
    return ruleset_of("recharged").settle(PowerGridOptions(board, edition="recharged"), 4, 2)


LINKS, CITIES = dump(list(GERMANY.links)), dump(list(GERMANY.cities))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (with_map(id="usa"), "the `map` option names another"),
        (with_map(name="\x1b[2J"), "kept_map/name: Expected text without control characters"),
        (with_map(cities=CITIES * 8), "kept_map/cities: Expected 0 to 300 items"),
        (with_map(links=LINKS * 25), "kept_map/links: Expected 0 to 2000 items"),
        (with_map(regions=[{"id": "r", "name": "R"}] * 13), "kept_map/regions: Expected 0 to 12 items"),
        (with_map(outline=[[1]]), "kept_map/outline/0: Expected 2 to 2 items"),
        (with_map(rules={"coal_storage_price": -1}), "Expected a number from 0 to 1000"),
        (with_map(rules={"phase_out_plant": 999}), "that plant is not in its deck"),
        (with_map(rules={"module": "korea"}), "only for Power Grid"),
        (with_map(rules={"deck": {"top": [99]}}), "names plant 99"),
        (with_map(width=1), "lies outside the drawing"),
        (with_map(links=[]), "is split"),
        (with_map(regions=[], cities=[], links=[]), "Too few regions"),
        (with_map(links=[LINKS[0] | {"cost": -1}, *LINKS[1:]]), "costs -1"),
        (with_map(links=[LINKS[0] | {"b": "atlantis"}]), 'unknown city "atlantis"'),
        (lambda created: created["options"].pop("kept_map"), "lack content that a game must keep"),
        (lambda created: created.update(rules_version=1), "version 1 keeps no map"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_records_map_is_checked_like_a_file(change, fault):
    record = forged(change)
    assert len(problems(record)) == 1
    with pytest.raises(Refusal, match=fault):
        Game.from_record(record)


@pytest.mark.parametrize("module", [each for each in get_args(Module) if each not in ("japan", "korea")])
def test_another_map_can_use_any_module_that_needs_no_data(module):
    ruleset, germany = ruleset_of("original"), maps_of("original")["germany"]
    kept = evolve(germany, rules=MapRules(module=module))
    game, rng = ruleset.blank(ruleset.settle(PowerGridOptions(kept_map=kept), 2, 2), 2, 2), Random(module)
    scene = given(game, *ruleset.setup(game, Chance(b"module")))
    while scene.waiting_on:
        seat = scene.waiting_on[0]
        scene = scene.when(seat, load(random_command(scene.offers(seat), rng), COMMAND, ruleset))
    assert scene.view().phase == "over"

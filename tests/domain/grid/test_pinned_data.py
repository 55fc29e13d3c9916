"""Stored games are audited against the installed data, so what affects play is pinned to the rules version.

If this fails, undo the change, or raise the version, keep the old data for old games and pin the new.
Only games of version 1 read the installed maps, so a map that is not listed there is free to change.
"""

import json
from hashlib import sha256

import pytest
from attrs import asdict

from domain.games.grid.atlas import maps_of
from domain.games.grid.consortium import MARKERS
from domain.games.grid.editions import (
    EDITIONS,
    FOR_SALE,
    LAST_ROUND,
    MARKET_SIZE,
    MOST_DISTRICTS,
    SPACE_COSTS,
    STARTING_MONEY,
)
from domain.games.grid.fuel import TRACKS
from domain.games.grid.plants import HIGHEST_LOW_PLANT, deck_of
from tests.support.grid import ruleset_of
from turnbook.codec import dump

PINNED = {
    1: {
        "solus/tables/all": "acf2057f3edcb037",
        "solus/deck/base": "fd49add1c66ced0a",
        "solus/deck/hydro-geothermal": "fed41f18456d6107",
        "solus/map/galaxy": "465f23476f02290c",
        "solus/map/germany": "73f7401dd6e24cb1",
        "solus/map/usa": "cca0e07c8bfbe3db",
        "original/tables/all": "29bf506481d3b9f3",
        "original/deck/power-grid": "4791d46f2c1a0842",
        "original/map/germany": "4e97939c1426339e",
        "original/map/usa": "f8eb15133e78e566",
        "recharged/tables/all": "60de82b2c399dada",
        "recharged/deck/power-grid": "4791d46f2c1a0842",
        "recharged/map/germany": "a8ef36eb01bb8ae2",
        "recharged/map/usa": "cca0e07c8bfbe3db",
    }
}
PINNED[2] = {key: pin for key, pin in PINNED[1].items() if "/map/" not in key}


def map_data(edition, name):
    """Cities and links keep their order, as random costs are drawn and events are written in it."""
    board = maps_of(edition)[name]
    return {
        "regions": sorted(region.id for region in board.regions),
        "cities": [(city.id, city.region) for city in board.cities],
        "links": dump(list(board.links)),
        "rules": {rule: value for rule, value in asdict(board.rules).items() if value},
    }


def deck_data(edition, name):
    return [(plant.number, plant.fuel, plant.demand, plant.powers) for plant in deck_of(name).values()]


def table_data(edition, name):
    switches = asdict(
        EDITIONS[edition], filter=lambda field, _: field.name not in ("name", "labels", "decks")
    )
    limits = [STARTING_MONEY, MOST_DISTRICTS, LAST_ROUND, MARKERS, MARKET_SIZE, FOR_SALE, HIGHEST_LOW_PLANT]
    return [switches, TRACKS, SPACE_COSTS, limits]


def digest(key):
    edition, kind, name = key.split("/")
    data = {"map": map_data, "deck": deck_data, "tables": table_data}[kind](edition, name)
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_data_that_affects_play_is_that_of_its_rules_version(edition):
    for version in range(1, ruleset_of(edition).version + 1):
        pins = {key: pin for key, pin in PINNED[version].items() if key.startswith(edition)}
        assert f"{edition}/tables/all" in pins
        assert {key: digest(key) for key in pins} == pins

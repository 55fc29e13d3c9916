"""A database written by this release, then served by one with a corrected rule and some broken bots."""

import json

import pytest

from tests.support.http import BOT, ME, OPEN_3, Person, arranged, path, refusal
from tests.support.rulesets import RULESETS
from tests.support.server import PATIENT, Server

OPTIONS = {"arranged": arranged(3)}
VERSION = RULESETS["solus-grid"].version


@pytest.fixture(scope="module")
def upgraded(stores):
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url, "bot_processes": 1}
    with Server(**settings, **PATIENT) as server:
        ana = Person.sign_up(server)
        games = [ana.create(ME, BOT, BOT, options=OPTIONS) for _ in range(2)]
        for game in games:
            ana.command(game, OPEN_3)
        ana.post(path(games[0], "resign"))
        games = [ana.await_game(games[0], lambda now: now["outcome"], 200), ana.my_turn(games[1])]
    with Server(module="tests.support.altered", bot_seconds=1, **settings, **PATIENT) as server:
        yield ana.at(server), *games


def test_old_games_keep_their_rules_and_only_new_ones_get_the_correction(upgraded):
    ana, finished, running = upgraded
    assert [ana.read(game) for game in (finished, running)] == [finished, running]
    assert ana.get(path(finished, "audit"))["valid"]
    ana.post(path(running, "undo"), to=1, ask=True)
    ana.command(running, OPEN_3)
    assert ana.load(ana.get(path(running, "record")), pace_ms=60_000)["rules_version"] == VERSION
    assert ana.play_on(running)["status"] == "finished"

    new = ana.create(options=OPTIONS)
    assert (new["rules_version"], refusal(ana.send(path(new, "commands"), command=OPEN_3))) == (
        VERSION + 1,
        (422, "bid_too_high"),
    )


@pytest.mark.parametrize("bot", ["raises", "loops", "exits", "cheats"])
def test_a_broken_bot_is_logged_and_a_plain_move_played_where_passing_is_illegal(upgraded, bot):
    ana = upgraded[0]
    game = ana.create({"kind": "bot", "bot": bot}, BOT, ME, options=OPTIONS)
    ana.my_turn(game)
    first, second = ana.entries(game, after=1)
    assert (first["by"], first["command"], second["seat"]) == ("bot", OPEN_3 | {"bid": 1}, 1)
    logged = [json.loads(line) for line in ana.server.log.splitlines() if game["id"] in line]
    assert [(line["event"], line["bot"]) for line in logged] == [("bot_failed", bot)]
    assert "secret bid" not in ana.server.log


def test_a_clock_does_not_wait_behind_other_games_bots(upgraded):
    ana, stuck = upgraded[0], {"kind": "bot", "bot": "dawdles"}
    crowd = [ana.create(stuck, BOT, ME, options=OPTIONS) for _ in range(30)]
    timed = ana.await_game(ana.create(turn_seconds=1), lambda now: now["version"] > 1)
    assert ana.entries(timed)[1]["by"] == "clock"
    assert sum(ana.read(game)["version"] == 1 for game in crowd) >= 15

"""Games on a server whose map files have changed since they began: Germany is gone, and the USA is edited."""

import json
import shutil
from contextlib import chdir
from types import SimpleNamespace

import pytest

from tests.support.http import BOT, ME, Person, path, refusal
from tests.support.operating import query
from tests.support.server import PATIENT, ROOT, Server, turnbook, until

VERSION_1 = json.loads((ROOT / "tests/fixtures/format-1/solus-grid.json").read_text())


@pytest.fixture(scope="module")
def changed(stores, tmp_path_factory):
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url}
    with Server(**settings, **PATIENT) as server:
        ana = Person.sign_up(server)
        games = {map: ana.create(ME, BOT, BOT, options={"map": map}) for map in ("germany", "usa")}
        contents = {map: ana.get(path(game, "content")) for map, game in games.items()}
        seats = [ME] * len(VERSION_1["entries"][0]["events"][0]["seats"])
        old = ana.post(path(ana.load(VERSION_1), "fork"), seats=seats, at=5)
        assert (old["rules_version"], old["status"], old["options"]["map"]) == (1, "playing", "germany")
        # The next server cannot open that game, and would log an error for any work that was left.
        until(lambda: not query(settings["database_url"], "SELECT 1 FROM outbox WHERE topic = 'notices'"))

    # `python -m api` imports from its working folder first, so there it finds this copy of the rules.
    folder = tmp_path_factory.mktemp("changed")
    maps = shutil.copytree(ROOT / "domain", folder / "domain") / "games/grid/maps"
    (maps / "germany.toml").unlink()
    usa = (maps / "usa.toml").read_text("utf-8")
    (maps / "usa.toml").write_text(usa.replace('"seattle"', '"tacoma"'), "utf-8")
    server = Server(**settings, **PATIENT)
    try:
        with chdir(folder):
            server.start()
        yield SimpleNamespace(
            ana=ana.at(server), games=games, contents=contents, old=old, folder=folder, settings=settings
        )
        assert not server.errors
    finally:
        server.discard()


@pytest.mark.parametrize("map", ["germany", "usa"])
def test_a_game_plays_audits_imports_and_forks_on_the_map_that_it_kept(changed, map):
    ana, game = changed.ana, changed.games[map]
    assert ana.get(path(game, "content")) == changed.contents[map]
    example = ana.my_turn(game)["you"]["offers"][0]["example"]
    assert ana.post(path(game, "preview"), command=example)
    now = ana.play_on(game, stop=lambda now: now["state"]["round"] == 3)
    assert any(company["cities"] for company in now["state"]["companies"])
    assert all(event["text"] for entry in ana.entries(game) for event in entry["events"])
    assert "bot_failed" not in ana.server.log

    ana.post(path(game, "resign"))
    ana.await_game(game, lambda now: now["status"] == "finished", 200)
    assert ana.get(path(game, "audit"))["valid"]
    imported = ana.load(ana.get(path(game, "record")))
    fork = ana.post(path(imported, "fork"), seats=[ME] * 3, at=now["version"])
    assert ana.get(path(fork, "content")) == changed.contents[map]
    assert ana.move(fork)["version"] > fork["version"]


def test_new_games_get_the_maps_as_they_are_now(changed):
    ana = changed.ana
    new = ana.create(options={"map": "usa"})
    assert "tacoma" in [city["id"] for city in ana.get(path(new, "content"))["cities"]]
    gone = ana.send("/v1/games", ruleset="solus-grid", seats=[ME] * 3, options={"map": "germany"})
    assert refusal(gone) == (400, "invalid_request")
    assert [error["pointer"] for error in gone.json()["errors"]] == ["/options/map"]
    schema = ana.get("/v1/rulesets/solus-grid")["options"]["properties"]
    assert schema["map"]["enum"] == ["galaxy", "usa"]
    assert "kept_map" not in schema


def test_answers_and_lobby_rows_leave_the_map_out(changed):
    ana = changed.ana
    game = ana.create(options={"map": "usa"})
    (row,) = [row for row in ana.get("/v1/games")["items"] if row["id"] == game["id"]]
    shown = {"map": "usa", "regions": None, "deck": "base", "random_costs": True}
    assert game["options"] == row["options"] == ana.entries(game)[0]["events"][0]["options"] == shown


def test_a_version_1_game_whose_map_is_gone_is_unavailable_alone_and_says_why(changed):
    ana = changed.ana
    answer = ana.http.get(path(changed.old))
    assert refusal(answer) == (503, "unavailable")
    assert 'no map "germany"' in answer.json()["detail"]
    listed = [row["id"] for row in ana.get("/v1/games", player="me")["items"]]
    assert {changed.old["id"], changed.games["germany"]["id"]} <= set(listed)


def test_doctor_reports_that_game_and_no_other(changed):
    with chdir(changed.folder):
        result = turnbook("doctor", **changed.settings)
    (line,) = [line for line in result.stdout.splitlines() if "cannot be opened" in line]
    assert result.returncode == 1
    assert changed.old["id"] in line
    assert 'no map "germany"' in line

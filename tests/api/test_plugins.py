"""A ruleset from another package is served like ours. Once it is gone, only its own games suffer."""

import pytest
from openapi_spec_validator import validate

from tests.support.http import ME, OPEN, Person, path, refusal, table_of
from tests.support.operating import query, run
from tests.support.records import problems
from tests.support.server import Server, until

RANDOM = {"kind": "bot", "bot": "random"}


@pytest.fixture(scope="module")
def with_nim(stores):
    """What a server with the plug-in stored and served."""
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url}
    with Server(module="tests.support.with_plugin", **settings) as server:
        ana, ben = Person.sign_up(server, "Ana"), Person.sign_up(server, "Ben")
        finished = ana.play_on(ana.create(ME, RANDOM, ruleset="nim", rated=True, turn_seconds=600))
        return {
            "settings": settings,
            "people": (ana, ben),
            "finished": finished,
            "running": ana.create(ME, ME, ruleset="nim"),
            "private": ana.create(ME, OPEN, ruleset="nim", visibility="private"),
            "bots_turn": ana.create(RANDOM, ME, ruleset="nim", pace_ms=60_000),
            "grid": table_of(ana, ben, seed="dynamo"),
            "entries": ana.entries(finished),
            "audit": ana.get(path(finished, "audit")),
            "stats": ana.get(path(finished, "stats")),
            "rulesets": ana.get("/v1/rulesets")["items"],
            "rules": ana.http.get("/v1/rulesets/nim/rules").text,
            "openapi": ana.get("/openapi.json"),
            "log": server.log,
        }


@pytest.fixture(scope="module")
def without(with_nim):
    url = with_nim["settings"]["database_url"]
    query(url, "UPDATE outbox SET due_at = now() WHERE topic = 'bots'")
    server = Server(**with_nim["settings"]).start()
    yield server
    server.discard()


def test_a_game_with_eight_methods_is_played_narrated_and_audited(with_nim):
    assert with_nim["finished"]["status"] == "finished"
    assert with_nim["entries"][1]["events"][0]["text"] == "Stones taken."
    assert with_nim["audit"]["valid"]
    assert with_nim["stats"] == {"events": [{"event": "stones_taken", "count": len(with_nim["entries"]) - 1}]}
    assert "Whoever takes the last one wins." in with_nim["rules"]


def test_it_is_listed_after_ours_and_a_broken_one_is_only_reported(with_nim):
    ids = [each["id"] for each in with_nim["rulesets"]]
    assert ids == ["solus-grid", "power-grid", "solus-lost", "solar-175", "nim"]
    assert "The ruleset broken fails to load" in with_nim["log"]


def test_its_schemas_are_prefixed_and_clash_with_none_of_ours(with_nim):
    schemas = with_nim["openapi"]["components"]["schemas"]
    assert set(schemas["NimPlacing"]["properties"]) == {"stones", "to_move"}
    assert "tiebreak" in schemas["Placing"]["properties"]
    validate(with_nim["openapi"])


def test_without_its_ruleset_a_game_is_unavailable_and_says_why(with_nim, without):
    ana, ben = (each.at(without) for each in with_nim["people"])
    for response in (ben.http.get(path(with_nim["running"])), ana.send(path(with_nim["private"], "abandon"))):
        assert refusal(response) == (503, "unavailable")
        assert 'no ruleset "nim"' in response.json()["detail"]
    assert refusal(ben.http.get(path(with_nim["private"]))) == (404, "not_found")


def test_the_lists_the_profile_and_the_players_stream_go_on(with_nim, without):
    people, grid = [each.at(without) for each in with_nim["people"]], with_nim["grid"]
    ana, mover = people[0], people[grid["waiting_on"][0]]
    assert [game["id"] for game in ana.get("/v1/games")["items"]] == [grid["id"]]
    assert [game["id"] for game in mover.get("/v1/games", my_turn=True)["items"]] == [grid["id"]]
    assert ana.get("/v1/players/me")["ratings"] == []
    (record,) = ana.get("/v1/records")["items"]
    assert (record["game"], problems(record)) == (with_nim["finished"]["id"], [(1, "malformed_entry")])
    with mover.stream("/v1/players/me/stream") as frames:
        assert next(frames)[2]["game"] == grid["id"]


def test_its_due_work_backs_off_and_shows_in_the_metrics(with_nim, without):
    failing = "SELECT attempts, due_at - now() > '1 s' FROM outbox WHERE topic = 'bots'"
    until(lambda: (row := query(with_nim["settings"]["database_url"], failing)[0])[0] >= 2 and row[1])
    assert 'turnbook_failing_work{lane="bots"} 1.0' in Person(without).http.get("/metrics").text
    assert "Traceback" not in without.log


def test_doctor_fails_and_a_rebuild_names_the_games_and_does_the_rest(with_nim, without):
    url = with_nim["settings"]["database_url"]
    until(lambda: query(url, "SELECT 1 FROM outbox WHERE attempts > 0"))
    doctor = run("doctor", **with_nim["settings"])
    assert doctor.exit_code == 1
    assert "the ruleset nim is not installed" in doctor.stdout
    assert "Work on bots is failing" in doctor.stdout
    query(url, "DELETE FROM lobby WHERE ruleset <> 'nim'")
    rebuilt = run("projections", "rebuild", database_url=url)
    assert (rebuilt.exit_code, rebuilt.stderr.count("cannot be opened")) == (1, 4)
    assert len(Person(without).get("/v1/games")["items"]) == 1
    assert query(url, "SELECT count(*) FROM ratings WHERE ruleset = 'nim'") == [(2,)]

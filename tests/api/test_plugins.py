"""A ruleset from another package is served like ours. Once it is gone, only its own games suffer."""

import json

import pytest
from attrs import evolve, field, make_class
from openapi_spec_validator import validate

from infra.postgres.lobby import read_row
from projections.lobby import lobby_row
from tests.support.http import ME, OPEN, Person, path, refusal, table_of
from tests.support.operating import query, run
from tests.support.plugin.prizes import Prizes
from tests.support.records import problems
from tests.support.server import Server, until
from turnbook.codec import encode
from turnbook.log.position import Position
from turnbook.registry import Registry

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
            "grid": table_of(ana, ben, seed="dynamo"),
            "entries": ana.entries(finished),
            "audit": ana.get(path(finished, "audit")),
            "stats": ana.get(path(finished, "stats")),
            "rulesets": ana.get("/v1/rulesets")["items"],
            "narrowed": {
                id: ana.http.get("/openapi.json", params={"ruleset": id}) for id in ("nim", "lobby", "x")
            },
            "rules": ana.http.get("/v1/rulesets/nim/rules").text,
            "openapi": ana.get("/openapi.json"),
            "log": server.log,
            # Last, so that the server stops before the bot's move is due.
            "bots_turn": ana.create(RANDOM, ME, ruleset="nim", pace_ms=60_000),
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
    assert ids == ["solus-grid", "power-grid", "solus-lost", "solar-175", "lobby", "nim", "prizes", "raising"]
    assert with_nim["rulesets"][0]["name"] == "Solus Grid"
    assert "Weighed.weight is a float" in with_nim["log"]
    assert "leaving fails to load" in with_nim["log"]
    assert "The ruleset broken fails to load" in with_nim["log"]


def test_its_schemas_are_prefixed_and_clash_with_none_of_ours(with_nim):
    schemas = with_nim["openapi"]["components"]["schemas"]
    assert set(schemas["NimPlacing"]["properties"]) == {"stones", "to_move"}
    assert "tiebreak" in schemas["Placing"]["properties"]
    validate(with_nim["openapi"])


def test_the_document_can_be_narrowed_to_one_ruleset(with_nim):
    narrowed = with_nim["narrowed"]["nim"].json()
    validate(narrowed)
    assert {*narrowed["paths"]} == {each for each in with_nim["openapi"]["paths"] if "/campaigns" not in each}
    assert "NimTake" in narrowed["components"]["schemas"]
    assert not [
        name for name in narrowed["components"]["schemas"] if name.startswith(("Grid", "Solar", "Prizes"))
    ]
    assert refusal(with_nim["narrowed"]["x"]) == (404, "not_found")


def test_one_whose_schema_names_are_taken_is_left_out_of_the_whole_document(with_nim):
    games = with_nim["openapi"]["components"]["schemas"]["LobbyGame"]["discriminator"]["mapping"]
    assert {"nim", "prizes"} <= games.keys()
    assert "lobby" not in games
    assert "ruleset_not_described" in with_nim["log"]


@pytest.fixture(scope="module")
def running(stores):
    server = Server(
        module="tests.support.with_plugin", database_url=stores.new_database(), redis_url=stores.redis_url
    )
    yield server.start()
    server.discard()


def test_simultaneous_moves_stay_secret_until_all_are_in(running):
    ana, ben = Person.sign_up(running, "Ana"), Person.sign_up(running, "Ben")
    game = table_of(ana, ben, ruleset="prizes")
    prompt = ben.read(game)["you"]["prompt"]
    ana.command(game, {"type": "bid", "card": 4})
    seen = ben.entries(game)[-1]
    assert (seen["command"], seen["events"][0]["text"]) == ({"type": "secret"}, "Ana bids a card.")
    assert ben.read(game)["state"]["players"][0]["bid"] is None
    played = ben.post(path(game, "commands"), command={"type": "bid", "card": 2}, prompt=prompt)
    assert played["entry"]["events"][1]["text"] == "The bids are 4, 2. Ana wins the prize."


def test_rules_that_raise_fail_only_their_own_requests(running):
    ana = Person.sign_up(running, "Ana")
    game, take = ana.create(ME, ME, ruleset="raising"), {"type": "take", "stones": 1}
    assert ana.send(path(game, "commands"), command=take | {"stones": 2}, seat=0).status_code == 500
    assert ana.read(game)["version"] == 1
    ana.command(game, take, seat=0)
    ana.send(path(game, "commands"), command=take, seat=1)
    assert ana.http.get(path(game)).status_code == 500
    sound = ana.create(ME, ME, ruleset="nim")
    for asked in ({}, {"my_turn": True}, {"sort": "interest"}):
        assert sound["id"] in [each["id"] for each in ana.get("/v1/games", **asked)["items"]]
    with ana.stream("/v1/players/me/stream") as frames:
        assert next(data for _, _, data in frames if data.get("game") == sound["id"])
    with ana.stream("/v1/tv/stream") as frames:
        assert next(data for event, _, data in frames if event == "game")["id"] != game["id"]


@pytest.mark.parametrize(("stones", "told"), [(20, "`standings` must return"), (30, "ZeroDivisionError")])
def test_a_move_whose_lobby_row_would_be_wrong_is_not_stored(running, stones, told):
    ana = Person.sign_up(running, "Ana")
    game = ana.create(ME, ME, ruleset="raising", options={"stones": stones})
    refused = ana.send(path(game, "commands"), command={"type": "take", "stones": 1}, seat=0)
    assert refusal(refused) == (503, "unavailable")
    assert told in refused.json()["detail"]
    assert [each["version"] for each in ana.get("/v1/games", sort="interest", player="me")["items"]] == [1]
    ana.post(path(game, "abandon"))


def test_an_export_passes_over_a_game_whose_rules_raise(running):
    ana = Person.sign_up(running, "Ana")
    sound, _ = (ana.move(ana.create(ME, ME, ruleset=id, options={"stones": 1})) for id in ("nim", "raising"))
    lines = ana.http.get("/v1/exports/events", params={"player": "me"}).text.splitlines()
    assert [json.loads(line)["game"] for line in lines] == [sound["id"]]


def test_the_tv_passes_over_a_game_that_fails_once_it_is_on(running):
    ana = Person.sign_up(running, "Ana")
    faulty = ana.create(ME, ME, ruleset="raising", options={"stones": 40})
    with ana.stream("/v1/tv/stream", ruleset="raising") as frames:
        assert next(data for event, _, data in frames if event == "featured")["id"] == faulty["id"]
        sound = ana.create(ME, ME, ruleset="raising", options={"stones": 50})
        assert next(data for event, _, data in frames if event == "featured" and data["id"] == sound["id"])
    for game in (faulty, sound):
        ana.post(path(game, "abandon"))


def test_a_lobby_row_is_read_although_its_plug_in_has_changed_its_options():
    first = Position.seeded(Prizes(), Prizes.shapes.options(), [None, None], "seed")
    options = make_class("Options", {"suits": field(type=int)})
    changed = type("Changed", (Prizes,), {"shapes": evolve(Prizes.shapes, options=options)})
    row = read_row(encode(lobby_row(first.step(), "")), Registry({"prizes": changed}))
    assert row.summary.options == {"cards": 5}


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
    until(lambda: query(url, "SELECT 1 FROM outbox WHERE attempts > 0 AND topic = 'bots'"))
    doctor = run("doctor", **with_nim["settings"])
    assert doctor.exit_code == 1
    assert "the ruleset nim is not installed" in doctor.stdout
    assert "Work on bots is failing" in doctor.stdout
    query(url, "DELETE FROM lobby WHERE ruleset <> 'nim'")
    rebuilt = run("projections", "rebuild", database_url=url)
    assert (rebuilt.exit_code, rebuilt.stderr.count("cannot be opened")) == (1, 4)
    assert len(Person(without).get("/v1/games")["items"]) == 1
    assert query(url, "SELECT count(*) FROM ratings WHERE ruleset = 'nim'") == [(2,)]

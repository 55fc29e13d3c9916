"""Bans and hiding, from the command line, beside a running server."""

import json
from uuid import uuid4

import pytest

from tests.support.http import BOT, ME, OPEN, Person, path, refusal
from tests.support.server import turnbook, until


@pytest.fixture
def operate(server):
    def run(*arguments, code=0):
        done = turnbook(*arguments, database_url=server.settings["database_url"])
        assert done.returncode == code, done.stderr
        assert code or not done.stderr
        return done.stdout + done.stderr

    return run


def listed(person, **query):
    return [game["id"] for game in person.get("/v1/games", **query)["items"]]


def test_a_banned_player_is_shut_out_until_the_ban_is_lifted(operate, ana, anyone):
    game = ana.create()
    record = ana.get(path(game, "record"))
    with ana.stream(game) as frames:
        assert next(frames)[0] == "game"
        assert "hidden: 1" in operate("ban", ana.id, "--with-games")
        assert list(frames) == []
    assert refusal(ana.http.get("/v1/players/me")) == (403, "banned")
    assert refusal(anyone.http.get(path(game))) == (404, "not_found")
    assert f"{ana.id} Ana" in operate("ban")

    operate("ban", ana.id, "--with-games", "--lift")
    assert ana.get(path(game, "record")) == record
    assert listed(anyone, host=ana.id) == [game["id"]]


def test_a_hidden_game_is_gone_for_all_but_its_players(operate, ana, ben, anyone):
    game = ana.create(ME, ME, ME)
    with anyone.stream(game) as frames:
        assert next(frames)[0] == "game"
        operate("hide", "game", game["id"])
        assert list(frames) == []
    for stranger in (ben, anyone):
        for route in ((), ("entries",), ("stream",), ("stats",), ("content",)):
            response = stranger.http.get(path(game, *route), params={"watch": game["watch_key"]})
            assert refusal(response) == (404, "not_found")
        assert game["id"] not in listed(stranger) + listed(stranger, host=ana.id)
    assert ana.move(game)["version"] == game["version"] + 1
    assert listed(ana, host="me") == [game["id"]]
    assert f"game {game['id']}" in operate("hide", "list")

    operate("hide", "game", game["id"], "--lift")
    assert anyone.read(game)["version"] == game["version"] + 1


def test_a_hidden_game_stays_out_of_the_export_even_after_a_rebuild(operate, ana, anyone):
    game = ana.finished_game()
    before = anyone.get("/v1/records")
    assert game["id"] in [record["game"] for record in before["items"]]
    operate("hide", "game", game["id"])
    operate("projections", "rebuild")
    after = anyone.get("/v1/records")
    assert game["id"] not in [record["game"] for record in after["items"]]
    assert refusal(anyone.http.get(path(game, "record"))) == (404, "not_found")


def test_a_campaign_can_be_hidden_too(operate, ana, anyone):
    campaign = ana.post(
        "/v1/campaigns", ruleset="solar-175", name="Saga", seats=[ME, ME], visibility="public"
    )
    where = f"/v1/campaigns/{campaign['id']}"
    assert anyone.get(where)["name"] == "Saga"
    operate("hide", "game", campaign["id"])
    assert refusal(anyone.http.get(where)) == (404, "not_found")
    assert ana.get(where)["name"] == "Saga"


def test_a_hidden_name_shows_nowhere_but_in_the_record(operate, server, ana, anyone):
    rude = Person.sign_up(server, 'Big "Grobian" é')
    game = ana.create(OPEN, BOT, BOT, tags=["GROBIAN cup", "Grobians"])
    rude.post(path(game, "join"))
    rude.post(path(game, "resign"))
    ana.await_game(game, lambda now: now["status"] == "finished", 200)
    record = anyone.get(path(game, "record"))
    routes = [f"/v1/players/{rude.id}", f"/v1/games?host={ana.id}", path(game), path(game, "entries")]
    routes += [path(game, "stream?after=0"), path(game, "stats?format=csv"), path(game) + "?at=2"]
    assert all("Grobian" in anyone.http.get(route).text for route in routes)

    operate("hide", "name", "grobian")
    until(lambda: anyone.get(routes[0])["name"] == 'Big "***" é', what="the mask")
    for route in routes:
        assert "grobian" not in anyone.http.get(route).text.lower().replace("grobians", ""), route
    assert anyone.read(game)["tags"] == ["*** cup", "Grobians"]
    assert 'Big \\"***\\" \\u00e9 takes seat 0.' in json.dumps(anyone.entries(game))
    assert anyone.get(path(game, "record")) == record
    assert anyone.get(path(game, "audit"))["problems"] == []

    operate("hide", "name", "GROBIAN", "--lift")
    until(lambda: "Grobian" in anyone.get(routes[0])["name"], what="the name")


def test_mistakes_are_named(operate):
    assert "There is no player" in operate("ban", uuid4(), code=1)
    assert "There is no game or campaign" in operate("hide", "game", uuid4(), code=1)
    assert "is not hidden" in operate("hide", "name", "Nobody", "--lift", code=1)
    assert "1 to 60 characters" in operate("hide", "name", " ", code=2)

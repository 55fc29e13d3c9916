"""A campaign's game is served like any other: at once, in secret, with undo, clocks, advice and stats."""

import json

from tests.support.campaigns import DIRECTOR, at, found, order
from tests.support.http import ME, OPEN, at_once, ok, path, refusal

MOVE = {"type": "assign", "placements": [{"worker": "permanent_pilot", "job": "move"}]}


def game_of(host, *others, **settings):
    campaign = found(host, ME, *[OPEN] * len(others), seed="games")
    for person in others:
        ok(order(person, campaign, "join"))
    return host.post(at(campaign, "games"), options={"first_player": 0}, **settings)


def test_assignments_sent_at_the_same_moment_through_two_processes_all_land(ana, ben, cho, twin):
    game, people = game_of(ana, ben, cho), [ana, ben.at(twin), cho.at(twin)]
    prompts = [person.read(game)["you"]["prompt"] for person in people]
    sent = at_once(
        *(lambda p=p, at=at: p.command(game, MOVE, prompt=at) for p, at in zip(people, prompts, strict=True))
    )
    assert sorted(each["entry"]["version"] for each in sent) == [2, 3, 4]
    assert (ana.read(game)["state"]["phase"], ana.read(game)["waiting_on"]) == ("action", [0])


def test_a_move_can_be_previewed_and_undone_but_not_past_a_draw(ana, ben):
    game = game_of(ana, ben)
    ana.command(game, MOVE)
    ben.command(game, {"type": "assign"})
    ana.command(game, {"type": "take_job", "job": "move"})
    flight = {"type": "move", "ship": "xerxes", "to": "eros"}
    assert ana.post(path(game, "preview"), command=flight)["ore"] == 1
    assert ana.post(path(game, "undo"))["game"]["you"]["offers"][0]["type"] == "take_job"
    ana.command(game, {"type": "take_job", "job": "move"})
    assert ana.command(game, flight)["game"]["state"]["round"] == 2
    assert refusal(ana.send(path(game, "undo"))) == (409, "undo_needs_consent")


def test_a_ballot_cast_on_advice_is_secret_from_everyone_else(ana, ben, anyone):
    game = game_of(ana, ben)
    while not game["state"]["ballots"]:
        voter = (ana, ben)[game["waiting_on"][0]]
        played = voter.command(game, voter.get(path(game, "advice"))["command"])
        game, own = played["game"], played["entry"]
    assert own["command"]["party"] in json.dumps(own["events"])
    for other in (anyone, ben if voter is ana else ana):
        (seen,) = other.entries(game, after=own["version"] - 1, states=True)
        (cast,) = (event for event in seen["events"] if event["type"] == "ballot_cast")
        assert (seen["command"], cast["ballot"]) == ({"type": "secret"}, None)
        assert cast["text"].endswith("casts a secret ballot.")
        assert seen["state"]["corporations"][own["seat"]]["ballots"] == [None]
    assert ana.http.get(path(game, "stats"), params={"format": "csv"}).text.startswith(
        "\ufeffround,seat,seat_name,score"
    )


def test_the_clock_plays_for_a_seat_that_does_not_answer(ana):
    game = ana.post(at(found(ana, ME, DIRECTOR), "games"), turn_seconds=1, pace_ms=60_000)
    ana.await_game(game, lambda now: 0 not in now["waiting_on"])
    assert [e["command"]["type"] for e in ana.entries(game) if e["by"] == "clock"][:1] == ["assign"]
    ana.post(path(game, "abandon"))

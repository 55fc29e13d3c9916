"""Chances, analysis, interest and the TV."""

import json
import signal
from itertools import pairwise

import pytest

from tests.support.http import ME, OPEN, Person, path, refusal, table_of
from tests.support.operating import query, refused, run
from tests.support.rulesets import RULESETS
from tests.support.server import Server, until
from turnbook.analysis import analyse
from turnbook.codec import dump
from turnbook.records.file import read_any_record


def analysis_of(person, game):
    answers = []

    def done():
        answers.append(person.http.get(path(game, "analysis")))
        return answers[-1].status_code != 202

    until(done, 200)
    assert answers[-1].status_code == 200
    return answers[-1].json(), [each.json()["progress"] for each in answers[:-1]]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_game_has_chances_progress_and_standings(ana, anyone, ruleset):
    seats = max(RULESETS[ruleset].min_seats, min(2, RULESETS[ruleset].max_seats))
    game = ana.move(ana.create(*[ME] * seats, ruleset=ruleset))
    chances = anyone.get(path(game, "chances"))
    assert chances == ana.get(path(game, "chances"))
    assert (chances["version"], len(chances["chances"])) == (game["version"], seats)
    assert seats == 1 or sum(chances["chances"]) == 1000
    (row,) = anyone.get("/v1/games", host=ana.id)["items"]
    assert (len(row["standings"]), 0 <= row["progress"] < 200) == (seats, True)


def test_a_game_that_has_not_started_has_no_chances_and_a_running_one_no_analysis(ana):
    assert refusal(ana.http.get(path(ana.create(ME, OPEN), "chances"))) == (409, "game_not_started")
    running = ana.create()
    for rest in ("analysis", "advice?at=1"):
        assert refusal(ana.http.get(path(running, rest))) == (409, "game_not_finished")


def test_a_finished_game_shows_anyone_any_seats_offers_and_advice(anyone, finished):
    seat = anyone.read(finished, at=20)["waiting_on"][0]
    seen, advice = anyone.read(finished, at=20, seat=seat), anyone.get(path(finished, "advice"), at=20)
    assert (seen["you"]["seat"], seen["you"]["seats"], advice["seat"]) == (seat, [], seat)
    assert advice["command"]["type"] in [each["type"] for each in seen["you"]["offers"]]
    assert refusal(anyone.http.get(path(finished, "advice"), params={"at": 20, "seat": 9})) == (
        422,
        "unknown_seat",
    )
    priced = anyone.http.post(
        path(finished, "preview"), params={"at": 20}, json={"command": advice["command"]}
    )
    assert "cost" in priced.json()
    assert (finished["progress"], len(finished["standings"])) == (1000, 3)


def conceded(ana, ben, moves, **settings):
    game = table_of(ana, ben, **settings)
    while game["version"] < moves:
        game = (ana, ben)[game["waiting_on"][0]].move(game)
    ben.post(path(game, "resign"))
    return ana.post(path(game, "claim"))["game"]


def test_the_servers_analysis_is_the_librarys_and_is_made_once(ana, ben, anyone, twin):
    game = conceded(ana, ben, 16)
    made, progress = analysis_of(anyone, game)
    assert (progress[0], progress) == (0, sorted(progress))
    record = read_any_record(json.dumps(ana.get(path(game, "record"))).encode())
    assert made == dump(analyse(record))
    assert made["points"][-1] == {"version": game["version"], "chances": [1000, 0]}
    assert analysis_of(ben.at(twin), game) == (made, [])


@pytest.mark.long
def test_an_analysis_goes_on_after_a_crash_and_each_owner_has_a_limit(own_server):
    with own_server(max_analyses=1) as server:
        ana, ben = Person.sign_up(server), Person.sign_up(server)
        game, other = conceded(ana, ben, 70), conceded(ana, ben, 3)
        assert ana.http.get(path(game, "analysis")).status_code == 202
        assert refusal(ana.http.get(path(other, "analysis"))) == (429, "rate_limited")
        assert ben.http.get(path(other, "analysis")).status_code == 202
        until(lambda: ana.get(path(game, "analysis")).get("progress") != 0, 100)
        server.restart(signal.SIGKILL)
        done = "SELECT 1 FROM analyses WHERE game_id = %s AND result IS NOT NULL"
        until(lambda: query(server.settings["database_url"], done, game["id"]), 200)
        points = analysis_of(ana.at(server), game)[0]["points"]
        assert [each["version"] for each in points] == list(range(2, game["version"] + 1))


def test_interest_puts_late_and_watched_games_first_and_pages_without_loss(ana, anyone):
    waiting, fresh, late, watched = ana.create(ME, OPEN), ana.create(), ana.create(), ana.create()
    ana.play_on(late, lambda now: now["progress"] > 100)

    def ranked(**more):
        page = anyone.get("/v1/games", host=ana.id, sort="interest", **more)
        return [each["id"] for each in page["items"]] + (
            ranked(limit=1, cursor=page["next"]) if page["next"] else []
        )

    assert ranked() == ranked(limit=1)
    assert (ranked()[0], ranked()[-1], len(ranked())) == (late["id"], waiting["id"], 4)
    with anyone.stream(fresh):
        until(lambda: ranked().index(fresh["id"]) < ranked().index(watched["id"]))


@pytest.mark.long
def test_the_tv_follows_one_game_and_then_the_next(own_server):
    with own_server() as server:
        ana, ben = Person.sign_up(server), Person.sign_up(server)
        with ana.stream("/v1/tv/stream", ruleset="solus-grid") as frames:

            def next_of(wanted):
                return next(data for event, _, data in frames if event == wanted)

            ana.create(visibility="unlisted")
            ana.create(ruleset="power-grid")
            first = table_of(ana, ben)
            assert next_of("featured")["id"] == first["id"]
            assert next_of("game")["you"] is None
            assert next_of("chances")["version"] == first["version"]
            second = ana.create(advice=False)
            ben.post(path(first, "resign"))
            ana.post(path(first, "claim"))
            seen = []
            while (frame := next(frames))[0] != "featured":
                seen.append(frame)
            assert frame[2]["id"] == second["id"]
            assert "end" not in [event for event, _, _ in seen]
            assert [data["chances"] for event, _, data in seen if event == "chances"][-1] == [1000, 0]
            assert next(frames)[0] == "game"
            ana.move(second)
            assert [next(frames)[0] for _ in range(2)] == ["entry", "game"]


@pytest.mark.long
def test_two_processes_keep_one_table_of_bots_playing(own_server):
    with (
        own_server(tv_table="solus-lost careful", tv_pace_ms=20) as server,
        Server(**server.settings | {"port": 0}) as other,
        Person(other).stream("/v1/tv/stream") as frames,
    ):
        assert next(frames)[2]["tags"] == ["tv"]
        games = until(lambda: (items := Person(server).get("/v1/games")["items"])[2:] and items, 200)
        assert all(newer["created_at"] >= older["updated_at"] for newer, older in pairwise(games))
        assert {each["status"] for each in games[1:]} == {"finished"}


@pytest.mark.long
def test_the_table_of_bots_pauses_when_it_has_used_its_storage(own_server):
    with own_server(tv_table="solus-lost careful", tv_pace_ms=0, daily_storage_mb=1) as server:
        until(lambda: "tv_table_paused" in server.log, 200)
        assert "have used today's 1 MB" in server.log


@pytest.mark.parametrize("table", ["chess rookie rookie", "solus-grid steady", "solus-grid steady nobody"])
def test_a_table_that_cannot_be_played_is_refused_at_the_start(server, table):
    settings = {name: server.settings[name] for name in ("database_url", "redis_url")}
    assert "TURNBOOK_TV_TABLE" in refused(run("serve", tv_table=table, port=0, **settings))


def test_a_delayed_game_is_ranked_by_what_spectators_get(server, ana, anyone):
    def ranked(**asked):
        return anyone.get("/v1/games", sort="interest", host=ana.id, **asked)

    bots = [{"kind": "bot", "bot": "steady"}] * 2
    idle = ana.create(ME, *bots, watch_delay_seconds=1, pace_ms=60_000)
    ana.post(path(idle, "proposals"), type="pause")
    hidden = ana.create(ME, *bots, watch_delay_seconds=3600, pace_ms=60_000)
    moving = ana.create(*bots, pace_ms=60_000)
    until(lambda: [row["id"] for row in ranked()["items"]] == [hidden["id"], moving["id"], idle["id"]])
    before = ranked(limit=1)["next"].split("_")[0]
    ana.post(path(hidden, "resign"))
    assert ranked(limit=1)["next"].split("_")[0] == before


def test_an_analysis_that_keeps_failing_ends_in_a_refusal_until_the_bot_is_newer(own_server):
    with own_server() as server:
        ana, url = Person.sign_up(server), server.settings["database_url"]
        game = conceded(ana, Person.sign_up(server, "Ben"), 0)
        analysis, _ = analysis_of(ana, game)
        query(url, "UPDATE analyses SET result = NULL, findings = 'damaged', failures = 2")
        query(url, f"SELECT mark_work('{game['id']}', 'analyses', '{ana.id}', now(), true)")
        until(lambda: ana.http.get(path(game, "analysis")).status_code != 202)
        assert refusal(ana.http.get(path(game, "analysis"))) == (422, "no_analysis")
        query(url, "UPDATE analyses SET analyst = 'mastermind 0'")
        assert analysis_of(ana, game)[0] == analysis
        assert "WorkFailed" in server.take_errors()[0]

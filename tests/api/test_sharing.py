"""Limits on what one caller may take, and the minimal reply."""

import json

import pytest

from tests.support.http import ME, OPEN_3, Person, arranged, at_once, ok, path, refusal, table_of
from tests.support.operating import query, run, tamper
from tests.support.server import PATIENT, Server


def test_a_minimal_reply_has_what_the_full_one_would(ana, ben):
    game = table_of(ana, ben, ben, options={"arranged": arranged(3)})
    headers = {"Prefer": "wait=5, return=minimal", "Idempotency-Key": "brief"}
    body = {"command": OPEN_3, "prompt": game["you"]["prompt"]}
    response = ana.http.post(path(game, "commands"), json=body, headers=headers)
    now = ana.read(game)
    assert response.headers["preference-applied"] == "return=minimal"
    assert ok(response) == {name: now[name] for name in ("version", "hash", "status", "waiting_on")} | {
        "seat": 0,
        "prompt": now["you"]["prompt"],
    }
    again = ana.http.post(
        path(game, "commands"), json=body, headers=headers | {"Prefer": "return=representation"}
    )
    assert ("preference-applied" in again.headers, ok(again)["game"]) == (False, now)


def test_a_route_answers_alike_with_a_trailing_slash_and_to_other_origins(ana):
    origin = {"Origin": "https://app.example"}
    answers = [ana.http.get(where, headers=origin) for where in ("/v1/players/me", "/v1/players/me/")]
    assert ok(answers[0]) == ok(answers[1])
    for answer in (*answers, ana.http.get("/v1/games/none", headers=origin)):
        assert answer.headers.get_list("access-control-allow-origin") == ["*"]


@pytest.fixture(scope="module")
def tight(stores):
    limits = {"max_tokens": 5, "daily_storage_mb": 1, "max_record_entries": 4}
    with Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, **limits, **PATIENT
    ) as server:
        yield server


def test_racing_requests_cannot_pass_the_limit_on_tokens(tight):
    ana = Person.sign_up(tight)
    answers = at_once(*(lambda: ana.at(tight).send("/v1/tokens", scope="read") for _ in range(12)))
    assert sorted(answer.status_code for answer in answers) == [201] * 4 + [413] * 8


def test_one_players_new_games_have_a_daily_allowance(tight):
    ana, ben = Person.sign_up(tight), Person.sign_up(tight)
    game = ana.create()
    for _ in range(3):
        ana.post(path(game, "fork"), seats=[ME] * 3)
    for refused in (
        ana.send(path(game, "fork"), seats=[ME] * 3),
        ana.send("/v1/games", ruleset="solus-lost", seats=[ME]),
    ):
        assert refusal(refused) == (429, "rate_limited")
        assert 0 < int(refused.headers["retry-after"]) <= 86_400
    assert ana.move(game)["version"] == 2
    assert ben.create()
    query(tight.settings["database_url"], "UPDATE storage_used SET day = day - 1")
    assert ana.create()


def test_the_save_of_an_import_that_just_fitted_can_be_imported(tight):
    ana = Person.sign_up(tight)
    game = ana.create()
    for _ in range(3):
        ana.move(game)
    copy = ana.move(ana.load(ana.get(path(game, "record"))))
    assert ana.load(ana.get(path(copy, "record")))["version"] == 7
    ana.move(game)
    assert refusal(ana.http.post("/v1/games/import", json=ana.get(path(game, "record")))) == (
        413,
        "too_large",
    )


def test_a_kept_verdict_does_not_hide_a_later_change_to_the_log(tight):
    ana = Person.sign_up(tight)
    game = ana.move(ana.create())
    assert ana.get(path(game, "audit"))["valid"]
    tamper(
        tight.settings["database_url"],
        "UPDATE entries SET hash = repeat('0', 64) WHERE game_id = %s AND version = 1",
        game["id"],
    )
    assert not ana.get(path(game, "audit"))["valid"]


def test_a_record_with_countless_keys_is_refused_unparsed(ana):
    keys = ",".join(f'"{number}":0' for number in range(200_000))
    response = ana.http.post("/v1/games/import", content=f"{{{keys}, not JSON}}")
    assert refusal(response) == (413, "too_large")


def test_loading_a_file_with_no_end_is_refused(ana):
    played = run("play", "--load", "/dev/zero", "--url", ana.server.url, "--token", ana.token)
    assert (played.exit_code, "no saved game" in played.stderr) == (2, True)


def test_one_callers_pile_of_hints_leaves_anothers_answered(ana, ben):
    theirs, mine = (person.create(seed="hints") for person in (ana, ben))
    piled = [lambda: ana.at(ana.server).http.get(path(theirs, "advice")).status_code for _ in range(70)]
    *statuses, hint = at_once(*piled, lambda: ben.get(path(mine, "advice")))
    assert (set(statuses) <= {200, 503}, "command" in hint) == (True, True)


def test_a_kept_replay_is_the_same_for_equal_readers_and_differs_for_others(finished, anyone):
    plain = anyone.http.get(path(finished, "entries"))
    assert anyone.http.get(path(finished, "entries")).content == plain.content
    assert (
        anyone.http.get(
            path(finished, "entries"), headers={"If-None-Match": plain.headers["etag"]}
        ).status_code
        == 304
    )
    assert 'chance_seed":null' in plain.text
    revealed = anyone.get(path(finished, "entries"), reveal=True, states=True)["items"]
    assert (revealed[0]["events"][0]["seed"], len(revealed)) == (
        "finished",
        len(json.loads(plain.text)["items"]),
    )
    assert "state" in revealed[-1]

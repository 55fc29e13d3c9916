"""Pausing, abandoning, replacing, returning and claiming, over HTTP."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.campaigns import DIRECTOR, at, between_games, found, order, rush
from tests.support.http import BOT, ME, OPEN, OPEN_3, PASS, Person, arranged, ok, path, refusal, table_of
from tests.support.operating import query
from tests.support.server import Server, turnbook, until
from tests.support.tournaments import create as create_tournament
from tests.support.tournaments import own_game

ARRANGED = {"arranged": arranged(3)}


@pytest.fixture(scope="module")
def impatient(stores):
    """A server on which one second is a long time."""
    with Server(database_url=stores.new_database(), redis_url=stores.redis_url, idle_seconds=1) as server:
        yield [Person.sign_up(server, name) for name in ("Ana", "Ben", "Cho")]


def agreed(game, type, proposer, *others, **fields):
    played = proposer.post(path(game, "proposals"), type=type, **fields)
    for person in others:
        played = person.post(path(game, "proposals/answer"), id=played["game"]["proposal"]["id"], accept=True)
    return played["game"]


def deadline(game):
    return datetime.fromisoformat(game["live"]["deadlines"][0]["at"])


def test_a_pause_needs_everyone_stops_the_clock_and_is_ended_by_anyone(ana, ben, cho, anyone):
    game = table_of(ana, ben, cho, options=ARRANGED, turn_seconds=600)
    with cho.stream("/v1/players/me/stream") as notices:
        asked = ben.send(path(game, "proposals"), "key", type="pause")
        notice = next(data for event, _, data in notices if event == "proposal")
    id = asked.json()["entry"]["version"]
    assert (asked.status_code, asked.json()["game"]["proposal"]["waiting_on"]) == (202, [0, 2])
    assert (notice["id"], notice["type"], notice["seat"]) == (id, "pause", 2)
    assert refusal(cho.send(path(game, "proposals"), type="abandon")) == (409, "proposal_pending")
    assert refusal(ana.send(path(game, "resume"))) == (409, "not_paused")
    assert not ana.post(path(game, "proposals/answer"), id=id, accept=True)["game"]["paused"]
    paused = cho.post(path(game, "proposals/answer"), id=id, accept=True)["game"]
    assert ben.send(path(game, "proposals"), "key", type="pause").status_code == 202

    assert (paused["status"], paused["paused"], paused["waiting_on"]) == ("playing", True, [])
    assert (paused["live"]["deadlines"], ana.read(game)["you"]["offers"]) == ([], [])
    assert ana.get("/v1/games", my_turn=True)["items"] == []
    assert refusal(ana.send(path(game, "commands"), command=OPEN_3)) == (409, "game_paused")
    assert refusal(Person.sign_up(ana.server).send(path(game, "resume"))) == (403, "forbidden")
    resumed = ben.post(path(game, "resume"))["game"]
    pause = datetime.fromisoformat(resumed["updated_at"]) - datetime.fromisoformat(paused["updated_at"])
    assert deadline(resumed) >= deadline(game) + pause
    ana.command(game, OPEN_3)
    assert anyone.read(game)["waiting_on"] == [1]


def test_a_lone_player_pauses_or_abandons_at_once_but_not_in_a_rated_game(ana):
    game, rated = ana.create(ME, BOT), ana.create(ME, BOT, rated=True, turn_seconds=600)
    for type in ("pause", "abandon"):
        assert ana.send(path(game, "proposals"), type=type).status_code == 200
        assert refusal(ana.send(path(rated, "proposals"), type=type)) == (409, "rated_game")
    assert ana.read(game)["status"] == "abandoned"
    assert ana.get(path(game, "audit"))["valid"]


def test_an_absent_friend_is_replaced_counts_as_a_person_and_returns(impatient):
    ana, ben, _ = impatient
    game = ana.create(ME, OPEN, BOT, options=ARRANGED, pace_ms=60_000)
    ben.post(path(game, "join"))
    ana.command(game, OPEN_3)
    time.sleep(1)
    replaced = ana.send(path(game, "proposals"), type="replace", seat=1)
    seat = replaced.json()["game"]["seats"][1]
    assert (replaced.status_code, seat["resigned"], seat["can_return"]) == (200, True, True)
    assert refusal(ana.http.get(path(game, "record"))) == (403, "forbidden")
    assert refusal(ana.send(path(game, "fork"), seats=[ME] * 3)) == (403, "forbidden")

    ok(ana.http.put(path(game, "pace"), json={"pace_ms": 0}))
    floor = replaced.json()["entry"]["version"]
    ana.await_game(game, lambda now: now["waiting_on"] == [0])
    request = ana.post(path(game, "undo"), to=floor, ask=True)["game"]["undo_request"]
    assert request["waiting_on"] == [1]
    assert ben.post(path(game, "undo/answer"), id=request["id"], accept=False)["game"]["undo_request"] is None

    assert refusal(ana.send(path(game, "return"))) == (409, "cannot_return")
    back = ben.post(path(game, "return"))["game"]
    assert (back["you"]["seat"], back["seats"][1]["resigned"], back["seats"][1]["bot"]) == (1, False, None)
    ben.post(path(game, "resign"))
    assert refusal(ben.send(path(game, "return"))) == (409, "cannot_return")
    assert ana.get(path(game, "audit"))["valid"]


def test_an_absent_friend_no_longer_freezes_a_campaign(impatient):
    ana, ben, _ = impatient
    campaign = found(ana, ME, OPEN)
    ok(order(ben, campaign, "join"))
    game = ana.post(at(campaign, "games"), pace_ms=60_000, title="First", advice=False)
    while 1 not in game["waiting_on"]:
        game = ana.move(game)
    time.sleep(1)
    agreed(game, "replace", ana, seat=1)
    assert refusal(ana.send(path(game, "claim"))) == (409, "cannot_claim")
    assert agreed(game, "abandon", ana)["title"] == "First"
    between_games(ana, campaign)
    ok(order(ana, campaign, "abandon"))
    assert ana.get(at(campaign, "audit"))["valid"]


def test_an_absent_host_no_longer_freezes_a_campaign(impatient):
    ana, ben, cho = impatient
    campaign = found(ana, ME, OPEN, OPEN)
    for person in (ben, cho):
        ok(order(person, campaign, "join"))
    proposals, answers = at(campaign, "proposals"), at(campaign, "proposals/answer")
    cho.post(answers, id=ben.post(proposals, type="abandon")["entry"]["version"], accept=False)
    assert refusal(ben.send(proposals, type="abandon")) == (409, "already_refused")
    assert refusal(ben.send(proposals, type="pause")) == (422, "invalid_proposal")
    time.sleep(1)
    assert refusal(ben.send(proposals, type="replace", seat=2)) == (409, "seat_not_idle")
    asked = ben.send(proposals, type="replace", seat=0)
    assert (asked.status_code, asked.json()["campaign"]["proposal"]["waiting_on"]) == (202, [2])
    assert cho.post(answers, id=asked.json()["entry"]["version"], accept=True)["campaign"]["host"] == ben.id

    game = ben.post(at(campaign, "games"), pace_ms=60_000)
    assert (game["host"], game["seats"][0]["bot"]) == (ben.id, "director")
    assert refusal(ana.send(at(campaign, "return"))) == (409, "game_in_progress")
    agreed(game, "abandon", ben, cho)
    assert ana.post(at(campaign, "return"))["campaign"]["host"] == ana.id
    id = cho.post(proposals, type="abandon")["entry"]["version"]
    ana.post(answers, id=id, accept=True)
    assert ben.post(answers, id=id, accept=True)["campaign"]["status"] == "abandoned"
    assert ana.get(at(campaign, "audit"))["valid"]


def test_a_player_who_holds_up_a_campaign_cannot_replace_its_host(impatient):
    ana, ben, _ = impatient
    campaign = found(ana, ME, OPEN, seed="ben wins")
    ok(order(ben, campaign, "join"))
    rush(ana.post(at(campaign, "games"), options={"first_player": 1}), ana, ben)
    assert between_games(ana, campaign)["waiting_on"] == [1]
    time.sleep(1)
    assert refusal(ben.send(at(campaign, "proposals"), type="replace", seat=0)) == (409, "seat_not_idle")
    assert ana.post(at(campaign, "proposals"), type="replace", seat=1)["campaign"]["seats"][1]["bot"]


def test_a_player_who_never_answers_cannot_block_the_end_of_a_campaign(impatient):
    ana, ben, cho = impatient
    # The host has no seat, and so cannot be replaced.
    campaign = found(ana, OPEN, OPEN)
    for person in (ben, cho):
        ok(order(person, campaign, "join"))
    proposals = at(campaign, "proposals")
    assert refusal(ben.send(proposals, type="replace", seat=1)) == (409, "seat_not_idle")
    assert ben.send(proposals, type="abandon").status_code == 202
    time.sleep(1)
    assert ben.post(proposals, type="replace", seat=1)["campaign"]["seats"][1]["bot"]
    assert ben.post(proposals, type="abandon")["campaign"]["status"] == "abandoned"
    assert ben.get(at(campaign, "audit"))["valid"]


def test_a_deleted_players_seat_no_longer_waits_for_their_return(impatient):
    ana = impatient[0]
    gone = Person.sign_up(ana.server, "Dev")
    game = table_of(ana, gone, ana, options=ARRANGED, pace_ms=60_000)
    ana.command(game, OPEN_3)
    time.sleep(1)
    assert agreed(game, "replace", ana, seat=1)["seats"][1]["can_return"]
    ok(gone.http.delete("/v1/players/me"))
    ana.await_game(game, lambda now: "can_return" not in now["seats"][1])
    assert ana.get(path(game, "audit"))["valid"]


def test_a_campaigns_next_game_does_not_wait_for_a_deleted_player(ana, ben):
    campaign = found(ana, ME, OPEN)
    ok(order(ben, campaign, "join"))
    ok(ben.http.delete("/v1/players/me"))
    game = ana.post(at(campaign, "games"), pace_ms=60_000)
    assert [seat["resigned"] for seat in game["seats"]] == [False, True]


def test_a_deleted_host_resigns_their_own_tournaments_game_against_a_bot(ana, anyone):
    game = own_game(ana, create_tournament(ana, ana, "steady", rounds=1, pace_ms=60_000))
    ok(ana.http.delete("/v1/players/me"))
    anyone.await_game(game, lambda now: any(seat["resigned"] for seat in now["seats"]))


@pytest.mark.long
def test_a_long_outage_is_not_idle_time(own_server):
    with own_server(idle_seconds=1) as server:
        ana, ben = Person.sign_up(server), Person.sign_up(server)
        game, timed = table_of(ana, ben, ben, options=ARRANGED), ana.create(turn_seconds=600)
        campaign = found(ana, ME, OPEN)
        ok(order(ben, campaign, "join"))
        query(
            server.settings["database_url"], "INSERT INTO outages VALUES (now(), now() + interval '1 hour')"
        )
        ana.await_game(timed, lambda now: deadline(now) > deadline(timed) + timedelta(minutes=30))
        time.sleep(1)
        for where in (path(game, "proposals"), at(campaign, "proposals")):
            assert refusal(ben.send(where, type="replace", seat=0)) == (409, "seat_not_idle")


@pytest.mark.long
def test_games_whose_ruleset_is_gone_leave_room_for_new_ones(stores):
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url, "max_games": 2}
    server = Server(module="tests.support.with_plugin", **settings).start()
    try:
        ana = Person.sign_up(server)
        for _ in range(2):
            ana.create(ME, ME, ruleset="nim")
    finally:
        server.discard()
    # Not `with`: the games' unfinished work may be logged as failing.
    server = Server(**settings).start()
    try:
        ana = ana.at(server)
        ana.create()
        ana.post(at(found(ana, ME, ME), "games"))
        assert refusal(ana.send("/v1/games", ruleset="solus-grid", seats=[ME, ME])) == (429, "rate_limited")
    finally:
        server.discard()


def test_a_waiting_table_leaves_the_public_list_when_idle_and_can_still_be_joined(impatient):
    ana, ben, cho = impatient
    game = ana.create(ME, OPEN, OPEN, OPEN, tags=["idle"])

    def listed(person, **query):
        return [each["id"] for each in person.get("/v1/games", **query)["items"]].count(game["id"])

    until(lambda: not listed(cho, status="waiting"))
    rebuilt = turnbook("projections", "rebuild", **ana.server.settings)
    assert rebuilt.returncode == 0, rebuilt.stderr
    assert (listed(cho), listed(cho, tag="idle"), listed(ana, host="me"), listed(ana, player="me")) == (
        0,
        0,
        1,
        1,
    )
    ana.post(path(game, "fill"), seat=3, bot="steady")
    for person in (ben, cho):
        person.post(path(game, "join"))
    assert (listed(Person(ana.server)), listed(ana, host="me"), listed(ben, player="me")) == (1, 1, 1)


def test_the_last_player_claims_the_win_and_every_copy_tells_the_same_story(ana, ben, cho, anyone):
    game = table_of(ana, ben, cho, options=ARRANGED, pace_ms=60_000)
    ana.post(path(game, "resign"))
    assert refusal(cho.send(path(game, "claim"))) == (409, "cannot_claim")
    ben.post(path(game, "resign"))
    won = cho.post(path(game, "claim"))["game"]
    outcome, record = won["outcome"], anyone.get(path(game, "record"))
    assert [(each["seat"], each["won"]) for each in outcome["ranking"]] == [(2, True), (1, False), (0, False)]
    exported = next(
        each for each in anyone.get("/v1/records", limit=50)["items"] if each["game"] == game["id"]
    )
    assert (won["status"], won["claimed_by"], record["outcome"], exported) == ("finished", 2, outcome, record)
    assert anyone.get(path(game, "stats"))["rounds"]
    for copy in (ana.load(record), ana.post(path(game, "fork"), seats=[ME, ME, ME | {"name": "Cho"}])):
        (last,) = ana.entries(copy)[-1]["events"]
        assert (copy["status"], copy["outcome"], last["type"]) == ("finished", outcome, "game_copied")
        assert "Cho wins." in last["text"]
        assert ana.get(path(copy, "audit"))["valid"]


def test_a_host_who_has_resigned_hands_the_pace_and_the_keys_on(ana, ben, cho, game):
    ana.post(path(game, "resign"))
    for person in (ana, cho):
        assert refusal(person.http.put(path(game, "pace"), json={"pace_ms": 60_000})) == (403, "forbidden")
        assert refusal(person.send(path(game, "keys"))) == (403, "forbidden")
    assert ok(ben.http.put(path(game, "pace"), json={"pace_ms": 5}))["live"]["pace_ms"] == 5


def test_no_play_no_rating_and_a_new_rating_is_provisional(ana, ben):
    def conceded(*movers):
        game = table_of(ana, ben, rated=True, turn_seconds=600)
        for _ in movers:
            (ana, ben)[ana.read(game)["waiting_on"][0]].move(game)
        return ben.post(path(game, "resign"))["game"]

    for game in (conceded(), conceded(1)):
        assert (game["status"], game["outcome"]["ranking"][0]["seat"]) == ("finished", 0)
    assert ana.get("/v1/players/me")["ratings"] == []
    assert conceded(1, 2)["played_by"] == [0, 1]
    (winner,), (loser,) = (person.get("/v1/players/me")["ratings"] for person in (ana, ben))
    assert (winner["rating"] > 1000 > loser["rating"], winner["games"], winner["provisional"]) == (
        True,
        1,
        True,
    )
    assert conceded(1, 2)["conceded_early"]
    assert [each["rating"] for each in ana.get("/v1/players/me")["ratings"]] == [1150]


def test_a_rated_game_that_is_resumed_shows_the_absent_players_later_deadline(ana, ben):
    game = table_of(ana, ben, rated=True, turn_seconds=600)
    agreed(game, "pause", ana, ben)
    resumer = (ben, ana)[game["waiting_on"][0]]
    played = resumer.post(path(game, "resume"))
    assert played["entry"]["events"][0]["text"].endswith("waits up to 24 hours for their next move.")
    for shown in (played["game"], *ana.get("/v1/games", host="me")["items"]):
        assert deadline(shown) > datetime.fromisoformat(played["entry"]["time"]) + timedelta(hours=24)


def test_a_timeout_can_make_the_plain_move_or_resign_a_seat_that_then_returns(ana):
    plain, harsh = (
        ana.create(ME, BOT, BOT, options=ARRANGED, turn_seconds=1, on_timeout=how, pace_ms=60_000)
        for how in ("plain", "resign")
    )
    for game, command in ((plain, plain["you"]["offers"][0]["example"]), (harsh, {"type": "resign"})):
        ana.await_game(game, lambda now: now["version"] > 1)
        entry = ana.entries(game)[1]
        assert (entry["by"], entry["command"]) == ("clock", command)
    save = ana.get(path(harsh, "record"))
    for game in (harsh, ana.load(save, pace_ms=60_000)):
        assert ana.post(path(game, "return"))["game"]["you"]["offers"]
        ana.post(path(game, "abandon"))
        assert ana.get(path(game, "audit"))["valid"]


def test_the_deadline_includes_the_bank_and_skips_the_night(ana):
    now = datetime.now(UTC)
    dawn = (now + timedelta(hours=2)).replace(second=0, microsecond=0)
    night = {"from": f"{now - timedelta(hours=1):%H:%M}", "to": f"{dawn:%H:%M}"}
    game = ana.create(turn_seconds=60, bank_seconds=30, night=night, title="Slow", advice=False)
    (row,) = ana.get("/v1/games", host="me")["items"]
    for shown in (game, row, ana.load(ana.get(path(game, "record")))):
        assert (shown["night"], shown["title"], shown["banks_ms"]) == (night, "Slow", [30_000] * 3)
        assert deadline(shown) == dawn + timedelta(seconds=90)
    assert refusal(ana.http.get(path(game, "advice"))) == (403, "forbidden")


@pytest.mark.parametrize(
    "settings",
    [
        {"bank_seconds": 5},
        {"on_timeout": "resign"},
        {"night": {"from": "22:00", "to": "07:00"}},
        {"night": {"from": "22:00", "to": "22:00"}, "turn_seconds": 5},
    ],
)
def test_clock_settings_that_mean_nothing_are_refused(ana, settings):
    answers = [
        ana.send("/v1/games", ruleset="solus-grid", seats=[ME, ME], **settings),
        ana.send(path(ana.create(ME, ME), "fork"), seats=[ME, ME], **settings),
        ana.send(at(found(ana, ME, DIRECTOR), "games"), **settings),
    ]
    assert {refusal(answer) for answer in answers} == {(422, "invalid_settings")}


def test_who_gets_the_record_of_a_game_of_bots_or_an_abandoned_one(ana, ben, cho, game):
    bots = ana.create(BOT, BOT, pace_ms=60_000)
    assert ana.get(path(bots, "audit"))["valid"]
    assert refusal(ben.http.get(path(bots, "record"))) == (403, "forbidden")
    ana.command(game, OPEN_3)
    ben.command(game, PASS)
    assert agreed(game, "abandon", ben, ana, cho)["status"] == "abandoned"
    assert (
        ana.http.get(path(game, "record")).json()["detail"].startswith("An abandoned game keeps its secrets")
    )

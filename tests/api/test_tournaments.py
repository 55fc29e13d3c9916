"""Tournaments over HTTP."""

import json

import jsonschema
import pytest
from websockets.sync.client import connect

from api.http import routes
from api.http.openapi.document import document
from services.sharing.storage import GAME_BYTES
from tests.api.test_access import CUP, WHO, new_people, statuses
from tests.support.http import ME, Person, at_once, path, refusal
from tests.support.operating import query, run, succeeded
from tests.support.rulesets import RULESETS
from tests.support.server import until
from tests.support.tournaments import at, create, own_game, rush, rush_round, seated

# The owner hosts, the opponent and a bot have entered, and it has not started.
ROUTES = [
    ("GET", "", None, (200,) * 5),
    ("GET", "/entries", None, (200,) * 5),
    ("GET", "/stream", None, (200,) * 5),
    ("GET", "/record", None, (409,) * 5),
    ("POST", "/join", {}, (200, 409, 200, 403, 401)),
    ("POST", "/withdraw", {}, (403, 200, 403, 403, 401)),
    ("POST", "/entrants", {"bot": "steady"}, (200, 403, 403, 403, 401)),
    ("POST", "/forfeit", {"entrant": 0}, (200, 403, 403, 403, 401)),
    ("POST", "/start", {}, (200, 403, 403, 403, 401)),
    ("POST", "/abandon", {}, (200, 403, 403, 403, 401)),
    ("POST", "/keys", {}, (200, 403, 403, 403, 401)),
]


def test_the_table_leaves_out_no_route():
    paths = {each.path for group in routes.ALL for each in group.operations}
    assert {f"/v1/tournaments/{{id}}{rest}" for _, rest, *_ in ROUTES} == {
        each for each in paths if each.startswith("/v1/tournaments/")
    }


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_each_route_answers_each_caller_as_it_should(server, visibility):
    people = new_people(server)
    owner = people["owner"]
    limited = [owner.with_token("move"), owner.with_token("play", owner.create()["id"])]
    for method, rest, body, expected in ROUTES:
        cup = create(owner, people["opponent"], "steady", start=False, visibility=visibility, pace_ms=60_000)
        wanted = dict(zip(WHO, expected, strict=True))
        if visibility == "private":
            wanted |= {"stranger": 404, "anonymous": 404 if method == "GET" else 401}
        if method == "POST":
            found = [each.send(at(cup) + rest, **body).status_code for each in limited]
            assert found == [403, 404 if visibility == "private" else 403], rest
        assert statuses(people, method, at(cup) + rest, body) == wanted, rest


def test_a_swiss_runs_with_nobody_reading_it_and_its_record_passes_the_audit(server, ana, anyone, tmp_path):
    people = [Person.sign_up(server, "Zoë") for _ in range(5)]
    cup = create(ana, *people, table_seats=3, rounds=2, tags=["winter"])
    assert [len(game["seats"]) for game in cup["rounds"][0]["games"]] == [3, 2]

    def both_tables():
        found = anyone.get("/v1/games", tag=f"tournament:{cup['id']}", status="playing")["items"]
        return len(found) == 2 and found

    for _ in range(2):
        # Only the lobby is asked, so it is the outbox that seats the next round.
        for game in until(both_tables):
            assert (game["host"], game["title"], game["tournament"]["id"]) == (ana.id, "Cup", cup["id"])
            rush(game, people)
    until(lambda: ana.get("/v1/tournaments", host="me", status="finished")["items"])
    cup = anyone.get(at(cup))
    best = cup["standings"][0]
    assert (best["rank"], best["player"], best["points"], best["games"]) == (1, people[0].id, 240, 2)
    assert sum(each["points"] for each in cup["standings"]) == 2 * 5 * 60
    assert {each["name"] for each in cup["standings"]} == {"Zoë", "Zoë 2", "Zoë 3", "Zoë 4", "Zoë 5"}
    assert (anyone.get(at(cup), at=1)["standings"], cup["you"], "watch_key" in cup) == ([], None, False)

    record = anyone.http.get(at(cup, "record"))
    assert (record.content.isascii(), record.json()["standings"]) == (True, cup["standings"])
    (file := tmp_path / "cup.json").write_bytes(record.content)
    assert "and its 4 games" in succeeded(run("audit", file)).stdout
    log = anyone.get(at(cup, "entries"))
    assert record.json()["entries"][0]["events"][0]["chance_seed"] not in json.dumps([log, cup])
    assert [each["text"] for each in log["items"][-2:]] == ["Round 2 is over.", "The tournament is finished."]
    components = document(RULESETS)["components"]
    for answer, name in (
        (cup, "Tournament"),
        (log, "TournamentEntryPage"),
        (record.json(), "TournamentRecord"),
    ):
        jsonschema.validate(answer, {"$ref": f"#/components/schemas/{name}", "components": components})


def test_two_processes_that_race_seat_each_round_once(server, twin, ana, ben, cho):
    people = [ana, ben, cho, Person.sign_up(server)]
    cup = create(ana, *people, format="round_robin", start=False)
    hosts = [ana, ana.at(twin)] * 2
    started = at_once(*(lambda host=host: host.post(at(cup, "start"), "once") for host in hosts))
    assert len({each["entry"]["hash"] for each in started}) == 1
    for number in (2, 3, 3):
        rush_round(cup, people)
        seen = at_once(*(lambda host=host: host.get(at(cup)) for host in hosts))
        assert ({each["round"] for each in seen}, len({each["hash"] for each in seen})) == ({number}, 1)
    count = "SELECT count(*) FROM lobby WHERE %s = ANY (tags)"
    assert query(server.settings["database_url"], count, f"tournament:{cup['id']}") == [(6,)]
    assert [each["points"] for each in seen[0]["standings"]] == [360, 240, 120, 0]


def test_the_streams_bring_live_standings_and_end(ana, ben, anyone, twin):
    cup = create(ana, ana, ben, rounds=1)
    socket_url = f"{twin.url.replace('http', 'ws')}{at(cup, 'ws')}?frames=entries&after=0"
    with anyone.at(twin).stream(at(cup, "stream")) as frames, connect(socket_url, proxy=None) as socket:
        assert [each["points"] for each in next(frames)[2]["standings"]] == [0, 0]
        rush_round(cup, [ben, ana])
        *_, view, end = frames
        assert (view[2]["standings"][0]["player"], end[2]["status"]) == (ben.id, "finished")
        assert [json.loads(each)["event"] for each in socket] == ["entry"] * view[2]["version"] + ["end"]


def test_one_who_never_moves_is_absent_and_can_be_dropped(ana, ben):
    cup = create(
        ana, ben, "steady", rated=True, turn_seconds=1, on_timeout="resign", rounds=3, max_absences=1
    )
    cup = until(lambda: (now := ben.get(at(cup)))["status"] == "finished" and now)
    assert [(each["bot"], each["points"], each["left"]) for each in cup["standings"]] == [
        ("steady", 120, None),
        (None, 0, "absent"),
    ]
    assert [seat["entrant"] for seat in cup["rounds"][0]["games"][0]["seats"] if seat.get("absent")] == [0]


def test_a_forfeit_resigns_the_seat(ana, ben, cho):
    cup = create(ana, ben, cho, rated=True, rounds=1)
    assert refusal(ana.send(at(cup, "forfeit"), player=ana.id)) == (422, "unknown_entrant")
    assert refusal(ana.send(at(cup, "forfeit"))) == (400, "invalid_request")
    cup = ana.post(at(cup, "forfeit"), player=ben.id)["tournament"]
    assert [(each["player"], each["points"], each["left"]) for each in cup["standings"]] == [
        (cho.id, 120, None),
        (ben.id, 0, "forfeited"),
    ]


def test_one_who_has_forfeited_cannot_take_back_a_seat_that_they_lost_to_the_clock(ana, ben, cho):
    cup = create(ana, ben, cho, turn_seconds=1, on_timeout="resign", pace_ms=60_000)
    (game,) = cup["rounds"][0]["games"]
    # Whoever is first to move runs out of time, and the game then waits for the slow bot in their seat.
    seats = ana.await_game(game, lambda now: any(seat["resigned"] for seat in now["seats"]))["seats"]
    (late,) = seated({"seats": [seat for seat in seats if seat["resigned"]]}, [ben, cho])
    ana.post(at(cup, "forfeit"), player=late.id)
    assert refusal(late.send(path(game, "return"))) == (409, "cannot_return")


@pytest.mark.parametrize("deals", ["fresh", "duplicate"])
def test_calling_it_off_abandons_its_games_even_the_hosts_own(ana, ben, anyone, deals):
    cup = create(ana, ana, ben, deals=deals)
    cup = ana.post(at(cup, "abandon"))["tournament"]
    (game,) = cup["rounds"][0]["games"]
    assert (cup["status"], game["status"], anyone.read(game)["status"]) == ("abandoned",) * 3
    succeeded(run("audit", "-", input=anyone.http.get(at(cup, "record")).content))


def test_its_games_cannot_be_stalled_voided_saved_or_played_again(ana, ben):
    cup = create(ana, ana, "steady", pace_ms=60_000)
    game = own_game(ana, cup)
    for where, body in (
        ("proposals", {"type": "pause"}),
        ("proposals", {"type": "abandon"}),
        ("abandon", {}),
    ):
        assert refusal(ana.send(path(game, where), **body)) == (409, "tournament_game")
    assert refusal(ana.http.get(path(game, "record"))) == (403, "forbidden")
    (game,) = rush_round(create(ana, ana, ben), [ana, ben])
    assert refusal(ana.send(path(game, "rematch"))) == (409, "no_rematch")
    copy = ana.load(ana.get(path(game, "record")))
    assert ["tournament" in each for each in (game, copy, ana.read(copy, at=1))] == [True, False, False]


def test_a_game_that_only_has_the_tag_counts_for_nothing(ana, ben):
    cup = create(ana, ana, ben)
    forged = ana.create(ME, ME, tags=[f"tournament:{cup['id']}"])
    ana.post(path(forged, "resign"), seat=1)
    assert "tournament" not in ana.post(path(forged, "claim"))["game"]
    assert ana.get(at(cup))["version"] == cup["version"]


def test_who_may_join_and_see(ana, ben, cho, anyone):
    ana.http.put(f"/v1/blocks/{ben.id}")
    public, unlisted, private = (
        create(ana, start=False, visibility=each) for each in ("public", "unlisted", "private")
    )
    assert [refusal(ben.send(at(cup, "join")))[1] for cup in (public, unlisted, private)] == [
        "blocked",
        "forbidden",
        "not_found",
    ]
    for cup in (public, unlisted, private):
        joined = ben.post(at(cup, "join"), invite=cup["invite"])["tournament"]
        assert (joined["you"]["entrant"], "invite" in joined, joined["watch_key"]) == (
            0,
            False,
            cup["watch_key"],
        )
    ids = [private["id"], unlisted["id"], public["id"]]
    assert [each["id"] for each in cho.get("/v1/tournaments", host=ana.id)["items"]] == ids[2:]
    first = ben.get("/v1/tournaments", player="me", limit=2)
    rest = ben.get("/v1/tournaments", player="me", cursor=first["next"])
    assert ([each["id"] for each in first["items"] + rest["items"]], rest["next"]) == (ids, None)

    ana.post(at(private, "join"))
    (game,) = ana.post(at(private, "start"))["tournament"]["rounds"][0]["games"]
    assert refusal(anyone.http.get(path(game))) == (404, "not_found")
    assert anyone.read(game, watch=private["watch_key"])["id"] == game["id"]
    confined = ben.with_token("read", game["id"]).read(game)["watch_key"]
    assert refusal(anyone.http.get(at(private), params={"watch": confined})) == (404, "not_found")


def test_a_deleted_player_is_withdrawn_and_masked_and_what_they_had_not_started_is_called_off(
    server, ana, ben
):
    leaver = Person.sign_up(server, "Quentin")
    cup, own = create(ana, ana, ben, leaver, table_seats=3, rated=True), create(leaver, start=False)
    game = own_game(ana, cup)
    leaver.http.delete("/v1/players/me")
    until(lambda: any(seat["resigned"] for seat in ana.read(game)["seats"]))
    rush(game, [ana, ben])
    assert seated(own_game(ana, cup), [leaver]) == []
    shown = [ana.get(at(cup)), ana.get(at(cup), at=4), ana.get(at(cup, "entries"))]
    assert ("Quentin" in json.dumps(shown), shown[0]["standings"][-1]["left"]) == (False, "withdrawn")
    assert ana.get(at(own))["status"] == "abandoned"


def test_the_games_of_a_deleted_host_go_on_without_them(server, anyone):
    host = Person.sign_up(server)
    cup = create(host, host, *["steady"] * 3, pace_ms=60_000)
    own = own_game(host, cup)
    host.http.delete("/v1/players/me")
    departing = "SELECT 1 FROM outbox WHERE log_id = %s AND topic = 'departures'"
    until(lambda: not query(server.settings["database_url"], departing, host.id), 15)
    assert [anyone.read(game)["status"] for game in cup["rounds"][0]["games"]] == ["playing"] * 2
    assert [seat["player"] for seat in anyone.read(own)["seats"] if seat["resigned"]] == [host.id]


def test_new_keys_shut_out_the_old_ones_from_every_round(server, twin, ana, ben, cho, anyone):
    old = create(ana, ana, ben, cho, visibility="private", rounds=3, start=False)
    ana.post(at(old, "forfeit"), player=cho.id)
    ana.post(at(old, "start"))
    games = [*rush_round(old, [ana, ben]), own_game(ana, old)]
    new = ana.at(twin).post(at(old, "keys"), "once")
    assert ana.post(at(old, "keys"), "once") == new
    joining = [Person.sign_up(server).send(at(old, "join"), invite=cup["invite"]) for cup in (old, new)]
    assert [each.status_code for each in joining] == [404, 200]
    rush_round(old, [ana, ben])
    games += ana.get(at(old))["rounds"][2]["games"]
    for where in (at(old), *map(path, games)):
        answers = [anyone.http.get(where, params={"watch": cup["watch_key"]}) for cup in (old, new)]
        assert [each.status_code for each in answers] == [404, 200]
    assert [each.get(at(old)).get("watch_key") for each in (ben, cho)] == [new["watch_key"], None]


def test_hiding_it_hides_its_games_in_this_round_and_the_next(server, ana, ben, anyone):
    cup, url = create(ana, ana, ben, rounds=2), server.settings["database_url"]
    forged = ben.create(ME, ME, tags=[f"tournament:{cup['id']}"])
    succeeded(run("hide", "game", cup["id"], database_url=url))
    games = [*rush_round(cup, [ana, ben]), own_game(ana, cup), forged]
    assert [anyone.http.get(path(game)).status_code for game in games] == [404, 404, 200]
    succeeded(run("hide", "game", cup["id"], "--lift", database_url=url))
    assert [anyone.http.get(path(game)).status_code for game in games] == [200] * 3


def test_no_two_entrants_have_names_that_read_alike(server, ana):
    twins = [Person.sign_up(server, name) for name in ("\u0410na", "A na", "Steady")]
    cup = create(ana, ana, *twins, "steady", start=False)
    assert [each["name"] for each in cup["standings"]] == [
        "Ana",
        "\u0410na 2",
        "A na 3",
        "Steady",
        "Steady 2",
    ]


def test_a_host_who_plays_is_told_that_their_game_has_started(ana, ben):
    cup = create(ana, ana, ben, rounds=1, start=False)
    with ana.stream("/v1/players/me/stream", resume=0) as notices:
        ana.post(at(cup, "start"))
        game = own_game(ana, cup)
        if game["you"]["seat"] not in game["waiting_on"]:
            ben.move(game)
        events = (event for event, *_ in notices if event in ("started", "turn"))
        assert next(events) == "started"


def test_games_are_charged_at_the_start_and_then_to_whoever_adds_them(server, ana, ben):
    def games_charged(person):
        statement = "SELECT coalesce(sum(bytes), 0) FROM storage_used WHERE player = %s"
        return query(server.settings["database_url"], statement, person.id)[0][0] // GAME_BYTES

    cup = create(ana, *["steady"] * 3, rounds=10, pace_ms=60_000)
    for _ in range(2):
        ben.post(at(cup, "join"), "once")
    ben.post(at(cup, "withdraw"))
    assert refusal(ana.send(at(cup, "start"))) == (409, "tournament_started")
    assert (games_charged(ana), games_charged(ben)) == (1 + 10, 9)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"table_seats": 7}, (422, "invalid_seats")),
        ({"table_seats": 0}, (400, "invalid_request")),
        ({"turn_seconds": None}, (400, "invalid_request")),
        ({"options": {"map": "moon"}}, (400, "invalid_request")),
        ({"deals": "duplicate", "seed": "mine"}, (422, "invalid_settings")),
        ({"deals": "duplicate", "undo": "consent"}, (422, "invalid_settings")),
        ({"rated": True, "seed": "mine"}, (422, "invalid_settings")),
        ({"night": {"from": "01:00", "to": "01:00"}}, (422, "invalid_settings")),
    ],
)
def test_what_no_game_could_be_made_of_is_refused_at_once(ana, changes, expected):
    assert refusal(ana.send("/v1/tournaments", **CUP | changes)) == expected


def test_a_repeated_request_does_nothing_twice(ana, ben):
    cup = ana.post("/v1/tournaments", "cup", **CUP)
    assert ana.post("/v1/tournaments", "cup", **CUP) == cup
    assert refusal(ana.send("/v1/tournaments", "cup", **CUP | {"rounds": 2})) == (
        422,
        "idempotency_key_reused",
    )
    for _ in range(2):
        ben.post(at(cup, "join"), "mine")
        assert ana.post(at(cup, "entrants"), "bot", bot="steady")["tournament"]["entrant_count"] == 2


@pytest.mark.long
def test_limits_and_the_operators_commands(own_server, stores, tmp_path):
    with own_server(max_tournaments=2, max_entrants=4, max_tournament_games=5) as server:
        ana, ben, url = Person.sign_up(server), Person.sign_up(server), server.settings["database_url"]
        for count, format in ((4, "swiss"), (3, "round_robin")):
            full = create(ana, *["steady"] * count, format=format, start=False)
            assert refusal(ben.send(at(full, "join"))) == (413, "too_large")
        for number in range(5):
            ana.post(at(full, "forfeit"), entrant=number)
            ana.post(at(full, "entrants"), bot="steady")
        ana.post(at(full, "forfeit"), entrant=5)
        assert "has had 8 entrants" in ben.send(at(full, "join")).json()["detail"]
        assert refusal(ana.send("/v1/tournaments", **CUP)) == (429, "rate_limited")
        query(url, "UPDATE tournaments SET ruleset = 'uninstalled'")
        ana.post(at(ana.post("/v1/tournaments", **CUP | {"visibility": "private"}), "abandon"))
        query(url, "UPDATE tournaments SET ruleset = 'solus-grid'")
        succeeded(run("hide", "game", full["id"], database_url=url))
        assert refusal(ben.http.get(at(full))) == (404, "not_found")
        assert len(ben.get("/v1/tournaments")["items"]) == 1

        cup = create(ben, ana, ben, rounds=2, deals="duplicate")
        rush_round(cup, [ana, ben])
        sealed = own_game(ana, cup)
        report = run("doctor", database_url=url, redis_url=stores.redis_url).stdout
        assert ("Unfinished: 3, each" in report, "Signed with the key" in report) == (True, True)
        succeeded(run("backup", tmp_path / "backup", database_url=url))
    with own_server() as copy:
        copy.stop()
        url = copy.settings["database_url"]
        succeeded(run("restore", tmp_path / "backup", database_url=url))
        ana, ben = ana.at(copy.start()), ben.at(copy)
        assert refusal(Person(copy).http.get(path(sealed))) == (404, "not_found")
        rush_round(cup, [ana, ben])
        assert ana.get(at(cup))["status"] == "finished"
    assert (
        "Valid: 2 games, 0 campaigns, 4 tournaments and"
        in succeeded(run("audit", "--all", database_url=url)).stdout
    )
    query(url, "DELETE FROM games WHERE id = %s", sealed["id"])
    assert f"tournament {cup['id']}: " in run("audit", "--all", "--jobs", 2, database_url=url).stdout

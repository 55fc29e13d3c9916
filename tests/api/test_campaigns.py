"""A campaign's routes: creating, deciding, joining, starting games, and who may."""

import json

import pytest
from jsonschema import Draft202012Validator

from api.http.routes import campaigns as routes
from tests.support.campaigns import DIRECTOR, at, events_of, found, log_of, order, rush
from tests.support.http import ME, OPEN, Person, at_once, ok, path, refusal


@pytest.fixture
def pair(ana, ben):
    campaign = found(ana, ME, OPEN, visibility="private", seed="pair")
    return ok(order(ben, campaign, "join", invite=campaign["invite"]))["campaign"]


def test_a_new_campaign_shows_its_seats_trackers_and_first_game(ana, anyone):
    response = ana.send("/v1/campaigns", ruleset="solar-175", seats=[ME, DIRECTOR], name="<b>Fridays</b>")
    campaign = ok(response)
    assert (response.status_code, response.headers["location"]) == (201, at(campaign))
    assert (campaign["name"], campaign["status"], campaign["version"]) == (
        "<b>Fridays</b>",
        "between_games",
        1,
    )
    assert [each["corporation"] for each in campaign["state"]["standings"]] == ["purple", "yellow"]
    assert campaign["state"]["upcoming"]["megastructure"] == "sky_hooks_1_2"
    assert ana.get(at(campaign)) == campaign
    assert anyone.get(at(campaign)) == {
        k: v for k, v in campaign.items() if k not in ("invite", "watch_key")
    } | {"you": None}


def test_bad_requests_are_refused_with_their_cause(ana):
    def creating(**body):
        return refusal(ana.send("/v1/campaigns", **{"ruleset": "solar-175", "seats": [ME, ME]} | body))

    assert creating(ruleset="solus-grid") == creating(options={"sections": [1]}) == (400, "invalid_request")
    assert creating(seats=[ME]) == (422, "invalid_seats")
    assert creating(options={"corporations": ["teal", "teal"]}) == (422, "invalid_options")
    campaign = found(ana, ME, ME)
    for command in ("assign", "record_game", "start_game", "create"):
        assert refusal(order(ana, campaign, command)) == (400, "invalid_request")
    assert refusal(ana.send(at(campaign, "games"), options={"sections": [1]})) == (400, "invalid_request")
    assert refusal(ana.send(at(campaign, "games"), options={"omit_locations": ["io"]})) == (
        422,
        "invalid_options",
    )
    assert refusal(order(ana, campaign, "name_city")) == (409, "not_your_turn")
    assert refusal(ana.http.get(at(campaign), params={"at": 2})) == (422, "unknown_version")
    assert (
        refusal(ana.http.get(path(campaign))) == refusal(ana.http.get(at(ana.create()))) == (404, "not_found")
    )
    assert ana.get(at(campaign))["version"] == 1


def test_a_game_is_played_its_result_carries_over_and_the_winner_names_a_city(ana, ben, pair):
    response = ana.send(at(pair, "games"), undo="off", options={"first_player": 0})
    game = ok(response)
    assert (response.status_code, response.headers["location"]) == (201, path(game))
    assert (game["status"], game["undo"], game["tags"]) == ("playing", "off", [f"campaign:{pair['id']}"])
    assert (ben.get(at(pair))["status"], ben.get(at(pair))["game"]) == ("playing", game["id"])
    assert (
        refusal(ana.send(at(pair, "games")))
        == refusal(order(ana, pair, "abandon"))
        == (409, "game_in_progress")
    )

    game = rush(game, ana, ben)
    seat = game["outcome"]["ranking"][0]["seat"]
    winner, loser = (ana, ben)[seat], (ben, ana)[seat]
    after = winner.get(at(pair))
    assert (after["waiting_on"], after["state"]["standings"][seat]["boxes"]["wins"]) == ([seat], 1)
    assert [(e["game"], e["version"], e["hash"]) for e in events_of(ana, pair, "game_ended")] == [
        (game["id"], game["version"], game["hash"])
    ]
    assert refusal(ana.send(at(pair, "games"))) == (409, "decisions_pending")
    assert refusal(order(loser, pair, "name_city")) == (409, "not_your_turn")
    assert refusal(order(loser, pair, "name_city", seat=seat)) == (403, "forbidden")
    assert refusal(order(winner, pair, "name_city", prompt=pair["you"]["prompt"])) == (409, "stale_prompt")
    named = ok(
        order(winner, pair, "name_city", location="mars", name="50% <i>", prompt=after["you"]["prompt"])
    )
    assert named["entry"]["events"][0]["text"].endswith("founds 50% <i> on Mars.")
    assert ana.get(at(pair), at=1)["state"]["results"] == []

    second = ana.post(at(pair, "games"))
    assert (second["options"]["sections"], second["state"]["first"]) == ([1, 2], seat)
    assert second["options"]["campaign"]["cities"][0]["name"] == "50% <i>"


def test_the_host_can_have_the_bot_decide_for_someone_who_does_not_answer(ana, ben, pair):
    rush(ana.post(at(pair, "games")), ana, ben)
    now = ana.get(at(pair))
    (seat,) = now["waiting_on"]
    assert {"type": "stand_in", "seat": seat} in [offer["example"] for offer in now["you"]["host_offers"]]
    assert refusal(order(ben, pair, "stand_in", seat=seat)) == (403, "forbidden")
    assert refusal(order(ana, pair, "stand_in", seat=1 - seat)) == (409, "not_your_turn")
    after = ok(order(ana, pair, "stand_in", seat=seat))["campaign"]
    assert (after["waiting_on"], len(after["state"]["cities"])) == ([], 1)


def test_an_abandoned_game_counts_for_nothing_and_is_played_again(ana):
    campaign = found(ana, ME, ME)
    ana.post(path(ana.post(at(campaign, "games")), "abandon"))
    again = ana.post(at(campaign, "games"))
    now = ana.get(at(campaign))
    assert [game["status"] for game in now["games"]] == ["abandoned", "playing"]
    assert (again["options"]["campaign"]["game"], now["state"]["results"], now["state"]["unlocked"]) == (
        1,
        [],
        [],
    )


def test_a_hand_made_imported_or_forked_game_never_counts(ana):
    campaign = found(ana, ME, ME, seed="copies")
    game = ana.post(at(campaign, "games"))
    copies = [
        ana.create(ME, ME, ruleset="solar-175", options=game["options"], tags=game["tags"]),
        ana.load(ana.get(path(game, "record"))),
        ana.post(path(game, "fork"), seats=[ME, ME]),
    ]
    assert [rush(copy, ana)["status"] for copy in copies] == ["finished"] * 3
    now = ana.get(at(campaign))
    assert (now["status"], now["version"], now["state"]["results"]) == ("playing", 2, [])


def test_joining_takes_an_open_seat_then_adds_seats_up_to_five(server, ana, ben, cho):
    campaign = found(ana, ME, OPEN | {"player": cho.id}, OPEN)
    assert refusal(ana.send(at(campaign, "games"))) == (409, "too_few_players")
    assert ok(order(ben, campaign, "join", corporation="orange"))["entry"]["seat"] == 2
    assert ok(order(cho, campaign, "join", name="Cho & Co"))["entry"]["seat"] == 1
    dev = Person.sign_up(server, "Dev")
    assert (
        refusal(order(dev, campaign, "join"))
        == refusal(order(ben, campaign, "join", bot="director"))
        == (403, "forbidden")
    )
    assert refusal(order(dev, campaign, "join", invite=campaign["invite"], corporation="orange")) == (
        422,
        "corporation_taken",
    )
    ok(order(dev, campaign, "join", invite=campaign["invite"]))
    full = ok(order(ana, campaign, "join", bot="director"))["campaign"]
    assert [seat["name"] for seat in full["seats"]] == ["Ana", "Cho & Co", "Ben", "Dev", "Director"]
    assert refusal(order(ana, campaign, "join")) == (409, "campaign_full")
    game = ana.post(at(campaign, "games"), options={"corporations": ["orange", "yellow"]})
    assert [(seat["seat"], seat["player"]) for seat in game["seats"]] == [(0, ben.id), (1, cho.id)]


def test_a_private_campaign_and_its_games_are_hidden_from_strangers_but_not_from_its_watch_key(
    ana, cho, anyone, pair
):
    game = ana.post(at(pair, "games"))
    for stranger in (cho, anyone, ana.with_token("play", game["id"])):
        for where in (at(pair), at(pair, "entries")):
            assert refusal(stranger.http.get(where)) == (404, "not_found")
            assert stranger.get(where, watch=pair["watch_key"]).get("invite") is None
    assert refusal(cho.http.get(path(game))) == (404, "not_found")
    assert anyone.read(game, watch=pair["watch_key"])["you"] is None
    assert (
        refusal(order(cho, pair, "join", invite="wrong"))
        == refusal(cho.send(at(pair, "games")))
        == (404, "not_found")
    )


def test_every_route_that_writes_needs_a_token_that_may_play(ana, ben, anyone):
    campaign = found(ana, ME, DIRECTOR)
    writes = {
        "/v1/campaigns": {"ruleset": "solar-175", "seats": [ME, ME]},
        "/v1/campaigns/{id}/commands": {"command": {"type": "set_lineup"}},
        **{f"/v1/campaigns/{{id}}/{route}": {} for route in ("games", "decline", "keys", "return")},
        "/v1/campaigns/{id}/remove": {"seat": 1},
        "/v1/campaigns/{id}/fill": {"seat": 1, "bot": "director"},
        "/v1/campaigns/{id}/proposals": {"type": "abandon"},
        "/v1/campaigns/{id}/proposals/answer": {"id": 1, "accept": True},
    }
    assert set(writes) == {each.path for each in routes.route.operations if each.method != "GET"}
    reader, limited = ana.with_token("read"), ana.with_token("play", ana.create()["id"])
    for where, body in writes.items():
        outsiders = [reader, limited] + [ben] * ("{id}" in where)
        assert refusal(anyone.send(where.format(**campaign), **body)) == (401, "unauthenticated")
        assert {refusal(each.send(where.format(**campaign), **body)) for each in outsiders} == {
            (403, "forbidden")
        }
    assert refusal(order(ben, campaign, "name_city")) == (403, "forbidden")
    seen = reader.get(at(campaign))
    assert ("invite" in seen, seen["watch_key"], seen["version"]) == (False, campaign["watch_key"], 1)


def test_a_member_who_is_not_the_host_cannot_do_the_hosts_part(ben, pair):
    assert (pair["you"]["seat"], pair["you"]["host_offers"]) == (1, [])
    for kind in ("set_lineup", "unlock_wotherbys", "abandon"):
        assert refusal(order(ben, pair, kind)) == (403, "forbidden")
    assert refusal(ben.send(at(pair, "games"))) == (403, "forbidden")


def test_ones_own_campaigns_are_listed_newest_first_in_pages(ana, ben, cho, anyone, pair):
    second, third = found(ana, ME, ME), found(ana, ME, ME)
    ok(order(ana, third, "abandon"))
    page = ana.get("/v1/campaigns", limit=2)
    assert [(each["id"], each["status"]) for each in page["items"]] == [
        (third["id"], "abandoned"),
        (second["id"], "between_games"),
    ]
    rest = ana.get("/v1/campaigns", limit=2, cursor=page["next"])
    assert ([each["id"] for each in rest["items"]], rest["next"]) == ([pair["id"]], None)
    assert (ben.get("/v1/campaigns"), cho.get("/v1/campaigns")["items"]) == (rest, [])
    assert refusal(anyone.http.get("/v1/campaigns")) == (401, "unauthenticated")
    assert refusal(ana.send(at(third, "games"))) == (409, "campaign_over")


def test_entries_come_in_pages_and_hold_no_secret_and_no_content(ana, pair):
    ana.post(at(pair, "games"))
    page = ana.get(at(pair, "entries"), limit=2)
    assert (page["next"], ana.get(at(pair, "entries"), after=2)["next"]) == (2, None)
    log = log_of(ana, pair)
    assert [entry["command"]["type"] for entry in log] == ["create", "join", "start_game"]
    assert log[0]["events"][0]["chance_seed"] is None
    assert not [
        word for word in ("content", "saturn", pair["invite"].lower()) if word in json.dumps(log).lower()
    ]


def test_the_same_key_does_nothing_twice_on_any_process(ana, twin):
    body, elsewhere = {"ruleset": "solar-175", "seats": [ME, ME], "seed": "keys"}, ana.at(twin)

    def twice(where, **body):
        first, second = map(
            ok, at_once(lambda: ana.send(where, "k", **body), lambda: elsewhere.send(where, "k", **body))
        )
        assert first.get("entry", first.get("id")) == second.get("entry", second.get("id"))
        return first

    campaign = twice("/v1/campaigns", **body)
    assert refusal(order(ana, campaign, "name_city", "k")) == (409, "not_your_turn")
    joined = twice(at(campaign, "commands"), command={"type": "join", "bot": "director"})
    game = twice(at(campaign, "games"), options={"corporations": ["purple", "yellow"]})
    rush(game, ana)
    assert (
        elsewhere.post(at(campaign, "games"), "k", options={"corporations": ["purple", "yellow"]})["id"]
        == game["id"]
    )
    assert ok(order(elsewhere, campaign, "join", "k", bot="director"))["entry"] == joined["entry"]
    for reused in (
        ana.send("/v1/campaigns", "k", **body, name="B"),
        order(ana, campaign, "abandon", "k"),
        ana.send(at(campaign, "games"), "k"),
    ):
        assert refusal(reused) == (422, "idempotency_key_reused")
    now = ana.get(at(campaign))
    assert (len(ana.get("/v1/campaigns")["items"]), len(now["seats"]), len(now["games"])) == (1, 3, 1)


def test_of_two_requests_for_the_next_game_one_starts_it(ana, twin):
    campaign = found(ana, ME, ME)
    answers = at_once(*(lambda who=who: who.send(at(campaign, "games")) for who in (ana, ana.at(twin))))
    assert sorted(answer.status_code for answer in answers) == [201, 409]
    assert len(ana.get("/v1/games", tag=f"campaign:{campaign['id']}")["items"]) == 1


def test_answers_match_the_openapi_document(ana):
    document, campaign = ana.get("/openapi.json"), found(ana, ME, ME, seed="shapes")
    game = rush(ana.post(at(campaign, "games")), ana)
    waiting = ana.get(at(campaign))
    answers = {
        ("get", "/{id}", "200"): waiting,
        ("post", "/{id}/commands", "200"): ana.post(
            at(campaign, "commands"), command=waiting["you"]["offers"][0]["example"]
        ),
        ("get", "/{id}/entries", "200"): ana.get(at(campaign, "entries")),
        ("get", "", "200"): ana.get("/v1/campaigns"),
        ("post", "/{id}/games", "201"): game,
    }
    for (method, rest, status), answer in answers.items():
        schema = document["paths"][f"/v1/campaigns{rest}"][method]["responses"][status]["content"][
            "application/json"
        ]["schema"]
        validator = Draft202012Validator(schema | {"components": document["components"]})
        validator.validate(answer)
        assert not validator.is_valid(
            json.loads(json.dumps(answer).replace('"version": ', '"version": "", "was": '))
        )


def test_a_token_for_one_game_learns_no_key_to_its_campaign_or_to_the_other_games(ana, anyone):
    campaign = found(ana, ME, ME, visibility="private")
    earlier = ana.post(at(campaign, "games"))
    ana.post(path(earlier, "abandon"))
    game = ana.post(at(campaign, "games"))
    for _ in range(2):
        reader = ana.with_token("read", game["id"])
        (listed,) = reader.get("/v1/games", host="me")["items"]
        with reader.stream(game) as stream:
            views = [listed, reader.read(game), reader.read(game, at=1), next(stream)[2]]
        views.append(ana.with_token("play", game["id"]).move(game))
        (key,) = {view["watch_key"] for view in views}
        assert anyone.read(game, watch=key)["id"] == game["id"]
        for where in (at(campaign), at(campaign, "entries"), at(campaign, "stream"), path(earlier)):
            assert refusal(reader.http.get(where, params={"watch": key})) == (404, "not_found")
        for each in (earlier, game):
            assert anyone.read(each, watch=campaign["watch_key"])["id"] == each["id"]
        old, campaign = campaign, ana.post(at(campaign, "keys"))
        for stale in (key, old["watch_key"]):
            assert refusal(anyone.http.get(path(game), params={"watch": stale})) == (404, "not_found")

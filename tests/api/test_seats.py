"""Seats and keys before the start, in games and in campaigns."""

import pytest

from tests.support.campaigns import DIRECTOR, at, found, order
from tests.support.http import BOT, ME, OPEN, OPEN_3, PASS, arranged, ok, path, refusal


def listed(person, game, **query):
    return game["id"] in [each["id"] for each in person.get("/v1/games", **query)["items"]]


def test_a_declined_seat_leaves_your_games_and_is_the_hosts_to_fill(ana, ben, cho):
    game = ana.create(ME, OPEN | {"player": ben.id, "name": "Ben"})
    assert refusal(cho.send(path(game, "decline"))) == (403, "forbidden")
    seat = ben.post(path(game, "decline"))["game"]["seats"][1]
    assert (seat["open"], seat["kept_for"], seat["declined"], seat["name"]) == (True, None, True, "Open seat")
    assert not listed(ben, game, player="me")
    assert refusal(cho.send(path(game, "join"))) == (409, "seat_kept")
    assert refusal(cho.send(path(game, "fill"), seat=1, bot="steady")) == (403, "forbidden")
    assert refusal(ana.send(path(game, "fill"), seat=0, bot="steady")) == (409, "seat_taken")
    assert refusal(ana.send(path(game, "fill"), seat=1, bot="nobody")) == (422, "unknown_bot")
    started = ana.post(path(game, "fill"), seat=1, bot="steady")["game"]
    assert (started["status"], started["seats"][1]["name"]) == ("playing", "Steady")
    assert refusal(ana.send(path(game, "remove"), seat=1)) == (409, "game_started")
    assert ana.get(path(game, "audit"))["valid"]


def test_declining_a_private_game_can_be_retried_and_ends_the_right_to_see_it(ana, ben, cho):
    game = ana.create(ME, OPEN | {"player": ben.id}, visibility="private")
    first = ben.post(path(game, "decline"), "key")
    assert ("invite" in first["game"], ben.post(path(game, "decline"), "key")) == (False, first)
    for person in (ben, cho):
        for route in ("decline", "claim", "resume", "return", "keys"):
            assert refusal(person.send(path(game, route))) == (404, "not_found")


def test_a_stranger_is_removed_and_new_keys_keep_them_out(ana, ben, cho, anyone):
    game = ana.create(ME, OPEN, OPEN)
    ben.post(path(game, "join"))
    assert refusal(ben.send(path(game, "remove"), seat=0)) == (403, "forbidden")
    assert refusal(ana.send(path(game, "remove"), seat=2)) == (409, "seat_open")
    assert refusal(ana.send(path(game, "remove"), seat=-1)) == (422, "unknown_seat")
    assert ana.post(path(game, "remove"), seat=1)["game"]["seats"][1]["open"]
    first, second = ana.post(path(game, "keys"), "first"), ana.post(path(game, "keys"))
    assert len({each[key] for each in (game, first, second) for key in ("invite", "watch_key")}) == 6
    assert ana.post(path(game, "keys"), "first")["invite"] == second["invite"]
    assert refusal(ben.send(path(game, "join"), invite=game["invite"])) == (403, "forbidden")
    cho.post(path(game, "join"))
    assert ben.post(path(game, "join"), invite=second["invite"])["game"]["status"] == "playing"


def test_new_keys_end_a_stream_that_used_the_old_one_on_another_process(ana, anyone, twin):
    game = ana.create(visibility="private")
    with anyone.at(twin).stream(game, watch=game["watch_key"]) as stream:
        next(stream)
        changed = ana.post(path(game, "keys"))
        assert list(stream) == []
    assert refusal(anyone.http.get(path(game), params={"watch": game["watch_key"]})) == (404, "not_found")
    assert anyone.read(game, watch=changed["watch_key"])


def test_a_table_leaves_the_public_list_when_its_host_gives_up_their_seat(ana, ben, anyone):
    game, organised = ana.create(ME, OPEN, OPEN), ana.create(OPEN, OPEN)
    ana.post(path(game, "resign"))
    ben.post(path(game, "join"))
    assert (listed(anyone, game, status="waiting"), listed(anyone, organised, status="waiting")) == (
        False,
        True,
    )
    assert (listed(ana, game, host="me"), listed(ben, game, player="me")) == (True, True)
    ana.post(path(game, "join"))
    assert listed(anyone, game, status="waiting")


def test_seats_whose_names_read_alike_are_told_apart_everywhere(ana, ben, anyone):
    game = ana.create(ME, OPEN, BOT, options={"arranged": arranged(3)}, pace_ms=60_000)
    joined = ben.post(path(game, "join"), name="\u0410na ")
    ana.command(game, OPEN_3)
    label = "\u0410na  (2)"
    assert joined["entry"]["events"][0]["text"] == f"{label} takes seat 1."
    assert ben.command(game, PASS)["entry"]["events"][0]["text"].startswith(label)
    for shown in (anyone.read(game), ben.get("/v1/games", player="me")["items"][0]):
        assert [(seat["name"], seat["label"]) for seat in shown["seats"][:2]] == [
            ("Ana", "Ana"),
            ("\u0410na ", label),
        ]
    assert label in anyone.http.get(path(game, "stats"), params={"format": "csv"}).text


@pytest.mark.parametrize("visibility", ["unlisted", "private"])
def test_a_fork_and_an_import_take_a_visibility(ana, anyone, visibility):
    game = ana.create(visibility="private")
    fork = ana.post(path(game, "fork"), seats=[ME] * 3, visibility=visibility)
    for copy in (fork, ana.load(ana.get(path(game, "record")), visibility=visibility)):
        assert anyone.http.get(path(copy)).status_code == (404 if visibility == "private" else 200)


def test_a_campaigns_seats_are_declined_removed_and_filled(ana, ben, cho):
    campaign = found(ana, ME, OPEN | {"player": ben.id}, OPEN, DIRECTOR)
    assert ben.post(at(campaign, "decline"))["campaign"]["seats"][1]["declined"]
    assert ben.get("/v1/campaigns")["items"] == []
    joined = ok(order(cho, campaign, "join", name="Ana"))["campaign"]
    assert (joined["you"]["seats"], joined["seats"][2]["label"]) == ([2], "Ana (2)")
    assert refusal(order(ben, campaign, "join")) == (403, "forbidden")
    assert refusal(cho.send(at(campaign, "remove"), seat=0)) == (403, "forbidden")
    assert ana.post(at(campaign, "remove"), seat=2)["campaign"]["state"] == campaign["state"]
    assert refusal(order(cho, campaign, "join")) == (403, "forbidden")
    assert ana.post(at(campaign, "fill"), seat=1, bot="director")["campaign"]["seats"][1]["bot"] == "director"

    game = ana.post(at(campaign, "games"), pace_ms=60_000, turn_seconds=600, bank_seconds=60)
    assert ([seat["bot"] for seat in game["seats"]], game["bank_seconds"]) == (
        [None, "director", "director"],
        60,
    )
    ana.post(path(game, "abandon"))
    assert refusal(ana.send(at(campaign, "remove"), seat=1)) == (409, "game_started")
    ok(order(ana, campaign, "abandon"))
    assert ana.get(at(campaign, "audit"))["valid"]


def test_a_campaigns_new_keys_cover_its_games(ana, ben, anyone):
    campaign = found(ana, ME, ME, OPEN | {"player": ben.id}, visibility="private")
    game = ana.post(at(campaign, "games"))
    first = ben.post(at(campaign, "decline"), "key")
    assert ben.post(at(campaign, "decline"), "key") == first
    assert refusal(ben.send(at(campaign, "decline"))) == (404, "not_found")
    changed = ana.post(at(campaign, "keys"))
    for where in (at(campaign), path(game)):
        statuses = [
            anyone.http.get(where, params={"watch": each["watch_key"]}).status_code
            for each in (campaign, changed)
        ]
        assert statuses == [404, 200]

"""Filters, cursors and downloads."""

import json

import pytest

from tests.support.campaigns import at, found, order
from tests.support.http import ME, OPEN, Person, ok, path, refusal, table_of


def ended(host, rival, **settings):
    game = table_of(host, rival, **settings)
    rival.post(path(game, "resign"))
    return host.post(path(game, "claim"))["game"]


def exported(person, **filters):
    """The games of every page, which must be as many as the first page says."""
    page = first = person.get("/v1/records", limit=1, **filters)
    games = [each["game"] for each in page["items"]]
    while page["next"]:
        page = person.get("/v1/records", limit=1, cursor=page["next"], **filters)
        games += [each["game"] for each in page["items"]]
    assert first["total"] == len(games)
    return games


def test_records_take_the_lobbys_filters(ana, ben, cho, anyone):
    tag = f"winter-{ana.id}"
    first, private, anothers = (
        ended(host, rival, tags=[tag], visibility=visibility)["id"]
        for host, rival, visibility in ((ana, ben, "public"), (ana, ben, "private"), (cho, ben, "public"))
    )
    running = ana.create(tags=[tag])
    ana.load(ana.get(path({"id": first}, "record")))
    assert exported(anyone, tag="nobody-uses-this") == []
    assert (
        exported(anyone, tag=tag)
        == exported(anyone, player=ben.id)
        == exported(cho, tag=tag)
        == [anothers, first]
    )
    assert exported(anyone, tag=tag, host=ana.id, status="finished") == [first]
    assert exported(ana, host="me") == exported(ben, host=ana.id) == [private, first]
    assert exported(ana.with_token("read", running["id"]), host="me") == [first]
    for nothing in ({"status": "playing"}, {"my_turn": True}, {"ruleset": "solus-lost"}):
        assert exported(ana, tag=tag, **nothing) == []
    assert private not in [each["game"] for each in ana.get("/v1/records", limit=3)["items"]]
    assert refusal(anyone.http.get("/v1/records?player=me")) == (401, "unauthenticated")


def test_campaigns_take_the_filters_that_fit_them(ana, ben):
    over, anothers, own = found(ana, ME, ME), found(ben, ME, OPEN | {"player": ana.id}), found(ana, ME, ME)
    ok(order(ana, over, "abandon"))

    def listed(**filters):
        return [each["id"] for each in ana.get("/v1/campaigns", **filters)["items"]]

    assert listed(status="abandoned", limit=1) == [over["id"]]
    assert listed(host="me", ruleset="solar-175") == [own["id"], over["id"]]
    assert listed(host=ben.id) == listed(player=ben.id) == [anothers["id"]]
    assert listed(my_turn=True, status="abandoned") == []


@pytest.mark.parametrize("sort", ["newest", "watchers"])
def test_a_lobby_cursor_outlives_the_game_that_it_names(ana, sort):
    games = [ana.create(ME, OPEN) for _ in range(5)][::-1]
    query = {"host": "me", "status": "waiting", "sort": sort, "limit": 2}
    first = ana.get("/v1/games", **query)
    for game in games[:2]:
        ana.post(path(game, "abandon"))
    ana.create(ME, OPEN)
    second = ana.get("/v1/games", cursor=first["next"], **query)
    assert [each["id"] for each in first["items"] + second["items"]] == [each["id"] for each in games[:4]]


@pytest.mark.parametrize("code_page", ["cp437", "cp850", "latin-1"])
def test_a_record_that_powershell_has_saved_still_loads(server, ben, code_page):
    zoe = Person.sign_up(server, "Zoë 李 🦊")
    game, campaign = ended(zoe, ben), found(zoe, ME, ME)
    ok(order(zoe, campaign, "abandon"))
    saved = zoe.http.get(path(game, "record")).content.decode(code_page).encode("utf-16")
    assert ok(zoe.http.post("/v1/games/import", content=saved))["seats"][0]["name"] == "Zoë 李 🦊"
    for where in ("/v1/records?host=me", at(campaign, "record")):
        sent = zoe.http.get(where).content
        assert "Zoë 李 🦊" in json.dumps(json.loads(sent.decode(code_page)), ensure_ascii=False)


def test_what_a_download_saved_in_place_of_a_record_is_named(ana, anyone):
    for saved, words in [
        (anyone.http.get(path(ana.create(), "record")), "401 unauthenticated: Send your token"),
        (anyone.http.get("/"), "It is a web page"),
        (anyone.http.get("/v1/records?tag=none"), "a page of a list"),
    ]:
        assert words in ana.http.post("/v1/games/import", content=saved.content).json()["detail"]

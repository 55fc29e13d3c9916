"""A campaign's stream, record and audit."""

import copy
import json

import psycopg
import pytest
from websockets.sync.client import connect

from tests.support.campaigns import DIRECTOR, at, found, order, rush
from tests.support.http import ME, OPEN, Person, ok, path, refusal
from tests.support.operating import query, run, succeeded
from tests.support.records import chained
from tests.support.rulesets import RULESETS
from tests.support.server import until
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.file import read_any_record


@pytest.fixture(scope="module")
def ended(server):
    """A seeded campaign with a finished game, a named city, a late bot, an abandoned game, and then its end."""
    host = Person.sign_up(server, "Host")
    campaign = found(host, ME, ME, seed="saga")
    rush(host.post(at(campaign, "games")), host)
    # Nobody reads the campaign, and it still gets the result.
    url, versions = server.settings["database_url"], "SELECT count(*) FROM entries WHERE game_id = %s"
    until(lambda: query(url, versions, campaign["id"]) == [(3,)])
    naming = host.get(at(campaign))["you"]["offers"][0]["example"]
    ok(order(host, campaign, "name_city", location=naming["location"], name="Zoë's Rest"))
    ok(order(host, campaign, "join", bot=DIRECTOR["bot"]))
    game = host.post(at(campaign, "games"), pace_ms=60_000, options={"corporations": ["teal", "purple"]})
    host.post(path(game, "abandon"))
    ok(order(host, campaign, "abandon"))
    return host.get(at(campaign)), Person(server).get(at(campaign, "record"))


def problems(record):
    verdict, _ = audit_campaign(read_any_record(json.dumps(record).encode()), RULESETS)
    return [(problem.version, problem.code) for problem in verdict.problems]


def test_the_record_and_the_audit_wait_for_the_end(ana):
    campaign = found(ana, ME, ME)
    for part in ("record", "audit"):
        assert refusal(ana.http.get(at(campaign, part))) == (409, "campaign_not_over")


def test_a_private_campaigns_routes_are_a_404_to_strangers(ana, ben):
    campaign = found(ana, ME, ME, visibility="private")
    ok(order(ana, campaign, "abandon"))
    for part in ("record", "audit", "stream"):
        assert refusal(ben.http.get(at(campaign, part))) == (404, "not_found")
    assert ben.get(at(campaign, "audit"), watch=campaign["watch_key"])["valid"]


def test_the_record_holds_the_finished_games_and_audits_online_and_offline(ended, anyone, tmp_path):
    campaign, record = ended
    assert [game["game"] for game in record["games"]] == [campaign["games"][0]["id"]]
    receipt = f"{campaign['version']}:{campaign['hash']}"
    assert anyone.get(at(campaign, "audit"), receipt=receipt) == {
        "valid": True,
        "entries": 8,
        "problems": [],
        "receipts_reach": 8,
    }
    assert not anyone.get(at(campaign, "audit"), receipt=f"2:{campaign['hash']}")["valid"]
    (tmp_path / "saga.json").write_text(json.dumps(record, ensure_ascii=False), "utf-16")
    assert f"campaign {campaign['id']}" in succeeded(run("audit", tmp_path / "saga.json")).stdout


def test_a_campaigns_record_is_not_taken_for_a_games(ended, ana):
    response = ana.http.post("/v1/games/import", json=ended[1])
    assert refusal(response) == (422, "invalid_record")
    assert "record of a campaign" in response.json()["detail"]


def another_host(record):
    record["games"][0]["entries"][0]["events"][0]["host"] = record["campaign"]
    record["games"][0] = chained(record["games"][0])
    record["entries"][2]["events"][0]["hash"] = record["games"][0]["hash"]


FORGERIES = {
    "a result's event dropped": (lambda r: r["entries"][2]["events"].pop(), (3, "events_differ")),
    "a decision made for another seat": (
        lambda r: r["entries"][3].update(seat=1 - r["entries"][3]["seat"]),
        (4, "illegal_command"),
    ),
    "a player's decision put down to a bot": (
        lambda r: r["entries"][3].update(by="bot"),
        (4, "illegal_command"),
    ),
    "a rated game": (
        lambda r: r["entries"][1]["events"][-1]["settings"].update(rated=True),
        (2, "events_differ"),
    ),
    "a game left out": (lambda r: r["games"].clear(), (3, "receipt_mismatch")),
    "a game's move changed": (lambda r: r["games"][0]["entries"][5].update(via="x"), (3, "hash_mismatch")),
    "a game that the campaign did not start": (another_host, (3, "receipt_mismatch")),
    "a second game of the same id": (
        lambda r: r["games"].insert(0, r["games"][0] | {"entries": []}),
        (8, "head_mismatch"),
    ),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_is_caught_even_when_it_is_chained_again(ended, forgery):
    forge, expected = FORGERIES[forgery]
    record = copy.deepcopy(ended[1])
    forge(record)
    assert problems(chained(record)) == [expected]


def test_a_stream_on_another_process_brings_each_entry_the_campaign_and_the_end(ana, ben, twin):
    campaign = found(ana, ME, OPEN)
    with ben.at(twin).stream(at(campaign, "stream")) as frames:
        event, id, first = next(frames)
        assert (event, id, first["you"], "invite" in first) == ("campaign", "1", None, False)
        ok(order(ben, campaign, "join"))
        assert next(frames)[:2] == ("entry", "2")
        assert next(frames)[2]["you"]["seats"] == [1]
        ok(order(ana, campaign, "abandon"))
        assert [frame[:2] for frame in frames] == [("entry", "3"), ("campaign", "3"), ("end", "end")]
    assert ben.http.get(at(campaign, "stream"), headers={"Last-Event-ID": "end"}).status_code == 204
    with connect(twin.url.replace("http", "ws") + at(campaign, "ws") + "?after=2") as socket:
        assert [json.loads(message)["event"] for message in socket] == ["entry", "campaign", "end"]


def test_a_strangers_read_writes_nothing(ana, ben, server):
    url = server.settings["database_url"]
    campaign = found(ana, ME, ME, visibility="private")
    game = ana.post(at(campaign, "games"))
    with psycopg.connect(url) as holder:
        holder.execute("SELECT FROM campaigns WHERE id = %s FOR UPDATE", (campaign["id"],))
        ana.post(path(game, "abandon"))
        # A write would wait for the lock, and end in a 503.
        assert refusal(ben.http.get(at(campaign), timeout=3)) == (404, "not_found")
    assert ana.get(at(campaign))["status"] == "between_games"

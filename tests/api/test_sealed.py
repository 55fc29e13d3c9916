"""The tables of a duplicate round, tried on every route."""

import json

import pytest

from infra.postgres.lobby import PostgresLobby
from tests.api.test_access import GAME_ROUTES
from tests.api.test_delay import ELSEWHERE, MORE_READS, shown
from tests.support.http import ME, Person, path, refusal
from tests.support.operating import run, succeeded
from tests.support.receivers import Receiver
from tests.support.server import Server, until
from tests.support.tournaments import at, create, own_game, rush, seated

# What tells a table's own players more than they have seen, with its status while the round goes on.
SECRETS = {
    "/record": 403,
    "/audit": 403,
    "?reveal=true": 409,
    "/entries?reveal=true": 409,
    "/analysis": 409,
    "/chances": 409,
    "/advice?at=1": 409,
    "?seat=1": 403,
    "?seat=1&at=1": 403,
    "/entries?seat=1": 403,
    "/stream?seat=1": 403,
}


class Round:
    """Two rated tables with one deal. The first has ended, and the second goes on."""

    def __init__(self, site, receiver):
        self.host, self.stranger = Person.sign_up(site, "Host"), Person.sign_up(site, "Stranger")
        self.host.post("/v1/webhooks", url=receiver.url)
        people = [Person.sign_up(site, name) for name in "ABCD"]
        self.cup = create(self.host, *people, deals="duplicate", rated=True, rounds=1, tags=["delayed"])
        games = {(game := own_game(each, self.cup))["id"]: game for each in people}
        self.ended, self.running = games.values()
        self.players, self.rivals = seated(self.ended, people), seated(self.running, people)
        for _ in range(3):
            self.players[self.players[0].read(self.ended)["waiting_on"][0]].move(self.ended)
        self.players[0].post(path(self.ended, "chat"), text="The deck is kind")
        self.ended = rush(self.ended, self.players)


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture(scope="module")
def site(stores):
    """A server with next to no other games, so that the lists and the TV would show these."""
    with Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, webhook_allow="127.0.0.1"
    ) as server:
        yield server


@pytest.fixture(scope="module")
def round(site, receiver):
    return Round(site, receiver)


def test_both_tables_have_the_same_deal(round):
    first, second = round.players[0].read(round.ended, at=1), round.rivals[0].read(round.running, at=1)
    assert first["state"] == second["state"]
    assert (round.ended["live"]["sealed"], first["seeded"], first["undo"]) == (True, False, "off")


def test_to_all_but_its_own_players_a_sealed_game_does_not_exist(site, round):
    missing = {"id": "00000000-0000-4000-8000-000000000000"}
    reads = [("GET", rest.format(newest=2, start=1), None) for rest in MORE_READS]
    for game, others in ((round.ended, round.rivals), (round.running, round.players)):
        keys = {"watch": game["watch_key"]}
        for reader in (round.host, others[0], round.stranger, Person(site)):
            for method, rest, body, *_ in [
                *GAME_ROUTES,
                *reads,
                ("POST", "/join", {"invite": game["invite"]}),
            ]:
                answers = [
                    reader.http.request(
                        method,
                        reader.http.base_url.join(path(each) + rest).copy_merge_params(keys),
                        json=body,
                    )
                    for each in (game, missing)
                ]
                assert (answers[0].status_code, answers[0].json()) == (404, answers[1].json()), rest


def test_no_list_stream_export_or_notice_shows_it(site, round, receiver):
    succeeded(run("projections", "rebuild", database_url=site.settings["database_url"]))
    # So that the TV has something to show, if it passes over the sealed tables.
    round.stranger.create()
    winner = round.players[0].id
    readers = {"host": round.host, "rival": round.rivals[0], "anonymous": Person(site)}
    for route, queries in ELSEWHERE.items():
        tables = ("results", "moves", "auctions") if "{table}" in route else ("",)
        where = route.replace("{id}", "solus-grid" if "rulesets" in route else winner)
        queries = [*queries, f"?host={round.host.id}"] if len(queries) > 1 else queries
        for who in ["host"] if "stream" in route else readers:
            for address in (where.replace("{table}", table) + query for table in tables for query in queries):
                text = shown(readers[who], "GET", address.format(player=winner))
                unseen = [round.ended["id"], round.ended["hash"]]
                unseen += [] if who == "rival" else [round.running["id"]]
                assert [each for each in unseen if each in text] == [], (who, address)
    assert (round.players[0].get("/v1/players/me")["ratings"], receiver.requests) == ([], [])


def test_the_tournament_shows_no_result_of_the_round(round):
    assert round.host.get(at(round.cup)) == round.cup
    assert "game_ended" not in json.dumps(round.host.get(at(round.cup, "entries")))


def test_its_own_players_get_nothing_that_holds_the_deal(round):
    player, game = round.players[0], round.ended
    assert {rest: player.http.get(path(game) + rest).status_code for rest in SECRETS} == SECRETS
    assert refusal(player.send(path(game, "fork"), seats=[ME, ME])) == (403, "forbidden")
    priced = player.send(path(game, "preview") + "?at=1", command={"type": "pass"})
    assert refusal(priced) == (409, "round_not_over")
    assert player.entries(game)[0]["events"][0]["chance_seed"] is None
    assert [each["id"] for each in player.get("/v1/games", player="me")["items"]] == [game["id"]]
    assert player.get("/v1/records", player="me") == {"items": [], "next": None, "total": 0}
    assert player.http.get("/v1/exports/moves", params={"player": "me"}).text == ""
    assert (player.read(game, seat=0, at=2)["you"]["seat"], "seed" in game) == (0, False)


def test_everything_opens_when_the_round_ends_even_during_a_rebuild(site, round, receiver, monkeypatch):
    anyone, game, rewrite = Person(site), round.ended, PostgresLobby.rewrite

    async def after_the_round_has_ended(lobby, row):
        if row.sealed and row.summary.id == game["id"]:
            rush(round.running, round.rivals)
            # Before the tournament is read, which would take the step itself.
            until(lambda: sum("tournament" in each["game"] for each in anyone.get("/v1/feed")["items"]) == 6)
        await rewrite(lobby, row)

    monkeypatch.setattr(PostgresLobby, "rewrite", after_the_round_has_ended)
    succeeded(run("projections", "rebuild", database_url=site.settings["database_url"]))
    assert {anyone.http.get(path(game) + rest).status_code for rest in SECRETS} == {200, 202}
    records = anyone.get("/v1/records")["items"]
    assert (len(records), len({each["entries"][0]["events"][0]["chance_seed"] for each in records})) == (2, 1)
    assert len(round.host.get("/v1/games", host="me")["items"]) == 2
    assert [each["games"] for each in round.players[0].get("/v1/players/me")["ratings"]] == [1]
    assert [each["points"] for each in anyone.get(at(round.cup))["standings"]] == [120, 120, 0, 0]
    assert "sealed" not in round.players[0].read(game)["live"]
    until(lambda: receiver.requests)

"""The spectator delay, tried on every route."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from websockets.sync.client import connect

from api.http import routes
from tests.api.test_access import GAME_ROUTES
from tests.support.http import ME, OPEN, Person, path, refusal, table_of
from tests.support.server import PATIENT, Server, until
from tests.support.wire import Wire, head

# Each route that is about no single game: the queries with which it might show one.
ELSEWHERE = {
    "/v1/games": [
        "",
        "?sort=interest",
        "?sort=watchers",
        "?status=playing",
        "?player={player}",
        "?tag=delayed",
    ],
    "/v1/feed": [""],
    "/v1/records": ["", "?player={player}", "?status=playing"],
    "/v1/exports/{table}": ["", "?player={player}", "?status=playing"],
    "/v1/tournaments": [""],
    "/v1/tv/stream": [""],
    "/v1/players/me/stream": [""],
    "/v1/players/{id}": [""],
    "/v1/players/{id}/rating-history": [""],
    "/v1/rulesets/{id}/leaderboard": [""],
}
# Headings whose routes show nothing of a running game's course.
UNRELATED = {"Players", "Accounts", "OAuth", "Rulesets", "Campaigns", "Service"}
UNRELATED_PATHS = ("/v1/webhooks", "/v1/blocks", "/v1/campaigns", "/v1/tournaments/{id}", "/.well-known")
MORE_READS = [
    "?at={newest}",
    "/entries?states=true",
    "/stream?after=0&states=true&chat=true",
    "/stats?format=csv",
]
MORE_READS += ["?after={start}&wait=1", "/chances?at={newest}", "/advice?at={newest}", "?reveal=true"]
MORE_READS += ["/receipt?at={newest}"]
OPENING_ENDS_WITH = {"chat=true": b"chat", "/tv/": b"chances", "/me/": b"position", "/stream": b"game"}


@pytest.fixture(scope="module")
def site(stores):
    """A server with no other game, so that the lists and the TV must show this one."""
    with Server(database_url=stores.new_database(), redis_url=stores.redis_url, **PATIENT) as server:
        yield server


def shown(person, method, where, body=None):
    """All of an answer, or of a stream up to its first pause after the frames that it always begins with."""
    if "stream" not in where:
        response = person.http.request(method, where, json=body)
        return f"{response.status_code}{response.text}"
    last = next(event for part, event in OPENING_ENDS_WITH.items() if part in where)
    with Wire(person.server, data=head(method, where, Authorization=f"Bearer {person.token}")) as wire:
        answer, received = wire.answer(), b""
        with suppress(TimeoutError):
            while more := answer.read1():
                received += more
                if b"event: %b\n" % last in received:
                    wire.settimeout(1)
    return f"{answer.status}{received.decode()}"


def every_request(game, newest):
    """Gives each one's name, method, address and body."""
    values = {"newest": newest, "start": game["version"], "player": game["host"]}
    for method, rest, body, _ in GAME_ROUTES:
        if method == "GET" or not rest.startswith("/chat"):
            yield method + rest, method, path(game) + rest, body
    for rest in MORE_READS:
        yield rest, "GET", path(game) + rest.format(**values), None
    for route, queries in ELSEWHERE.items():
        where = route.replace("{id}", "solus-grid" if "rulesets" in route else game["host"]).replace(
            "{table}", "moves"
        )
        for query in queries:
            yield route + query, "GET", where + query.format(**values), None


def test_the_tables_leave_out_no_route():
    """A game's own routes are those of the access test, which is checked for gaps too."""
    reads = {
        each.path
        for group in routes.ALL
        for each in group.operations
        if each.method == "GET" and group.tag not in UNRELATED
    }
    left_out = {
        each for each in reads - ELSEWHERE.keys() if not each.startswith(("/v1/games/{id}", *UNRELATED_PATHS))
    }
    assert left_out == set()


@pytest.mark.long
def test_no_route_gives_a_stranger_anything_of_the_moves(site):
    host, stranger = Person.sign_up(site), Person.sign_up(site)
    game = host.create(watch_delay_seconds=3600, tags=["delayed"])
    elsewhere = host.with_token("play", host.create(visibility="private")["id"])
    stranger.post(path(game, "chat"), text="Before")
    readers = {"stranger": stranger, "anonymous": Person(site), "a token for another game": elsewhere}

    def without_watchers(text):
        return re.sub(r'"watchers":\d+|\d{13}', "", text)

    def answers(newest):
        return {
            (who, where): without_watchers(shown(reader, *request))
            for who, reader in readers.items()
            for where, *request in every_request(game, newest)
            if who == "stranger" or "stream" not in where
        }

    until(lambda: len(stranger.get("/v1/feed")["items"]) == 2)
    before = answers(13)
    now = host.play_on(game, lambda now: now["version"] >= 13)
    assert (now["version"], now["hash"] in shown(host, "GET", "/v1/games")) == (13, True)
    after = answers(13)
    assert [where for where in before if before[where] != after[where]] == []
    # A hash can have thirteen digits in a row, which are then removed from the answers too.
    assert all(
        without_watchers(game["hash"]) in after["stranger", where]
        for where in ("GET", "/v1/games", "/v1/feed", "/v1/tv/stream")
    )


def test_watchers_get_each_entry_once_it_is_old_enough_and_all_of_them_at_the_end(
    ana, ben, cho, anyone, twin
):
    game = table_of(ana, ben, watch_delay_seconds=2)
    socket_url = f"{twin.url.replace('http', 'ws')}{path(game, 'ws')}"
    with anyone.stream(game) as frames, connect(socket_url, proxy=None) as socket:
        assert next(frames)[2]["version"] == json.loads(socket.recv())["data"]["version"] == game["version"]
        moved = (ana, ben)[game["waiting_on"][0]].move(game)
        assert ana.read(game, seat="none")["version"] == moved["version"]
        old_enough = datetime.fromisoformat(moved["updated_at"]) + timedelta(seconds=2)
        for read in (
            lambda: cho.read(game, after=game["version"], wait=30),
            lambda: next(frames)[2],
            lambda: json.loads(socket.recv())["data"],
        ):
            assert (read()["version"], datetime.now(UTC) >= old_enough) == (moved["version"], True)
        ben.post(path(game, "resign"))
        last = ana.post(path(game, "claim"))["game"]
        assert anyone.read(game)["version"] == last["version"]
        assert list(frames)[-1][2] == {"status": "finished", "version": last["version"]}


def test_a_watchers_line_of_chat_has_the_version_that_they_saw(ana, ben):
    game = ana.create(watch_delay_seconds=3600)
    ana.move(game)
    with ben.stream(game, chat=True) as frames:
        next(frames)
        assert ben.post(path(game, "chat"), text="Hello")["version"] == next(frames)[2]["version"] == 1


def test_leaving_before_the_start_keeps_no_live_stream_or_answer(ana, ben):
    game = ana.create(ME, OPEN, OPEN, watch_delay_seconds=3600)
    with ben.stream(game) as watching:
        next(watching)
        ben.post(path(game, "join"))
        assert [data["version"] for _, _, data in watching] == []
    with ben.stream(game) as seated:
        next(seated)
        ben.post(path(game, "resign"), "leaving")
        assert list(seated) == []
    for _ in range(2):
        start = ana.post(path(game, "join"))["game"]["version"]
    ana.move(game)
    assert ben.post(path(game, "resign"), "leaving")["game"]["version"] == start


def test_chances_without_advice_need_a_long_delay_and_are_delayed_for_players_too(ana, anyone):
    for delay in (0, 119):
        game = ana.create(advice=False, watch_delay_seconds=delay)
        assert refusal(ana.http.get(path(game, "chances"))) == (403, "forbidden")
    game = ana.create(advice=False, watch_delay_seconds=120)
    ana.move(game)
    assert ana.get(path(game, "chances")) == anyone.get(path(game, "chances"))
    assert ana.get(path(game, "chances"))["version"] == 1
    assert refusal(ana.http.get(path(game, "chances"), params={"at": 2})) == (422, "unknown_version")

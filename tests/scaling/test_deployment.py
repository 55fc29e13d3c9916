"""Two processes behind nginx, on one database through PgBouncer, with a three-node Valkey cluster."""

import json
import socket
import ssl
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count, islice
from types import SimpleNamespace

import httpx
import pytest
from websockets.sync.client import connect

from tests.scaling.proxies import nginx, pgbouncer
from tests.scaling.valkey import QUICK_TIMEOUT_MS, cluster, set_node_timeout
from tests.support.http import ME, OPEN, Person, at_once, path, refusal, table_of
from tests.support.server import PATIENT, Server, until

SIGNUP_LIMIT = 6
_addresses = (f"127.0.0.{number}" for number in count(2))


@pytest.fixture(scope="module")
def site(stores):
    with ExitStack() as stack:
        pooler = stack.enter_context(pgbouncer(stores.new_database()))
        nodes = stack.enter_context(cluster())
        settings = {
            "database_url": pooler.url,
            "prepared_statements": int(pooler.prepares),
            "trusted_proxies": "127.0.0.1",
            "rate_limit": 100_000,
            "signup_limit": SIGNUP_LIMIT,
            **PATIENT,
        }
        starts = [
            lambda node=node: stack.enter_context(Server(redis_url=node.url, **settings))
            for node in nodes[:2]
        ]
        servers = at_once(*starts)
        yield SimpleNamespace(front=stack.enter_context(nginx(servers)), servers=servers, nodes=nodes)


def visitor(site):
    """Over TLS, and from a loopback address of their own."""
    person = Person(site.front)
    transport = httpx.HTTPTransport(verify=site.front.trust, local_address=next(_addresses))
    person.http = httpx.Client(base_url=site.front.url, transport=transport, timeout=60)
    return person


def player(site):
    person = visitor(site)
    made = person.post("/v1/players", name="Ana")
    person.token, person.id = made["token"], made["id"]
    person.http.headers["Authorization"] = f"Bearer {person.token}"
    return person


def answered_by(site, game):
    lines = site.front.access_log.read_text().splitlines()
    return {line.split()[-1] for line in lines if f"POST {path(game, 'commands')} 200" in line}


def test_moves_on_any_process_reach_every_kind_of_watcher_one_by_one(site):
    ana, anyone = player(site), visitor(site)
    game = ana.create()
    address = f"{site.front.url.replace('https', 'wss')}{path(game, 'ws')}"
    with (
        anyone.stream(game) as sse,
        connect(address, ssl=site.front.trust, proxy=None) as ws,
        ana.stream("/v1/players/me/stream") as own,
        ThreadPoolExecutor(1) as threads,
    ):
        assert (next(sse)[0], json.loads(ws.recv(30))["event"], next(own)[0]) == ("game", "game", "turn")
        until(lambda: any(node.client.pubsub_shardchannels(f"*{game['id']}") for node in site.nodes))
        for version in range(2, 10):
            poll = threads.submit(anyone.get, path(game, "entries"), after=version - 1, wait=30)
            # No move is made until the last has arrived, so a frame held in a buffer would end the test here.
            ana.move(game)
            assert next(id for event, id, _ in sse if event == "entry") == str(version)
            assert next(each["id"] for each in map(json.loads, ws) if each["event"] == "entry") == str(
                version
            )
            assert next(own)[2]["version"] == version
            assert [each["version"] for each in poll.result()["items"]] == [version]
            # nginx takes the processes in turn, and the test must not fall into step with it.
            for _ in range(version % 3):
                anyone.get("/health")
    assert len(answered_by(site, game)) == 2
    assert sum(node.calls("spublish") for node in site.nodes) >= 8


def test_racing_moves_and_retries_land_once_and_ratings_are_counted(site):
    ana, ben = player(site), player(site)
    game = ana.create()
    body = {"command": game["you"]["offers"][0]["example"], "prompt": game["you"]["prompt"]}
    racing = at_once(*[lambda: ana.send(path(game, "commands"), **body)] * 8)
    assert Counter(each.status_code for each in racing) == {200: 1, 409: 7}
    you = ana.read(game)["you"]
    body = {"command": you["offers"][0]["example"], "prompt": you["prompt"]}
    retried = at_once(*[lambda: ana.post(path(game, "commands"), "key", **body)] * 8)
    assert {each["entry"]["version"] for each in retried} == {3} == {ana.read(game)["version"]}
    assert ana.get(path(game, "audit"))["valid"]

    rated = table_of(ana, ben, rated=True, turn_seconds=600)
    yet_to_move = {0, 1}
    while yet_to_move:
        seat = rated["waiting_on"][0]
        rated = (ana, ben)[seat].move(rated)
        yet_to_move.discard(seat)
    assert ben.post(path(rated, "resign"))["game"]["status"] == "finished"
    assert [each["games"] for each in ana.get("/v1/players/me")["ratings"]] == [1]


def test_a_limit_goes_by_the_true_address_and_holds_across_processes(site):
    claims = visitor(site)
    answers = [
        claims.http.post("/v1/players", json={"name": "Ana"}, headers={"X-Forwarded-For": f"127.0.1.{each}"})
        for each in range(SIGNUP_LIMIT + 2)
    ]
    assert [each.status_code for each in answers] == [201] * SIGNUP_LIMIT + [429] * 2
    assert player(site).get("/v1/players/me")


def test_metrics_are_private_however_they_are_spelt(site):
    anyone = visitor(site)
    for spelling in (
        "/metrics",
        "/metrics/",
        "//metrics",
        "/%6detrics",
        "/v1/../metrics",
        "/%256detrics",
        "/metrics?x",
    ):
        answer = anyone.http.get("/", extensions={"target": spelling.encode()})
        assert answer.status_code == 404, spelling
    assert "turnbook_" in Person(site.servers[0]).http.get("/metrics").text


def test_a_record_may_be_large_and_nothing_else(site):
    ana = player(site)
    record = json.dumps(ana.get(path(ana.create(), "record"))).encode()
    assert ana.http.post("/v1/games/import", content=record.ljust(2**24)).status_code == 201
    for where, size in (("/v1/games/import", 2**24 + 1), ("/v1/games", 2**18 + 1), ("/v1/games", 2**21)):
        assert refusal(ana.http.post(where, content=b" " * size)) == (413, "too_large")


def test_plain_http_is_sent_to_tls_which_offers_http2_and_no_secret_is_logged(site):
    moved = httpx.get(f"http://127.0.0.1:{site.front.plain_port}/v1/games?watch=secret")
    assert (moved.status_code, moved.headers["location"]) == (308, "https://127.0.0.1/v1/games?watch=secret")
    visitor(site).http.get("/v1/rulesets?access_token=secret")
    until(lambda: "GET /v1/rulesets 401" in site.front.access_log.read_text())
    assert "secret" not in site.front.access_log.read_text()
    context = ssl.create_default_context(cadata=site.front.trust.get_ca_certs(True)[0])
    context.set_alpn_protocols(["h2"])
    with context.wrap_socket(socket.socket(), server_hostname="127.0.0.1") as tls:
        tls.connect(("127.0.0.1", site.front.port))
        assert tls.selected_alpn_protocol() == "h2"


def test_play_goes_on_without_a_valkey_node_and_a_process_and_then_gets_503(site):
    """Last, since it leaves the site in ruins."""
    ana, anyone = player(site), visitor(site)
    game = ana.create(ME, ME, ME)
    set_node_timeout(site.nodes, QUICK_TIMEOUT_MS)
    with anyone.stream(game) as stream:
        next(stream)
        until(lambda: [node for node in site.nodes if node.client.pubsub_shardchannels(f"*{game['id']}")])[
            0
        ].kill()
        for _ in range(3):
            ana.move(game)
        assert list(islice((id for event, id, _ in stream if event == "entry"), 3)) == ["2", "3", "4"]
    until(lambda: anyone.get("/health") == {"status": "ok", "redis": False})

    site.servers[0].kill()
    until(lambda: anyone.http.get("/health").is_success)
    with anyone.stream(game, resume=3) as stream:
        assert [ana.move(game)["version"] for _ in range(3)] == [5, 6, 7]
        assert list(islice((id for event, id, _ in stream if event == "entry"), 4)) == ["4", "5", "6", "7"]

    site.servers[1].kill()
    down = ana.send("/v1/games", ruleset="solus-grid", seats=[ME, OPEN])
    assert (refusal(down), down.headers["retry-after"]) == ((503, "unavailable"), "1")

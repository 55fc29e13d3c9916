import signal
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from infra.embedded import EmbeddedServers
from infra.postgres.migrate import migrate
from tests.support.http import ME, OPEN, Person, at_once, path, refusal
from tests.support.operating import run
from tests.support.server import Server, turnbook, until
from tests.support.stores import scratch_dir


def test_the_document_is_openapi_and_closes_requests_only(anyone):
    document = anyone.get("/openapi.json")
    validate(document)
    objects = {
        name: schema for name, schema in document["components"]["schemas"].items() if "properties" in schema
    }
    closed = {name for name, schema in objects.items() if schema.get("additionalProperties") is False}
    assert closed == {name for name in objects if name.endswith("Input")}


def test_a_ruleset_describes_itself(anyone):
    for listed in anyone.get("/v1/rulesets")["items"]:
        where = f"/v1/rulesets/{listed['id']}"
        details = anyone.get(where)
        assert details | listed == details
        assert Draft202012Validator(details["options"]).is_valid({})
        assert not Draft202012Validator(details["commands"]).is_valid({"type": "nonsense"})
        assert anyone.http.get(f"{where}/rules").text.startswith("# ")
        assert anyone.get(f"{where}/content")


def test_a_second_server_on_a_data_folder_is_told_so_and_other_commands_share_the_first():
    with scratch_dir() as folder:
        assert "No server has kept its data" in run("projections", "rebuild", data_dir=folder).stderr
        with Server(data_dir=folder) as server:
            Person.sign_up(server).create()
            second = turnbook("serve", "--data-dir", folder, port=0)
            assert (second.returncode, "already using" in second.stderr, "Traceback" in second.stderr) == (
                1,
                True,
                False,
            )
            assert "1 games" in run("projections", "rebuild", data_dir=folder).stdout
        assert "1 games" in run("projections", "rebuild", data_dir=folder).stdout


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"rate_limit": "many"}, "TURNBOOK_RATE_LIMIT"),
        ({"log_level": "loud"}, "TURNBOOK_LOG_LEVEL"),
        ({"redis_url": "nonsense"}, "TURNBOOK_REDIS_URL"),
        ({"database_url": "nonsense"}, "TURNBOOK_DATABASE_URL"),
        ({"content_dir": "/no/such/folder"}, "TURNBOOK_CONTENT_DIR"),
        ({}, "Cannot listen"),
    ],
)
def test_a_setting_that_cannot_work_is_named(server, settings, named):
    result = turnbook("serve", **server.settings | settings)
    assert (result.returncode, named in result.stderr, "Traceback" in result.stderr) == (1, True, False), (
        result.stderr
    )


def test_processes_starting_together_migrate_once_and_a_newer_schema_is_left_alone(stores):
    url = stores.new_database()
    assert len(set(at_once(*[lambda: migrate(url)] * 4))) == 1
    with psycopg.connect(url) as connection:
        connection.execute("INSERT INTO migrations VALUES (9999, now())")
    result = turnbook("serve", database_url=url, redis_url=stores.redis_url, port=0)
    assert (result.returncode, "schema version 9999" in result.stderr) == (1, True)


def test_workers_share_one_rate_limit_and_one_set_of_metrics_and_go_with_their_parent(own_server):
    with own_server(workers=2, rate_limit=40) as server:
        ana = Person.sign_up(server)
        with ThreadPoolExecutor(8) as threads:
            answers = list(threads.map(lambda _: ana.at(server).http.get("/v1/players/me"), range(60)))
        assert Counter(answer.status_code for answer in answers) == {200: 40, 429: 20}
        refused = ana.http.get("/v1/players/me")
        assert (refusal(refused), 0 < int(refused.headers["retry-after"]) <= 60) == (
            (429, "rate_limited"),
            True,
        )
        assert Person.sign_up(server).get("/v1/players/me")
        assert 'turnbook_problems_total{code="rate_limited"} 21.0' in ana.http.get("/metrics").text

        server.stop(signal.SIGKILL)

        def port_is_free():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", int(server.settings["port"]))) != 0

        until(port_is_free)


def test_an_operator_can_set_limits_and_a_sign_up_key(own_server):
    limits = {"max_games": 2, "max_tokens": 2, "max_entries": 4, "max_streams": 1, "max_record_bytes": 100}
    with own_server(signup_key="sésame", cors_origins="https://a.example", **limits) as server:
        anyone = Person(server)
        for key in (None, "guess"):
            assert refusal(anyone.send("/v1/players", name="Ana", signup_key=key)) == (403, "forbidden")
        ana = Person(server, anyone.post("/v1/players", name="Ana", signup_key="sésame")["token"])

        game, spare = ana.create(), ana.create(ME, OPEN)
        assert refusal(ana.send("/v1/games", ruleset="solus-grid", seats=[ME, ME])) == (429, "rate_limited")
        ana.post(path(spare, "abandon"))
        ana.create()

        ana.with_token("read")
        assert refusal(ana.send("/v1/tokens", scope="read")) == (413, "too_large")
        for _ in range(3):
            ana.move(game)
        assert refusal(ana.send(path(game, "undo"), ask=True)) == (413, "too_large")
        assert ana.move(game)["version"] == 5
        assert refusal(ana.http.post("/v1/games/import", json=ana.get(path(game, "record")))) == (
            413,
            "too_large",
        )
        with anyone.stream(game) as stream:
            next(stream)
            assert refusal(anyone.http.get(path(game, "stream"))) == (503, "unavailable")
        origins = ("https://a.example", "https://b.example")
        allowed = [
            anyone.http.get("/health", headers={"Origin": each}).headers.get("access-control-allow-origin")
            for each in origins
        ]
        assert allowed == [origins[0], None]


def test_without_postgres_requests_get_503_and_the_service_recovers_by_itself(stores):
    with scratch_dir() as folder, EmbeddedServers(folder, redis=False) as own:
        server = Server(database_url=own.database_url, redis_url=stores.redis_url)
        with server:
            ana = Person.sign_up(server)
            game = ana.create()
            with Person(server).stream(game) as stream:
                next(stream)
                own.postgres.kill()
                # Its sessions outlive it for a moment.
                unhealthy = until(lambda: (answer := ana.http.get("/health")).is_error and answer)
                for down in (unhealthy, ana.http.get(path(game))):
                    assert (refusal(down), down.headers["retry-after"]) == ((503, "unavailable"), "1")
                own.postgres.start()
                until(lambda: ana.http.get(path(game)).is_success)
                ana.move(game)
                assert next(stream)[:2] == ("entry", "2")


def test_head_is_answered_like_get(anyone):
    head = anyone.http.head("/health")
    assert (head.status_code, head.content) == (200, b"")


def test_a_body_that_never_finishes_is_given_up_on(own_server):
    with (
        own_server(send_seconds=1) as server,
        socket.create_connection(("127.0.0.1", server.settings["port"]), 30) as slow,
    ):
        slow.sendall(b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: 50\r\n\r\n{")
        assert slow.recv(12) == b"HTTP/1.1 400"


def test_a_statement_that_hangs_is_given_up_on_and_its_retry_lands_once(own_server):
    with own_server(database_seconds=2) as server:
        ana = Person.sign_up(server)
        game = ana.create()
        body = {
            "command": game["you"]["offers"][0]["example"],
            "seat": game["you"]["seat"],
            "prompt": game["you"]["prompt"],
        }
        with psycopg.connect(server.settings["database_url"]) as admin:
            admin.execute("LOCK TABLE entries")
            assert refusal(ana.send(path(game, "commands"), "key", **body)) == (503, "unavailable")
        # Giving up replaces all of the server's connections.
        until(lambda: ana.http.get("/health").is_success)
        assert ana.post(path(game, "commands"), "key", **body)["game"]["version"] == 2

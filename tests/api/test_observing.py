"""What an operator sees: metrics and logs."""

import json
import os
import signal
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
from prometheus_client.parser import text_string_to_metric_families

from infra.postgres.scripts import allow_citus
from tests.support.http import BOT, Person, path
from tests.support.server import until


def metric(server, name, **labels):
    """On a new connection, so from any worker."""
    families = text_string_to_metric_families(Person(server).http.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def workers_of(server):
    def read(file):
        # A thread or a process can end between being listed and being read.
        with suppress(FileNotFoundError, ProcessLookupError):
            return file.read_bytes()
        return b""

    tasks = Path(f"/proc/{server.process.pid}/task").iterdir()
    children = [int(child) for task in tasks for child in read(task / "children").split()]
    return [child for child in children if b"spawn_main" in read(Path(f"/proc/{child}/cmdline"))]


def test_metrics_add_up_over_workers_and_forget_the_streams_of_killed_ones(own_server, monkeypatch, tmp_path):
    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", str(tmp_path / "missing"))
    with own_server(workers=2) as server, ExitStack() as streams:
        ana = Person.sign_up(server)
        game = ana.create()
        for _ in range(12):
            ana.at(server).move(game)
            next(streams.enter_context(Person(server).stream(game)))
        ana.send(path(game, "commands"), command={"type": "pass"}, prompt="old")
        for _ in range(4):
            assert metric(server, "turnbook_commands_total", ruleset="solus-grid", by="player") == 12
            assert metric(server, "turnbook_request_seconds_count", operation="send_command") == 12
            assert metric(server, "turnbook_problems_total", code="stale_prompt") == 1
            assert metric(server, "turnbook_streams") == 12
            # A worker that has just started may not have heard its first message from Redis.
            until(lambda: metric(server, "turnbook_store_up") == 2)
        until(lambda: metric(server, "turnbook_loop_lag_seconds_count"))

        workers = workers_of(server)
        assert len(workers) == 2
        for name in ("process_resident_memory_bytes", "process_cpu_seconds_total"):
            until(lambda name=name: all(metric(server, name, pid=str(worker)) for worker in workers))
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        until(lambda: len(set(workers_of(server)) - set(workers)) == 2, 60, "new workers")
        assert metric(server, "turnbook_streams") == 0
        assert metric(server, "process_open_fds", pid=str(workers[0])) == 0
        assert metric(server, "turnbook_commands_total") == 12


def test_due_work_that_nobody_can_take_up_shows_with_its_age(own_server):
    with (
        own_server() as server,
        psycopg.connect(server.settings["database_url"], autocommit=True) as database,
    ):
        Person.sign_up(server).create(BOT, BOT, BOT, pace_ms=60_000)
        assert metric(server, "turnbook_due_games", lane="bots") == 0
        database.execute(
            "CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"
        )
        with database.transaction():
            allow_citus(database)
            # Not the rows that the server is working on: it would wait for them, and the trigger for it.
            database.execute("UPDATE outbox SET due_at = now() - interval '61 seconds' WHERE topic = 'bots'")
            database.execute(
                "CREATE TRIGGER no_claims BEFORE UPDATE ON outbox FOR EACH ROW EXECUTE FUNCTION nothing()"
            )
        assert [metric(server, "turnbook_due_games", lane=lane) for lane in ("bots", "clocks")] == [1, 0]
        assert metric(server, "turnbook_due_lag_seconds", lane="bots") >= 60


def test_log_lines_name_the_request_the_game_and_the_player_and_hold_no_secret(own_server):
    with own_server(log_level="debug", signup_key="open-sesame") as server:
        player = Person(server).post("/v1/players", name="Ana", signup_key="open-sesame")
        ana = Person(server, player["token"], player["id"])
        game = ana.create(seed="my-own-seed", visibility="private")
        ana.post(path(game, "commands"), "my-retry-key", command=game["you"]["offers"][0]["example"])
        ana.send(path(game, "commands"), command={"type": "pass"}, prompt="old")
        Person(server).get(path(game), watch=game["watch_key"])
        record, log = ana.get(path(game, "record")), server.log

    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    answered, refused = [line for line in lines if line.get("operation") == "send_command"]
    assert (answered["game"], answered["player"], answered["status"]) == (game["id"], ana.id, 200)
    assert (refused["game"], refused["player"], refused["code"]) == (game["id"], ana.id, "stale_prompt")
    assert answered["request"] != refused["request"]
    keys = game["invite"], game["watch_key"], record["key"], record["entries"][0]["events"][0]["chance_seed"]
    for secret in (ana.token, "open-sesame", "my-own-seed", "my-retry-key", *keys):
        assert secret not in log

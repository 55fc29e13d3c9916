"""What clients meet while one part is down."""

import asyncio
import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx
import psycopg
import pytest

from infra.embedded import EmbeddedServers
from infra.postgres.database import Database
from services.errors import Unavailable
from tests.faults import processes
from tests.support.campaigns import at, found, rush
from tests.support.http import ME, Person, at_once, path, refusal
from tests.support.server import Server, until
from tests.support.stores import scratch_dir

PROMISED_SECONDS = 5


@pytest.fixture(scope="module")
def own():
    with scratch_dir() as folder, EmbeddedServers(folder) as servers:
        yield servers


@pytest.fixture(scope="module")
def server(own):
    with Server(database_url=own.database_url, redis_url=own.redis_url, rate_limit=10**6) as running:
        yield running


def first_move(game):
    you = game["you"]
    return {"command": you["offers"][0]["example"], "seat": you["seat"], "prompt": you["prompt"]}


@contextmanager
def writes_stuck(url):
    """Gives a count of the statements that wait."""
    with psycopg.connect(url) as admin:
        admin.execute("LOCK TABLE entries IN EXCLUSIVE MODE")
        waiting = "SELECT FROM pg_locks WHERE relation = 'entries'::regclass AND NOT granted"
        yield lambda: admin.execute(waiting).rowcount


def slowest_503(requests):
    def timed(request):
        began = time.monotonic()
        response = request()
        assert (refusal(response), response.headers["retry-after"]) == ((503, "unavailable"), "1")
        return time.monotonic() - began

    return max(at_once(*(partial(timed, request) for request in requests)))


def in_time(measure):
    """A busy machine may spoil a round. Waits that add up spoil them all."""
    rounds = []
    while len(rounds) < 4 and min(rounds, default=PROMISED_SECONDS) >= PROMISED_SECONDS:
        rounds.append(measure())
    assert min(rounds) < PROMISED_SECONDS, rounds


def recovered(person):
    until(lambda: person.http.get("/health").is_success, what="recovery")


def test_with_postgres_frozen_every_request_gets_503_in_time_wherever_it_was_queued(own, server, ana, anyone):
    def measure():
        game = ana.create()
        move = partial(ana.send, path(game, "commands"), "key", **first_move(game))
        places = "/health", path(game), "/v1/games", "/v1/rulesets/solus-grid/leaderboard"
        # More than the pool has connections.
        reads = [partial(anyone.http.get, place) for place in places] * 4
        # The moves are past their tokens' check, and queued for their game, when Postgres stops.
        with ThreadPoolExecutor(1) as thread, writes_stuck(own.database_url) as waiting:
            moves = thread.submit(slowest_503, [move] * 5)
            until(waiting)
            with processes.frozen(own.postgres.pid):
                seconds = max(slowest_503([*reads, move]), moves.result())
        recovered(ana)
        assert move().json()["game"]["version"] == 2
        return seconds

    in_time(measure)


def test_with_only_writes_stuck_moves_get_503_in_time_and_leave_nothing_waiting(own, server, ana):
    game = ana.create()
    move = partial(ana.send, path(game, "commands"), "key", **first_move(game))

    def measure():
        with writes_stuck(own.database_url) as waiting:
            seconds = slowest_503([move] * 4)
            assert ana.read(game)["version"] == 1
            until(lambda: not waiting(), what="an end to the statements that were given up on")
        return seconds

    in_time(measure)
    assert move().json()["game"]["version"] == 2


def test_each_statement_of_a_transaction_has_the_time_limit(own):
    async def scenario():
        database = Database(own.database_url, 1, 2)
        await database.open()
        try:
            async with database.connection() as connection, connection.transaction():
                await connection.execute("SELECT pg_sleep(60)")
        finally:
            await database.close()

    with pytest.raises(Unavailable):
        asyncio.run(scenario())


def test_with_redis_frozen_play_and_streams_go_on(own, server, ana, anyone):
    game = ana.create()
    with anyone.stream(game) as stream, processes.frozen(own.redis.pid):
        for _ in range(3):
            ana.move(game)
        entries = (id for event, id, _ in stream if event == "entry")
        assert [next(entries) for _ in range(3)] == ["2", "3", "4"]
    until(lambda: anyone.get("/health")["redis"])


def kill_while_blocked(own, server, lock, act):
    """Kills the server once `act` has brought it to wait for that lock. The write that waited is lost."""
    blocked = "FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with (
        ThreadPoolExecutor(1) as thread,
        psycopg.connect(own.database_url) as holder,
        psycopg.connect(own.database_url, autocommit=True) as admin,
    ):
        holder.execute(lock)
        acting = thread.submit(act)
        until(lambda: admin.execute(f"SELECT {blocked} AND query LIKE '%append_%'").rowcount)
        server.kill()
        admin.execute(f"SELECT pg_terminate_backend(pid, 10000) {blocked}")
        with suppress(httpx.TransportError):
            acting.result()


def stored_events(own, log):
    """Straight from Postgres, since a request for a campaign would itself take any step that is due."""
    with psycopg.connect(own.database_url) as admin:
        rows = admin.execute(
            "SELECT body FROM entries WHERE game_id = %s ORDER BY version", (log,)
        ).fetchall()
    return [event for (body,) in rows for event in json.loads(body)["events"]]


def test_a_campaigns_game_is_created_after_a_kill_though_nobody_reads_the_campaign(own, server, ana):
    campaign = found(ana, ME, ME)
    kill_while_blocked(
        own, server, "LOCK TABLE games IN SHARE MODE", partial(ana.send, at(campaign, "games"))
    )
    try:
        started = stored_events(own, campaign["id"])[-1]
        assert (started["type"], stored_events(own, started["game"])) == ("game_started", [])
    finally:
        server.start()
    until(lambda: stored_events(own, started["game"]), what="the game's creation")
    assert ana.at(server).read({"id": started["game"]})["status"] == "playing"


def test_a_games_result_is_recorded_after_a_kill_though_nobody_reads_the_campaign(own, server, ana):
    def results():
        return [event for event in stored_events(own, campaign["id"]) if event["type"] == "game_ended"]

    campaign = found(ana, ME, ME)
    game = ana.post(at(campaign, "games"))
    kill_while_blocked(own, server, "LOCK TABLE campaigns IN EXCLUSIVE MODE", partial(rush, game, ana))
    try:
        assert results() == []
    finally:
        server.start()
    (result,) = until(results, what="the result")
    game = ana.at(server).read(game)
    assert (result["status"], result["version"], result["hash"]) == (
        "finished",
        game["version"],
        game["hash"],
    )


def test_sigterm_finishes_the_commands_in_flight_and_ends_streams_for_resuming(own):
    with Server(database_url=own.database_url, redis_url=own.redis_url, database_seconds=60) as server:
        ana = Person.sign_up(server)
        game = ana.create()
        with ThreadPoolExecutor(1) as thread, Person(server).stream(game) as stream:
            assert next(stream)[:2] == ("game", "1")
            with writes_stuck(own.database_url) as waiting:
                move = thread.submit(ana.send, path(game, "commands"), **first_move(game))
                until(waiting)
                server.process.terminate()
                assert list(stream) == []
                assert not move.done()
            assert move.result().json()["entry"]["version"] == 2
        assert server.process.wait(30) == 0


def test_sigterm_stops_a_server_whose_postgres_is_frozen(own):
    with (
        Server(database_url=own.database_url, redis_url=own.redis_url) as server,
        processes.frozen(own.postgres.pid),
    ):
        assert server.stop() == 0


def kill_workers(server):
    """With their parent stopped meanwhile: if it pings a dying worker, it waits 30 seconds for the answer."""

    def threads():
        return [len(os.listdir(f"/proc/{pid}/task")) for pid in workers]

    parent = server.process.pid
    workers = [
        pid
        for pid in processes.children(parent)
        if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]
    # A worker answers pings in a thread, which it may not have started yet.
    until(lambda: min(threads()) > 1, 120)
    os.kill(parent, signal.SIGSTOP)
    try:
        time.sleep(0.2)  # For the answer to a ping that is under way.
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
        until(
            lambda: (
                max(threads()) == 1 and all(") Z" in Path(f"/proc/{pid}/stat").read_text() for pid in workers)
            )
        )
    finally:
        os.kill(parent, signal.SIGCONT)


def test_a_worker_that_dies_while_postgres_is_down_comes_back_with_it(own):
    with Server(database_url=own.database_url, redis_url=own.redis_url, workers=2) as server:
        ana = Person.sign_up(server)
        own.postgres.kill()
        try:
            kill_workers(server)
            assert refusal(Person(server).http.get("/health")) == (503, "unavailable")
        finally:
            own.postgres.start()
        # One new connection, and so one worker.
        ana = ana.at(server)
        recovered(ana)
        assert ana.move(ana.create())["version"] == 2


def test_built_in_servers_that_die_under_the_service_are_started_again_and_play_goes_on():
    with scratch_dir() as folder, Server(data_dir=folder) as server:
        ana = Person.sign_up(server)
        game = ana.move(ana.create())
        for pid in list(processes.children(server.process.pid)):
            if Path(f"/proc/{pid}/comm").read_text().startswith(("postgres", "valkey", "redis")):
                os.kill(pid, signal.SIGKILL)
        until(lambda: server.log.count("died and was started again") == 2, 60)
        until(lambda: ana.send(path(game, "commands"), "key", **first_move(game)).is_success)
        until(lambda: ana.http.get("/health").json().get("redis"))
        assert ana.read(game)["version"] == 3

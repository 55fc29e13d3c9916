import json
import random
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from urllib.parse import urlsplit

import httpx
import pytest
import redis
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import connect

from infra.embedded import EmbeddedServers
from tests.support.http import BOT, ME, OPEN_3, PASS, Person, path, refusal
from tests.support.server import PATIENT, Server, until
from tests.support.stores import scratch_dir

OWN_STREAM = "/v1/players/me/stream"


def kinds(frames):
    return [(event, id) for event, id, _ in frames]


def socket_to(server, game, query=""):
    # With a bounded queue, a client that leaves frames unread waits ten seconds to close.
    return connect(
        f"{server.url.replace('http', 'ws')}{path(game, 'ws')}?{query}", proxy=None, max_queue=None
    )


def test_a_stream_starts_now_and_follows_moves_made_on_another_process(ana, anyone, twin, game):
    with anyone.at(twin).stream(game) as stream:
        assert kinds(islice(stream, 1)) == [("game", "3")]
        entry = ana.command(game, OPEN_3)["entry"]
        first, second = islice(stream, 2)
    assert first == ("entry", "4", entry)
    assert (second[0], second[1], second[2]["state"]) == ("game", "4", anyone.read(game)["state"])


def test_a_players_stream_carries_their_offers(ana, ben, game):
    with ben.stream(game, after=2, states=True) as stream:
        assert next(stream)[2]["state"] == game["state"]
        assert next(stream)[2]["you"]["offers"] == []
        ana.command(game, OPEN_3)
        assert list(islice(stream, 2))[1][2]["you"] == ben.read(game)["you"]


def test_last_event_id_overrides_after_and_only_the_end_gives_204(anyone, finished):
    last = finished["version"]
    with anyone.stream(finished, resume=last - 1, after=0) as stream:
        assert kinds(stream) == [("entry", str(last)), ("game", str(last)), ("end", "end")]
    with anyone.stream(finished, resume=last) as stream:
        assert kinds(stream) == [("game", str(last)), ("end", "end")]
    assert anyone.http.get(path(finished, "stream"), headers={"Last-Event-ID": "end"}).status_code == 204


@pytest.mark.parametrize("resume", ["end", "4", "x"])
def test_a_resume_from_where_the_game_has_never_been_is_refused(anyone, game, resume):
    assert refusal(anyone.http.get(path(game, "stream"), headers={"Last-Event-ID": resume})) == (
        400,
        "invalid_request",
    )


def test_the_websocket_carries_the_same_frames(server, anyone, finished):
    with socket_to(server, finished, "after=0") as ws, anyone.stream(finished, resume=0) as stream:
        sent = [json.loads(message) for message in ws]
        streamed = [{"event": event, "id": id, "data": data} for event, id, data in stream]
        # The two are counted as watchers at some moment while they read.
        for frames in (sent, streamed):
            del frames[-2]["data"]["live"]["watchers"]
        assert sent == streamed
        assert ws.close_code == 1000


def test_the_websocket_is_read_only_and_guarded_like_the_stream(server, ana):
    game = ana.create(visibility="private")
    with pytest.raises(InvalidStatus) as denied:
        socket_to(server, game)
    assert (denied.value.response.status_code, json.loads(denied.value.response.body)["code"]) == (
        404,
        "not_found",
    )
    reader = ana.with_token("read")
    with socket_to(server, game, f"access_token={reader.token}") as ws:
        assert json.loads(ws.recv())["data"]["you"] == game["you"]
        ws.send(json.dumps({"command": game["you"]["offers"][0]["example"]}))
        ana.post(path(game, "abandon"))
        assert [json.loads(message)["id"] for message in ws] == ["2", "2", "end"]
    assert reader.token not in server.log


def test_a_long_poll_answers_when_the_game_moves_or_the_time_is_up(ana, anyone, twin, game):
    assert anyone.read(game, after=3, wait=1)["version"] == 3
    with ThreadPoolExecutor() as threads:
        polling = threads.submit(anyone.at(twin).read, game, after=3, wait=50)
        listing = threads.submit(anyone.at(twin).entries, game, after=3, wait=50)
        time.sleep(0.3)
        entry = ana.command(game, OPEN_3)["entry"]
        assert (polling.result(20)["version"], listing.result(20)) == (4, [entry])


def test_a_move_is_announced_on_redis_to_the_process_that_subscribed(ana, anyone, twin, stores, game):
    with (
        redis.from_url(stores.redis_url) as client,
        anyone.at(twin).stream(game),
        client.pubsub() as listener,
    ):
        (channel,) = until(lambda: client.pubsub_channels(f"*:game:{game['id']}"))
        listener.subscribe(channel)
        assert listener.get_message(timeout=10)["type"] == "subscribe"
        ana.command(game, OPEN_3)
        assert listener.get_message(timeout=10)["data"] == b"4"
    until(lambda: not client.pubsub_channels(channel))


def test_a_players_own_stream_tells_each_turn_request_and_ending_once(ana, ben, cho, twin, game):
    other = ben.create(turn_seconds=600)
    with ben.at(twin).stream(OWN_STREAM) as stream:
        event, _, turn = next(stream)
        assert (event, turn["game"], turn["prompt"]) == ("turn", other["id"], other["you"]["prompt"])
        assert turn["deadline"] >= other["live"]["deadlines"][0]["at"]
        ana.command(game, OPEN_3)
        prompt = ben.read(game)["you"]["prompt"]
        assert next(stream)[2] == {
            "game": game["id"],
            "seat": 1,
            "version": 4,
            "prompt": prompt,
            "deadline": None,
        }
        ben.command(game, PASS)
        ana.post(path(game, "undo"), ask=True)
        event, _, asked = next(stream)
        assert (event, asked["id"], asked["asked_by"], asked["to"]) == ("undo_request", 6, 0, 3)
        ben.post(path(game, "undo/answer"), id=6, accept=False)
        ben.post(path(other, "abandon"))
        event, resume, ended = next(stream)
        assert (event, ended["game"], ended["status"]) == ("finished", other["id"], "abandoned")

    missed = ben.post(path(ben.create(), "abandon"))["game"]
    with ben.stream(OWN_STREAM, resume=resume) as stream:
        assert next(stream)[2]["game"] == missed["id"]
        latest = ben.create()
        assert next(stream)[2]["game"] == latest["id"]


def test_a_watcher_who_stops_reading_is_cut_off_and_holds_nobody_up(own_server):
    with own_server(send_seconds=1) as server:
        ana = Person.sign_up(server)
        game = ana.create(*[ME] * 6)
        address = urlsplit(server.url)
        with socket.socket() as stalled:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            # The kernel sizes the server's buffer by the segment, and loopback's would make it hold megabytes.
            stalled.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
            stalled.connect((address.hostname, address.port))
            stalled.sendall(f"GET {path(game, 'stream')}?states=true HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            ana.await_game(game, lambda now: now["live"]["watchers"] == 1)
            for _ in range(3000):
                ana.command(game, game["you"]["offers"][0]["example"])
                if not ana.post(path(game, "undo"))["game"]["live"]["watchers"]:
                    break
            assert ana.read(game)["live"]["watchers"] == 0


def by_sse(server, game, after, count):
    with Person(server).stream(game, resume=after) as stream:
        yield from (data for event, _, data in islice(stream, count) if event == "entry")


def by_websocket(server, game, after, count):
    with socket_to(server, game, f"after={after}") as ws:
        frames = map(json.loads, islice(ws, count))
        yield from (frame["data"] for frame in frames if frame["event"] == "entry")


def by_long_poll(server, game, after, count):
    yield from Person(server).get(path(game, "entries"), after=after, wait=5, limit=count)["items"]


def watch(servers, game, means, seed):
    chance, seen, give_up = random.Random(seed), [], time.monotonic() + 200
    while not (seen and seen[-1]["events"][-1]["type"] == "game_ended") and time.monotonic() < give_up:
        with suppress(httpx.TransportError, WebSocketException, OSError):
            for entry in means(chance.choice(servers), game, len(seen), chance.randint(1, 30)):
                seen.append(entry)
        time.sleep(0.02)
    return seen


@pytest.mark.long
def test_watchers_cut_off_at_random_over_two_processes_and_a_dying_redis_end_with_exactly_the_log(stores):
    with scratch_dir() as folder, EmbeddedServers(folder, postgres=False) as own:
        settings = {"database_url": stores.new_database(), "redis_url": own.redis_url, "rate_limit": 100_000}
        with (
            Server(**settings, **PATIENT) as one,
            Server(**settings, **PATIENT) as two,
            ThreadPoolExecutor(6) as threads,
        ):
            ana = Person.sign_up(one)
            game = ana.create(BOT, BOT, BOT, BOT, pace_ms=20, seed="watched")
            ways = (by_sse, by_websocket, by_long_poll) * 2
            watchers = [
                threads.submit(watch, (one, two), game, means, seed) for seed, means in enumerate(ways)
            ]
            faults = (
                own.redis.kill,
                own.redis.start,
                lambda: two.restart(signal.SIGKILL),
                own.redis.kill,
                own.redis.start,
            )
            for step, fault in enumerate(faults, start=1):
                ana.await_game(game, lambda now, step=step: now["version"] > 25 * step)
                fault()
            seen = [watcher.result() for watcher in watchers]
            assert seen == [Person(one).entries(game)] * len(ways)
            until(lambda: all(Person(each).get("/health")["redis"] for each in (one, two)))


def test_with_redis_dead_a_stream_on_another_process_is_only_slower(stores):
    with scratch_dir() as folder:
        settings = {"database_url": stores.new_database(), "redis_url": f"unix://{folder}/nothing.sock"}
        with Server(**settings, **PATIENT) as one, Server(**settings, **PATIENT) as two:
            ana = Person.sign_up(one)
            game = ana.create()
            with Person(two).stream(game) as stream, ana.at(two).stream(OWN_STREAM) as own:
                assert (next(stream)[1], next(own)[2]["version"]) == ("1", 1)
                ana.move(game)
                assert (next(stream)[1], next(own)[2]["version"]) == ("2", 2)
            assert ana.get("/health") == {"status": "ok", "redis": False}

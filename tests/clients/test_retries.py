import pickle
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from tests.clients.proxy import answer
from tests.support.http import ME, OPEN, OPEN_3, PASS, arranged, table_of
from tests.support.server import until
from turnbook_client import ApiError, Unreachable
from turnbook_client._wire import EventReader

BID_4 = {"type": "bid", "amount": 4}


@pytest.fixture
def client(connect, proxy, ana):
    return connect(proxy.url, ana.token)


def test_a_command_whose_answers_are_lost_lands_once(client, proxy, ana):
    game = ana.create(options={"arranged": arranged(3)})
    proxy.faults += [("cut", 0), ("cut", 400), answer(502, "<html>")]
    played = client.send_command(game, OPEN_3)
    assert played["entry"]["version"] == ana.read(game)["version"] == game["version"] + 1
    client.send_command(game, BID_4)
    *tries, later = proxy.header("idempotency-key")
    assert tries == [tries[0]] * 4
    assert later not in (None, tries[0])


def test_a_game_whose_answer_never_comes_is_made_once(client, proxy, ana):
    proxy.faults.append(("stall", 0))
    client.timeout = 1
    game = client.create_game("solus-grid", [ME, OPEN])
    assert [each["id"] for each in ana.get("/v1/games", player="me")["items"]] == [game["id"]]
    assert len(proxy.requests) >= 2


def test_a_key_of_ones_own_outlives_the_call(client):
    first, second = (client.create_game("solus-grid", [ME, OPEN], idempotency_key="mine") for _ in range(2))
    assert first["id"] == second["id"]


def test_retry_after_is_obeyed(client, proxy):
    proxy.faults.append(answer(429, Retry_After=1))
    began = time.monotonic()
    assert client.sign_up("Late")["name"] == "Late"
    assert time.monotonic() - began >= 1


def test_a_wait_past_the_bound_is_not_begun(client, proxy):
    proxy.faults.append(answer(503, Retry_After=3600))
    with pytest.raises(ApiError) as caught:
        client.get_me()
    assert (caught.value.status, caught.value.code, caught.value.retry_after) == (503, "http_error", 3600)


def test_retries_end_at_the_bound(client, proxy):
    proxy.faults += [("cut", 0)] * 50
    client.retry_seconds = 0.5
    with pytest.raises(Unreachable):
        client.get_me()
    assert 2 <= len(proxy.requests) <= 7


def test_a_server_that_is_down_is_named(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        client = connect(f"http://127.0.0.1:{unused.getsockname()[1]}", retry_seconds=0.1)
        with pytest.raises(Unreachable, match=client.url):
            client.get_health()
        with pytest.raises(Unreachable, match=client.url):
            next(client.stream_notices())


def test_a_post_with_no_key_is_not_repeated(client, proxy, ana):
    proxy.faults.append(("cut", 0))
    with pytest.raises(Unreachable):
        client.create_token("read")
    assert len(ana.get("/v1/tokens")["items"]) == 2


def test_a_refusal_is_typed_and_not_repeated(client, proxy, ana):
    with pytest.raises(ApiError) as caught:
        client.send_command(ana.create(), {"type": "bid", "amount": "12"})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.code, error.errors[0]["pointer"]) == (
        400,
        "invalid_request",
        "/command/amount",
    )
    assert error.detail in str(error)
    assert len(proxy.requests) == 1


def test_some_other_site_is_not_taken_for_turnbook(client, proxy):
    proxy.faults += [answer(200, "<html>", Content_Type="text/html")] * 2
    with pytest.raises(Unreachable, match="JSON"):
        client.get_me()
    with pytest.raises(Unreachable, match="stream"):
        next(client.stream_notices())


def test_a_stream_cut_at_random_gives_exactly_the_log(client, proxy, anyone, finished):
    chance = random.Random(5)
    proxy.faults += [("cut", 0), answer(503), ("cut", 40)]
    proxy.faults += [("cut", chance.randrange(300, 9000)) for _ in range(12)]
    frames = list(client.stream_game(finished, after=0))
    assert not proxy.faults
    assert [each["data"] for each in frames[:-2]] == anyone.entries(finished)
    assert [each["event"] for each in frames[-2:]] == ["game", "end"]


def test_a_silent_stream_is_resumed_where_it_began(client, proxy, ana):
    game = ana.create(options={"arranged": arranged(3)})
    client.silence_seconds = 0.5
    frames = client.stream_game(game)
    assert next(frames)["data"]["version"] == game["version"]
    assert next(frames)["event"] == "game"
    assert proxy.header("last-event-id")[-1] == str(game["version"])
    proxy.faults.append(("stall", 300))
    ana.command(game, OPEN_3)
    ana.command(game, PASS)
    ana.post(f"/v1/games/{game['id']}/abandon")
    commands = [each["data"]["command"]["type"] for each in frames if each["event"] == "entry"]
    assert commands == ["open_auction", "pass", "abandon"]


def test_notices_come_once_across_reconnects(client, proxy, ana, ben):
    game = table_of(ana, ben)
    if game["waiting_on"] != [0]:
        game = ben.move(game)
    client.silence_seconds = 0.5
    notices = client.stream_notices()
    assert next(notices)["data"]["prompt"] == ana.read(game)["you"]["prompt"]
    # The next connection repeats that turn, and the one after it brings news.
    count, heard = len(proxy.requests), []

    def later():
        until(lambda: len(proxy.requests) >= count + 2)
        other = ana.create()["id"]
        until(lambda: heard)
        ana.post(f"/v1/games/{other}/abandon")
        return other

    with ThreadPoolExecutor() as threads:
        done = threads.submit(later)
        for notice in islice(notices, 2):
            heard.append((notice["event"], notice["data"]["game"]))
    assert heard == [("turn", done.result()), ("finished", done.result())]


def test_a_revoked_token_ends_its_stream_with_the_reason(connect, proxy, ana):
    token = ana.post("/v1/tokens", scope="read")
    frames = connect(proxy.url, token["token"]).stream_game(ana.create())
    next(frames)
    ana.http.delete(f"/v1/tokens/{token['id']}")
    with pytest.raises(ApiError, match="unauthenticated"):
        list(frames)


def test_frames_may_be_split_at_any_byte():
    text = 'event: a\r\nid: 1\r\ndata: ["é\u2028",\r\ndata: 2]\r\n\r\n'
    text += ": keep-alive\nid: 7\n\nevent: b\nid: 8\ndata: {}\n"
    reader = EventReader(None)
    frames = [frame for byte in text.encode() for frame in reader.feed(bytes([byte]))]
    assert frames == [{"event": "a", "id": "1", "data": ["é\u2028", 2]}]
    assert reader.last_id == "7"

"""Clients that hold connections or places, against a server under caps, while someone else plays."""

import time
from collections import Counter
from contextlib import suppress

import pytest

from tests.support.caps import needs_linux
from tests.support.http import path, refusal
from tests.support.server import until
from tests.support.wire import PATIENCE, head

pytestmark = needs_linux
UNFINISHED = head("POST", "/v1/players", Content_Length=1000) + b"{"
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": 13,
    "Sec_WebSocket_Key": "A" * 22 + "==",
}


def open_stream(connect, game):
    wire = connect(head("GET", path(game, "stream")))
    received = b""
    while b"data: " not in received:
        received += (more := wire.recv(1 << 16))
        assert more
        assert received.startswith(b"HTTP/1.1 200")
    return wire


def test_slow_senders_are_cut_off_however_steadily_they_drip(client, bystander):
    connect = client()
    drips = [
        (b"", b""),
        (b"", b"\r\n"),
        (b"GET /", b"a"),
        (b"GET / HTTP/1.1\r\n", b"A: b\r\n"),
        (head("GET", "/health") + b"GET /", b"a"),
    ] * 40 + [(UNFINISHED, b" "), (head("POST", "/nowhere", Content_Length=1000), b" ")] * 5
    wires, give_up = {connect(start): (start, drip) for start, drip in drips}, time.monotonic() + 2 * PATIENCE
    bystander()
    while wires:
        assert time.monotonic() < give_up, f"still open: {set(wires.values())}"
        for wire, (_, drip) in list(wires.items()):
            with suppress(ConnectionError):
                wire.sendall(drip)
                if not wire.has_news() or wire.recv(1 << 16):
                    continue
            del wires[wire]
        time.sleep(0.2)


def test_the_time_for_a_head_ends_neither_a_quiet_stream_nor_a_connection_between_requests(
    server, ana, client
):
    connect, game = client(), ana.create()
    stream, kept = open_stream(connect, game), connect(head("GET", "/health"))
    assert kept.answer().read()
    assert connect().is_closed()
    ana.move(game)
    kept.sendall(head("GET", "/health"))
    assert kept.answer().status == 200
    until(lambda: b"event: entry" in stream.recv(1 << 16), PATIENCE, "the move's frame")


def test_streams_of_every_kind_count_against_their_address_and_then_the_worker(
    server, ana, client, bystander
):
    greedy, other, third, game = client(), client(), client(), ana.create()
    most, in_all = server.settings["max_address_streams"], server.settings["max_streams"]
    requests = [
        head("GET", path(game, "stream")),
        head("GET", path(game, "ws"), **WEBSOCKET),
        head("GET", f"{path(game)}?after=1&wait=30"),
        head("GET", f"{path(game, 'entries')}?after=1&wait=30"),
        head("GET", "/v1/players/me/stream", Authorization=f"Bearer {ana.token}"),
    ]
    held = [greedy(request) for request in requests]
    bystander()
    held += [open_stream(greedy, game) for _ in range(most - len(requests))]
    for request in (*requests, head("GET", path(game, "stream"), X_Forwarded_For="192.0.2.1")):
        assert greedy(request).refusal() == (429, "rate_limited")
    assert greedy(head("GET", path(game))).answer().status == 200

    for connect in [other] * most + [third] * (in_all - 2 * most):
        open_stream(connect, game)
    assert third(requests[0]).refusal() == (503, "unavailable")
    bystander()

    def has_room():
        with greedy(requests[0]) as wire:
            return wire.recv(12) == b"HTTP/1.1 200"

    held.pop().close()
    until(has_room, PATIENCE, "room for another stream")


def test_a_burst_of_streams_cannot_slip_past_the_limit(server, ana, client, bystander):
    connect, game = client(), ana.create()
    wires = [connect(head("GET", path(game, "stream"), Connection="close")) for _ in range(30)]

    def stays_open(wire):
        while wire.has_news(0):
            if not wire.recv(1 << 16):
                return False
        return True

    most = server.settings["max_address_streams"]
    until(lambda: sum(map(stays_open, wires)) <= most, PATIENCE, "the surplus to be turned away")
    bystander()
    assert sum(map(stays_open, wires)) == most


def test_unfinished_bodies_from_one_address_leave_room_for_others(server, client, bystander):
    connect, most = client(), server.settings["max_requests"]
    wires = [connect(UNFINISHED) for _ in range(2 * most)]
    bystander()
    assert Counter(wire.refusal()[0] for wire in wires) == {400: most // 2, 503: 3 * most // 2}


def test_unfinished_records_from_one_address_leave_room_for_others(ana, ben, client, bystander):
    connect, record = client(), ben.get(path(ben.create(), "record"))
    for _ in range(18):
        connect(head("POST", "/v1/games/import", Content_Length=1000, Authorization=f"Bearer {ana.token}"))
    bystander()
    assert ben.load(record)["status"] == "playing"


def test_a_full_worker_sheds_requests_stays_healthy_and_recovers(server, anyone, client):
    most = server.settings["max_requests"]
    clients = [client() for _ in range(4)] * (most // 4)
    wires = [connect(UNFINISHED) for connect in clients]

    def turned_away():
        # One that came while another request held a place has been refused, and holds none.
        for number, connect in enumerate(clients):
            if wires[number].has_news():
                wires[number] = connect(UNFINISHED)
        return (answer := anyone.http.get("/v1/rulesets")).is_error and answer

    shed = until(turned_away, PATIENCE, "a full worker")
    assert (refusal(shed), shed.headers["retry-after"]) == ((503, "unavailable"), "1")
    assert anyone.http.get("/health").is_success
    for wire in wires:
        wire.close()
    until(lambda: anyone.http.get("/v1/rulesets").is_success, PATIENCE, "room again")


@pytest.mark.usefixtures("bystander")
def test_a_websocket_that_sends_a_large_message_is_closed(ana, client):
    wire = client()(head("GET", path(ana.create(), "ws"), **WEBSOCKET))
    assert wire.recv(12) == b"HTTP/1.1 101"
    # The start of a masked text frame of a gigabyte.
    wire.sendall(b"\x81\xff" + (1 << 30).to_bytes(8) + bytes(4 + 2000))
    assert wire.is_closed()

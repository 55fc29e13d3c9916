"""Input that is too large, against a server under caps, while someone else plays."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from services.limits import Limits
from tests.support.caps import memory_of, needs_linux
from tests.support.http import ME, OPEN, path, refusal
from tests.support.wire import PATIENCE, head

pytestmark = [needs_linux, pytest.mark.usefixtures("bystander")]
LIMITS, MB = Limits(), 1 << 20
# More than the server may hold, and what the kernel's buffers can take before the server has seen any.
ENDLESS, IN_TRANSIT = 1000 * MB, 32 * MB
CHUNKED = {"Transfer_Encoding": "chunked"}


@pytest.mark.parametrize(
    ("route", "most"), [("players", "max_body_bytes"), ("games/import", "max_record_bytes")]
)
def test_a_body_is_refused_by_its_stated_length_or_as_soon_as_it_passes_the_limit(ana, client, route, most):
    connect, most, token = client(), getattr(LIMITS, most), {"Authorization": f"Bearer {ana.token}"}
    assert connect(head("POST", f"/v1/{route}", Content_Length=most + 1, **token)).refusal() == (
        413,
        "too_large",
    )
    endless = connect(head("POST", f"/v1/{route}", **CHUNKED, **token))
    assert endless.pour(b"10000\r\n%b\r\n" % (b" " * 0x10000), ENDLESS) < most + IN_TRANSIT
    assert endless.refusal() == (413, "too_large")


def test_a_body_is_taken_up_to_the_limits_of_size_and_depth(anyone):
    def sign_up(body):
        return anyone.http.post("/v1/players", content=body)

    assert sign_up(b'{"name": "Ana"}'.ljust(LIMITS.max_body_bytes)).status_code == 201
    for opening, closing in ((b"[", b"]"), (b'{"a":', b"}")):
        deepest = LIMITS.max_body_bytes // len(opening + closing) - 1
        for depth in (LIMITS.max_nesting, LIMITS.max_nesting + 1, deepest):
            response = sign_up(opening * depth + b"0" + closing * depth)
            assert refusal(response) == (400, "invalid_request")
            assert ("nested" in response.json()["detail"]) == (depth > LIMITS.max_nesting)


NEVER_ENDING = {
    "address": (b"GET /", b"a"),
    "header": (b"GET / HTTP/1.1\r\nA: ", b"a"),
    "headers": (b"GET / HTTP/1.1\r\n", b"A: b\r\n"),
    "trailer": (head("POST", "/v1/players", **CHUNKED) + b"0\r\nA: ", b"a"),
    "trailers": (head("POST", "/v1/players", **CHUNKED) + b"0\r\n", b"A: b\r\n"),
    "trailers after the answer": (head("POST", "/nowhere", **CHUNKED) + b"0\r\n", b"A: b\r\n"),
}


@pytest.mark.parametrize("part", NEVER_ENDING)
def test_a_request_whose_head_or_tail_never_ends_is_dropped_early(client, part):
    start, piece = NEVER_ENDING[part]
    wire, sent = client()(start), 0
    with suppress(ConnectionError):
        while sent < IN_TRANSIT:
            sent += wire.send(piece * 6000)
    assert sent < IN_TRANSIT


def test_a_head_just_past_the_limit_is_told_so(client):
    connect, most = client(), LIMITS.max_header_bytes
    assert connect(head("GET", "/v1/rulesets", A="a" * (most - 100))).answer().status == 200
    assert connect(head("GET", "/v1/rulesets", A="a" * most)).refusal() == (431, "too_large")


def test_requests_sent_ahead_of_their_answers_do_not_pile_up(server, client, bystander):
    wire, before, sent = client()(), memory_of(server.process.pid), 0
    wire.settimeout(1)
    with suppress(ConnectionError, TimeoutError):
        while sent < 8 * MB:
            wire.sendall(requests := head("GET", "/nowhere") * 2000)
            sent += len(requests)
    bystander()
    assert memory_of(server.process.pid) - before < 60 * MB


def costly_records(record):
    """Each is as large as a record may be, or nearly, in the way that costs most to read."""
    most, first = LIMITS.max_record_entries, record["entries"][0]
    room = LIMITS.max_record_bytes - 50_000

    def holding(*entries):
        return json.dumps(record | {"entries": entries}, ensure_ascii=False).encode()

    yield 413, b"[" * room
    yield 413, b"[" + b"0," * (room // 2) + b"0]"
    yield 400, b"[" * (20 * most)
    yield 413, holding(*[{}] * (most + 1))
    yield 422, holding(*[{"version": 1, "time": "2030-01-01T00:00:00Z"}] * most)
    yield 422, holding(first | {"more": ["ab"] * (79 * most)})
    yield 422, holding(first | {"events": first["events"] + [0] * (79 * most)})
    yield 413, holding(first | {"chance": dict.fromkeys(map(str, range(20 * most)), "")})
    # One emoji makes Python hold every character in four bytes.
    yield 422, holding(first | {"via": "😀" + "a" * room})
    # Normalising sorts a run of accents in quadratic time, and no other thread runs meanwhile.
    yield 422, holding(first | {"via": "a" + "\u0301" * 100_000 + "\u0316" * 100_000})


def test_the_costliest_records_are_refused(ana):
    for status, file in costly_records(ana.get(path(ana.create(), "record"))):
        response = ana.http.post("/v1/games/import", content=file, timeout=8 * PATIENCE)
        assert refusal(response)[0] == status, file[:80]
    assert len(ana.get("/v1/games", host="me")["items"]) == 1


def test_refused_records_are_not_kept(server, ana):
    record, before = ana.get(path(ana.create(), "record")), memory_of(server.process.pid)
    file = json.dumps(record | {"key": "a" * 8 * MB})
    for _ in range(20):
        assert refusal(ana.http.post("/v1/games/import", content=file)) == (422, "invalid_record")
        assert memory_of(server.process.pid) - before < 120 * MB


def test_many_large_records_at_once_fit_in_memory(ana, client):
    file = b'{"format": "%b"}' % (b"a" * (LIMITS.max_record_bytes - 20))
    start = head("POST", "/v1/games/import", Content_Length=len(file), Authorization=f"Bearer {ana.token}")

    def send(wire):
        # The records are audited one after another, at a low priority.
        wire.settimeout(8 * PATIENCE)
        with suppress(ConnectionError):
            wire.sendall(file)
        return wire.answer().status

    wires = [connect(start) for connect in [client() for _ in range(10)] * 3]
    with ThreadPoolExecutor(len(wires)) as threads:
        statuses = set(threads.map(send, wires))
    # 400 is for one that a busy machine kept past its time.
    assert {503} < statuses <= {400, 422, 503}


def test_joining_and_leaving_cannot_grow_a_game_past_its_limit_of_entries(server, ana, ben):
    game, most = ana.create(ME, OPEN, OPEN), server.settings["max_entries"]
    for _ in range(most):
        if not (joined := ben.send(path(game, "join"))).is_success:
            break
        ben.post(path(game, "resign"))
    assert refusal(joined) == (413, "too_large")
    assert ana.read(game)["version"] in (most, most + 1)

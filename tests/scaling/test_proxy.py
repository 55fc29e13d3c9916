"""The shipped nginx file: its own refusals, and a rolling restart."""

import json
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from types import SimpleNamespace

import httpx
import pytest

from tests.scaling.proxies import nginx
from tests.support.server import PATIENT, Server, until
from tests.support.wire import head

ORIGIN = {"Origin": "https://example.org"}


@pytest.fixture(scope="module")
def unserved():
    """nginx with no server behind it."""
    with socket.socket() as one, socket.socket() as two:
        # Bound and not listening, so that no other test's server gets these ports.
        for each in (one, two):
            each.bind(("127.0.0.1", 0))
        with nginx(
            [SimpleNamespace(settings={"port": each.getsockname()[1]}) for each in (one, two)]
        ) as front:
            yield front


def ask(front, data):
    plain = socket.create_connection(("127.0.0.1", front.port), 15)
    with front.trust.wrap_socket(plain, server_hostname="127.0.0.1") as tls:
        tls.sendall(data)
        answer = HTTPResponse(tls)
        answer.begin()
        return answer, answer.read()


@pytest.mark.parametrize(
    ("data", "status", "code"),
    [
        (head("GET", "/v1/games", **ORIGIN), 503, "unavailable"),
        (head("GET", "/docs/page.html", **ORIGIN, Cookie="a" * 20_000), 503, "unavailable"),
        (head("POST", "/v1/games", **ORIGIN, Content_Length=2**21), 413, "too_large"),
        (head("GET", "/v1/games", **ORIGIN, Cookie="a" * 42_000), 431, "too_large"),
        (head("GET", "/v1/games?" + "a" * 42_000, **ORIGIN), 431, "too_large"),
        (head("GET", "/v1/%zz", **ORIGIN), 400, "invalid_request"),
        (head("TRACE", "/v1/games", **ORIGIN), 405, "method_not_allowed"),
        (head("GET", "/metrics", **ORIGIN), 404, "not_found"),
        (head("GET", "/.problem/body", **ORIGIN), 404, "not_found"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_proxys_own_refusals_are_problems_that_another_origin_can_read(unserved, data, status, code):
    answer, body = ask(unserved, data)
    assert (answer.status, answer.headers["content-type"]) == (status, "application/problem+json")
    assert (json.loads(body)["status"], json.loads(body)["code"]) == (status, code)
    assert answer.headers["access-control-allow-origin"] == "*"
    if status == 503:
        assert (answer.headers["retry-after"], answer.headers["access-control-expose-headers"]) == (
            "1",
            "Retry-After",
        )


def test_a_preflight_passes_while_no_server_answers(unserved):
    answer, _ = ask(unserved, head("OPTIONS", "/v1/games", **ORIGIN, Access_Control_Request_Method="POST"))
    assert (answer.status, answer.headers["access-control-allow-origin"]) == (204, "*")
    assert "Authorization" in answer.headers["access-control-allow-headers"]


@pytest.mark.long
def test_a_rolling_restart_fails_no_request(stores):
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url, **PATIENT}
    answers, done = [], threading.Event()
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(workers=workers, **settings)) for workers in (1, 2)]
        front = stack.enter_context(nginx(servers))

        def sign_up():
            """A POST with no key, which nginx never repeats once it has sent it."""
            with httpx.Client(base_url=front.url, verify=front.trust, timeout=60, trust_env=False) as http:
                while not done.wait(0.02):
                    upgrade = {"Connection": "Upgrade", "Upgrade": "h2c"}
                    answers.append(
                        http.post("/v1/players", json={"name": "Ana"}, headers=upgrade).status_code
                    )

        threads = stack.enter_context(ThreadPoolExecutor(4))
        stack.callback(done.set)
        clients = [threads.submit(sign_up) for _ in range(4)]
        until(lambda: len(answers) > 20)
        for server in (*servers, servers[0]):
            server.restart()
        done.set()
        for each in clients:
            each.result()
        assert Counter(answers) == {201: len(answers)}, front.log

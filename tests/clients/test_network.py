"""The Python client's proxies, credentials, time limits and retries."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from email.utils import formatdate

import pytest

from api.http import routes
from tests.clients.proxy import answer
from turnbook_client import ApiError, Client, Unreachable
from turnbook_client._network import proxy_for
from turnbook_client._wire import Backoff, honours_keys


@pytest.fixture
def variables(monkeypatch):
    def given(**values):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.setenv(name.upper(), values.get(name, ""))

    return given


def test_loopback_traffic_never_goes_to_a_proxy(connect, variables, server, proxy, ana):
    variables(http_proxy=proxy.url, all_proxy=proxy.url, no_proxy="fd00::/8")
    for url in (server.url, server.url.replace("127.0.0.1", "localhost")):
        assert connect(url, ana.token).get_me()["id"] == ana.id
    assert proxy.requests == []


def test_other_traffic_does(connect, variables, proxy):
    variables(http_proxy=proxy.url)
    assert connect("http://turnbook.invalid").get_liveness() == {"status": "ok"}
    assert proxy.header("host") == ["turnbook.invalid"]


def test_no_proxy_takes_names_domains_ports_and_networks(variables):
    variables(
        all_proxy="proxy.invalid:3128", no_proxy="a.example, .b.example,c.example:8000,10.0.0.0/8,fd00::/8"
    )
    for host in (
        "a.example",
        "x.b.example",
        "c.example:8000",
        "10.1.2.3:80",
        "[fd00::1]",
        "[::1]",
        "127.9.9.9",
    ):
        assert proxy_for(f"http://{host}") is None, host
    for host in ("aa.example", "c.example:9000", "192.0.2.1", "localhost.example"):
        assert proxy_for(f"https://{host}") == "http://proxy.invalid:3128", host


def test_credentials_in_the_url_never_replace_the_token_or_show_in_an_error(connect, proxy):
    client = connect(proxy.url.replace("//", "//ana:sesame@"), retry_seconds=0)
    player = client.sign_up("Ana")
    assert client.get_me()["id"] == player["id"]
    proxy.faults += [("cut", 0), answer(502, "<html>")]
    for _ in range(2):
        with pytest.raises((Unreachable, ApiError)) as caught:
            client.get_me()
        assert "sesame" not in str(caught.value)
    with pytest.raises(ValueError, match=r"^'127\.0\.0\.1' is no server's address"):
        Client("ftp://ana:ses/ame@127.0.0.1")


def test_they_go_to_a_proxy_that_asks_for_them(connect, proxy):
    proxy.faults.append(answer(401, WWW_Authenticate='Basic realm="club"'))
    connect(proxy.url.replace("//", "//ana:sesame@")).get_liveness()
    assert proxy.header("authorization") == [None, "Basic YW5hOnNlc2FtZQ=="]


@contextmanager
def dripping(start):
    """A server that sends the start of an answer, and then a byte now and again until the test is over."""
    over = threading.Event()

    def serve():
        with suppress(OSError), listener.accept()[0] as client:
            client.sendall(start)
            while not over.wait(0.05):
                client.sendall(b"1")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            over.set()


@pytest.mark.parametrize(
    "start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"]
)
def test_the_timeout_covers_an_answer_that_trickles_in(connect, start):
    with dripping(start) as url, pytest.raises(Unreachable, match=r"within 0\.5 s|[Tt]ime"):
        connect(url, timeout=0.5, retry_seconds=0).get_health()


def test_a_retry_after_as_long_as_the_bound_is_waited_out_in_full():
    backoff = Backoff(60)
    backoff.pause_after(Unreachable())
    assert 60 <= backoff.pause_after(ApiError(429, "rate_limited", "", retry_after=60)) < 61


def test_retry_after_may_be_a_date(connect, proxy):
    proxy.faults.append(answer(503, Retry_After=formatdate(time.time() + 3600, usegmt=True)))
    with pytest.raises(ApiError) as caught:
        connect(proxy.url).get_health()
    assert 3500 < caught.value.retry_after <= 3600


@pytest.mark.parametrize(
    ("method", "route", "key", "tries"),
    [
        ("PUT", "/v1/games/x/standing-order", None, 1),
        ("DELETE", "/v1/games/x/standing-order", None, 1),
        ("POST", "/v1/tokens", "ignored there", 1),
        ("PUT", "/v1/games/x/standing-order", "key", 2),
    ],
)
def test_any_route_is_repeated_only_where_that_is_safe(connect, proxy, ana, method, route, key, tries):
    proxy.faults.append(answer(502))
    with pytest.raises(ApiError):
        connect(proxy.url, ana.token).request(method, route, idempotency_key=key)
    assert len(proxy.requests) == tries


def test_the_client_knows_which_routes_honour_a_key():
    harmless = ("preview_command", "set_pace", "delete_chat", "delete_webhook")
    for each in (operation for group in routes.ALL for operation in group.operations):
        if each.method != "GET" and each.handler.__name__ not in harmless:
            assert honours_keys(each.path) == each.keyed, each.path

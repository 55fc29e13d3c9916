"""Which addresses a webhook may reach. The judgement is tested as a function, with the test's own resolver."""

import ssl
import subprocess
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from attrs import evolve

from infra.outbound import sender
from infra.outbound.addresses import checked_addresses, may_reach
from infra.outbound.sender import HttpSender
from infra.settings import SettingsError, networks_in, read_settings
from services.webhooks.retries import after_failure, after_response
from services.webhooks.store import Message, NotSent, Post, Response, StoredWebhook
from tests.scaling.loops import in_a_loop
from tests.support.receivers import Receiver

LOOPBACK = networks_in("127.0.0.1")
NOT_PUBLIC = """
0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255
:: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:100.64.0.1 64:ff9b::7f00:1 2002:7f00:1:: 2001::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_is_refused(address):
    assert not may_reach(ip_address(address), ())


def test_public_and_allowed_addresses_pass():
    assert all(may_reach(ip_address(each), ()) for each in ("1.2.3.4", "2a00::1", "::ffff:1.2.3.4"))
    allowed = networks_in("10.0.0.0/8, fd00::/8")
    passing = [may_reach(ip_address(each), allowed) for each in ("10.9.9.9", "fd00::1", "192.168.0.1")]
    assert passing == [True, True, False]
    with pytest.raises(SettingsError, match="TURNBOOK_WEBHOOK_ALLOW"):
        read_settings({"TURNBOOK_WEBHOOK_ALLOW": "my-network"})


def test_only_a_names_reachable_addresses_are_kept():
    assert checked_addresses("mixed.test", lambda _: ["10.0.0.1", "1.2.3.4", "::1"], ()) == ["1.2.3.4"]
    with pytest.raises(NotSent, match="not public"):
        checked_addresses("inner.test", lambda _: ["10.0.0.1"], ())


@pytest.mark.parametrize(
    "url",
    [
        *(
            f"http://{host}/"
            for host in ("localhost", "a.localhost.", "127.1", "2130706433", "0x7f.1", "[::1]")
        ),
        *("http://user:secret@name.test/", "http:///path", "http://name.test:0/", "http://name.test:99999/"),
    ],
)
def test_an_address_that_can_never_work_is_refused_with_no_look_up(url):
    assert HttpSender((), 1).objection_to(url)
    assert HttpSender((), 1).objection_to("https://name.test:8443/a?b") is None


@in_a_loop
async def test_the_address_that_was_judged_is_the_one_connected_to():
    asked = []

    def resolve(host):
        asked.append(host)
        return ["127.0.0.1"]

    with Receiver() as receiver:
        post = Post(f"http://name.test:{receiver.port}/a?b=c", {}, b"x")
        with pytest.raises(NotSent, match="not public"):
            await HttpSender((), 60, resolve).send(post)
        assert receiver.requests == []
        assert (await HttpSender(LOOPBACK, 60, resolve).send(post)).status == 204
    assert asked == ["name.test"] * 2
    assert (receiver.requests[0].headers["host"], receiver.requests[0].path) == (
        f"name.test:{receiver.port}",
        "/a?b=c",
    )


@in_a_loop
async def test_a_certificate_must_be_for_the_name(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    making = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=name.test -addext subjectAltName=DNS:name.test"
    )
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)  # noqa: ASYNC221
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr(sender, "_certificates", lambda: ssl.create_default_context(cafile=certificate))
    sending = HttpSender(LOOPBACK, 60, lambda _: ["127.0.0.1"])
    with Receiver(tls=tls) as receiver:
        assert (await sending.send(Post(f"https://name.test:{receiver.port}/", {}, b"x"))).status == 204
        with pytest.raises(NotSent, match="TLS"):
            await sending.send(Post(f"https://other.test:{receiver.port}/", {}, b"x"))


START = datetime(2030, 1, 1, tzinfo=UTC)


def webhook(format="json", failing_since=None):
    return StoredWebhook("id", "player", "url", format, [], "secret", "", None, START, START, failing_since)


def message(attempts):
    return Message("id", "msg", "finished", "game", "key", b"{}", START, attempts, START)


def test_pauses_grow_to_a_day_and_end_after_three():
    time, pauses = START, []
    while retry_at := after_failure(webhook(), message(len(pauses) + 1), "error", time).retry_at:
        pauses.append(retry_at - time)
        time = retry_at
    assert pauses[:9] == sorted(pauses[:9])
    assert (pauses[0] <= timedelta(seconds=5), max(pauses) <= timedelta(days=1)) == (True, True)
    assert timedelta(days=3) <= time - START < timedelta(days=4)
    assert after_failure(webhook(failing_since=START), message(1), "error", time).disable


@pytest.mark.parametrize(
    ("format", "gone"), [("json", False), ("ntfy", False), ("discord", True), ("slack", True)]
)
def test_a_404_means_gone_only_where_the_service_says_so(format, gone):
    assert bool(after_response(webhook(format), message(1), Response(404, None), START).disable) == gone


def test_stray_failures_days_apart_switch_nothing_off_and_an_old_turn_is_retried():
    later = START + timedelta(days=4)
    attempt = after_failure(webhook(failing_since=START), evolve(message(1), queued_at=later), "error", later)
    assert (attempt.status, attempt.disable) == ("pending", None)

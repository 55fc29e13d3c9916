"""Redis as people really run it: with odd URLs, wrong passwords, restricted users and failovers."""

import asyncio
import socket
import socketserver
import threading
from contextlib import asynccontextmanager, contextmanager, suppress
from select import select

import pytest
import structlog

from infra.pubsub.bus import RedisBus, connect
from infra.pubsub.echo import Echo
from tests.scaling.loops import in_a_loop
from tests.scaling.test_pubsub import eventually
from tests.scaling.valkey import cluster, single
from tests.support.http import Person
from tests.support.operating import refused, run
from tests.support.server import Server, until


@asynccontextmanager
async def echoing(url):
    """Gives the echo after its first try, and the log's events."""
    redis = connect(url)
    bus = RedisBus(redis, "turnbook:")
    echo = Echo(bus)
    with structlog.testing.capture_logs() as logged:
        running = asyncio.gather(bus.run(), echo.run())
        try:
            await echo.tried.wait()
            yield echo, logged
        finally:
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running
            await redis.aclose()


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("redis://:Sup3r/xyz@127.0.0.1", "%2F"),
        ("redis://:12345#Sup3r@127.0.0.1", "%23"),
        ("redis://:Sup3r?xyz@127.0.0.1", "%3F"),
        ("redis://[:Sup3r@127.0.0.1", "cannot be used"),
        ("rediss://:Sup3r@127.0.0.1?ssl_cert_reqs=perhaps", "perhaps"),
        ("redis://:Sup3r@127.0.0.1?colour=red", "colour"),
    ],
)
def test_serve_refuses_a_bad_url_without_printing_its_password(monkeypatch, tmp_path, url, words):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    said = refused(run("serve", redis_url=url, data_dir=tmp_path))
    assert words in said
    assert not any(piece in said for piece in ("Sup3r", "xyz", "12345"))


def test_the_spellings_of_other_tools_are_understood():
    for url in ("rediss://127.0.0.1?ssl_cert_reqs=CERT_NONE", "valkeys://127.0.0.1?ssl_cert_reqs=none"):
        assert connect(url).connection_pool.make_connection().cert_reqs.name == "CERT_NONE"


@in_a_loop
async def test_a_wrong_password_is_logged_once_and_so_is_its_repair():
    with single("--requirepass", "right") as node:
        async with echoing(f"valkey://:sesame@127.0.0.1:{node.port}") as (echo, logged):
            await asyncio.sleep(0.7)
            assert (echo.works(), [each["event"] for each in logged]) == (False, ["redis_unreachable"])
            assert "AuthenticationError" in logged[0]["cause"]
            assert "sesame" not in str(logged)
            with socket.create_connection(("127.0.0.1", node.port)) as admin:
                admin.sendall(b"AUTH right\r\nCONFIG SET requirepass sesame\r\n")
                await eventually(echo.works)
            assert logged[-1]["event"] == "redis_back"


def test_health_is_false_for_a_user_with_no_channels(stores):
    with single() as node:
        node.ask("ACL", "SETUSER", "app", "on", ">sesame", "~*", "resetchannels", "+@all")
        url = f"redis://app:sesame@127.0.0.1:{node.port}"
        with Server(database_url=stores.new_database(), redis_url=url) as server:
            until(lambda: "redis_carries_no_messages" in server.log)
            assert Person(server).get("/health") == {"status": "ok", "redis": False}
            assert "permissions" in server.log
            assert "sesame" not in server.log
            node.ask("ACL", "SETUSER", "app", "&turnbook:*")
            until(lambda: Person(server).get("/health")["redis"])


@pytest.mark.long
@in_a_loop
async def test_each_node_of_a_cluster_must_carry_sharded_messages():
    with cluster() as nodes:
        async with echoing(nodes[0].url) as (echo, logged):
            assert echo.works()
            # As in Redis 6.2, which has clusters but not this command.
            nodes[2].ask("ACL", "SETUSER", "default", "-spublish")
            await eventually(lambda: not echo.works())
            assert "spublish" in logged[-1]["cause"]


@contextmanager
def moving_name(ports):
    """A port whose new connections go to the last of `ports`, as a provider's host name does after a failover."""

    def carry(client, *_):
        with suppress(OSError), socket.create_connection(("127.0.0.1", ports[-1])) as server:
            while data := (ready := select([client, server], [], [])[0][0]).recv(65536):
                (server if ready is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), carry) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield listener.server_address[1]
        finally:
            listener.shutdown()


@in_a_loop
async def test_a_demoted_primary_is_left_for_the_new_one():
    with single() as old, single() as new, moving_name(ports := [old.port]) as port:
        async with echoing(f"redis://127.0.0.1:{port}") as (echo, logged):
            assert echo.works()
            old.ask("REPLICAOF", "127.0.0.1", new.port)
            await eventually(lambda: not echo.works())
            await eventually(lambda: "replica" in str(logged))
            ports.append(new.port)
            await eventually(echo.works)
            assert (len(old.client.pubsub_channels()), len(new.client.pubsub_channels())) == (0, 1)

"""`turnbook bench`, against a real server."""

import asyncio
import json
import re
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from shutil import which

import psycopg
import pytest
from click.testing import CliRunner

from api.cli import main
from api.cli.bench.recordings import recordings
from tests.benchmarks.service.record import joined
from tests.support.server import PATIENT, Server


def bench(*arguments, **variables):
    return CliRunner().invoke(main, ["bench", *map(str, arguments)], env=variables)


@pytest.fixture(scope="module")
def keyed(stores):
    with Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, signup_key="open", **PATIENT
    ) as server:
        yield server


@contextmanager
def proxy(server, alter=lambda request, answer: answer, tls=None):
    """Passes each request on, and sends back what `alter` makes of its answer. None hangs up."""

    async def message(reader):
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        return head + await reader.readexactly(int(length[1]) if length else 0)

    async def relay(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", server.settings["port"])
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                request = await message(reader)
                requests.write(request)
                if (answer := alter(request, await message(answers))) is None:
                    break
                writer.write(answer)
        writer.close()
        requests.close()

    async def serve():
        async with await asyncio.start_server(relay, sock=listener, ssl=tls):
            await asyncio.to_thread(done.wait)

    listener, done = socket.create_server(("127.0.0.1", 0)), threading.Event()
    url = f"http{'s' * bool(tls)}://127.0.0.1:{listener.getsockname()[1]}"
    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    try:
        yield url
    finally:
        done.set()
        thread.join()


def test_it_plays_whole_games_and_says_what_it_leaves(keyed):
    commands = len(recordings()[0].moves) + 5
    done = bench(keyed.url, "--games", 1, "--commands", commands, "--signup-key", "open", "--json")

    assert done.exit_code == 0, done.output
    assert "leaves 4 players and at least 1 game at" in done.stderr
    figures = json.loads(done.stdout)
    assert [figures[name] for name in ("commands", "games", "games_finished", "retries")] == [
        commands,
        2,
        1,
        {},
    ]
    with psycopg.connect(keyed.settings["database_url"]) as database:
        games = database.execute("SELECT status, public, tags, cardinality(members) FROM lobby ORDER BY 1")
        assert games.fetchall() == [("finished", False, ["bench"], 4), ("playing", False, ["bench"], 4)]
        kept = database.execute("SELECT count(*), count(retry_key) FROM entries").fetchone()
        assert kept == (commands + 8, commands + 8)


def test_a_missing_sign_up_key_is_named(keyed):
    done = bench(keyed.url, TURNBOOK_SIGNUP_KEY=None)
    assert done.exit_code == 1
    assert re.search("POST /v1/players was answered 403.*key", done.stderr)


def test_it_stops_after_its_seconds(server):
    done = bench(server.url, "--games", 2, "--seconds", 1)
    assert done.exit_code == 0, done.output
    assert re.match(r"[\d,]+ commands a second: [\d,]+ in [\d.]+ s, with 2 games at once", done.stdout)


def test_it_waits_out_refusals_and_lost_answers_and_plays_nothing_twice(server):
    problem = b'HTTP/1.1 %d No\r\nRetry-After: 1\r\nContent-Length: 24\r\n\r\n{"detail":"Wait\\u001b."}'
    troubles = [problem % 429, problem % 503, None]

    def alter(request, answer):
        return troubles.pop() if troubles and b"/commands" in request else answer

    with proxy(server, alter) as url:
        done = bench(url, "--games", 3, "--commands", 12)
    assert done.exit_code == 0, done.output
    assert "sending again, after 429: Wait" in done.stderr
    assert "\x1b" not in done.stderr
    for explanation in ("TURNBOOK_RATE_LIMIT", "(503)", "1 request not answered", "12 in"):
        assert explanation in done.stdout


@pytest.mark.parametrize(
    ("path", "old", "new", "complaint"),
    [
        (b"/commands", b'"version":5', b'"version":6', "should be playing at version 5"),
        (b"/commands", b'"state":', b'"stale":', "cannot be read"),
        (b"?at=", b'"hash":"', b'"hash":"x","":"', "is not the one that was acknowledged"),
    ],
)
def test_a_wrong_answer_fails_the_run(server, path, old, new, complaint):
    def alter(request, answer):
        if path not in request:
            return answer
        body = answer.partition(b"\r\n\r\n")[2].replace(old, new)
        return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)

    with proxy(server, alter) as url:
        done = bench(url, "--games", 1, "--commands", 1)
    assert done.exit_code == 1
    assert complaint in done.stderr


@pytest.mark.skipif(not which("openssl"), reason="A certificate is made with openssl.")
def test_https_needs_a_trusted_certificate(server, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=bench -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    with proxy(server, tls=tls) as url:
        untrusted = bench(url, "--games", 1, "--commands", 3)
        trusted = bench(url, "--games", 1, "--commands", 3, SSL_CERT_FILE=str(certificate))
    assert untrusted.exit_code == 1
    assert "certificate verify failed" in untrusted.stderr
    assert trusted.exit_code == 0, trusted.output


def test_an_address_with_no_server_is_explained(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        complaints = {
            f"http://127.0.0.1:{unused.getsockname()[1]}": "Cannot reach",
            f"{server.url}/v1/elsewhere": "No Turnbook server is ready",
            "127.0.0.1:8000": "Give the server as http://",
            "http://127.0.0.1:port": "is no address",
        }
        for url, complaint in complaints.items():
            done = bench(url)
            assert (done.exit_code, complaint in done.stderr) == (1, True), done.output


def test_the_recordings_are_whole_games_under_todays_rules():
    for recording in recordings()[::8]:
        game = joined(recording.seed)
        for seat, prompt, command in recording.moves:
            assert game.table.prompt(seat) == prompt
            game.play(seat, json.loads(bytes(command)))
        assert game.table.status == "finished"

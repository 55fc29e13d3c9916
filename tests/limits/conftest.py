import resource
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import pytest

from tests.support.caps import capped, memory_of
from tests.support.http import Person, modest
from tests.support.server import PATIENT, Server, until
from tests.support.wire import PATIENCE, Wire

# Sizes keep their defaults, which is what must fit in memory. Times and counts are small, to be reached soon.
SMALL = {
    "header_seconds": 2,
    "send_seconds": 4,
    "max_address_streams": 10,
    "max_streams": 25,
    "max_requests": 40,
}
SPARE_BYTES, CPU_SECONDS = 800_000_000, 120
_addresses = (f"127.0.1.{number}" for number in count(1))


@pytest.fixture(scope="module")
def _capped_server(stores):
    server = Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, max_entries=20, **SMALL, **PATIENT
    )
    with server:
        pid = server.process.pid
        with capped(pid, resource.RLIMIT_DATA, memory_of(pid) + SPARE_BYTES):
            resource.prlimit(pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
            yield server


@pytest.fixture
def server(_capped_server):
    """Past its caps it dies or logs an error, and either fails the tests."""
    yield _capped_server
    assert _capped_server.process.poll() is None
    assert "MemoryError" not in _capped_server.log


@pytest.fixture
def bystander(server):
    """Plays throughout the test, and no move may fail or hang. Calling it waits until two more have landed."""
    person, moves, stop = Person.sign_up(server, "Bystander"), [], threading.Event()
    person.http.timeout = PATIENCE

    def play():
        game = {"status": None}
        while not stop.wait(0.05):
            game = game if game["status"] == "playing" else person.create()
            game = person.command(game, modest(game), prompt=game["you"]["prompt"])["game"]
            moves.append(game["version"])

    def plays_on():
        made = len(moves)
        until(lambda: playing.done() or len(moves) >= made + 2, 2 * PATIENCE, "the bystander's moves")
        assert not playing.done(), playing.exception()

    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(play)
        try:
            plays_on()
            yield plays_on
            plays_on()
        finally:
            stop.set()


@pytest.fixture
def client(server):
    """Each call gives a client at a loopback address of its own, and each call of that a connection."""
    with ExitStack() as wires:
        yield lambda: lambda data=b"", at=next(_addresses): wires.enter_context(Wire(server, at, data))  # noqa: B008

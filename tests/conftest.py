import os

import pytest

from tests.support.http import Person
from tests.support.server import PATIENT, Server
from tests.support.stores import UNUSUAL_DEFAULTS, open_stores

# The tests start hundreds of Python processes, and each would otherwise compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Tests that start browsers, installers or many processes, roughly the slowest first.
SLOW = (
    "tests/web/",
    "tests/docs/test_readme.py",
    "tests/faults/",
    "tests/benchmarks/",
    "tests/clients/test_terminal.py",
    "tests/api/test_serving.py",
    "tests/contract/",
    "tests/operating/",
    "tests/scaling/",
    "tests/limits/",
    "tests/infra/test_embedded.py",
    "tests/docs/test_guides.py",
    "tests/api/test_whole_game.py",
    "tests/api/test_moderation.py",
    "tests/api/test_later_release.py",
    "tests/api/test_plugins.py",
    "tests/fixtures/",
    "tests/release/",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Runs the slow files first, so that the workers finish together, and marks the quick tests."""

    def place(item):
        return next((n for n, path in enumerate(SLOW) if item.nodeid.startswith(path)), len(SLOW))

    items.sort(key=place)
    for item in items:
        if not (
            item.nodeid.startswith(SLOW)
            or "own_server" in item.fixturenames
            or item.get_closest_marker("long")
        ):
            item.add_marker("quick")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests spend their time waiting for clocks and restarts."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session")
def stores():
    """A real Postgres and a real Redis, started when a test first asks for them."""
    with open_stores() as opened:
        yield opened


@pytest.fixture(scope="session")
def server(stores):
    """Shared by most tests, which therefore never stop it and never count all of its games.

    Its database has another date style, time zone and isolation level, so they all show that these do not matter.
    """
    with Server(
        database_url=stores.new_database(defaults=UNUSUAL_DEFAULTS), redis_url=stores.redis_url, **PATIENT
    ) as running:
        yield running


@pytest.fixture(scope="session")
def twin(server):
    """A second process on the same database."""
    with Server(**server.settings | {"port": 0}) as running:
        yield running


@pytest.fixture
def own_server(stores):
    """Makes a server with a database of its own, to configure, stop or count: `with own_server() as server`."""
    return lambda **settings: Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, **PATIENT | settings
    )


@pytest.fixture
def ana(server):
    return Person.sign_up(server, "Ana")


@pytest.fixture
def ben(server):
    return Person.sign_up(server, "Ben")


@pytest.fixture
def cho(server):
    return Person.sign_up(server, "Cho")


@pytest.fixture
def anyone(server):
    return Person(server)


@pytest.fixture(scope="session")
def finished(server):
    """A public game that three bots have played to its end."""
    return Person.sign_up(server, "Host").finished_game(seed="finished")

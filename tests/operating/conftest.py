import psycopg
import pytest

from infra.postgres.admin import restore
from infra.postgres.admin.citus import distribute
from tests.support.operating import run, succeeded
from tests.support.server import ROOT
from tests.support.stores import SHARDS


@pytest.fixture(scope="session")
def stored_backup():
    """Players, a finished game of each ruleset, a running one, a fork and a campaign."""
    return ROOT / "tests/fixtures/format-1/backup.gz"


@pytest.fixture(scope="session")
def _spare_databases():
    return []


@pytest.fixture
def blank(stores, _spare_databases):
    """Gives an empty database's URL at each call. They are reused, as each costs the disk a second or two."""
    taken = []

    def take():
        taken.append(_spare_databases.pop() if _spare_databases else stores.new_database(distributed=False))
        return taken[-1]

    yield take
    if stores.has_citus:
        # Its extension would go with the schema.
        return
    for url in taken:
        with psycopg.connect(url, options="-c default_transaction_read_only=off") as connection:
            connection.execute(f"ALTER DATABASE {connection.info.dbname} RESET ALL")
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    _spare_databases.extend(taken)


@pytest.fixture
def filled(blank, stores, stored_backup):
    """The URL of a database that holds the stored backup, with no server on it."""
    url = blank()
    succeeded(run("restore", stored_backup, database_url=url))
    if stores.has_citus:
        distribute(url, SHARDS)
    return url


@pytest.fixture
def no_listening(monkeypatch):
    """Spares a test with no server the wait for a server's beat."""
    monkeypatch.setattr(restore, "_LISTEN_SECONDS", 0)

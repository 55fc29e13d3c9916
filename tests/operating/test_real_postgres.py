"""Postgres as people really run it: with other defaults, idle timeouts, standbys and TLS."""

import shutil
import signal
import subprocess
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from infra.embedded.binaries import Binaries
from infra.embedded.process import GuardedProcess
from infra.postgres.connecting import connect
from infra.postgres.database import Database
from infra.postgres.migrate import migrate
from infra.postgres.ratings import PostgresRatings
from infra.postgres.uptime import PostgresUptime
from services.errors import Unavailable
from tests.scaling.loops import in_a_loop
from tests.scaling.programs import Program, account_for, free_ports, installed, program_folder
from tests.support.cluster import Cluster
from tests.support.http import Person, at_once, refusal
from tests.support.operating import query, run
from tests.support.server import Server, until
from tests.support.stores import UNUSUAL_DEFAULTS, scratch_dir


@pytest.fixture(scope="module")
def unusual(stores):
    url = stores.new_database(defaults=UNUSUAL_DEFAULTS | {"idle_session_timeout": "1s"})
    migrate(url)
    return url


class Pool(Database):
    def __init__(self, url):
        super().__init__(url, 3, 30)

    async def __aenter__(self):
        await self.open()
        return self

    async def __aexit__(self, *_):
        await self.close()


def test_most_tests_run_on_a_database_with_other_defaults(server):
    shown = {name: query(server.settings["database_url"], f"SHOW {name}")[0][0] for name in UNUSUAL_DEFAULTS}
    assert shown == UNUSUAL_DEFAULTS


def test_doctor_and_backup_work_with_other_defaults(unusual, tmp_path):
    assert "Within 0.5 s" in run("doctor", database_url=unusual, data_dir=tmp_path).stdout
    assert run("backup", tmp_path / "backup.gz", database_url=unusual).exit_code == 0


def test_racing_commands_are_not_serialised_into_503(ana):
    games = [ana.create() for _ in range(8)]
    assert (
        at_once(*(lambda game=game: [ana.move(game) for _ in range(5)][-1]["version"] for game in games))
        == [6] * 8
    )


@in_a_loop
async def test_an_outage_across_a_change_of_clocks_keeps_its_length_and_a_float_its_digits(unusual):
    began = datetime(2040, 3, 25, 0, 30, tzinfo=UTC)
    async with Pool(unusual) as database:
        await PostgresUptime(database).beat(began, 1, began)
        ((start, end),) = await PostgresUptime(database).beat(began + timedelta(hours=1), 1, began)
        await database.rows("UPDATE installation SET beat = now()")
        assert end - start == timedelta(hours=1)
        assert await database.rows("SELECT 1::float8 / 3, current_setting('idle_session_timeout')") == [
            (1 / 3, "0")
        ]


@in_a_loop
async def test_connections_that_died_idle_are_not_handed_out(unusual):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    async with Pool(unusual) as database:
        for _ in range(2):
            async with database.connection(), database.connection(), database.connection():
                pass
            assert query(unusual, f"SELECT count(pg_terminate_backend(pid, 5000)) {others}")[0][0] >= 3
            assert await database.rows("SELECT 1") == [(1,)]


@in_a_loop
async def test_a_statement_that_can_never_work_is_not_called_an_outage(unusual):
    too_long = "SELECT string_agg(md5(n::text), '') FROM generate_series(1, 1000) AS n"
    async with Pool(unusual) as database:
        with pytest.raises(psycopg.errors.ProgramLimitExceeded):
            await database.rows(f"INSERT INTO ratings VALUES ('solus-grid', ({too_long}), 25, 8, 1, 0, 1000)")


@in_a_loop
async def test_health_fails_for_a_while_after_a_write_found_the_disk_full(unusual, monkeypatch):
    async with Pool(unusual) as database:
        uptime, now = PostgresUptime(database), datetime.now(UTC)
        with pytest.raises(Unavailable):
            await database.rows("DO $$ BEGIN RAISE disk_full; END $$")
        monkeypatch.setattr("infra.postgres.uptime._FRESH_SECONDS", 60)
        await uptime.beat(now, 60, now)
        with pytest.raises(Unavailable, match="disk is full"):
            await uptime.require_commits()
        database.disk_full_at -= 10
        await uptime.require_commits()


@in_a_loop
async def test_a_page_of_ratings_goes_on_from_a_rating_and_a_subject(unusual):
    async with Pool(unusual) as database:
        for name, rating in zip("abcd", (1300, 1200, 1200, 1100), strict=True):
            await database.rows(
                "INSERT INTO ratings VALUES ('x', %s, 25, 8, 1, 0, %s)", (f"bot:{name}", rating)
            )
        page = await PostgresRatings(database).page("x", 0, 5, (1200, "bot:b"))
    assert [(each.subject, each.rank) for each in page] == [("bot:c", 2), ("bot:d", 4)]


@pytest.mark.long
def test_health_follows_whether_a_move_can_be_committed(stores, tmp_path):
    with scratch_dir() as folder, Cluster(folder) as cluster:
        cluster.add_standby(synchronous=True)
        primary, standby = (str(folder / home / "sockets") for home in "ab")
        url = f"postgresql://turnbook@/turnbook?host={standby},{primary}"
        with Server(database_url=url, redis_url=stores.redis_url) as server:
            ana = Person.sign_up(server)
            game = ana.move(ana.create())

            def falls_ill_and_recovers(cure):
                ill = until(lambda: (answer := ana.http.get("/health")).is_error and answer)
                assert refusal(ill) == (503, "unavailable")
                assert ana.get("/health/live") == {"status": "ok"}
                assert ana.read(game)["status"] == "playing"
                doctor = run("doctor", database_url=url, data_dir=tmp_path)
                cluster.sql(cure, "SELECT pg_reload_conf()")
                until(lambda: ana.http.get("/health").is_success)
                ana.move(game)
                return doctor.stdout

            from_standby = run("backup", tmp_path / "backup.gz", database_url=url.replace(f",{primary}", ""))
            assert from_standby.exit_code == 0
            cluster.cut_replication()
            found = falls_ill_and_recovers("ALTER SYSTEM RESET synchronous_standby_names")
            assert (
                "fail  durability   Synchronous replicas: each commit waits for 1, and Postgres has 0"
                in found
            )
            cluster.sql("ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
            assert "is read-only" in falls_ill_and_recovers(
                "ALTER SYSTEM RESET default_transaction_read_only"
            )


@in_a_loop
async def test_verify_full_trusts_the_systems_roots_and_nothing_else(monkeypatch, tmp_path):
    with program_folder() as folder:
        account, (port,) = account_for(folder), free_ports(1)
        postgres, data = Binaries(account, print).postgres(None), folder / "data"
        creating = [
            str(postgres.with_name("initdb")),
            "-D",
            str(data),
            "-U",
            "ana",
            "-A",
            "trust",
            "--no-sync",
        ]
        initdb = GuardedProcess(account, creating, log=folder / "log", fds=(), stop_signal=signal.SIGTERM)
        assert initdb.wait() == 0
        initdb.stop()
        certificate, key = data / "server.crt", data / "server.key"
        signing = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj /CN=turnbook"
        names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
        subprocess.run([installed("openssl"), *signing.split(), *names], check=True, capture_output=True)  # noqa: ASYNC221
        for file in (certificate, key):
            shutil.chown(file, data.stat().st_uid)
        monkeypatch.setenv("HOME", str(tmp_path))
        with Program(
            folder, port, postgres, "-D", data, "-p", port, "-h", "127.0.0.1", "-k", "", "-l"
        ) as running:
            until(lambda: "ready to accept" in running.log)
            url = f"postgresql://ana@127.0.0.1:{port}/postgres?"
            with pytest.raises(psycopg.OperationalError, match="certificate verify failed"):
                connect(url + "sslmode=verify-full")
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
            for option in ("sslmode=verify-full", "sslrootcert=system"):
                with connect(url + option) as connection:
                    assert connection.pgconn.ssl_in_use
                async with Pool(url + option) as database:
                    assert await database.rows(
                        "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
                    ) == [(True,)]

"""The embedded servers, with real processes that really die."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs
import psycopg
import pytest
import redis

import infra
from infra.embedded import EmbeddedError, EmbeddedServers, binaries
from infra.embedded.account import NOBODY
from infra.embedded.places import cache_dir
from tests.support.stores import scratch_dir

ROOT = Path(infra.__file__).parent.parent
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")

SERVICE = """
import json, socket, sys, psycopg
from infra.embedded import EmbeddedServers

with EmbeddedServers(sys.argv[1]) as servers:
    try:
        print(json.dumps([servers.database_url, servers.postgres.pid, servers.redis.pid]), flush=True)
        sys.stdin.read()
    except KeyboardInterrupt:
        sys.stdin.read()
    with psycopg.connect(servers.database_url) as connection:
        encoding = connection.execute("SHOW server_encoding").fetchone()[0]
    valkey = socket.socket(socket.AF_UNIX)
    valkey.connect(servers.redis_url.removeprefix("unix://"))
    valkey.sendall(b"PING\\r\\n")
    print(encoding, valkey.recv(5).decode())
"""


@pytest.fixture(scope="module")
def blank_data():
    """A data folder that has been started once. Copying it is quicker than making another."""
    with scratch_dir() as folder:
        with EmbeddedServers(folder):
            pass
        yield folder


@pytest.fixture
def data(blank_data):
    with scratch_dir() as folder:
        shutil.copytree(blank_data / "postgres", folder / "postgres")
        yield folder


@contextmanager
def service(data_dir, python=sys.executable, cwd=ROOT, **options):
    """A stand-in for `turnbook serve`, which runs until its input ends."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [python, "-c", SERVICE, data_dir]
    with subprocess.Popen(command, cwd=cwd, start_new_session=True, **pipes, **options) as process:
        try:
            process.url, *process.servers = json.loads(process.stdout.readline())
            yield process
        finally:
            process.kill()


def query(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def write_note(url):
    query(url, "CREATE TABLE notes AS SELECT 'Zoë 遊' AS note")


def note_is_there(url):
    return query(url, "SELECT note FROM notes") == "Zoë 遊"


def ping(url):
    with redis.from_url(url) as client:
        return client.ping()


def is_alive(pid):
    try:
        os.kill(pid, 0)
        # A container may have nothing that reaps orphans.
        return sys.platform != "linux" or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False


def eventually(check):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        with suppress(psycopg.OperationalError, redis.ConnectionError):
            if check():
                return True
        time.sleep(0.05)
    return False


def test_data_survives_a_restart_and_nothing_is_left_running(data):
    with EmbeddedServers(data) as servers:
        write_note(servers.database_url)
        pids = [servers.postgres.pid, servers.redis.pid]
        assert all(map(is_alive, pids))
    assert not any(map(is_alive, pids))
    with EmbeddedServers(data) as servers:
        assert note_is_there(servers.database_url)
        settings = ("fsync", "synchronous_commit", "max_connections", "listen_addresses")
        assert [query(servers.database_url, f"SHOW {name}") for name in settings] == ["on", "on", "200", ""]


def test_the_servers_stop_when_the_service_is_killed(data):
    with service(data) as process:
        os.killpg(process.pid, signal.SIGKILL)
        assert eventually(lambda: not any(map(is_alive, process.servers)))
    assert not (data / "postgres" / "postmaster.pid").exists(), "Postgres stopped cleanly"


def test_a_start_straight_after_kill_9_waits_for_the_old_servers_and_finds_the_data(data):
    with service(data) as process:
        write_note(process.url)
        slow = process.servers[0]
        os.kill(slow, signal.SIGSTOP)
        process.kill()
        process.wait()
        # The old Postgres goes on only once the new start has said that it is waiting.
        with EmbeddedServers(data, say=lambda _: os.kill(slow, signal.SIGCONT)) as servers:
            assert eventually(lambda: not any(map(is_alive, process.servers)))
            assert note_is_there(servers.database_url)
            assert ping(servers.redis_url)


def test_ctrl_c_leaves_the_servers_to_the_service(data):
    with service(data) as process:
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.5)
        assert all(map(is_alive, process.servers))
        assert process.communicate()[0] == "UTF8 +PONG\n"
        assert not any(map(is_alive, process.servers))


def test_a_second_server_is_refused_and_the_first_carries_on(data):
    with EmbeddedServers(data) as first:
        with (
            pytest.raises(EmbeddedError, match="Another Turnbook server is already using"),
            EmbeddedServers(data, postgres=False),
        ):
            pass
        assert query(first.database_url, "SELECT 1") == 1
        assert ping(first.redis_url)


def test_a_long_relative_path_with_odd_characters_under_a_strict_umask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.chmod(0o700)
    relative = Path("my games, 100% 'é' $HOME", *["long " * 40] * 2)
    umask = os.umask(0o077)
    try:
        with EmbeddedServers(relative) as servers:
            monkeypatch.chdir("/")
            write_note(servers.database_url)
            servers.postgres.stop()
            servers.postgres.start()
            assert note_is_there(servers.database_url)
            assert ping(servers.redis_url)
            sockets = Path(servers.redis_url.removeprefix("unix://")).parent
            assert stat.S_IMODE(sockets.stat().st_mode) == 0o700
    finally:
        os.umask(umask)
    assert (tmp_path / relative / "postgres" / "PG_VERSION").exists()
    assert not sockets.exists()


def test_a_path_too_long_for_postgres_is_refused_by_name(tmp_path):
    with (
        pytest.raises(EmbeddedError, match="too long for Postgres"),
        EmbeddedServers(tmp_path.joinpath(*["x" * 200] * 4)),
    ):
        pass
    assert not list(tmp_path.iterdir())


@as_root
@on_linux
def test_as_root_the_servers_have_no_privilege_and_a_closed_folder_stays_closed(data):
    with EmbeddedServers(data) as servers:
        for server in (servers.postgres, servers.redis):
            lines = Path(f"/proc/{server.pid}/status").read_text().splitlines()
            status = {name: value.split() for name, _, value in (line.partition(":") for line in lines)}
            assert "0" not in status["Uid"] + status["Gid"] + status["Groups"]
            assert int(status["CapEff"][0], 16) == 0
    assert (data.stat().st_uid, stat.S_IMODE(data.stat().st_mode)) == (0, 0o700)


def test_the_watchdog_starts_a_server_that_died(data):
    news = []
    with EmbeddedServers(data, say=news.append) as servers:
        write_note(servers.database_url)
        for server in (servers.postgres, servers.redis):
            os.kill(server.pid, signal.SIGKILL)
        expected = {"Postgres died and was started again", "Valkey died and was started again"}
        assert eventually(lambda: expected <= set(news))
        assert note_is_there(servers.database_url)
        assert ping(servers.redis_url)


def test_a_server_stopped_or_killed_on_purpose_stays_down_until_started(data):
    with EmbeddedServers(data) as servers:
        database_url, redis_url = servers.database_url, servers.redis_url
        write_note(database_url)
        servers.postgres.kill()
        servers.redis.stop()
        time.sleep(0.7)
        assert (servers.postgres.pid, servers.redis.pid) == (None, None)
        with pytest.raises(psycopg.OperationalError):
            note_is_there(database_url)
        servers.postgres.start()
        servers.redis.start()
        assert note_is_there(database_url)
        assert ping(redis_url)


def test_without_restart_a_dead_server_stays_dead(tmp_path):
    with EmbeddedServers(tmp_path, postgres=False, restart=False) as servers:
        assert servers.database_url is None
        pid = servers.redis.pid
        os.kill(pid, signal.SIGKILL)
        time.sleep(0.7)
        assert servers.redis.pid == pid
        with pytest.raises(redis.ConnectionError):
            ping(servers.redis_url)


@on_linux
def test_a_pid_file_that_names_a_stranger_is_no_obstacle(data):
    with EmbeddedServers(data) as servers:
        servers.postgres.kill()
        pid_file = data / "postgres" / "postmaster.pid"
        # Valkey runs as the same user, so Postgres alone would take it for an earlier Postgres.
        pid_file.write_text(f"{servers.redis.pid}\n" + pid_file.read_text().partition("\n")[2])
        servers.postgres.start()
        assert query(servers.database_url, "SELECT 1") == 1


def test_a_postgres_that_cannot_start_shows_its_log_and_frees_the_folder(data):
    (data / "postgres" / "postgresql.auto.conf").write_text("no_such_setting = 1\n")
    with pytest.raises(EmbeddedError, match=r"(?s)did not start.*no_such_setting"), EmbeddedServers(data):
        pass
    (data / "postgres" / "postgresql.auto.conf").write_text("")
    with EmbeddedServers(data, redis=False) as servers:
        assert query(servers.database_url, "SELECT 1") == 1
        assert servers.redis_url is None


def test_a_folder_that_is_something_else_is_refused_and_left_alone(tmp_path):
    mine = tmp_path / "postgres" / "notes.txt"
    mine.parent.mkdir()
    mine.write_text("mine")
    with pytest.raises(EmbeddedError, match="is not Postgres data"), EmbeddedServers(tmp_path):
        pass
    with pytest.raises(EmbeddedError, match="Choose another --data-dir"), EmbeddedServers(mine):
        pass
    assert (mine.read_text(), mine.stat().st_uid) == ("mine", os.geteuid())


def test_someone_elses_folder_named_like_ours_keeps_its_owner_and_mode(tmp_path):
    with scratch_dir() as folder:
        tmp_path.chmod(0o755)
        (folder / "sockets").symlink_to(tmp_path)
        with EmbeddedServers(folder, postgres=False) as servers:
            assert ping(servers.redis_url)
    assert (tmp_path.stat().st_uid, stat.S_IMODE(tmp_path.stat().st_mode)) == (os.geteuid(), 0o755)
    assert not any(tmp_path.iterdir())


def test_with_both_urls_given_nothing_is_made(tmp_path):
    with EmbeddedServers(tmp_path / "data", postgres=False, redis=False) as servers:
        assert (servers.database_url, servers.redis_url) == (None, None)
    assert not (tmp_path / "data").exists()


@as_root
def test_an_ordinary_user_with_no_lang_and_a_strict_umask(blank_data):
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    with scratch_dir() as home:
        # The checkout may be closed to that user, and so may our Python.
        shutil.copytree(ROOT / "infra", home / "infra")
        os.chown(home, NOBODY, NOBODY)
        environment = {
            "HOME": str(home),
            "PYTHONPATH": str(Path(attrs.__file__).parent.parent),
            "TURNBOOK_CACHE_DIR": str(cache_dir()),
        }
        options = {"cwd": home, "env": environment, "umask": 0o077, **user}
        for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
            with suppress(OSError):
                if subprocess.run([python, "-c", "import psycopg"], **options).returncode == 0:
                    break
        else:
            pytest.skip("no Python here that another user may run with our packages")
        with service("data", python, **options) as process:
            write_note(process.url)
            assert process.communicate()[0] == "UTF8 +PONG\n"
        # Root may run that user's folder, and leaves it fit for that user.
        with EmbeddedServers(home / "data") as servers:
            assert note_is_there(servers.database_url)
        assert {each.stat().st_uid for each in (home / "data").rglob("*")} == {NOBODY}


@pytest.fixture
def offline(monkeypatch):
    """An empty cache, a channel that refuses connections, and no servers on the system."""
    with scratch_dir() as cache, socket.socket() as closed:
        cache.chmod(0o755)
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TURNBOOK_CACHE_DIR", str(cache))
        monkeypatch.setenv("TURNBOOK_CONDA_CHANNEL", f"http://127.0.0.1:{closed.getsockname()[1]}/channel")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PATH", str(cache))
        monkeypatch.setattr(binaries, "POSTGRES_HOMES", ())
        yield cache


def test_a_failed_fetch_names_the_settings_and_leaves_nothing_half_done(offline, tmp_path):
    with pytest.raises(EmbeddedError, match="the download failed") as failure, EmbeddedServers(tmp_path):
        pass
    assert "TURNBOOK_DATABASE_URL" in str(failure.value)
    assert "TURNBOOK_REDIS_URL" in str(failure.value)
    assert [each.name for each in offline.iterdir()] == ["fetch.lock"]


def test_a_folder_in_the_cache_that_we_did_not_make_is_kept(offline, tmp_path):
    mine = offline / "postgresql-18" / "notes.txt"
    mine.parent.mkdir()
    mine.write_text("mine")
    with pytest.raises(EmbeddedError, match="is in the way"), EmbeddedServers(tmp_path):
        pass
    assert mine.read_text() == "mine"


def test_offline_the_systems_servers_are_used(blank_data, tmp_path, monkeypatch, request):
    fetched = os.pathsep.join(str(each) for each in cache_dir().glob("*/bin"))
    path = os.environ["PATH"]
    request.getfixturevalue("offline")
    monkeypatch.setenv("PATH", f"{fetched}{os.pathsep}{path}")
    news = []
    with EmbeddedServers(tmp_path, say=news.append) as servers:
        assert query(servers.database_url, "SELECT 1") == 1
        assert ping(servers.redis_url)
    assert sum(line.endswith(" instead") for line in news) == 2


@as_root
def test_a_cache_that_the_servers_cannot_reach_is_named(offline, tmp_path):
    offline.chmod(0o700)
    with pytest.raises(EmbeddedError, match="Set TURNBOOK_CACHE_DIR"), EmbeddedServers(tmp_path):
        pass
    assert stat.S_IMODE(offline.stat().st_mode) == 0o700

"""Postgres: a cluster in the data folder, reached only through a private socket."""

import os
import shutil
import signal
from pathlib import Path
from urllib.parse import quote

import psycopg

from infra.embedded.errors import EmbeddedError
from infra.embedded.process import GuardedProcess
from infra.embedded.supervision import Server

PORT = 5432  # Only names the socket.
# Written once, so that an operator can tune them. Failed statements stay out of the log: they carry secrets.
SETTINGS = """
max_connections = 200
log_checkpoints = off
log_min_error_statement = panic
log_error_verbosity = terse
"""


def data_major(cluster: Path) -> int | None:
    """The major version that wrote the data, or None if there is none yet."""
    if not cluster.exists() or not any(cluster.iterdir()):
        return None
    try:
        return int((cluster / "PG_VERSION").read_text())
    except (FileNotFoundError, ValueError):
        raise EmbeddedError(
            f"{cluster} is not Postgres data: its PG_VERSION is missing or damaged. "
            "Restore it from a backup, or choose another --data-dir."
        ) from None


class Postgres(Server):
    name = "Postgres"

    @property
    def url(self) -> str:
        return self._url_of("turnbook")

    def create_cluster(self) -> None:
        """Runs initdb in a temporary folder and then renames it, so that a crash leaves no half-made cluster."""
        folder = self._folder
        draft = folder.cluster.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        folder.account.take(draft)
        offset = self._log_size()
        with folder.account.entrance(draft) as data:
            initdb = GuardedProcess(
                folder.account,
                [
                    str(self._program.with_name("initdb")),
                    *("-D", data.path, "-U", "turnbook", "-A", "trust", "-E", "UTF8", "--locale=C"),
                ],
                log=self._log,
                fds=(folder.servers_lock, *data.fds),
                stop_signal=signal.SIGTERM,
            )
        try:
            if initdb.wait() != 0:
                raise self._failure("could not create its data", offset)
        finally:
            initdb.stop()
        with open(
            os.open(draft / "postgresql.conf", os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW), "a"
        ) as settings:
            settings.write(SETTINGS)
            settings.flush()
            os.fsync(settings.fileno())
        draft.rename(folder.cluster)
        _sync(folder.cluster.parent)

    def ensure_database(self) -> None:
        with psycopg.connect(self._url_of("postgres"), autocommit=True) as connection:
            if not connection.execute("SELECT FROM pg_database WHERE datname = 'turnbook'").rowcount:
                connection.execute("CREATE DATABASE turnbook")

    def _url_of(self, database: str) -> str:
        return f"postgresql://turnbook@/{database}?host={quote(str(self._folder.sockets))}&port={PORT}"

    def _launch(self) -> GuardedProcess:
        folder = self._folder
        folder.account.take(folder.cluster)
        folder.account.take(folder.sockets)
        for pid_file in (folder.cluster / "postmaster.pid", folder.sockets / f".s.PGSQL.{PORT}.lock"):
            if _is_stale(pid_file, folder.cluster):
                pid_file.unlink()
        with folder.account.entrance(folder.cluster) as data, folder.account.entrance(folder.sockets) as run:
            return GuardedProcess(
                folder.account,
                [
                    str(self._program),
                    *("-D", data.path, "-k", run.path, "-p", str(PORT)),
                    *("-c", "listen_addresses=", "-c", "fsync=on"),
                    # Our watchdog restarts it instead. Postgres 18's own restart hangs for ever on a full disk.
                    *("-c", "restart_after_crash=off"),
                ],
                log=self._log,
                fds=(folder.servers_lock, *data.fds, *run.fds),
                stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave.
            )

    def _answers(self) -> bool:
        # Another Postgres on the same data could answer too, so first check that the pid is ours.
        if _pid_in(self._folder.cluster / "postmaster.pid") != self.pid:
            return False
        ping = psycopg.pq.PGconn.ping(f"{self._url_of('postgres')}&connect_timeout=5".encode())
        return ping == psycopg.pq.Ping.OK

    def _is_transient(self, log_text: str) -> bool:
        # The backends of a killed Postgres take a moment to exit.
        return "pre-existing shared memory block" in log_text or "already exists" in log_text


def _pid_in(pid_file: Path) -> int | None:
    try:
        return int(pid_file.read_bytes().partition(b"\n")[0])
    except (FileNotFoundError, ValueError):
        return None


def _is_stale(pid_file: Path, cluster: Path) -> bool:
    """Whether the pid file names a zombie or an unrelated process, which Postgres would take for a running server.

    That is common after a reboot or in a new container. If we cannot tell, the file is left for Postgres to judge.
    """
    process = Path(f"/proc/{_pid_in(pid_file)}")
    try:
        name, _, rest = (process / "stat").read_bytes().partition(b"(")[2].rpartition(b") ")
        if name not in (b"postgres", b"postmaster") or rest.startswith(b"Z"):
            return True
        return not (process / "cwd").samefile(cluster)
    except OSError:
        return False


def _sync(folder: Path) -> None:
    fd = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(fd)
    finally:
        os.close(fd)

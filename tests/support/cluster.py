"""A built-in Postgres that can fail over to a streaming standby, or go back to a copy of its files."""

import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psycopg

from infra.embedded import EmbeddedServers
from infra.embedded.postgres import PORT
from tests.faults import processes
from tests.support.server import until


class Cluster:
    """The primary lives in one of two data folders, and its standby in the other. They talk by Unix socket."""

    def __init__(self, folder, say=lambda _: None):
        self._homes = [folder / "a", folder / "b"]
        self._say = say
        self._running = ExitStack()
        self._standby = None
        # Under root, Postgres runs as another user, who must reach the primary's socket.
        folder.chmod(0o711)

    def __enter__(self):
        self.primary = self._start(self._homes[0])
        return self

    def __exit__(self, *_):
        self._running.close()

    @property
    def url(self):
        """Names both servers, so it leads to the primary before and after a failover."""
        hosts = ",".join(str(home / "sockets") for home in self._homes)
        return f"postgresql://turnbook@/turnbook?host={hosts}&port={PORT}&target_session_attrs=read-write"

    @property
    def socket(self):
        """The primary's."""
        return self.primary.data_dir / "sockets" / f".s.PGSQL.{PORT}"

    def sql(self, *statements):
        """Runs them on the primary, and gives the last one's rows."""
        return _sql(self.primary, *statements)

    def add_standby(self, *, synchronous):
        """Returns once the standby has all that was committed before the call."""
        (home,) = (each for each in self._homes if each.name != self.primary.data_dir.name)
        home.mkdir(0o711, exist_ok=True)
        program = Path(f"/proc/{self.primary.postgres.pid}/cmdline").read_text().partition("\0")[0]
        command = [Path(program).with_name("pg_basebackup"), "--dbname", self.primary.database_url]
        command += ["--pgdata", home / "postgres", "--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        copied = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert copied.returncode == 0, copied.stderr
        self._standby = self._start(home)
        if synchronous:
            self.sql("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()")
        wanted = [("streaming", "sync" if synchronous else "async")]
        until(
            lambda: self.sql("SELECT state, sync_state FROM pg_stat_replication") == wanted,
            what="replication",
        )
        ((written,),) = self.sql("SELECT pg_current_wal_flush_lsn()")
        until(
            lambda: self.sql(f"SELECT FROM pg_stat_replication WHERE flush_lsn >= '{written}'"),
            what="the standby's catching up",
        )

    def cut_replication(self):
        _sql(self._standby, "ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()")
        until(lambda: not self.sql("SELECT FROM pg_stat_replication"), what="an end to replication")

    def fail_over(self):
        """Kills the primary, deletes its files, and promotes the standby."""
        old = self.primary
        # All at once, as when a machine dies. A backend that outlived the rest would show its unconfirmed commit.
        processes.kill_family(old.postgres.pid)
        old.postgres.kill()
        old.__exit__()
        shutil.rmtree(old.data_dir / "postgres")
        assert _sql(self._standby, "SELECT pg_promote()") == [(True,)]
        self.primary, self._standby = self._standby, None

    def copy_files(self):
        self._while_stopped(shutil.copytree)

    def restore_files(self):
        def swap(data, copy):
            shutil.rmtree(data)
            copy.rename(data)

        self._while_stopped(swap)

    def _while_stopped(self, act):
        self.primary.postgres.stop()
        act(self.primary.data_dir / "postgres", self.primary.data_dir / "copy")
        self.primary.postgres.start()

    def _start(self, home):
        return self._running.enter_context(EmbeddedServers(home, redis=False, say=self._say))


def _sql(server, *statements):
    with psycopg.connect(server.database_url, autocommit=True, connect_timeout=10) as connection:
        for statement in statements:
            cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.rownumber is not None else None

"""The servers that the parts measure, each started for the purpose and stopped afterwards."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import redis
from attrs import frozen

from api.cli.bench.wire import Site
from infra.embedded import EmbeddedServers
from tests.benchmarks.service import machine
from tests.benchmarks.service.sizes import Size
from tests.support.server import ROOT, Server, environment
from tests.support.stores import Stores, with_database

# The limiter stays on, and counts every request.
LIMITS = {
    "rate_limit": 100_000_000,
    "signup_limit": 100_000,
    "max_games": 100_000,
    "daily_storage_mb": 1_000_000,
    "max_address_streams": 20_000,
    "max_requests": 20_000,
}
WORKER_SECONDS = 150
DURABILITY = ("fsync", "synchronous_commit", "full_page_writes")
SETTINGS = ("server_version", *DURABILITY, "wal_sync_method", "shared_buffers")


class Invalid(Exception):
    """The run shows nothing, because something other than a time went wrong."""


def require(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def query(database_url, statement, parameters=None):
    with psycopg.connect(database_url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else None


def durable_settings(database_url):
    shown = {name: query(database_url, f"SHOW {name}")[0][0] for name in SETTINGS}
    require(all(shown[name] == "on" for name in DURABILITY), f"Postgres is not durable: {shown}")
    return shown


@frozen
class Service:
    site: Site
    pid: int
    database_url: str | None = None

    def require_stored(self, tables):
        """Asks Postgres itself for every entry that these tables were told of, and for no more."""
        told = {game.id: (game.version, game.version, game.hash) for each in tables for game in each.receipts}
        statement = """
            SELECT game_id::text, count(*), max(version), (array_agg(hash ORDER BY version DESC))[1]
            FROM entries WHERE game_id = ANY (%s::uuid[]) GROUP BY game_id
        """
        stored = {id: tuple(rest) for id, *rest in query(self.database_url, statement, (list(told),))}
        wrong = [id for id in told if stored.get(id) != told[id]]
        require(not wrong, f"{len(wrong)} games are not stored as they were acknowledged: {wrong[:3]}")
        require(not self.site.retries, f"Requests had to be sent again: {dict(self.site.retries)}")


@frozen
class Rig:
    size: Size
    folder: Path
    servers: EmbeddedServers
    peers: Path | None
    """Where boardgame.io is or will be installed. None leaves the peers out."""
    baseline: Path | None
    """A checkout of another release."""
    citus: Stores | None = None

    def new_database(self, copy_of=None):
        name = f"bench_{uuid4().hex}"
        template = f"{urlsplit(copy_of).path[1:]} STRATEGY file_copy" if copy_of else "template0"
        query(self.servers.database_url, f"CREATE DATABASE {name} TEMPLATE {template}")
        return with_database(self.servers.database_url, name)

    def drop_databases(self):
        """So that no part pays for the vacuuming and the writes that the last one left."""
        for (name,) in query(
            self.servers.database_url, "SELECT datname FROM pg_database WHERE datname ~ '^bench_'"
        ):
            query(self.servers.database_url, f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def turnbook(self, database_url=None, **settings):
        database_url = database_url or self.new_database()
        settings["database_seconds"] = self.size.database_seconds
        with Server(
            database_url=database_url, redis_url=self.servers.redis_url, **LIMITS, **settings
        ) as server:
            yield Service(Site(server.url), server.process.pid, database_url)

    @contextmanager
    def bare(self):
        with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with child(*python("bare"), str(listener.fileno()), pass_fds=[listener.fileno()]) as process:
                site = Site(f"http://127.0.0.1:{listener.getsockname()[1]}")
                listener.close()
                yield Service(site, process.pid)

    def stores(self):
        shown = durable_settings(self.servers.database_url)
        with redis.Redis.from_url(self.servers.redis_url) as client:
            about = client.info("server")
        version = about.get("valkey_version", about["redis_version"])
        return {**shown, "file_system": machine.file_system(self.folder), "valkey": version}


def python(module):
    return sys.executable, "-m", f"{__package__}.{module}"


@contextmanager
def child(*command, **options):
    with subprocess.Popen(command, **{"cwd": ROOT, "env": environment(), **options}) as process:
        try:
            yield process
        finally:
            process.kill()


class Worker:
    """A process that answers each line of JSON with another."""

    def __init__(self, name, process):
        self.pid = process.pid
        self._name = name
        self._process = process

    def lower_priority(self, by):
        os.setpriority(os.PRIO_PROCESS, self.pid, os.getpriority(os.PRIO_PROCESS, self.pid) + by)

    async def ask(self, **question):
        self._process.stdin.write(json.dumps(question).encode() + b"\n")
        try:
            async with asyncio.timeout(WORKER_SECONDS):
                line = await self._process.stdout.readline()
        except TimeoutError:
            raise Invalid(f"{self._name} did not answer in {WORKER_SECONDS} seconds.") from None
        require(line, f"{self._name} ended.")
        answer = json.loads(line)
        require("error" not in answer, f"{self._name}: {answer.get('error')}")
        return answer


@asynccontextmanager
async def worker(name, *command, **variables):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "limit": 2**24}
    process = await asyncio.create_subprocess_exec(*command, cwd=ROOT, env=environment() | variables, **pipes)
    try:
        yield Worker(name, process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def settle(*pids):
    """Waits until these processes have finished what the last round left them, so that the next does not pay."""
    for _ in range(100):
        before = sum(map(machine.cpu_seconds, pids))
        await asyncio.sleep(0.2)
        if sum(map(machine.cpu_seconds, pids)) - before < 0.035:
            return


@contextmanager
def open_rig(size, scratch, peers, peers_dir, baseline, citus_url=None):
    with tempfile.TemporaryDirectory(prefix="turnbook-bench-", dir=scratch) as name:
        folder = Path(name)
        with EmbeddedServers(folder / "data", restart=False) as servers:
            citus = Stores(citus_url, servers.redis_url) if citus_url else None
            peers_folder = (peers_dir or folder / "peers") if peers else None
            try:
                yield Rig(size, folder, servers, peers_folder, baseline, citus)
            finally:
                if citus:
                    citus.drop_databases()

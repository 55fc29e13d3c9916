"""Real servers for tests: those the environment names, else containers, else the embedded ones."""

import os
import tempfile
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

from infra.embedded import EmbeddedServers
from infra.postgres.admin.citus import distribute

POSTGRES_IMAGE = "postgres:18"
VALKEY_IMAGE = "valkey/valkey:9"
CITUS_IMAGE = "citusdata/citus:14.0"
SHARDS = 4
UNUSUAL_DEFAULTS = {
    "DateStyle": "SQL, DMY",
    "IntervalStyle": "sql_standard",
    "TimeZone": "Europe/Berlin",
    "default_transaction_isolation": "serializable",
    "extra_float_digits": "-3",
    "bytea_output": "escape",
}


class Stores:
    def __init__(self, admin_url, redis_url):
        self.redis_url = redis_url
        self._admin_url = admin_url
        self._databases = []
        self._workers = citus_workers(admin_url)

    @property
    def has_citus(self):
        return self._workers is not None

    def new_database(self, distributed=True, defaults=None):
        """The URL of a fresh database, which lasts until the session ends.

        It is empty, except on Citus, where it has Turnbook's tables, distributed, unless that is not wanted.
        `defaults` are settings for its sessions.
        """
        name = f"turnbook_test_{uuid.uuid4().hex}"
        self._execute("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8'", name)
        self._databases.append(name)
        url = with_database(self._admin_url, name)
        if self.has_citus:
            self._form_cluster(url)
            if distributed:
                distribute(url, SHARDS)
        for setting, value in (defaults or {}).items():
            with psycopg.connect(self._admin_url, autocommit=True) as connection:
                connection.execute(f"ALTER DATABASE {name} SET {setting} = '{value}'")
        return url

    def drop_databases(self):
        while self._databases:
            self._execute("DROP DATABASE IF EXISTS {} WITH (FORCE)", self._databases.pop())

    def _execute(self, statement, database):
        with psycopg.connect(self._admin_url, autocommit=True) as connection:
            statement = sql.SQL(statement).format(sql.Identifier(database)).as_string()
            connection.execute(statement)
            self._on_workers(connection, statement)

    def _form_cluster(self, url):
        """Citus is per database, so each new one gets the nodes of the one that was named."""
        with psycopg.connect(self._admin_url) as admin, psycopg.connect(url, autocommit=True) as connection:
            # Some tests make a table fail by giving it a trigger.
            connection.execute(
                f"ALTER DATABASE {connection.info.dbname} SET citus.enable_unsafe_triggers = on"
            )
            connection.execute("CREATE EXTENSION citus")
            self._on_workers(connection, "CREATE EXTENSION citus")
            for coordinator in admin.execute("SELECT nodename, nodeport FROM pg_dist_node WHERE groupid = 0"):
                connection.execute("SELECT citus_set_coordinator_host(%s, %s)", coordinator)
            for worker in self._workers:
                connection.execute("SELECT citus_add_node(%s, %s)", worker)

    def _on_workers(self, connection, statement):
        """Through the coordinator, since only it may be able to reach them."""
        for host, port in self._workers or ():
            succeeded, result = connection.execute(
                "SELECT success, result FROM master_run_on_worker(%s::text[], %s::integer[], %s::text[], false)",
                ([host], [port], [statement]),
            ).fetchone()
            assert succeeded, f"{host}:{port}: {result}"


def citus_workers(url):
    """None if that database has no Citus."""
    with psycopg.connect(url) as connection:
        if connection.execute("SELECT FROM pg_extension WHERE extname = 'citus'").rowcount:
            return connection.execute(
                "SELECT * FROM citus_get_active_worker_nodes() ORDER BY 1, 2"
            ).fetchall()
    return None


def with_database(url, name):
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not pair.startswith("dbname="))
    return f"{parts.scheme}://{parts.netloc}/{name}" + (f"?{query}" if query else "")


@contextmanager
def scratch_dir():
    """A temporary folder that can serve as a data folder."""
    with tempfile.TemporaryDirectory(prefix="turnbook-test-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def open_stores():
    given_database = os.environ.get("TURNBOOK_TEST_DATABASE_URL")
    database_url, redis_url = given_database, os.environ.get("TURNBOOK_TEST_REDIS_URL")
    with ExitStack() as stack:
        wanted = os.environ.get("TURNBOOK_TEST_SERVERS")
        if wanted == "citus" and not database_url:
            assert docker_answers(), "TURNBOOK_TEST_SERVERS=citus needs Docker, which does not answer."
            database_url = stack.enter_context(postgres_container(CITUS_IMAGE))
        if not (database_url and redis_url) and wanted != "embedded" and docker_answers():
            database_url = database_url or stack.enter_context(postgres_container())
            redis_url = redis_url or stack.enter_context(valkey_container())
        if not (database_url and redis_url):
            folder = stack.enter_context(scratch_dir())
            own = stack.enter_context(EmbeddedServers(folder, postgres=not database_url, redis=not redis_url))
            database_url, redis_url = database_url or own.database_url, redis_url or own.redis_url
        stores = Stores(database_url, redis_url)
        if given_database:  # Any other server is thrown away whole, which is quicker.
            stack.callback(stores.drop_databases)
        yield stores


def docker_answers():
    """A `docker` program on PATH proves nothing, so ask the engine."""
    import docker

    try:
        with closing(docker.from_env(timeout=3)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def postgres_container(image=POSTGRES_IMAGE):
    from testcontainers.community.postgres import PostgresContainer

    command = "postgres -c max_connections=200"
    if image == CITUS_IMAGE:
        # Citus runs a background worker for each database, and reports usage to its makers unless told not to.
        command += " -c max_worker_processes=100 -c citus.enable_statistics_collection=off"
    container = PostgresContainer(image, driver=None)
    with container.with_command(command):
        yield container.get_connection_url()


@contextmanager
def valkey_container():
    from testcontainers.community.redis import RedisContainer

    with RedisContainer(VALKEY_IMAGE) as container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"

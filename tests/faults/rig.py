"""What the faults are done to: two server processes, a proxy for each, and a Postgres and Valkey of their own."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from infra.embedded import EmbeddedServers
from infra.embedded.valkey import Valkey
from tests.faults import volume
from tests.faults.proxy import Proxy
from tests.support.cluster import Cluster
from tests.support.receivers import Receiver
from tests.support.server import Server, turnbook
from tests.support.stores import scratch_dir


@dataclass
class Rig:
    folder: Path
    cluster: Cluster
    redis: Valkey
    proxies: list[Proxy]
    servers: list[Server]
    news: list[str]
    """What the built-in servers' watchdog has said."""
    receiver: Receiver

    @property
    def postgres(self):
        return self.cluster.primary.postgres

    def rebuild_projections(self):
        """From nothing, or rows that the rebuild left alone would pass for rebuilt ones."""
        self.cluster.sql("DELETE FROM lobby", "DELETE FROM ratings")
        result = turnbook("projections", "rebuild", database_url=self.postgres.url)
        assert result.returncode == 0, result.stderr

    def logs(self):
        postgres = (self.cluster.primary.data_dir / "logs" / "postgres.log").read_text(errors="replace")
        return [postgres, *(server.log for server in self.servers)]

    def logged_errors(self):
        return [line for server in self.servers for line in server.errors]


@asynccontextmanager
async def open_rig(module, own_volume):
    async with AsyncExitStack() as stack:
        folder, news = stack.enter_context(volume.mounted() if own_volume else scratch_dir()), []
        cluster = stack.enter_context(Cluster(folder, news.append))
        redis = stack.enter_context(EmbeddedServers(folder / "redis", postgres=False, say=news.append)).redis
        rig = Rig(folder, cluster, redis, [], [], news, stack.enter_context(Receiver()))
        # So that the write-ahead log fits the volume.
        cluster.sql("ALTER SYSTEM SET max_wal_size = '64MB'", "ALTER SYSTEM SET min_wal_size = '32MB'")
        cluster.sql("SELECT pg_reload_conf()")
        for _ in range(2):
            proxy = await stack.enter_async_context(Proxy(lambda: cluster.socket))
            url = f"postgresql://turnbook@127.0.0.1:{proxy.port}/turnbook?sslmode=disable"
            # A rate limit that nobody reaches, so that each request does go to Redis.
            server = Server(
                module=module,
                database_url=url,
                redis_url=redis.url,
                rate_limit=10**6,
                bot_processes=1,
                webhook_allow="127.0.0.1",
                webhook_seconds=2,
            )
            rig.proxies.append(proxy)
            rig.servers.append(server)
        stack.callback(lambda: [server.discard() for server in rig.servers])
        await asyncio.gather(*(asyncio.to_thread(server.start) for server in rig.servers))
        yield rig

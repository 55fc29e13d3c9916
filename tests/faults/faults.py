"""The faults. Each returns only after it has struck and has been lifted, so one that misses fails the run."""

import asyncio
import os
import signal
import time
from contextlib import asynccontextmanager, suppress

import psycopg

from tests.faults import processes, volume
from tests.faults.crowd import SOLO
from tests.faults.proxy import is_campaign_start, is_creation, is_order


async def until(condition):
    while not condition():  # noqa: ASYNC110 (what it looks at has no event)
        await asyncio.sleep(0.02)


async def _start_again(server):
    # As a supervisor would: a process that meets no database as it starts says so, and exits.
    while True:
        with suppress(AssertionError):
            return await asyncio.to_thread(server.start)


async def kill_server(rig, crowd, fault):
    """Between a commit and its answer."""
    server = rig.servers[fault.server]
    async with rig.proxies[fault.server].catch() as line:
        await line.commit()
        server.process.kill()
    assert await asyncio.to_thread(server.process.wait) == -signal.SIGKILL
    await _start_again(server)


async def stop_server(rig, crowd, fault):
    """SIGTERM, with a commit in flight."""
    server = rig.servers[fault.server]
    async with rig.proxies[fault.server].catch() as line:
        server.process.terminate()
        await asyncio.sleep(0.3)
        line.send()
    assert await asyncio.to_thread(server.process.wait) == 0
    await _start_again(server)


async def freeze_server(rig, crowd, fault):
    """With a commit on its way, which lands while the process sleeps."""
    async with rig.proxies[fault.server].catch() as line:
        with processes.frozen(rig.servers[fault.server].process.pid):
            line.send()
            line.release()
            await asyncio.sleep(fault.seconds)


@asynccontextmanager
async def _revived(rig, server):
    """Ends once the service's own watchdog has started the server again."""
    told = len(rig.news)
    yield server.pid
    await until(lambda: f"{server.name} died and was started again" in rig.news[told:])


async def kill_postgres(rig, crowd, fault):
    """Every process of it, with a commit on its way."""
    async with rig.proxies[fault.server].catch() as line, _revived(rig, rig.postgres) as pid:
        line.send()
        processes.kill_family(pid)


async def freeze_postgres(rig, crowd, fault):
    """With a commit that it will find on waking, perhaps long after the server gave up."""
    async with rig.proxies[fault.server].catch() as line:
        with processes.frozen(rig.postgres.pid):
            line.send()
            line.release()
            await asyncio.sleep(fault.seconds)


async def fail_over(rig, crowd, fault, synchronous=True):
    """Replication breaks, the primary takes one more commit and dies, and the standby is promoted."""
    await asyncio.to_thread(rig.cluster.add_standby, synchronous=synchronous)
    async with rig.proxies[fault.server].catch() as line:
        await asyncio.to_thread(rig.cluster.cut_replication)
        earlier = {
            digest for (digest,) in await asyncio.to_thread(rig.cluster.sql, "SELECT hash FROM entries")
        }
        line.send()
        line.release()
        await asyncio.sleep(fault.seconds / 5)
        if not synchronous:
            # Until there is an answered move to lose.
            sent = crowd.wire.requests
            await until(lambda: {each["receipt"][1] for each in sent if "receipt" in each} - earlier)
        await asyncio.to_thread(rig.cluster.fail_over)


async def fail_over_lagging(rig, crowd, fault):
    """To an asynchronous standby. That loses answered moves, so no schedule has it."""
    await fail_over(rig, crowd, fault, synchronous=False)


async def kill_redis(rig, crowd, fault):
    async with _revived(rig, rig.redis) as pid:
        os.kill(pid, signal.SIGKILL)


async def freeze_redis(rig, crowd, fault):
    with processes.frozen(rig.redis.pid):
        await asyncio.sleep(fault.seconds)


async def lose_statement(rig, crowd, fault):
    async with rig.proxies[fault.server].catch() as line:
        line.cut()


async def lose_answer(rig, crowd, fault):
    async with rig.proxies[fault.server].catch() as line:
        await line.commit()
        line.cut()


async def lose_creation(rig, crowd, fault):
    """The answer to the commit of a new game."""

    async def cut():
        async with rig.proxies[fault.server].catch(is_creation) as line:
            await line.commit()
            line.cut()

    async with asyncio.TaskGroup() as group:
        cutting = group.create_task(cut())
        crowd.open_table(SOLO, once=True, server=fault.server)
        while not (await asyncio.wait([cutting], timeout=3))[0]:
            crowd.open_table(SOLO, once=True, server=fault.server)


async def lose_campaign_start(rig, crowd, fault):
    """The answer to the commit that starts a campaign's game, which has yet to be created."""
    with crowd.wire.steering("games", fault.server):
        async with rig.proxies[fault.server].catch(is_campaign_start) as line:
            await line.commit()
            line.cut()


async def lose_order(rig, crowd, fault):
    """A standing order's commit, before Postgres gets it."""
    with crowd.wire.steering("standing-order", fault.server):
        async with rig.proxies[fault.server].catch(is_order) as line:
            line.cut()


async def delay_statement(rig, crowd, fault):
    """The server sees its connection break, and the statement reaches Postgres later, in a race with the retry."""
    async with rig.proxies[fault.server].catch() as line:
        line.cut_server()
        await asyncio.sleep(fault.seconds / 30)
        await line.commit()
        line.cut()


async def withhold_answer(rig, crowd, fault):
    """One connection falls silent after a commit, while the others work."""
    async with rig.proxies[fault.server].catch() as line:
        await line.commit()
        await asyncio.sleep(fault.seconds)


async def drop_clients(rig, crowd, fault):
    """Clients lose their connections while their commit is under way."""
    dropped = 0
    while not dropped:
        async with rig.proxies[fault.server].catch() as line:
            dropped = crowd.wire.hang_up()
            await asyncio.sleep(fault.seconds / 30)
            line.send()


async def fill_disk(rig, crowd, fault):
    """Until Postgres has refused a write for it or has died of it, and then a while longer."""

    def signs():
        return rig.postgres.pid, [proxy.disk_full_errors for proxy in rig.proxies]

    before = signs()
    try:
        await until(lambda: volume.fill(rig.folder) or signs() != before)
        end = time.monotonic() + fault.seconds / 2
        await until(lambda: volume.fill(rig.folder) or time.monotonic() > end)
    finally:
        volume.empty(rig.folder)


async def fill_disk_to_crash(rig, crowd, fault):
    """The write-ahead log finds no room, which Postgres does not survive."""

    def use_up_a_log_file():
        volume.fill(rig.folder)
        with suppress(psycopg.Error):
            rig.cluster.sql("SELECT pg_logical_emit_message(false, 'fill', '')", "SELECT pg_switch_wal()")

    async with _revived(rig, rig.postgres) as pid:
        try:
            while rig.postgres.pid == pid:
                await asyncio.to_thread(use_up_a_log_file)
            await asyncio.sleep(fault.seconds / 3)
        finally:
            volume.empty(rig.folder)


# Each with what it is done to, and its share of a long schedule.
KINDS = {
    strike.__name__: (strike, target, share)
    for strike, target, share in (
        (kill_server, "server", 4),
        (stop_server, "server", 1),
        (freeze_server, "server", 3),
        (kill_postgres, "postgres", 5),
        (freeze_postgres, "postgres", 3),
        (fail_over, "postgres", 2),
        (kill_redis, "redis", 3),
        (freeze_redis, "redis", 2),
        (lose_statement, "server", 2),
        (lose_answer, "server", 4),
        (lose_creation, "server", 1),
        (lose_campaign_start, "server", 1),
        (lose_order, "server", 1),
        (delay_statement, "server", 3),
        (withhold_answer, "server", 1),
        (drop_clients, "server", 2),
        (fill_disk, "postgres", 2),
        (fill_disk_to_crash, "postgres", 1),
    )
}
STRIKES = {name: strike for name, (strike, _, _) in KINDS.items()} | {"fail_over_lagging": fail_over_lagging}
NEED_A_VOLUME = {"fill_disk", "fill_disk_to_crash"}

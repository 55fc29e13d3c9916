"""Commands a second and their p99, with many games at once, in turns with each baseline."""

from contextlib import AsyncExitStack
from itertools import cycle
from statistics import mean
from time import perf_counter, process_time

from api.cli.bench.recordings import SEATS, recordings
from api.cli.bench.rounds import flat_out
from api.cli.bench.tables import seated
from api.cli.bench.wire import Connection
from tests.benchmarks.service import peers
from tests.benchmarks.service.driving import stagger
from tests.benchmarks.service.machine import TICK_SECONDS, cpu_seconds
from tests.benchmarks.service.rig import durable_settings, query, require, settle

MINIMAL = "Turnbook, minimal reply"
ON_CITUS = "Turnbook on Citus"


class BareClient:
    """Sends the bare route what a table sends the service."""

    def __init__(self, connection, table):
        self._connection = connection
        self._head = connection.site.head("POST", "/nothing", table.tokens[0])
        self._requests = cycle(table.recording.requests)

    async def step(self):
        began = perf_counter()
        await self._connection.send(
            b"%bIdempotency-Key: move-%d\r\n%b" % (self._head, 1, next(self._requests)[1])
        )
        return perf_counter() - began


async def timed(findings, name, playing, processes):
    """Awaits a round, and notes what it cost each process. The load's is this one, unless another is named."""
    before, own = {who: cpu_seconds(pid) for who, pid in processes.items()}, process_time()
    played = await playing
    used = {"load": process_time() - own}
    await settle(processes["server"])
    # Linux counts whole ticks. A toy round may use less than one, and ratios divide by this.
    used |= {who: max(cpu_seconds(pid) - before[who], TICK_SECONDS) for who, pid in processes.items()}
    findings.add(f"{name}, a second", played.rate)
    findings.add(f"{name}, p50 ms", played.ms(50))
    findings.add(f"{name}, p99 ms", played.ms(99))
    for who, cpu in used.items():
        findings.add(f"{name}, {who} CPU µs each", 1e6 * cpu / played.count)
    return played


def disk_use(database_url):
    """Bytes of all tables with their indexes, bytes of WAL so far, and entries."""
    statement = """
        SELECT sum(pg_total_relation_size(relid)), pg_current_wal_lsn() - '0/0', (SELECT count(*) FROM entries)
        FROM pg_stat_user_tables
    """
    return [int(each) for each in query(database_url, statement)[0]]


async def turnbook_round(rig, findings, name, service, tables):
    for table in tables:
        table.minimal = name == MINIMAL
    processes = {"server": service.pid, "Postgres": rig.servers.postgres.pid, "Valkey": rig.servers.redis.pid}
    wal, replies = disk_use(service.database_url)[1], sum(table.reply_bytes for table in tables)
    played = await timed(findings, name, flat_out(tables, rig.size.seconds), processes)
    replies = sum(table.reply_bytes for table in tables) - replies
    findings.add(f"{name}, reply bytes each", replies / played.count)
    findings.add(f"{name}, WAL bytes each", (disk_use(service.database_url)[1] - wal) / played.count)


def citus_database(citus):
    require(citus.has_citus, "The database that --citus names has no Citus extension.")
    url = citus.new_database()
    durable_settings(url)
    return url


async def measure(rig, findings):
    size = rig.size
    async with AsyncExitStack() as stack:
        rivals = await stack.enter_async_context(peers.boardgame_io(rig, findings))
        inserts = peers.pgbench(rig, findings)
        bare, service = stack.enter_context(rig.bare()), stack.enter_context(rig.turnbook())
        tables = await stack.enter_async_context(seated(service.site, size.games))
        idlers = [BareClient(stack.enter_context(Connection(bare.site)), table) for table in tables]
        await flat_out(idlers, count=len(idlers))
        await flat_out(idlers, size.seconds / 6)
        await stagger(tables)
        if rig.baseline:
            earlier = stack.enter_context(rig.turnbook(root=rig.baseline))
            earlier_tables = await stack.enter_async_context(seated(earlier.site, size.games))
            await stagger(earlier_tables)
        if rig.citus:
            sharded = stack.enter_context(rig.turnbook(citus_database(rig.citus)))
            sharded_tables = await stack.enter_async_context(seated(sharded.site, size.games))
            await stagger(sharded_tables)
        first = disk_use(service.database_url)
        for _ in range(size.rounds):
            await turnbook_round(rig, findings, "Turnbook", service, tables)
            if rig.baseline:
                await turnbook_round(rig, findings, "baseline", earlier, earlier_tables)
            if rig.citus:
                await timed(
                    findings, ON_CITUS, flat_out(sharded_tables, size.seconds), {"server": sharded.pid}
                )
            await turnbook_round(rig, findings, MINIMAL, service, tables)
            await timed(findings, "bare route", flat_out(idlers, size.seconds / 2), {"server": bare.pid})
            for rival in rivals:
                await timed(findings, rival.name, rival.play(size.seconds), rival.processes)
            if inserts:
                findings.add("pgbench inserts, a second", await inserts())
        service.require_stored(tables)
        if rig.citus:
            sharded.require_stored(sharded_tables)
        for rival in rivals:
            await rival.require_stored()
        last = disk_use(service.database_url)

    moves = mean(len(each.moves) for each in recordings())
    findings.add("a whole game, commands", moves)
    findings.add("a whole game, stored bytes", (last[0] - first[0]) / (last[2] - first[2]) * (moves + SEATS))
    findings.notes.append(f"All {last[2]:,} entries are in Postgres, with the hashes that were acknowledged.")

    def over(baseline, figure="a second", ours="Turnbook"):
        return findings.ratios(f"{ours}, {figure}", f"{baseline}, {figure}")

    for baseline in (peers.IN_MEMORY, "pgbench inserts", "bare route"):
        for ratio in over(baseline):
            findings.add(f"commands a second, over {baseline}", ratio)
    for ratio in over("Turnbook", ours=ON_CITUS):
        findings.add("commands a second on Citus, over those on one Postgres", ratio)
    for ratio in over(peers.ON_POSTGRES, "p99 ms"):
        findings.add(f"p99, over that of {peers.ON_POSTGRES}", ratio)
    for ours, rate, cpu in (("Turnbook", 5.5, 0.7), (MINIMAL, 7, 0.55)):
        rates = over(peers.ON_POSTGRES, ours=ours)
        findings.target(f"{ours}: commands a second, over {peers.ON_POSTGRES}", rates, at_least=rate)
        costs = over("baseline", "server CPU µs each", ours)
        findings.target(f"{ours}: server CPU, over the baseline's", costs, at_most=cpu)

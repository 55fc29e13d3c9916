"""The server's memory over a long run of commands, while streams come and go."""

import asyncio
import os
import re
from itertools import cycle, islice
from statistics import linear_regression, median

import click

from api.cli.bench.rounds import flat_out, together
from api.cli.bench.tables import seated
from tests.benchmarks.service.machine import rss_bytes
from tests.benchmarks.service.rig import require

SAMPLES = 100
LEVEL = 1.05


async def open_stream(table, kind):
    """A stranger's stream of the game, a player's, or a player's notices."""
    site, path = table.connection.site, f"/v1/games/{table.game.id}/stream"
    head = site.head("GET", "/v1/players/me/stream" if kind == 2 else path, table.tokens[0] if kind else None)
    reader, writer = await asyncio.open_connection(site.host, site.port)
    writer.write(head + b"\r\n")
    status = await asyncio.wait_for(reader.readline(), 30)
    require(b" 200 " in status, f"A stream was answered {status.decode()}")
    return writer


async def streams_left(table):
    """Closing is noticed a moment later."""
    for _ in range(50):
        metrics = await table.connection.send(table.connection.site.head("GET", "/metrics") + b"\r\n")
        if not (left := float(re.search(rb"\nturnbook_streams (\S+)", metrics)[1])):
            break
        await asyncio.sleep(0.1)
    return int(left)


async def collections(table):
    """For each bound in seconds, how many garbage collections took no longer."""
    metrics = await table.connection.send(table.connection.site.head("GET", "/metrics") + b"\r\n")
    buckets = re.findall(rb'\nturnbook_gc_seconds_bucket\{le="(\S+)"\} (\S+)', metrics)
    return {float(bound): int(float(count)) for bound, count in buckets}


async def measure(rig, findings):
    size = rig.size
    cache, samples = size.cache_entries, max(2, min(SAMPLES, size.streams // 3))
    commands, streams, megabytes = size.commands // samples, size.streams // samples, {}
    with rig.turnbook(cache_entries=cache) as service:
        async with seated(service.site, size.games) as tables:
            findings.add("RSS at the start, MB", rss_bytes(service.pid) / 1e6)
            places, files = zip(cycle(tables), cycle(range(3))), []
            for sample in range(1, samples + 1):
                writers = await together(open_stream(*place) for place in islice(places, streams))
                watched = await flat_out(tables, count=min(commands, 2 * len(tables)))
                for writer in writers:
                    writer.transport.abort()
                await flat_out(tables, count=commands - watched.count)
                megabytes[sample * commands] = now = rss_bytes(service.pid) / 1e6
                files.append(len(os.listdir(f"/proc/{service.pid}/fd")))
                if sample % 10 == 0:
                    click.echo(f"  ... {sample * commands:,} commands, {now:.0f} MB", err=True)
            left = await streams_left(tables[0])
            pauses = await collections(tables[0])
        service.require_stored(tables)

    # By then the cache has been filled, and all of it replaced once.
    full = {count: each for count, each in megabytes.items() if count >= 2 * cache}
    require(len(full) > 1, f"The run ended before the cache of {cache:,} entries had turned over.")
    values, window = list(full.values()), max(1, len(full) // 8)
    early, late = median(values[:window]), median(values[-window:])
    findings.add("RSS once the caches are full, MB", early)
    findings.add("RSS at the end, MB", late)
    findings.add("RSS at its highest, MB", max(megabytes.values()))
    findings.add(
        "growth once the caches are full, bytes a command", 1e6 * linear_regression(list(full), values).slope
    )
    findings.add("open files in the server", files[-1])
    findings.series["RSS in MB, by commands played"] = megabytes
    findings.notes.append(f"{samples * commands:,} commands, all stored, and {samples * streams:,} streams.")
    findings.target("RSS at the end, over RSS once the caches are full", [late / early], at_most=LEVEL)
    total = max(pauses.values())
    findings.add("garbage collections", total)
    findings.add(
        "the longest of them took at most, ms",
        1000 * min(bound for bound in pauses if pauses[bound] == total),
    )
    findings.target("garbage collections of over 50 ms", [total - pauses[0.05]], at_most=0)
    findings.target("streams that the server still counts as open", [left], at_most=0)

"""A crowd on one game, in turns with the same crowd on a bare stream of the same bytes."""

import resource
from contextlib import AsyncExitStack
from time import perf_counter

from api.cli.bench.rounds import flat_out, together
from api.cli.bench.tables import seated
from api.cli.bench.wire import Connection
from tests.benchmarks.service.driving import gather_crowd
from tests.benchmarks.service.machine import cpu_seconds, rss_bytes
from tests.benchmarks.service.rig import python, require, settle, worker

BURST = 20


class Audience:
    def __init__(self, name, service, crowd, count):
        self.name, self.service, self.crowd, self.count = name, service, crowd, count

    async def arrive(self, path, version):
        await gather_crowd(self.crowd, self.service.site, path, version, 1)
        self.empty = rss_bytes(self.service.pid)
        began = perf_counter()
        await gather_crowd(self.crowd, self.service.site, path, version, self.count - 1)
        return perf_counter() - began

    async def deliver(self, sending, version):
        _, reached = await together([sending, self.crowd.ask(do="reach", version=version)])
        require(reached["watchers"] == self.count, f"{reached['watchers']} watchers are left.")
        return reached["frames"].encode()

    async def round(self, findings, send, versions):
        """Each entry reaches everyone before the next is sent, so that no write can carry two."""
        processes = {"server": self.service.pid, "load": self.crowd.pid}
        await settle(*processes.values())
        before, began = {who: cpu_seconds(pid) for who, pid in processes.items()}, perf_counter()
        frames = {version: await self.deliver(send(version), version) for version in versions}
        deliveries = self.count * len(versions)
        findings.add(f"{self.name}, deliveries a second", deliveries / (perf_counter() - began))
        for who, pid in processes.items():
            findings.add(
                f"{self.name}, {who} CPU µs each", 1e6 * (cpu_seconds(pid) - before[who]) / deliveries
            )
        return frames

    def kilobytes_each(self):
        return (rss_bytes(self.service.pid) - self.empty) / (self.count - 1) / 1000


async def measure(rig, findings):
    size, files = rig.size, resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    require(size.watchers > 1, "It takes two watchers or more.")
    require(files > size.watchers + 200, f"A process may open only {files} files. Raise `ulimit -Hn`.")
    async with AsyncExitStack() as stack:
        service, bare = stack.enter_context(rig.turnbook()), stack.enter_context(rig.bare())
        (table,) = await stack.enter_async_context(seated(service.site, 1))
        publisher = stack.enter_context(Connection(bare.site))
        crowds = [await stack.enter_async_context(worker("The crowd", *python("crowd"))) for _ in range(2)]
        ours = Audience("Turnbook", service, crowds[0], size.watchers)
        theirs = Audience("bare stream", bare, crowds[1], size.watchers)

        def publish(version):
            head, body = bare.site.head("POST", "/publish"), frames[version]
            return publisher.send(b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body))

        # By the middle of a game its view has grown to its usual size.
        await flat_out([table], count=table.moves_left // 3)
        start = table.game.version
        wanted = size.rounds * size.watched_entries + BURST
        require(wanted < table.moves_left, "The game is too short for that many rounds.")
        findings.add(
            "Turnbook, seconds to let all in", await ours.arrive(f"/v1/games/{table.game.id}/stream", start)
        )
        await theirs.arrive("/stream", start)
        for _ in range(size.rounds):
            versions = range(table.game.version + 1, table.game.version + 1 + size.watched_entries)
            frames = await ours.round(findings, lambda _: table.step(), versions)
            await theirs.round(findings, publish, versions)
            findings.add("bytes a delivery", sum(map(len, frames.values())) / len(frames))
        findings.add("bare stream, KB of RSS a watcher", theirs.kilobytes_each())

        began = perf_counter()
        await ours.deliver(flat_out([table], count=BURST), table.game.version + BURST)
        findings.add(f"Turnbook, seconds for a burst of {BURST} entries to reach all", perf_counter() - began)
        kilobytes = ours.kilobytes_each()
        service.require_stored([table])

    findings.notes.append(
        f"Each of {size.watchers:,} watchers had each of {table.game.version - start} entries, once and in order."
    )
    findings.target("KB of RSS a watcher", [kilobytes], at_most=40)
    findings.target(
        "deliveries a second, over the bare stream",
        findings.ratios("Turnbook, deliveries a second", "bare stream, deliveries a second"),
        at_least=0.5,
    )

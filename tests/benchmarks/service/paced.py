"""Players' p99 at a paced load: in quiet, beside a crowd on another game, and beside thinking bots."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from time import perf_counter

from api.cli.bench.rounds import Round, flat_out, together
from api.cli.bench.tables import seated
from tests.benchmarks.service.driving import finish, gather_crowd, stagger
from tests.benchmarks.service.machine import cpu_seconds
from tests.benchmarks.service.rig import python, require, settle, worker

WATCHED_MOVES_A_SECOND = 2


async def at_pace(tables, rate, seconds):
    """Times run from when each command was due, so a stall counts against every command that it held up.

    Also gives how late this process's own timers woke, which is part of those times.
    """
    latencies, lateness, began = [], [], perf_counter() + 0.01

    async def drive(first, table):
        for number in range(first, round(rate * seconds), len(tables)):
            due = began + number / rate
            if (early := due - perf_counter()) > 0:
                await asyncio.sleep(early)
                lateness.append(max(0, perf_counter() - due))
            # Timers count whole milliseconds, and may wake early.
            since = min(due, perf_counter())
            await table.step()
            latencies.append(perf_counter() - since)
            await table.prepare()

    await together(drive(*each) for each in enumerate(tables))
    return Round(perf_counter() - began, sorted(latencies)), Round(seconds, sorted(lateness) or [0])


async def players(rig, findings, name, tables):
    played, lateness = await at_pace(tables, rig.size.paced_rate, rig.size.paced_seconds)
    findings.add(f"{name}, p50 ms", played.ms(50))
    findings.add(f"{name}, p99 ms", played.ms(99))
    findings.add(f"{name}, p99 of the load's own lateness, ms", lateness.ms(99))


async def beside_crowd(rig, findings, tables, final, crowd):
    size = rig.size
    if final.moves_left <= size.paced_seconds * WATCHED_MOVES_A_SECOND + 1:
        await finish(final)
        await final.prepare()
    game = final.game
    await gather_crowd(crowd, final.connection.site, f"/v1/games/{game.id}/stream", game.version, size.crowd)
    # The arrivals are counted and announced for a moment longer.
    await asyncio.sleep(size.paced_seconds / 10)
    await together(
        [
            players(rig, findings, "beside a crowd", tables),
            at_pace([final], WATCHED_MOVES_A_SECOND, size.paced_seconds),
        ]
    )
    await crowd.ask(do="reach", version=game.version)
    await crowd.ask(do="close")


@asynccontextmanager
async def thinking(host, count):
    """Tables of four Masterminds that never pause. Gives a function that counts their moves."""
    connection, token = host.connection, host.tokens[0]
    wish = {
        "ruleset": "solus-grid",
        "seats": [{"kind": "bot", "bot": "mastermind"}] * 4,
        "visibility": "unlisted",
    }
    games = [await connection.post("/v1/games", {**wish, "seed": f"mind-{n}"}, token) for n in range(count)]
    paths = [f"/v1/games/{game['id']}" for game in games]

    async def moves():
        return sum([(await connection.get(path, token))["version"] - 1 for path in paths])

    first = await connection.get(f"{paths[0]}?after=1&wait=25", token)
    require(first["version"] > 1, "No bot moved in 25 seconds.")
    yield moves
    for path in paths:
        require((await connection.get(path, token))["status"] == "playing", "The bots ran out of game.")
        await connection.post(f"{path}/abandon", {}, token)


async def beside_bots(rig, findings, service, tables, host):
    async with thinking(host, rig.size.thinking_tables) as moves:
        before, used, began = await moves(), cpu_seconds(service.pid), perf_counter()
        await players(rig, findings, "beside bots", tables)
        seconds = perf_counter() - began
        findings.add(
            "beside bots, cores used by the server and its bots", (cpu_seconds(service.pid) - used) / seconds
        )
        findings.add("beside bots, bots' moves a second", (await moves() - before) / seconds)


async def measure(rig, findings):
    size = rig.size
    async with AsyncExitStack() as stack:
        service = stack.enter_context(rig.turnbook())
        final, *tables = await stack.enter_async_context(seated(service.site, size.games + 1))
        crowd = await stack.enter_async_context(worker("The crowd", *python("crowd")))
        # Real watchers read on machines of their own.
        crowd.lower_priority(size.niceness)
        await stagger(tables)
        await flat_out([final], count=final.moves_left // 3)
        for _ in range(size.rounds):
            await settle(service.pid)
            await players(rig, findings, "quiet", tables)
            await beside_crowd(rig, findings, tables, final, crowd)
            await settle(service.pid)
            await beside_bots(rig, findings, service, tables, final)
        service.require_stored([final, *tables])

    findings.notes.append(
        f"{size.paced_rate} commands a second in {size.games} games. The crowd's game moves "
        f"{WATCHED_MOVES_A_SECOND} times a second."
    )
    for name, beside, most in (
        (f"{size.crowd:,} watching another game", "a crowd", 2),
        (f"{size.thinking_tables} Mastermind tables", "bots", 3),
    ):
        ratios = findings.ratios(f"beside {beside}, p99 ms", "quiet, p99 ms")
        findings.target(f"p99 with {name}, over the quiet p99", ratios, at_most=most)

"""A bystander's moves, bot, hint and clock, in quiet and beside each kind of heavy caller."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime
from time import perf_counter

from api.cli.bench.rounds import together
from api.cli.bench.tables import seated, sign_up
from api.cli.bench.wire import Connection, tail
from tests.benchmarks.service.driving import stagger
from tests.benchmarks.service.paced import at_pace
from tests.benchmarks.service.rig import python, query, require, settle, worker
from tests.support.http import arranged

READERS, HINTS = 8, 70
ME, STEADY = {"kind": "me"}, {"kind": "bot", "bot": "steady"}


class Caller:
    def __init__(self, connection, token):
        self.connection, self.token = connection, token

    async def create(self, seats, ruleset="solus-grid", **settings):
        body = {"ruleset": ruleset, "seats": seats, "visibility": "unlisted", **settings}
        game = await self.connection.post("/v1/games", body, self.token)
        return f"/v1/games/{game['id']}", game

    def get(self, path):
        return self.connection.get(path, self.token)

    def post(self, path, **body):
        return self.connection.post(path, body, self.token)

    async def abandon(self, paths):
        for path in paths:
            # A game may have ended by itself.
            await self.connection.once(
                self.connection.site.head("POST", f"{path}/abandon", self.token) + tail({})
            )


async def lateness(bystander):
    """The seconds that a bot's move and a hint take, and by how many a clock's move misses its deadline."""
    clocked, game = await bystander.create([ME, ME], turn_seconds=1)
    deadline = datetime.fromisoformat(game["live"]["deadlines"][0]["at"])
    began = perf_counter()
    await bystander.get(f"{clocked}/advice")
    late = {"hint": perf_counter() - began}
    against_bot, game = await bystander.create([STEADY, ME, ME], options={"arranged": arranged(3)})
    for name, path, due in (
        ("bot", against_bot, datetime.fromisoformat(game["created_at"])),
        ("clock", clocked, deadline),
    ):
        entries = (await bystander.get(f"{path}/entries?after=1&limit=1&wait=25"))["items"]
        require(entries, f"The bystander's {name} did not move in 25 seconds.")
        late[name] = (datetime.fromisoformat(entries[0]["time"]) - due).total_seconds()
    await bystander.abandon([clocked, against_bot])
    return late


async def heavy_callers(rig, heavy, hog):
    """For each name, a context in which that caller is at work."""
    site = heavy.connection.site
    solar, _ = await heavy.create([{"kind": "bot", "bot": "manager"}] * 3, "solar-175", seed="fair")
    for _ in range(20):
        if (game := await heavy.get(f"{solar}?after=99999&wait=25"))["status"] == "finished":
            break
    require(game["status"] == "finished", "The bots did not finish their game of Solar 175.")
    record, (asked, _) = await heavy.get(f"{solar}/record"), await heavy.create([ME] * 4, seed="hints")

    @asynccontextmanager
    async def repeating(method, path, body=None, token=None, connections=READERS):
        request = site.head(method, path, token) + (tail(body) if body else b"\r\n")
        await hog.ask(do="start", port=site.port, request=request.decode(), connections=connections)
        yield
        statuses = (await hog.ask(do="stop"))["statuses"]
        require(set(statuses) <= {"200", "201", "503"}, f"{path} was answered {json.dumps(statuses)}.")

    @asynccontextmanager
    async def hosting(count, seats, **settings):
        paths = [(await heavy.create(seats, **settings))[0] for _ in range(count)]
        yield
        await heavy.abandon(paths)

    size, token = rig.size, heavy.token
    return {
        "one replay": lambda: repeating("GET", f"{solar}/entries?states=true"),
        "ever new replays": lambda: repeating("GET", solar + "/entries?states=true&after={n}"),
        "stats": lambda: repeating("GET", f"{solar}/stats"),
        "audits": lambda: repeating("GET", solar + "/audit?receipt=1{n}:" + "0" * 64),
        "forks": lambda: repeating("POST", f"{solar}/fork", {"seats": [ME] * 3}, token),
        "imports": lambda: repeating("POST", "/v1/games/import", record, token),
        "hints": lambda: repeating("GET", f"{asked}/advice?bot=mastermind", None, token, HINTS),
        "bots": lambda: hosting(size.bot_tables, [{"kind": "bot", "bot": "mastermind"}] * 4),
        "clocks": lambda: hosting(size.clocked_tables, [ME] * 4, turn_seconds=1),
    }


async def measure(rig, findings):
    size = rig.size
    async with AsyncExitStack() as stack:
        service = stack.enter_context(rig.turnbook())
        tables = await stack.enter_async_context(seated(service.site, size.games))
        heavy, bystander = (
            Caller(stack.enter_context(Connection(service.site)), token)
            for token in await sign_up(service.site, 2)
        )
        hog = await stack.enter_async_context(worker("The heavy caller", *python("hog")))
        # A real one would run on a machine of its own.
        hog.lower_priority(size.niceness)
        await stagger(tables)
        callers = await heavy_callers(rig, heavy, hog)
        await lateness(bystander)

        async def p99(name):
            (played, _), late = await together(
                [at_pace(tables, size.paced_rate, size.fair_seconds), lateness(bystander)]
            )
            findings.add(f"{name}, p99 ms", played.ms(99))
            return late

        for name, at_work in callers.items():
            await settle(service.pid)
            for _ in range(size.fair_rounds):
                await p99(f"quiet before {name}")
            async with at_work():
                await asyncio.sleep(size.fair_seconds / 3)
                for _ in range(size.fair_rounds):
                    for what, seconds in (await p99(f"beside {name}")).items():
                        findings.add(f"beside {name}, seconds late: {what}", seconds)
            ratios = findings.ratios(f"beside {name}, p99 ms", f"quiet before {name}, p99 ms")
            findings.target(f"p99 beside {name}, over the quiet p99", ratios, at_most=3)
        service.require_stored(tables)
        ((outages,),) = query(service.database_url, "SELECT count(*) FROM outages")

    for what in ("bot", "hint", "clock"):
        worst = max(
            max(values) for name, values in findings.figures.items() if name.endswith(f"late: {what}")
        )
        findings.target(f"seconds that a bystander's {what} is late, at worst", [worst], at_most=1)
    findings.target("outages recorded", [outages], at_most=0)

"""A command and the lobby's pages in a small database and in one ten times its size, request by request."""

import asyncio
from collections import Counter
from contextlib import ExitStack
from itertools import cycle
from statistics import median
from time import perf_counter

from api.cli.bench.recordings import SEATS, recordings
from api.cli.bench.rounds import flat_out
from api.cli.bench.tables import Table, sign_up
from tests.benchmarks.service import cloning
from tests.benchmarks.service.driving import finish, stagger, timed_get
from tests.benchmarks.service.rig import query, require

PAGES = {
    "the lobby's first page": "/v1/games",
    "the page of games to join": "/v1/games?status=waiting",
    "the page of most watched games": "/v1/games?status=playing&sort=watchers",
    '"my turn"': "/v1/games?my_turn=true",
}
COMMAND = "a command"
# The schema's version, the heartbeat and the like have a few rows, and never more.
FEW_ROWS = 20


async def templates_in(service):
    """Of 20 stored games, 1 waits for players, 2 are running, 12 are finished in public and 5 unlisted."""
    tokens, games = await sign_up(service.site, SEATS), cycle(recordings())
    public, unlisted = Table(service.site, tokens, games, "public"), Table(service.site, tokens, games)
    with public.connection as connection, unlisted.connection:
        wish = {"ruleset": "solus-grid", "seats": [{"kind": "me"}, *[{"kind": "open"}] * 3]}
        waiting = await connection.post("/v1/games", wish, tokens[0])
        shown, hidden = await finish(public), await finish(unlisted)
        await flat_out([public], count=100)
    return [waiting["id"], *[public.game.id] * 2, *[hidden.id] * 5, *[shown.id] * 12], tokens, waiting["host"]


async def disconnected(database_url):
    """A connection reports its counts for certain only as it ends."""
    others = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    for _ in range(300):
        if not query(database_url, f"{others} AND backend_type = 'client backend'"):
            return
        await asyncio.sleep(0.1)
    require(False, "The server's connections to Postgres did not end.")


def reads(database_url):
    """For each table that has more than a few rows: its scans, and the rows that were read from it in any way."""
    statement = """
        SELECT stat.relname, seq_scan, seq_tup_read + coalesce(idx_tup_fetch, 0)
        FROM pg_stat_user_tables AS stat JOIN pg_class ON oid = relid WHERE reltuples > %s
    """
    tables = query(database_url, statement, (FEW_ROWS,))
    return [Counter({row[0]: row[column] for row in tables}) for column in (1, 2)]


async def request(name, tables, number):
    table = tables[number % len(tables)]
    if name == COMMAND:
        return 1000 * await table.step(), None
    ms, page = await timed_get(table.connection, PAGES[name], table.tokens[0])
    return ms, len(page["items"])


async def compare(size, findings, name, sides):
    """Both databases get the same requests in turns, and each goes first as often as the other."""
    times, order = {games: [] for games in sides}, list(sides)
    until, listed = perf_counter() + size.seconds / 2, set()
    for number in range(size.samples):
        order.reverse()
        for games in order:
            ms, items = await request(name, sides[games], number)
            times[games].append(ms)
            listed.add(items)
        # The first few are planned afresh, and later ones may get Postgres's generic plan.
        if number >= 10 and perf_counter() > until:
            break
    for games, each in times.items():
        findings.add(f"{name} at {games:,} games, ms", median(each))
    return number + 1, listed


async def measure(rig, findings):
    size = rig.size
    few, many = size.stored_games // 10, size.stored_games
    with rig.turnbook() as service:
        templates, tokens, veteran = await templates_in(service)
    began, urls = perf_counter(), {few: service.database_url}
    cloning.fill(urls[few], templates, veteran, 0, few)
    await disconnected(urls[few])
    urls[many] = rig.new_database(copy_of=urls[few])
    cloning.fill(urls[many], templates, veteran, few, many)
    for games, url in urls.items():
        require(query(url, "SELECT count(*) FROM lobby")[0][0] >= games, "The copies are missing.")
        await disconnected(url)
    query(urls[many], "CHECKPOINT")
    findings.notes.append(
        f"Filled in {perf_counter() - began:.0f} s. A copied game has {cloning.ENTRIES} entries at most."
    )
    before, requests, found = {games: reads(url) for games, url in urls.items()}, Counter(), {}

    with ExitStack() as stack:
        sides = {}
        for games, url in urls.items():
            service, scripts = stack.enter_context(rig.turnbook(url)), cycle(recordings())
            sides[games] = [Table(service.site, tokens, scripts) for _ in range(min(8, size.games))]
            for table in sides[games]:
                stack.enter_context(table.connection)
                await table.prepare()
            await stagger(sides[games])
            stack.callback(service.require_stored, sides[games])
        for _ in range(size.rounds):
            for name in (COMMAND, *PAGES):
                count, listed = await compare(size, findings, name, sides)
                requests[name], found[name] = requests[name] + count, found.get(name, set()) | listed
    require(all(any(found[name]) for name in PAGES), f"A page was always empty: {found}")

    sent = ", ".join(f"{name} {count:,} times" for name, count in requests.items())
    findings.notes.append(f"Sent to each: {sent}.")
    for name in (COMMAND, *PAGES):
        ratios = findings.ratios(f"{name} at {many:,} games, ms", f"{name} at {few:,} games, ms")
        findings.target(f"{name} at {many:,} games, over {few:,}", ratios, at_most=1.2)
    for games, url in urls.items():
        await disconnected(url)
        scans, rows = (now - then for now, then in zip(reads(url), before[games], strict=True))
        # A walk along a whole index is no scan to Postgres, but shows here.
        findings.add(f"rows read in all at {games:,} games", rows.total())
        findings.notes += [
            f"At {games:,} games, {table} was scanned {n:,} times." for table, n in scans.items()
        ]
        findings.target(f"tables scanned at {games:,} games", [len(scans)], at_most=0)

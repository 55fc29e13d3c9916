"""The outbox's worker against real Postgres, with handlers of the test's own."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
from datetime import timedelta
from itertools import pairwise
from time import monotonic

from infra.postgres.migrate import migrate
from infra.postgres.outbox import PostgresOutbox
from services.errors import Unavailable
from services.log import outbox
from services.sharing.slices import Slices
from services.times import now
from tests.scaling.filled import game_id, opened
from tests.scaling.loops import in_a_loop
from tests.support.offline import player_id


@asynccontextmanager
async def box(stores):
    url = stores.new_database()
    migrate(url)
    async with opened(url) as database:
        yield database


async def mark(database, number, owner=0, background=False):
    statement = "SELECT mark_work(%s, 'bots', %s, %s, %s)"
    await database.rows(statement, (game_id(number), player_id(owner), now(), background))


async def work_until(database, handler, done, workers=1):
    tasks = [
        asyncio.create_task(
            outbox.Outbox(PostgresOutbox(database), Slices(lambda owners: False)).run({"bots": handler})
        )
        for _ in range(workers)
    ]
    try:
        async with asyncio.timeout(30):
            while not await done():  # noqa: ASYNC110
                await asyncio.sleep(0.02)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def is_empty(database):
    return not await database.rows("SELECT 1 FROM outbox")


@in_a_loop
async def test_a_backlog_delays_only_its_owner_and_a_waiting_person_goes_first(stores):
    started = []

    async def handler(log):
        started.append(log)

    async with box(stores) as database:
        for number in range(100):
            await mark(database, number, background=True)
        await mark(database, 100)
        await mark(database, 101, owner=1, background=True)
        await work_until(database, handler, lambda: is_empty(database))
    assert sorted(started) == sorted(map(game_id, range(102)))
    assert started[0] == game_id(100)
    assert game_id(101) in started[:5]


@in_a_loop
async def test_failing_work_waits_longer_each_time_and_holds_up_nothing(stores, monkeypatch):
    monkeypatch.setattr(outbox, "_FIRST_PAUSE_SECONDS", 0.05)
    pauses = []

    async def handler(log):
        if log == game_id(0):
            raise ZeroDivisionError("a secret bid of 77")
        if log == game_id(1):
            raise Unavailable("Too slow.")

    async def fail(store, work, claim, again_at, error, original=PostgresOutbox.fail):
        if work.log == game_id(0):
            pauses.append((again_at - now()).total_seconds())
        await original(store, work, claim, again_at, error)

    monkeypatch.setattr(PostgresOutbox, "fail", fail)
    async with box(stores) as database:
        for number in range(3):
            await mark(database, number)

        async def failed_thrice():
            return len(await database.rows("SELECT 1 FROM outbox WHERE attempts >= 3")) == 2

        await work_until(database, handler, failed_thrice)
        left = dict(await database.rows("SELECT log_id, error FROM outbox"))
    assert left == {game_id(0): "ZeroDivisionError", game_id(1): "Too slow."}
    assert pauses[2] > 0.1 >= pauses[1]


@in_a_loop
async def test_work_that_is_marked_again_while_it_runs_runs_again(stores):
    runs = []
    async with box(stores) as database:

        async def handler(log):
            runs.append(log)
            if len(runs) == 1:
                await mark(database, 0)

        await mark(database, 0)
        await work_until(database, handler, lambda: is_empty(database))
    assert len(runs) == 2


@in_a_loop
async def test_two_workers_do_each_piece_once_even_if_it_outlasts_its_lease(stores, monkeypatch):
    lease, runs, renewals, passed = timedelta(seconds=0.5), Counter(), [], timedelta()

    async def handler(log):
        runs[log] += 1
        while log == game_id(0) and passed < 3 * lease:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def renew(store, work, claim, until, original=PostgresOutbox.renew):
        """The workers' clock moves only here, so that no lease runs out because the machine has stalled."""
        nonlocal passed
        began = monotonic()
        await original(store, work, claim, until)
        if await database.rows("SELECT log_id FROM outbox") == [(work.log,)]:
            passed += 0.75 * lease
            renewals.append((began, monotonic()))

    async with box(stores) as database:
        for number in range(20):
            await mark(database, number, owner=number)
        start = now()
        monkeypatch.setattr(outbox, "now", lambda: start + passed)
        monkeypatch.setattr(outbox, "_LEASE", lease)
        monkeypatch.setattr(PostgresOutbox, "renew", renew)
        await work_until(database, handler, lambda: is_empty(database), workers=2)
    assert runs == Counter(map(game_id, range(20)))
    assert min(began - ended for (_, ended), (began, _) in pairwise(renewals)) < lease.total_seconds()

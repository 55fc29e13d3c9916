"""Fair queues, slices of the event loop, and kept answers."""

import asyncio
import json
from collections import Counter
from contextlib import suppress
from time import perf_counter

import pytest

from services.errors import Unavailable
from services.players.admission import Admission
from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import as_encoded, with_items
from services.sharing.queue import FairQueue
from services.sharing.slices import Slices
from services.sharing.turns import current_owner
from tests.scaling.loops import in_a_loop


async def served_in_order(queue, waiters):
    """The order in which (owner, background) waiters get the slot, once its first holder lets go."""
    order = []

    async def wait(owner, background):
        current_owner.set(owner)
        async with queue.slot(background=background):
            order.append(owner)
            await asyncio.sleep(0)

    async with queue.slot():
        tasks = [asyncio.create_task(wait(*each)) for each in waiters]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    return "".join(order)


@in_a_loop
async def test_owners_take_turns_however_many_waiters_each_has():
    assert await served_in_order(FairQueue(1), [(owner, False) for owner in "aaaabbc"]) == "abcabaa"


@in_a_loop
async def test_background_work_goes_last_but_is_not_starved():
    waiters = [("b", True)] * 2 + [("a", False)] * 7
    assert await served_in_order(FairQueue(1), waiters) == "aabaaabaa"


@in_a_loop
async def test_a_cancelled_waiter_or_holder_loses_no_slot():
    queue = FairQueue(1)

    async def hold():
        async with queue.slot():
            await asyncio.Event().wait()

    for steps in range(3):
        tasks = [asyncio.create_task(hold()) for _ in range(3)]
        for _ in range(steps):
            await asyncio.sleep(0)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        async with asyncio.timeout(5), queue.slot():
            assert queue.pending() == 1


@in_a_loop
async def test_long_jobs_pause_and_one_owners_many_get_no_more_slices_than_anothers_one():
    slices, steps = Slices(lambda owners: False), []

    async def work(owner):
        current_owner.set(owner)
        job = slices.job()
        for _ in range(10):
            # Longer than any slice, so that each step needs a turn.
            until = perf_counter() + 0.006
            while perf_counter() < until:
                pass
            await job.pause()
            steps.append(owner)

    await asyncio.gather(*map(work, "aaaab"))
    assert "".join(steps[:20]) == "ab" * 10


@in_a_loop
async def test_items_are_filled_into_their_field_and_no_text_can_pass_for_it():
    job, shell = Slices(lambda owners: False).job(), {"note": '"items":[]', "items": [], "next": '"items":['}
    items = [{"n": "x" * 100_000}, {"n": 1}, {"n": "y" * 100_000}]
    parts = [json.dumps(items[0]).encode(), as_encoded(b'{"n":1}'), json.dumps(items[2]).encode()]
    filled = await with_items(job, json.dumps(shell, separators=(",", ":")).encode(), "items", parts)
    assert json.loads(whole := b"".join(filled.chunks)) == shell | {"items": items}
    assert filled.size == len(whole)


@in_a_loop
async def test_an_answer_is_built_once_and_the_least_recent_goes_when_the_bytes_run_out():
    answers, built = HeavyAnswers(45_000), []

    async def ask(key, size=10_000):
        async def build():
            built.append(key)
            await asyncio.sleep(0)
            return as_encoded(b"x" * size)

        current_owner.set(str(len(built)))
        await answers.kept(key, build)

    await asyncio.gather(*(ask("a") for _ in range(8)))
    for key in "bcdaeab":
        await ask(key)
    await ask("L", 20_000)
    await ask("L", 20_000)
    assert "".join(built) == "abcdebLL"


@in_a_loop
async def test_an_owner_with_many_answers_waiting_or_unread_is_refused_and_no_other_is():
    answers, gate = HeavyAnswers(0), asyncio.Event()

    async def ask(owner, wait=False):
        async def build():
            await (gate.wait() if wait else asyncio.sleep(0))
            return as_encoded(b"{}")

        current_owner.set(owner)
        return await answers.build(build)

    waiting = [asyncio.create_task(ask("a", wait=True)) for _ in range(64)]
    assert await asyncio.create_task(ask("b"))
    with pytest.raises(Unavailable, match="waiting for 64"):
        await ask("a")
    gate.set()
    await asyncio.gather(*waiting)
    with answers.sending(300 * 10**6):
        with pytest.raises(Unavailable, match="not read"):
            await ask("a")
        assert await asyncio.create_task(ask("b"))
    assert await ask("a")


def test_neither_a_player_nor_an_address_of_many_players_takes_every_slot():
    admission, admitted = Admission(100), Counter()
    for owner in "abc":
        with suppress(Unavailable):
            while admitted.total() < 100:
                admission.admit(owner, "one address")
                admitted[owner] += 1
    assert admitted == {"a": 51, "b": 25}
    admission.admit("d", "another address")

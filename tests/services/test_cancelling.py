"""A cancelled task ends, whatever goes wrong meanwhile. Otherwise its process could not stop."""

import asyncio

from services.errors import Unavailable
from services.tasks import forever
from tests.scaling.filled import opened
from tests.scaling.loops import in_a_loop
from tests.support.operating import query
from tests.support.server import until


@in_a_loop
async def test_a_background_loop_ends_though_its_step_swallows_the_cancellation():
    steps = []

    async def step():
        steps.append(True)
        try:
            await asyncio.sleep(60 if len(steps) == 1 else 0)
        except asyncio.CancelledError:
            raise Unavailable("The database did not answer.") from None

    running = asyncio.create_task(forever(step, 0.01))
    await asyncio.sleep(0)
    running.cancel()
    await asyncio.wait([running], timeout=30)
    assert (running.cancelled(), len(steps)) == (True, 1)


@in_a_loop
async def test_a_statement_whose_connection_is_lost_while_it_is_cancelled_stays_cancelled(stores):
    url, sleeping = stores.new_database(), "SELECT pg_sleep(60)"
    async with opened(url) as database, database.connection() as connection:
        running = asyncio.create_task(connection.execute(sleeping))
        await asyncio.to_thread(
            until, lambda: query(url, "SELECT 1 FROM pg_stat_activity WHERE query = %s", sleeping)
        )
        running.cancel()
        connection.hang_up()
        await asyncio.wait([running])
    assert running.cancelled()

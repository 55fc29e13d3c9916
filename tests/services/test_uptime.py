"""A late heartbeat is an outage only if the process was not working."""

import gc
import time

import pytest

from infra.postgres.migrate import migrate
from infra.postgres.uptime import PostgresUptime
from services.automatic import uptime
from services.times import now
from tests.scaling.filled import opened
from tests.scaling.loops import in_a_loop


def work(seconds):
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        pass


@pytest.mark.parametrize(("stall", "outages"), [(work, 0), (time.sleep, 1)], ids=["busy", "frozen"])
@in_a_loop
async def test_a_stall(stores, stall, outages):
    url = stores.new_database()
    migrate(url)
    async with opened(url) as database:
        service = uptime.Uptime(PostgresUptime(database))
        # Connecting and collecting garbage are work, which must not fall between the two beats that count.
        await service.beat()
        gc.disable()
        try:
            began = now()
            await service.beat()
            stall(1.5)
            await service.beat()
        finally:
            gc.enable()
        counted = "SELECT count(*) FROM outages WHERE began >= %s"
        assert await database.rows(counted, (began,)) == [(outages,)]

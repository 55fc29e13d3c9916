"""A late heartbeat is an outage only if the process was not working."""

import time

import pytest

from infra.postgres.migrate import migrate
from infra.postgres.uptime import PostgresUptime
from services.automatic import uptime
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
        await service.beat()
        stall(1.5)
        await service.beat()
        assert await database.rows("SELECT count(*) FROM outages") == [(outages,)]

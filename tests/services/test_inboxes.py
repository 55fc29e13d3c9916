"""What a process's player streams ask of Postgres."""

import asyncio
from contextlib import ExitStack

from infra.postgres.news import PostgresNews
from infra.pubsub.bus import RedisBus, connect
from services.notices.endings import Endings
from services.notices.inboxes import Inboxes
from tests.scaling.filled import VETERAN, filled, opened
from tests.scaling.loops import in_a_loop
from tests.support.offline import player_id
from tests.support.rulesets import RULESETS


@in_a_loop
async def test_idle_streams_share_one_statement_for_each_poll(stores):
    async with opened(filled(stores, 200)) as database:
        statements, rows = [], database.rows

        async def counted(statement, parameters=()):
            statements.append(statement)
            return await rows(statement, parameters)

        database.rows = counted
        inboxes = Inboxes(PostgresNews(database), RedisBus(connect(stores.redis_url), "test:"), RULESETS)
        with ExitStack() as streams:
            players = [player_id(number) for number in range(500)] * 2
            held = {
                player: streams.enter_context(inboxes.subscribe(player, Endings(None))) for player in players
            }
            running = asyncio.create_task(inboxes.run())
            await held[VETERAN].changed.next.wait()
            # What there is for the players, and then its rows in two pages.
            assert len(statements) == 3
            revision = held[VETERAN].revision
            async with asyncio.timeout(30):
                while len(statements) < 5:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
            running.cancel()
            await asyncio.wait([running])
        # The rows were fetched once. Each later poll is the same single statement, and wakes no stream.
        assert statements[3:] == [statements[0]] * 2
        assert held[VETERAN].revision == revision

"""The append function, and the commit that several appends share."""

import asyncio

import psycopg
import pytest
from attrs import evolve

from infra.postgres.games import PostgresGames
from services.games.repository import OrderChange
from services.log.outbox import Work
from tests.scaling.filled import VETERAN, append_to, filled, game_id, opened
from tests.scaling.loops import in_a_loop
from tests.support.offline import START


@pytest.fixture(scope="module")
def url(stores):
    return filled(stores, 20)


@in_a_loop
async def test_one_bad_append_fails_alone(url):
    async with opened(url) as database:
        log = PostgresGames(database)
        appends = [append_to(game_id(number), 1) for number in range(3)]
        appends[1] = append_to(game_id(1), 1, host="not an id")
        first, bad, last = await asyncio.gather(*map(log.append, appends), return_exceptions=True)
        assert isinstance(bad, psycopg.DataError)
        assert [first.keys.invite, last.keys.invite] == [game_id(0), game_id(2)]


@in_a_loop
async def test_a_standing_orders_move_does_not_land_once_the_order_is_withdrawn(url):
    async with opened(url) as database:
        log, game, order = PostgresGames(database), game_id(5), {"amount": 9}
        move = evolve(append_to(game, 1), if_orders={"0": order})
        for stored in (None, {"amount": 8}, order):
            await log.set_order(game, OrderChange(0, stored, VETERAN, None), VETERAN, Work("clocks", START))
            assert bool(await log.append(move)) == (stored == order)


@in_a_loop
async def test_a_move_that_no_handler_cares_about_marks_no_work(url):
    async with opened(url) as database:
        log, game = PostgresGames(database), game_id(3)
        marked = "SELECT topic FROM outbox WHERE log_id = %s"
        assert await log.append(append_to(game, 1))
        assert await database.rows(marked, (game,)) == []
        assert await log.append(append_to(game, 2, work=[Work("bots", START)]))
        assert await database.rows(marked, (game,)) == [("bots",)]

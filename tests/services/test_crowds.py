"""Crowds and long backlogs, in a process of our own beside the shared server. Nothing here is timed."""

import asyncio
import json
import threading
from collections import Counter
from contextlib import ExitStack, aclosing, asynccontextmanager, contextmanager
from datetime import datetime
from types import SimpleNamespace

from api.http.routes.notices import FeedQuery, read_feed
from api.http.routes.tournaments import TournamentViewQuery, get_tournament
from api.wiring import Turnbook
from infra.postgres.deliveries import MOST_PENDING, PostgresDeliveries
from infra.postgres.feed import PostgresFeed
from infra.postgres.migrate import migrate
from infra.postgres.webhooks import PostgresWebhooks
from infra.settings import Settings
from projections import tournament as tournament_views
from services.limits import Limits
from services.players.players import SignUp
from services.players.visitor import Visitor
from services.streaming.fanout import Detail
from services.tasks import Signal
from services.times import now, to_millis
from services.tournaments import queries as tournament_queries
from services.webhooks.store import Message
from services.webhooks.webhooks import DELIVERIES_KEPT, WebhookRequest
from tests.scaling.loops import in_a_loop
from tests.support import tournaments
from tests.support.http import path
from tests.support.rulesets import RULESETS
from tests.support.server import PATIENT, until

CROWD = 300


@asynccontextmanager
async def services(database_url):
    """With none of the background tasks, so it sends no webhook and makes no statement by itself."""
    settings = Settings(database_url, webhook_allow="127.0.0.1/32", limits=Limits(**PATIENT))
    async with Turnbook(settings, RULESETS, {}, "test").connected() as turnbook:
        yield turnbook


def beside(server):
    return services(server.settings["database_url"])


def call_to(turnbook, id=None):
    return SimpleNamespace(turnbook=turnbook, id=id, visitor=Visitor(), request=SimpleNamespace(address=""))


@contextmanager
def statements(turnbook):
    """Gives a list with an item for each statement: how many statements, and how many requests, were under way."""
    seen, running, rows = [], [], turnbook.database.rows

    async def counted(*arguments):
        running.append(None)
        seen.append((len(running), turnbook.admission.under_way))
        try:
            return await rows(*arguments)
        finally:
            running.pop()

    turnbook.database.rows = counted
    yield seen
    turnbook.database.rows = rows


async def come_a_few_at_a_time(tasks):
    first, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    await asyncio.gather(*tasks)
    return len(first) < len(tasks)


@in_a_loop
async def test_a_move_wakes_long_polls_a_few_at_a_time(server, ana):
    game = ana.create()
    async with beside(server) as turnbook:
        opened = await turnbook.games.open(game["id"])
        polls = [
            asyncio.create_task(turnbook.game_streams.wait_past(opened, Visitor(), game["version"], 60))
            for _ in range(CROWD)
        ]
        await asyncio.to_thread(ana.move, game)
        assert not any(each.done() for each in polls)
        await turnbook.games.catch_up(opened)
        assert await come_a_few_at_a_time(polls)


@in_a_loop
async def test_the_tvs_viewers_change_game_a_few_at_a_time(server, ana):
    async with beside(server) as turnbook:
        game = await turnbook.games.open(ana.create()["id"])

        async def view():
            async with aclosing(turnbook.tv._showing(game, Visitor(), Detail())) as batches:
                assert (await anext(batches)).frames[0].event == "featured"

        assert await come_a_few_at_a_time([asyncio.create_task(view()) for _ in range(30)])


@in_a_loop
async def test_keep_alives_wake_streams_a_few_at_a_time(server):
    async with beside(server) as turnbook:
        connections, signals = turnbook.connections, [Signal() for _ in range(CROWD)]
        with ExitStack() as streams:
            for signal in signals:
                streams.enter_context(connections.open(Visitor(), signal))
            woken = [asyncio.create_task(signal.next.wait()) for signal in signals]
            connections._woken -= 60
            running = asyncio.create_task(connections.run())
            assert await come_a_few_at_a_time(woken)
            running.cancel()


@in_a_loop
async def test_waiting_readers_of_the_feed_take_neither_the_pool_nor_the_room_for_requests(server):
    async with beside(server) as turnbook:

        async def read():
            with turnbook.admission:
                await read_feed(call_to(turnbook), FeedQuery("0", 1, wait=1))

        with statements(turnbook) as seen:
            await asyncio.gather(*(read() for _ in range(20)))
        assert len(seen) >= 20
        assert set(seen) <= {(1, 0), (2, 0)}


@in_a_loop
async def test_waiting_readers_of_a_chat_do_not_take_the_pool(server, ana, ben):
    game = ana.create()
    ben.post(path(game, "chat"), text="Hello")
    async with beside(server) as turnbook:
        opened = await turnbook.games.open(game["id"])
        with statements(turnbook) as seen:
            pages = await asyncio.gather(
                *(turnbook.chat.await_lines(opened, Visitor(), 0, 10, 60) for _ in range(20))
            )
        assert {page.items[0].text for page in pages} == {"Hello"}
        assert max(at_once for at_once, _ in seen) <= 2


@in_a_loop
async def test_the_feed_passes_over_a_long_run_of_items_in_few_statements(server, ana, anyone):
    ana.create()
    first = until(lambda: (page := anyone.get("/v1/feed", limit=1))["items"] and page)
    async with beside(server) as turnbook:
        # They belong to no game. No cursor of the API is negative, so no other test meets them.
        await turnbook.database.rows(
            "INSERT INTO feed SELECT -n, gen_random_uuid(), 'created', '' FROM generate_series(1, 300) AS n"
        )
        with statements(turnbook) as seen:
            items, last = await PostgresFeed(turnbook.database, RULESETS).after(-1000, 1)
        await turnbook.database.rows("DELETE FROM feed WHERE position < 0")
    assert [each.row.summary.id for each in items] == [first["items"][0]["game"]["id"]]
    assert str(last) == first["next"]
    assert len(seen) < 10


@in_a_loop
async def test_a_players_stream_keeps_its_ids_short_through_missed_endings_and_resumes_from_any(server, ana):
    ended = [ana.post(path(ana.create(), "abandon"))["game"] for _ in range(6)]
    long_ago = str(to_millis(datetime.fromisoformat(ended[0]["created_at"])))
    async with beside(server) as turnbook:
        polling = asyncio.create_task(turnbook._inboxes.run())
        visitor = Visitor(await turnbook.tokens.authenticate(ana.token))

        async def missed(resume):
            async with aclosing(turnbook.notices.frames(visitor, resume)) as batches:
                frames = (await anext(batches)).frames
            return [(each.id, json.loads(each.data)["game"]) for each in frames if each.event == "finished"]

        told = await missed(long_ago)
        assert sorted(game for _, game in told) == sorted(game["id"] for game in ended)
        at_one_time = max(Counter(game["updated_at"] for game in ended).values())
        assert max(id.count(".") for id, _ in told) == at_one_time
        for number, (id, _) in enumerate(told, start=1):
            assert {game for _, game in await missed(id)} == {game for _, game in told[number:]}
        polling.cancel()
        await asyncio.wait([polling])


@in_a_loop
async def test_a_large_tournaments_view_is_worked_out_off_the_event_loop(server, ana, monkeypatch):
    id = tournaments.create(ana, "steady", "steady", start=False)["id"]
    threads, standings_of = [], tournament_views.standings_of

    def noting_the_thread(tournament):
        threads.append(threading.current_thread())
        return standings_of(tournament)

    monkeypatch.setattr(tournament_views, "standings_of", noting_the_thread)
    monkeypatch.setattr(tournament_queries, "_SMALL", 1)
    async with beside(server) as turnbook:
        earlier = await get_tournament(call_to(turnbook, id), TournamentViewQuery(at=2))
        opened = await turnbook.tournament_queries.visit(id, Visitor())
        async with aclosing(turnbook.tournament_streams.open(opened, Visitor(), None, None, "after")) as sent:
            newest = json.loads((await anext(sent)).frames[0].data)
    assert (len(earlier.standings), len(newest["standings"]), len(threads)) == (1, 2, 2)
    assert threading.current_thread() not in threads


@in_a_loop
async def test_a_paused_webhooks_dropped_deliveries_are_not_kept_for_ever(stores):
    url = stores.new_database()
    migrate(url)
    async with services(url) as turnbook:
        database = turnbook.database
        caller = await turnbook.tokens.authenticate((await turnbook.players.sign_up(SignUp("Ana"))).token)
        await turnbook.webhooks.create(caller, WebhookRequest("http://127.0.0.1/"), None, "")
        (webhook,) = await PostgresWebhooks(database).of([caller.player.id])
        await database.rows(
            "INSERT INTO deliveries (webhook, id, type, notice, data, created_at, due_at) "
            "SELECT %s, n, 'test', '', '', now(), now() FROM generate_series(1, %s) AS n",
            (webhook.id, MOST_PENDING + 2 * DELIVERIES_KEPT),
        )
        await database.rows("ANALYZE deliveries")
        await PostgresDeliveries(database).add(
            webhook, [Message(webhook.id, "new", "test", None, "", b"", now())]
        )
        kept = await database.rows("SELECT status, count(*) FROM deliveries GROUP BY status")
    assert dict(kept) == {"pending": MOST_PENDING, "failed": DELIVERIES_KEPT}

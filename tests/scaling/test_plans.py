"""What the stores' own statements read from a filled database, by Postgres's own count.

Each runs with the plan made for its values, and with the generic plan that a prepared statement may settle on.
"""

import asyncio
from datetime import timedelta

import pytest
from attrs import asdict, evolve
from psycopg.conninfo import make_conninfo

from infra.postgres.games import PostgresGames
from infra.postgres.lobby import PostgresLobby
from infra.postgres.moderation import PostgresModeration
from infra.postgres.news import PostgresNews
from infra.postgres.outbox import PostgresOutbox
from infra.postgres.ratings import PostgresRatings
from infra.postgres.tokens import PostgresTokens
from infra.postgres.uptime import PostgresUptime
from infra.postgres.watchers import PostgresWatchers
from services.lobby.store import LobbyFilter
from services.log.outbox import DueWork
from tests.scaling.filled import NEWCOMER, VETERAN, append_to, filled, game_id, opened
from tests.scaling.loops import in_a_loop
from tests.scaling.pages import PAGE, check_pages
from tests.support.offline import START, player_id
from tests.support.operating import query
from tests.support.rulesets import RULESETS

GAMES = 6000
# However many games are stored, these have a few rows for each watched or running game at most.
SMALL = ["installation", "outages", "watchers", "hidden_names", "migrations", "ratings", "order_keys"]
READS = """
SELECT relname, seq_scan,
    seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes AS own WHERE own.relid = tables.relid)
FROM pg_stat_user_tables AS tables WHERE relname <> ALL (%s)
"""
OTHER_CONNECTIONS = """
SELECT pid FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
DUE = """
SELECT list, at, game_id
FROM lobby, lists_of(status, ruleset, public, host, members, players, tags, created_at, ended_at)
"""


@pytest.fixture(scope="module")
def url(stores):
    if stores.has_citus:
        pytest.skip("The workers do the reading, and the coordinator does not count it.")
    url = filled(stores, GAMES)
    # It could come at any moment, and change the plans.
    for (table,) in query(url, "SELECT relname FROM pg_stat_user_tables"):
        query(url, f"ALTER TABLE {table} SET (autovacuum_enabled = off)")
    return url


@pytest.fixture(params=["force_custom_plan", "force_generic_plan"])
def planned(request, url):
    return make_conninfo(url, options=f"-c plan_cache_mode={request.param}")


async def reads(database):
    # A connection that was just closed reports its counts as its process ends, which may take a moment.
    while await database.rows(OTHER_CONNECTIONS):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await database.rows("SELECT pg_stat_force_next_flush()")
    return {table: counts for table, *counts in await database.rows(READS, (SMALL,))}


async def cheaply(database, most, action, what="", **except_for):
    """Gives the action's result, having checked that it scanned no table and read at most so many rows of each."""
    before = await reads(database)
    result = await action
    for table, (scans, rows) in (await reads(database)).items():
        assert scans == before[table][0], f"{table} was scanned: {what}"
        assert rows - before[table][1] <= except_for.get(table, most), f"too much of {table} was read: {what}"
    return result


@in_a_loop
async def test_every_lobby_page_is_right_and_reads_little_more_than_it_shows(url, planned):
    async with opened(planned) as database:

        async def read(pages, only):
            # Where several lists would do, each of the six pages first looks 200 games into each long one.
            several = sum(map(bool, (only.player, only.host, only.tag, only.viewer))) > 1
            await cheaply(database, 6 * 60, pages, asdict(only), listings=6 * (60 + 4 * 201 * several))

        await check_pages(url, database, read)


@in_a_loop
async def test_a_command_and_a_new_game_read_only_their_own_rows(planned):
    async with opened(planned) as database:
        log, tokens = PostgresGames(database), PostgresTokens(database)
        games = [game_id(GAMES * 2 + 100 * ("generic" in planned) + each) for each in range(4)]
        for game in games:
            assert await cheaply(database, 30, log.append(append_to(game, 0)))
        assert await cheaply(database, 5, tokens.bearer_of(bytes.fromhex(VETERAN.replace("-", ""))))
        assert await cheaply(database, 5, log.read(games[0], 0, 10))
        assert await cheaply(database, 5, log.append(append_to(games[0], 1, entries=2)))

        async def together():
            return await asyncio.gather(
                *(log.append(append_to(each, 1, status="abandoned")) for each in games)
            )

        assert [bool(each) for each in await cheaply(database, 100, together())] == [False, True, True, True]


@in_a_loop
async def test_a_players_stream_and_the_pollers_read_only_what_is_running(planned):
    async with opened(planned) as database:
        inboxes, log, outbox = PostgresNews(database), PostgresGames(database), PostgresOutbox(database)
        latest = START + timedelta(seconds=(GAMES + 48) // 3 - 3)
        news = await cheaply(database, 45, inboxes.news([VETERAN], latest))
        news = [each for each in news if VETERAN in each.players]
        assert len(await cheaply(database, 45, inboxes.rows([each.game for each in news]))) == len(news)
        ((expected,),) = await database.rows(
            "SELECT count(*) FROM lobby WHERE %(id)s = ANY (waited) OR status = 'waiting' AND %(id)s = ANY (players) "
            "OR %(id)s = ANY (members) AND ended_at >= %(since)s",
            {"id": VETERAN, "since": latest},
        )
        assert len(news) == expected > 5
        # A stream that resumes from long ago reads that player's endings, and not everyone's.
        assert len(await cheaply(database, 50, inboxes.news([NEWCOMER], START))) >= 24
        assert await cheaply(database, 20, log.unfinished_hosted_by(VETERAN, RULESETS)) == 12

        watched = {game_id(number): range(1 + number % 3) for number in range(0, 60, 5)}
        ratings, tokens = PostgresRatings(database), PostgresTokens(database)
        work = DueWork(game_id(1), "clocks", VETERAN, False, 0)
        pollers = {
            "due work": lambda: outbox.due(["bots", "clocks"], START, [("bots", game_id(1))], 4),
            "claiming": lambda: outbox.claim(work, START, START),
            "finishing": lambda: outbox.finish(work, player_id(0), None),
            "the beat": lambda: PostgresUptime(database).beat(START, 5, START),
            "revisions": lambda: log.revisions(list(watched)),
            "watchers": lambda: PostgresWatchers(database).count_watchers(player_id(0), watched, START),
            "tokens": lambda: tokens.still_valid([VETERAN, NEWCOMER]),
            "ratings": ratings.uncounted,
            "hidden names": PostgresModeration(database).hidden_names,
        }
        for name, poll in pollers.items():
            await cheaply(database, 30, poll(), name)

        await database.rows(
            "UPDATE lobby SET skills_before = NULL WHERE game_id = %s", (game_id(GAMES + 46),)
        )
        await database.rows(
            "SELECT mark_work(%s, 'ratings', %s, now(), false)", (game_id(GAMES + 46), VETERAN)
        )
        await cheaply(database, 30, ratings.count(game_id(GAMES + 46)), "counting a game")
        assert await ratings.uncounted() == []


@in_a_loop
async def test_the_lists_follow_every_change_of_a_game_and_a_rebuild_mends_them(stores):
    url = filled(stores, 20)
    async with opened(url) as database:
        log, lobby, game = PostgresGames(database), PostgresLobby(database, RULESETS), game_id(999)

        async def in_step():
            return set(await database.rows(DUE)) == set(await database.rows("SELECT * FROM listings"))

        founding = append_to(game, 0, status="waiting", tags=("twice", "twice"))
        seats = founding.row.summary.seats
        await log.append(founding)
        assert await in_step()
        swapped = (seats[0], evolve(seats[1], player=NEWCOMER))
        changes = [
            {},
            {"seats": swapped},
            {"seats": swapped[1:]},
            {"seats": swapped[1:], "status": "finished"},
        ]
        for version, change in enumerate(changes, start=1):
            last = append_to(game, version, tags=("twice", "twice"), **change)
            assert await log.append(last)
            assert await in_step()
        await database.rows("DELETE FROM lobby WHERE game_id = %s", (game_id(0),))
        assert await in_step()

        await database.rows("UPDATE listings SET at = '2031-01-01' WHERE game_id = %s", (game,))
        assert list(await lobby.page(LobbyFilter(tag="twice"), False, None, PAGE)) == []
        await lobby.rewrite(last.row)
        await lobby.remove_strays()
        assert await in_step()
        assert len(list(await lobby.page(LobbyFilter(tag="twice"), False, None, PAGE))) == 1


@in_a_loop
async def test_a_banned_player_has_no_rank_and_takes_none_from_others(stores):
    url = filled(stores, 20)
    async with opened(url) as database:
        ratings, moderation = PostgresRatings(database), PostgresModeration(database)
        for subject, rating in ((VETERAN, 1300), ("bot:steady", 1200), (NEWCOMER, 1100)):
            await database.rows(
                "INSERT INTO ratings VALUES ('solus-grid', %s, 25, 8, 1, 0, %s)", (subject, rating)
            )

        async def board(offset=0):
            return [(each.subject, each.rank) for each in await ratings.page("solus-grid", offset, 2)]

        await moderation.ban(VETERAN, True)
        assert (await board(), await board(1)) == ([("bot:steady", 1), (NEWCOMER, 2)], [(NEWCOMER, 2)])
        assert (await ratings.of(VETERAN), (await ratings.of(NEWCOMER))[0].rank) == ([], 2)
        await moderation.ban(VETERAN, False)
        assert await board() == [(VETERAN, 1), ("bot:steady", 2)]

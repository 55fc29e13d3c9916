"""`turnbook distribute`. Most of this needs the Citus that TURNBOOK_TEST_DATABASE_URL names, or Docker."""

import asyncio
import gzip
import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event
from uuid import uuid4

import psycopg
import pytest
from attrs import evolve
from psycopg.conninfo import conninfo_to_dict

from infra.postgres import schema
from infra.postgres.admin.backup import snapshot
from infra.postgres.admin.citus import SHARDED, distribute
from infra.postgres.campaigns import PostgresCampaigns
from infra.postgres.games import PostgresGames
from infra.postgres.migrate import migrate
from infra.postgres.outbox import PostgresOutbox
from infra.postgres.scripts import statements
from services.campaigns.repository import CampaignRow
from services.games.repository import OrderChange
from services.log.outbox import Backlog, Work
from services.log.store import IdempotencyKey
from tests.scaling.filled import NEWCOMER, VETERAN, append_to, filled, game_id, opened
from tests.scaling.loops import in_a_loop
from tests.scaling.pages import check_pages
from tests.support.http import ME, OPEN, Person, modest, ok, path
from tests.support.offline import START
from tests.support.operating import everything_in, query, run
from tests.support.server import ROOT, Server, turnbook, until
from tests.support.stores import (
    CITUS_IMAGE,
    SHARDS,
    Stores,
    citus_workers,
    docker_answers,
    postgres_container,
)

SHARD_NAME = rf"\b({'|'.join(SHARDED)})_(\d+)\b"
IN_PLAY = ROOT / "tests/fixtures/in-play-1/database.sql.gz"
# psycopg prepares a statement after five runs, and Postgres may choose a generic plan after five more.
PAST_PREPARING = 12
# Takes two locks in the opposite order to a backup's, and fails if the backup holds on to the second.
OUT_OF_ORDER = """DO $$ BEGIN
SET LOCAL citus.enable_ddl_propagation = off;
SET LOCAL lock_timeout = '500ms';
LOCK outbox IN ROW EXCLUSIVE MODE;
PERFORM pg_sleep(1.5);
LOCK lobby IN ROW EXCLUSIVE MODE;
END $$"""
LATER = """
ALTER TABLE games ADD COLUMN note text NOT NULL DEFAULT 'none';
CREATE INDEX games_noted ON games (note);
UPDATE games SET note = 'old';
CREATE FUNCTION keep_note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''the note stays''; END';
CREATE TRIGGER note_stays BEFORE UPDATE OF note ON games FOR EACH ROW EXECUTE FUNCTION keep_note();
CREATE TABLE remarks (game_id uuid PRIMARY KEY);
INSERT INTO remarks SELECT id FROM games;
"""


@pytest.fixture(scope="module")
def citus(stores):
    if stores.has_citus:
        yield stores
    elif os.environ.get("TURNBOOK_TEST_SERVERS") != "embedded" and docker_answers():
        with postgres_container(CITUS_IMAGE) as url:
            yield Stores(url, stores.redis_url)
    else:
        pytest.skip(
            "The built-in Postgres has no Citus: use Docker, or name one in TURNBOOK_TEST_DATABASE_URL."
        )


def alter_database(url, how):
    query(url, f"ALTER DATABASE {conninfo_to_dict(url)['dbname']} {how}")


def distribute_as_the_first_release(url, monkeypatch):
    """The tables and the one delegated function of schema 5."""
    scripts = {number: script for number, script in schema.scripts().items() if number <= 5}
    tables = {name: SHARDED[name] for name in ("entries", "lobby", "listings", "games", "campaigns")}
    with monkeypatch.context() as patch:
        patch.setattr(schema, "scripts", lambda: scripts)
        patch.setattr("infra.postgres.admin.citus.SHARDED", tables)
        patch.setattr("infra.postgres.admin.citus._DELEGATED", ())
        distribute(url, SHARDS)
    query(url, "SELECT create_distributed_function('append_to'::regproc::regprocedure, 'game', 'entries')")


async def check_writes(url):
    """Checks each kind of write by the statements that Citus reports."""
    sent, used, tables = [], set(), set()
    ranges = dict(query(url, "SELECT shardid::text, shardminvalue FROM pg_dist_shard"))
    has_workers = bool(citus_workers(url))
    # For the database, so that the workers report their own statements too.
    for setting in ("log_remote_commands", "log_local_commands"):
        alter_database(url, f"SET citus.{setting} = on")

    async def on_one_worker(function, write):
        sent.clear()
        answer = await write
        remote = [each.partition("(")[0] for each in sent if each.startswith("issuing")]
        assert remote == ([f"issuing SELECT public.{function}"] if has_workers else [])
        shards = re.findall(SHARD_NAME, " ".join(sent))
        (hash_range,) = {ranges[shard] for _, shard in shards}
        used.add(hash_range)
        tables.update(table for table, _ in shards)
        return answer

    async with opened(url) as database:
        async with database.connection() as connection:
            connection.add_notice_handler(lambda notice: sent.append(notice.message_primary))
        games, campaigns = PostgresGames(database), PostgresCampaigns(database)
        bots, clocks = Work("bots", START), Work("clocks", START)

        def play(*arguments, **changes):
            return on_one_worker("append_game", games.append(append_to(*arguments, **changes)))

        def to_campaign(id, version):
            append = append_to(id, version, work=[Work("campaigns", START)])
            return evolve(append, row=CampaignRow(VETERAN, START, (VETERAN,), False))

        # A process learns of Citus from its first append to an existing log.
        assert not await games.append(append_to(game_id(0), 1))
        assert not await campaigns.append(to_campaign(game_id(0), 1))
        for number in range(PAST_PREPARING):
            game, imported, campaign = (game_id(3 * number + each) for each in range(3))
            assert await play(game, 0, work=[bots])
            assert not await play(game, 0)
            assert await play(imported, 0)
            await on_one_worker("set_pace", games.set_pace(game, 1500, VETERAN, bots))
            order = OrderChange(0, {"up_to": 5}, VETERAN, IdempotencyKey(b"key", b"request"))
            for earlier in (None, b"request"):
                assert (
                    await on_one_worker("set_order", games.set_order(game, order, VETERAN, clocks)) == earlier
                )
            metadata = await play(game, 1, entries=2, work=[bots])
            assert (metadata.pace_ms, metadata.orders) == (1500, {"0": {"up_to": 5}})
            assert not await play(game, 1)
            assert await play(game, 3, status="finished")
            assert [entry.version for entry in (await games.read(game, 0, 10))[1]] == [1, 2, 3, 4]
            for version in (0, 1):
                assert await on_one_worker(
                    "append_campaign", campaigns.append(to_campaign(campaign, version))
                )
        # A long import is sent in pages, all to one shard. Citus commits it in two phases.
        sent.clear()
        assert await games.append(append_to(long := game_id(3 * PAST_PREPARING), 0, entries=5000))
        assert len({ranges[shard] for _, shard in re.findall(SHARD_NAME, " ".join(sent))}) == 1
        assert len((await games.read(long, 0, 10_000))[1]) == 5000
    # No write to a game's or a campaign's log touches these.
    assert (len(used), tables) == (SHARDS, set(SHARDED) - {"analyses", "chat", "tournaments"})


def test_without_citus_the_command_says_so_and_changes_nothing(stores):
    url = stores.new_database(distributed=False)
    query(url, "DROP EXTENSION IF EXISTS citus CASCADE")
    for settings, cause in (
        ({}, "Set TURNBOOK_DATABASE_URL"),
        ({"database_url": url}, "CREATE EXTENSION citus"),
    ):
        done = turnbook("distribute", **settings)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert query(url, "SELECT to_regclass('migrations')") == [(None,)]


def test_every_table_that_grows_with_the_games_is_sharded_by_keys_that_citus_takes(stores):
    """Runs without Citus too, so that a migration which would not suit it is noticed."""
    url = stores.new_database()
    migrate(url)
    by_game = query(
        url, "SELECT table_name FROM information_schema.columns WHERE column_name IN ('game_id', 'log_id')"
    )
    assert {name for (name,) in by_game if not re.search(SHARD_NAME, name)} - set(SHARDED) == {
        "feed",
        "watchers",
    }
    for table, column in SHARDED.items():
        keys = query(
            url,
            "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indisunique AND indrelid = %s::regclass",
            table,
        )
        assert [column in re.findall(r"\w+", key.partition("(")[2]) for (key,) in keys] == [True] * max(
            1, len(keys)
        )


def test_a_migration_is_split_only_between_statements():
    parts = [
        "SELECT 'a;''b;', \"c;\" -- it's; so\n",
        "/* ; */ CREATE FUNCTION f() AS $$ a; 'b $x$ ; $$",
        "DO $x$ $$; $x$",
    ]
    assert statements(";\n".join(parts) + ";\n") == [each.strip() for each in parts]


def test_a_filled_database_is_distributed_under_a_running_server_and_loses_nothing(citus):
    url, stop = citus.new_database(distributed=False), Event()
    with Server(database_url=url, redis_url=citus.redis_url) as server, ThreadPoolExecutor(1) as threads:
        ana = Person.sign_up(server)
        games = [ana.create(ME, OPEN, tags=["kept"]) for _ in range(12)]
        listed, busy, answered = ana.get("/v1/games", tag="kept"), ana.create(), []

        def answer(where, **body):
            key = str(uuid4())
            return ok(
                until(lambda: (got := ana.send(where, key, **body)).status_code != 503 and [got], 120)[0]
            )

        def play():
            while not stop.is_set():
                answered.append(answer(path(busy, "commands"), command=modest(busy))["entry"]["version"])
                answered.append(answer(path(busy, "undo"))["game"]["version"])

        playing = threads.submit(play)
        try:
            first, again = (turnbook("distribute", "--shards", 5, database_url=url) for _ in range(2))
            so_far = len(answered)
            until(lambda: len(answered) > so_far + 4 or playing.done())
        finally:
            stop.set()
        playing.result()
        assert first.stdout.startswith(f"Distributed {', '.join(SHARDED)} by game id. Shards: 5."), (
            first.stderr
        )
        assert again.stdout.startswith("Already distributed. Shards: 5."), again.stderr
        assert answered == [entry["version"] for entry in ana.entries(busy)][1:]

        server.restart()
        assert ana.get(path(busy, "audit"))["valid"]
        assert ana.get("/v1/games", tag="kept") == listed
        assert [ana.read(game) for game in games] == games
    for table in SHARDED:
        assert query(url, "SELECT pg_relation_size(%s::regclass)", table) == [(0,)]
    for change in ("UPDATE entries SET hash = ''", "DELETE FROM entries", "TRUNCATE entries"):
        with pytest.raises(psycopg.Error, match="append-only"):
            query(url, change)


@in_a_loop
async def test_every_write_to_a_log_is_one_call_and_one_plain_commit_on_one_worker(citus):
    await check_writes(citus.new_database())


@in_a_loop
async def test_an_upgrade_distributes_its_new_tables_and_keeps_the_unfinished_work(citus, monkeypatch):
    url, plain = citus.new_database(distributed=False), citus.new_database(distributed=False)
    for each in (url, plain):
        query(each, gzip.decompress(IN_PLAY.read_bytes()))
    distribute_as_the_first_release(url, monkeypatch)
    for each in (url, plain):
        migrate(each)

    colocated = query(
        url, "SELECT array_agg(logicalrelid::text) FROM pg_dist_partition GROUP BY colocationid"
    )
    assert [set(tables) for (tables,) in colocated] == [set(SHARDED)]
    assert everything_in(url, but=["migrations"]) == everything_in(plain, but=["migrations"])
    assert set(query(url, "SELECT topic FROM outbox")) == {
        ("bots",),
        ("clocks",),
        ("ratings",),
        ("campaigns",),
    }
    await check_writes(url)


@in_a_loop
async def test_the_outbox_takes_turns_and_counts_across_the_shards(citus):
    url, games = citus.new_database(), [game_id(number) for number in range(12)]
    later = START + timedelta(hours=1)
    async with opened(url) as database:
        log, outbox = PostgresGames(database), PostgresOutbox(database)
        for number, game in enumerate(games):
            append = append_to(game, 0, work=[Work("clocks", START + timedelta(seconds=number))])
            await log.append(evolve(append, owner=VETERAN if number < 10 else NEWCOMER))
        for _ in range(PAST_PREPARING):
            due = await outbox.due(["clocks"], later, [("clocks", games[0])], 2)
            assert [work.log for work in due] == [games[1], games[10], games[2], games[11]]

        claims = [await outbox.claim(work, later, later + timedelta(1)) for work in due]
        assert await outbox.claim(due[0], later, later) is None
        await outbox.finish(due[0], claims[0], None)
        await outbox.fail(due[1], claims[1], later + timedelta(1), "broken")
        assert await outbox.backlogs(later) == {"clocks": Backlog(8, 3600, 1)}
        assert f"such as {games[10]}, up to 1 times: broken" in run("doctor", database_url=url).stdout
        await outbox.retry_failing(later)
        assert await outbox.backlogs(later) == {"clocks": Backlog(9, 3600, 1)}


@in_a_loop
async def test_the_start_of_a_backup_fails_no_append(citus):
    url = citus.new_database()

    def start_backups():
        for _ in range(15):
            with snapshot(url):
                pass

    backups = asyncio.create_task(asyncio.to_thread(start_backups))

    async def play(game):
        async with opened(url) as database:
            log, version = PostgresGames(database), 0
            while not backups.done():
                assert await log.append(append_to(game, version, work=[Work("bots", START)]))
                version += 1
        return version

    versions = await asyncio.gather(*(play(game_id(number)) for number in range(6)))
    await backups
    assert min(versions) > 2


def test_a_backup_gives_way_to_a_write_on_a_worker_and_tries_again(citus):
    url = citus.new_database()
    if not (workers := citus_workers(url)):
        pytest.skip("This Citus has no workers.")
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(query, url, "SELECT success FROM run_command_on_workers(%s)", OUT_OF_ORDER)
        sleeping = (
            "SELECT 1 FROM citus_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
        )
        until(lambda: len(query(url, sleeping)) == len(workers))
        with snapshot(url):
            assert writing.result() == [(True,)] * len(workers)


@in_a_loop
async def test_every_lobby_page_is_right_across_the_shards(citus):
    url = filled(citus, 100)
    async with opened(url) as database:
        await check_pages(url, database, lambda pages, only: pages)


def test_a_later_migration_applies_to_the_shards(citus, monkeypatch):
    url = filled(citus, 20)
    alter_database(url, "RESET ALL")
    scripts = schema.scripts() | {schema.newest() + 1: LATER}
    monkeypatch.setattr(schema, "scripts", lambda: scripts)
    migrate(url)
    assert query(url, "SELECT count(*) FROM games WHERE note = 'old'") == query(
        url, "SELECT count(*) FROM remarks"
    )
    with pytest.raises(psycopg.Error, match="the note stays"):
        query(url, "UPDATE games SET note = ''")
    assert distribute(url, SHARDS).moved == ()

"""`turnbook distribute`. Most of this needs the Citus that TURNBOOK_TEST_DATABASE_URL names, or Docker."""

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
from redis.asyncio.retry import Retry

from infra.postgres import schema
from infra.postgres.admin.citus import SHARDED, distribute
from infra.postgres.log import PostgresLog
from infra.postgres.migrate import migrate
from infra.postgres.scripts import statements
from projections.game import Keys
from services.log.store import LogMetadata
from tests.scaling.filled import VETERAN, append_to, filled, game_id, opened
from tests.scaling.loops import in_a_loop
from tests.scaling.pages import check_pages
from tests.support.http import ME, OPEN, Person, modest, ok, path
from tests.support.offline import START
from tests.support.server import Server, turnbook, until
from tests.support.stores import CITUS_IMAGE, SHARDS, Stores, docker_answers, postgres_container

SHARD_NAME = rf"\b({'|'.join(SHARDED)})_(\d+)\b"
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


def rows(url, statement, *parameters):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


def alter_database(url, how):
    rows(url, f"ALTER DATABASE {conninfo_to_dict(url)['dbname']} {how}")


def test_without_citus_the_command_says_so_and_changes_nothing(stores):
    url = stores.new_database(distributed=False)
    rows(url, "DROP EXTENSION IF EXISTS citus CASCADE")
    for settings, cause in (
        ({}, "Set TURNBOOK_DATABASE_URL"),
        ({"database_url": url}, "CREATE EXTENSION citus"),
    ):
        done = turnbook("distribute", **settings)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert rows(url, "SELECT to_regclass('migrations')") == [(None,)]


def test_every_table_that_grows_with_the_games_is_sharded_by_keys_that_citus_takes(stores):
    """Runs without Citus too, so that a migration which would not suit it is noticed."""
    url = stores.new_database()
    migrate(url)
    by_game = rows(url, "SELECT table_name FROM information_schema.columns WHERE column_name = 'game_id'")
    assert {name for (name,) in by_game if not re.search(SHARD_NAME, name)} - set(SHARDED) == {"watchers"}
    for table, column in SHARDED.items():
        keys = rows(
            url,
            "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indisunique AND indrelid = %s::regclass",
            table,
        )
        assert [column in re.findall(r"\w+", key.partition("(")[2]) for (key,) in keys] == [True] * max(
            1, len(keys)
        )


@in_a_loop
async def test_the_append_for_citus_writes_and_answers_just_what_the_group_commit_does(stores):
    """Runs without Citus too, so that the two cannot drift apart."""
    url, game, outcomes = stores.new_database(), game_id(1), []
    migrate(url)
    first = append_to(game, 1, entries=2, tags=("é",))
    appends = [
        evolve(first, previous="another"),
        append_to(game, 5),
        append_to(game_id(2), 1),
        evolve(
            first,
            due=Due(START, None),
            entries=[evolve(first.entries[0], retry=Retry(b"\0k", b"r")), first.entries[1]],
        ),
        first,
        evolve(append_to(game, 3, status="finished", rated=True, visibility="private"), due=Due(None, START)),
        append_to(game, 4, host=VETERAN, ruleset="power-grid", created_at=START + timedelta(1)),
    ]
    for one_by_one in (False, True):
        async with opened(url) as database:
            log, seen = PostgresLog(database), []
            await log.create(
                append_to(game, 0), LogMetadata(b"\0\xff", Keys("invite", "watch"), pace_ms=1500)
            )
            for number, append in enumerate(appends, start=1):
                if number == len(appends):
                    await log.set_order(game, 0, {"up_to": 5}, START + timedelta(2))
                seen.append(await (log._append_one if one_by_one else log.append)(append))
                seen.append([sorted(rows(url, f"SELECT * FROM {table}")) for table in SHARDED])
            assert [bool(answer) for answer in seen[::2]] == [False, False, False, True, False, True, True]
            outcomes.append(seen)
        migrate(url := stores.new_database())
    assert outcomes[0] == outcomes[1]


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
    assert [rows(url, "SELECT pg_relation_size(%s::regclass)", table) for table in SHARDED] == [[(0,)]] * 5
    for change in ("UPDATE entries SET hash = ''", "DELETE FROM entries", "TRUNCATE entries"):
        with pytest.raises(psycopg.Error, match="append-only"):
            rows(url, change)


@in_a_loop
async def test_a_command_touches_one_shard_by_the_statements_that_citus_says_it_sends(citus):
    url, sent = citus.new_database(), []
    groups = dict(rows(url, "SELECT shardid::text, shardminvalue FROM pg_dist_shard"))
    # For the database, so that the workers tell of their own statements too.
    for setting in ("log_remote_commands", "log_local_commands"):
        alter_database(url, f"SET citus.{setting} = on")
    async with opened(url) as database:
        async with database.connection() as connection:
            connection.add_notice_handler(lambda notice: sent.append(notice.message_primary))
        log, used = PostgresLog(database), set()
        for game in map(game_id, range(16)):
            assert await log.create(append_to(game, 0), LogMetadata(b"key", Keys("", "")))
            # The process's first append is where it learns of Citus.
            assert not await log.append(append_to(game, 7))
            sent.clear()
            assert await log.append(append_to(game, 1, entries=2))
            assert not await log.append(append_to(game, 1))
            assert await log.append(append_to(game, 3, status="finished"))
            assert [entry.version for entry in (await log.read(game, 0))[1]] == [1, 2, 3, 4]
            told = " ".join(sent)
            assert {table for table, _ in re.findall(SHARD_NAME, told)} == set(SHARDED) - {"campaigns"}
            (group,) = {groups[shard] for _, shard in re.findall(SHARD_NAME, told)}
            assert "PREPARE TRANSACTION" not in told
            used.add(group)
        assert len(used) == SHARDS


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
    assert rows(url, "SELECT count(*) FROM games WHERE note = 'old'") == rows(
        url, "SELECT count(*) FROM remarks"
    )
    with pytest.raises(psycopg.Error, match="the note stays"):
        rows(url, "UPDATE games SET note = ''")
    assert distribute(url, SHARDS).moved == ()

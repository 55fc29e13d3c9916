import asyncio
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta

import psycopg

from infra.postgres.admin.backup import snapshot
from infra.postgres.admin.backup_file import Table
from infra.postgres.database import Database
from infra.postgres.uptime import PostgresUptime
from services.automatic.uptime import Uptime
from services.times import now
from tests.support import campaigns
from tests.support.http import BOT, ME, Person, modest, path
from tests.support.operating import everything_in, query, refused, run, succeeded
from tests.support.server import PATIENT, Server, turnbook, until
from tests.support.stores import scratch_dir

HASHES = "SELECT game_id::text, version, hash FROM entries"


@contextmanager
def playing(server, players):
    """Each plays game after game. Gives (game, version, hash) for every move so far answered."""
    answered, stop = [], threading.Event()

    def play(person):
        game = {"status": None}
        for _ in range(5000):
            if stop.is_set():
                return
            game = game if game["status"] == "playing" else person.create()
            game = person.command(game, modest(game), prompt=game["you"]["prompt"])["game"]
            answered.append((game["id"], game["version"], game["hash"]))

    with ThreadPoolExecutor(len(players)) as threads:
        plays = [threads.submit(play, person) for person in players]
        try:
            until(lambda: len(answered) > 30)
            yield answered
        finally:
            stop.set()
        for each in plays:
            each.result()


def test_a_backup_under_load_restores_whole_to_and_from_the_built_in_database(
    own_server, blank, tmp_path, monkeypatch
):
    # The first heartbeat ends the wait, so a long one only allows for a slow server.
    monkeypatch.setattr("infra.postgres.admin.restore._LISTEN_SECONDS", 60)
    file = tmp_path / "first.gz"
    with own_server() as server:
        source = server.settings["database_url"]
        ana, *others = (Person.sign_up(server) for _ in range(4))
        campaign = campaigns.found(ana, campaigns.DIRECTOR, ME)
        linked = ana.post(campaigns.at(campaign, "games"))
        bots = ana.create(BOT, BOT, ME, pace_ms=20)
        keyed = ana.create()
        move = {"command": modest(keyed), "prompt": keyed["you"]["prompt"]}
        ana.post(path(keyed, "commands"), "once", **move)
        with playing(server, others) as answered:

            def back_up():
                """Gives the moves answered before it, if others were answered during it."""
                earlier = set(answered)
                done = succeeded(run("backup", file, "--overwrite", database_url=source))
                assert "Backed up 4 players" in done.stderr
                return len(answered) > len(earlier) and earlier

            before = until(back_up, what="a move during a backup")
        logged = set(query(source, HASHES))
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    with scratch_dir() as folder:
        assert turnbook("restore", file, "--data-dir", folder).returncode == 0
        with Server(data_dir=folder, **PATIENT) as server:
            ana = ana.at(server)
            assert ana.post(path(keyed, "commands"), "once", **move)["entry"]["version"] == 2
            assert ana.get(campaigns.at(campaign))["status"] == "playing"
            url = (folder / "database.url").read_text()
            # Bots have moved on since, but nobody else has.
            restored = {row for row in query(url, HASHES) if row[0] not in (bots["id"], linked["id"])}
            assert before <= restored <= logged
            for person in (each.at(server) for each in others):
                (game,) = person.get("/v1/games", host="me", status="playing")["items"][:1] or [
                    person.create()
                ]
                assert person.move(game)["version"] == game["version"] + 1
            reached = ana.read(bots)["version"]
            ana.post(path(bots, "resign"))
            ana.await_game(bots, lambda read: read["version"] > reached + 3)

            assert "1 campaign and" in succeeded(run("audit", "--all", data_dir=folder)).stdout
            piped = succeeded(run("backup", "-", data_dir=folder)).stdout_bytes
            message = refused(run("restore", file, "--replace", data_dir=folder))
            assert "server is running" in message
            assert ana.move(keyed)["version"] == 3

    target = blank()
    succeeded(run("restore", "-", input=piped, database_url=target))
    assert succeeded(run("audit", "--all", database_url=target)).stdout.startswith("Valid")
    assert before <= set(query(target, HASHES))


def test_what_commits_during_a_backup_is_in_none_of_its_tables(filled):
    def rows(taken, table):
        with taken.rows(table) as copied:
            return sorted(map(bytes, copied))

    with snapshot(filled) as taken:
        before = [rows(taken, table) for table in taken.header.tables]
    with snapshot(filled) as taken:
        with psycopg.connect(filled, options="-c lock_timeout=5s") as writer:
            writer.execute("INSERT INTO entries VALUES (gen_random_uuid(), 1, '', '')")
            writer.execute("UPDATE lobby SET version = version + 1")
        assert [rows(taken, table) for table in taken.header.tables] == before


def test_a_commit_across_games_is_in_a_backup_whole_or_not_at_all(filled):
    """On Citus these games lie on different workers, each with a snapshot of its own."""
    query(filled, "UPDATE games SET revision = 0")
    stop, seen = threading.Event(), []

    def write():
        with psycopg.connect(filled, autocommit=True) as writer:
            while not stop.is_set():
                writer.execute("UPDATE games SET revision = revision + 1")

    def look():
        with snapshot(filled) as taken, taken.rows(Table("games", ("revision",))) as rows:
            seen.append(frozenset(map(bytes, rows)))
        return len(seen) >= 30 and len(set(seen)) > 1

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        try:
            until(look, 120, "30 snapshots with a commit among them")
        finally:
            stop.set()
        writing.result()
    assert {len(revisions) for revisions in seen} == {1}


def test_no_clock_is_charged_for_the_time_between_backup_and_restore(own_server, blank, stores, tmp_path):
    with own_server() as server:
        ana = Person.sign_up(server)
        game = ana.create(turn_seconds=3)
        succeeded(run("backup", tmp_path / "file", database_url=server.settings["database_url"]))
        ana.await_game(game, lambda read: read["version"] > 1)
    url = blank()
    succeeded(run("restore", tmp_path / "file", database_url=url))
    ((stopped,),) = query(url, "SELECT beat FROM installation")
    with Server(database_url=url, redis_url=stores.redis_url, **PATIENT) as server:
        ana = ana.at(server)
        ana.await_game(game, lambda read: read["version"] > 1)
        created, timeout = ana.entries(game)[:2]
    (resumed,) = query(url, "SELECT ended FROM outages WHERE began = %s", stopped)[0]
    began, ended = (datetime.fromisoformat(entry["time"]) for entry in (created, timeout))
    assert timeout["by"] == "clock"
    assert max(stopped - began, timedelta()) + (ended - resumed) >= timedelta(seconds=3)


def test_nor_is_one_charged_when_the_backup_is_a_year_old(filled):
    async def deadline_after_starting(deadline):
        await (database := Database(filled, 1, 30)).open()
        try:
            await (uptime := Uptime(PostgresUptime(database))).beat()
        finally:
            await database.close()
        return uptime.extended(deadline, deadline - timedelta(hours=1), None)

    ((taken,),) = query(filled, "UPDATE installation SET beat = now() - interval '1 year' RETURNING beat")
    before = now()
    left = timedelta(minutes=10)
    assert before <= asyncio.run(deadline_after_starting(taken + left)) - left <= now()


def test_a_stopped_data_folder_is_backed_up_and_a_missing_one_is_not_created(stored_backup, blank, tmp_path):
    with scratch_dir() as folder:
        assert "No server has kept" in refused(run("backup", tmp_path / "file", data_dir=folder))
        assert "cut off" in refused(
            run("restore", "-", input=stored_backup.read_bytes()[:-9], data_dir=folder)
        )
        assert [*folder.iterdir(), *tmp_path.iterdir()] == []
        succeeded(run("restore", stored_backup, data_dir=folder))
        succeeded(run("backup", tmp_path / "file", data_dir=folder))
    urls = blank(), blank()
    for file, url in zip((stored_backup, tmp_path / "file"), urls, strict=True):
        succeeded(run("restore", file, database_url=url))
    first, second = (everything_in(url, but=["installation", "migrations"]) for url in urls)
    assert first == second

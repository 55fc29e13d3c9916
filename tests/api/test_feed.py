"""One cursor over all public games."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.support.http import ME, OPEN, Person, at_once, path
from tests.support.operating import query, run, succeeded
from tests.support.server import until


class Reader:
    def __init__(self, person):
        self.person, self.items = person, []
        self.cursor = person.get("/v1/feed", cursor="now")["next"]

    def read(self, **more):
        page = self.person.get("/v1/feed", cursor=self.cursor, **more)
        self.cursor = page["next"]
        self.items += page["items"]
        return page["items"]

    def of(self, game):
        return [
            (each["type"], each["game"]["status"]) for each in self.items if each["game"]["id"] == game["id"]
        ]

    def await_items(self, game, count):
        def has_them():
            if len(self.of(game)) < count:
                self.read(wait=1)
            return len(self.of(game)) >= count

        until(has_them)
        return self.of(game)


def test_a_public_game_is_told_as_it_was_at_each_step(ana, ben, anyone):
    reader = Reader(anyone)
    others = [ana.create(visibility=each) for each in ("unlisted", "private")]
    game, dropped = ana.create(ME, OPEN), ana.create(ME, OPEN)
    ben.post(path(game, "join"))
    ben.post(path(game, "resign"))
    ana.post(path(game, "claim"))
    ana.post(path(dropped, "abandon"))
    assert reader.await_items(game, 3) == [
        ("created", "waiting"),
        ("started", "playing"),
        ("finished", "finished"),
    ]
    assert reader.await_items(dropped, 2) == [("created", "waiting"), ("finished", "abandoned")]
    assert [reader.of(each) for each in others] == [[], []]
    assert not any("invite" in each["game"] for each in reader.items)


def test_a_waiting_reader_on_another_process_is_woken(ana, twin):
    reader = Reader(Person(twin))
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(reader.read, wait=50)
        ana.create()
        assert waiting.result(30)


def test_racing_games_on_two_processes_come_exactly_once_in_small_pages(ana, anyone, twin):
    reader, hosts = Reader(anyone), (ana, ana.at(twin))
    with ThreadPoolExecutor(1) as thread:
        making = thread.submit(
            at_once, *[lambda host=host: host.at(host.server).create() for host in hosts * 10]
        )
        while not making.done():
            reader.read(limit=3)
    for game in making.result():
        reader.await_items(game, 2)
    while reader.read(limit=3):
        pass
    assert set(Counter((each["game"]["id"], each["type"]) for each in reader.items).values()) == {1}


def test_an_item_that_commits_late_holds_back_the_ones_after_it(ana, anyone, server):
    late, reader = ana.create(visibility="unlisted"), Reader(anyone)
    with psycopg.connect(server.settings["database_url"]) as slow:
        # As in the server's own sessions, so that it sees what was added before it got the lock.
        slow.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        (body,) = slow.execute("SELECT body FROM lobby WHERE game_id = %s", (late["id"],)).fetchone()
        slow.execute("SELECT add_to_feed(%s, '{created}', %s)", (late["id"], [body]))
        game = ana.create()
        waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        until(lambda: query(server.settings["database_url"], waiting))
        reader.read()
        assert reader.of(game) == []
    reader.await_items(game, 2)
    assert len(reader.of(late)) == 1


def test_a_hidden_game_is_passed_over(ana, anyone, server):
    first, second = Reader(anyone), Reader(anyone)
    hidden = ana.create()
    first.await_items(hidden, 2)
    first.await_items(shown := ana.create(), 2)
    succeeded(run("hide", "game", hidden["id"], database_url=server.settings["database_url"]))
    while second.read(limit=1):
        pass
    assert (len(second.of(hidden)), len(second.of(shown))) == (0, 2)

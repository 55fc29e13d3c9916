import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg
import pytest

from projections.ratings import RatedGame, Skill, rate
from tests.support.http import BOT, ME, OPEN, Person, arranged, path, refusal
from tests.support.operating import query
from tests.support.server import turnbook
from turnbook.codec import reload

RATED = {"rated": True, "turn_seconds": 600}
# Not due for a long time, so it is the reader that counts the game.
MARK = "SELECT mark_work(%s, 'ratings', %s, '2200-01-01', false)"
BOARD = "/v1/rulesets/solus-grid/leaderboard"


@pytest.mark.parametrize(
    ("seats", "settings"),
    [
        ([ME, BOT], {"turn_seconds": None}),
        ([ME, ME], {}),
        ([ME, BOT], {"undo": "safe"}),
        ([ME, BOT], {"seed": ""}),
        ([ME, BOT], {"options": {"arranged": arranged(2)}}),
    ],
)
def test_a_rated_game_must_be_fair(ana, seats, settings):
    assert refusal(ana.send("/v1/games", ruleset="solus-grid", seats=seats, **RATED | settings)) == (
        422,
        "invalid_settings",
    )


def test_a_rated_game_has_no_second_seat_undo_advice_or_save(ana):
    assert refusal(ana.send(path(ana.create(ME, OPEN, **RATED), "join"))) == (409, "already_seated")
    game = ana.my_turn(ana.create(ME, BOT, **RATED))
    for route in ("advice", "record", "audit"):
        assert refusal(ana.http.get(path(game, route))) == (403, "forbidden")
    ana.move(game)
    assert refusal(ana.send(path(game, "undo"), ask=True)) == (409, "undo_off")


def conceded(host, *resigning):
    """A rated game that a bot wins, since the people resign in this order."""
    game = host.create(*(OPEN | {"player": person.id} for person in resigning), BOT, **RATED)
    for person in resigning:
        person.post(path(game, "join"))
    # Only seats that have made a move are rated.
    people = dict(enumerate(resigning))
    while len({entry["seat"] for entry in host.entries(game, after=3)}) < 3:
        if person := people.get(host.read(game)["waiting_on"][0]):
            person.move(game)
    for person in resigning:
        person.post(path(game, "resign"))
    return host.await_game(game, lambda now: now["outcome"], 200)


def test_ratings_follow_the_games_in_order_and_a_rebuild_under_load_gives_the_same(own_server):
    with own_server() as server, psycopg.connect(server.settings["database_url"], autocommit=True) as admin:
        ana, ben = Person.sign_up(server, "Ana"), Person.sign_up(server, "Ben")
        first, second = conceded(ana, ana, ben), conceded(ana, ben, ana)
        skills = {}
        for game in (first, second):
            skills |= rate(reload(game, RatedGame), skills)

        board = ana.get(BOARD)["items"]
        assert {row["player"] or "bot:steady": row["mu"] for row in board} == pytest.approx(
            {name: skill.mu for name, skill in skills.items()}
        )
        assert [board[0][key] for key in ("rank", "bot", "player", "games", "wins")] == [
            1,
            "steady",
            None,
            2,
            2,
        ]
        assert ben.get("/v1/players/me")["ratings"] == [row for row in board if row["player"] == ben.id]
        assert ana.get(BOARD, cursor=ana.get(BOARD, limit=2)["next"]) == {"items": board[2:], "next": None}
        assert ana.get("/v1/rulesets/power-grid/leaderboard")["items"] == []

        # As if the first game had been committed after the second was counted.
        admin.execute("DELETE FROM ratings; UPDATE lobby SET skills_before = NULL")
        admin.execute(MARK, (second["id"], ana.id))
        assert ana.get(BOARD)["items"] not in ([], board)
        admin.execute(MARK, (first["id"], ana.id))
        assert ana.get(BOARD)["items"] == board

        waiting, lobby = ana.create(ME, OPEN), ana.get("/v1/games")["items"]
        admin.execute(
            "UPDATE ratings SET mu = 0; UPDATE lobby SET body = '', version = 9999, status = 'lost'"
        )
        # A row under the wrong id. Citus would not let an UPDATE move it.
        (row,) = admin.execute("DELETE FROM lobby WHERE game_id = %s RETURNING *", (waiting["id"],))
        with admin.cursor().copy("COPY lobby FROM STDIN") as copy:
            copy.write_row((uuid4(), *row[1:]))
        running = ana.create(BOT, BOT, BOT, pace_ms=30)
        rebuilt = turnbook("projections", "rebuild", database_url=server.settings["database_url"])
        assert (rebuilt.returncode, "4 games" in rebuilt.stdout) == (0, True), rebuilt.stderr
        # Refused if the bots have finished it by now.
        ana.send(path(running, "abandon"))
        running = ana.read(running)
        del running["state"], running["you"], running["live"]["receipt"]
        assert (ana.get("/v1/games")["items"], ana.get(BOARD)["items"]) == ([running, *lobby], board)


def test_readers_who_wait_for_a_rating_get_503_and_leave_the_pool_to_everyone_else(own_server):
    with own_server(pool_size=3, database_seconds=2) as server:
        ana, ben = Person.sign_up(server, "Ana"), Person.sign_up(server, "Ben")
        rated, game = conceded(ana, ana, ben), ana.create()
        profile = ana.get("/v1/players/me")
        with psycopg.connect(server.settings["database_url"]) as holder, ThreadPoolExecutor(20) as threads:
            query(server.settings["database_url"], MARK, rated["id"], ana.id)
            holder.execute("SELECT pg_advisory_xact_lock(%s, hashtext('solus-grid'))", (0x72617465,))
            reads = [threads.submit(ana.at(server).http.get, "/v1/players/me") for _ in range(20)]
            while not all(read.done() for read in reads):
                assert ana.read(game)["version"] == 1
                assert ana.get("/v1/rulesets/power-grid/leaderboard")["items"] == []
                time.sleep(0.1)
            assert {refusal(read.result()) for read in reads} == {(503, "unavailable")}
        assert ana.get("/v1/players/me") == profile


def test_paging_a_leaderboard_that_changes_shows_each_unchanged_row_once(own_server):
    with own_server() as server, psycopg.connect(server.settings["database_url"], autocommit=True) as admin:

        def put(bot, mu):
            skill = Skill(mu, 3.0, 1, 0)
            admin.execute("DELETE FROM ratings WHERE subject = %s", (f"bot:{bot}",))
            admin.execute(
                "INSERT INTO ratings VALUES ('solus-grid', %s, %s, 3, 1, 0, %s)",
                (f"bot:{bot}", mu, skill.rating),
            )

        for bot, mu in zip("abcdef", (30, 20, 20, 20, 10, -30), strict=True):
            put(bot, mu)
        anyone, seen, cursor = Person(server), "", ""
        # A newcomer at the top, and then the row that the cursor names moves up.
        for change in (("y", 40), ("d", 50), ("z", 60)):
            page = anyone.get(BOARD, limit=2, cursor=cursor)
            seen, cursor = seen + "".join(row["bot"] for row in page["items"]), page["next"]
            put(*change)
        assert (seen, cursor) == ("abcdef", None)
        assert [row["bot"] for row in anyone.get(BOARD, cursor=6)["items"]] == ["e", "f"]
        assert refusal(anyone.http.get(BOARD, params={"cursor": "x"})) == (400, "invalid_request")

"""Exports, as pandas and Arrow read them."""

import json
from io import BytesIO
from uuid import uuid4

import httpx
import pandas as pd
import pytest
from arro3.io import read_parquet

from tests.support.http import BOT, ME, Person, path, refusal, table_of
from tests.support.operating import run, succeeded, tamper
from tests.support.tournaments import create, rush, rush_round


def rows(person, table, **filters):
    response = person.http.get(f"/v1/exports/{table}", params=filters)
    assert response.headers["content-type"] == "application/x-ndjson", response.text
    return [json.loads(line) for line in response.content.splitlines()]


def frame(person, table, **filters):
    response = person.http.get(f"/v1/exports/{table}", params=filters, headers={"Accept": "text/csv"})
    return pd.read_csv(BytesIO(response.content))


def test_each_table_holds_what_the_games_own_routes_show(anyone, finished):
    own = {"host": finished["host"]}
    places = {each["seat"]: each["place"] for each in finished["outcome"]["ranking"]}
    results = rows(anyone, "results", **own)
    assert [(each["seat"], each["place"], each["score"], each["bot"]) for each in results] == [
        (each["seat"], each["place"], each["score"], "steady") for each in finished["outcome"]["ranking"]
    ]
    moves = rows(anyone, "moves", **own)
    assert [(each["version"], each["seat"], each["command"]) for each in moves] == [
        (each["version"], each["seat"], each["command"]) for each in anyone.entries(finished)[1:]
    ]
    for table, expected in anyone.get(path(finished, "stats")).items():
        found = rows(anyone, table, ruleset="solus-grid", **own)
        about = {"game": finished["id"], "ruleset": "solus-grid", "player": None, "bot": "steady"}
        assert found == [{**about, "place": places[row["seat"]], **row} for row in expected]
    table = frame(anyone, "moves", **own)
    assert (list(table.columns), set(table.game)) == (list(moves[0]), {finished["id"]})
    assert list(map(json.loads, table.command)) == [each["command"] for each in moves]
    assert pd.to_datetime(table.time).is_monotonic_increasing
    assert {"districts", "credits"} <= set(frame(anyone, "rounds", **own).columns)


def test_ids_stay_ids_and_names_stay_text(server):
    people = [Person.sign_up(server, name) for name in ('=HYPERLINK("x")', 'Zoë,"1"')]
    # One of a dozen ids is all but sure to begin with a digit.
    games = [rush(table_of(*people), people) for _ in range(12)]
    table = frame(people[0], "results", player="me")
    assert list(table.game[::2]) == [game["id"] for game in reversed(games)]
    assert (set(table.player), set(table.name)) == (
        {each.id for each in people},
        {'\'=HYPERLINK("x")', 'Zoë,"1"'},
    )
    assert (table.won.sum(), table.resigned.sum(), table.bot.count()) == (12, 12, 0)


def test_it_holds_finished_games_that_the_caller_may_list_and_no_undone_move(ana, ben, cho, anyone):
    tag = str(uuid4())
    ana.create(ME, BOT, tags=[tag])
    ana.post(path(ana.create(tags=[tag]), "abandon"))
    game = table_of(ana, ben, tags=[tag], visibility="private")
    mover = (ana, ben)[game["waiting_on"][0]]
    mover.move(game)
    mover.post(path(game, "undo"))
    version = mover.move(game)["version"]
    rush(game, [ana, ben])
    assert [len(rows(each, "results", tag=tag)) for each in (ana, ben, cho, anyone)] == [2, 2, 0, 0]
    assert [(each["version"], each["player"]) for each in rows(ana, "moves", tag=tag)] == [
        (version, mover.id)
    ]
    assert game["id"] not in {each["game"] for each in rows(ana, "results")}
    assert (rows(ana, "results", tag=tag, status="playing"), len(frame(cho, "results", tag=tag))) == ([], 0)
    assert refusal(ana.http.get("/v1/exports/nonsense")) == (404, "not_found")
    assert refusal(ana.http.get("/v1/exports/auctions?ruleset=solus-lost")) == (404, "not_found")
    assert refusal(anyone.http.get("/v1/exports/results?player=me")) == (401, "unauthenticated")


def test_a_tournaments_rows_name_it_and_a_deleted_player_is_masked(server, ana):
    leaver = Person.sign_up(server, "Quentin")
    cup = create(ana, ana, leaver, rounds=1)
    rush_round(cup, [ana, leaver])
    leaver.http.delete("/v1/players/me")
    found = rows(ana, "results", tag=f"tournament:{cup['id']}")
    assert [(each["name"], each["tournament"], each["tournament_round"]) for each in found] == [
        ("Ana", cup["id"], 1),
        ("***", cup["id"], 1),
    ]


@pytest.mark.parametrize("table", ["results", "moves", "auctions"])
def test_the_command_writes_the_same_rows_in_each_format(server, anyone, finished, tmp_path, table):
    expected, options = (
        rows(anyone, table, host=finished["host"]),
        ("export", "--table", table, "--host", finished["host"]),
    )
    succeeded(run(*options, "-o", tmp_path / "rows.ndjson", database_url=server.settings["database_url"]))
    assert list(map(json.loads, (tmp_path / "rows.ndjson").read_bytes().splitlines())) == expected
    assert len(pd.read_csv(BytesIO(succeeded(run(*options, "--url", server.url)).stdout_bytes))) == len(
        expected
    )
    succeeded(run(*options, "--url", server.url, "-o", tmp_path / "rows.parquet"))
    stored = read_parquet(tmp_path / "rows.parquet").read_all()
    assert stored.column_names == list(expected[0])
    for name in ("game", "player", "place"):
        assert stored[name].to_pylist() == [each[name] for each in expected]
    if table == "moves":
        assert stored["time"].to_pylist()[-1].isoformat()[:19] == expected[-1]["time"][:19]


def test_the_command_names_what_is_wrong(server, tmp_path):
    for source in ({"url": server.url}, {"database_url": server.settings["database_url"]}):
        result = run("export", "--table", "nonsense", "-o", tmp_path / "rows.csv", **source)
        assert (result.exit_code, "There is results, moves" in result.stderr) == (1, True)
    assert ("name a --table" in run("export", "--format", "csv").stderr, list(tmp_path.iterdir())) == (
        True,
        [],
    )


@pytest.mark.long
def test_an_export_of_many_pages_is_whole_and_one_that_fails_is_cut_off(own_server, tmp_path):
    with own_server() as server:
        ana, games = Person.sign_up(server), []
        for _ in range(205):
            games.append(ana.create(ME, ME))
            ana.post(path(games[-1], "resign"), seat=1)
            ana.post(path(games[-1], "claim"))
        assert sorted(each["game"] for each in rows(ana, "results")[::2]) == sorted(
            game["id"] for game in games
        )
        tamper(
            server.settings["database_url"],
            "UPDATE entries SET body = '{}' WHERE game_id = %s",
            games[-3]["id"],
        )
        with pytest.raises(httpx.RemoteProtocolError):
            ana.http.get("/v1/exports/moves?format=csv")
        result = run("export", "--table", "moves", "-o", tmp_path / "moves.csv", url=server.url)
        assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])

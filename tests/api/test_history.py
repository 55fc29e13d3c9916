import csv
import io
import json
import random
import tomllib

import pytest

from tests.support import reference_games
from tests.support.http import BOT, ME, OPEN, Person, ok, path, refusal, table_of
from tests.support.records import chained, problems
from tests.support.rulesets import RULESETS
from tests.support.server import PATIENT, Server


@pytest.fixture(scope="module")
def elsewhere(stores):
    """A server that shares nothing with the usual one."""
    with Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, cache_entries=0, **PATIENT
    ) as running:
        yield running


def less_live(game):
    return {name: value for name, value in game.items() if name != "live"}


def advised(person, game):
    return person.command(game, person.get(path(game, "advice"))["command"])


def settled(person, game):
    """Once the bots have done all that they can without seat 0."""
    return person.await_game(game, lambda now: now["waiting_on"] in ([], [0]))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_an_earlier_version_is_just_what_each_viewer_was_served_then(ana, ben, anyone, twin, ruleset):
    people = [ana, ben][: min(2, RULESETS[ruleset].max_seats)]
    options = (
        {"fast_bid": True}
        if "fast_bid" in ana.get(f"/v1/rulesets/{ruleset}")["options"]["properties"]
        else {}
    )
    game, chance, served = (
        table_of(*people, ruleset=ruleset, options=options, seed="at"),
        random.Random(3),
        [],
    )
    while game["status"] == "playing" and game["version"] < 45:
        served += [(viewer, less_live(viewer.read(game))) for viewer in (ana, ben, anyone)]
        mover = people[chance.choice(game["waiting_on"])]
        undone = chance.random() < 0.2 and mover.send(path(game, "undo"), ask=True)
        game = (undone.json() if undone and undone.is_success else advised(mover, game))["game"]
    for viewer, then in served:
        assert viewer.read(game, at=then["version"]) == then
    cold = {viewer: viewer.at(twin) for viewer in (ana, ben, anyone)}
    states = {viewer: cold[viewer].entries(game, states=True) for viewer in cold}
    for viewer, then in served:
        assert cold[viewer].read(game, at=then["version"]) == then
        assert states[viewer][then["version"] - 1]["state"] == then["state"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_save_loaded_on_another_server_goes_on_exactly_as_it_would_have(ana, elsewhere, ruleset):
    bots = [{"kind": "bot", "bot": RULESETS[ruleset].stand_in}] * min(2, RULESETS[ruleset].max_seats - 1)
    game = settled(ana, ana.create(ME, *bots, ruleset=ruleset, seed="saved"))
    for _ in range(4):
        game = settled(ana, advised(ana, game)["game"])
    record, ben = ana.get(path(game, "record")), Person.sign_up(elsewhere, "Ben")
    copy = ben.load(record)

    assert copy["origin"] == {
        "kind": "import",
        "game": game["id"],
        "version": game["version"],
        "hash": game["hash"],
    }
    assert (copy["state"], copy["you"]["offers"], copy["seats"][0]["player"]) == (
        game["state"],
        game["you"]["offers"],
        ben.id,
    )
    assert (copy["visibility"], copy["seeded"], copy["version"]) == ("unlisted", True, game["version"] + 1)
    assert copy["commitment"] != game["commitment"]
    assert ben.get(path(copy, "content")) == ana.get(path(game, "content"))
    for _ in range(12):
        if game["status"] == "playing":
            game, copy = (
                settled(person, advised(person, each)["game"]) for person, each in ((ana, game), (ben, copy))
            )
        assert (copy["state"], copy["outcome"]) == (game["state"], game["outcome"])
    assert problems(ben.get(path(copy, "record"))) == []


def test_the_chain_and_the_commitment_are_as_specified(anyone, finished):
    record = anyone.get(path(finished, "record"))
    assert chained(record) == record
    assert (record["commitment"], record["hash"]) == (finished["commitment"], finished["hash"])
    assert [entry["hash"] for entry in record["entries"]] == [
        entry["hash"] for entry in anyone.entries(finished)
    ]


def test_the_audit_route_takes_a_receipt(anyone, finished):
    receipt = f"5:{anyone.read(finished, at=5)['hash']}"
    assert anyone.get(path(finished, "audit"), receipt=receipt)["valid"]
    assert (
        anyone.get(path(finished, "audit"), receipt="6" + receipt[1:])["problems"][0]["code"]
        == "receipt_mismatch"
    )


@pytest.mark.parametrize("at", [0, 10_000])
def test_a_version_that_the_game_lacks_is_refused(anyone, finished, at):
    assert refusal(anyone.http.get(path(finished), params={"at": at})) == (422, "unknown_version")


def test_an_import_is_audited_first_and_all_or_nothing(ana, anyone, finished):
    record = anyone.get(path(finished, "record"))
    record["entries"][-1]["events"][-1]["ranking"][0]["score"] += 1
    refused = ana.http.post("/v1/games/import", json=chained(record))
    assert refusal(refused) == (422, "invalid_record")
    assert f"version {finished['version']}" in refused.json()["detail"]
    cut = ana.http.post("/v1/games/import", content=json.dumps(record)[:5000])
    assert (refusal(cut), "cut off" in cut.json()["detail"]) == ((400, "invalid_request"), True)
    assert ana.get("/v1/games", host="me")["items"] == []


def test_a_retried_import_makes_one_game(ana, finished):
    def load(record):
        return ana.http.post(
            "/v1/games/import", content=json.dumps(record), headers={"Idempotency-Key": "load"}
        )

    record = ana.get(path(finished, "record"))
    for odd in ("\ud800", ["😀", 2**60]):
        assert refusal(load(record | {"entries": [record["entries"][0] | {"x": odd}]})) == (
            422,
            "invalid_record",
        )
    made = ok(load(record))
    assert (made, made["status"], made["outcome"]) == (ok(load(record)), "finished", finished["outcome"])
    assert refusal(load(record | {"version": 1})) == (422, "idempotency_key_reused")


def test_a_home_made_record_reaches_neither_the_lobby_nor_the_ratings_nor_anothers_seat(
    ana, ben, anyone, finished
):
    record = ana.get(path(finished, "record"))
    created = record["entries"][0]["events"][0]
    created["seed"] = None
    created["settings"] |= {"rated": True, "undo": "off", "turn_seconds": 60, "tags": [ana.id]}
    for seat, person in enumerate((ana, ben)):
        created["seats"][seat] |= {"player": person.id, "bot": None}
    for entry in record["entries"][1:]:
        entry["by"] = "bot" if entry["seat"] == 2 else "player"
    copy = ana.load(chained(record))

    assert (copy["rated"], copy["tags"], [seat["player"] for seat in copy["seats"]]) == (
        False,
        [],
        [ana.id, ana.id, None],
    )
    assert ana.get("/v1/players/me")["ratings"] == ben.get("/v1/games", player="me")["items"] == []
    for person in (ana, anyone):
        assert copy["id"] not in [item["id"] for item in person.get("/v1/games")["items"]]
    assert copy["id"] not in [each["game"] for each in anyone.get("/v1/records", limit=2)["items"]]
    earlier = ben.read(copy, at=1)
    assert (earlier["id"], earlier["rated"], earlier["origin"], earlier["you"]) == (
        copy["id"],
        False,
        copy["origin"],
        None,
    )


def test_a_fork_plays_on_from_any_version_with_new_seats(ana, ben, finished):
    fork = ana.post(path(finished, "fork"), at=40, seats=[ME, OPEN, ME | {"name": "Third"}])
    then = ana.read(finished, at=40)
    assert (fork["status"], fork["waiting_on"], fork["state"]) == ("waiting", [], then["state"])
    assert fork["origin"] == {"kind": "fork", "game": finished["id"], "version": 40, "hash": then["hash"]}
    started = ben.post(path(fork, "join"), invite=fork["invite"])["game"]
    assert (started["state"], started["waiting_on"]) == (then["state"], then["waiting_on"])
    assert refusal(ana.send(path(fork, "undo"), to=39, ask=True)) == (422, "invalid_undo_target")
    assert refusal(ana.send(path(finished, "fork"), at=40, seats=[ME, ME])) == (422, "invalid_seats")


def test_a_fork_with_the_same_bots_ends_the_same_and_a_fork_of_it_audits_too(ana, finished):
    game = finished
    for at in (finished["version"] - 30, finished["version"] - 40):
        game = ana.await_game(
            ana.post(path(game, "fork"), at=at, seats=[BOT] * 3), lambda now: now["outcome"]
        )
        assert (game["state"], game["outcome"]) == (finished["state"], finished["outcome"])
        assert ana.get(path(game, "audit"))["valid"]


def test_a_fork_from_before_the_start_deals_what_the_original_dealt(ana):
    game = table_of(ana, ana)
    fork = ana.post(path(game, "fork"), at=1, seats=[ME, ME])
    assert (fork["version"], fork["state"]) == (2, game["state"])


def test_stats_account_for_every_dollar_and_leave_out_what_was_undone(ana):
    game = ana.play_on(ana.create(), lambda now: now["state"]["round"] == 3)
    figures = ana.get(path(game, "stats"))
    for company in game["state"]["companies"]:
        rows = [row for row in figures["rounds"] if row["seat"] == company["seat"]]
        assert (
            50 + sum(row["income"] - row["spending"] for row in rows) == rows[-1]["money"] == company["money"]
        )
    ana.play_on(game, lambda now: now["state"]["round"] == 4)
    ana.post(path(game, "undo"), to=game["version"], ask=True)
    assert ana.get(path(game, "stats")) == figures


def test_names_stay_text_in_a_spreadsheet(ana):
    names = ["=1+1", " @SUM(A1)", "-2", "007", 'Zoë, "the" 李', "'quoted"]
    game = ana.create(*(ME | {"name": name} for name in names))
    response = ana.http.get(path(game, "stats"), headers={"Accept": "text/csv"})
    rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert response.headers["content-type"].startswith("text/csv")
    assert [row["seat_name"] for row in rows] == [
        "'=1+1",
        "' @SUM(A1)",
        "'-2",
        "'007",
        'Zoë, "the" 李',
        "''quoted",
    ]
    assert rows[0]["money"] == "50"
    assert "price" in ana.http.get(path(game, "stats"), params={"format": "csv", "table": "auctions"}).text
    assert refusal(ana.http.get(path(game, "stats"), params={"table": "x"})) == (400, "invalid_request")


@pytest.mark.parametrize("file", [*reference_games.each("real-*"), *reference_games.each("*-usa-3p-fast")])
def test_a_game_played_on_another_implementation_replays_through_the_api(ana, file):
    recorded = reference_games.read(file)
    now = ana.create(
        *[ME] * recorded["players"], ruleset="power-grid", options=reference_games.options_of(recorded)
    )
    reference_games.replay(
        recorded,
        play=lambda seat, command: now.update(ana.command(now, command, seat=seat)["game"]),
        state=lambda: now["state"],
        outcome=lambda: now["outcome"],
    )
    assert ana.get(path(now, "audit"))["valid"]


def test_a_finished_position_cannot_be_planted_in_anothers_list(ana, ben, finished):
    planted = ana.send(path(finished, "fork"), seats=[ME, ME, OPEN | {"player": ben.id}])
    assert refusal(planted) == (422, "invalid_seats")


def test_a_games_content_is_the_houses_where_it_has_any_and_can_be_rated(own_server, tmp_path):
    shipped = RULESETS["solar-175"].content_file()
    assert "Mercury" in shipped
    (tmp_path / "solar-175.toml").write_text(shipped.replace("Mercury", "Hermes"))
    with own_server(content_dir=tmp_path) as server:
        ana = Person.sign_up(server)
        game = ana.create(ME, OPEN, ruleset="solar-175", rated=True, turn_seconds=600)
        assert (game["seeded"], "Hermes" in ana.http.get(path(game, "content")).text) == (False, True)
        own = {"content": tomllib.loads(shipped.replace("Mercury", "Mine"))}
        assert ana.create(ME, OPEN, ruleset="solar-175", options=own, seed=None)["seeded"]

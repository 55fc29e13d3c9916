import json

import pytest

from tests.support.http import BOT, ME, Person, path
from tests.support.operating import run
from tests.support.records import chained, problems
from tests.support.server import turnbook


@pytest.fixture
def saved(anyone, finished, tmp_path):
    def save(change=lambda record: record):
        file = tmp_path / "game.json"
        file.write_text(json.dumps(change(anyone.get(path(finished, "record"))), indent=1), encoding="utf-16")
        return file

    return save


def miscredited(record):
    record["entries"][9]["events"][0]["seat"] = 9
    return chained(record)


def test_audit_exits_0_for_valid_1_for_invalid_and_2_for_unreadable(saved, finished):
    receipt = f"{finished['version']}:{finished['hash']}"
    valid = run("audit", saved(), "--receipt", receipt, "--json")
    assert (valid.exit_code, json.loads(valid.stdout)["entries"]) == (0, finished["version"])
    invalid = turnbook("audit", saved(miscredited), "--receipt", receipt)
    assert (invalid.returncode, invalid.stdout.splitlines()[0]) == (1, "Invalid from version 10.")
    assert "receipt_mismatch" in invalid.stdout
    unreadable = run("audit", "-", input='{"format": "turnbook-record", "entr')
    assert (unreadable.exit_code, "cut off" in unreadable.stderr) == (2, True)
    assert run("audit", "no such file").exit_code == 2


def test_replay_tells_the_same_game_from_a_file_and_from_a_link(server, anyone, saved, finished):
    whole = turnbook("replay", saved()).stdout
    assert whole == run("replay", server.url + path(finished)).stdout
    assert all(event["text"] in whole for entry in anyone.entries(finished) for event in entry["events"])
    assert "The game is over." in whole

    part, state = run("replay", saved(), "--at", 40).stdout, anyone.read(finished, at=40)["state"]
    assert part == run("replay", server.url + path(finished), "--at", 40).stdout
    assert ("\n  40  " in part, "\n  41  " in part) == (True, False)
    assert f"Round {state['round']}, Stage 1" in part
    assert f"Steady: ${state['companies'][0]['money']}," in part
    assert "versions 1 to" in run("replay", saved(), "--at", 9999).stderr


def test_replay_stops_where_a_record_goes_wrong(saved):
    result = run("replay", saved(miscredited))
    assert (result.exit_code, "\n   9  " in result.stdout, "\n  10  " in result.stdout) == (1, True, False)
    assert "fails its audit at version 10" in result.stdout


def test_export_writes_every_finished_public_game_and_no_other(own_server, tmp_path):
    solo = {"ruleset": "solus-lost", "seats": [{"kind": "bot", "bot": "careful"}], "seed": "export"}
    with own_server() as server:
        ana = Person.sign_up(server)
        games = [
            ana.post("/v1/games", **solo, visibility=each)
            for each in ("public", "unlisted", "private", "public")
        ]
        for game in games:
            ana.await_game(game, lambda now: now["outcome"], 200)
        ana.post(path(games[0], "fork"), seats=[ME])
        ana.post(path(ana.create(ME, BOT), "abandon"))
        first = ana.get("/v1/records", limit=1)
        assert (first["total"], ana.get("/v1/records", cursor=first["next"])["items"][0]["game"]) == (
            2,
            games[0]["id"],
        )

        over_http = turnbook("export", "--url", server.url)
        direct = run("export", "-o", tmp_path / "all.jsonl", database_url=server.settings["database_url"])
        records = [json.loads(line) for line in over_http.stdout.splitlines()]
        assert [(record["game"], problems(record)) for record in records] == [
            (games[3]["id"], []),
            (games[0]["id"], []),
        ]
        assert ((tmp_path / "all.jsonl").read_text(), direct.stderr) == (
            over_http.stdout,
            "Exported 2 games.\n",
        )
        assert run("export", "--url", server.url, "--ruleset", "power-grid").stdout == ""


def test_the_audit_says_how_far_the_receipts_reach(anyone, finished, tmp_path):
    record, file = anyone.get(path(finished, "record")), tmp_path / "game.json"
    file.write_text(json.dumps(record))
    reach = record["version"] - 1
    receipt = f"{reach}:{record['entries'][-2]['hash']}"
    assert anyone.get(path(finished, "audit"), receipt=receipt)["receipts_reach"] == reach
    assert f"reach version {reach} of {reach + 1}." in turnbook("audit", file, "--receipt", receipt).stdout

"""A campaign across restarts, crashes and processes."""

import hmac
import json
import signal
import tomllib

import httpx
import psycopg
import pytest

from tests.support.campaigns import MANAGER, at, between_games, events_of, found, log_of, rush
from tests.support.http import ME, Person, at_once, ok, path, refusal
from tests.support.server import Server, turnbook, until
from tests.support.solar import SOLAR


@pytest.mark.long
def test_bots_play_a_whole_campaign_to_its_end_with_a_crash_in_the_middle(own_server, tmp_path):
    # With few workers to hire, games take a quarter of the entries.
    content = tomllib.loads(SOLAR.content_file())
    content["counts"].update(hires=3, algorithms=[2] * 4)
    with own_server() as server:
        host = Person.sign_up(server)
        campaign = found(host, MANAGER, MANAGER, seed="whole", options={"content": content})
        while (now := between_games(host, campaign))["status"] != "finished":
            crash = len(now["games"]) == 4
            game = host.post(at(campaign, "games"), pace_ms=250 * crash)
            if crash:
                assert host.read(game, after=4, wait=30)["status"] == "playing"
                server.restart(signal.SIGKILL)
                host = host.at(server)
                ok(host.http.put(path(game, "pace"), json={"pace_ms": 0}))

        state, games = now["state"], [host.read(game) for game in now["games"]]
        assert len(games) >= 15
        assert [game["options"]["campaign"]["game"] for game in games] == list(range(1, len(games) + 1))
        assert [result["winner"] for result in state["results"]] == [
            g["outcome"]["ranking"][0]["seat"] for g in games
        ]
        wins = sum(standing["boxes"]["wins"] for standing in state["standings"])
        assert wins == len(state["cities"]) == len(games)
        unlocked = [event["section"]["number"] for event in events_of(host, campaign, "section_unlocked")]
        assert len(unlocked) == len(set(unlocked))
        assert {*range(1, 13), 20, 21, 23, 24, 27, 32, 33} <= set(unlocked)
        for placing in now["outcome"]["ranking"]:
            won = [e for e in events_of(host, campaign, "award_won") if e["seat"] == placing["seat"]]
            assert placing["score"] == sum(event["campaign_points"] for event in won)
        assert now["outcome"]["ranking"][0]["score"] > 0
        assert refusal(host.send(at(campaign, "games"))) == (409, "campaign_over")
        assert len({game["seed"] for game in games}) == len(games)
        (tmp_path / "last.json").write_text(json.dumps(host.get(path(games[-1], "record"))))
    assert turnbook("audit", tmp_path / "last.json").returncode == 0


def test_a_result_carries_over_once_though_the_server_is_killed_and_two_processes_race_for_it(
    own_server, stores
):
    if stores.has_citus:
        pytest.skip("The blocked statement would be on a worker, out of this test's sight.")
    with own_server() as server, Server(**server.settings | {"port": 0}) as other:
        host = Person.sign_up(server)
        campaign = found(host, ME, ME, seed="crash")
        rush(host.post(at(campaign, "games")), host)
        # The game's last entry is on disk, and nothing has told the campaign.
        server.restart(signal.SIGKILL)
        readers = [host.at(each) for each in (server, other) * 4]
        seen = at_once(*(lambda reader=reader: reader.get(at(campaign)) for reader in readers))
        assert all(each == seen[0] for each in seen)
        assert (seen[0]["version"], len(seen[0]["state"]["results"])) == (3, 1)

        # A kill between the campaign's entry and the game's creation leaves the first without the second.
        host = readers[0]
        host.post(at(campaign, "commands"), command={"type": "name_city"})
        # Or its outbox would create the game as soon as the lock is gone.
        other.kill()
        with psycopg.connect(server.settings["database_url"]) as blocker:
            blocker.execute("LOCK TABLE games IN SHARE MODE")

            def start():
                with pytest.raises(httpx.TransportError):
                    host.send(at(campaign, "games"), "second")

            at_once(start, lambda: kill_once_blocked(server))
        assert rows(server, "SELECT count(*) FROM games") == [(1,)]
        assert rows(server, "SELECT max(version) FROM entries WHERE game_id = %s", campaign["id"]) == [(5,)]
        server.start()
        other.start()
        retries = [host.at(each) for each in (server, other) * 2]
        games = at_once(*(lambda who=who: who.post(at(campaign, "games"), "second") for who in retries))
        assert {(game["id"], game["commitment"], game["status"]) for game in games} == {
            (retries[1].get(at(campaign))["game"], games[0]["commitment"], "playing")
        }
        assert rows(server, "SELECT count(*) FROM games") == [(2,)]


def rows(server, statement, *parameters):
    with psycopg.connect(server.settings["database_url"]) as connection:
        return connection.execute(statement, parameters or None).fetchall()


def kill_once_blocked(server):
    """Also ends the statement that the server left waiting, as if it had never been sent."""
    blocked = (
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
        "AND wait_event_type = 'Lock' AND query LIKE '%append_game%'"
    )
    until(lambda: rows(server, blocked), 30, "the blocked creation")
    server.kill()
    rows(server, f"SELECT pg_terminate_backend(pid, 5000) FROM ({blocked}) AS blocked")


def test_a_campaigns_entries_are_chained_in_the_same_append_only_table(server, ana):
    campaign = found(ana, ME, ME)
    ana.post(at(campaign, "games"))
    ((key,),), previous = rows(server, "SELECT key FROM campaigns WHERE id = %s", campaign["id"]), ""
    stored = rows(server, "SELECT body FROM entries WHERE game_id = %s ORDER BY version", campaign["id"])
    for (body,), entry in zip(stored, log_of(ana, campaign), strict=True):
        previous = hmac.digest(key, previous.encode() + body, "sha256").hex()
        assert entry["hash"] == previous
    with pytest.raises(psycopg.errors.RaiseException, match="append-only"):
        rows(server, "DELETE FROM entries WHERE game_id = %s", campaign["id"])

"""A whole tournament, while both its servers are killed again and again."""

import random
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.support.http import modest
from tests.support.operating import query, run, succeeded
from tests.support.server import Server, until
from turnbook_client import ApiError, Client

OUTSIDE, ABSENT, OURS = 27, 4, 2


def outside_bot(client):
    def bot(game, content):
        # Whole games would take minutes of processor time each round, so it resigns after a few moves.
        if game["version"] > 10 + 2 * game["you"]["seat"]:
            with suppress(ApiError):
                client.resign(game)
        return modest(game)

    return bot


@pytest.mark.long
@pytest.mark.timeout(900)
def test_33_entrants_finish_five_swiss_rounds_and_the_record_passes_the_audit(own_server, tmp_path):
    chance = random.Random(33)
    with (
        own_server() as first,
        Server(**first.settings | {"port": 0}) as second,
        ThreadPoolExecutor(OUTSIDE) as threads,
    ):
        servers, url = (first, second), first.settings["database_url"]
        host, *people = (Client(servers[n % 2].url, retry_seconds=200) for n in range(1 + OUTSIDE + ABSENT))
        host.sign_up("Host")
        settings = {"rounds": 5, "deals": "duplicate", "rated": True, "on_timeout": "resign"}
        cup = host.create_tournament(
            "Open", "solus-grid", format="swiss", table_seats=4, turn_seconds=8, **settings
        )
        for number, client in enumerate(people):
            client.sign_up(f"Entrant {number}")
            client.join_tournament(cup)
        for _ in range(OURS):
            host.add_entrant(cup, "steady")
        playing = [threads.submit(each.play_tournament, cup, outside_bot(each)) for each in people[:OUTSIDE]]
        host.start_tournament(cup)

        def count(statement):
            return query(url, statement)[0][0]

        for number in range(5):
            # One dies as soon as the round's first game exists, and the other when some of its games have ended.
            victims = chance.sample(servers, 2)
            until(lambda n=number: count("SELECT count(*) FROM games") > 9 * n, 300)
            victims[0].restart(signal.SIGKILL)
            ended = 9 * number + chance.randint(1, 9)
            until(lambda n=ended: count("SELECT count(ended_at) FROM lobby") >= n, 300)
            victims[1].restart(signal.SIGKILL)
        (standings,) = {str(each.result(300)["standings"]) for each in playing}
        cup = host.get_tournament(cup)
        assert (cup["status"], str(cup["standings"]), count("SELECT count(*) FROM games")) == (
            "finished",
            standings,
            45,
        )
        with (tmp_path / "cup.json").open("wb") as file:
            host.download(f"/v1/tournaments/{cup['id']}/record", file)
        with (tmp_path / "keys.json").open("wb") as file:
            host.download("/.well-known/jwks.json", file)
        assert len(list(host.export_table("results", tag=f"tournament:{cup['id']}"))) == 33 * 5

    tables = [
        [seat["entrant"] for seat in game["seats"]] for round in cup["rounds"] for game in round["games"]
    ]
    assert Counter(each for table in tables for each in table) == dict.fromkeys(range(33), 5)
    absences = {
        seat["entrant"]
        for round in cup["rounds"]
        for game in round["games"]
        for seat in game["seats"]
        if "absent" in seat
    }
    assert absences >= set(range(OUTSIDE, OUTSIDE + ABSENT))
    receipts = {f"--receipt={receipt}" for client in people for receipt in client.receipts.values()}
    report = succeeded(
        run("audit", tmp_path / "cup.json", "--keys", tmp_path / "keys.json", *receipts)
    ).stdout
    with_outsiders = sum(min(table) < OUTSIDE for table in tables)
    assert ("and its 45 games" in report, report.count("your receipts reach")) == (True, with_outsiders)
    succeeded(run("audit", "--all", database_url=url))

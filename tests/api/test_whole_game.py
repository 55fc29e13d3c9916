import signal
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.http import BOT, ME, Person, modest, ok, path
from tests.support.server import PATIENT, Server
from tests.support.stores import scratch_dir


def follow(server, game):
    """Every frame to the end, resuming whenever the stream is cut."""
    seen, resume, cuts = [], 0, 0
    while cuts < 2000:
        try:
            with Person(server).stream(game, resume) as stream:
                for event, id, data in stream:
                    seen.append((event, data))
                    resume = id
                    if event == "end":
                        return seen, cuts
        except httpx.TransportError:
            time.sleep(0.05)
        cuts += 1
    raise AssertionError("the stream never ended")


def test_a_game_against_three_bots_is_played_and_watched_through_a_restart_and_a_kill():
    with (
        scratch_dir() as folder,
        Server(data_dir=folder, **PATIENT) as server,
        ThreadPoolExecutor() as threads,
    ):
        ana = Person.sign_up(server)
        game = ana.create(ME, BOT, BOT, BOT, seed="whole game")
        watching = threads.submit(follow, server, game)
        for round, how in ((3, signal.SIGTERM), (6, signal.SIGKILL)):
            game = ana.play_on(game, lambda now, round=round: now["state"]["round"] == round)
            body = {"command": modest(game), "prompt": game["you"]["prompt"]}
            accepted = ana.post(path(game, "commands"), key=f"round {round}", **body)
            assert server.stop(how) == (0 if how == signal.SIGTERM else -how)
            ana = ana.at(server.start())
            assert (
                ok(ana.send(path(game, "commands"), key=f"round {round}", **body))["entry"]
                == accepted["entry"]
            )
        game = ana.play_on(game)
        seen, cuts = watching.result(60)

        assert game["status"] == "finished"
        assert sorted(placing["seat"] for placing in game["outcome"]["ranking"]) == [0, 1, 2, 3]
        assert cuts >= 2
        assert [data for event, data in seen if event == "entry"] == Person(server).entries(game)
        assert seen[-2][1]["outcome"] == game["outcome"]
        assert ana.get(path(game, "audit")) == {"valid": True, "entries": game["version"], "problems": []}

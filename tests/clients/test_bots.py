import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.http import BOT, ME, OPEN, OPEN_3, PASS, arranged, modest, path, table_of
from turnbook_client import ApiError, AsyncClient, Client


def bot(game, content):
    assert content["cities"]
    return modest(game)


def endgame(person, finished, *seats):
    return person.post(path(finished, "fork"), seats=seats, at=finished["version"] - 12)


def test_one_call_plays_a_game_to_its_end_over_a_bad_line(connect, proxy, ana, finished):
    chance = random.Random(1)
    proxy.faults += [chance.choice([(None, None), (None, None), ("cut", 0), ("cut", 150)]) for _ in range(25)]
    game = connect(proxy.url, ana.token).play_game(endgame(ana, finished, ME, BOT, ME), bot)
    assert game["status"] == "finished"
    assert {each["seat"] for each in ana.entries(game) if each["by"] == "player"} >= {0, 2}


def test_one_call_plays_every_game_that_waits(client, ana, finished):
    games = [endgame(ana, finished, ME, BOT, BOT)["id"]]

    def busy(game, content):
        if len(games) == 1:
            games.append(endgame(ana, finished, ME, ME, BOT)["id"])
        command = bot(game, content)
        game.clear()
        return command

    assert sorted(each["game"] for each in client.play_games(busy, count=2)) == sorted(games)


def test_a_bot_may_be_async_and_play_one_seat(server, ana, finished):
    game, asked = endgame(ana, finished, ME, ME, BOT), set()

    def playing(seat):
        async def slow(game, content):
            asked.add((seat, game["you"]["seat"]))
            await asyncio.sleep(0)
            return bot(game, content)

        return slow

    async def both():
        async with AsyncClient(server.url, ana.token) as client:
            return await asyncio.gather(
                *(client.play_game(game, playing(seat), seat=seat) for seat in (0, 1))
            )

    assert [each["status"] for each in asyncio.run(both())] == ["finished"] * 2
    assert asked == {(0, 0), (1, 1)}


def test_a_move_that_comes_too_late_is_dropped(client, ana):
    game, seen = ana.create(options={"arranged": arranged(3)}), []

    def overtaken(now, _):
        seen.append(now["you"]["seat"])
        ana.post(path(game, "abandon")) if seen[1:] else ana.command(game, OPEN_3)
        return OPEN_3

    assert client.play_game(game, overtaken)["status"] == "abandoned"
    assert seen == [0, 1]


def test_a_bot_whose_seat_is_resigned_while_it_thinks_waits_for_the_end(client, ana, finished):
    def resigning(game, content):
        ana.post(path(game, "resign"))
        return bot(game, content)

    assert client.play_game(endgame(ana, finished, ME, BOT, BOT), resigning)["outcome"]["ranking"][-1][
        "resigned"
    ]


def test_a_bots_mistakes_are_raised(client, ana, ben):
    game = ana.create()
    with pytest.raises(ApiError) as caught:
        client.play_game(game, lambda *_: PASS)
    assert caught.value.status == 422
    with pytest.raises(TypeError, match="NoneType"):
        client.play_games(lambda *_: None)
    with pytest.raises(RuntimeError, match="StopIteration"):
        client.play_game(game, lambda *_: next(iter(())))
    with pytest.raises(ValueError, match="no seat"):
        client.play_game(ben.create(ME, OPEN), bot)


def test_one_games_failure_need_not_stop_the_others(client, ana, finished):
    broken, sound, failures = ana.create(), endgame(ana, finished, ME, BOT, BOT), []
    ended = client.play_games(
        lambda game, content: bot(game, content) if game["id"] == sound["id"] else 1 / 0,
        count=1,
        on_error=lambda game, error: failures.append((game, type(error))),
    )
    assert ended[0]["game"] == sound["id"]
    assert failures == [(broken["id"], ZeroDivisionError)]


@pytest.mark.parametrize(("accept", "many"), [(True, False), (False, False), (True, True), (False, True)])
def test_a_bot_answers_requests_for_an_undo(server, ana, ben, accept, many):
    game = ana.create(ME, OPEN, ME, options={"arranged": arranged(3)})
    ben.post(path(game, "join"))
    token = ben.post("/v1/tokens", scope="play")
    with ThreadPoolExecutor() as threads, Client(server.url, token["token"]) as client:
        play = (
            (lambda **given: client.play_games(bot, count=1, **given))
            if many
            else (lambda **given: client.play_game(game, bot, **given))
        )
        playing = threads.submit(play, accept_undo=accept)
        try:
            ana.command(game, OPEN_3)
            ana.await_game(game, lambda now: now["waiting_on"] == [2])
            ana.post(path(game, "undo"), seat=0, ask=True)
            now = ana.await_game(game, lambda now: not now["undo_request"])
        finally:
            ben.http.delete(f"/v1/tokens/{token['id']}")
        with pytest.raises(ApiError, match="unauthenticated"):
            playing.result(60)
    assert (now["state"]["auction"] is None) == accept


@pytest.mark.parametrize("loop", ["play_game", "play_games"])
def test_a_bot_agrees_to_pause_and_not_to_abandon(server, ana, ben, loop):
    game = table_of(ana, ben, options={"arranged": arranged(2)})
    with Client(server.url, ben.token) as client, ThreadPoolExecutor() as threads:
        play = getattr(client, loop)
        playing = (
            threads.submit(play, game, print) if loop == "play_game" else threads.submit(play, print, count=1)
        )
        try:
            for type, paused in (("abandon", False), ("pause", True)):
                ana.post(path(game, "proposals"), type=type)
                now = ana.await_game(game, lambda now: not now["proposal"])
                assert (now["status"], now["paused"]) == ("playing", paused)
        finally:
            ana.post(path(game, "resign"))
            ben.post(path(game, "claim"))
        assert playing.result(30)

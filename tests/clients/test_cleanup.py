"""A stream gives up its connection as soon as its reader stops."""

import asyncio

import httpx
import pytest

from tests.support.http import PASS
from turnbook_client import ApiError, AsyncClient, Client


def test_an_async_error_handler_is_awaited_and_the_stream_is_closed(server, ana):
    game, responses = ana.create(), []

    async def keep(response):
        responses.append(response)

    async def on_error(game_id, error):
        await asyncio.sleep(0)
        raise LookupError(game_id, type(error))

    async def play():
        async with httpx.AsyncClient(event_hooks={"response": [keep]}) as http:
            client = AsyncClient(server.url, ana.token, http=http)
            with pytest.raises(LookupError) as caught:
                await client.play_games(lambda *_: PASS, on_error=on_error)
            assert caught.value.args == (game["id"], ApiError)
            assert responses[0].url.path == "/v1/players/me/stream"
            assert responses[0].is_closed

    asyncio.run(play())


def test_closing_a_stream_closes_its_connection(server, ana):
    responses = []
    with httpx.Client(event_hooks={"response": [responses.append]}) as http:
        frames = Client(server.url, ana.token, http=http).stream_game(ana.create())
        next(frames)
        assert not responses[0].is_closed
        frames.close()
        assert responses[0].is_closed

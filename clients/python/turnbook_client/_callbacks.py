"""Calls to the user's own functions. The two clients do this differently, so both forms are written by hand."""

import asyncio
from collections.abc import Callable
from inspect import isawaitable, iscoroutinefunction

from turnbook_client.types import Bot, Game, Json

ErrorHandler = Callable[[str, Exception], object]


def call_bot(bot: Bot, game: Game, content: Json) -> object:
    try:
        return bot(game, content)
    except StopIteration as error:
        # A bare next() over the offers raises this easily. It would silently end a caller's iterator,
        # and an asyncio future cannot hold it.
        raise RuntimeError("The bot raised StopIteration.") from error


async def acall_bot(bot: Bot, game: Game, content: Json) -> object:
    """Awaits an async bot. Any other bot runs in a thread, so that it does not block the event loop."""
    if iscoroutinefunction(bot):
        command = call_bot(bot, game, content)
    else:
        command = await asyncio.to_thread(call_bot, bot, game, content)
    return await command if isawaitable(command) else command


def call_handler(handler: ErrorHandler, game_id: str, error: Exception) -> None:
    handler(game_id, error)


async def acall_handler(handler: ErrorHandler, game_id: str, error: Exception) -> None:
    result = handler(game_id, error)
    if isawaitable(result):
        await result

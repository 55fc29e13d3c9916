"""Batching: the calls that arrive during one round trip share the next one. A lone call is sent at once."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Sequence
from typing import Final, Generic, TypeVar

from services.errors import Unavailable

Question = TypeVar("Question")
Answer = TypeVar("Answer")
_LARGEST_BATCH: Final = 256
_MOST_WAITING: Final = 4096


class Batched(Generic[Question, Answer]):
    """Turns a function on many items into one on a single item. Nothing is cached, so no answer is stale."""

    def __init__(self, ask_all: Callable[[Sequence[Question]], Awaitable[Sequence[Answer]]]) -> None:
        self._ask_all = ask_all
        self._waiting: list[tuple[Question, asyncio.Future[Answer]]] = []
        self._task: asyncio.Task[None] | None = None

    async def __call__(self, question: Question) -> Answer:
        if len(self._waiting) >= _MOST_WAITING:
            raise Unavailable("The server is overloaded. Try again shortly.")
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answer))
        if self._task is None or self._task.done():
            # A new context, so that its log lines do not carry the id of whichever request came first.
            self._task = asyncio.create_task(self._drain(), context=contextvars.Context())
        return await answer

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
            await self._answer(batch)

    async def _answer(self, batch: list[tuple[Question, asyncio.Future[Answer]]]) -> None:
        try:
            answers = await self._ask_all([question for question, _ in batch])
        except Unavailable as error:
            # The calls queued behind this batch would time out too, so fail them now.
            waiting, self._waiting = self._waiting, []
            _fail([*batch, *waiting], error)
        except Exception as error:
            if len(batch) == 1:
                _fail(batch, error)
                return
            # One bad call spoils its batch, which was rolled back. Sent one by one, only that call fails.
            for call in batch:
                await self._answer([call])
        else:
            for (_, waiter), answer in zip(batch, answers, strict=True):
                if not waiter.done():
                    waiter.set_result(answer)


def _fail(calls: Sequence[tuple[object, asyncio.Future[Answer]]], error: Exception) -> None:
    for _, waiter in calls:
        if not waiter.done():
            waiter.set_exception(error)

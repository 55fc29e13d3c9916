"""A few bot processes, started when first needed and replaced when one dies."""

import asyncio
import pickle
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from typing import Any, Final

from attrs import evolve

from domain.ruleset import Advice, Bot, Situation
from infra.children import child_environment, python_module
from services.games.bot_runner import BotFailed

# The worker limits its own CPU time. A wall-clock limit this many times as long catches a bot that hangs while idle.
_WALL_CLOCK_FACTOR: Final = 6
_CONTENTS_KEPT: Final = 256


class BotPool:
    def __init__(self, size: int, seconds: int) -> None:
        self._seconds = seconds
        self._slots = asyncio.Semaphore(size)
        self._idle: list[Process] = []
        self._contents: dict[int, tuple[object, bytes]] = {}

    async def think(self, bot: Bot, situation: Situation[Any, Any]) -> Advice:
        question = pickle.dumps((bot.think, evolve(situation, content=self._pickled(situation.content))))
        async with self._slots:
            self._idle = [process for process in self._idle if process.returncode is None]
            process = self._idle.pop() if self._idle else await self._start()
            try:
                async with asyncio.timeout(self._seconds * _WALL_CLOCK_FACTOR):
                    answer = await _ask(process, question)
            except BaseException as error:
                await _stop(process)
                if isinstance(error, Exception):
                    raise BotFailed("it ran over its time or its process ended") from error
                raise
            self._idle.append(process)
        if not isinstance(answer, Advice):
            raise BotFailed(str(answer))
        return answer

    async def close(self) -> None:
        while self._idle:
            await _stop(self._idle.pop())

    def _pickled(self, content: object) -> bytes:
        if id(content) not in self._contents:
            if len(self._contents) >= _CONTENTS_KEPT:
                del self._contents[next(iter(self._contents))]
            # Holding the object keeps its id from being reused.
            self._contents[id(content)] = content, pickle.dumps(content)
        return self._contents[id(content)][1]

    async def _start(self) -> Process:
        command = *python_module("infra.bots.worker"), str(self._seconds)
        return await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, env=child_environment()
        )


async def _ask(process: Process, question: bytes) -> object:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(len(question).to_bytes(4) + question)
    await process.stdin.drain()
    size = int.from_bytes(await process.stdout.readexactly(4))
    return pickle.loads(await process.stdout.readexactly(size))


async def _stop(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()

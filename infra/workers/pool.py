"""A few worker processes, started when first needed and replaced when one dies."""

import asyncio
import pickle
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Final, TypeVar, cast

from infra.children import child_environment, python_module
from infra.workers.worker import Failure, Shared
from services.sharing.processes import WorkFailed
from services.sharing.queue import FairQueue

T = TypeVar("T")
# A worker limits its own CPU time. A wall-clock limit this many times as long catches work that hangs while idle.
_WALL_CLOCK_FACTOR: Final = 6
_SHARED_KEPT: Final = 64


class WorkerPool:
    def __init__(self, size: int, seconds: int) -> None:
        """`seconds` is the CPU time that one call may take."""
        self.queue = FairQueue(size)
        self._seconds = seconds
        self._idle: list[Process] = []
        self._shared: dict[int, tuple[object, Shared]] = {}

    async def call(self, function: Callable[..., T], *arguments: object, background: bool = False) -> T:
        async with self.queue.slot(background=background):
            question = pickle.dumps((function, arguments))
            self._idle = [process for process in self._idle if process.returncode is None]
            process = self._idle.pop() if self._idle else await self._start()
            try:
                async with asyncio.timeout(self._seconds * _WALL_CLOCK_FACTOR):
                    answer = await _ask(process, question)
            except BaseException as error:
                await _stop(process)
                if isinstance(error, Exception):
                    raise WorkFailed("it ran over its time or its process ended") from error
                raise
            self._idle.append(process)
        if isinstance(answer, Failure):
            raise answer.error()
        return cast(T, answer)

    def shared(self, value: object) -> Shared:
        if id(value) not in self._shared:
            if len(self._shared) >= _SHARED_KEPT:
                del self._shared[next(iter(self._shared))]
            # Holding the object keeps its id from being reused.
            self._shared[id(value)] = value, Shared(pickle.dumps(value))
        return self._shared[id(value)][1]

    async def close(self) -> None:
        while self._idle:
            await _stop(self._idle.pop())

    async def _start(self) -> Process:
        command = *python_module("infra.workers"), str(self._seconds)
        return await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, env=child_environment()
        )


async def _ask(process: Process, question: bytes) -> object:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.writelines([len(question).to_bytes(4), question])
    await process.stdin.drain()
    size = int.from_bytes(await process.stdout.readexactly(4))
    return pickle.loads(await process.stdout.readexactly(size))


async def _stop(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()

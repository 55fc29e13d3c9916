"""Small asyncio helpers that the use cases share."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

import structlog

from services.errors import Unavailable

log = structlog.get_logger()


class Signal:
    """Wakes all its waiters. Take `next` before reading the state that it guards, so that no change is missed."""

    def __init__(self) -> None:
        self.next = asyncio.Event()

    def fire(self) -> None:
        self.next.set()
        self.next = asyncio.Event()


async def wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def forever(step: Callable[[], Awaitable[object]], seconds: float, wake: Signal | None = None) -> None:
    """Runs a background step on a timer, and sooner when woken. A failure is logged, and the step runs again."""
    wake, task = wake or Signal(), cast(asyncio.Task[None], asyncio.current_task())
    # A library can turn a cancellation into an error of its own, and the loop must still end.
    while not task.cancelling():
        woken = wake.next
        try:
            await step()
        except Unavailable:
            await asyncio.sleep(seconds)
        except Exception:
            log.exception("background_step_failed", step=step.__qualname__)
            await asyncio.sleep(seconds)
        await wait(woken, seconds)
    raise asyncio.CancelledError

"""Plays a plan's matches on several cores."""

import json
import os
import signal
import threading
import traceback
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from typing import cast

from domain.ruleset import Refusal
from infra.arena.guest import Guest
from services.arena.match import BotFailure, Result, play
from services.arena.plan import Plan, is_users
from turnbook.registry import installed


class ArenaError(Exception):
    """A worker was lost or the rules failed, so the run is incomplete."""


def results(plan: Plan, workers: int) -> Generator[Result, None, None]:
    """Yields results as they finish. Refuses a user's bot that cannot be imported. Closing it stops the workers."""
    with _guests(plan) as guests:
        for guest in guests.values():
            try:
                guest.start()
            except BotFailure as failure:
                raise Refusal("unknown_bot", f"{guest.name} cannot be loaded.\n{failure.detail}") from None
        if min(workers, plan.games) == 1:
            for number in range(plan.games):
                yield _play(plan, number, guests)
            return
    yield from _in_parallel(plan, min(workers, plan.games))


# The standard pools do not fit: Pool's workers may have no children, and ProcessPoolExecutor's cannot be
# stopped in the middle of a match.
def _in_parallel(plan: Plan, workers: int) -> Iterator[Result]:
    context, numbers = get_context("spawn"), iter(range(plan.games))
    playing: dict[Connection, int] = {}

    def send_next_match(pipe: Connection) -> None:
        number = next(numbers, None)
        pipe.send(number)
        if number is not None:
            playing[pipe] = number

    with ExitStack() as stack:
        processes = []
        for _ in range(workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(plan, theirs))
            process.start()
            theirs.close()
            processes.append(process)
            for cleanup in (ours.close, process.join, process.kill):
                stack.callback(cleanup)
            send_next_match(ours)
        while playing:
            for pipe in cast(list[Connection], wait(list(playing))):
                number = playing.pop(pipe)
                try:
                    result = pipe.recv()
                    send_next_match(pipe)
                except (EOFError, OSError):
                    raise ArenaError(
                        f"The worker that played seed {plan.match(number).seed} stopped."
                    ) from None
                if isinstance(result, ArenaError):
                    raise result
                yield result
        for process in processes:
            process.join(5)


def _end_with_parent() -> None:
    """Ignores Ctrl-C, which the parent handles, and exits when the parent does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work(plan: Plan, pipe: Connection) -> None:
    _end_with_parent()
    with _guests(plan) as guests:
        while (number := pipe.recv()) is not None:
            try:
                pipe.send(_play(plan, number, guests))
            except ArenaError as error:
                pipe.send(error)


def _play(plan: Plan, number: int, guests: dict[str, Guest]) -> Result:
    match = plan.match(number)
    try:
        return play(installed()[plan.ruleset], match, guests, plan.keeps_records)
    except Exception:
        raise ArenaError(
            f'The rules failed in the game with seed "{match.seed}", {len(match.bots)} seats and the options '
            f"{json.dumps(match.setup.chosen)}. turnbook.testing.check finds such faults.\n"
            f"{traceback.format_exc().rstrip()}"
        ) from None


@contextmanager
def _guests(plan: Plan) -> Iterator[dict[str, Guest]]:
    guests = {name: Guest(name, plan.move_seconds) for name in plan.entrants if is_users(name)}
    try:
        yield guests
    finally:
        for guest in guests.values():
            guest.close()

"""A user's bot, in a process of its own, so that it can hang or exit and the match still goes on."""

import json
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any, Final

from infra.children import child_environment, python_module
from services.arena.match import BotFailure
from services.arena.plan import Match

_IMPORT_SECONDS: Final = 60.0
_GRACE_SECONDS: Final = 0.5


class Guest:
    def __init__(self, name: str, move_seconds: float) -> None:
        self.name, self.move_seconds = name, move_seconds
        self._running: tuple[Popen[bytes], Connection] | None = None
        self._content_sent_for: int | None = None

    def start(self) -> Connection:
        """Starts the process unless it is running. Raises `BotFailure` if the function cannot be imported."""
        if self._running is None:
            ours, theirs = Pipe()
            process = Popen(
                [*python_module("turnbook.bot_host"), self.name, str(theirs.fileno())],
                stdin=PIPE,
                pass_fds=[theirs.fileno()],
                env=child_environment(),
            )
            theirs.close()
            self._running, self._content_sent_for = (process, ours), None
            try:
                self._answer(_IMPORT_SECONDS)
            except BotFailure:
                self.stop()
                raise
        return self._running[1]

    def ask(self, match: Match, game: object, content: object) -> tuple[Any, float]:
        """The command's JSON, or None for a finished game, and the CPU seconds taken. Raises `BotFailure`."""
        pipe = self.start()
        try:
            pipe.send((match.seed, game, None if self._content_sent_for == match.number else content))
        except OSError:
            raise self._exited() from None
        self._content_sent_for = match.number
        text, seconds = self._answer(self.move_seconds)
        return json.loads(text), seconds

    def stop(self, grace: float = 0.0) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            pipe.close()
            with suppress(TimeoutExpired):
                process.wait(grace)
            process.kill()
            process.communicate()

    def close(self) -> None:
        """Gives the bot a moment to flush what it has written."""
        self.stop(_GRACE_SECONDS)

    def _answer(self, seconds: float) -> Any:
        assert self._running is not None
        pipe = self._running[1]
        if not pipe.poll(seconds):
            self.stop()
            raise BotFailure("timed_out", f"No answer within {seconds:g} s.")
        try:
            fault, answer = pipe.recv()
        except (EOFError, OSError):
            raise self._exited() from None
        if fault:
            raise BotFailure(fault, answer)
        return answer

    def _exited(self) -> BotFailure:
        assert self._running is not None
        process = self._running[0]
        self.stop(_GRACE_SECONDS)
        return BotFailure("exited", f"The bot's process ended with code {process.returncode}.")

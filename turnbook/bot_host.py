"""The process that runs a user's bot in the arena.

It imports nothing else of Turnbook's, so the user's own modules can have any name, such as `services` or `api`.
"""

import json
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from multiprocessing.connection import Connection
from typing import Any, Literal

_Fault = Literal["raised", "exited", "refused"]
_SERVER_PACKAGES = ("api", "infra", "services")


def main() -> None:
    name, descriptor = sys.argv[1:]
    _end_with_parent()
    _serve(name, Connection(int(descriptor)))


def _end_with_parent() -> None:
    """Ignores Ctrl-C, which the parent handles, and exits when the parent's end of our standard input closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent_pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(parent_pipe, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _serve(name: str, pipe: Connection) -> None:
    # Standard output carries the report, so whatever the bot prints goes to standard error.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        bot = _find(name)
    except BaseException as error:
        pipe.send(_fault(error))
        return
    pipe.send((None, None))
    content = None
    while True:
        try:
            seed, game, new_content = pipe.recv()
        except EOFError:
            return
        if new_content is not None:
            content = new_content
            # So that a bot that uses `random` plays the same in every run.
            random.seed(seed)
        pipe.send(_call(bot, game, content))


def _call(bot: Callable[[Any, Any], Any], game: Any, content: object) -> tuple[_Fault | None, object]:
    began, command = time.process_time(), None
    try:
        if game.get("status") != "finished":
            command = bot(game, content)
        elif finished := getattr(bot, "finished", None):
            finished(game, content)
    except BaseException as error:
        return _fault(error)
    seconds = time.process_time() - began
    try:
        return None, (json.dumps(command, allow_nan=False), seconds)
    except (TypeError, ValueError, RecursionError) as error:
        return "refused", f"The bot's answer is not JSON: {error}"


class _UsersFirst:
    """Finds the user's `api/` even if it has no `__init__.py`. Python would prefer our installed package to it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, [self._folder]) if name in _SERVER_PACKAGES else None
        if spec and spec.submodule_search_locations:
            # A namespace package's own list would search `sys.path` again, and find ours.
            spec.submodule_search_locations = [os.path.join(self._folder, name)]
        return spec


def _find(name: str) -> Callable[[Any, Any], Any]:
    module, _, function = name.partition(":")
    sys.path.insert(0, os.getcwd())
    sys.meta_path.insert(0, _UsersFirst(os.getcwd()))
    bot: Callable[[Any, Any], Any] = getattr(import_module(module), function)
    if not callable(bot):
        raise TypeError(f"{name} is not a function")
    return bot


def _fault(error: BaseException) -> tuple[_Fault, str]:
    details = traceback.TracebackException.from_exception(error)
    # Leave out our own frames, so that the traceback shows only the user's code.
    details.stack[:] = [
        frame for frame in details.stack if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    return "exited" if isinstance(error, SystemExit) else "raised", "".join(details.format()).rstrip()


if __name__ == "__main__":
    # The parent closes the pipe when it is interrupted, perhaps in the middle of an answer.
    with suppress(BrokenPipeError, ConnectionResetError):
        main()

"""A server that lasts for one command, with a Postgres and a Redis of its own. Its data is deleted afterwards."""

import multiprocessing
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import click

from api.cli._screen import say

# Every other setting is dropped, so that it never writes to someone's real database.
_KEPT_VARIABLES: Final = ("TURNBOOK_CACHE_DIR", "TURNBOOK_CONDA_CHANNEL")
_STOP_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def temporary_server() -> Iterator[str]:
    """Gives its address. A signal that ends this process stops the server first."""
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    say("Starting a server with a Postgres and a Redis of its own...")
    with tempfile.NamedTemporaryFile("r", prefix="turnbook-demo-", errors="replace", delete=False) as log:
        # A server that multiprocessing started stops by itself if its parent is killed.
        server = multiprocessing.get_context("spawn").Process(target=_serve, args=(log.name,))
        server.start()
        try:
            text, shown = "", 0
            while not (found := re.search(r"Turnbook is at (\S+) ", text := text + log.read())):
                lines = text.split("\n")[:-1]
                say(*lines[shown:], dim=True)
                shown = len(lines)
                if not server.is_alive():
                    say(*log.read().splitlines())
                    raise click.ClickException("The server did not start.")
                time.sleep(0.05)
            yield found[1]
        finally:
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN)
            server.terminate()
            server.join(60)
            server.kill()
            Path(log.name).unlink(missing_ok=True)


def _serve(log: str) -> None:
    from api.cli.serve import serve

    # Ctrl-C then reaches only the command, which stops the server once and in order.
    os.setsid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open(log, "ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    # Both processes have the file open, so unlink it now. It is then removed even if the command is killed.
    os.unlink(log)
    for name in [name for name in os.environ if name.startswith("TURNBOOK_") and name not in _KEPT_VARIABLES]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="turnbook-demo-") as folder:
        # Under root, Postgres runs as another user, who must be able to pass through.
        Path(folder).chmod(0o711)
        serve(["--port", "0", "--data-dir", f"{folder}/data"])

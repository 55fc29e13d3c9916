import multiprocessing
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Final

import click
import httpx

from api.cli._remote import explain
from api.cli._rulesets import RulesetChoice, main_ruleset
from api.cli._screen import as_text, follow, say
from turnbook.registry import installed
from turnbook_client import Client, TurnbookError

# Every other setting is dropped, so that a demo never writes to someone's real database.
_KEPT_VARIABLES: Final = ("TURNBOOK_CACHE_DIR", "TURNBOOK_CONDA_CHANNEL")
_STOP_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.command()
@click.option("--ruleset", default=main_ruleset, type=RulesetChoice(), help="By default the main game.")
@click.option(
    "--bot", "bots", multiple=True, help="A bot for the next seat. By default up to four different ones."
)
@click.option(
    "--pace-ms",
    default=300,
    type=click.IntRange(0, 10_000),
    show_default=True,
    help="How long the bots wait before each move.",
)
@click.option("--seed", help="Any text. The same one gives the same game.")
def demo(ruleset: str, bots: tuple[str, ...], pace_ms: int, seed: str | None) -> None:
    """Watch bots play one game on a temporary server, and audit it.

    The server, its Postgres and its Redis stop afterwards, and their data is deleted.
    """
    rules = installed()[ruleset]
    bots = bots or tuple(islice(cycle(rules.bots), max(rules.min_seats, min(4, rules.max_seats))))
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with _service() as url, httpx.Client(trust_env=False) as http:
        try:
            valid = _show(Client(url, http=http), ruleset, bots, pace_ms, seed)
        except TurnbookError as error:
            raise click.ClickException(as_text(explain(error))) from None
    say(
        "The server has stopped. To play yourself: `turnbook serve`, and in another terminal `turnbook play`."
    )
    sys.exit(0 if valid else 1)


def _show(client: Client, ruleset: str, bots: tuple[str, ...], pace_ms: int, seed: str | None) -> bool:
    client.sign_up("Demo")
    first = client.create_game(
        ruleset, [{"kind": "bot", "bot": bot} for bot in bots], pace_ms=pace_ms, seed=seed
    )
    say(f"Following {client.url}/v1/games/{first['id']}/stream. Ctrl-C stops.", "")
    follow(client, first["id"])
    audit = client.audit_game(first, receipt=f"{first['version']}:{first['hash']}")
    if audit["valid"]:
        say("", f"Audit: valid. All {audit['entries']} entries chain, and follow from the rules.", fg="green")
    else:
        say(
            "",
            "Audit: invalid.",
            *(f"  {each['version']}: {each['detail']}" for each in audit["problems"]),
            fg="red",
        )
    return audit["valid"]


@contextmanager
def _service() -> Iterator[str]:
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

    # Ctrl-C then reaches only the demo, which stops the server once and in order.
    os.setsid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open(log, "ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    # Both processes have the file open, so unlink it now. It is then removed even if the demo is killed.
    os.unlink(log)
    for name in [name for name in os.environ if name.startswith("TURNBOOK_") and name not in _KEPT_VARIABLES]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="turnbook-demo-") as folder:
        # Under root, Postgres runs as another user, who must be able to pass through.
        Path(folder).chmod(0o711)
        serve(["--port", "0", "--data-dir", f"{folder}/data"])

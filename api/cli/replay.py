import signal
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Final
from urllib.parse import urlencode

import click
import httpx

from api.cli._records import problem_line, record_in
from api.cli._remote import (
    GAME_ID,
    connected,
    explain,
    is_known,
    link_to,
    remembered,
    token_for,
    token_option,
    url_option,
)
from api.cli._screen import Board, as_text, say, show_entry, show_result, show_table
from api.cli._temporary_server import temporary_server
from projections.audience import Audience
from projections.entries import entry_view
from projections.game import game_view
from turnbook import codec
from turnbook.records.audit import audit
from turnbook.registry import installed
from turnbook_client import Client, TurnbookError

# The slowest pace, since the bots of an unfinished game play on once it is imported.
_PACE_MS: Final = 60_000


@click.command()
@click.argument("source", metavar="FILE|URL")
@click.option(
    "--at", type=click.IntRange(1), metavar="VERSION", help="Stop here, and show the table as it was."
)
@click.option(
    "--web", is_flag=True, help="Open it in the browser. A file gets a temporary server, until Ctrl-C."
)
@url_option
@token_option
def replay(source: str, at: int | None, web: bool, url: str, token: str | None) -> None:
    """Print a game's narrated log, and then its table.

    Give a record's file (- for standard input), or a game's id, or a link that holds one. A finished game is told with
    its secrets. A file is audited, and told only as far as it is valid.
    """
    online = "://" in source or (GAME_ID.fullmatch(source) and not Path(source).exists())
    if online and web:
        link = link_to(source, url)
        _open_page(link.url, str(link.game), at, link.watch)
    elif online:
        _from_server(source, at, url, token)
    elif web:
        _serve_file(source, at)
    else:
        _from_file(source, at)


def _open_page(url: str, game: str, at: int | None, watch: str | None = None) -> None:
    query = urlencode({name: value for name, value in (("at", at), ("watch", watch)) if value})
    page = f"{url}/#/games/{game}/replay{'?' if query else ''}{query}"
    say(f"The replay is at {page}")
    webbrowser.open(page)


def _serve_file(name: str, at: int | None) -> None:
    record = record_in(name)
    verdict, history = audit(record, installed())
    if not verdict.valid:
        raise click.ClickException(
            f"The record fails its audit at {problem_line(verdict.problems[0])} Without --web, the valid part is told."
        )
    _last(at, history.version)
    with temporary_server() as url, httpx.Client(trust_env=False) as http:
        client = Client(url, http=http)
        try:
            client.sign_up("Replay")
            game = client.import_record(codec.encode(record), pace_ms=_PACE_MS, visibility="unlisted")
        except TurnbookError as error:
            raise click.ClickException(as_text(explain(error))) from None
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit(0))
        _open_page(url, game["id"], at)
        say("Ctrl-C stops the server.")
        threading.Event().wait()


def _last(at: int | None, newest: int) -> int:
    if at and at > newest:
        raise click.BadParameter(f"this game has versions 1 to {newest}.", param_hint="--at")
    return at or newest


def _from_file(name: str, at: int | None) -> None:
    record = record_in(name)
    verdict, history = audit(record, installed())
    last = (
        _last(at, history.version)
        if verdict.valid
        else min(at or history.version, history.version, verdict.problems[0].version - 1)
    )
    if last:
        audience, table = Audience(reveal=history.table.status == "finished"), history.at(last)
        for version in range(1, last + 1):
            show_entry(codec.dump(entry_view(history, version, audience)))
        game = game_view(history.step(last), history.table, audience, record.commitment)
        if game.state is not None:
            show_table(
                table.ruleset.describe(
                    game.state, [seat.label for seat in game.summary.seats], history.content(table)
                )
            )
        if table.over:
            show_result(codec.dump(game))
    if not verdict.valid:
        say(f"The record fails its audit at {problem_line(verdict.problems[0])}", bold=True)
        sys.exit(1)


def _from_server(source: str, at: int | None, url: str, token: str | None) -> None:
    link = link_to(source, url)
    given = token_for(link, url, token)
    assert link.game is not None
    with connected(link.url, given or remembered(link.url)) as client:
        if not given:
            is_known(client)
        newest = client.get_game(link.game, watch=link.watch)
        last, reveal = _last(at, newest["version"]), newest["status"] == "finished"
        for entry in client.list_entries(newest, reveal=reveal, watch=link.watch):
            show_entry(entry)
            if entry["version"] == last:
                break
        game = client.get_game(newest, at=last, reveal=reveal, watch=link.watch)
        Board(client, link.watch).show(game)
        if game["status"] in ("finished", "abandoned"):
            show_result(game)

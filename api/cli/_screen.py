"""Showing a game in a terminal. All output goes through `say`, which escapes control characters in names."""

import os
import re
import sys
from collections.abc import Iterable
from shutil import get_terminal_size
from textwrap import fill
from typing import Any, Final

import click

from domain.ruleset import Refusal, printable
from turnbook.codec import load
from turnbook.registry import installed
from turnbook_client import Client
from turnbook_client.types import Entry, Game, Json, Seat

# Narrower than str.isprintable, which would break up joined emoji and Persian, and escape newer characters.
_UNSAFE: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ENTRIES_BETWEEN_TABLES: Final = 15


def as_text(text: str) -> str:
    """Escapes the characters that could control a terminal or reorder its text."""
    return _UNSAFE.sub(lambda found: printable(found[0]), text)


def say(*lines: str, **style: Any) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        text = as_text(line).encode(encoding, "backslashreplace").decode(encoding)
        # A line with a URL is not wrapped, so that it can be copied.
        if sys.stdout.isatty() and "://" not in text and len(text) >= (width := get_terminal_size().columns):
            text = fill(text, max(width - 1, 20), subsequent_indent=" " * 6, break_on_hyphens=False)
        click.echo(click.style(text, **style) if style and not os.environ.get("NO_COLOR") else text)


def compact(value: Any) -> str:
    """A JSON value as short, readable text."""
    if isinstance(value, dict):
        return ", ".join(
            f"{key.replace('_', ' ')} {_nested(each)}" for key, each in value.items() if _has_value(each)
        )
    if isinstance(value, list):
        return " ".join(map(_nested, value))
    return "yes" if value is True else str(value)


def _has_value(value: Any) -> bool:
    return value is not None and value is not False and value not in ([], {})


def _nested(value: Any) -> str:
    if isinstance(value, dict) and len(value) == 2 and isinstance(next(iter(value.values())), str):
        return ":".join(map(_nested, value.values()))
    return f"({compact(value)})" if isinstance(value, dict) else compact(value)


def label_of(seat: Seat) -> str:
    # An earlier release's server sends no label.
    return seat.get("label") or seat["name"]


def names_of(game: Game, seats: Iterable[int]) -> str:
    return ", ".join(label_of(game["seats"][seat]) for seat in seats)


def show_entry(entry: Entry) -> None:
    notes = " (by the clock)" if entry["by"] == "clock" else ""
    if entry.get("via") == "standing_order":
        notes += " (by standing order)"
    if "undone_by" in entry:
        notes += " (undone)"
    for number, event in enumerate(entry["events"]):
        say(f"{'':>4}  {event['text']}" if number else f"{entry['version']:>4}  {event['text']}{notes}")


def show_result(game: Game) -> None:
    if not game["outcome"]:
        say("", f"The game was {game['status']}.", bold=True)
        return
    say("", "The game is over.", bold=True)
    for each in game["outcome"]["ranking"]:
        notes = ", won" if each["won"] else ""
        if each["resigned"]:
            notes += ", resigned"
        score = "not scored" if "claimed_by" in game else f"score {each['score']}"
        say(f"  {each['place']}. {names_of(game, [each['seat']])}: {score}{notes}")


def show_table(lines: list[str]) -> None:
    heading, *rest = lines
    say("", heading, bold=True, fg="cyan")
    say(*(f"  {line}" for line in rest), fg="cyan")
    say("")


class Board:
    """Shows one game's state."""

    def __init__(self, client: Client, watch: str | None = None) -> None:
        self._client = client
        self._watch = watch
        self._content: Json | None = None

    def lines(self, game: Game) -> list[str]:
        if game["state"] is None:
            return [f"Seat {seat['seat']}: {label_of(seat)}" for seat in game["seats"]]
        if self._content is None:
            self._content = self._client.get_game_content(game, watch=self._watch)
        try:
            ruleset = installed()[game["ruleset"]]
            view = load(game["state"], ruleset.shapes.view, ruleset)
            content = load(self._content, ruleset.shapes.content, ruleset)
            return ruleset.describe(view, [label_of(seat) for seat in game["seats"]], content)
        except (LookupError, Refusal):
            # A newer server's game can still be played from its JSON.
            return [compact({key: value}) for key, value in game["state"].items() if _has_value(value)]

    def show(self, game: Game) -> None:
        show_table(self.lines(game))


def follow(client: Client, id: str, after: int = 0, watch: str | None = None) -> Game:
    """Shows the log as a spectator, and the table now and then, until the game is over."""
    board, game = Board(client, watch), client.get_game(id, seat="none", watch=watch)
    heading, shown_at = "", -_ENTRIES_BETWEEN_TABLES
    for frame in client.stream_game(id, after=after, seat="none", watch=watch):
        if frame["event"] == "entry":
            show_entry(frame["data"])
        elif frame["event"] == "game":
            game = frame["data"]
            over = game["status"] in ("finished", "abandoned")
            if over or (
                game["version"] - shown_at >= _ENTRIES_BETWEEN_TABLES and board.lines(game)[0] != heading
            ):
                board.show(game)
                heading, shown_at = board.lines(game)[0], game["version"]
    show_result(game)
    return game

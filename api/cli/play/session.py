"""A terminal session in one game. One thread prints the stream, while the main thread reads the player's input."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from shutil import get_terminal_size
from textwrap import wrap
from types import ModuleType
from typing import Final

import click

from api.cli._screen import Board, compact, names_of, say, show_entry, show_result
from api.cli.play.shorthand import Shorthand
from turnbook_client import Client
from turnbook_client.types import Game, Json

_PROMPT: Final = "> "
_RECAP_ENTRIES: Final = 12
_DETAIL_LINES: Final = 2


class Session:
    def __init__(self, client: Client, game: Game, seat: int | None) -> None:
        self.client = client
        self.seat = seat
        self.player = client.get_me()["id"]
        self.game = game
        """The newest view shown. Commands carry its prompt, so they answer what the player has seen."""
        self.shorthand = Shorthand(client.get_ruleset(game["ruleset"])["commands"])
        self.board = Board(client)
        self.live = sys.stdin.isatty() and sys.stdout.isatty()
        """Whether someone is typing. A script's lines are read only when the game waits for one."""
        self._changed = threading.Condition()
        self._shown_version = 0
        self._announced: dict[str, object] = {}
        self._typing = self._left = False
        self._failure: Exception | None = None
        self._readline: ModuleType | None = None
        if self.live:
            with suppress(ImportError):
                import readline

                self._readline = readline

    @property
    def over(self) -> bool:
        return self.game["status"] in ("finished", "abandoned")

    @property
    def asked(self) -> list[int]:
        """The person's seats that an undo request waits for."""
        you, request = self.game["you"], self.game["undo_request"]
        return [seat for seat in you["seats"] if seat in request["waiting_on"]] if you and request else []

    @property
    def proposal_waits(self) -> bool:
        """Whether a proposal waits for the person's answer."""
        you, proposal = self.game["you"], self.game.get("proposal")
        return bool(you and proposal and set(you["seats"]) & set(proposal["waiting_on"]))

    @property
    def my_turn(self) -> bool:
        return bool(self.game["you"] and self.game["you"]["seat"] in self.game["waiting_on"])

    def __enter__(self) -> "Session":
        threading.Thread(target=self._follow, args=(self.game["version"],), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._left = True

    def catch_up(self, version: int) -> None:
        """Blocks until that version has been shown, or the stream has failed."""
        with self._changed:
            self._changed.wait_for(lambda: self._failure or self._shown_version >= version)

    def next_line(self) -> str:
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    self._failure
                    or self.live
                    or self.over
                    or self.my_turn
                    or self.asked
                    or self.proposal_waits
                    or self.game.get("paused")
                    or not self.game["you"]
                )
            )
            if self._failure:
                raise self._failure
            if self.over and not self.live:
                raise EOFError
            self._typing = True
        try:
            # Start with a carriage return, because the other thread may just have drawn the prompt too.
            prompt = _PROMPT if self.live else ""
            line = input(f"\001\r\002{prompt}" if self._readline else prompt)
        finally:
            self._typing = False
        if not self.live:
            say(_PROMPT + line)
        return line.strip()

    @property
    def half_typed(self) -> str:
        text = self._readline.get_line_buffer() if self._readline else ""
        return "" if text.endswith("\n") else text

    def show_turn(self) -> None:
        you = self.game["you"]
        if you and self.my_turn:
            deadline = next(
                (d["at"] for d in self.game["live"]["deadlines"] if d["seat"] == you["seat"]), None
            )
            left = (
                (datetime.fromisoformat(deadline) - datetime.now(UTC)).total_seconds() if deadline else None
            )
            clock = "" if left is None else f", with {max(left, 0):.0f} s on the clock"
            say(f"{names_of(self.game, [you['seat']])}, it is your turn{clock}:", bold=True)
        elif self.game["status"] == "waiting":
            say("Waiting for the open seats to be taken. The host can `fill` or `remove` one.", dim=True)
        elif self.game.get("paused"):
            say("The game is paused. Type `resume` to go on.", bold=True)
        elif self.game["waiting_on"]:
            say(f"Waiting for {names_of(self.game, self.game['waiting_on'])}.", dim=True)
        for number, offer in enumerate(you["offers"] if you else (), 1):
            self.show_offer(number, offer)

    def show_offer(self, number: int, offer: Json, whole: bool = False) -> None:
        say(f"{number:>3}. {offer['text']}  [{self.shorthand.write(offer['example'])}]")
        details = compact(
            {
                name: value
                for name, value in offer.items()
                if name not in ("text", "example") and offer["example"].get(name, ()) != value
            }
        )
        most = None if whole else _DETAIL_LINES
        lines = wrap(
            details,
            max(get_terminal_size().columns - 6, 40),
            max_lines=most,
            placeholder=f" ... `more {number}`",
            break_on_hyphens=False,
        )
        say(*(f"     {line}" for line in lines), dim=True)

    def _follow(self, version: int) -> None:
        try:
            for frame in self.client.stream_game(
                self.game, after=max(version - _RECAP_ENTRIES, 0), seat=self.seat
            ):
                with self._changed:
                    if self._left:
                        return
                    with self._above_the_prompt():
                        if frame["event"] == "entry":
                            show_entry(frame["data"])
                        elif frame["event"] == "game":
                            self._show(frame["data"])
                    self._changed.notify_all()
        except Exception as error:
            with self._changed:
                self._failure = error
                self._changed.notify_all()
                if self._typing and self.live and not self._left:
                    with self._above_the_prompt():
                        say("The game can no longer be followed. Press Enter.", fg="red")

    def _show(self, game: Game) -> None:
        self.game, self._shown_version = game, game["version"]
        you, request = game["you"], game["undo_request"]
        if self.over:
            self.board.show(game)
            show_result(game)
            if self.live:
                say("`save` keeps its record. Enter leaves.")
            return
        # Bots answer at once, so announce a wait only if it is for people.
        people = [seat for seat in game["waiting_on"] if not game["seats"][seat]["bot"]]
        if self._has_changed(
            "turn", you["prompt"] if you and self.my_turn else (game["status"], game.get("paused"), people)
        ):
            if self.my_turn:
                self.board.show(game)
            if people or game["status"] == "waiting" or game.get("paused"):
                self.show_turn()
        if request and self.asked and self._has_changed("undo", request["id"]):
            asker = names_of(game, [request["seat"]])
            say(f"{asker} asks to go back to version {request['to']}. Type `accept` or `decline`.", bold=True)
        if (
            (proposal := game.get("proposal"))
            and self.proposal_waits
            and self._has_changed("proposal", proposal["id"])
        ):
            say("Type `accept` or `decline` to answer the proposal.", bold=True)
        away = [
            seat["seat"] for seat in game["seats"] if seat.get("can_return") and seat["player"] == self.player
        ]
        if self._has_changed("away", away) and away:
            say(
                f"A bot is playing for {names_of(game, away)}. Type `return` to take the seat back.",
                bold=True,
            )
        rivals = [seat for seat in game["seats"] if not you or seat["seat"] != you["seat"]]
        alone = bool(you and rivals) and all(seat["resigned"] for seat in rivals)
        if self._has_changed("alone", alone) and alone:
            say("Every other seat has resigned. Play on against the bots, or `claim` the win.", bold=True)

    def _has_changed(self, topic: str, value: object) -> bool:
        before, self._announced[topic] = self._announced.get(topic), value
        return before != value

    @contextmanager
    def _above_the_prompt(self) -> Iterator[None]:
        redraw = self.live and self._typing
        if redraw:
            click.echo("\r\x1b[K", nl=False)
        yield
        if redraw:
            click.echo(_PROMPT + self.half_typed, nl=False)

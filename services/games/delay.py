"""The spectator delay. Non-members are handed a copy of the game that stops short, so no route can show them more."""

import asyncio
import contextvars
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from services.games.repository import OpenGame
from services.tasks import wait
from services.times import now


class DelayedGame(OpenGame):
    """The game as it was `watch_delay_seconds` ago, or at its start. A waiting or ended game has no delay."""

    def __init__(self, game: OpenGame) -> None:
        super().__init__(game.id, game.metadata, game.history.empty_copy())
        self._game = game
        self._followers = 0
        self._ticking: asyncio.Task[None] | None = None

    @property
    def live(self) -> OpenGame:
        return self._game

    def keep_up(self) -> None:
        game, history, time = self._game, self.history, now()
        before = history.version, self._watched_for()
        while (due := self._next_due()) is not None and due <= time:
            history.append(game.history.step(history.version + 1))
        self.metadata, self.diverged = game.metadata, game.diverged
        # Wake streams only for what they show. Every move changes the revision, so waking on that would reveal it.
        if before != (history.version, self._watched_for()):
            self.changed.fire()

    @contextmanager
    def kept_up(self) -> Iterator[None]:
        self._followers += 1
        self._ticking = self._ticking or asyncio.create_task(self._tick(), context=contextvars.Context())
        try:
            yield
        finally:
            self._followers -= 1
            if not self._followers and self._ticking:
                self._ticking.cancel()
                self._ticking = None

    async def _tick(self) -> None:
        while True:
            changed = self._game.changed.next
            self.keep_up()
            due = self._next_due()
            await (
                changed.wait() if due is None else wait(changed, max(0.001, (due - now()).total_seconds()))
            )

    def _next_due(self) -> datetime | None:
        """When the first entry that this copy lacks may be shown. None if it lacks none."""
        game, version = self._game, self.history.version + 1
        if version > game.history.version:
            return None
        table = game.table
        if table.over or table.started is None or version <= table.started.version:
            return datetime.min.replace(tzinfo=UTC)
        return game.history.entry(version).time + timedelta(seconds=table.settings.watch_delay_seconds)

    def _watched_for(self) -> object:
        return self.metadata.hidden, self.metadata.keys, self.metadata.chat, self.diverged


def delayed(game: OpenGame) -> OpenGame:
    """The game as those who are not its members get it."""
    game = game.live
    if not game.table.settings.watch_delay_seconds or game.table.over:
        return game
    game.delayed = game.delayed or DelayedGame(game)
    game.delayed.keep_up()
    return game.delayed

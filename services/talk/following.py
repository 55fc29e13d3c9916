"""Chat in a game's stream."""

import asyncio
from typing import Final
from weakref import WeakKeyDictionary

from services.games.repository import OpenGame
from services.players.masking import Masking
from services.players.visitor import Visitor
from services.streaming.connections import Frame
from services.talk.lines import ChatStore, Lines, RemovedLine, rooms_of
from turnbook.codec import encode

_PAGE: Final = 100


class SharedChanges:
    """Reads each change to a chat once, however many streams follow it."""

    def __init__(self, store: ChatStore) -> None:
        self._store = store
        self._last: WeakKeyDictionary[OpenGame, tuple[int, int, asyncio.Task[Lines]]] = WeakKeyDictionary()

    async def after(self, game: OpenGame, seen: int) -> tuple[Lines, int]:
        """The next changes, and the number of the last of them."""
        last = self._last.get(game)
        if last is None or last[0] != seen or _has_failed(last[2]):
            until = min(game.metadata.chat, seen + _PAGE)
            last = self._last[game] = (
                seen,
                until,
                asyncio.create_task(self._store.changes(game.id, seen, until)),
            )
        # One stream's end must not cancel the read for the others.
        return await asyncio.shield(last[2]), last[1]


def _has_failed(task: asyncio.Task[Lines]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


class ChatFollower:
    """One stream's place in the chat."""

    def __init__(
        self,
        store: ChatStore,
        changes: SharedChanges,
        masking: Masking,
        game: OpenGame,
        visitor: Visitor,
        since_version: int | None,
    ) -> None:
        self._store = store
        self._changes = changes
        self._masking = masking
        self._game = game
        self._player = visitor.player_at(game.id)
        self._reader = visitor.caller.player.id if visitor.caller else None
        self._seen = game.metadata.chat
        # While older lines are still to be sent: the version that they begin at, and the last line that was read.
        self._backlog = None if since_version is None or not self._seen else (since_version, 0)

    def has_news(self) -> bool:
        return self._backlog is not None or self._game.metadata.chat > self._seen

    async def frames(self, id: str) -> list[Frame]:
        game = self._game
        if self._backlog is None:
            lines, self._seen = await self._changes.after(game, self._seen)
        else:
            version, line = self._backlog
            lines = await self._store.after(game.id, rooms_of(game.table, self._player), line, version, _PAGE)
            self._backlog = (version, lines.stored[-1].line.id) if len(lines.stored) == _PAGE else None
            # Later changes are sent as changes.
            lines = Lines([each for each in lines.stored if each.changed <= self._seen], lines.writers)
        mask = self._masking.of(game.history)
        return [
            Frame("chat_removed", id, encode(RemovedLine(each.line.id)))
            if each.removed
            else Frame("chat", id, encode(mask.apply(each.line)))
            for each in lines.for_reader(game.table, self._player, self._reader)
        ]

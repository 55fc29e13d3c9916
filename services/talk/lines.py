"""Lines of chat, who may read them, and what they need from Postgres."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Literal, Protocol

from domain.evolving import frozen
from domain.shapes import PlayerText
from domain.table.table import Table
from services.log.store import IdempotencyKey

Room = Literal["players", "watchers"]


@frozen
class ChatLine:
    id: int
    """Rises within a game, with gaps."""
    room: Room
    player: str
    name: PlayerText
    text: PlayerText
    """Show it as text."""
    time: datetime
    version: int
    """The game's version that its writer was looking at."""


@frozen
class RemovedLine:
    id: int


@frozen
class StoredLine:
    line: ChatLine
    changed: int
    removed: bool
    """Its writer deleted it, or the operator hid it."""


@frozen
class Writer:
    silenced: bool
    """Banned or deleted."""
    blocked_by: Collection[str]


@frozen
class Lines:
    """Lines, with what is known of their writers."""

    stored: list[StoredLine]
    writers: Mapping[str, Writer]

    def for_reader(self, table: Table, player: str | None, reader: str | None) -> list[StoredLine]:
        """`reader` is the caller's id. `player` is the same, unless their token is limited to another game."""
        rooms = rooms_of(table, player)
        return [
            each
            for each in self.stored
            if each.line.room in rooms
            and not (writer := self.writers[each.line.player]).silenced
            and reader not in writer.blocked_by
        ]


def room_of(table: Table, player: str | None) -> Room:
    return "players" if player in table.members() else "watchers"


def rooms_of(table: Table, player: str | None) -> tuple[Room, ...]:
    """Watchers could tell a player what to do, so players read their room only afterwards."""
    own = room_of(table, player)
    return ("players", "watchers") if own == "players" and table.over else (own,)


class ChatStore(Protocol):
    async def add(self, game: str, line: ChatLine, key: IdempotencyKey | None, most: int) -> ChatLine | None:
        """Gives the line its id, or gives the one that the key wrote before. None if the room has `most` lines."""

    async def is_deleted(self, game: str, line: int, player: str) -> bool | None:
        """None if the player wrote no such line."""

    async def delete(self, game: str, line: int) -> None: ...

    async def after(self, game: str, rooms: Collection[Room], line: int, version: int, limit: int) -> Lines:
        """The lines after that one, from that version on, that are not removed."""

    async def changes(self, game: str, after: int, until: int) -> Lines:
        """The lines whose last change has a number in that range."""

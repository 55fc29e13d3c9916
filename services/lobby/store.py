"""What the lobby needs from Postgres."""

from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from domain.evolving import frozen
from domain.table.table import Status
from projections.game import Keys
from projections.lobby import LobbyRow


@frozen
class LobbyFilter:
    viewer: str | None = None
    """This player's own unlisted and private games are included."""
    only_game: str | None = None
    """Narrows the viewer's own games to this one."""
    copies: bool = False
    status: Status | None = None
    ruleset: str | None = None
    player: str | None = None
    host: str | None = None
    waiting_for: str | None = None
    tag: str | None = None
    among: list[str] | None = None
    """Only games of these rulesets."""
    sealed: bool | None = None


@frozen
class Listed:
    row: LobbyRow
    keys: Keys
    pace_ms: int
    watchers: int


# Watchers (0 unless sorting by them), creation time and id.
LobbyPosition = tuple[int, datetime, str]


class LobbyStore(Protocol):
    async def page(
        self, only: LobbyFilter, by_watchers: bool, after: LobbyPosition | None, limit: int
    ) -> Iterable[Listed]:
        """Each row is decoded only when it is reached, so the caller can pause between them."""

    async def count(self, only: LobbyFilter) -> int: ...

    async def rewrite(self, row: LobbyRow) -> None:
        """Replaces a game's row, unless an append has meanwhile written a later version."""

    async def remove_strays(self) -> None:
        """Deletes the rows and list entries that belong to no game."""

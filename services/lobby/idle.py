"""Taking waiting tables that nobody wants off the public lists. Any new entry lists a table again."""

from datetime import datetime, timedelta

from attrs import evolve

from projections.lobby import LobbyRow
from services.games.repository import GameRepository, OpenGame
from services.lobby.store import LobbyStore
from services.times import now


def row_now(game: OpenGame, idle: timedelta) -> LobbyRow:
    """The game's lobby row, allowing for the time since its last entry."""
    row = game.row_at(game.history.last)
    stale = row.summary.status == "waiting" and row.summary.updated_at + idle <= now()
    return evolve(row, unwanted=True) if stale else row


class IdleTables:
    def __init__(self, games: GameRepository, lobby: LobbyStore) -> None:
        self._games = games
        self._lobby = lobby

    async def unlist(self, id: str) -> datetime | None:
        """The outbox's handler."""
        game = await self._games.open(id)
        if game.table.status != "waiting":
            return None
        row = row_now(game, self._games.idle)
        if not row.unwanted:
            return row.summary.updated_at + self._games.idle
        await self._lobby.rewrite(row)
        return None

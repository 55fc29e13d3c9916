"""Remaking every read model from the logs. It is safe while servers run."""

from collections.abc import AsyncIterator

from services.errors import Unreadable
from services.games.repository import GameRepository
from services.lobby.idle import row_now
from services.lobby.store import LobbyStore
from services.players.ratings import RatingStore


async def rebuild(
    games: GameRepository, lobby: LobbyStore, ratings: RatingStore
) -> AsyncIterator[tuple[str, Unreadable | None]]:
    """Yields each game's id when it is done, with the error if it is unreadable. Such a game keeps its old row."""
    last = None
    while ids := await games.store.ids(last, 500):
        for last in ids:
            try:
                row = row_now(await games.open(last), games.idle)
            except Unreadable as unreadable:
                yield last, unreadable
            else:
                await lobby.rewrite(row)
                # Unsealing adds no version, so the sealed row may just have replaced the open one.
                if row.sealed and not (game := await games.open(last)).metadata.sealed:
                    await lobby.rewrite(row_now(game, games.idle))
                yield last, None
    await lobby.remove_strays()
    await ratings.rebuild()

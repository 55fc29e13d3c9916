"""A game's row as spectators get it."""

from domain.evolving import evolve
from services.errors import NotFound, Unreadable
from services.games.delay import delayed
from services.games.repository import GameRepository
from services.lobby.store import Listed


async def with_delay(games: GameRepository, listed: Listed) -> Listed | None:
    """The row as it was, if its game has a spectator delay. None if that cannot be worked out."""
    game = listed.row.summary
    if not game.watch_delay_seconds or game.status != "playing":
        return listed
    try:
        opened = await games.open(game.id, fresh=False)
        copy = delayed(await games.open(game.id) if opened.history.version < game.version else opened)
        return evolve(listed, row=copy.row_at(copy.history.last))
    except (NotFound, Unreadable):
        return None

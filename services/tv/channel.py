"""Choosing the featured game. A process has one channel for each ruleset that is being watched, and one for all."""

import asyncio
import contextvars
from time import monotonic
from typing import Final

from domain.evolving import evolve
from projections.audience import ANYONE
from projections.game import state_of
from services.errors import NotFound, Unreadable
from services.games.access import may_see
from services.games.delay import delayed
from services.games.repository import GameRepository, OpenGame
from services.lobby.interest import by_interest
from services.lobby.store import LobbyFilter, LobbyStore
from services.players.visitor import Visitor
from services.sharing.slices import Slices
from services.tasks import Signal, forever
from services.times import now
from turnbook.codec import encode

_CHECK_SECONDS: Final = 1
# How long a result stays on the screen.
_RESULT_SECONDS: Final = 5
# After this long with no move, a livelier game takes over.
_STALLED_SECONDS: Final = 45
_LOOK_AGAIN_SECONDS: Final = 10
_MOST_TRIED: Final = 5


class Channel:
    def __init__(self, games: GameRepository, lobby: LobbyStore, only: LobbyFilter, slices: Slices) -> None:
        self._games = games
        self._lobby = lobby
        self._only = evolve(only, status="playing")
        self._slices = slices
        self.viewers = 0
        self.game: OpenGame | None = None
        self.changed = Signal()
        self._version = 0
        self._look_again_at = 0.0
        # Games that cannot be shown, as when a plug-in's rules raise. They must not keep the TV off the air.
        self._broken: set[str] = set()
        self._task = asyncio.create_task(forever(self._check, _CHECK_SECONDS), context=contextvars.Context())

    def close(self) -> None:
        self._task.cancel()

    def pass_over(self, game: OpenGame) -> None:
        self._broken.add(game.id)

    async def _check(self) -> None:
        game = await self._watchable(self.game.id) if self.game else None
        if game and (version := delayed(game).history.version) != self._version:
            self._version = version
            self._look_again_at = monotonic() + (_RESULT_SECONDS if game.table.over else _STALLED_SECONDS)
        if game is None or monotonic() >= self._look_again_at:
            game = await self._best()
            self._look_again_at = monotonic() + _LOOK_AGAIN_SECONDS
        if game is not self.game:
            self.game, self._version = game, 0
            self.changed.fire()

    async def _best(self) -> OpenGame | None:
        ranked = await by_interest(self._lobby, self._games, self._only, now(), self._slices)
        ids = [listed.row.summary.id for _, listed in ranked]
        self._broken &= {*ids}
        for id in [id for id in ids if id not in self._broken][:_MOST_TRIED]:
            if (game := await self._watchable(id)) and not game.table.over:
                return game
        return None

    async def _watchable(self, id: str) -> OpenGame | None:
        try:
            game = await self._games.open(id)
        except (NotFound, Unreadable):
            self._broken.add(id)
            return None
        if not _has_a_view(game):
            self._broken.add(id)
        return game if id not in self._broken and may_see(game, Visitor()) else None


def _has_a_view(game: OpenGame) -> bool:
    try:
        encode(state_of(game.table, delayed(game).table, ANYONE))
    except Exception:
        return False
    return True

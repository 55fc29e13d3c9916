"""How a game is shown in its stream, and how many are watching it."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Final, Protocol
from uuid import uuid4

from projections.audience import Audience
from projections.entries import EntryView
from projections.game import Game
from services.games.access import audience_for, require_visible
from services.games.queries import GameQueries
from services.games.repository import OpenGame
from services.players.visitor import SeatChoice, Visitor
from services.tasks import Signal, forever
from services.times import now

_RECOUNT_SECONDS: Final = 5
_LEAST_PAUSE_SECONDS: Final = 0.2


class WatcherStore(Protocol):
    async def count_watchers(self, process: str, counts: Mapping[str, int], now: datetime) -> None:
        """Records this process's watchers of each game, and updates the games' totals."""


class GamePresenter:
    def __init__(self, queries: GameQueries, store: WatcherStore) -> None:
        self._queries = queries
        self._store = store
        self._process = str(uuid4())
        self._watchers: Counter[str] = Counter()
        self._recount = Signal()

    async def run(self) -> None:
        await forever(self._store_counts, _RECOUNT_SECONDS, self._recount)

    def audience(self, log: OpenGame, visitor: Visitor, seat: SeatChoice) -> Audience:
        require_visible(log, visitor)
        return audience_for(log, visitor, seat)

    def membership(self, log: OpenGame) -> object:
        return log.table.seats

    def revised(self, log: OpenGame) -> object:
        return len(log.history.undone_by), log.table.status, log.table.seats

    def entry(self, log: OpenGame, version: int, audience: Audience, states: bool) -> EntryView:
        return self._queries.entry(log, version, audience, states)

    def now(self, log: OpenGame, audience: Audience) -> Game:
        return self._queries.now(log, audience)

    @contextmanager
    def following(self, log: OpenGame, visitor: Visitor) -> Iterator[None]:
        """Counts the visitor as a watcher, unless they play."""
        if log.table.seats_of(visitor.player_at(log.id)):
            yield
            return
        self._add(log.id, 1)
        try:
            yield
        finally:
            self._add(log.id, -1)

    def _add(self, game: str, change: int) -> None:
        self._watchers[game] += change
        self._recount.fire()

    async def _store_counts(self) -> None:
        self._watchers = +self._watchers
        await self._store.count_watchers(self._process, dict(self._watchers), now())
        # When a crowd arrives, this limits the writes to a few a second.
        await asyncio.sleep(_LEAST_PAUSE_SECONDS)

"""How a game is shown in its stream, and how many are watching it."""

import asyncio
import hmac
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Final, Protocol
from uuid import uuid4

from projections.audience import Audience
from projections.entries import EntryView
from projections.game import Game
from services.errors import Forbidden
from services.games.access import as_seen_by, audience_for, require_visible
from services.games.queries import GameQueries
from services.games.repository import OpenGame
from services.players.visitor import SeatChoice, Visitor
from services.tasks import Signal, forever
from services.times import now

_RECOUNT_SECONDS: Final = 5
_LEAST_PAUSE_SECONDS: Final = 0.2


class WatcherStore(Protocol):
    async def count_watchers(
        self, process: str, viewers: Mapping[str, Collection[int]], now: datetime
    ) -> None:
        """Records this process's watchers of each game, and updates the games' totals."""


class GamePresenter:
    def __init__(self, queries: GameQueries, store: WatcherStore) -> None:
        self._queries = queries
        self._store = store
        self._process = str(uuid4())
        # The open streams of each game and viewer.
        self._watchers: Counter[tuple[str, int]] = Counter()
        self._recount = Signal()

    async def run(self) -> None:
        await forever(self._store_counts, _RECOUNT_SECONDS, self._recount)

    def audience(self, log: OpenGame, visitor: Visitor, seat: SeatChoice) -> Audience:
        require_visible(log, visitor)
        if as_seen_by(log, visitor) is not log and not log.live.table.over:
            raise Forbidden(
                "You have joined or left the game, so its delay has changed for you. Connect again."
            )
        return audience_for(log, visitor, seat)

    def membership(self, log: OpenGame) -> object:
        return log.table.seats

    def revised(self, log: OpenGame) -> object:
        return log.history.undos, log.table.status, log.table.seats

    def entry(self, log: OpenGame, version: int, audience: Audience, states: bool) -> EntryView:
        return self._queries.entry(log, version, audience, states)

    def now(self, log: OpenGame, audience: Audience) -> Game:
        return self._queries.now(log, audience)

    @contextmanager
    def following(self, log: OpenGame, visitor: Visitor) -> Iterator[None]:
        """Counts the visitor as one watcher, unless they play. Visitors with no token count once for each address."""
        if log.table.seats_of(visitor.player_at(log.id)):
            yield
            return
        who = visitor.caller.player.id if visitor.caller else visitor.address
        # Hashed under the game's key, so that neither a player's id nor an address is stored.
        viewer = int.from_bytes(hmac.digest(log.metadata.key, f"watcher/{who}".encode(), "sha256")[:7])
        self._add((log.id, viewer), 1)
        try:
            yield
        finally:
            self._add((log.id, viewer), -1)

    def _add(self, watcher: tuple[str, int], change: int) -> None:
        self._watchers[watcher] += change
        self._recount.fire()

    async def _store_counts(self) -> None:
        self._watchers = +self._watchers
        viewers: dict[str, list[int]] = {}
        for game, viewer in self._watchers:
            viewers.setdefault(game, []).append(viewer)
        await self._store.count_watchers(self._process, viewers, now())
        # When a crowd arrives, this limits the writes to a few a second.
        await asyncio.sleep(_LEAST_PAUSE_SECONDS)

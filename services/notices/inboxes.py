"""What waits for each player who has a stream open. One query a second covers all of a process's players."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from time import monotonic
from typing import Final, Protocol

from domain.evolving import frozen
from domain.ruleset import Rulesets
from projections.lobby import LobbyRow
from services.log.bus import Bus
from services.notices.endings import Endings
from services.sharing.queue import FairQueue
from services.streaming.connections import POLL_SECONDS
from services.tasks import Signal, forever
from services.times import now

# Rows are read in pages, since decoding thousands at once would hold up the event loop.
_PAGE: Final = 200


@frozen
class News:
    """A game that may have a notice for these players."""

    game: str
    version: int
    players: Sequence[str]


class NewsStore(Protocol):
    async def news(self, players: Collection[str], ended_since: datetime) -> list[News]: ...
    async def rows(self, games: Collection[str]) -> dict[str, LobbyRow]: ...


class Inbox:
    """The games that concern one player. All of that player's streams share it."""

    def __init__(self) -> None:
        self.changed = Signal()
        self.revision = 0
        # When the last query for this player was sent.
        self.asked_at = now()
        self.games: dict[str, LobbyRow] = {}
        # The position of each open stream, and of those that still await their first query.
        self.streams: set[Endings] = set()
        self.new: set[Endings] = set()

    def is_ready_for(self, stream: Endings) -> bool:
        """Whether a query has been answered for this stream since it subscribed."""
        return stream not in self.new

    def rows(self) -> list[LobbyRow]:
        """Ended games in the order of their endings, and then running ones, oldest first."""
        return sorted(
            self.games.values(), key=lambda row: (not row.ended_at, row.ended_at or row.summary.created_at)
        )

    def update(self, rows: Mapping[str, LobbyRow], asked_at: datetime, answered: set[Endings]) -> None:
        # An ending stays until every stream has moved past it, since a slow one may not have read it yet.
        oldest = min((stream.since for stream in self.streams), default=asked_at)
        ended = {id: row for id, row in self.games.items() if row.ended_at and row.ended_at >= oldest}
        games = {**ended, **rows}
        changed = games.keys() != self.games.keys() or any(games[id] is not self.games[id] for id in games)
        self.games, self.asked_at = games, asked_at
        self.new -= answered
        self.revision += changed
        if changed or answered:
            self.changed.fire()


class Inboxes:
    def __init__(self, store: NewsStore, bus: Bus, rulesets: Rulesets) -> None:
        self._store = store
        self._bus = bus
        self._rulesets = rulesets
        self._inboxes: dict[str, Inbox] = {}
        # Players with a new stream, or about whom Redis has just sent a message.
        self._to_refresh: set[str] = set()
        self._wake = Signal()
        self._polled = monotonic()
        # How far back the shared query looks for endings.
        self._endings = Endings(None)
        # After a restart every client resumes at once, and they must not take the whole pool.
        self._resuming = FairQueue(slots=2, owner_slots=1)

    @property
    def horizon(self) -> datetime:
        """Every game that ended before this has been committed. The shared query covers those that end later."""
        return self._endings.since

    async def run(self) -> None:
        await forever(self._refresh, POLL_SECONDS, self._wake)

    @contextmanager
    def subscribe(self, player: str, stream: Endings) -> Iterator[Inbox]:
        if (inbox := self._inboxes.get(player)) is None:
            inbox = self._inboxes[player] = Inbox()
            self._bus.listen(f"player:{player}", lambda _: self._refresh_soon(player))
        inbox.streams.add(stream)
        inbox.new.add(stream)
        self._refresh_soon(player)
        try:
            yield inbox
        finally:
            inbox.streams.discard(stream)
            inbox.new.discard(stream)
            if not inbox.streams:
                del self._inboxes[player]
                self._bus.ignore(f"player:{player}")

    async def add_older_endings(self, player: str, inbox: Inbox, since: datetime) -> list[LobbyRow]:
        """For a stream that resumes from before what the shared query covers. It costs queries of its own, once.

        Gives the running games, in which a start or a timeout may have been missed.
        """
        if since >= self._endings.since:
            return []
        async with self._resuming.slot():
            rows = await self._rows([news.game for news in await self._store.news([player], since)])
        inbox.games |= {game: row for game, row in rows.items() if row.ended_at}
        inbox.revision += 1
        return [row for row in rows.values() if not row.ended_at and row.summary.ruleset in self._rulesets]

    async def _rows(self, games: Sequence[str]) -> dict[str, LobbyRow]:
        rows: dict[str, LobbyRow] = {}
        for start in range(0, len(games), _PAGE):
            rows |= await self._store.rows(games[start : start + _PAGE])
        return rows

    def _refresh_soon(self, player: str) -> None:
        self._to_refresh.add(player)
        self._wake.fire()

    async def _refresh(self) -> None:
        asked_at, everyone = now(), monotonic() - self._polled >= POLL_SECONDS
        players, self._to_refresh = list(self._inboxes) if everyone else self._to_refresh, set()
        inboxes = {player: self._inboxes[player] for player in players if player in self._inboxes}
        await self._fill(inboxes, self._endings.since)
        if everyone:
            self._polled = monotonic()
            self._endings.advance(asked_at)

    async def _fill(self, inboxes: Mapping[str, Inbox], since: datetime) -> None:
        if not inboxes:
            return
        asked_at = now()
        answered = {player: set(inbox.new) for player, inbox in inboxes.items()}
        wanted: dict[str, list[str]] = {player: [] for player in inboxes}
        rows: dict[str, LobbyRow] = {}
        for news in await self._store.news(inboxes, since):
            for player in wanted.keys() & news.players:
                wanted[player].append(news.game)
                known = inboxes[player].games.get(news.game)
                if known and known.summary.version == news.version:
                    rows[news.game] = known
        if missing := {game for games in wanted.values() for game in games} - rows.keys():
            rows |= await self._rows(list(missing))
        # Nobody can move in a game whose ruleset is not installed, so send no notices about it.
        rows = {id: row for id, row in rows.items() if row.summary.ruleset in self._rulesets}
        for player, inbox in inboxes.items():
            inbox.update(
                {game: rows[game] for game in wanted[player] if game in rows}, asked_at, answered[player]
            )

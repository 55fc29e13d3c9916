"""The public feed: every public game as it is created, started and finished, behind one cursor."""

from collections.abc import Iterable, Iterator, Mapping
from time import monotonic
from typing import Annotated, Final, Literal, Protocol

from domain.evolving import frozen
from domain.shapes import Between, Matching
from projections.game import LobbyGame
from projections.lobby import LobbyRow
from services.games.repository import OpenGame
from services.log.bus import Bus
from services.players.masking import Masking
from services.players.visitor import Visitor
from services.sharing.encoded import Encoded, with_items
from services.sharing.queue import FairQueue
from services.sharing.slices import Slices
from services.streaming.connections import POLL_SECONDS, Connections
from services.tasks import Signal, forever, wait
from turnbook.codec import encode

FeedEvent = Literal["created", "started", "finished"]
FeedCursor = Annotated[str, Matching("[0-9]{1,18}|now", "the `next` of an earlier page, or now")]
FeedLimit = Annotated[int, Between(1, 200)]
_CHANNEL: Final = "feed"


@frozen
class FeedItem:
    type: FeedEvent
    """An abandoned game is `finished` too, and its `status` says so."""
    game: LobbyGame
    """As it was at that moment."""


@frozen
class FeedPage:
    items: tuple[FeedItem, ...]
    next: str
    """Pass it as `cursor`, now or at any later time. An empty page means that you have caught up."""


@frozen
class StoredItem:
    type: FeedEvent
    row: LobbyRow


class FeedStore(Protocol):
    async def add(self, game: str, items: Mapping[FeedEvent, LobbyRow]) -> None:
        """Adds those that the feed lacks, in the order given."""

    async def after(self, position: int, limit: int) -> tuple[Iterable[StoredItem], int]:
        """The next items and the last one's position. It passes over games that are hidden or have no ruleset."""

    async def end(self) -> int: ...


class Feed:
    def __init__(
        self, store: FeedStore, bus: Bus, masking: Masking, connections: Connections, slices: Slices
    ) -> None:
        self._store = store
        self._bus = bus
        self._masking = masking
        self._connections = connections
        self._slices = slices
        self._end = 0
        self._readers = 0
        self._heard, self._grown = Signal(), Signal()
        # One item wakes every waiting reader, and they must not take the whole pool.
        self._reading = FairQueue(slots=3, owner_slots=2)

    async def run(self) -> None:
        self._bus.listen(_CHANNEL, lambda _: self._heard.fire())
        await forever(self._look_at_end, POLL_SECONDS, self._heard)

    async def publish(self, game: OpenGame) -> None:
        """Adds what the feed lacks of a game. It is idempotent."""
        if game.table.settings.visibility != "public" or game.metadata.sealed:
            return
        if due := {event: version for event, version in _milestones(game) if event not in game.in_feed}:
            rows = {event: game.row_at(game.history.step(version)) for event, version in due.items()}
            await self._store.add(game.id, rows)
            game.in_feed = (*game.in_feed, *due)
            self._bus.publish(_CHANNEL, 1)

    async def position(self, cursor: str | None) -> int:
        return await self._store.end() if cursor == "now" else int(cursor or 0)

    async def await_page(self, position: int, limit: int, visitor: Visitor, seconds: int) -> Encoded:
        """Like `page`, once the feed has grown past that position or the time is up. It counts as a stream."""
        until = monotonic() + seconds
        self._readers += 1
        self._heard.fire()
        try:
            with self._connections.open(visitor, self._grown) as stream:
                while self._end <= position and not stream.ended and monotonic() < until:
                    await wait(self._grown.next, until - monotonic())
                stream.require_token()
                async with self._reading.slot():
                    return await self.page(position, limit)
        finally:
            self._readers -= 1

    async def page(self, position: int, limit: int) -> Encoded:
        """A `FeedPage`."""
        items, last = await self._store.after(position, limit)
        shell = encode(FeedPage((), str(last)))
        return await with_items(self._slices.job(), shell, "items", map(self._encoded, items))

    def _encoded(self, item: StoredItem) -> bytes:
        game = self._masking.erase_among(item.row.people, item.row.summary)
        return self._masking.encode(FeedItem(item.type, LobbyGame(game)))

    async def _look_at_end(self) -> None:
        """One query for all of a process's waiting readers."""
        if self._readers and (end := await self._store.end()) != self._end:
            self._end = end
            self._grown.fire()


def _milestones(game: OpenGame) -> Iterator[tuple[FeedEvent, int]]:
    yield "created", 1
    if started := game.table.started:
        yield "started", started.version
    if game.table.over:
        yield "finished", game.history.version

"""Writing, reading and deleting lines of a game's chat."""

from time import monotonic
from typing import Annotated, Final

from domain.evolving import frozen
from domain.shapes import PLAIN_TEXT, VISIBLE, Between
from services.errors import NotFound
from services.games.access import require_actor, require_visible, visit
from services.games.repository import GameRepository, OpenGame
from services.limits import Limits
from services.players.masking import Masking
from services.players.rate_limits import RateLimits
from services.players.visitor import Visitor, idempotency_key
from services.sharing.queue import FairQueue
from services.streaming.log_stream import LogStreams
from services.talk.following import ChatFollower, SharedChanges
from services.talk.lines import ChatLine, ChatStore, room_of, rooms_of
from services.times import now
from turnbook.errors import TooLarge

_LONGEST_LINE: Final = 500


@frozen
class ChatRequest:
    text: Annotated[str, Between(1, _LONGEST_LINE), PLAIN_TEXT, VISIBLE]


@frozen
class ChatPage:
    items: tuple[ChatLine, ...]
    next: int | None
    """Pass it as `after` for the next page. Null on the last."""


class Chat:
    def __init__(
        self,
        store: ChatStore,
        games: GameRepository,
        streams: LogStreams[OpenGame],
        masking: Masking,
        rate_limits: RateLimits,
        limits: Limits,
    ) -> None:
        self._store = store
        self._games = games
        self._streams = streams
        self._masking = masking
        self._rate_limits = rate_limits
        self._limits = limits
        self._changes = SharedChanges(store)
        # One line wakes every waiting reader, and they must not take the whole pool.
        self._reading = FairQueue(slots=3, owner_slots=2)

    async def say(self, id: str, visitor: Visitor, request: ChatRequest, key: str | None) -> ChatLine:
        game, caller = await visit(self._games, id, visitor), visitor.caller
        player, table = require_actor(game, visitor), game.table
        assert caller is not None
        await self._rate_limits.chat(player)
        labels = (game.history.labels(table)[seat.seat] for seat in table.seats if seat.player == player)
        name = next(labels, caller.player.name)
        line = ChatLine(0, room_of(table, player), player, name, request.text, now(), table.version)
        scoped, most = (
            idempotency_key(caller, f"{id}/chat", key, request.text.encode()),
            self._limits.max_chat_lines,
        )
        if (stored := await self._store.add(id, line, scoped, most)) is None:
            raise TooLarge(f"This room has {most} lines, which is the limit.")
        await self._games.metadata_changed(game)
        return stored

    async def delete(self, id: str, visitor: Visitor, line: int) -> None:
        game = await visit(self._games, id, visitor)
        if (deleted := await self._store.is_deleted(id, line, require_actor(game, visitor))) is None:
            raise NotFound("You have written no such line in this game.")
        if not deleted:
            await self._store.delete(id, line)
            await self._games.metadata_changed(game)

    async def read(self, game: OpenGame, visitor: Visitor, after: int, limit: int) -> ChatPage:
        player, reader = visitor.player_at(game.id), visitor.caller.player.id if visitor.caller else None
        lines = await self._store.after(game.id, rooms_of(game.table, player), after, 0, limit)
        shown = tuple(each.line for each in lines.for_reader(game.table, player, reader))
        following = lines.stored[-1].line.id if len(lines.stored) == limit else None
        return self._masking.erase(game.history, ChatPage(shown, following))

    async def await_lines(
        self, game: OpenGame, visitor: Visitor, after: int, limit: int, seconds: int
    ) -> ChatPage:
        """Like `read`, but waits for a line if there is none yet."""
        until, seen = monotonic() + seconds, 0

        def has_changed() -> bool:
            return game.metadata.chat != seen

        while True:
            seen = game.metadata.chat
            async with self._reading.slot():
                page = await self.read(game, visitor, after, limit)
            if page.items or page.next:
                return page
            await self._streams.wait_until(game, visitor, has_changed, until - monotonic())
            require_visible(game, visitor)
            if not has_changed():
                return page

    def follower(self, game: OpenGame, visitor: Visitor, resumed: int | str | None) -> ChatFollower:
        """The chat's part of a stream that resumes after that version, or starts now."""
        since = None if resumed in (None, "end") else int(resumed or 0)
        return ChatFollower(self._store, self._changes, self._masking, game, visitor, since)

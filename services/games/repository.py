"""Games on the shared log repository: their lobby row, their follow-up work, and their metadata."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any, Protocol

from domain.evolving import evolve, frozen
from domain.ruleset import Outcome
from domain.table.entry import Action, Entry
from domain.table.table import Table
from projections.game import GameSummary
from projections.history import GameHistory, GameStep, Step
from projections.lobby import LobbyRow, lobby_row
from services.games.plug_in_rows import checked_row
from services.log.open_log import OpenLog
from services.log.outbox import Work
from services.log.repository import LogParts, LogRepository
from services.log.store import Append, IdempotencyKey, LogMetadata, LogStore, StoredEntry
from services.sharing.queue import FairQueue
from services.times import now
from turnbook.log.chain import link
from turnbook.log.kinds import GAME
from turnbook.registry import is_plug_in


class OpenGame(OpenLog[Table, Entry]):
    history: GameHistory
    # The summary in the last lobby row that this process wrote. The command's answer needs the same one.
    summary: GameSummary | None = None
    # What this process knows to be in the public feed already.
    in_feed: tuple[str, ...] = ()
    # The copy for those who are not members, if the game has a spectator delay.
    delayed: "OpenGame | None" = None
    # The last win chances that were asked for, with their version.
    chances: tuple[int, tuple[int, ...]] | None = None

    @property
    def live(self) -> "OpenGame":
        return self

    @cached_property
    def orders_checked(self) -> dict[int, tuple[object, int]]:
        """For each seat, its standing order and the last version up to which that is known to stand."""
        return {}

    @property
    def table(self) -> Table:
        return self.history.table

    def row_at(self, step: GameStep) -> LobbyRow:
        row = checked_row if is_plug_in(step.state.ruleset) else lobby_row
        return row(step, self.commitment, self.metadata.sealed, self.history.people())


@frozen
class OrderChange:
    seat: int
    order: object | None
    """None withdraws the seat's order."""
    player: str
    key: IdempotencyKey | None


class GameStore(LogStore, Protocol):
    async def ids(self, after: str | None, limit: int) -> list[str]: ...
    async def set_pace(self, game: str, pace_ms: int, owner: str, work: Work) -> None: ...

    async def unfinished_of(self, player: str) -> list[str]:
        """The games that are waiting or being played, and that the player is a member of."""

    async def unfinished_hosted_by(self, player: str, rulesets: Collection[str]) -> int:
        """Counts only those of these rulesets, since nobody can end one whose ruleset is not installed."""

    async def inviting(self, host: str, player: str) -> list[str]:
        """The host's waiting games in which the player has a seat, or one kept."""

    async def name_rematch(self, game: str, rematch: str, instead_of: str | None) -> None:
        """Does nothing unless the game's rematch is still `instead_of`."""

    async def set_watch_key(self, game: str, watch_key: str) -> None: ...

    async def unseal(self, row: LobbyRow, work: Sequence[Work]) -> None:
        """Lifts the seal, replaces the lobby row and marks the work, all at once. Does nothing to an open game."""

    async def outcome(self, game: str, version: int) -> Outcome | None:
        """The result, if the game was finished at that version. It needs no ruleset."""

    async def set_order(self, game: str, change: OrderChange, owner: str, work: Work) -> bytes | None:
        """If the change's key was used before, changes nothing and gives the digest of that request."""

    async def order_request(self, game: str, key: bytes) -> bytes | None:
        """The digest of the standing-order request that used this key, if any."""

    async def keep_orders(self, game: str, revision: int, orders: Mapping[str, Any]) -> None:
        """Replaces the stored orders, unless the game has changed since that revision."""


class GameRepository(LogRepository[OpenGame, Table, Entry, GameStore]):
    kind = GAME

    def __init__(
        self, store: GameStore, parts: LogParts, count_entry: Callable[[str, str], None], idle: timedelta
    ) -> None:
        """`count_entry` is called with the ruleset and the `by` of each entry added to an existing game."""
        super().__init__(store, parts)
        self._count_entry = count_entry
        # A copy holds a connection and writes a whole log, which delays everyone else's commits.
        self._copying = FairQueue(slots=2, owner_slots=1)
        # How long a waiting table stays on the public lists after its last entry.
        self.idle = idle

    async def play(
        self,
        game: OpenGame,
        act: Callable[[Table], Action],
        key: IdempotencyKey | None = None,
        if_orders: Mapping[str, Any] | None = None,
    ) -> int:
        """Decides the action and appends the resulting entry. `act` is called again after a lost race."""
        return await self.append(game.live, lambda table: GAME.play(table, act(table)), key, if_orders)

    async def create_copy(
        self,
        id: str,
        metadata: LogMetadata,
        stored: Sequence[StoredEntry],
        source: GameHistory,
        founding: Entry,
        key: IdempotencyKey | None,
    ) -> OpenGame:
        """Stores a copy of another game's entries (`stored`), hashed under a new key, and then the founding entry."""
        async with self._copying.slot():
            game, copied = self._empty(id, metadata), []
            job = self._parts.slices.job()
            for version, body in enumerate((entry.body for entry in stored), start=1):
                digest = link(metadata.key, game.history.hash(version - 1), body)
                copied.append(StoredEntry(version, body, digest))
                self._extend(game, Step(source.entry(version), digest, source.at(version)), copied[-1])
                await job.pause()
            return await self._create(game, copied, GAME.advance(game.table, founding), key)

    async def set_pace(self, game: OpenGame, pace_ms: int) -> None:
        table = game.table
        await self.store.set_pace(game.id, pace_ms, table.setup.host, Work("bots", now(), only_bots(table)))
        self._parts.outbox.wake()
        await self.catch_up(game)

    async def unseal(self, game: OpenGame) -> None:
        """Opens a sealed game that has ended, to those who could see it otherwise, to the feed and to the ratings."""
        if game.metadata.sealed:
            work = [Work("notices", now()), *([Work("ratings", now())] if _is_rated(game.table) else [])]
            await self.store.unseal(evolve(game.row_at(game.history.last), sealed=False), work)
            self._parts.outbox.wake()
            await self.metadata_changed(game)

    async def order_was_sent(self, game: OpenGame, key: IdempotencyKey | None) -> bool:
        """Whether a standing-order request with this idempotency key was handled before."""
        if key is None or (earlier := await self.store.order_request(game.id, key.key)) is None:
            return False
        key.require_same(earlier)
        return True

    async def set_order(self, game: OpenGame, change: OrderChange) -> None:
        earlier = await self.store.set_order(game.id, change, game.table.setup.host, Work("clocks", now()))
        if change.key and earlier:
            change.key.require_same(earlier)
        self._parts.outbox.wake()
        await self.catch_up(game)

    def _empty(self, id: str, metadata: LogMetadata) -> OpenGame:
        return OpenGame(id, metadata, GameHistory(on_content=self._parts.cache.note_value))

    def _follow_on(self, log: OpenGame, last: GameStep) -> tuple[LobbyRow, list[Work], str]:
        # The store adds what depends on metadata that our copy may lack: the bots' pace, and standing orders.
        table, time, row = last.state, last.entry.time, log.row_at(last)
        work = []
        if any(table.seats[seat].bot for seat in table.waiting_on):
            work.append(Work("bots", time, only_bots(table)))
        if deadlines := [wait.deadline for wait in row.waits if wait.deadline]:
            work.append(Work("clocks", min(deadlines)))
        if _is_rated(table) and not row.sealed:
            work.append(Work("ratings", time))
        if table.over and table.campaigns_named():
            work.append(Work("campaign_results", time))
        if table.over and table.setup.tournament:
            work.append(Work("tournament_results", time))
        if table.status == "waiting" and row.public:
            work.append(Work("idle_tables", time + self.idle, background=True))
        # The store also marks this for every entry, in a game whose members have a webhook.
        if not log.history.version or table.status != log.table.status or table.setup is not log.table.setup:
            work.append(Work("notices", time))
        return row, work, table.setup.host

    def _appended(self, log: OpenGame, append: Append[LobbyRow], steps: Sequence[GameStep]) -> None:
        row, parts = append.row, self._parts
        log.summary = row.summary
        parts.bus.publish(f"game:{log.id}", row.summary.version)
        for_all = row.has_question or row.summary.status != "playing" or row.news_at == row.summary.updated_at
        for player in row.members if for_all else row.waited:
            parts.bus.publish(f"player:{player}", row.summary.version)
        for work in append.work:
            if work.topic not in ("clocks", "idle_tables", "notices"):
                parts.outbox.wake(log.metadata.pace_ms / 1000 if work.topic == "bots" else 0)
        if log.metadata.orders:
            parts.outbox.wake()
        for step in steps if append.previous else ():
            self._count_entry(step.state.ruleset.id, step.entry.by)


def _is_rated(table: Table) -> bool:
    return table.status == "finished" and table.settings.rated


def only_bots(table: Table) -> bool:
    return not any(seat.human for seat in table.seats)

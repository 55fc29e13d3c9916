"""Reading a game: now, at an earlier version, or one entry."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, Protocol

from domain.evolving import frozen
from domain.table.entry import Action
from domain.table.table import Status, Table
from projections.audience import Audience
from projections.entries import EntryView, entry_view
from projections.game import Deadline, Game, Keys, Live, game_view
from projections.history import require_version
from projections.lobby import Wait, waits_of
from services.games import orders
from services.games.access import confined_keys
from services.games.receipts import Receipts
from services.games.repository import OpenGame
from services.players.masking import Masking


@frozen
class EntryPage:
    items: tuple[EntryView, ...]
    next: int | None
    """Pass it as `after` for the next page. Null on the last."""


@frozen
class PlayedBriefly:
    """The answer to a command with `Prefer: return=minimal`."""

    version: int
    """The version of the command's entry."""
    hash: str
    """The hash of that entry."""
    status: Status
    """This and the fields below are of the game now. After a retry, that may be later than the entry."""
    waiting_on: tuple[int, ...]
    seat: int | None
    """As `you.seat`: the first of your seats that is waited for, or else your first."""
    prompt: str | None
    """As `you.prompt`."""


@frozen
class Played:
    entry: EntryView
    game: Game
    """The game now. After a retry, that may be later than the entry."""


# Takes the open turns and the game's `turn_seconds`. Returns their deadlines, extended by the service's downtime.
Deadlines = Callable[[Iterable[Wait], int | None], tuple[Deadline, ...]]


class Clocks(Protocol):
    def deadlines(self, waits: Iterable[Wait], turn_seconds: int | None, /) -> tuple[Deadline, ...]: ...
    def with_downtime(self, table: Table, action: Action) -> Action: ...
    def seconds_down_since(self, time: datetime, /) -> int: ...


class GameQueries:
    def __init__(self, clocks: Clocks, masking: Masking, receipts: Receipts) -> None:
        self._receipts = receipts
        self.clocks = clocks
        self.deadlines = clocks.deadlines
        self._masking = masking

    def now(self, game: OpenGame, audience: Audience) -> Game:
        table, metadata = game.table, game.metadata
        seat = audience.seat_at(table, table)
        order: Any = None if seat is None else orders.standing(game).get(str(seat), {}).get("order")
        live = Live(
            self.deadlines(waits_of(table), table.settings.turn_seconds),
            metadata.watchers,
            metadata.pace_ms,
            order,
            metadata.rematch if audience.player or table.settings.visibility == "public" else None,
            metadata.sealed,
            self._receipts.last(game) if table.over else None,
        )
        view = game_view(
            game.history.last, table, audience, game.commitment, _keys(game, audience), live, game.summary
        )
        return self._masking.erase(game.history, view)

    def at(self, game: OpenGame, version: int, audience: Audience) -> Game:
        require_version("game", game.history.version, version)
        view = game_view(
            game.history.step(version), game.table, audience, game.commitment, _keys(game, audience)
        )
        return self._masking.erase(game.history, view)

    def entry(self, game: OpenGame, version: int, audience: Audience, states: bool = False) -> EntryView:
        view = entry_view(game.history, version, audience, states, self._masking.of(game.history))
        return self._masking.erase(game.history, view)

    def played_briefly(self, game: OpenGame, version: int, audience: Audience) -> PlayedBriefly:
        table = game.table
        seat = audience.seat_at(table, table)
        prompt = None if seat is None else table.prompt(seat)
        return PlayedBriefly(
            version, game.history.hash(version), table.status, table.waiting_on, seat, prompt
        )

    def played(self, game: OpenGame, version: int, audience: Audience) -> Played:
        return Played(self.entry(game, version, audience), self.now(game, audience))


def _keys(game: OpenGame, audience: Audience) -> Keys:
    keys = game.metadata.keys
    return confined_keys(game.id, game.table.settings.tags, keys) if audience.confined else keys

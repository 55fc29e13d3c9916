"""A game with no server, in the domain's own types. `turnbook.engine.Game` is the same in JSON."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Final, cast
from uuid import UUID

from domain.ruleset import AnyRuleset, Command
from domain.table import log
from domain.table.entry import Action, Entry
from domain.table.founding import Create, GameCreated, chance_seed_of, require_seat_count
from domain.table.table import TABLE_VERSION, Seat, Settings, Table, UndoMode
from projections.history import GameStep, Step
from turnbook.codec import dump
from turnbook.log.chain import seal
from turnbook.log.kinds import GAME
from turnbook.records.formats import Record, game_record

# Games without a server use no real clock, so that the same seed and moves always give the same record.
START: Final = datetime(2000, 1, 1, tzinfo=UTC)


class Position:
    """One version of a game's log. Playing gives a new position, and leaves this one as it was."""

    __slots__ = ("_written", "before", "entry", "key", "table")

    def __init__(
        self,
        entry: Entry,
        table: Table,
        before: "Position | None",
        key: bytes,
        written: Mapping[str, Any] | None = None,
    ) -> None:
        """`written` is the entry's JSON in a record, hash included. If it is None, it is computed when first needed."""
        self.entry = entry
        self.table = table
        self.before = before
        self.key = key
        self._written = written

    def __deepcopy__(self, _: object) -> "Position":
        # It is immutable, and a real copy would recurse once for each move.
        return self

    @staticmethod
    def create(ruleset: AnyRuleset, created: GameCreated, time: datetime = START) -> "Position":
        first = log.create(ruleset, Action(time, None, "player", Create()), created)
        key = hmac.digest(bytes.fromhex(created.chance_seed or ""), b"chain", "sha256")
        return _linked(None, GAME.begin(ruleset, first), key)

    @staticmethod
    def seeded(
        ruleset: AnyRuleset, options: Any, bots: Sequence[str | None], seed: str, undo: UndoMode = "off"
    ) -> "Position":
        """Deals as a server would for that seed. `bots` has a built-in bot or None for each seat."""
        require_seat_count(ruleset, len(bots))
        seats = tuple(
            Seat(seat, f"Seat {seat}", "#808080", None if bot else _id(f"player/{seat}"), bot, None)
            for seat, bot in enumerate(bots)
        )
        created = GameCreated(
            game=_id(f"game/{seed}"),
            ruleset=ruleset.id,
            rules_version=ruleset.version,
            options=ruleset.settle(options, len(seats), ruleset.version),
            settings=Settings("unlisted", undo, False, None, ()),
            host=_id("host"),
            seats=seats,
            seed=seed,
            chance_seed=chance_seed_of(seed),
            table_version=TABLE_VERSION,
        )
        return Position.create(ruleset, created)

    def after(self, action: Action) -> "Position":
        """The position after the action and its follow-ups. Raises `Refusal`."""
        return _linked(self, GAME.play(self.table, action), self.key)

    def play(self, seat: int, command: Command) -> "Position":
        """Plays for whoever holds the seat, person or bot."""
        by_bot = 0 <= seat < len(self.table.seats) and self.table.seats[seat].bot is not None
        return self.after(Action(self.entry.time, seat, "bot" if by_bot else "player", command))

    def line(self) -> list["Position"]:
        """Every position from the first to this one, undone ones included."""
        line = [self]
        while (before := line[-1].before) is not None:
            line.append(before)
        return line[::-1]

    def step(self) -> GameStep:
        """This position's entry, hash and table."""
        return Step(self.entry, self.written()["hash"], self.table)

    def written(self) -> Mapping[str, Any]:
        """The entry's JSON, with its hash. Hashing is put off until now, since a search never needs it."""
        pending, position = list[Position](), cast("Position | None", self)
        while position is not None and position._written is None:
            pending.append(position)
            position = position.before
        previous = position.written()["hash"] if pending and position else ""
        for each in reversed(pending):
            raw = dump(each.entry)
            previous = seal(self.key, previous, raw)[1]
            each._written = {**raw, "hash": previous}
        assert self._written is not None
        return self._written

    def record(self) -> Record:
        entries = [each.written() for each in self.line()]
        return game_record(self.table.setup.game, self.key, entries, self.table.outcome())


def _linked(position: Position | None, steps: Iterable[tuple[Entry, Table]], key: bytes) -> Position:
    for entry, table in steps:
        position = Position(entry, table, position, key)
    assert position is not None
    return position


def _id(name: str) -> str:
    return str(UUID(bytes=sha256(name.encode()).digest()[:16], version=4))

"""A table with no server, whose clock a test can move."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from attrs import evolve

from domain.ruleset import Command
from domain.shapes import Part
from domain.table.bots import situation
from domain.table.entry import Action
from domain.table.founding import GameCreated, chance_seed_of
from domain.table.table import TABLE_VERSION, Seat, Settings
from projections.history import GameHistory, Step
from tests.support.rulesets import RULESETS
from turnbook.codec import load
from turnbook.log.position import Position

COMMAND = Annotated[Any, Part("commands")]
NAMES = ("Ana", "Ben", "Cho", "Dev", "Eli", "Fay")
START = datetime(2030, 1, 1, tzinfo=UTC)


def player_id(number):
    return f"00000000-0000-4000-8000-{number:012d}"


class Offline:
    def __init__(
        self,
        ruleset,
        seats,
        options=None,
        *,
        seed="seed",
        undo="consent",
        turn_seconds=None,
        table_version=TABLE_VERSION,
        **settings,
    ):
        self.ruleset = RULESETS[ruleset] if isinstance(ruleset, str) else ruleset
        created = GameCreated(
            game=player_id(999),
            ruleset=self.ruleset.id,
            rules_version=self.ruleset.version,
            options=self.ruleset.settle(
                load(options or {}, self.ruleset.shapes.options), seats, self.ruleset.version
            ),
            settings=evolve(Settings("public", undo, False, turn_seconds, ()), **settings),
            host=player_id(0),
            seats=tuple(Seat(n, NAMES[n], "#000000", player_id(n), None, None) for n in range(seats)),
            seed=None if settings.get("rated") else seed,
            chance_seed=chance_seed_of(seed),
            table_version=table_version,
        )
        self.begin(created)
        self.content = self.ruleset.content(self.table.state)

    def begin(self, created):
        """Starts the log afresh from this founding event."""
        self.now, self.position, self.entries, self.tables = START, None, [], []
        self._move_to(Position.create(self.ruleset, created, self.now))

    @property
    def table(self):
        return self.tables[-1]

    def history(self):
        return GameHistory(
            Step(entry, "", table) for entry, table in zip(self.entries, self.tables, strict=True)
        )

    def _move_to(self, position):
        """Gives the first of the new entries. Any others are its follow-ups."""
        added, earlier = [], position
        while earlier is not self.position:
            added, earlier = [earlier, *added], earlier.before
        self.position = position
        self.entries += [each.entry for each in added]
        self.tables += [each.table for each in added]
        return added[0].entry

    def play(self, seat, command, by="player", after=1, downtime_ms=None):
        """`command` is a typed command or its JSON; `after` is seconds since the last entry."""
        if not isinstance(command, Command):
            command = load(command, COMMAND, self.ruleset)
        time = self.now + timedelta(seconds=after)
        deadline = self.table.deadline(seat) if by == "clock" else None
        entry = self._move_to(
            self.position.after(Action(time, seat, by, command, deadline=deadline, downtime_ms=downtime_ms))
        )
        self.now = time
        return entry

    def advice(self, seat, bot=None):
        return self.ruleset.bots[bot or self.ruleset.stand_in].think(
            situation(self.table, seat, self.content)
        )

    def finish(self, bot=None):
        while self.table.waiting_on:
            seat = self.table.waiting_on[0]
            self.play(seat, self.advice(seat, bot).command)
        return self

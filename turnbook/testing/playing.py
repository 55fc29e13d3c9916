"""One game that is played to be checked, and the failure that says where in it a fault showed."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, Final, NoReturn

from domain.chance import Chance
from domain.ruleset import Advice, AnyRuleset, Command, Refusal
from domain.table.bots import situation
from domain.table.founding import chance_seed_of
from domain.table.table import Table
from turnbook.codec import dump, load
from turnbook.log.position import Position
from turnbook.registry import described
from turnbook.testing.values import fault_in_value

CHANGED_STATE: Final = (
    "A method changed the state that it was given. Make a new one with `evolve`, and use tuples."
)
# Writing a large state out is slow, so it is compared before and after a move only this far into a game.
_COMPARED_UP_TO: Final = 40


class CheckFailed(AssertionError):
    """A ruleset has a fault. The message says what to mend, and how to reach the position."""


class Trial:
    """The first game is played with `plain_move` alone. The others mix random moves with the stand-in's."""

    def __init__(
        self, ruleset: AnyRuleset, seats: int, options: Mapping[str, Any], number: int, most_moves: int
    ) -> None:
        self.ruleset, self.seats, self.options, self.number = ruleset, seats, options, number
        self.seed = f"check/{number}"
        self.chance = Chance(sha256(f"{self.seed}/{seats}".encode()).digest())
        self.line: list[Position] = []
        self._most_moves = most_moves

    def play(self, check_step: Callable[["Trial", Position], None]) -> None:
        with self.running("Setting up the game"):
            options = load(dict(self.options), self.ruleset.shapes.options, self.ruleset, "/options")
            self.check_value(options, self.ruleset.shapes.options, "A default of the options")
            version = self.ruleset.version
            blank = self.ruleset.blank(self.ruleset.settle(options, self.seats, version), self.seats, version)
            self._check_events("setup", self.ruleset.setup(blank, self._chance_at(None)), blank)
            position = Position.seeded(self.ruleset, options, [None] * self.seats, self.seed)
            self.content = self.ruleset.content(position.table.state)
        while True:
            self.line.append(position)
            with self.running("Checking the position"):
                check_step(self, position)
                if position.table.over:
                    return
                if len(self.line) > self._most_moves:
                    self._never_ends()
                seat = self.chance.pick("seat", position.table.waiting_on)
                source, command = self._choose(position, seat)
            with self.running(f"Seat {seat}'s move {shown(command)}, from `{source}`,"):
                state, chance = position.table.state, self._chance_at(position.table)
                before = repr(state) if len(self.line) <= _COMPARED_UP_TO else None
                self._check_events("decide", self.ruleset.decide(state, seat, command, chance), state)
                if before is not None and repr(state) != before:
                    self.fail(CHANGED_STATE)
                position = position.play(seat, command)

    def ask(self, bot: str, table: Table, seat: int) -> Command:
        with self.running(f"The bot {bot!r}"):
            advice: object = self.ruleset.bots[bot].think(situation(table, seat, self.content))
        if not isinstance(advice, Advice):
            self.fail(f"The bot {bot!r} must return Advice(command, reason).")
        return advice.command

    def check_value(self, value: object, kind: Any, name: str) -> None:
        if fault := fault_in_value(value, kind, name, self.ruleset):
            self.fail(fault)

    def fail(self, fault: str, version: int | None = None) -> NoReturn:
        line = self.line[:version]
        options = f", options={dict(self.options)!r}" if self.options else ""
        where = f"Game.new({self.ruleset.id!r}, {self.seats}{options}, seed={self.seed!r})"
        moves = [f"seat {each.entry.seat} {shown(each.entry.command)}" for each in line[1:]]
        after = f", after {len(moves)} moves. The last: {', '.join(moves[-5:])}" if moves else ""
        raise CheckFailed(f"{fault}\nSeen in {where}{after}.")

    @contextmanager
    def running(self, what: str, version: int | None = None) -> Iterator[None]:
        """Turns whatever the ruleset raises into a failure, with its traceback as the cause."""
        try:
            yield
        except CheckFailed:
            raise
        except Refusal as refusal:
            self.fail(f"{what} was refused with {refusal.code}: {refusal.detail}", version)
        except Exception as error:
            self.fail(f"{what} raised {described(error)}", version)

    def _chance_at(self, table: Table | None) -> Chance:
        return Chance(bytes.fromhex(chance_seed_of(self.seed)), table.draws if table else None)

    def _check_events(self, method: str, events: object, state: object) -> None:
        """Comes before the engine's own call, which would fail on these with no word of the cause."""
        if not isinstance(events, list | tuple):
            self.fail(
                f"`{method}` must return a list of events, such as `turn.events`, not {type(events).__name__}."
            )
        for event in events:
            name = type(event).__name__
            if type(event) not in self.ruleset.shapes.events:
                self.fail(f"The event {name} is not listed in `shapes.events`.")
            if (state := self.ruleset.evolve(state, event)) is None:
                self.fail(f"`evolve` returns None for a {name}. Return the new state.")

    def _choose(self, position: Position, seat: int) -> tuple[str, Command]:
        ruleset, seen = self.ruleset, situation(position.table, seat, self.content)
        if self.number == 0:
            return "plain_move", ruleset.plain_move(seen.offers)
        if self.chance.below("who", 2):
            return "random_move", ruleset.random_move(seen)
        return f"bots[{ruleset.stand_in!r}]", self.ask(ruleset.stand_in, position.table, seat)

    def _never_ends(self) -> NoReturn:
        if self.number == 0:
            self.fail(
                f"The game has not ended after {self._most_moves} plain moves. Cap its length, or make `plain_move` "
                "(by default the first offer) bring it nearer to its end."
            )
        self.fail(
            f"The game has not ended after {self._most_moves} moves. Cap its length, or raise `most_moves`."
        )


def shown(value: object) -> str:
    return json.dumps(dump(value))[:200]


def difference(one: Any, other: Any, path: str = "") -> str | None:
    """The path to the first place where two JSON values differ, or None if they are equal."""
    if one == other:
        return None
    if isinstance(one, dict) and isinstance(other, dict):
        name = next(name for name in (*one, *other) if one.get(name, ...) != other.get(name, ...))
        return difference(one.get(name, ...), other.get(name, ...), f"{path}.{name}")
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        index = next(index for index in range(len(one)) if one[index] != other[index])
        return difference(one[index], other[index], f"{path}[{index}]")
    return path

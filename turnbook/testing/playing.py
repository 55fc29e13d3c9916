"""One game that is played to be checked, and the failure that says where in it a fault showed."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, NoReturn

from domain.chance import Chance
from domain.ruleset import AnyRuleset, Command, Refusal
from domain.table.bots import situation
from turnbook.codec import dump, load
from turnbook.log.position import Position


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
                position = position.play(seat, command)

    def fail(self, fault: str, version: int | None = None) -> NoReturn:
        line = self.line[:version]
        options = f", options={dict(self.options)!r}" if self.options else ""
        where = f"Game.new({self.ruleset.id!r}, {self.seats}{options}, seed={self.seed!r})"
        moves = [f"seat {each.entry.seat} {shown(each.entry.command)}" for each in line[1:]]
        after = f", after {len(moves)} moves. The last: {', '.join(moves[-5:])}" if moves else ""
        raise CheckFailed(f"{fault}\nSeen in {where}{after}.")

    @contextmanager
    def running(self, what: str) -> Iterator[None]:
        """Turns whatever the ruleset raises into a failure, with its traceback as the cause."""
        try:
            yield
        except CheckFailed:
            raise
        except Refusal as refusal:
            self.fail(f"{what} was refused with {refusal.code}: {refusal.detail}")
        except Exception as error:
            self.fail(f"{what} raised {type(error).__name__}: {error}")

    def _choose(self, position: Position, seat: int) -> tuple[str, Command]:
        ruleset, seen = self.ruleset, situation(position.table, seat, self.content)
        if self.number == 0:
            return "plain_move", ruleset.plain_move(seen.offers)
        if self.chance.below("who", 2):
            return "random_move", ruleset.random_move(seen)
        return f"bots[{ruleset.stand_in!r}]", ruleset.bots[ruleset.stand_in].think(seen).command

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

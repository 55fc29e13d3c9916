"""Playing one match. It uses the same engine and the same chance as a seeded game on the server."""

import json
import time
import traceback
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal, Protocol

from domain.capabilities import Habit, WithHabits
from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Command, Outcome, Refusal, printable
from domain.shapes import Part
from domain.table.bots import situation
from domain.table.table import TableEvent
from services.arena.plan import RANDOM, Match, is_users
from turnbook.codec import dump, encode, load
from turnbook.log.position import Position
from turnbook.log.seats import seen_by, with_names
from turnbook.soundness import faults_at

Kind = Literal["raised", "timed_out", "exited", "refused"]
_COMMAND: Final = Annotated[Any, Part("commands")]
# After this many timeouts or exits in a row a bot is no longer asked, as the server resigns a seat after three.
_STRIKES: Final = 3
# Every ruleset caps its rounds, but a bot could repeat a free ability for ever.
MOST_DECISIONS: Final = 50_000
_LONGEST_NAME: Final = 60


@frozen(auto_exc=True)
class BotFailure(Exception):
    kind: Kind
    detail: str


@frozen
class Failure:
    seat: int
    kind: Kind
    version: int
    detail: str


@frozen
class Result:
    match: Match
    outcome: Outcome | None
    """None if the match was stopped at `MOST_DECISIONS`."""
    habits: tuple[Habit, ...]
    failures: tuple[Failure, ...]
    seconds: tuple[tuple[float, ...], ...]
    """By seat: the CPU time of each decision."""
    record: bytes | None = None
    """The game's record, if it was asked for."""

    def win_share(self, seat: int) -> float:
        """1 for a win, and a part of that for a shared one."""
        winners = [placing.seat for placing in self.outcome.ranking if placing.won] if self.outcome else []
        return 1 / len(winners) if seat in winners else 0.0


class UsersBot(Protocol):
    def ask(self, match: Match, game: object, content: object) -> tuple[Any, float]:
        """The command's JSON, or None for a finished game, and the CPU seconds taken. Raises `BotFailure`."""


def play(
    ruleset: AnyRuleset, match: Match, user_bots: Mapping[str, UsersBot], record: bool = False
) -> Result:
    """Plays a match to its end. `user_bots` holds the bots that are not built in, by name."""
    return _Referee(ruleset, match, user_bots).play(record)


class _Referee:
    def __init__(self, ruleset: AnyRuleset, match: Match, user_bots: Mapping[str, UsersBot]) -> None:
        self.ruleset, self.match, self.user_bots = ruleset, match, user_bots
        # A game accepts only the ruleset's own bots. Any other bot is seated as a player, as it would be online.
        bots = [name if name in ruleset.bots else None for name in match.bots]
        names = [printable(name)[-_LONGEST_NAME:] for name in match.bots]
        self.position = with_names(Position.seeded(ruleset, match.setup.options, bots, match.seed), names)
        self.content = ruleset.content(self.position.table.state)
        self.wire_content = dump(self.content) if any(map(is_users, match.bots)) else None
        self.seconds: list[list[float]] = [[] for _ in match.bots]
        self.failures: list[Failure] = []
        self.strikes: Counter[int] = Counter()

    def play(self, record: bool) -> Result:
        while (table := self.position.table).waiting_on and sum(table.decisions) < MOST_DECISIONS:
            self.position = self._move(table.waiting_on[0])
        if fault := next(faults_at(table), None):
            raise ValueError(fault)
        if not table.over and not table.waiting_on:
            raise ValueError("Nobody is waited for, yet `outcome` is None.")
        outcome, habits = table.outcome(), tuple[Habit, ...]()
        if outcome and isinstance(self.ruleset, WithHabits):
            steps = [
                (
                    [event for event in each.entry.events if not isinstance(event, TableEvent)],
                    each.table.state,
                )
                for each in self.position.line()
            ]
            habits = tuple(self.ruleset.habits(steps))
        if outcome:
            self._tell_outcome()
        seconds, kept = tuple(map(tuple, self.seconds)), encode(self.position.record()) if record else None
        return Result(self.match, outcome, habits, tuple(self.failures), seconds, kept)

    def _tell_outcome(self) -> None:
        for seat, name in enumerate(self.match.bots):
            if is_users(name) and self.strikes[seat] < _STRIKES:
                try:
                    self.user_bots[name].ask(self.match, seen_by(self.position, seat), self.wire_content)
                except BotFailure as failure:
                    self.failures.append(
                        Failure(seat, failure.kind, self.position.table.version, failure.detail)
                    )

    def _move(self, seat: int) -> Position:
        table = self.position.table
        if self.strikes[seat] < _STRIKES:
            try:
                after = self._play_or_fail(seat, self._ask(seat))
            except BotFailure as failure:
                self.failures.append(Failure(seat, failure.kind, table.version, failure.detail))
                # Only these two count as strikes, because each costs a wait and a new process.
                self.strikes[seat] = self.strikes[seat] + 1 if failure.kind in ("timed_out", "exited") else 0
            else:
                self.strikes[seat] = 0
                return after
        return self.position.play(seat, self.ruleset.plain_move(table.offers(seat)))

    def _ask(self, seat: int) -> Command:
        name = self.match.bots[seat]
        if is_users(name):
            return self._ask_user_bot(seat, self.user_bots[name])
        seen = situation(self.position.table, seat, self.content)
        began = time.process_time()
        try:
            if name == RANDOM and name not in self.ruleset.bots:
                command = self.ruleset.random_move(seen)
            else:
                command = self.ruleset.bots[name].think(seen).command
        except Exception:
            raise BotFailure("raised", traceback.format_exc().rstrip()) from None
        self.seconds[seat].append(time.process_time() - began)
        return command

    def _ask_user_bot(self, seat: int, user_bot: UsersBot) -> Command:
        answer, seconds = user_bot.ask(self.match, seen_by(self.position, seat), self.wire_content)
        self.seconds[seat].append(seconds)
        try:
            command: Command = load(answer, _COMMAND, self.ruleset)
        except Refusal as refusal:
            raise _refused(answer, refusal) from None
        return command

    def _play_or_fail(self, seat: int, command: Command) -> Position:
        try:
            return self.position.play(seat, command)
        except Refusal as refusal:
            raise _refused(dump(command), refusal) from None


def _refused(command: object, refusal: Refusal) -> BotFailure:
    return BotFailure("refused", f"{json.dumps(command)[:300]} got {refusal.code}: {refusal.detail}")

"""Finding leaks. A ruleset hides a secret in two places, its views and its log, and the two must agree.

Each check makes a twin of the game in which one draw or one move is different, and plays both on with the same moves.
A viewer who cannot tell the two apart in one place must not be able to in the other.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, Final

from domain.chance import Chance
from domain.evolving import frozen
from domain.ruleset import Command, Event, Refusal, Viewer
from domain.table.table import Table
from turnbook.codec import dump
from turnbook.testing.playing import Trial, difference
from turnbook.testing.steps import REVEALED, own_events, viewers

_MOST_STARTS: Final = 25
_TWINS_OF_A_KIND: Final = 4
_FOLLOWED_MOVES: Final = 12


@frozen
class _Step:
    command: Command | None
    """None for the setup."""
    events: Sequence[Event]
    state: Any


class _Nudged(Chance):
    """Gives another value for one draw, and the true value for all others."""

    def __init__(self, table: Table | None, seed: bytes, nudged: int) -> None:
        super().__init__(seed, table.draws if table else None)
        self.count, self._nudged = 0, nudged

    def below(self, stream: str, bound: int) -> int:
        self.count += 1
        return (super().below(stream, bound) + (self.count == self._nudged)) % bound


def check_secrets(trial: Trial) -> int:
    """Gives how often a viewer was rightly unable to tell a twin from the game."""
    later = trial.chance.shuffled("starts", range(1, len(trial.line)))[:_MOST_STARTS]
    with trial.running("Playing a twin of the game, with one draw or move changed,"):
        return sum(
            _follow(trial, start, twin) for start in (0, *sorted(later)) for twin in _twins(trial, start)
        )


def _twins(trial: Trial, start: int) -> Iterator[_Step]:
    ruleset, position = trial.ruleset, trial.line[start]
    setup, entry = position.table.setup, position.entry
    table = position.before.table if position.before else None
    state = table.state if table else ruleset.blank(setup.options, trial.seats, setup.rules_version)

    def step(command: Command | None, chance: Chance) -> _Step:
        seat = entry.seat or 0
        events = ruleset.decide(state, seat, command, chance) if command else ruleset.setup(state, chance)
        return _Step(command, events, reduce(ruleset.evolve, events, state))

    played, counter = entry.command if table else None, _Nudged(table, setup.chance_seed, 0)
    step(played, counter)
    draws = trial.chance.shuffled("draws", range(1, counter.count + 1))
    for draw in draws[: _TWINS_OF_A_KIND * (1 if table else 3)]:
        yield step(played, _Nudged(table, setup.chance_seed, draw))
    if table and entry.seat is not None:
        others = [move for move in ruleset.moves_in(state, entry.seat) if move != played]
        for move in trial.chance.shuffled("moves", others)[:_TWINS_OF_A_KIND]:
            yield step(move, _Nudged(table, setup.chance_seed, 0))


def _follow(trial: Trial, start: int, twin: _Step) -> int:
    ruleset, blind, hidden = trial.ruleset, viewers(trial.seats), 0
    for index in range(start, min(len(trial.line), start + _FOLLOWED_MOVES)):
        position = trial.line[index]
        entry, table = position.entry, position.table
        if index > start:
            chance = Chance(table.setup.chance_seed, trial.line[index - 1].table.draws)
            try:
                events = ruleset.decide(twin.state, entry.seat or 0, entry.command, chance)
            except Refusal:
                break
            twin = _Step(entry.command, events, reduce(ruleset.evolve, events, twin.state))
        if table.over or ruleset.outcome(twin.state) or twin.state == table.state:
            break
        real = _Step(entry.command if index else None, own_events(position), table.state)
        # An event that reveals may give an earlier secret away. A draw's own event has no such excuse.
        drawn_now = index == start and twin.command == real.command
        may_tell = not drawn_now and any(event.reveals for event in (*real.events, *twin.events))
        blind = [viewer for viewer in blind if _is_blind(trial, viewer, index, real, twin, may_tell)]
        hidden += len(blind)
        if not blind:
            break
    return hidden


def _is_blind(trial: Trial, viewer: Viewer, index: int, real: _Step, twin: _Step, may_tell: bool) -> bool:
    """Whether the viewer cannot tell the two apart. Fails if the view and the log disagree on that."""
    ruleset, seat = trial.ruleset, trial.line[index].entry.seat
    who = "a spectator" if viewer.seat is None else f"seat {viewer.seat}"
    in_view = difference(_seen(trial, viewer, real), _seen(trial, viewer, twin))
    in_log = difference(_told(trial, viewer, seat, real), _told(trial, viewer, seat, twin))
    if in_view and not in_log:
        trial.fail(
            f"A secret leaks: {in_view[1:]} tells {who} something that the log keeps from them. "
            "Hide it there too, or, if it is public by now, put it in an event that `redact` leaves alone.",
            index + 1,
        )
    if in_log and not in_view and not may_tell:
        everyone = (*viewers(trial.seats), REVEALED)
        if any(ruleset.view(real.state, each) != ruleset.view(twin.state, each) for each in everyone):
            mend = (
                "Make `is_secret` return True for this command."
                if in_log.startswith(".command")
                else "Set that field to None in `redact`, or, if it is public, show it in `view`."
            )
            trial.fail(
                f"A secret leaks: the log's {in_log[1:]} tells {who} something that `view` keeps from them. {mend}",
                index + 1,
            )
    return not in_view and not in_log


def _seen(trial: Trial, viewer: Viewer, step: _Step) -> dict[str, Any]:
    ruleset, state = trial.ruleset, step.state
    return {
        "view": dump(ruleset.view(state, viewer)),
        "offers": None if viewer.seat is None else dump(ruleset.offers(state, viewer.seat)),
        "waiting_on": ruleset.waiting_on(state),
        "standings": ruleset.standings(state),
        "progress": ruleset.progress(state),
    }


def _told(trial: Trial, viewer: Viewer, seat: int | None, step: _Step) -> dict[str, Any]:
    ruleset = trial.ruleset
    secret = step.command and seat != viewer.seat and ruleset.is_secret(step.command, step.events)
    return {
        "events": [{type(event).__name__: dump(ruleset.redact(event, viewer))} for event in step.events],
        "command": None if secret else dump(step.command),
    }

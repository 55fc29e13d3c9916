"""Finding leaks. A ruleset hides a secret in two places, its views and its log, and the two must agree.

Each check makes a twin of the game in which one draw or one move is different, and plays both on with the same moves.
A viewer who cannot tell the two apart in one place must not be able to in the other.
"""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any, Final

from domain.chance import Chance
from domain.evolving import frozen
from domain.ruleset import Command, Event, Refusal, Viewer
from domain.table.table import Table
from turnbook.codec import dump
from turnbook.testing.moves import other_moves
from turnbook.testing.playing import Trial, difference
from turnbook.testing.steps import REVEALED, own_events, viewers

_RANDOM_STARTS: Final = 20
_TWINS_OF_A_KIND: Final = 4
_MOST_MOVES: Final = 12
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
    shuffled = trial.chance.shuffled("starts", range(1, len(trial.line)))
    # Every class of event has a start too, so that a rare secret in a long game is not missed.
    by_class = {type(event): start for start in shuffled for event in own_events(trial.line[start])}
    later = {*shuffled[:_RANDOM_STARTS], *by_class.values()}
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
        others = trial.chance.shuffled("moves", other_moves(trial, table, entry.seat, entry.command))
        # The closer a move is to the one played, the likelier that it differs only in its secret.
        others.sort(key=partial(_distance, entry.command))
        twins = [step(move, _Nudged(table, setup.chance_seed, 0)) for move in others[:_MOST_MOVES]]
        # A secret can leak in an event's fields or in its class, so take twins with the same classes and with others.
        classes = list(map(type, own_events(position)))
        for alike in (True, False):
            chosen = [each for each in twins if alike == (list(map(type, each.events)) == classes)]
            yield from chosen[:_TWINS_OF_A_KIND]


def _distance(one: Command, other: Command) -> int:
    first, second = dump(one), dump(other)
    return sum(first.get(name) != second.get(name) for name in first | second)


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
        reveals = any(event.reveals for event in (*real.events, *twin.events))
        mover, was_blind = Viewer(entry.seat), blind
        blind = [
            each for each in blind if _is_blind(trial, each, index, real, twin, reveals and not drawn_now)
        ]
        if index > start and not reveals and mover in was_blind and mover not in blind:
            trial.fail(
                f"This move shows seat {entry.seat} a secret, and a free undo would let it move again knowing that. "
                f"Set `reveals = True` in {type(real.events[-1]).__name__}, or in whichever event holds the secret.",
                index + 1,
            )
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
            mend = "Set that field to None in `redact`, or, if it is public, show it in `view`."
            if in_log.startswith(".command"):
                mend = "Make `is_secret` return True for this command."
            elif list(map(type, real.events)) != list(map(type, twin.events)):
                mend = "An event's class is public, so give each secret choice the same events."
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

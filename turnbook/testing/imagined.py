"""The check on `imagine`. It comes after the others, so that no fault of the rules is blamed on it."""

from functools import reduce
from typing import Any, Final

from domain.chance import Chance
from domain.ruleset import AnyRuleset, Ruleset, Viewer
from domain.table.table import Table
from turnbook.codec import dump
from turnbook.testing.playing import Trial, difference
from turnbook.testing.steps import is_sampled

_MOVES_PLAYED_ON: Final = 6


def check_imagine(trial: Trial) -> None:
    if type(trial.ruleset).imagine is not Ruleset.imagine:
        for table in (each.table for each in trial.line[:-1] if is_sampled(each.table)):
            _check_at(trial, table, trial.chance.pick("imagine", [*table.waiting_on, None]))


def _check_at(trial: Trial, table: Table, seat: int | None) -> None:
    ruleset, viewer = trial.ruleset, Viewer(seat)
    who = "a spectator" if seat is None else f"seat {seat}"
    with trial.running(f"`imagine` must fill in every secret. The game that it gives {who}", table.version):
        imagined = ruleset.imagine(
            ruleset.view(table.state, viewer), trial.content, seat, Chance(b"imagined")
        )
        real, made_up = (
            {
                "view": dump(ruleset.view(state, viewer)),
                "offers": None if seat is None else dump(ruleset.offers(state, seat)),
                "waiting_on": ruleset.waiting_on(state),
            }
            for state in (table.state, imagined)
        )
        if path := difference(real, made_up):
            trial.fail(
                f"`imagine` gives {who} a game that does not fit what it sees: {path[1:]} differs.",
                table.version,
            )
        _play_on(ruleset, imagined)


def _play_on(ruleset: AnyRuleset, state: Any) -> None:
    chance = Chance(b"imagined")
    for _ in range(_MOVES_PLAYED_ON):
        if ruleset.outcome(state) is not None:
            return
        seat = ruleset.waiting_on(state)[0]
        events = ruleset.decide(state, seat, ruleset.plain_move(ruleset.offers(state, seat)), chance)
        state = reduce(ruleset.evolve, events, state)

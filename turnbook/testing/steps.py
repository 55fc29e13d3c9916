"""The checks on each position of a game, and on the finished game."""

from functools import reduce
from typing import Final

from domain.capabilities import WithChances
from domain.chance import Chance
from domain.ruleset import SPECTATOR, Event, Viewer
from domain.table.table import Table, TableEvent
from projections.audience import Audience
from projections.entries import entry_view
from projections.stats import stats_of
from turnbook.log.position import Position
from turnbook.records.audit import audit
from turnbook.registry import Registry
from turnbook.soundness import faults_at
from turnbook.testing.moves import check_bots, check_moves
from turnbook.testing.playing import CHANGED_STATE, Trial, shown

REVEALED: Final = Viewer(reveal=True)
# Offers and views are checked at every position up to this version, and from then on at one in `_EVERY`.
_ALL_UP_TO: Final = 40
_EVERY: Final = 7
# A bot that searches is slow, so all the bots are asked only up to this version.
_BOTS_UP_TO: Final = 3


def check_step(trial: Trial, position: Position) -> None:
    table = position.table
    for fault in faults_at(table):
        trial.fail(fault)
    _check_events(trial, position)
    if not table.over and not table.waiting_on:
        trial.fail(
            "Nobody is waited for, yet `outcome` is None. Make `waiting_on` name a seat, or end the game."
        )
    for seat in range(trial.seats):
        offers: object = table.offers(seat)
        if not isinstance(offers, tuple | list):
            trial.fail(
                f"`offers` must return a tuple, even of one offer or none, not {type(offers).__name__}."
            )
        if seat in table.waiting_on and not offers:
            trial.fail(f"`waiting_on` names seat {seat}, but `offers` gives it nothing to do.")
    if is_sampled(table):
        _check_closely(trial, table)


def check_game(trial: Trial) -> None:
    with trial.running("Auditing and narrating the finished game"):
        verdict, history = audit(trial.line[-1].record(), Registry({trial.ruleset.id: lambda: trial.ruleset}))
        if not verdict.valid:
            problem = verdict.problems[0]
            trial.fail(
                f"The record fails its audit: {problem.detail} Draw all chance from `chance`, read no clock, "
                "and keep nothing outside the state.",
                problem.version,
            )
        for position in trial.line:
            version = position.table.version
            if history.at(version).state != position.table.state:
                trial.fail(
                    "Folding the stored events gives another state than the live game had. `evolve` must depend "
                    "on its two arguments alone and change neither, and the state must compare by value.",
                    version,
                )
            for audience in (Audience(), Audience(reveal=True)):
                for told in entry_view(history, version, audience).events:
                    if not isinstance(told.text, str) or not told.text.strip():
                        trial.fail(f"`narrate` gives no sentence for {shown(told.event)}.", version)
        trial.check_value(stats_of(history), trial.ruleset.shapes.stats, "`stats`")
        trial.check_value(trial.content, trial.ruleset.shapes.content, "`content`")


def is_sampled(table: Table) -> bool:
    return table.version <= _ALL_UP_TO or table.version % _EVERY == 0 or table.over


def own_events(position: Position) -> list[Event]:
    return [event for event in position.entry.events if not isinstance(event, TableEvent)]


def viewers(seats: int) -> list[Viewer]:
    return [SPECTATOR, *map(Viewer, range(seats))]


def _check_closely(trial: Trial, table: Table) -> None:
    before = repr(table.state)
    _check_views(trial, table)
    if not table.over:
        check_moves(trial, table)
        if table.version <= _BOTS_UP_TO:
            check_bots(trial, table)
    if repr(table.state) != before:
        trial.fail(CHANGED_STATE)


def _check_events(trial: Trial, position: Position) -> None:
    ruleset, events = trial.ruleset, own_events(position)
    for event in events:
        name = type(event).__name__
        trial.check_value(event, type(event), name)
        for viewer in viewers(trial.seats):
            if (redacted := ruleset.redact(event, viewer)) is not event:
                if type(redacted) is not type(event):
                    trial.fail(
                        f"`redact` must return a {name} for a {name}, with its secret fields set to None."
                    )
                trial.check_value(redacted, type(event), f"The redacted {name}")
    if position.before is None:
        return
    entry, before = position.entry, position.before.table.state
    assert entry.seat is not None
    if not events:
        trial.fail("`decide` returned no event. Every move must leave one, even a pass.")
    if entry.chance and not any(event.reveals for event in events):
        other = ruleset.decide(before, entry.seat, entry.command, Chance(b"another seed"))
        viewer = Viewer(entry.seat)
        if ruleset.view(reduce(ruleset.evolve, other, before), viewer) != ruleset.view(
            position.table.state, viewer
        ):
            trial.fail(
                "This move shows its seat a result of chance, which a free undo would let it take back. "
                f"Set `reveals = True` in {type(events[0]).__name__}, or in whichever event holds that result."
            )


def _check_views(trial: Trial, table: Table) -> None:
    ruleset = trial.ruleset
    for viewer in (*viewers(trial.seats), REVEALED):
        view = ruleset.view(table.state, viewer)
        if not isinstance(view, ruleset.shapes.view):
            trial.fail(f"`view` must return a {ruleset.shapes.view.__name__}, as `shapes.view` says.")
        trial.check_value(view, ruleset.shapes.view, "The view")
    lines: object = ruleset.describe(view, [seat.name for seat in table.seats], trial.content)
    if not isinstance(lines, list | tuple) or not all(isinstance(line, str) for line in lines):
        trial.fail("`describe` must return a list of lines.")
    if isinstance(ruleset, WithChances) and not table.over:
        chances = ruleset.chances(ruleset.view(table.state, SPECTATOR), trial.content)
        trial.check_value(chances, tuple[int, ...], "`chances`")
        if len(chances) != trial.seats or (trial.seats > 1 and sum(chances) != 1000):
            trial.fail("`chances` must give each seat its thousandths, which sum to 1,000.")

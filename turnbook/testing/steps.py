"""The checks on each position of a game, and on the finished game."""

from collections.abc import Iterator
from functools import reduce
from typing import Annotated, Any, Final

from domain.chance import Chance
from domain.ruleset import SPECTATOR, Command, Event, Refusal, Ruleset, Viewer
from domain.shapes import Part
from domain.table.table import Table, TableEvent
from projections.audience import Audience
from projections.entries import entry_view
from projections.stats import stats_of
from turnbook.codec import dump, load
from turnbook.log.position import Position
from turnbook.records.audit import audit
from turnbook.registry import Registry
from turnbook.testing.playing import Trial, difference, shown

REVEALED: Final = Viewer(reveal=True)
# Offers and views are checked at every position up to this version, and from then on at one in `_EVERY`.
_ALL_UP_TO: Final = 40
_EVERY: Final = 7


def check_step(trial: Trial, position: Position) -> None:
    table = position.table
    _check_events(trial, position)
    if not table.over and not table.waiting_on:
        trial.fail(
            "Nobody is waited for, yet `outcome` is None. Make `waiting_on` name a seat, or end the game."
        )
    for seat in table.waiting_on:
        if seat not in range(trial.seats) or not table.offers(seat):
            trial.fail(f"`waiting_on` names seat {seat}, but `offers` gives it nothing to do.")
    if table.version <= _ALL_UP_TO or table.version % _EVERY == 0 or table.over:
        before = repr(table.state)
        _check_views(trial, table)
        _check_offers(trial, table)
        if repr(table.state) != before:
            trial.fail(
                "A method changed the state that it was given. Make a new one with `evolve`, and use tuples."
            )


def check_game(trial: Trial) -> None:
    last = trial.line[-1]
    outcome = last.table.outcome()
    assert outcome is not None
    if sorted(placing.seat for placing in outcome.ranking) != list(range(trial.seats)):
        trial.fail("`outcome` must rank every seat once. Give `rank` a score for each.")
    with trial.running("Auditing and narrating the finished game"):
        _check_json(trial, outcome, type(outcome), "The outcome")
        verdict, history = audit(last.record(), Registry({trial.ruleset.id: lambda: trial.ruleset}))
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
        _check_json(trial, stats_of(history), trial.ruleset.shapes.stats, "`stats`")
        _check_json(trial, trial.content, trial.ruleset.shapes.content, "`content`")


def own_events(position: Position) -> list[Event]:
    return [event for event in position.entry.events if not isinstance(event, TableEvent)]


def viewers(seats: int) -> list[Viewer]:
    return [SPECTATOR, *map(Viewer, range(seats))]


def _check_events(trial: Trial, position: Position) -> None:
    ruleset, events = trial.ruleset, own_events(position)
    for event in events:
        name = type(event).__name__
        if type(event) not in ruleset.shapes.events:
            trial.fail(f"The event {name} is not listed in `shapes.events`.")
        _check_json(trial, event, type(event), name)
        for viewer in viewers(trial.seats):
            if (redacted := ruleset.redact(event, viewer)) is not event:
                if type(redacted) is not type(event):
                    trial.fail(
                        f"`redact` must return a {name} for a {name}, with its secret fields set to None."
                    )
                _check_json(trial, redacted, type(event), f"The redacted {name}")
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
        _check_json(trial, view, ruleset.shapes.view, "The view")
    ruleset.describe(view, [seat.name for seat in table.seats], trial.content)


def _check_offers(trial: Trial, table: Table) -> None:
    ruleset, legal = trial.ruleset, list[Command]()
    for seat in range(trial.seats):
        for offer in table.offers(seat):
            if type(offer) not in ruleset.shapes.offers or type(offer.example) not in ruleset.shapes.commands:
                trial.fail(
                    f"List {type(offer).__name__} in `shapes.offers`, and its example in `shapes.commands`."
                )
            _check_json(trial, offer, Annotated[Any, Part("offers")], "An offer")
            legal.append(offer.example)
            try:
                ruleset.decide(table.state, seat, offer.example, Chance(b""))
            except Refusal as refusal:
                trial.fail(
                    f"`offers` gives seat {seat} {shown(offer.example)}, but `decide` refuses it: {refusal.detail}"
                )
    for seat in range(trial.seats):
        for command in () if table.offers(seat) else legal[:1]:
            try:
                ruleset.decide(table.state, seat, command, Chance(b""))
            except Refusal:
                continue
            except Exception as error:
                trial.fail(
                    f"Out of turn, seat {seat}'s {shown(command)} makes `decide` raise {error!r}. Refuse it."
                )
            trial.fail(
                f"Seat {seat} has no offers, yet `decide` accepts its {shown(command)}. "
                "Begin `decide` with `require_offered`, or raise `WrongMoment`."
            )
    if not table.over and type(ruleset).imagine is not Ruleset.imagine:
        _check_imagine(trial, table, table.waiting_on[0])


def _check_imagine(trial: Trial, table: Table, seat: int) -> None:
    ruleset, viewer = trial.ruleset, Viewer(seat)
    view = ruleset.view(table.state, viewer)
    imagined = ruleset.imagine(view, trial.content, seat, Chance(b"imagined"))
    real, made_up = (
        {
            "view": dump(ruleset.view(state, viewer)),
            "offers": dump(ruleset.offers(state, seat)),
            "waiting_on": ruleset.waiting_on(state),
        }
        for state in (table.state, imagined)
    )
    if path := difference(real, made_up):
        trial.fail(f"`imagine` gives seat {seat} a game that does not fit what it sees: {path[1:]} differs.")


def _check_json(trial: Trial, value: object, kind: Any, name: str) -> None:
    """Whether the value is what its type says, so that it can be stored and read back."""
    written = dump(value)
    if path := next(_floats(written, ""), None):
        trial.fail(
            f"{name} holds a float at {path}, which has no exact form for the hash chain. Use `//`, or thousandths."
        )
    try:
        read = load(written, kind, trial.ruleset)
    except Refusal as refusal:
        trial.fail(f"{name} does not fit its declared types. {refusal.detail}")
    if read != value:
        trial.fail(f"{name} is not the same after a trip through JSON. Use tuples, and not lists or sets.")


def _floats(value: object, path: str) -> Iterator[str]:
    if isinstance(value, float):
        yield path
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _floats(inner, f"{path}/{step}")

"""The checks that `offers`, `moves`, the bots and `decide` agree on what is legal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any, Final

import attrs

from domain.chance import Chance
from domain.data.annotations import wire_name
from domain.ranges import is_offered, open_number
from domain.ruleset import AnyRuleset, Command, Offer, Refusal
from domain.shapes import Part
from domain.table.table import Table
from turnbook.codec import dump, load
from turnbook.testing.playing import Trial, shown

# At each position: how many of a seat's whole moves are sent, and how many near misses.
_TRIED: Final = 4


def check_moves(trial: Trial, table: Table) -> None:
    offers = [table.offers(seat) for seat in range(trial.seats)]
    for seat, own in enumerate(offers):
        for offer in own:
            _check_offer(trial, table, seat, offer)
        if own:
            _check_beyond_examples(trial, table, seat, own)
    for command in [offer.example for own in offers for offer in own][:1]:
        for seat in (seat for seat, own in enumerate(offers) if not own):
            if not _refusal(trial, table, seat, command):
                trial.fail(
                    f"Seat {seat} has no offers, yet `decide` accepts its {shown(command)}. "
                    "Begin `decide` with `require_offered`, or raise `WrongMoment`."
                )


def check_bots(trial: Trial, table: Table) -> None:
    seat = table.waiting_on[0]
    for bot in trial.ruleset.bots:
        _require_legal(trial, table, seat, trial.ask(bot, table, seat), f"The bot {bot!r}")


def other_moves(trial: Trial, table: Table, seat: int, played: Command) -> list[Command]:
    """Legal moves besides the one played. Near misses count too, since an offer's example may stand for many."""
    close = [each for each in _near(played, trial.ruleset) if not _refusal(trial, table, seat, each)]
    listed = [each for each in trial.ruleset.moves_in(table.state, seat) if each not in close]
    return [each for each in (*listed, *close) if each != played]


def _check_offer(trial: Trial, table: Table, seat: int, offer: Offer) -> None:
    shapes, name = trial.ruleset.shapes, type(offer).__name__
    if not isinstance(offer, Offer):
        trial.fail(f"`offers` gives a {name}. Wrap each command in an Offer, as its `example`.")
    if type(offer) not in shapes.offers or type(offer.example) not in shapes.commands:
        trial.fail(f"List {name} in `shapes.offers`, and its example in `shapes.commands`.")
    trial.check_value(offer, Annotated[Any, Part("offers")], "An offer")
    _require_legal(trial, table, seat, offer.example, "`offers`")


def _check_beyond_examples(trial: Trial, table: Table, seat: int, offers: Sequence[Offer]) -> None:
    ruleset = trial.ruleset
    moves = ruleset.moves_in(table.state, seat)
    if not moves:
        trial.fail(f"Seat {seat} has offers, yet `moves` gives none. Give at least one for each offer.")
    offer: Any = trial.chance.pick("offer", offers)
    outside: list[Command] = []
    if field := open_number(offer):
        if wire_name(field) not in dump(offer.example):
            trial.fail(
                f"{type(offer.example).__name__}.{field} is left out of JSON while it holds its default, "
                "so the web table shows no field for it. Remove the default."
            )
        under, least, most, over = (
            attrs.evolve(offer.example, **{field: number})
            for number in (offer.min - 1, offer.min, offer.max, offer.max + 1)
        )
        for end in (least, most):
            _require_legal(trial, table, seat, end, f"The range of {type(offer).__name__}")
        outside = [each for each in (under, over) if _as_sent(dump(each), ruleset)]
    for _ in range(_TRIED):
        _require_legal(trial, table, seat, trial.chance.pick("move", moves), "`moves`")
    near = trial.chance.shuffled("near", _near(offer.example, ruleset))[:_TRIED]
    # An offer with no further fields stands for its example alone.
    all_listed = all(len(attrs.fields(type(each))) == 2 for each in offers)  # type: ignore[arg-type]
    for command in (*outside, *near):
        accepted = not _refusal(trial, table, seat, command)
        offered = command in moves or any(is_offered(command, each) for each in offers)
        if accepted and not offered and (all_listed or command in outside):
            trial.fail(
                f"`decide` accepts seat {seat}'s {shown(command)}, which no offer allows. Refuse it, or offer it."
            )


def _require_legal(trial: Trial, table: Table, seat: int, command: Command, source: str) -> None:
    if type(command) not in trial.ruleset.shapes.commands:
        trial.fail(f"{source} gives a {type(command).__name__}, which is not in `shapes.commands`.")
    if refusal := _refusal(trial, table, seat, command):
        trial.fail(f"{source} gives seat {seat} {shown(command)}, but `decide` refuses it: {refusal.detail}")


def _refusal(trial: Trial, table: Table, seat: int, command: Command) -> Refusal | None:
    with trial.running(f"`decide` must accept or refuse any command. Seat {seat}'s {shown(command)}"):
        try:
            trial.ruleset.decide(table.state, seat, command, Chance(b""))
        except Refusal as refusal:
            return refusal
    return None


def _near(command: Command, ruleset: AnyRuleset) -> list[Command]:
    """Commands that differ from this one in one field, and that a client could send."""
    return [near for changed in _changed(dump(command)) if (near := _as_sent(changed, ruleset))]


def _as_sent(written: object, ruleset: AnyRuleset) -> Command | None:
    with suppress(Refusal):
        command: Command = load(written, Annotated[Any, Part("commands")], ruleset)
        return command
    return None


def _changed(value: object) -> Iterator[object]:
    match value:
        case bool():
            yield not value
        case int():
            yield from (value - 1, value + 1)
        case str():
            yield f"{value}x"
        case [first, *rest]:
            yield from (rest, [*rest, first], *([each, *rest] for each in _changed(first)))
            if rest and type(first) is type(rest[0]) is int:
                # The same total, for a move that shares something out.
                yield [first - 1, rest[0] + 1, *rest[1:]]
        case dict():
            for name, inner in value.items():
                yield from ({**value, name: each} for each in _changed(inner))

"""Which matches to play. A match depends only on the plan and its number, so any worker can play it."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import product
from math import prod
from typing import Annotated, Any, Final, Literal, get_args, get_origin, get_type_hints

from attrs import fields

from domain.chance import Chance
from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Refusal
from domain.shapes import OneOf
from domain.table.founding import require_seat_count
from turnbook.codec import load

RANDOM: Final = "random"
_MOST_SETUPS: Final = 50_000


@frozen
class Setup:
    seats: int
    options: Any
    """As the game stores them."""
    chosen: Mapping[str, Any]
    """The options as they were given."""


@frozen
class Match:
    number: int
    seed: str
    setup: Setup
    bots: tuple[str, ...]
    """By seat."""
    compared: int | None = None
    """In a comparison: the seat of the bot that is compared."""


@frozen
class Plan:
    ruleset: str
    entrants: tuple[str, ...]
    """A built-in bot's id, `random`, or a user's `module:function`. One may be entered several times."""
    setups: tuple[Setup, ...]
    games: int
    seed: str
    move_seconds: float
    """For each decision of a user's bot."""
    comparing: bool = False
    """The first two entrants are compared, against the rest. Matches 2N and 2N + 1 then differ in that bot alone."""
    keeps_records: bool = False

    def match(self, number: int) -> Match:
        """The match with that number. Each line-up plays every rotation of its seats before a new one is drawn."""
        if self.comparing:
            return self._paired_match(number)
        turn, setup = divmod(number, len(self.setups))
        seats, count = self.setups[setup].seats, len(self.entrants)
        block, rotation = divmod(turn, seats)
        # Entrants take turns to sit out, or to fill a second seat. Once all have, their order is drawn anew.
        cycle, step = divmod(block, count)
        queue = self._shuffled(f"queue/{setup}/{cycle}", self.entrants)
        bots = self._shuffled(
            f"seats/{setup}/{block}", (queue[(step + seat) % count] for seat in range(seats))
        )
        return Match(
            number, f"{self.seed}/{number}", self.setups[setup], (*bots[rotation:], *bots[:rotation])
        )

    def _paired_match(self, number: int) -> Match:
        deal, side = divmod(number, 2)
        turn, setup = divmod(deal, len(self.setups))
        seats, rivals = self.setups[setup].seats, self.entrants[2:]
        block, seat = divmod(turn, seats)
        bots = self._shuffled(
            f"seats/{setup}/{block}", (rivals[(block + other) % len(rivals)] for other in range(seats - 1))
        )
        bots.insert(seat, self.entrants[side])
        return Match(number, f"{self.seed}/{deal}", self.setups[setup], tuple(bots), seat)

    def _shuffled(self, stream: str, bots: Iterable[str]) -> list[str]:
        return Chance(sha256(self.seed.encode()).digest()).shuffled(stream, bots)


def is_users(entrant: str) -> bool:
    """Whether the entrant is a user's `module:function`, rather than a built-in bot."""
    return ":" in entrant


def require_entrant(ruleset: AnyRuleset, entrant: str) -> None:
    if entrant not in ruleset.bots and entrant != RANDOM and not is_users(entrant):
        known = ", ".join(dict.fromkeys((*ruleset.bots, RANDOM)))
        detail = f'{ruleset.name} has no bot "{entrant}". Choose from {known}, or give module:function.'
        raise Refusal("unknown_bot", detail)


def setup_of(ruleset: AnyRuleset, seats: int, chosen: Mapping[str, Any]) -> Setup:
    require_seat_count(ruleset, seats)
    options = load(dict(chosen), ruleset.shapes.options, ruleset)
    return Setup(seats, ruleset.settle(options, seats, ruleset.version), chosen)


def every_setup(ruleset: AnyRuleset, seats: int | None, fixed: Mapping[str, Any]) -> list[Setup]:
    """Every valid combination of seat counts and of the options that have a fixed list of values."""
    hints = get_type_hints(ruleset.shapes.options, include_extras=True)
    free = {
        field.name: values
        for field in fields(ruleset.shapes.options)
        if field.name not in fixed and (values := _values_of(hints[field.name]))
    }
    counts = range(ruleset.min_seats, ruleset.max_seats + 1) if seats is None else [seats]
    if (combinations := prod(map(len, (*free.values(), counts)))) > _MOST_SETUPS:
        detail = f"The options give {combinations:,} combinations, and the limit is {_MOST_SETUPS:,}. Fix some with -o."
        raise Refusal("too_many_options", detail)
    setups, refusals = [], []
    for *chosen, count in product(*free.values(), counts):
        try:
            setups.append(setup_of(ruleset, count, {**fixed, **dict(zip(free, chosen, strict=True))}))
        except Refusal as refusal:
            refusals.append(refusal)
    if not setups:
        raise refusals[0]
    return setups


def _values_of(hint: Any) -> tuple[Any, ...]:
    if get_origin(hint) is Annotated:
        bare, *marks = get_args(hint)
        return next((tuple(mark.values) for mark in marks if isinstance(mark, OneOf)), _values_of(bare))
    if get_origin(hint) is Literal:
        return get_args(hint)
    return (False, True) if hint is bool else ()

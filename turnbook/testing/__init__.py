"""The checks that every ruleset should pass. docs/plug-ins.md describes them."""

from collections.abc import Iterable, Mapping
from typing import Any

from domain.ruleset import AnyRuleset
from turnbook.declarations import faults_in
from turnbook.testing import imagined, secrets, steps
from turnbook.testing.playing import CheckFailed, Trial

__all__ = ["CheckFailed", "check"]


def check(
    ruleset: AnyRuleset,
    *,
    seats: int | Iterable[int] | None = None,
    options: Mapping[str, Any] | None = None,
    games: int = 5,
    has_secrets: bool = False,
    most_moves: int = 5000,
) -> None:
    """Plays `games` seeded games for each number of seats, and raises `CheckFailed` at the first fault.

    `seats` is by default the fewest and the most. With `has_secrets`, a game that hides nothing fails too.
    """
    __tracebackhide__ = True
    if faults := faults_in(ruleset):
        raise CheckFailed("\n".join(faults))
    asked = [seats] if isinstance(seats, int) else seats
    counts = sorted({ruleset.min_seats, ruleset.max_seats} if asked is None else asked)
    if games < 1 or not counts:
        raise ValueError("Give at least one game and one number of seats.")
    hidden = 0
    for count in counts:
        for number in range(games):
            trial = Trial(ruleset, count, options or {}, number, most_moves)
            trial.play(steps.check_step)
            steps.check_game(trial)
            hidden += secrets.check_secrets(trial)
            imagined.check_imagine(trial)
    if has_secrets and not hidden:
        raise CheckFailed(
            "This game hides nothing from anyone. Leave its secrets out in both `view` and `redact`, "
            "unless `viewer.knows(seat)`. For a secret move, also make `is_secret` return True."
        )

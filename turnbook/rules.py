"""All that a game's rules need, from one import. docs/plug-ins.md describes it."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve, frozen

from domain.capabilities import Habit, WithChances, WithHabits
from domain.chance import Chance
from domain.encoding import WithEncoding
from domain.ranges import is_offered, open_number
from domain.ruleset import (
    Advice,
    Bot,
    Command,
    Event,
    Offer,
    Outcome,
    Placing,
    Refusal,
    Ruleset,
    Shapes,
    Situation,
    Viewer,
    WrongMoment,
    rank,
)
from domain.shapes import Between, ByPlayer, Tagged
from domain.turn import Turn

__all__ = [
    "Advice",
    "Between",
    "Bot",
    "ByPlayer",
    "Chance",
    "Command",
    "Event",
    "Habit",
    "Offer",
    "Outcome",
    "Placing",
    "Refusal",
    "Ruleset",
    "Shapes",
    "Situation",
    "Tagged",
    "Turn",
    "Viewer",
    "WithChances",
    "WithEncoding",
    "WithHabits",
    "WrongMoment",
    "evolve",
    "frozen",
    "rank",
    "require_offered",
]


def require_offered(command: Command, offers: Iterable[Offer]) -> None:
    """Refuses a command unless it is the example of one of the seat's offers, or lies in an offer's range."""
    offers = tuple(offers)
    if not offers:
        raise WrongMoment("not_your_turn", "The game is not waiting for you.")
    if not any(is_offered(command, offer) for offer in offers):
        raise Refusal(
            "not_offered", f"You cannot do that now. You can: {'; '.join(map(_described, offers))}."
        )


def _described(offer: Any) -> str:
    return f"{offer.text} ({offer.min} to {offer.max})" if open_number(offer) else str(offer.text)

"""Collects the events of one decision, and applies each at once so that the rules can see its effect."""

from collections.abc import Callable
from typing import Generic, TypeVar

from domain.chance import Chance
from domain.ruleset import Event

State = TypeVar("State")


class Emitted(list[Event]):
    """A turn's events, with the state that they lead to. A ruleset that returns these has them applied only once."""

    __slots__ = ("state",)
    state: object


class Turn(Generic[State]):
    def __init__(self, state: State, evolve: Callable[[State, Event], State], chance: Chance) -> None:
        self.state = state
        self.chance = chance
        self.events = Emitted()
        self.events.state = state
        self._evolve = evolve

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.state = self.events.state = self._evolve(self.state, event)

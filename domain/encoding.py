"""A game as numbers, for agents that learn: a fixed list of actions, and an observation of one seat's view."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from domain.ruleset import Command, Content, Offer, View

T = TypeVar("T")
# The actions that a seat has taken so far in its open decision.
Draft = tuple[str, ...]
# For each legal action, the command that it completes, or None if the decision goes on.
Choices = dict[str, Command | None]


class WithEncoding(ABC, Generic[View, Content]):
    """Gives a PettingZoo environment. No method is given the state, so none can leak a secret."""

    @abstractmethod
    def actions(self, content: Content) -> Sequence[str]:
        """The name of every action. It must depend on the options alone, and not on the seed."""

    @abstractmethod
    def legal_actions(
        self, view: View, offers: Sequence[Offer], content: Content, seat: int, draft: Draft
    ) -> Choices:
        """What can follow the draft. Every path must end in a legal command."""

    @abstractmethod
    def observe(self, view: View, content: Content, seat: int, draft: Draft) -> Mapping[str, Sequence[int]]:
        """Named groups of numbers, whose names and lengths depend on the options alone."""


def following(spelt: Iterable[tuple[Draft, Command]], draft: Draft) -> Choices:
    """The choices after a draft, given each command with its actions. No command's actions may begin another's."""
    taken = len(draft)
    return {
        actions[taken]: command if len(actions) == taken + 1 else None
        for actions, command in spelt
        if actions[:taken] == draft
    }


def one_hot(value: T, among: Iterable[T]) -> list[int]:
    return [int(value == each) for each in among]


def padded(rows: Sequence[Sequence[int]], count: int, width: int) -> list[int]:
    """The rows end to end, with rows of zeros up to `count`."""
    return [number for row in rows[:count] for number in row] + [0] * width * (count - len(rows))

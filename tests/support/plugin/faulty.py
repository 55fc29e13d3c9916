"""Plug-ins that are broken, each in its own way."""

from attrs import evolve, frozen
from nim import Nim

from turnbook.rules import WithChances


@frozen
class Weighed:
    weight: float


class Unsound(Nim):
    id = "unsound"
    shapes = evolve(Nim.shapes, view=Weighed)


class Usurper(Nim):
    id = "solus-grid"


class Lobby(Nim):
    """Its schema LobbyGame would be named like one of the core's."""

    id = "lobby"


class Raising(Nim, WithChances):
    """The number of stones chooses the fault."""

    id = "raising"
    analyst = "random"

    def decide(self, state, seat, command, chance):
        return 1 / 0 if command.stones == 2 else super().decide(state, seat, command, chance)

    def view(self, state, viewer):
        return 1 / 0 if state.stones == 5 else state

    def standings(self, state):
        return (None, 0) if state.stones == 19 else 1 / 0 if state.stones == 29 else None

    def chances(self, view, content):
        return 1 / 0 if view.stones == 40 else (500, 500)

    def stats(self, steps, content):
        return 1 / 0


def leaving():
    raise SystemExit("Not today.")

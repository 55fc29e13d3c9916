"""Plug-ins that are broken, each in its own way."""

from attrs import evolve, frozen
from nim import Nim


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


class Raising(Nim):
    id = "raising"

    def decide(self, state, seat, command, chance):
        return 1 / 0 if command.stones == 2 else super().decide(state, seat, command, chance)

    def view(self, state, viewer):
        return state if state.stones > 5 else 1 / 0


def leaving():
    raise SystemExit("Not today.")

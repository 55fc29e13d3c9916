"""Japan: networks begin in the start cities, and each company may jump to one of them once."""

from collections.abc import Sequence
from typing import Final

from domain.games.grid import building
from domain.games.grid.building import Connection
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import Grid, GridEvent, including
from domain.games.grid.words import listing
from domain.ruleset import Refusal

_MOST_IN_ROUND_1: Final = 2


class Japan(Hooks):
    has_leaps = True

    def blank(self, game: Grid) -> Grid:
        return game.with_special(jumps_used=())

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        game = event.apply(game)
        if isinstance(event, building.DistrictBuilt) and event.leap:
            return game.with_special(jumps_used=including(game.special.jumps_used or (), event.seat))
        return game

    def most_districts(self, game: Grid) -> int:
        return _MOST_IN_ROUND_1 if game.round == 1 else super().most_districts(game)

    def open_cities(self, game: Grid, seat: int) -> dict[str, int]:
        return building.connected_cities(game, seat)

    def connect(self, game: Grid, seat: int, network: Sequence[str], city: str, jump: bool) -> Connection:
        if len(network) >= self.most_districts(game):
            raise Refusal("too_many_districts", "In round 1 you can build in two cities at most.")
        if jump and not network:
            raise Refusal("invalid_free_jump", "Your first city has no route to pay, so keep the free jump.")
        if jump and seat in (game.special.jumps_used or ()):
            raise Refusal("free_jump_used", "You have spent your free jump.")
        if network and not jump and game.round > 1:
            return super().connect(game, seat, network, city, jump)
        starts = {
            each.id: each.name
            for each in game.rules.map.cities
            if each.start and each.id in game.board.neighbours
        }
        if city not in starts:
            what = "A first city" if not network else "A free jump" if jump else "A second city in round 1"
            raise Refusal(
                "not_a_start_city", f"{what} must be a start city: {listing([*starts.values()], 'or')}."
            )
        return Connection((city,), 0, "free_jump" if network else None)

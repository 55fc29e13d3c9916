"""Russia: three plants for sale, and the round's first pass removes the lowest."""

from domain.games.grid import market
from domain.games.grid.hooks import Hooks
from domain.games.grid.rounds import RoundBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn


class Russia(Hooks):
    plants_for_sale = 3

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        game = event.apply(game)
        match event:
            case market.PlantDiscarded(reason="first_pass"):
                return game.with_special(lowest_left=True)
            case RoundBegan():
                return game.with_special(lowest_left=False)
        return game

    def after_pass(self, turn: GridTurn) -> None:
        if not turn.state.special.lowest_left:
            market.replace_lowest(turn, "first_pass")

    def nobody_bought(self, turn: GridTurn) -> None:
        """The first pass has already removed a plant."""

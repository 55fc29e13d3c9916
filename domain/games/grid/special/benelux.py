"""Benelux: a renewable plant in fifth place is for sale, and the lowest plant leaves every round."""

from domain.games.grid import market
from domain.games.grid.hooks import Hooks
from domain.games.grid.rounds import RoundBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn


class Benelux(Hooks):
    next_renewable_for_sale = True

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        game = event.apply(game)
        match event:
            case market.PlantDiscarded(reason="rebate_unsold"):
                return game.with_special(lowest_left=True)
            case RoundBegan():
                return game.with_special(lowest_left=False)
        return game

    def for_sale(self, game: Grid) -> tuple[int, ...]:
        usual = super().for_sale(game)
        following = game.market.plants[len(usual) :][:1]
        return usual + tuple(plant for plant in following if game.rules.plants[plant].fuel == "renewable")

    def refresh(self, turn: GridTurn) -> None:
        if turn.state.stage < 3 and not turn.state.special.lowest_left:
            market.replace_lowest(turn, "refresh")
        if turn.state.market.stage3 is None:
            super().refresh(turn)

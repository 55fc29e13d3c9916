"""Québec: a renewable plant never goes under the deck."""

from domain.games.grid import market
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import GridTurn


class Quebec(Hooks):
    def refresh(self, turn: GridTurn) -> None:
        game = turn.state
        others = [plant for plant in game.market.plants if game.rules.plants[plant].fuel != "renewable"]
        if game.stage == 3:
            super().refresh(turn)
        elif others:
            turn.emit(market.PlantBuried(others[-1]))
            self.draw(turn)

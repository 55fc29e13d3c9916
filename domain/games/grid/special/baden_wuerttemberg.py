"""Baden-Württemberg: the turn order follows Bidding, and a round with no sale costs two plants."""

from domain.games.grid.hooks import Hooks
from domain.games.grid.state import GridTurn


class BadenWuerttemberg(Hooks):
    orders_after_bidding = True

    def nobody_bought(self, turn: GridTurn) -> None:
        for _ in range(2):
            super().nobody_bought(turn)

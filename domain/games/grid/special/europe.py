"""Europe: a market of nine plants, which shrinks to eight in Stage 2."""

from domain.games.grid import market
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import GridTurn


class Europe(Hooks):
    def open_stage2(self, turn: GridTurn) -> None:
        market.discard_lowest(turn, "stage2")
        # After the Stage 3 card the market is already down to its last size.
        if turn.state.market.stage3 is not None:
            self.draw(turn)

    def remove_stage3_card(self, turn: GridTurn) -> None:
        # In Stage 1 the ninth plant has yet to go.
        for _ in range(2 if turn.state.stage == 1 else 1):
            super().remove_stage3_card(turn)

"""Spain & Portugal: three wind plants join the deck in Stage 2."""

from domain.evolving import frozen
from domain.games.grid import market
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import Grid, GridEvent, GridTurn


@frozen
class HeldPlantsAdded(GridEvent):
    """The plants that were set aside go on top of the deck."""

    tag = "held_plants_added"
    plants: tuple[int, ...]
    """Top first."""

    def apply(self, game: Grid) -> Grid:
        stacked = game.with_market(deck=(*self.plants, *game.market.deck))
        return stacked.with_special(held_plants=(), known_top=self.plants)


class SpainPortugal(Hooks):
    held_plants = (18, 22, 27)

    def blank(self, game: Grid) -> Grid:
        return game.with_special(held_plants=self.held_plants)

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        game = event.apply(game)
        if isinstance(event, market.PlantDrawn):
            return game.with_special(known_top=game.special.known_top[1:])
        return game

    def open_stage2(self, turn: GridTurn) -> None:
        turn.emit(HeldPlantsAdded(self.held_plants))
        super().open_stage2(turn)

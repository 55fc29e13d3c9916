"""The round's frame: turn order, phases and Stages."""

from domain.evolving import evolve, frozen
from domain.games.grid.state import Grid, GridEvent, Phase


@frozen
class RoundBegan(GridEvent):
    tag = "round_began"
    round: int

    def apply(self, game: Grid) -> Grid:
        return evolve(game, round=self.round, plant_sold=False)


@frozen
class OrderSet(GridEvent):
    tag = "order_set"
    order: tuple[int, ...]

    def apply(self, game: Grid) -> Grid:
        return evolve(game, order=self.order)


@frozen
class PhaseBegan(GridEvent):
    tag = "phase_began"
    phase: Phase

    def apply(self, game: Grid) -> Grid:
        game = evolve(game, phase=self.phase, done=())
        return game.with_consortium(done=False) if game.consortium else game


@frozen
class StageBegan(GridEvent):
    tag = "stage_began"
    stage: int

    def apply(self, game: Grid) -> Grid:
        game = evolve(game, stage=self.stage)
        return game.with_market(stage3=None) if self.stage == 3 else game


def standing_order(game: Grid) -> OrderSet:
    """Most districts first; a tie goes to the highest plant."""

    def standing(seat: int) -> tuple[int, int]:
        company = game.companies[seat]
        return len(company.cities), max(company.plants, default=0)

    return OrderSet(tuple(sorted(game.order, key=standing, reverse=True)))

"""Australia: uranium mines with a market of their own, and dearer fuel in Stage 3."""

from typing import Final

from domain.evolving import evolve, frozen
from domain.games.grid.fuel import Kind, Market
from domain.games.grid.hooks import Hooks
from domain.games.grid.state import Grid, GridEvent, GridTurn, MapState

# Seats -> the tokens that leave the mine market each round, in Stages 1, 2 and 3.
_REMOVAL: Final = {2: (1, 2, 3), 3: (1, 2, 3), 4: (2, 2, 4), 5: (2, 3, 5), 6: (3, 3, 6)}


@frozen
class UraniumSold(GridEvent):
    tag = "uranium_sold"
    seat: int
    units: int
    """The summed output of its mines."""
    price: int
    income: int
    tokens: int
    """Added to the mine market."""

    def apply(self, game: Grid) -> Grid:
        paid = game.with_company(self.seat, money=game.companies[self.seat].money + self.income)
        return paid.with_special(mine_market=_tokens(game) + self.tokens)


@frozen
class MineMarketCleared(GridEvent):
    tag = "mine_market_cleared"
    tokens: int

    def apply(self, game: Grid) -> Grid:
        return game.with_special(mine_market=_tokens(game) - self.tokens)


def _tokens(game: Grid) -> int:
    return game.special.mine_market or 0


def removal(seats: int, stage: int) -> int:
    return _REMOVAL[seats][stage - 1]


class Australia(Hooks):
    mines = (11, 23, 28, 34, 39)
    mine_prices = (2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7)
    surcharges = (0, 0, 2)

    def blank(self, game: Grid) -> Grid:
        return game.with_special(mine_market=len(self.mine_prices))

    def shown(self, game: Grid) -> MapState:
        return evolve(game.special, mine_price=self._price(game), surcharge=self.surcharges[game.stage - 1])

    def unit_prices(self, game: Grid, seat: int, kind: Kind, market: Market | None) -> tuple[int, ...]:
        surcharge = self.surcharges[game.stage - 1]
        return tuple(price + surcharge for price in super().unit_prices(game, seat, kind, market))

    def restock(self, turn: GridTurn) -> None:
        self._sell(turn)
        game = turn.state
        if tokens := min(_tokens(game), removal(len(game.order), game.stage)):
            turn.emit(MineMarketCleared(tokens))
        super().restock(turn)

    def before_ranking(self, turn: GridTurn) -> None:
        self._sell(turn)

    def _empty_slots(self, game: Grid) -> int:
        return len(self.mine_prices) - _tokens(game)

    def _price(self, game: Grid) -> int:
        """That of the dearest empty slot."""
        empty = self._empty_slots(game)
        return self.mine_prices[empty - 1] if empty else 0

    def _sell(self, turn: GridTurn) -> None:
        for seat in reversed(turn.state.order):
            game = turn.state
            if mines := [game.rules.plants[n] for n in game.companies[seat].plants if n in self.mines]:
                units, price = sum(mine.powers for mine in mines), self._price(game)
                turn.emit(
                    UraniumSold(seat, units, price, units * price, min(len(mines), self._empty_slots(game)))
                )

"""China: plants come in rising order, into a small market that is refilled once a round."""

from typing import Final

from domain.chance import Chance
from domain.games.grid import market
from domain.games.grid.decks import Deal
from domain.games.grid.hooks import Hooks
from domain.games.grid.plants import STAGE3, Card
from domain.games.grid.state import Grid, GridTurn
from domain.games.grid.variant import Rules

IN_ORDER_TO: Final = 30
WITH_STAGE3_TO: Final = 35
# Seats -> the fewest cards that a refill draws, and the size of the market after it.
REFILL: Final = {2: (1, 2), 3: (1, 2), 4: (2, 3), 5: (2, 4), 6: (3, 5)}
STAGE3_MARKET: Final = 4


class China(Hooks):
    stage3_card = "anywhere"

    def deal(self, rules: Rules, chance: Chance) -> Deal:
        first = [number for number in rules.plants if number <= IN_ORDER_TO]
        middle: list[Card] = [number for number in rules.plants if IN_ORDER_TO < number <= WITH_STAGE3_TO]
        last = [number for number in rules.plants if number > WITH_STAGE3_TO]
        shuffled = *chance.shuffled("deck", [*middle, STAGE3]), *chance.shuffled("deck", last)
        return tuple(first[: rules.market_size]), (*first[rules.market_size :], *shuffled)

    def sells_whole_market(self, game: Grid) -> bool:
        return True

    def replace_sold(self, turn: GridTurn) -> None:
        if turn.state.stage == 3:
            self.draw(turn)

    def nobody_bought(self, turn: GridTurn) -> None:
        """Nothing leaves."""

    def before_powering(self, turn: GridTurn) -> None:
        if turn.state.stage == 3:
            return
        at_least, size = REFILL[len(turn.state.order)]
        for _ in range(max(at_least, size - len(turn.state.market.plants))):
            if turn.state.market.stage3 is None:
                self.draw(turn)
        if turn.state.market.stage3 is None:
            _trim(turn, size)

    def draw_stage3_card(self, turn: GridTurn) -> None:
        turn.emit(market.Stage3Drawn(waits=False))
        market.discard_lowest(turn, "stage3")
        _trim(turn, STAGE3_MARKET)
        for _ in range(STAGE3_MARKET - len(turn.state.market.plants)):
            self.draw(turn)

    def refresh(self, turn: GridTurn) -> None:
        if turn.state.stage == 3:
            super().refresh(turn)


def _trim(turn: GridTurn, size: int) -> None:
    while len(turn.state.market.plants) > size:
        market.discard_lowest(turn, "surplus")

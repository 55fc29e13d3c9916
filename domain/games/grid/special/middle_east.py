"""Middle East: no biomass or uranium plants in Stage 1, a card that starts Stage 2, and a glut of oil."""

from collections.abc import Callable
from typing import Final

from domain.evolving import frozen
from domain.games.grid import market
from domain.games.grid.editions import FOR_SALE
from domain.games.grid.fuel import Kind, Market
from domain.games.grid.hooks import Hooks
from domain.games.grid.plants import STAGE3
from domain.games.grid.rounds import StageBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn

_SWEPT_FUELS: Final = ("biomass", "uranium")
# These leave the game when they are swept. The others go under the deck.
_SWEPT_OUT: Final = (6, 11, 14)
_MOST_SHIFT: Final = 21


@frozen
class Stage2CardDrawn(GridEvent):
    """The first draw of the Stage 3 card, which here starts Stage 2."""

    tag = "stage2_card_drawn"
    reveals = True

    def apply(self, game: Grid) -> Grid:
        return game.with_market(deck=game.market.deck[1:]).with_special(stage2_card="waiting")


@frozen
class Stage2CardReturned(GridEvent):
    """The card goes back under the deck, to start Stage 3 when it is drawn again."""

    tag = "stage2_card_returned"

    def apply(self, game: Grid) -> Grid:
        return game.with_market(deck=(*game.market.deck, STAGE3)).with_special(stage2_card="returned")


@frozen
class OilShifted(GridEvent):
    tag = "oil_shifted"
    shift: int
    """How many slots towards the cheap end the oil now lies."""

    def apply(self, game: Grid) -> Grid:
        return game.with_special(oil_shift=self.shift)


class MiddleEast(Hooks):
    districts_start_stage2 = False

    def blank(self, game: Grid) -> Grid:
        return game.with_special(oil_shift=0, stage2_card="in_deck")

    def set_up(self, turn: GridTurn) -> None:
        _sweep(turn, _take_stage2_card)
        self._change_if_drawn(turn)

    def draw(self, turn: GridTurn) -> None:
        if turn.state.special.stage2_card == "returned":
            super().draw(turn)
            return
        market.draw_card(turn, _take_stage2_card)
        _sweep(turn, _take_stage2_card)
        if turn.state.phase != "bidding":
            self._change_if_drawn(turn)

    def after_bidding(self, turn: GridTurn) -> None:
        self._change_if_drawn(turn)

    def stage2_is_due(self, game: Grid) -> bool:
        return game.special.stage2_card == "returned"

    def open_stage2(self, turn: GridTurn) -> None:
        """The market changed when the card was drawn."""

    def refresh(self, turn: GridTurn) -> None:
        twice = turn.state.stage == 2
        super().refresh(turn)
        if twice:
            market.bury_highest(turn)

    def unit_prices(self, game: Grid, seat: int, kind: Kind, market: Market | None) -> tuple[int, ...]:
        if kind != "oil":
            return super().unit_prices(game, seat, kind, market)
        track, shift = game.rules.fuel.tracks[kind], game.special.oil_shift or 0
        return tuple(
            track[min(len(track), units + shift) - 1] for units in range(game.fuel_market.oil, 0, -1)
        )

    def restock(self, turn: GridTurn) -> None:
        game = turn.state
        lacking = max(0, game.rules.fuel.resupply[game.stage - 1].oil - game.supply.oil)
        before = (game.special.oil_shift or 0) if game.fuel_market.oil else 0
        super().restock(turn)
        if (shift := min(_MOST_SHIFT, before + lacking)) != game.special.oil_shift:
            turn.emit(OilShifted(shift))

    def _change_if_drawn(self, turn: GridTurn) -> None:
        """The change to Stage 2. If the card comes up again, the change is finished before the card acts."""
        if turn.state.special.stage2_card != "waiting":
            return
        market.shuffle(turn, turn.state.market.deck)
        turn.emit(Stage2CardReturned())
        market.draw_card(turn, market.take_stage3_card)
        _sweep(turn, market.take_stage3_card)
        # Those who have yet to build keep Stage 1's spaces, as they would under the Stage 3 card.
        if turn.state.phase != "build":
            turn.emit(StageBegan(2))
        for _ in range(2):
            market.discard_lowest(turn, "stage2")
            market.draw_card(turn, market.take_stage3_card)
        # Make up for any draw that a sweep skipped.
        lying = len(turn.state.market.plants) + (turn.state.market.stage3 is not None)
        for _ in range(turn.state.rules.market_size - lying):
            market.draw_card(turn, market.take_stage3_card)
        if turn.state.market.stage3 == "due":
            self.remove_stage3_card(turn)


def _take_stage2_card(turn: GridTurn) -> None:
    turn.emit(Stage2CardDrawn())
    market.shuffle(turn, turn.state.market.deck)


def _sweep(turn: GridTurn, on_card: Callable[[GridTurn], None]) -> None:
    while True:
        game = turn.state
        swept = [plant for plant in game.market.plants[:FOR_SALE] if _is_swept(game, plant)]
        # Outside Bidding the card does not wait, and the change to Stage 2 has a sweep of its own.
        if not swept or (game.special.stage2_card == "waiting" and game.phase != "bidding"):
            return
        plant = swept[0]
        turn.emit(market.PlantDiscarded(plant, "swept") if plant in _SWEPT_OUT else market.PlantBuried(plant))
        if _a_draw_can_stay(turn.state):
            market.draw_card(turn, on_card)


def _is_swept(game: Grid, plant: int) -> bool:
    return game.rules.plants[plant].fuel in _SWEPT_FUELS


def _a_draw_can_stay(game: Grid) -> bool:
    """False if every card in the deck would be swept in its turn, for ever."""
    staying = [plant for plant in game.market.plants if not _is_swept(game, plant)]
    return any(
        card == STAGE3 or not _is_swept(game, card) or sum(plant < card for plant in staying) >= FOR_SALE
        for card in game.market.deck
    )

"""The plant market and its deck: draws, discards, the rebate token and the Stage 3 card."""

from typing import Literal

from domain.evolving import frozen
from domain.games.grid.plants import STAGE3
from domain.games.grid.rounds import StageBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn, including

Reason = Literal["rebate_unsold", "below_rebate", "nobody_bought", "outgrown", "stage2", "stage3", "refresh"]


@frozen
class PlantDrawn(GridEvent):
    tag = "plant_drawn"
    reveals = True
    plant: int

    def apply(self, game: Grid) -> Grid:
        return game.with_market(plants=including(game.market.plants, self.plant), deck=game.market.deck[1:])


@frozen
class PlantDiscarded(GridEvent):
    """A plant leaves the market and the game."""

    tag = "plant_discarded"
    plant: int
    reason: Reason

    def apply(self, game: Grid) -> Grid:
        return game.without_plant(self.plant, discard=True)


@frozen
class PlantBuried(GridEvent):
    """The market's highest plant goes under the deck."""

    tag = "plant_buried"
    plant: int

    def apply(self, game: Grid) -> Grid:
        deck, buried = (*game.market.deck, self.plant), (*game.market.buried, self.plant)
        return game.without_plant(self.plant).with_market(deck=deck, buried=buried)


@frozen
class RebatePlaced(GridEvent):
    tag = "rebate_placed"
    plant: int

    def apply(self, game: Grid) -> Grid:
        return game.with_market(rebate=self.plant)


@frozen
class RebateRemoved(GridEvent):
    """The token comes off a plant that stays in the market."""

    tag = "rebate_removed"
    plant: int

    def apply(self, game: Grid) -> Grid:
        return game.with_market(rebate=None)


@frozen
class Stage3Drawn(GridEvent):
    tag = "stage3_drawn"
    reveals = True
    waits: bool
    """True in Bidding, where the card lies in the market until the phase ends."""

    def apply(self, game: Grid) -> Grid:
        return game.with_market(deck=game.market.deck[1:], stage3="waiting" if self.waits else "due")


@frozen
class DeckShuffled(GridEvent):
    tag = "deck_shuffled"
    reveals = True
    deck: tuple[int, ...] | None
    """Top first. Secret."""

    def apply(self, game: Grid) -> Grid:
        return game.with_market(deck=self.deck, buried=())


def draw(turn: GridTurn) -> None:
    """Replaces one plant. With an empty deck the market just shrinks."""
    while turn.state.market.deck:
        game = turn.state
        card, rebate = game.market.deck[0], game.market.rebate
        if card == STAGE3:
            _draw_stage3(turn)
            return
        turn.emit(PlantDrawn(card))
        if _is_outgrown(game, card):
            turn.emit(PlantDiscarded(card, "outgrown"))
        elif rebate is not None and card < rebate:
            turn.emit(PlantDiscarded(card, "below_rebate"))
            turn.emit(RebateRemoved(rebate))
        else:
            return


def discard_lowest(turn: GridTurn, reason: Reason) -> None:
    if plants := turn.state.market.plants:
        turn.emit(PlantDiscarded(plants[0], reason))


def replace_lowest(turn: GridTurn, reason: Reason) -> None:
    discard_lowest(turn, reason)
    draw(turn)


def clear_outgrown(turn: GridTurn) -> None:
    while turn.state.market.plants and _is_outgrown(turn.state, turn.state.market.plants[0]):
        replace_lowest(turn, "outgrown")


def refresh(turn: GridTurn) -> None:
    if turn.state.stage == 3:
        replace_lowest(turn, "refresh")
    else:
        turn.emit(PlantBuried(turn.state.market.plants[-1]))
        draw(turn)


def begin_stage3_if_drawn(turn: GridTurn) -> None:
    if turn.state.market.stage3 == "waiting":
        discard_lowest(turn, "stage3")
    if turn.state.market.stage3 is not None:
        turn.emit(StageBegan(3))


def _is_outgrown(game: Grid, plant: int) -> bool:
    return game.rules.edition.outgrown_plants_leave and plant <= game.most_districts


def _draw_stage3(turn: GridTurn) -> None:
    waits = turn.state.phase == "bidding"
    turn.emit(Stage3Drawn(waits))
    plants = sorted(card for card in turn.state.market.deck if card != STAGE3)
    arranged = turn.state.wishes.arranged
    if arranged and arranged.reshuffle is not None and sorted(arranged.reshuffle) == plants:
        turn.emit(DeckShuffled(arranged.reshuffle))
    else:
        turn.emit(DeckShuffled(tuple(turn.chance.shuffled("deck", plants))))
    if not waits:
        discard_lowest(turn, "stage3")

"""The plant market and its deck: draws, discards, the rebate token and the Stage 3 card."""

from collections.abc import Callable, Iterable
from typing import Literal

from domain.evolving import frozen
from domain.games.grid.plants import STAGE3, Card
from domain.games.grid.rounds import StageBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn, including

Reason = Literal[
    "rebate_unsold",
    "below_rebate",
    "nobody_bought",
    "outgrown",
    "stage2",
    "stage3",
    "refresh",
    "first_pass",
    "swept",
    "surplus",
]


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
    """A plant goes from the market under the deck: on most maps the highest."""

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
        return game.with_market(deck=self.deck, buried=(), shuffles=game.market.shuffles + 1)


def draw(turn: GridTurn) -> None:
    """Replaces one plant. With an empty deck the market just shrinks."""
    turn.state.rules.hooks.draw(turn)


def draw_card(turn: GridTurn, on_stage3: Callable[[GridTurn], None]) -> bool:
    """Draws until a card stays. False if the deck ran out first."""
    while turn.state.market.deck:
        game = turn.state
        card, rebate = game.market.deck[0], game.market.rebate
        if card == STAGE3:
            on_stage3(turn)
            return True
        turn.emit(PlantDrawn(card))
        if _is_outgrown(game, card):
            turn.emit(PlantDiscarded(card, "outgrown"))
        elif rebate is not None and card < rebate:
            turn.emit(PlantDiscarded(card, "below_rebate"))
            turn.emit(RebateRemoved(rebate))
        else:
            return True
    return False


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
        bury_highest(turn)


def bury_highest(turn: GridTurn) -> None:
    if plants := turn.state.market.plants:
        turn.emit(PlantBuried(plants[-1]))
    draw(turn)


def begin_stage3_if_drawn(turn: GridTurn) -> None:
    if turn.state.market.stage3 == "waiting":
        turn.state.rules.hooks.remove_stage3_card(turn)
    if turn.state.market.stage3 is not None:
        turn.emit(StageBegan(3))


def take_stage3_card(turn: GridTurn) -> None:
    turn.emit(Stage3Drawn(waits=turn.state.phase == "bidding"))
    shuffle(turn, turn.state.market.deck)


def shuffle(turn: GridTurn, cards: Iterable[Card]) -> None:
    """These plants become the deck."""
    plants = sorted(card for card in cards if card != STAGE3)
    arranged, number = turn.state.wishes.arranged, turn.state.market.shuffles
    orders = (arranged.reshuffle, *arranged.later_shuffles) if arranged else ()
    order = orders[number] if number < len(orders) else None
    if order is None or sorted(order) != plants:
        order = tuple(turn.chance.shuffled("deck", plants))
    turn.emit(DeckShuffled(order))


def _is_outgrown(game: Grid, plant: int) -> bool:
    return game.rules.outgrown_plants_leave and plant <= game.most_districts

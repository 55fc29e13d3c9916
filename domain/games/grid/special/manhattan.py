"""Manhattan: blocked cities, a deck that is gone through twice, and a second plant after the rebate one."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from domain.chance import Chance
from domain.evolving import evolve, frozen
from domain.games.grid import market
from domain.games.grid.bidding import PlantSold
from domain.games.grid.decks import Deal
from domain.games.grid.hooks import Hooks
from domain.games.grid.plants import STAGE3
from domain.games.grid.rounds import RoundBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn, including, without
from domain.games.grid.variant import Rules
from domain.games.grid.words import listing

# Seats -> the cost of a city's space -> how many such cities are blocked.
_BLOCKED: Final = {
    2: {10: 6, 15: 6, 20: 4, 25: 4, 30: 4, 35: 4},
    3: {10: 6, 15: 6, 20: 4, 25: 4, 30: 4, 35: 4},
    4: {10: 3, 15: 3, 20: 2, 25: 2, 30: 2, 35: 2},
}


@frozen
class CitiesBlocked(GridEvent):
    tag = "cities_blocked"
    reveals = True
    cities: tuple[str, ...]

    def apply(self, game: Grid) -> Grid:
        return game.with_special(blocked=self.cities)


@frozen
class PlantPiled(GridEvent):
    """A plant goes from the market to the pile that will be the second deck."""

    tag = "plant_piled"
    plant: int

    def apply(self, game: Grid) -> Grid:
        return game.without_plant(self.plant).with_special(pile=including(game.special.pile, self.plant))


@frozen
class DeckStageBegan(GridEvent):
    """At 2 the pile becomes the deck. At 3 that is used up too, and the whole market is for sale."""

    tag = "deck_stage_began"
    deck_stage: int

    def apply(self, game: Grid) -> Grid:
        return game.with_special(deck_stage=self.deck_stage, pile=())


class Manhattan(Hooks):
    stage3_card = "none"
    districts_start_stage2 = False

    def blank(self, game: Grid) -> Grid:
        return game.with_special(deck_stage=1)

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        after = event.apply(game)
        match event:
            case PlantSold(seat, plant) if plant == game.market.rebate:
                return evolve(after, done=without(after.done, seat)).with_special(second_purchase=seat)
            case RoundBegan():
                return after.with_special(second_purchase=None)
        return after

    def deal(self, rules: Rules, chance: Chance) -> Deal:
        plants, deck = super().deal(rules, chance)
        return plants, tuple(card for card in deck if card != STAGE3)

    def set_up(self, turn: GridTurn) -> None:
        game, arranged = turn.state, turn.state.wishes.arranged
        if arranged and arranged.blocked is not None:
            blocked = set(arranged.blocked)
        else:
            blocked = set()
            for cost, count in _BLOCKED.get(len(game.order), {}).items():
                cities = [city.id for city in game.rules.map.cities if city.spaces[0] == cost]
                blocked.update(turn.chance.shuffled("blocked", cities)[:count])
        if blocked:
            turn.emit(CitiesBlocked(tuple(city for city in game.board.cities if city in blocked)))

    def fault_in_blocked(self, rules: Rules, blocked: Sequence[str] | None) -> str | None:
        if blocked is None:
            return None
        costs, wanted = (
            {city.id: city.spaces[0] for city in rules.map.cities},
            _BLOCKED.get(rules.variant.seats, {}),
        )
        if unknown := [city for city in blocked if city not in costs]:
            return f'{rules.map.name} has no city with the id "{unknown[0]}".'
        if len(set(blocked)) == len(blocked) and Counter(costs[city] for city in blocked) == wanted:
            return None
        counts = listing([f"{count} at ${cost}" for cost, count in wanted.items()])
        return f"{rules.variant.seats} seats block {f'different cities: {counts}' if wanted else 'no city'}."

    def sells_whole_market(self, game: Grid) -> bool:
        return game.special.deck_stage == 3

    def draw(self, turn: GridTurn) -> None:
        while not market.draw_card(turn, self.draw_stage3_card) and turn.state.special.deck_stage != 3:
            _next_deck(turn)

    def refresh(self, turn: GridTurn) -> None:
        deck_stage = turn.state.special.deck_stage
        if deck_stage == 3:
            market.discard_lowest(turn, "refresh")
            return
        if deck_stage == 2:
            market.bury_highest(turn)
        else:
            for plant in turn.state.market.plants[::-1][:2]:
                turn.emit(PlantPiled(plant))
            self._fill(turn)
        if not turn.state.market.deck and turn.state.special.deck_stage == deck_stage:
            _next_deck(turn)
            self._fill(turn)

    def _fill(self, turn: GridTurn) -> None:
        for _ in range(turn.state.rules.market_size - len(turn.state.market.plants)):
            market.draw_card(turn, self.draw_stage3_card)


def _next_deck(turn: GridTurn) -> None:
    special = turn.state.special
    if special.deck_stage == 1:
        turn.emit(DeckStageBegan(2))
        market.shuffle(turn, special.pile)
    else:
        turn.emit(DeckStageBegan(3))

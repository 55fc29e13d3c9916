"""Laying out a game: the zone, the link costs, the deck and the first turn order."""

from domain.chance import Chance
from domain.evolving import evolve, frozen
from domain.games.grid.board import Link, board_of
from domain.games.grid.consortium import MARKERS
from domain.games.grid.editions import MARKET_SIZE
from domain.games.grid.fuel import ALL_FUEL
from domain.games.grid.options import Rules
from domain.games.grid.plants import HIGHEST_LOW_PLANT, STAGE3, Card
from domain.games.grid.rounds import OrderSet
from domain.games.grid.state import Company, Consortium, Grid, GridEvent, GridTurn, Wishes

_FIXED_TOP_CARD = 13


@frozen
class BoardLaid(GridEvent):
    tag = "board_laid"
    reveals = True
    regions: tuple[str, ...]
    cities: tuple[str, ...]
    """The zone's."""
    links: tuple[Link, ...]
    """The whole map's, at this game's costs."""

    def apply(self, game: Grid) -> Grid:
        return evolve(game, board=board_of(self.cities, self.links))


@frozen
class MarketDealt(GridEvent):
    tag = "market_dealt"
    reveals = True
    market: tuple[int, ...]
    deck_size: int
    deck: tuple[Card, ...] | None
    """Top first. Secret."""

    def apply(self, game: Grid) -> Grid:
        return game.with_market(plants=self.market, deck=self.deck)


def blank(rules: Rules, wishes: Wishes) -> Grid:
    return Grid(
        rules=rules,
        wishes=wishes,
        board=board_of(_cities_in(rules, wishes.regions or ()), rules.map.links),
        companies=(Company(),) * rules.variant.seats,
        consortium=Consortium(MARKERS) if rules.consortium else None,
        occupants={},
        fuel_market=rules.edition.opening_fuel,
        supply=ALL_FUEL - rules.edition.opening_fuel,
    )


def lay_out(turn: GridTurn) -> None:
    rules, wishes, chance = turn.state.rules, turn.state.wishes, turn.chance
    regions = tuple(sorted(wishes.regions or chance.pick("zone", rules.map.zones(rules.regions))))
    links = tuple(_scaled(link, chance) if wishes.random_costs else link for link in rules.map.links)
    turn.emit(BoardLaid(regions, _cities_in(rules, regions), links))
    if arranged := wishes.arranged:
        market, deck, order = arranged.market, arranged.deck, arranged.order
    else:
        market, deck = _deal(rules, chance)
        order = tuple(chance.shuffled("order", range(rules.variant.seats)))
    turn.emit(MarketDealt(tuple(sorted(market)), len(deck), deck))
    turn.emit(OrderSet(order))


def _cities_in(rules: Rules, regions: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(city.id for city in rules.map.cities if city.region in regions)


def _scaled(link: Link, chance: Chance) -> Link:
    thousandths = 500 + chance.below("costs", 1001)
    return evolve(link, cost=(link.cost * thousandths + 500) // 1000)


def _deal(rules: Rules, chance: Chance) -> tuple[tuple[int, ...], tuple[Card, ...]]:
    numbers = list(rules.plants)
    low_removed, others_removed = rules.edition.removed[rules.variant.seats]
    if rules.edition.fixed_opening:
        market, top, low = numbers[:MARKET_SIZE], _FIXED_TOP_CARD, []
        others = [number for number in numbers[MARKET_SIZE:] if number != top]
    else:
        low = chance.shuffled("deck", (number for number in numbers if number <= HIGHEST_LOW_PLANT))
        market, top, low = low[:MARKET_SIZE], low[MARKET_SIZE], low[MARKET_SIZE + 1 :]
        others = [number for number in numbers if number > HIGHEST_LOW_PLANT]
    rest = low[low_removed:] + chance.shuffled("deck", others)[others_removed:]
    return tuple(market), (top, *chance.shuffled("deck", rest), STAGE3)

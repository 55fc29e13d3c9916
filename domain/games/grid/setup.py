"""Laying out a game: the zone, the link costs, the deck and the first turn order."""

from domain.chance import Chance
from domain.evolving import evolve, frozen
from domain.games.grid.board import Link, board_of
from domain.games.grid.consortium import MARKERS
from domain.games.grid.plants import Card
from domain.games.grid.rounds import OrderSet
from domain.games.grid.state import Company, Consortium, Grid, GridEvent, GridTurn, Wishes
from domain.games.grid.variant import Rules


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
        board = board_of(self.cities, self.links, game.rules.fees)
        return evolve(game, board=board, rules=game.rules.in_zone(self.regions))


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
    regions = tuple(sorted(wishes.regions or ()))
    game = Grid(
        rules=rules,
        wishes=wishes,
        board=board_of(_cities_in(rules, regions), rules.map.links, rules.fees),
        companies=(Company(),) * rules.variant.seats,
        consortium=Consortium(MARKERS) if rules.consortium else None,
        occupants={},
        fuel_market=rules.fuel.opening,
        supply=rules.fuel_total - rules.fuel.opening,
    )
    return rules.hooks.blank(evolve(game, rules=rules.in_zone(regions)))


def lay_out(turn: GridTurn) -> None:
    rules, wishes, chance = turn.state.rules, turn.state.wishes, turn.chance
    zone = wishes.regions or chance.pick("zone", rules.map.zones(rules.regions, rules.special))
    regions = tuple(sorted(zone))
    links = tuple(_scaled(link, chance) if wishes.random_costs else link for link in rules.map.links)
    turn.emit(BoardLaid(regions, _cities_in(rules, regions), links))
    if arranged := wishes.arranged:
        market, deck, order = arranged.market, arranged.deck, arranged.order
    else:
        market, deck = rules.hooks.deal(rules, chance)
        order = tuple(chance.shuffled("order", range(rules.variant.seats)))
    turn.emit(MarketDealt(tuple(sorted(market)), len(deck), deck))
    turn.emit(OrderSet(order))
    rules.hooks.set_up(turn)


def _cities_in(rules: Rules, regions: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(city.id for city in rules.map.cities if city.region in regions)


def _scaled(link: Link, chance: Chance) -> Link:
    thousandths = 500 + chance.below("costs", 1001)
    return evolve(link, cost=(link.cost * thousandths + 500) // 1000)

"""The brain's decision in Supply: which market, how much, and which unit first."""

from functools import partial

from domain.games.grid import supply
from domain.games.grid.bots import candidates, reasons
from domain.games.grid.bots.expansion import Route, cheapest_route
from domain.games.grid.bots.fuelling import for_this_round, most_urgent, purchase, worth_of_market
from domain.games.grid.bots.mind import Mind
from domain.games.grid.bots.position import Position
from domain.games.grid.bots.setting import COAL
from domain.games.grid.commands import BuyFuel
from domain.games.grid.fuel import KINDS, Fuel, FuelOrder, Market
from domain.games.grid.words import fuel_words
from domain.ruleset import Advice


def buy_fuel(mind: Mind) -> Advice:
    game, seat, weights, outlook = mind.game, mind.seat, mind.weights, mind.outlook
    route = cheapest_route(mind.position, seat, mind.position.fleets[seat].capacity)
    market = _best_market(mind, route)
    position, one_unit = _at(mind, market), game.rules.hooks.units_a_turn == 1
    order, remark = purchase(position, outlook, seat, weights, route), ""
    if one_unit and any(order):
        kind = most_urgent(position, seat, order, for_this_round(position, seat, weights, route)[0])
        return Advice(BuyFuel(FuelOrder(*Fuel.of(KINDS[kind], 1))), reasons.one_unit(position, order, kind))
    if mind.traits.steps and not one_unit:
        order, remark = mind.choose(
            candidates.fuel_orders(position, outlook, seat, weights, route, order),
            partial(candidates.fuelling, seat),
            lambda order: f"buying {fuel_words(Fuel(*order), game.rules.labels)}",
        )
    command = _command(mind, order, market)
    return Advice(command, reasons.fuelling(position, outlook, seat, order, remark, command.market))


def purchases_to_try(mind: Mind) -> list[BuyFuel]:
    """The purchases that a search would compare."""
    seat, weights, outlook = mind.seat, mind.weights, mind.outlook
    route = cheapest_route(mind.position, seat, mind.position.fleets[seat].capacity)
    market = _best_market(mind, route)
    position = _at(mind, market)
    usual = purchase(position, outlook, seat, weights, route)
    orders = candidates.fuel_orders(position, outlook, seat, weights, route, usual)
    return [_command(mind, order, market) for order in orders]


def _best_market(mind: Mind, route: Route) -> Market | None:
    if not mind.game.rules.north:
        return None
    markets: tuple[Market, ...] = ("south", "north")
    return max(markets, key=lambda each: worth_of_market(_at(mind, each), mind.seat, mind.weights, route))


def _command(mind: Mind, order: list[int], market: Market | None) -> BuyFuel:
    game = mind.game
    stored = max(0, order[COAL] - game.fuel_market.coal) if game.rules.hooks.storage_price else 0
    return BuyFuel(FuelOrder(*order), market if any(order) else None, stored)


def _at(mind: Mind, market: Market | None) -> Position:
    """The position with the prices that the map's own rules ask of this seat."""
    game = mind.game
    if game.rules.special.module is None:
        return mind.position
    prices = [game.rules.hooks.unit_prices(game, mind.seat, kind, market) for kind in KINDS]
    prices[COAL] += supply.storage_prices(game)
    return mind.position.at_market(prices)

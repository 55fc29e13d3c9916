"""One brain for every opponent: it reads the offers, asks the part that knows the phase, and says why."""

from functools import partial

from domain.games.grid.bots import auctions, candidates, reasons
from domain.games.grid.bots.expansion import Route, cheapest_route, how_many
from domain.games.grid.bots.fuelling import best_run
from domain.games.grid.bots.mind import Mind
from domain.games.grid.bots.shopping import buy_fuel
from domain.games.grid.bots.siting import (
    best_jump,
    best_route,
    longest_route,
    routes_of,
    winning_route,
    with_jump,
)
from domain.games.grid.bots.traits import Traits
from domain.games.grid.commands import Build, PlaceConsortium, Power
from domain.games.grid.content import GridContent
from domain.games.grid.editions import MOST_DISTRICTS
from domain.games.grid.fuel import FuelOrder
from domain.games.grid.offers import (
    BidOffer,
    BuildOffer,
    BuyFuelOffer,
    OpenAuctionOffer,
    PlaceConsortiumOffer,
    ScrapPlantOffer,
    SealedBidOffer,
)
from domain.games.grid.view import GridView
from domain.games.grid.words import district_words, plant_words
from domain.ruleset import Advice, Situation


def think(traits: Traits, situation: Situation[GridView, GridContent]) -> Advice:
    seed, offers = situation.chance.below("bot", 2**31), situation.offers
    mind = Mind(traits, situation.view, situation.content, situation.seat, seed)
    match offers[0]:
        case PlaceConsortiumOffer(cities):
            return _place_consortium(mind, cities)
        case OpenAuctionOffer():
            return auctions.open_auction(mind)
        case BidOffer() | SealedBidOffer() as offer:
            return auctions.bid(mind, offer, may_pass=len(offers) > 1)
        case ScrapPlantOffer():
            return auctions.scrap(mind, [each.plant for each in offers if isinstance(each, ScrapPlantOffer)])
        case BuyFuelOffer():
            return buy_fuel(mind)
        case BuildOffer():
            return _build(mind)
    return _power(mind)


def _place_consortium(mind: Mind, cities: tuple[str, ...]) -> Advice:
    setting = mind.position.setting
    city = max(cities, key=lambda city: setting.remoteness[setting.index[city]])
    return Advice(PlaceConsortium(city), reasons.placing(setting, city))


def _build(mind: Mind) -> Advice:
    seat, used, jump = mind.seat, mind.game.special.jumps_used, None
    if used is not None and seat not in used and mind.position.districts[seat]:
        jump = best_jump(mind.position, seat, last_chance=mind.outlook.left < 1.5)
    if jump is not None:
        mind.position = with_jump(mind.position, seat, jump)
    route, remark = _route(mind)
    names = mind.position.setting.cities
    jumped = names[jump] if jump is not None and jump in route.cities else None
    reason = reasons.building(mind.position, seat, route, remark, jumped)
    return Advice(Build(tuple(names[city] for city in route.cities), jumped), reason)


def _route(mind: Mind) -> tuple[Route, str]:
    position, seat, races = mind.position, mind.seat, mind.traits.routes
    route, ended = (
        cheapest_route(position, seat, MOST_DISTRICTS),
        max(position.districts) >= position.setting.ends_at,
    )
    if races and mind.outlook.left < 1:
        route = longest_route(position, seat, route, races)
        if not ended and (winning := winning_route(position, seat, route, races)):
            return winning, ""
    count = how_many(position, seat, mind.weights, route, mind.mood())
    if ended or not mind.traits.steps:
        return _sited(mind, route, count, races), ""
    # Only the likeliest count gets the whole budget for its choice of cities.
    counts = candidates.district_counts(position, seat, route, count)
    return mind.choose(
        [_sited(mind, route, each, races if each == count else races // 5) for each in counts],
        partial(candidates.building, seat),
        lambda route: f"building {district_words(len(route.cities), mind.game.rules.labels)}",
    )


def _sited(mind: Mind, route: Route, count: int, races: int) -> Route:
    position, seat = mind.position, mind.seat
    plain = Route(route.cities[:count], route.costs[: count + 1])
    if not count or not races:
        return plain
    if max(position.districts) >= position.setting.ends_at:
        return min([plain, *routes_of(position, seat, count, races)[:1]], key=lambda route: route.costs[-1])
    # The ending was judged on these very cities: others might leave a rival more.
    if position.districts[seat] + count >= position.setting.ends_at:
        return plain
    return best_route(position, seat, plain, races, mind.dice)


def _power(mind: Mind) -> Advice:
    position, seat = mind.position, mind.seat
    run, remark = best_run(position, seat), ""
    if mind.traits.steps:
        run, remark = mind.choose(
            candidates.runs_to_try(position, seat, run),
            partial(candidates.powering, seat),
            lambda run: f"running {plant_words(run.numbers)}",
        )
    command = Power(run.numbers, FuelOrder(*position.burnt(seat, run)))
    income = mind.game.rules.hooks.income(mind.game, seat, min(run.output, position.districts[seat]))
    return Advice(command, reasons.powering(position, seat, run, income, remark))

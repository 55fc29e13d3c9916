"""A command that was played and those that could have been, each as a move in an imagined game."""

from collections.abc import Iterator
from functools import reduce

from domain.evolving import frozen
from domain.games.grid import flow
from domain.games.grid.bots import candidates, shopping
from domain.games.grid.bots.appraisal import Appraisal
from domain.games.grid.bots.expansion import cheapest_route
from domain.games.grid.bots.fuelling import best_run
from domain.games.grid.bots.mind import Mind
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.resuming import finish_auction
from domain.games.grid.commands import Bid, Build, BuyFuel, OpenAuction, Pass, Power, ScrapPlant, SealedBid
from domain.games.grid.editions import MOST_DISTRICTS
from domain.games.grid.fuel import FuelOrder
from domain.games.grid.offers import BidOffer, OpenAuctionOffer, ScrapPlantOffer, SealedBidOffer
from domain.games.grid.state import Company, Grid
from domain.ruleset import Command, Offer, Refusal


@frozen
class Choice:
    seat: int
    command: Command
    after: Grid
    """The game after the command's own events, with every map's prices, and before anything is drawn."""

    @property
    def company(self) -> Company:
        return self.after.companies[self.seat]

    @property
    def effect(self) -> tuple[object, ...]:
        """Equal for two ways of saying the same thing."""
        own = self.company
        return own.money, own.plants, own.fuel, set(own.cities), self.after.auction

    def play(self, playout: Playout) -> None:
        seat, position, auction = self.seat, playout.position, self.after.auction
        if auction:
            sealed = {bidder: bid or 0 for bidder, bid in (auction.sealed or {}).items() if bidder == seat}
            finish_auction(playout, auction, sealed)
            return
        match self.command:
            case OpenAuction(plant):
                playout.sell(seat, plant, position.minimum_bid(plant))
                return
            case Pass():
                playout.pass_by(seat)
            case ScrapPlant(plant):
                candidates.scrapping(seat, plant)(playout)
            case BuyFuel(fuel) if seat not in self.after.done:
                # On a map that sells one unit a turn, the seat will buy again.
                position.buy_fuel(seat, list(fuel))
            case BuyFuel(fuel):
                playout.buy_fuel(seat, list(fuel))
            case Build(cities):
                playout.build(seat, [position.setting.index[city] for city in cities])
            case Power():
                position.done.append(seat)
        position.money[seat], position.fuel[seat] = self.company.money, list(self.company.fuel)


def choice_of(mind: Mind, command: Command) -> Choice | None:
    """None if the rules refuse the command."""
    try:
        events = flow.judge(mind.game, mind.seat, command)
    except Refusal:
        return None
    return Choice(mind.seat, command, reduce(flow.evolve, events, mind.game))


def alternatives(mind: Mind, offers: tuple[Offer, ...], played: Choice, advised: Command) -> list[Choice]:
    """The legal moves worth comparing with the one played. Each differs from it, and from the others."""
    found = [played]
    for command in (advised, *_ideas(mind, offers, played.command, advised)):
        choice = choice_of(mind, command)
        if choice and all(choice.effect != other.effect for other in found):
            found.append(choice)
    return found[1:]


def _ideas(mind: Mind, offers: tuple[Offer, ...], played: Command, advised: Command) -> Iterator[Command]:
    position, seat = mind.position, mind.seat
    match offers[0], played, advised:
        case OpenAuctionOffer(), _, _:
            appraisal = Appraisal(position, mind.outlook, seat, mind.weights)
            plants = candidates.plants_to_open(appraisal, appraisal.choice())
            for plant in [played.plant, *plants] if isinstance(played, OpenAuction) else plants:
                yield OpenAuction(plant, position.minimum_bid(plant)) if plant else Pass()
        case BidOffer(min=least), _, _:
            yield from (Pass(), Bid(least))
        case SealedBidOffer(min=least), _, _:
            yield from (Pass(), SealedBid(least), SealedBid(least + 10))
        case ScrapPlantOffer(), _, _:
            yield from (offer.example for offer in offers)
        case _, BuyFuel(), BuyFuel() if mind.game.rules.hooks.units_a_turn != 1:
            yield from shopping.purchases_to_try(mind)
        case _, Build(cities, jump), Build(usual):
            route = cheapest_route(position, seat, MOST_DISTRICTS)
            names = tuple(position.setting.cities[city] for city in route.cities)
            yield Build(cities[:-1], jump if jump in cities[:-1] else None)
            powered = max(0, position.output(seat) - position.districts[seat])
            yield from (Build(names[:count]) for count in (len(cities), len(cities) + 1, len(usual), powered))
        case _, Power(), _:
            for run in candidates.runs_to_try(position, seat, best_run(position, seat)):
                yield Power(run.numbers, FuelOrder(*position.burnt(seat, run)))

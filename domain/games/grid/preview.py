"""What a command would cost, worked out from a view."""

from functools import reduce
from typing import Annotated

from domain.evolving import frozen
from domain.games.grid.administration import DistrictsPowered
from domain.games.grid.bidding import AuctionOpened, BidRaised, PlantSold
from domain.games.grid.building import DistrictBuilt, Leap
from domain.games.grid.commands import Build
from domain.games.grid.fast_bid import BidSealed, SealedAnswer
from domain.games.grid.flow import evolve, judge
from domain.games.grid.fuel import Fuel
from domain.games.grid.offers import CityCost, affordable_cities, affordable_jumps
from domain.games.grid.state import Grid, without
from domain.games.grid.storage import most_powered
from domain.games.grid.supply import FuelBought
from domain.ruleset import Command
from domain.shapes import OnlyIfSet


@frozen
class Route:
    city: str
    route: tuple[str, ...]
    """From the company's own city to the new one."""
    route_cost: int
    space_cost: int
    cost: int
    leap: Annotated[Leap | None, OnlyIfSet()] = None


@frozen
class GridPreview:
    cost: int
    """For a bid, the most that the seat would pay if it won."""
    income: int
    money_after: int
    fuel_after: Fuel
    powered: int
    """For `power`, the districts powered. Otherwise the most that the seat could then power."""
    can_supply: int
    """The districts that its plants and fuel could then supply, if it owned enough."""
    routes: tuple[Route, ...]
    """For `build`, each city in order."""
    next_cities: tuple[CityCost, ...]
    """For `build`, every city that it could still afford to add."""
    next_free_jumps: Annotated[tuple[CityCost, ...], OnlyIfSet()] = ()
    """For `build`, every city that it could still add with its free jump."""
    fine: Annotated[int, OnlyIfSet()] = 0
    """For `power`, what an outage has taken off `income`."""


def preview(game: Grid, seat: int, command: Command) -> GridPreview:
    events = judge(game, seat, command)
    after = reduce(evolve, events, game)
    company, can_supply = after.companies[seat], _can_supply(game, after, seat)
    cost, income, powered, routes = 0, 0, min(can_supply, len(company.cities)), []
    fine = 0
    for event in events:
        match event:
            case (
                AuctionOpened(bid=price)
                | BidRaised(amount=price)
                | BidSealed(answer=SealedAnswer(amount=int(price)))
                | PlantSold(price=price)
                | FuelBought(cost=price)
            ):
                cost = price
            case DistrictBuilt():
                cost += event.cost
                routes.append(
                    Route(event.city, event.route, event.route_cost, event.space_cost, event.cost, event.leap)
                )
            case DistrictsPowered():
                income, powered, fine = event.income, event.powered, event.fine
    return GridPreview(
        cost=cost,
        income=income,
        money_after=game.companies[seat].money - cost + income,
        fuel_after=company.fuel,
        powered=powered,
        can_supply=can_supply,
        routes=tuple(routes),
        next_cities=affordable_cities(after, seat) if isinstance(command, Build) else (),
        next_free_jumps=affordable_jumps(after, seat) if isinstance(command, Build) else (),
        fine=fine,
    )


def _can_supply(before: Grid, after: Grid, seat: int) -> int:
    company = after.companies[seat]
    holdings = [company.plants]
    if len(after.plants_of(seat)) > after.rules.plant_limit:
        # A plant bought unopposed is not run alongside the older one that it pushes out.
        holdings = [without(company.plants, older.number) for older in before.plants_of(seat)]
    zone = len(after.board.cities)
    return max(most_powered(after.rules.cards(plants), company.fuel, zone) for plants in holdings)

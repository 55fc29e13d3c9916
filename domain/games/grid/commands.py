"""What a seat can say."""

from typing import Annotated, Final

from domain.evolving import frozen
from domain.games.grid.fuel import FuelOrder, Market
from domain.ruleset import Command
from domain.shapes import Between, Count

CityId = Annotated[str, Between(1, 60)]


@frozen
class OpenAuction(Command):
    """Puts a plant up for auction. Under fast bid, `bid` is the minimum and the real bid is sealed next."""

    tag = "open_auction"
    plant: int
    bid: int


@frozen
class Bid(Command):
    tag = "bid"
    amount: int


@frozen
class SealedBid(Command):
    tag = "sealed_bid"
    amount: int


@frozen
class Pass(Command):
    """Drops out of the auction if there is one, and otherwise leaves Bidding for this round."""

    tag = "pass"


@frozen
class ScrapPlant(Command):
    tag = "scrap_plant"
    plant: int
    keep_fuel: FuelOrder | None = None
    """All that the company holds afterwards. By default coal is kept before oil."""


@frozen
class BuyFuel(Command):
    """The whole Supply turn. It may be empty."""

    tag = "buy_fuel"
    fuel: FuelOrder
    market: Market | None = None
    """On a map with two markets, the one to buy from. By default the south."""
    from_storage: Count = 0
    """On a map whose storage sells beside the market, how much of the coal comes from it."""


@frozen
class Build(Command):
    """The whole Build turn, priced city by city in this order. It may be empty."""

    tag = "build"
    cities: Annotated[tuple[CityId, ...], Between(0, 100)]
    free_jump: CityId | None = None
    """On a map with a free jump, the one of `cities` to reach with it."""


@frozen
class Power(Command):
    """The whole Administration turn. It may be empty."""

    tag = "power"
    plants: Annotated[tuple[int, ...], Between(0, 20)]
    fuel: FuelOrder | None = None
    """The total burnt. By default hybrids burn coal before oil."""


@frozen
class PlaceConsortium(Command):
    tag = "place_consortium"
    city: CityId


COMMANDS: Final = (OpenAuction, Bid, SealedBid, Pass, ScrapPlant, BuyFuel, Build, Power, PlaceConsortium)

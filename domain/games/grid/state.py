"""The whole state of a game, secrets included, and the small steps that events make of it."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, Final, Literal

from domain.evolving import evolve, frozen
from domain.games.grid.board import Board
from domain.games.grid.editions import STARTING_MONEY
from domain.games.grid.fuel import NO_FUEL, Fuel
from domain.games.grid.plants import Card, Plant
from domain.games.grid.variant import Arrangement, Rules
from domain.ruleset import Event, Outcome, Refusal
from domain.shapes import Sparse
from domain.turn import Turn

Phase = Literal["setup", "bidding", "supply", "build", "administration", "over"]
CONSORTIUM: Final = "consortium"
Occupant = int | Literal["consortium"]


@frozen
class Company:
    money: int = STARTING_MONEY
    plants: tuple[int, ...] = ()
    fuel: Fuel = NO_FUEL
    cities: tuple[str, ...] = ()


@frozen
class Consortium:
    markers: int
    plants: tuple[int, ...] = ()
    fuel: Fuel = NO_FUEL
    cities: tuple[str, ...] = ()
    # Whether it has had its turn in this phase.
    done: bool = False


@frozen
class Auction:
    plant: int
    bid: int
    leader: int
    # Going round from the opener. Under fast bid nobody leaves, and `bid` stays at the minimum.
    bidders: tuple[int, ...]
    # Fast bid only: seat -> amount, or None for a pass.
    sealed: Mapping[int, int | None] | None = None

    @property
    def awaited(self) -> tuple[int, ...]:
        if self.sealed is not None:
            return tuple(sorted(seat for seat in self.bidders if seat not in self.sealed))
        return (self.bidders[(self.bidders.index(self.leader) + 1) % len(self.bidders)],)


@frozen
class Scrapping:
    """A company that is over the plant limit and must scrap one of its older plants."""

    seat: int
    new_plant: int


@frozen
class PlantMarket:
    plants: tuple[int, ...] = ()
    deck: tuple[Card, ...] = ()
    rebate: int | None = None
    # The Stage 3 card is "waiting" in the market until Bidding ends, or has left and Stage 3 is "due".
    stage3: Literal["waiting", "due"] | None = None
    # What everyone saw go under the deck since it was last shuffled, and saw leave the game.
    buried: tuple[int, ...] = ()
    discarded: tuple[int, ...] = ()
    shuffles: int = 0


@frozen
class MapState(Sparse):
    """What a map's own rules keep track of. All of it is public, and a field that the map lacks is left out."""

    north_market: Fuel | None = None
    """Korea: units for sale in the north. `fuel_market` is the south."""
    coal_storage: int | None = None
    """South Africa: coal in the storage."""
    mine_market: int | None = None
    """Australia: tokens on the mine market."""
    mine_price: int | None = None
    """Australia: what the next seller gets for each unit."""
    surcharge: int = 0
    """Australia: added to the price of every fuel slot."""
    price_cap: int | None = None
    """India: dearer units are not for sale."""
    next_buyer: int | None = None
    """India: the seat that buys the next unit, once the first has had its turn."""
    built_this_round: int = 0
    """India: districts built by all companies together."""
    outage_above: int | None = None
    """India: more districts than this in one round cause an outage."""
    outage: bool = False
    """India: this round's income is cut."""
    oil_shift: int | None = None
    """Middle East: how many slots towards the cheap end the oil has moved."""
    stage2_card: Literal["in_deck", "waiting", "returned"] | None = None
    """Middle East: where the Stage 3 card is, whose first draw starts Stage 2."""
    jumps_used: tuple[int, ...] | None = None
    """Japan: the seats that have spent their free jump."""
    blocked: tuple[str, ...] = ()
    """Manhattan: cities that nobody can build in."""
    deck_stage: int | None = None
    """Manhattan: 1 for the first deck, 2 for the second, and 3 once both are used up."""
    pile: tuple[int, ...] = ()
    """Manhattan: the plants that will be the second deck."""
    second_purchase: int | None = None
    """Manhattan: the seat that won the rebate plant this round, and so may buy another."""
    held_plants: tuple[int, ...] = ()
    """Spain & Portugal: set aside until Stage 2."""
    known_top: tuple[int, ...] = ()
    """Spain & Portugal: the plants that everyone saw go on top of the deck, top first."""
    lowest_left: bool = False
    """Benelux and Russia: the lowest plant has already left in this round's Bidding."""


NO_MAP_STATE: Final = MapState()


@frozen
class Wishes:
    """The options that only chance's own steps read."""

    regions: tuple[str, ...] | None = None
    random_costs: bool = False
    arranged: Arrangement | None = None


@frozen
class Grid:
    rules: Rules
    wishes: Wishes
    board: Board
    companies: tuple[Company, ...]
    consortium: Consortium | None
    occupants: Mapping[str, tuple[Occupant, ...]]
    fuel_market: Fuel
    supply: Fuel
    market: PlantMarket = PlantMarket()
    round: int = 0
    stage: int = 1
    phase: Phase = "setup"
    order: tuple[int, ...] = ()
    done: tuple[int, ...] = ()
    auction: Auction | None = None
    scrapping: Scrapping | None = None
    plant_sold: bool = False
    phased_out: bool = False
    outcome: Outcome | None = None
    special: MapState = NO_MAP_STATE

    @property
    def for_sale(self) -> tuple[int, ...]:
        return self.rules.hooks.for_sale(self)

    @property
    def most_districts(self) -> int:
        return max(len(company.cities) for company in self.companies)

    @property
    def next_in_phase(self) -> int | None:
        if self.special.next_buyer is not None:
            return self.special.next_buyer
        order = reversed(self.order) if self.phase in ("supply", "build") else self.order
        return next((seat for seat in order if seat not in self.done), None)

    def minimum_bid(self, plant: int) -> int:
        return 1 if plant == self.market.rebate else plant

    def plants_of(self, seat: int) -> list[Plant]:
        return self.rules.cards(self.companies[seat].plants)

    def with_company(self, seat: int, **changes: Any) -> "Grid":
        changed = evolve(self.companies[seat], **changes)
        return evolve(self, companies=(*self.companies[:seat], changed, *self.companies[seat + 1 :]))

    def with_consortium(self, **changes: Any) -> "Grid":
        assert self.consortium is not None
        return evolve(self, consortium=evolve(self.consortium, **changes))

    def with_market(self, **changes: Any) -> "Grid":
        return evolve(self, market=evolve(self.market, **changes))

    def with_special(self, **changes: Any) -> "Grid":
        return evolve(self, special=evolve(self.special, **changes))

    def with_done(self, seat: int, **changes: Any) -> "Grid":
        return evolve(self, done=(*self.done, seat), **changes)

    def with_occupant(self, city: str, occupant: Occupant) -> "Grid":
        return evolve(self, occupants={**self.occupants, city: (*self.occupants.get(city, ()), occupant)})

    def without_plant(self, plant: int, *, discard: bool = False) -> "Grid":
        """Takes a plant out of the market; the rebate token does not outlast its plant."""
        market = self.market
        return self.with_market(
            plants=without(market.plants, plant),
            rebate=None if market.rebate == plant else market.rebate,
            discarded=(*market.discarded, plant) if discard else market.discarded,
        )


class GridEvent(Event):
    __slots__ = ()

    @abstractmethod
    def apply(self, game: Grid) -> Grid: ...


GridTurn = Turn[Grid]


def without(numbers: tuple[int, ...], number: int) -> tuple[int, ...]:
    return tuple(other for other in numbers if other != number)


def including(numbers: tuple[int, ...], number: int) -> tuple[int, ...]:
    return tuple(sorted((*numbers, number)))


def require_money(game: Grid, seat: int, amount: int, to: str) -> None:
    money = game.companies[seat].money
    if amount > money:
        raise Refusal("cannot_afford", f"You have ${money} and cannot {to}.")


def require_city(game: Grid, city: str) -> None:
    if city not in game.rules.city_names:
        raise Refusal("unknown_city", f'{game.rules.map.name} has no city with the id "{city}".')
    if city not in game.board.neighbours:
        raise Refusal("city_outside_zone", f"{game.rules.city_names[city]} lies outside this game's zone.")

"""The brain's own model of a game: mutable, quick to copy, and built from what a seat can see."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from domain.games.grid.bots.setting import (
    COAL,
    HYBRID,
    NEVER,
    NO_WAY,
    OIL,
    URANIUM,
    Fleet,
    Run,
    Setting,
    bills_of,
    fleet_of,
    setting_of,
)
from domain.games.grid.fuel import NO_FUEL
from domain.games.grid.state import Grid

BIDDING: Final = 0
SUPPLY: Final = 1
BUILD: Final = 2
ADMINISTRATION: Final = 3
OVER: Final = 4
_PHASES: Final = {"supply": SUPPLY, "build": BUILD, "administration": ADMINISTRATION, "over": OVER}
# In `deck`, where plants are their numbers.
STAGE3_CARD: Final = 0
# The occupants of a city that nobody can enter.
_FULL: Final = 3


class Position:
    """The inner lists of `fuel` and `reach` are shared between copies: replace them, never change them."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.round = 0
        self.stage = 1
        self.phase = BIDDING
        self.order: list[int] = []
        self.done: list[int] = []
        self.money: list[int] = []
        self.fleets: list[Fleet] = []
        self.fuel: list[list[int]] = []
        self.districts: list[int] = []
        # By seat and city: the route cost, or NEVER where the seat has built.
        self.reach: list[list[int]] = []
        # By city: its occupants, and the price of its next space or NEVER.
        self.taken: list[int] = []
        self.space: list[int] = []
        self.stock: list[int] = []
        # By kind, units for sale and units bought.
        self.bills: list[list[list[int]]] = setting.bills[0]
        # The coal outside the market and the plants, which the USA sells from storage.
        self.spare_coal = 0
        self.market: list[int] = []
        # Top last. Empty until a search deals a deck that fits what has been seen.
        self.deck: list[int] = []
        self.rebate = 0
        self.stage3_waiting = False
        self.stage3_due = False
        self.plant_sold = False
        self.phased_out = False
        self.consortium: Fleet | None = None
        self.consortium_done = False
        self.markers = 0
        # For the rules of single maps. `barred` is by seat: it may not bid on uranium plants.
        self.barred: list[bool] = []
        self.all_for_sale = False
        self.mine_market = 0
        self.built = 0

    def copy(self) -> "Position":
        other = Position(self.setting)
        other.round, other.stage, other.phase = self.round, self.stage, self.phase
        other.order, other.done, other.money = self.order[:], self.done[:], self.money[:]
        other.fleets, other.fuel, other.districts = self.fleets[:], self.fuel[:], self.districts[:]
        other.reach, other.taken, other.space = self.reach[:], self.taken[:], self.space[:]
        other.stock, other.market, other.deck = self.stock[:], self.market[:], self.deck[:]
        other.rebate, other.plant_sold, other.phased_out = self.rebate, self.plant_sold, self.phased_out
        other.stage3_waiting, other.stage3_due = self.stage3_waiting, self.stage3_due
        other.consortium, other.consortium_done = self.consortium, self.consortium_done
        other.markers, other.spare_coal = self.markers, self.spare_coal
        other.bills, other.barred, other.all_for_sale = self.bills, self.barred[:], self.all_for_sale
        other.mine_market, other.built = self.mine_market, self.built
        return other

    def for_sale(self) -> list[int]:
        if self.stage == 3 or self.all_for_sale:
            return self.market[:]
        count, plants = self.setting.hooks.plants_for_sale, self.setting.rules.plants
        if self.setting.hooks.next_renewable_for_sale and len(self.market) > count:
            count += plants[self.market[count]].fuel == "renewable"
        return self.market[:count]

    def may_pass(self, seat: int) -> bool:
        return self.round > 1 or bool(self.fleets[seat].cards)

    def may_bid(self, seat: int, plant: int) -> bool:
        return not (self.barred[seat] and self.setting.burns[plant] == URANIUM)

    def mine_price(self, tokens: int) -> int:
        """What a unit of uranium fetches with so many tokens on the mine market."""
        prices = self.setting.hooks.mine_prices
        return prices[-1 - max(0, tokens)] if tokens < len(prices) else 0

    def at_market(self, prices: Sequence[Sequence[int]]) -> "Position":
        """This position with just these units for sale. By kind, in the order that they sell."""
        other = self.copy()
        other.stock, other.spare_coal = [len(units) for units in prices], 0
        other.bills = [bills_of(tuple(reversed(units))) for units in prices]
        return other

    def minimum_bid(self, plant: int) -> int:
        return 1 if plant == self.rebate else plant

    def still_to_act(self) -> list[int]:
        seats = [seat for seat in self.order if seat not in self.done]
        return seats[::-1] if self.phase in (SUPPLY, BUILD) else seats

    def output(self, seat: int) -> int:
        """What the seat's plants can power on the fuel that it holds."""
        return self.fleets[seat].output_on(self.fuel[seat])

    def enter_stage(self, stage: int) -> None:
        self.stage, self.bills = stage, self.setting.bills[stage - 1]
        self.space = self.spaces_in(stage)

    def spaces_in(self, stage: int) -> list[int]:
        return [spaces[taken] for spaces, taken in zip(self.setting.spaces[stage - 1], self.taken)]  # noqa: B905

    def occupy(self, city: int) -> None:
        taken = self.taken[city] + 1
        self.taken[city] = taken
        self.space[city] = self.setting.spaces[self.stage - 1][city][taken]
        # Nobody crosses the sea to a city that is taken.
        for seat, reach in enumerate(self.reach if self.setting.islands else ()):
            if self.districts[seat] and not _has_landed(self.setting, reach, city):
                self.reach[seat] = [NO_WAY if other == city else toll for other, toll in enumerate(reach)]

    def build(self, seat: int, city: int) -> int:
        cost = self.reach[seat][city] + self.space[city]
        self.money[seat] -= cost
        self.reach[seat] = extended(self, self.reach[seat], city, self.districts[seat] == 0)
        if self.setting.allows_uranium[city]:
            self.barred[seat] = False
        self.districts[seat] += 1
        self.occupy(city)
        if self.markers and self.taken[city] == 1:
            self.markers -= 1
            self.occupy(city)
        return cost

    def bill(self, order: list[int]) -> int:
        if order[COAL] > self.stock[COAL] + self.spare_coal:
            return NEVER
        bills, total = self.bills, 0
        for kind in range(4):
            if order[kind]:
                total += bills[kind][self.stock[kind]][order[kind]]
        return total

    def buy_fuel(self, seat: int, order: list[int]) -> None:
        self.money[seat] -= self.bill(order)
        self.spare_coal -= max(0, order[COAL] - self.stock[COAL])
        held = self.fuel[seat][:]
        for kind in range(4):
            if order[kind]:
                held[kind] += order[kind]
                self.stock[kind] = max(0, self.stock[kind] - order[kind])
        self.fuel[seat] = held

    def burnt(self, seat: int, run: Run) -> list[int]:
        """Hybrids burn the fuel that is cheaper to replace."""
        held, burnt = self.fuel[seat], run.needs[:4]
        if run.needs[HYBRID]:
            first = COAL if self.stock[COAL] >= self.stock[OIL] else OIL
            units = min(run.needs[HYBRID], held[first] - burnt[first])
            burnt[first] += units
            burnt[1 - first] += run.needs[HYBRID] - units
        return burnt

    def replace_plant(self, seat: int, old: int, new: int) -> None:
        """Either may be 0, for none."""
        numbers = [number for number in self.fleets[seat].cards if number != old]
        if new:
            numbers.append(new)
            numbers.sort()
        self.fleets[seat] = fleet_of(self.setting.deck, tuple(numbers))
        if old:
            self.fuel[seat] = self.fleets[seat].kept(self.fuel[seat])

    def leave_round_1(self) -> None:
        """Where round 1 allows only start cities, routes are priced afresh."""
        if self.round == 1 and self.setting.starts:
            self.round = 2
            for seat, reach in enumerate(self.reach):
                owned = tuple(self.setting.cities[city] for city, toll in enumerate(reach) if toll == NEVER)
                self.reach[seat] = _reach_of(self.setting, owned)


def extended(position: Position, reach: list[int], city: int, first: bool) -> list[int]:
    """A network's route costs once it takes in this city."""
    setting = position.setting
    if setting.islands:
        wider = _over_islands(position, reach, city, first)
    elif setting.starts and position.round == 1:
        # The second district is a jump to another start city, and there is no third.
        wider = reach[:] if first else [toll if toll == NEVER else NO_WAY for toll in reach]
    else:
        return _along_links(setting, reach, city, first)
    wider[city] = NEVER
    return wider


def _has_landed(setting: Setting, reach: list[int], city: int) -> bool:
    return any(reach[other] == NEVER for other in setting.islands[city])


def _over_islands(position: Position, reach: list[int], city: int, first: bool) -> list[int]:
    setting = position.setting
    tolls, landed = setting.tolls[city], _has_landed(setting, reach, city)
    wider = (
        [NO_WAY if taken else toll for toll, taken in zip(tolls, position.taken, strict=True)]
        if first
        else reach[:]
    )
    for other in setting.islands[city]:
        if not landed or tolls[other] < reach[other] < NEVER:
            wider[other] = tolls[other]
    return wider


def _along_links(setting: Setting, reach: list[int], city: int, first: bool) -> list[int]:
    tolls = setting.tolls[city]
    wider = tolls[:] if first else [new if new < old < NEVER else old for old, new in zip(reach, tolls)]  # noqa: B905
    wider[city] = NEVER
    return wider


def position_of(game: Grid) -> Position:
    setting = setting_of(game.rules, game.board)
    position = Position(setting)
    position.round, position.phase = game.round, _PHASES.get(game.phase, BIDDING)
    position.order, position.done = list(game.order), list(game.done)
    special = game.special
    position.taken = [
        _FULL if city in special.blocked else len(game.occupants.get(city, ())) for city in setting.cities
    ]
    allowed = game.rules.uranium_cities
    for company in game.companies:
        position.money.append(company.money)
        position.fleets.append(fleet_of(setting.deck, company.plants))
        position.fuel.append(list(company.fuel))
        position.districts.append(len(company.cities))
        position.reach.append(_reach_in(position, company.cities))
        position.barred.append(allowed is not None and allowed.isdisjoint(company.cities))
    position.enter_stage(game.stage)
    position.stock, position.market = (
        list(game.fuel_market + (special.north_market or NO_FUEL)),
        list(game.market.plants),
    )
    position.all_for_sale = setting.hooks.sells_whole_market(game)
    position.mine_market, position.built = special.mine_market or 0, special.built_this_round
    position.rebate, position.spare_coal = game.market.rebate or 0, game.supply.coal
    if special.coal_storage is not None:
        position.spare_coal = special.coal_storage
    position.stage3_waiting, position.stage3_due = (
        game.market.stage3 == "waiting",
        game.market.stage3 == "due",
    )
    position.plant_sold, position.phased_out = game.plant_sold, game.phased_out
    if game.consortium:
        position.consortium = fleet_of(setting.deck, game.consortium.plants)
        position.consortium_done, position.markers = game.consortium.done, game.consortium.markers
    return position


def _reach_in(position: Position, cities: tuple[str, ...]) -> list[int]:
    setting = position.setting
    if not setting.islands:
        return list(_reach_of(setting, cities))
    reach = setting.first_reach[:]
    for count, city in enumerate(cities):
        reach = extended(position, reach, setting.index[city], count == 0)
    return reach


@lru_cache(maxsize=1024)
def _reach_of(setting: Setting, cities: tuple[str, ...]) -> list[int]:
    if not cities:
        return setting.first_reach
    return _along_links(setting, _reach_of(setting, cities[:-1]), setting.index[cities[-1]], len(cities) == 1)

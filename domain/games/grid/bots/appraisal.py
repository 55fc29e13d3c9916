"""Bidding: what each plant is worth to one company, and how far to bid for it."""

from typing import Final

from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import Position
from domain.games.grid.bots.setting import HYBRID, NEVER
from domain.games.grid.bots.traits import Weights
from domain.games.grid.special.australia import removal

# The share of a mine's earnings that is worth paying for now.
_MINE_SHARE: Final = 0.6


def weakest(outlook: Outlook, weights: Weights, plants: tuple[int, ...]) -> int:
    """The plant to scrap."""
    worst, lowest = 0, float(NEVER)
    for plant in plants:
        rating = outlook.setting.powers[plant] - weights.scrap_fuel * outlook.running_cost(plant)
        if rating < lowest:
            worst, lowest = plant, rating
    return worst


class Appraisal:
    """One company's view of the plant market. It holds until that company buys or the phase ends."""

    def __init__(self, position: Position, outlook: Outlook, seat: int, weights: Weights) -> None:
        setting, fleet = position.setting, position.fleets[seat]
        self.position, self.outlook, self.seat, self.weights = position, outlook, seat, weights
        self.capacity = fleet.capacity
        self.districts = position.districts[seat]
        full = len(fleet.numbers) >= setting.plant_limit
        self.scrapped = weakest(outlook, weights, fleet.numbers) if full else 0
        self.saved = outlook.running_cost(self.scrapped)

        bill, held = 0.0, position.fuel[seat]
        for kind in range(HYBRID + 1):
            bill += fleet.needs[kind] * outlook.prices[kind]
        for kind in range(HYBRID):
            bill -= held[kind] * outlook.prices[kind]
        # What is left for a plant and for districts once this round's fuel is bought.
        self.cash = position.money[seat] - max(0.0, bill)
        cheapest = min([toll + space for toll, space in zip(position.reach[seat], position.space)])  # noqa: B905
        self.district_cost = min(60.0, (2 * cheapest + setting.usual_cost) / 3)
        self.rival_capacity = 0
        for other in range(setting.seats):
            if other != seat:
                self.rival_capacity = max(self.rival_capacity, position.fleets[other].capacity)
        self.known: dict[int, float] = {}
        # What a plant must beat to be chosen.
        self.floor = 0.0 if position.may_pass(seat) else float(-NEVER)

    def worth(self, plant: int) -> float:
        """The price at which buying this plant is no better than buying none."""
        if plant not in self.known:
            self.known[plant] = self._worth(plant)
        return self.known[plant]

    def mine_income(self, plant: int) -> int:
        """What the mine would earn in a round, once its own sales have had their effect on the price."""
        position = self.position
        mines = 1 + sum(len(fleet.mines) for fleet in position.fleets)
        tokens = position.mine_market + 2 * (mines - removal(position.setting.seats, position.stage))
        full = len(position.setting.hooks.mine_prices)
        return position.setting.mined[plant] * position.mine_price(min(full - 1, tokens))

    def _worth(self, plant: int) -> float:
        position, outlook, weights = self.position, self.outlook, self.weights
        setting = position.setting
        if setting.mined[plant]:
            return _MINE_SHARE * self.mine_income(plant) * outlook.left if self.capacity else 0.0
        powers, lost = setting.powers[plant], setting.powers[self.scrapped]
        before, after = self.capacity, self.capacity + powers - lost
        cost = outlook.added_cost(plant, self.scrapped)
        if powers <= lost and cost >= self.saved:
            return 0.0

        # The districts that the company can own this round and the next, with the plant and without.
        rest = self.cash - position.minimum_bid(plant) - cost + self.saved
        now = self.districts + max(0.0, rest) / self.district_cost
        otherwise = self.districts + max(0.0, self.cash) / self.district_cost
        soon = now + 0.6 * setting.income[min(after, int(now))] / self.district_cost
        last, lead = setting.ends_at + 1, self.rival_capacity + 1

        worth = weights.plant + weights.size[powers] - weights.size[lost]
        worth += weights.power_now * (min(now, float(after)) - min(otherwise, float(before)))
        worth += weights.power_soon * (min(soon, float(after)) - min(soon, float(before)))
        worth += weights.power_last * (min(last, after) - min(last, before))
        worth += weights.power_lead * (min(lead, after) - min(lead, before))
        worth -= weights.power_idle * max(0.0, before - soon)
        worth += weights.saved_rounds * self.saved - weights.fuel_rounds * cost
        worth -= weights.shortage * outlook.shortage(plant)
        if not self.scrapped:
            worth += weights.free_slot
        if after > before:
            idle = rest - max(0, after - self.districts) * self.district_cost
            worth += weights.idle_money * max(0.0, min(150.0, idle))
        highest = position.fleets[self.seat].highest
        for other in range(setting.seats):
            theirs = position.fleets[other].highest or 8
            if (
                other != self.seat
                and position.districts[other] == self.districts
                and highest < theirs < plant
            ):
                worth -= weights.plant_order
        return worth

    def bargain(self, plant: int) -> float:
        """Its worth above its minimum bid."""
        least = self.position.minimum_bid(plant)
        allowed = least <= self.position.money[self.seat] and self.position.may_bid(self.seat, plant)
        return self.worth(plant) - least if allowed else float(-NEVER)

    def choice(self) -> int:
        """The plant to put up for auction, or 0 to pass."""
        best, most = 0, self.floor
        for plant in self.position.for_sale():
            bargain = self.bargain(plant)
            if bargain > most:
                best, most = plant, bargain
        return best

    def fallback(self, plant: int) -> int:
        """The best bargain that will be for sale once this plant is gone, or 0."""
        best, most = 0, self.floor
        for other in self.position.market[: len(self.position.for_sale()) + 1]:
            if other != plant and self.bargain(other) > most:
                best, most = other, self.bargain(other)
        return best

    def limit(self, plant: int) -> int:
        """The highest bid. Below the minimum if the plant is not wanted."""
        position, weights = self.position, self.weights
        least, margin = position.minimum_bid(plant), self.bargain(plant)
        if margin <= 0 and position.may_pass(self.seat):
            return 0
        if other := self.fallback(plant):
            alone = position.setting.seats - len(position.done) <= 2
            margin -= self.bargain(other) * (weights.fallback_alone if alone else weights.fallback_crowd)
        if margin < 0:
            return 0
        spare = self.cash - self.outlook.added_cost(plant, self.scrapped) + self.saved
        spare -= (
            weights.build_reserve * self.district_cost * max(0, min(4, self.capacity + 1 - self.districts))
        )
        return min(position.money[self.seat], max(least, int(min(spare, least + margin * weights.keenness))))

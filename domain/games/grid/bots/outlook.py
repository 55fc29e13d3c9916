"""What lies ahead, as anyone at the table can work it out: the rounds left, and the price of fuel."""

from collections.abc import Sequence
from typing import Final

from domain.games.grid.bots.position import BIDDING, BUILD, Position
from domain.games.grid.bots.setting import COAL, FREE, HYBRID, OIL, URANIUM

# Some plants stand idle in any round.
_IN_USE: Final = 0.85
_USUAL_PLANT_PRICE: Final = 25
_USUAL_FUEL_BILL: Final = 22


class Outlook:
    # By kind, the units on the market that are too dear to be sold.
    beyond_cap: Sequence[int] = (0, 0, 0, 0)

    def __init__(self, position: Position) -> None:
        self.setting = position.setting
        self.left: float = rounds_left(position)
        # The rounds ahead at which a plant's fuel is priced: about the middle of its working life.
        self.ahead: float = min(2.5, self.left / 2)
        self.stock: list[int] = position.stock[:]
        self.demand: list[float] = _demand(position)
        stage = position.stage
        self.resupply: list[int] = self.setting.resupply[stage - 1][:]
        self.surcharge: int = self.setting.hooks.surcharges[stage - 1]
        if (cap := self.setting.hooks.price_caps[stage - 1]) is not None:
            self.beyond_cap = [sum(price > cap for price in track) for track in self.setting.tracks]
        if position.phased_out:
            self.resupply[URANIUM] = 0
        # By what a plant burns: the price of a unit over the coming rounds.
        self.prices: list[float] = [self.price(kind, self.ahead, 0) for kind in range(4)]
        self.prices += [min(self.prices[COAL], self.prices[OIL]), 0.0]

    def level(self, kind: int, rounds: float, extra: float) -> float:
        """The units for sale halfway through Supply in so many rounds, if `extra` more are burnt in each."""
        demand = self.demand[kind] + extra
        return self.stock[kind] - rounds * (demand - self.resupply[kind]) - demand / 2

    def price(self, kind: int, rounds: float, extra: float) -> float:
        track, level = self.setting.tracks[kind], self.level(kind, rounds, extra)
        if level >= 1:
            return float(track[min(len(track), int(level + 0.5)) - 1] + self.surcharge)
        if kind == COAL and self.setting.storage_price:
            return float(self.setting.storage_price)
        # A fuel that runs out costs more than its price: plants stand idle.
        return track[0] + self.surcharge + min(4.0, (1 - level) / 2)

    def running_cost(self, plant: int) -> float:
        """A round's fuel for a plant that somebody owns."""
        return self.setting.demand[plant] * self.prices[self.setting.burns[plant]]

    def added_cost(self, plant: int, replaced: int) -> float:
        """A round's fuel for a plant from the market, whose own demand will raise the price."""
        kind, demand = self.setting.burns[plant], self.setting.demand[plant]
        if kind == FREE:
            return 0.0
        extra = demand - (self.setting.demand[replaced] if self.setting.burns[replaced] == kind else 0)
        if kind == HYBRID:
            return demand * min(
                self.price(COAL, self.ahead, extra / 2), self.price(OIL, self.ahead, extra / 2)
            )
        return demand * self.price(kind, self.ahead, extra)

    def shortage(self, plant: int) -> float:
        """From 0 to 1: how likely the last buyer is to find none of this plant's fuel before the end."""
        kind = self.setting.burns[plant]
        if kind >= HYBRID or (kind == COAL and self.setting.storage_price):
            return 0.0
        extra = self.setting.demand[plant]
        rest = self.level(kind, min(3.0, self.left), extra) - (self.demand[kind] + extra) / 2
        return max(0.0, min(1.0, (2 + self.beyond_cap[kind] - rest) / 8))


def rounds_left(position: Position) -> float:
    """After this one. 0 means that someone can end the game now."""
    setting, furthest = position.setting, 0.0
    for seat in range(setting.seats):
        cash, capacity = position.money[seat], position.fleets[seat].capacity
        waiting = seat not in position.done
        if position.phase == BIDDING and waiting:
            cash -= _USUAL_PLANT_PRICE
            capacity += 3
        if position.phase == BIDDING or (position.phase < BUILD and waiting):
            cash -= _USUAL_FUEL_BILL
        districts = position.districts[seat]
        furthest = max(furthest, districts, min(districts + cash / setting.usual_cost, capacity + 3))
    # Companies add about three districts a round at the end, and fewer before.
    gap = max(0.0, setting.ends_at - furthest)
    return gap / 3 + gap * gap / 70


def _demand(position: Position) -> list[float]:
    needs = [0, 0, 0, 0, 0]
    for fleet in position.fleets if position.consortium is None else [*position.fleets, position.consortium]:
        for kind in range(5):
            needs[kind] += fleet.needs[kind]
    # Hybrids go to whichever of coal and oil has more to spare.
    lead = position.stock[COAL] - needs[COAL] - position.stock[OIL] + needs[OIL]
    coal = max(0, min(needs[HYBRID], (needs[HYBRID] + lead) // 2))
    needs[COAL] += coal
    needs[OIL] += needs[HYBRID] - coal
    return [units * _IN_USE for units in needs[:4]]

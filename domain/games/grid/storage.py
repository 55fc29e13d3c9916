"""What a set of plants can store and burn. A company's fuel is pooled: it moves freely between its plants."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from domain.evolving import frozen
from domain.games.grid.fuel import KINDS, NO_FUEL, Fuel
from domain.games.grid.plants import Burns, Plant


@frozen
class Room:
    single: Fuel
    hybrid: int

    def fits(self, fuel: Fuel) -> bool:
        spilt = max(0, fuel.coal - self.single.coal) + max(0, fuel.oil - self.single.oil)
        return (
            spilt <= self.hybrid
            and fuel.biomass <= self.single.biomass
            and fuel.uranium <= self.single.uranium
        )

    def left(self, held: Fuel) -> Fuel:
        """Room for each fuel if no other is bought."""
        shared = self.left_for_coal_and_oil(held)
        most = self.single + Fuel(self.hybrid, self.hybrid) - held
        return Fuel(min(most.coal, shared), min(most.oil, shared), most.biomass, most.uranium)

    def left_for_coal_and_oil(self, held: Fuel) -> int:
        return self.single.coal + self.single.oil + self.hybrid - held.coal - held.oil


def demand_of(plants: Sequence[Plant], *, stored: bool = False) -> Room:
    return _total(tuple([(plant.fuel, plant.stores if stored else plant.demand) for plant in plants]))


@lru_cache(maxsize=2048)
def _total(demands: tuple[tuple[Burns, int], ...]) -> Room:
    units = dict.fromkeys((*KINDS, "hybrid", "renewable", "fusion"), 0)
    for fuel, amount in demands:
        units[fuel] += amount
    return Room(Fuel(*(units[kind] for kind in KINDS)), units["hybrid"])


def room_of(plants: Sequence[Plant]) -> Room:
    return demand_of(plants, stored=True)


def mixes(plants: Sequence[Plant]) -> list[Fuel]:
    """Every total that runs all of these plants once, most coal first."""
    demand = demand_of(plants)
    if not demand.hybrid:
        return [demand.single]
    return [demand.single + Fuel(demand.hybrid - oil, oil) for oil in range(demand.hybrid + 1)]


def ways_to_run(plants: Sequence[Plant], held: Fuel) -> list[Fuel]:
    return [mix for mix in mixes(plants) if held.covers(mix)]


def selections(plants: Sequence[Plant]) -> Iterator[tuple[Plant, ...]]:
    for count in range(len(plants) + 1):
        yield from combinations(plants, count)


def output_of(plants: Sequence[Plant]) -> int:
    return sum([plant.powers for plant in plants])


def most_powered(plants: Sequence[Plant], held: Fuel, districts: int) -> int:
    return min(districts, max(output_of(run) for run in selections(plants) if ways_to_run(run, held)))


def ways_to_keep(plants: Sequence[Plant], held: Fuel) -> list[Fuel]:
    """Every holding that fits these plants and drops nothing that would still fit, most coal first."""
    room = room_of(plants)
    stays = Fuel(*map(min, held, room.single))
    spare = held - stays
    kept = min(room.hybrid, spare.coal + spare.oil)
    most_coal, least_coal = min(kept, spare.coal), max(0, kept - spare.oil)
    return [stays + Fuel(coal, kept - coal) for coal in range(most_coal, least_coal - 1, -1)]


def lay_out(plants: Sequence[Plant], held: Fuel) -> list[Fuel]:
    """One way for the pooled fuel to lie on the plants, for drawing."""
    laid = [NO_FUEL] * len(plants)
    # Single-fuel plants fill first, or a hybrid could take the room that only it can give to the other fuel.
    for index, plant in sorted(enumerate(plants), key=lambda pair: pair[1].fuel == "hybrid"):
        if plant.demand and any(held):
            laid[index] = ways_to_keep([plant], held)[0]
            held -= laid[index]
    return laid

"""What never changes in a game, as lists of numbers that are quick to read."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from typing import Final

from domain.games.grid.board import NO_ROUTE, Board
from domain.games.grid.editions import MOST_DISTRICTS
from domain.games.grid.fuel import KINDS, NO_FUEL
from domain.games.grid.plants import Cards
from domain.games.grid.special.uk_ireland import CROSSING_FEE
from domain.games.grid.variant import Rules

COAL: Final = 0
OIL: Final = 1
BIOMASS: Final = 2
URANIUM: Final = 3
HYBRID: Final = 4
FREE: Final = 5
_BURNS: Final = {"coal": COAL, "oil": OIL, "biomass": BIOMASS, "uranium": URANIUM, "hybrid": HYBRID}
# The price of what cannot be had.
NEVER: Final = 9999
# The route cost of a city that the map's rules keep a company from, for now.
NO_WAY: Final = 5000
# More units of one fuel than any plants can store.
_MOST_UNITS: Final = 34


class Run:
    """Some plants, run once."""

    def __init__(self, deck: Cards, numbers: tuple[int, ...]) -> None:
        plants = deck.plants
        self.numbers = numbers
        self.output: int = sum(plants[number].powers for number in numbers)
        self.needs: list[int] = [0] * 6
        for number in numbers:
            self.needs[_BURNS.get(plants[number].fuel, FREE)] += plants[number].demand

    def fed_by(self, fuel: list[int]) -> bool:
        needs = self.needs
        coal, oil = fuel[COAL] - needs[COAL], fuel[OIL] - needs[OIL]
        return (
            coal >= 0
            and oil >= 0
            and coal + oil >= needs[HYBRID]
            and fuel[BIOMASS] >= needs[BIOMASS]
            and fuel[URANIUM] >= needs[URANIUM]
        )


class Fleet:
    """A company's plants. `cards` has its mines too, and `numbers` does not."""

    def __init__(self, deck: Cards, cards: tuple[int, ...]) -> None:
        self.cards = cards
        self.numbers = numbers = tuple(number for number in cards if not deck.plants[number].mine)
        self.mines: list[int] = [deck.plants[number].powers for number in cards if number not in numbers]
        self.stores: list[int] = [0] * 6
        for number in numbers:
            self.stores[_BURNS.get(deck.plants[number].fuel, FREE)] += deck.plants[number].stores
        runs = [
            _run_of(deck, some) for size in range(len(numbers) + 1) for some in combinations(numbers, size)
        ]
        self.capacity: int = runs[-1].output
        self.needs: list[int] = runs[-1].needs
        self.highest: int = max(cards, default=0)
        self.runs: list[Run] = sorted(runs, key=lambda run: -run.output)

    def output_on(self, fuel: list[int]) -> int:
        for run in self.runs:
            if run.fed_by(fuel):
                return run.output
        return 0

    def room(self, fuel: list[int], kind: int) -> int:
        stores = self.stores
        own = stores[kind] - fuel[kind]
        if kind > OIL:
            return own
        return own + stores[HYBRID] - max(0, fuel[1 - kind] - stores[1 - kind])

    def kept(self, fuel: list[int]) -> list[int]:
        """What fits of this fuel, coal before oil."""
        stores = self.stores
        coal = min(fuel[COAL], stores[COAL] + stores[HYBRID])
        oil = min(fuel[OIL], self.room([coal, 0, 0, 0], OIL))
        return [coal, oil, min(fuel[BIOMASS], stores[BIOMASS]), min(fuel[URANIUM], stores[URANIUM])]


@lru_cache(maxsize=32768)
def _run_of(deck: Cards, numbers: tuple[int, ...]) -> Run:
    return Run(deck, numbers)


@lru_cache(maxsize=16384)
def fleet_of(deck: Cards, numbers: tuple[int, ...]) -> Fleet:
    return Fleet(deck, numbers)


@lru_cache(maxsize=512)
def bills_of(track: tuple[int, ...], beyond: int = NEVER, cap: int | None = None) -> list[list[int]]:
    """By units for sale and then by units bought. The track runs dearest first."""
    prices = [NEVER if cap is not None and price > cap else price for price in track]
    return [
        [0, *accumulate((*prices[:stock][::-1], *[beyond] * _MOST_UNITS))] for stock in range(len(track) + 1)
    ]


def _padded(spaces: Sequence[int]) -> list[int]:
    return [*spaces, *[NEVER] * (4 - len(spaces))]


class Setting:
    """Cities are numbered in the board's order, and the plant lists are indexed by plant number."""

    def __init__(self, rules: Rules, board: Board) -> None:
        self.rules = rules
        self.hooks = hooks = rules.hooks
        self.deck: Cards = rules.deck
        self.seats: int = rules.variant.seats
        self.ends_at: int = rules.ends_at
        self.stage2_at: int = rules.stage2_at
        self.plant_limit: int = rules.plant_limit
        self.rebate: bool = rules.rebate
        self.outgrown_leave: bool = rules.outgrown_plants_leave
        self.phase_out_plant: int = rules.special.phase_out_plant or 0
        self.storage_price: int = rules.special.coal_storage_price or hooks.storage_price
        self.income: list[int] = [rules.income(powered) for powered in range(2 * MOST_DISTRICTS)]
        self.cities: tuple[str, ...] = board.cities
        self.index: dict[str, int] = {city: index for index, city in enumerate(board.cities)}
        self._read_fuel()
        self._read_plants()
        self._read_spaces()
        self._read_routes(board)

    def _read_fuel(self) -> None:
        """Forecasts treat two markets as one. A real purchase is priced at the market that it comes from."""
        rules, hooks, north = self.rules, self.hooks, self.rules.north
        extra = north.resupply if north else (NO_FUEL,) * 3
        self.resupply: list[list[int]] = [
            list(a + b) for a, b in zip(rules.fuel.resupply, extra, strict=True)
        ]
        tracks = [
            sorted(rules.fuel.tracks[kind] + (north.tracks[kind] if north else ()), reverse=True)
            for kind in KINDS
        ]
        self.most_stock: list[int] = [len(track) for track in tracks]
        self.totals: list[int] = list(rules.fuel_total)
        # A fuel that the map lacks still needs a price for forecasts.
        self.tracks: list[list[int]] = [track or [16] for track in tracks]
        # bills[stage - 1][kind][units for sale][units bought]
        self.bills: list[list[list[list[int]]]] = [
            [
                bills_of(
                    tuple(price + surcharge for price in track),
                    (kind == COAL and self.storage_price) or NEVER,
                    cap,
                )
                for kind, track in enumerate(tracks)
            ]
            for surcharge, cap in zip(hooks.surcharges, hooks.price_caps, strict=True)
        ]

    def _read_plants(self) -> None:
        size = max(self.rules.plants, default=0) + 1
        self.burns: list[int] = [FREE] * size
        self.demand: list[int] = [0] * size
        self.powers: list[int] = [0] * size
        self.mined: list[int] = [0] * size
        for number, plant in self.rules.plants.items():
            if plant.mine:
                self.mined[number] = plant.powers
            else:
                self.burns[number] = _BURNS.get(plant.fuel, FREE)
                self.demand[number], self.powers[number] = plant.demand, plant.powers

    def _read_spaces(self) -> None:
        rules = self.rules
        # spaces[stage - 1][city][occupants]
        self.spaces: list[list[list[int]]] = [
            [_padded(stage[city]) for city in self.cities] for stage in rules.spaces
        ]
        self.cheapest_space: int = min(min(spaces) for spaces in self.spaces[-1])
        allowed = rules.uranium_cities
        self.allows_uranium: list[bool] = [allowed is None or city in allowed for city in self.cities]

    def _read_routes(self, board: Board) -> None:
        cities = [city for city in self.rules.map.cities if city.id in self.index]
        self.starts: list[int] = [index for index, city in enumerate(cities) if city.start]
        # The route cost of a first district.
        self.first_reach: list[int] = [
            NO_WAY if city.foreign or (self.starts and not city.start) else 0 for city in cities
        ]
        # By city, all the cities of its island. Empty if the zone is in one piece.
        self.islands: list[list[int]] = []
        if len({city.island for city in cities}) > 1:
            self.islands = [
                [at for at, other in enumerate(cities) if other.island == city.island] for city in cities
            ]
        rows = [[board.distances(start)[city] for city in board.cities] for start in board.cities]
        self.tolls: list[list[int]] = [
            [CROSSING_FEE if toll >= NO_ROUTE else toll for toll in row] for row in rows
        ]
        # A city's first space counts as far as it is dearer than the usual $10.
        extra = [spaces[0] - 10 for spaces in self.spaces[-1]]
        nearest = [
            [0, *sorted(toll + extra[city] for city, toll in enumerate(row) if city != start), 0, 0]
            for start, row in enumerate(self.tolls)
        ]
        # How far a city lies from its five nearest: low in the middle of a cheap cluster.
        self.remoteness: list[int] = [sum(row[1:6]) // 5 for row in nearest]
        # What a district usually costs late in a game on this board.
        self.usual_cost: float = 15 + sum(row[1] + row[2] for row in nearest) / (2 * len(nearest))


@lru_cache(maxsize=64)
def setting_of(rules: Rules, board: Board) -> Setting:
    return Setting(rules, board)

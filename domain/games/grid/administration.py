"""Administration: powering districts for income, and the final count."""

from collections.abc import Sequence
from typing import Annotated, Literal

from domain.evolving import evolve, frozen
from domain.games.grid.editions import LAST_ROUND
from domain.games.grid.fuel import Fuel
from domain.games.grid.state import Grid, GridEvent
from domain.games.grid.storage import mixes, most_powered, output_of, ways_to_run
from domain.games.grid.words import district_words, fuel_words, listing, plant_words
from domain.ruleset import Outcome, Placing, Refusal, rank
from domain.shapes import OnlyIfSet

Ending = Literal["target_reached", "last_round", "nowhere_to_build"]


@frozen
class DistrictsPowered(GridEvent):
    tag = "districts_powered"
    seat: int
    plants: tuple[int, ...]
    fuel: Fuel
    powered: int
    income: int
    fine: Annotated[int, OnlyIfSet()] = 0
    """What an outage took off the income."""

    def apply(self, game: Grid) -> Grid:
        company = game.companies[self.seat]
        return game.with_company(
            self.seat, money=company.money + self.income, fuel=company.fuel - self.fuel
        ).with_done(self.seat, supply=game.supply + self.fuel)


@frozen
class GameEnded(GridEvent):
    tag = "game_ended"
    reason: Ending
    ranking: tuple[Placing, ...]
    """By districts powered, then money, then districts owned."""

    def apply(self, game: Grid) -> Grid:
        return evolve(game, phase="over", done=(), outcome=Outcome(self.ranking))


def power(game: Grid, seat: int, numbers: Sequence[int], fuel: Fuel | None) -> DistrictsPowered:
    company, labels = game.companies[seat], game.rules.labels
    for number in numbers:
        if number not in company.plants:
            raise Refusal("plant_not_owned", f"You do not own plant {number}.")
        if game.rules.plants[number].mine:
            raise Refusal("plant_is_a_mine", f"Plant {number} is a mine. It is not run, and sells by itself.")
        if numbers.count(number) > 1:
            raise Refusal("plant_repeated", f"Plant {number} can run only once a round.")
    running = tuple(sorted(numbers))
    plants = game.rules.cards(running)
    ways = ways_to_run(plants, company.fuel)
    if fuel is not None and Fuel(*fuel) not in mixes(plants):
        choices = listing([fuel_words(mix, labels) for mix in mixes(plants)], "or", ";")
        raise Refusal("wrong_fuel", f"Running {plant_words(running)} burns {choices}.")
    if not ways or (fuel is not None and Fuel(*fuel) not in ways):
        held = fuel_words(company.fuel, labels)
        short = f"burn {fuel_words(fuel, labels)}" if fuel else f"run {plant_words(running)}"
        raise Refusal("not_enough_fuel", f"You hold {held} and cannot {short}.")
    powered = min(len(company.cities), output_of(plants))
    if powered < (least := least_powered(game, seat)):
        detail = f"On this map you must power all that you can, which is {district_words(least, labels)}."
        raise Refusal("must_power_most", detail)
    burnt = ways[0] if fuel is None else Fuel(*fuel)
    income = game.rules.hooks.income(game, seat, powered)
    return DistrictsPowered(seat, running, burnt, powered, income, game.rules.income(powered) - income)


def ending(game: Grid) -> Ending | None:
    """Asked once everyone has built."""
    if game.most_districts >= game.rules.ends_at:
        return "target_reached"
    return "last_round" if game.round >= LAST_ROUND else None


def score(game: Grid, seat: int) -> int:
    """The most districts that the seat could power now."""
    company = game.companies[seat]
    return most_powered(game.plants_of(seat), company.fuel, len(company.cities))


def least_powered(game: Grid, seat: int) -> int:
    return score(game, seat) if game.rules.hooks.must_power else 0


def final_count(game: Grid, reason: Ending) -> GameEnded:
    """Nobody is paid and nothing is burnt."""
    scores = {
        seat: (score(game, seat), company.money, len(company.cities))
        for seat, company in enumerate(game.companies)
    }
    return GameEnded(reason, rank(scores).ranking)

"""The figures by which the arena tells one style of play from another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from domain.capabilities import Habit
from domain.games.grid.bidding import PlantSold
from domain.games.grid.bots.expansion import cheapest_route
from domain.games.grid.bots.position import position_of
from domain.games.grid.building import BuildEnded
from domain.games.grid.state import Grid
from domain.games.grid.storage import output_of
from domain.ruleset import Event

_MIDGAME_ROUND = 5
_ESTABLISHED = 4


def habits_of(steps: Sequence[tuple[Sequence[Event], Grid]]) -> list[Habit]:
    last = steps[-1][1]
    habits = [Habit("rounds", last.round)]
    for (_, before), (events, after) in pairwise(steps):
        for event in events:
            if isinstance(event, PlantSold):
                premium = event.price - before.minimum_bid(event.plant)
                habits.append(Habit("$ paid above a plant's minimum", premium, event.seat))
            elif isinstance(event, BuildEnded):
                habits += _after_building(before, after, event.seat)
    for seat, company in enumerate(last.companies):
        habits.append(Habit(f"{last.rules.labels.districts} at the end", len(company.cities), seat))
    return habits


def _after_building(before: Grid, after: Grid, seat: int) -> Iterator[Habit]:
    company, plants, labels = after.companies[seat], after.plants_of(seat), after.rules.labels
    yield Habit("output of a plant held", output_of(plants) / max(1, len(plants)), seat)
    yield Habit("units of fuel held", sum(company.fuel), seat)
    position = position_of(after)
    # The last builder's turn can open a new Stage, whose spaces it was never offered.
    position.enter_stage(before.stage)
    unbuilt = cheapest_route(position, seat, min(output_of(plants), after.rules.ends_at - 1))
    yield Habit(f"affordable {labels.districts} left unbuilt", len(unbuilt.cities), seat)
    if before.round == _MIDGAME_ROUND:
        yield Habit(f"{labels.districts} after round {_MIDGAME_ROUND}", len(company.cities), seat)
    if len(before.companies[seat].cities) < _ESTABLISHED <= len(company.cities):
        yield Habit(f"round of reaching {_ESTABLISHED} {labels.districts}", before.round, seat)

import random

from domain.games.grid.bots.habits import habits_of
from domain.games.grid.bots.traits import Traits, characters
from infra.arena.running import results
from services.arena.plan import Plan, setup_of
from services.arena.report import report_of
from tests.benchmarks import tune_grid_bots
from tests.support.grid_bots import CHARACTERS, played
from tests.support.rulesets import RULESETS


def test_each_character_shows_the_rulebooks_habits():
    plan = Plan("solus-grid", CHARACTERS[:4], (setup_of(RULESETS["solus-grid"], 4, {}),), 16, "test", 5)
    standings = report_of(plan, results(plan, 1)).standings

    def most(habit):
        return max(standings, key=lambda standing: standing.habits[habit]).bot

    assert most("$ paid above a plant's minimum") == most("affordable districts left unbuilt") == "rookie"
    assert most("districts after round 5") == "expander"
    assert most("output of a plant held") == most("units of fuel held") == "industrialist"
    assert max(standings, key=lambda standing: standing.mean_place).bot == "rookie"


def test_the_habits_agree_with_the_games_own_figures():
    game, _ = played("original")
    steps = [(entry.events, table.state) for entry, table in zip(game.entries, game.tables, strict=True)]
    habits, fifth = habits_of(steps), [state for _, state in steps if state.round == 5][-1]

    def values(name, seat):
        return [habit.value for habit in habits if (habit.name, habit.seat) == (name, seat)]

    assert values("rounds", None) == [game.table.state.round]
    for seat in range(6):
        sales = [event for events, _ in steps for event in events if event.tag == "plant_sold"]
        # This edition has no discount, so a plant's minimum is its number.
        premiums = [sale.price - sale.plant for sale in sales if sale.seat == seat]
        assert values("$ paid above a plant's minimum", seat) == premiums
        assert values("cities after round 5", seat) == [len(fifth.companies[seat].cities)]


def test_the_tuner_moves_a_ruinous_weight_back():
    # At this, about half of the shakes never build in the opening rounds.
    curves = {**characters()["steady"].curves, "district_powered": [16.0, 42.0, 36.0, 60.0]}
    tuned = tune_grid_bots.generation(curves, 150, 6.0, random.Random("test"))
    assert tuned["district_powered"][0] > 17
    assert Traits(tuned).at(8).district_powered == tuned["district_powered"][0]

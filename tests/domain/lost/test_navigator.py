import random
from fractions import Fraction
from functools import cache
from hashlib import sha256

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.lost import dice
from domain.games.lost.bot.planner import MOST_STEPS, Planner
from domain.games.lost.bot.valuation import CERTAIN, DOUBLING, chance_of, shipped_weights
from domain.games.lost.cards import Enemy
from domain.games.lost.state import Aboard, FaceDown
from domain.games.lost.view import imagine
from tests.benchmarks import tune_lost_bot
from tests.domain.lost.voyages import (
    ARTIFACTS,
    BEACON,
    BLUE,
    DRONES,
    EXO,
    FLAIR,
    GRAWSHIRE,
    GREEN,
    GRUNCH,
    HOLE,
    HUNTER,
    INTERDICTION,
    PINK,
    PREDATORS,
    RULES,
    SHIELD,
    SHIFTER,
    YELLOW,
    Voyage,
    command,
    edited,
    navigator,
    play,
    situation,
)


def advice(voyage):
    return RULES.bots["navigator"].think(situation(voyage.game, Chance(b"advice")))


def planner(voyage):
    return Planner(imagine(voyage.view, voyage.content), shipped_weights())


def flipped(*cards, **state):
    return Voyage(*cards, **state).do("flip", slot=0)


def test_it_wins_and_makes_the_same_moves_on_every_python():
    # docs/solus-lost.md measures the win rate on many more games. New weights change the digest.
    games = [list(play(seed, navigator)) for seed in range(3)]
    assert [game[-1][3].ending for game in games] == ["home"] * 3
    moves = repr([move for game in games for _, move, _, _ in game])
    assert sha256(moves.encode()).hexdigest()[:16] == "9e648a7ca6bc480f"


def test_a_doubling_of_the_score_doubles_the_odds():
    for score in range(-8 * DOUBLING, 8 * DOUBLING, DOUBLING // 8):
        assert chance_of(score) / CERTAIN == pytest.approx(1 / (1 + 2 ** (-score / DOUBLING)), rel=1e-4)
    assert 0 < chance_of(-(10**12)) < chance_of(10**12) < CERTAIN


@pytest.mark.parametrize(("enemy", "damage"), [(EXO, 8), (INTERDICTION, 5), ("yellow-overlord", 0)])
def test_the_chance_to_survive_is_exact(enemy, damage):
    voyage = Voyage(enemy, damage=damage).meet()
    faces = dice.faces(voyage.game, voyage.enemy)

    @cache
    def survival(health, hull):
        if hull <= 0 or health <= 0:
            return Fraction(hull > 0)
        return sum(survival(health - face.dealt, hull - face.taken) for face in faces) / 20

    assert f"survive is {round(100 * survival(voyage.enemy.health, voyage.hull))}%" in advice(voyage).reason


def test_it_counts_the_rolls_already_made_in_a_best_of_three():
    voyage = Voyage(PREDATORS, damage=8, age=90).engage()
    assert "survive is 43%" in advice(voyage).reason
    assert "survive is 20%" in advice(voyage.roll(1)).reason
    assert "survive is 45%" in advice(voyage.roll(20)).reason


def test_a_forecast_gives_the_cost_of_the_battle():
    # Two misses come before two hits 57.5% of the time, and cost 3.
    assert "survive is 100%, and surviving costs about 2 damage" in advice(flipped(PREDATORS)).reason


def test_a_hint_names_its_move_and_then_the_reason():
    assert advice(Voyage(INTERDICTION, damage=9).meet()).reason.startswith(
        "Flee from Interdiction. Ageing 10 years costs you less than this battle."
    )


def test_it_meets_an_overlord_when_strong_and_waits_when_weak():
    assert advice(flipped("zarogath", recruit=GRUNCH, tools=(DRONES, SHIELD))).command == command("resolve")
    assert advice(flipped("green-overlord", damage=6)).command == command("push")


def test_it_takes_the_homelink_that_wins_whatever_else_it_knows():
    voyage = Voyage(PINK, artifacts=ARTIFACTS, homelinks=(BLUE, GREEN, YELLOW))
    voyage.game = evolve(voyage.game, slots=(FaceDown(HOLE, True), FaceDown(PINK, True)))
    while not voyage.ending:
        move = advice(voyage).command
        voyage.do(move.tag, **({"slot": move.slot} if move.tag == "flip" else {}))
    assert (voyage.ending, voyage.turn) == ("home", 1)


@pytest.mark.parametrize("card", [PINK, YELLOW, BLUE, GREEN])
def test_it_stops_waiting_long_before_the_cap_on_turns(card):
    assert advice(flipped(card, turn=200)).command == command("resolve")


def test_it_flees_a_losing_battle_but_never_into_the_skull():
    assert advice(Voyage(HUNTER, damage=9).engage()).command == command("flee")
    assert advice(Voyage(HUNTER, damage=9, age=90).engage()).command == command("roll")


def test_it_tries_the_free_flight_first():
    voyage = Voyage(INTERDICTION, damage=6, artifacts=(SHIFTER,)).meet()
    assert advice(voyage).command == command("phase_shift")
    assert advice(voyage.do("phase_shift", 20)).command == command("flee")


def test_it_keeps_a_repair_until_a_blow_needs_it():
    assert advice(Voyage(FLAIR, recruit=GRUNCH, damage=8)).command.tag == "flip"
    assert advice(Voyage(FLAIR, recruit=GRUNCH, damage=8).meet(1)).command == command("activate")


def test_it_destroys_an_enemy_that_it_can_neither_beat_nor_flee():
    voyage = Voyage(INTERDICTION, recruit=Aboard(GRAWSHIRE, 1, False), damage=9, age=90).meet()
    assert advice(voyage).command == command("activate")


def test_it_gives_the_recruits_life_for_the_ship():
    voyage = Voyage("zarogath", recruit=Aboard(GRAWSHIRE, 1, True), damage=9).engage().roll(3)
    assert advice(voyage).command == command("assign_damage", recruit=1)


def test_it_spends_the_beacon_only_while_a_recruit_can_be_found():
    assert advice(Voyage(EXO, tools=(BEACON,))).command == command("use_tool", tool=BEACON, source="deck")
    assert advice(Voyage(EXO, tools=(BEACON,), graveyard=(GRUNCH, GRAWSHIRE))).command.tag == "flip"
    assert advice(flipped(GRUNCH, tools=(BEACON,))).command == command("resolve")


def test_it_reads_the_content():
    harmless = edited(interdiction={"large": 1, "small": None})
    assert advice(Voyage(INTERDICTION, damage=9, content=harmless).meet()).command == command("engage")


def test_its_steps_are_bounded_on_the_largest_battles():
    low_roll = {"at_most": 4, "effects": [{"type": "age", "years": 10}]}
    giants = {name: {"health": 30, "low_roll": low_roll} for name in ("zarogath", "void_hunter")}
    content = edited(
        pilot={"start": 0, "skull": 300}, ship={"skull": 50}, heavy_shield={"health": 30}, **giants
    )
    plan = planner(flipped(EXO, content=content, recruit=GRUNCH, tools=(DRONES, SHIELD)))
    assert 0 < plan.unknown_card() < CERTAIN
    steps = [plan.battle(card).steps for card in plan.game.content.cards if isinstance(card, Enemy)]
    assert MOST_STEPS // len(steps) < max(steps) < 2 * MOST_STEPS // len(steps)


def test_a_sounder_ship_and_a_younger_pilot_are_worth_more():
    plan, picker = planner(Voyage(EXO)), random.Random(1)
    for _ in range(200):
        kit = plan.now.kit._replace(
            artifacts=tuple(picker.sample(ARTIFACTS, picker.randrange(4))),
            homelinks=tuple(picker.sample((PINK, BLUE, YELLOW, GREEN), picker.randrange(5))),
        )
        at = plan.now._replace(hull=picker.randint(1, 7), decades=picker.randint(1, 4), kit=kit)
        assert plan.worth(at._replace(hull=at.hull + 1)) > plan.worth(at)
        assert plan.worth(at._replace(decades=at.decades + 1)) > plan.worth(at)


def test_the_tuner_corrects_a_weight_that_is_wrong():
    wrong = {gauge: dict(row) for gauge, row in shipped_weights().items()}
    wrong["base"]["overlords"] += 2000
    ((tuned, _),) = tune_lost_bot.tune(wrong, rounds=1, games=1, memory=0, seed="test")
    start = Voyage(EXO)
    right, before, after = (
        Planner(imagine(start.view, start.content), weights) for weights in (shipped_weights(), wrong, tuned)
    )
    assert after.worth(after.now) < before.worth(before.now) > right.worth(right.now)

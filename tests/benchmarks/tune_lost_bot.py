"""Fits the weights of Solus: Lost's `navigator` by self-play, starting from the shipped ones.

python -m tests.benchmarks.tune_lost_bot --rounds 20 > tuned.toml

In each turn the planner looks one turn ahead, over every card and die. Where that differs from the weights'
own estimate, the weights are wrong. Each round moves them to explain those differences, with the later turns'
included. This is TD(lambda) on expected values, so the luck of the dice adds little noise.
"""

import math

import click
import numpy as np

from domain.games.lost.bot.navigator import choose
from domain.games.lost.bot.planner import Planner
from domain.games.lost.bot.valuation import CERTAIN, DOUBLING, shipped_weights
from domain.games.lost.view import imagine
from tests.domain.lost.voyages import RULES, last_state

HEADER = "# Fitted by tests/benchmarks/tune_lost_bot.py. A table is a gauge of valuation.py, and a key is a trait.\n"
LAMBDA = 0.85
# How firmly a weight holds its value where the games say little about it.
STIFFNESS = 0.01
# One of these decisions in WHIM is made at random, since players ask for hints in poor positions too.
WHIMSICAL = ("resolve", "take_tool", "take_recruit")
WHIM = 20
# The fit counts weights in thousands, and scores in natural log-odds.
UNIT = 1000
SCALE = UNIT * math.log(2) / DOUBLING


def log_odds(worth):
    chance = min(max(worth / CERTAIN, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


def self_play(weights, seed):
    """Each turn of one game as (terms, estimated chance, error in log-odds), and whether the game was won."""
    turns = []

    def move(seen):
        plan, decision = Planner(imagine(seen.view, seen.content), weights), seen.offers[0]
        command = choose(plan, seen.offers)
        if decision.tag == "resolve":
            # With the flipped card put back, this is the start of the turn.
            plan.unknown[decision.card] += 1
            turns.append((plan.valuation.terms(plan.now), plan.worth(plan.now), plan.turn()))
        if decision.tag in WHIMSICAL and not seen.chance.below("whim", WHIM):
            return RULES.random_move(seen)
        return command

    won = last_state(seed, move).ending == "home"
    samples, error = [], 0
    for terms, estimate, looked_ahead in reversed(turns):
        error = log_odds(looked_ahead) - log_odds(estimate) + LAMBDA * error
        samples.append((terms, estimate / CERTAIN, error))
    return samples, won


def tune(weights, rounds, games, memory, seed):
    """Yields the weights after each round, with a line about it."""
    keys = [(gauge, trait) for gauge, row in weights.items() for trait in row]
    evidence = np.zeros((len(keys), len(keys)))
    for number in range(rounds):
        played = [self_play(weights, f"{seed}/{number}/{game}") for game in range(games)]
        samples = [sample for turns, _ in played for sample in turns]
        terms, chances, errors = map(np.array, zip(*samples, strict=True))
        # A position that is nearly won or lost counts for less, since few games are decided there.
        stakes = (chances * (1 - chances)) ** 0.25
        terms, errors = terms * SCALE * stakes[:, None], errors * stakes
        evidence = memory * evidence + terms.T @ terms
        steps = np.linalg.solve(evidence + STIFFNESS * games * np.eye(len(keys)), terms.T @ errors)
        weights = {gauge: dict(row) for gauge, row in weights.items()}
        for (gauge, trait), step in zip(keys, steps, strict=True):
            weights[gauge][trait] += round(step * UNIT)
        wins, error = sum(won for _, won in played), math.hypot(*errors) / math.hypot(*stakes)
        yield weights, f"won {wins} of {games} in {len(samples)} turns, error {error:.3f}"


def as_toml(weights):
    tables = (
        f"\n[{gauge}]\n" + "".join(f"{trait} = {weight}\n" for trait, weight in row.items())
        for gauge, row in weights.items()
    )
    return HEADER + "".join(tables)


@click.command()
@click.option("--rounds", default=20, type=click.IntRange(1))
@click.option("--games", default=20, type=click.IntRange(1), help="In each round.")
@click.option("--memory", default=0.5, help="The share of earlier evidence kept. More makes smaller steps.")
@click.option("--seed", default="tune")
def main(rounds, games, memory, seed):
    for weights, line in tune(shipped_weights(), rounds, games, memory, seed):
        click.echo(line, err=True)
        tuned = weights
    click.echo(as_toml(tuned), nl=False)


if __name__ == "__main__":
    main()

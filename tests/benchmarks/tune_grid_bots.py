"""Tunes the grid bots' weights by self-play on the bots' own model. docs/bots.md describes the method.

python -m tests.benchmarks.tune_grid_bots --generations 100 > tuned.toml
"""

import random
import tomllib
from hashlib import sha256
from statistics import fmean, pstdev

import click

from domain.chance import Chance
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.position import STAGE3_CARD, position_of
from domain.games.grid.bots.traits import HORIZONS, Traits, characters
from domain.games.grid.plants import STAGE3
from tests.support.rulesets import RULESETS

# How far each weight is shaken. Those not listed are sums of money.
STEPS = {
    **dict.fromkeys(("power_now", "power_soon", "power_last", "power_lead", "power_idle"), 1.5),
    **dict.fromkeys(("plant_order", "build_order", "spare_decay", "powered"), 1.5),
    **dict.fromkeys(("fuel_rounds", "saved_rounds", "build_reserve", "stock_spite"), 0.25),
    **dict.fromkeys(("fallback_alone", "fallback_crowd", "keenness"), 0.15),
    **dict.fromkeys(("idle_money", "rich", "fund_weight"), 0.06),
    **dict.fromkeys(("stock_margin", "stock_urgent"), 0.8),
    "scrap_fuel": 0.03,
    "plant_fund": 10,
    "shortage": 5,
}
MONEY_STEP = 3.5
SEATS = (2, 3, 3, 4, 4, 4, 4, 4, 4, 5, 6)
# The share of seats that go to other characters, so that the weights do not suit their own kind alone.
SPARRING = 0.3
PARTNERS = ("steady", "expander", "industrialist", "rookie")


def opening(rng, seats=None):
    """A real setup from the engine, on a random board, with its true deck."""
    ruleset = RULESETS[rng.choice(("solus-grid", "solus-grid", "solus-grid", "power-grid"))]
    if ruleset.id == "solus-grid":
        options = ruleset.shapes.options(
            map=rng.choice(("germany", "germany", "usa", "galaxy")),
            deck=rng.choice(("base", "base", "hydro-geothermal")),
        )
    else:
        options = ruleset.shapes.options(
            map=rng.choice(("germany", "usa")), edition=rng.choice(("original", "recharged"))
        )
    chance = Chance(sha256(f"tuning/{rng.random()}".encode()).digest())
    game = ruleset.blank(options, seats or rng.choice(SEATS), ruleset.version)
    events = ruleset.setup(game, chance)
    while events:
        for event in events:
            game = ruleset.evolve(game, event)
        events = ()
        if game.phase == "setup":
            (seat,) = ruleset.waiting_on(game)
            events = ruleset.decide(game, seat, ruleset.offers(game, seat)[0].example, chance)
    position = position_of(game)
    position.deck = [STAGE3_CARD if card == STAGE3 else card for card in reversed(game.market.deck)]
    return position


def redealt(start, cast, rng):
    position, dice = start.copy(), Dice(rng.getrandbits(31))
    # A new order and deck make a new game of the same board. The first and last cards keep their places.
    middle = position.deck[1:-1]
    dice.shuffle(middle)
    position.deck[1:-1] = middle
    dice.shuffle(position.order)
    return Playout(position, cast, dice)


def play(start, cast, rng):
    return redealt(start, cast, rng).play()


def lead_of(position, seat):
    """By how many districts a seat won. Money breaks ties, so it counts for less than one."""
    best = (-1, 0)
    for other in position.order:
        if other != seat:
            best = max(best, (min(position.districts[other], position.output(other)), position.money[other]))
    money = position.money[seat] - best[1]
    return min(position.districts[seat], position.output(seat)) - best[0] + 0.9 * money / (abs(money) + 40)


def merit(lead):
    """From 0 to 1. Mostly whether the game was won; the margin tells more than that from few games."""
    return (0.25 if lead > 0 else 0.0) + 0.375 * (1 + lead / (abs(lead) + 2.0))


def shaken(curves, signs, scale=1.0):
    return {
        name: [value + scale * STEPS.get(name, MONEY_STEP) * next(signs) for value in values]
        for name, values in curves.items()
    }


def generation(curves, games, rate, rng):
    """One step of an evolution strategy: shake every weight at once, and move towards the shakes that won."""
    size = len(curves) * len(HORIZONS)
    shakes = [rng.choices((-1, 1), k=size) for _ in range(games // 16)]
    shakes += [[-sign for sign in shake] for shake in shakes]
    pupils = [Traits(shaken(curves, iter(shake))) for shake in shakes]
    results = {}
    for start in (opening(rng) for _ in range(games // 30)):
        seats = start.setting.seats
        for _ in range(30):
            chosen = [None if rng.random() < SPARRING else rng.randrange(len(pupils)) for _ in range(seats)]
            cast = [characters()[rng.choice(PARTNERS)] if n is None else pupils[n] for n in chosen]
            end = play(start, cast, rng)
            for seat, pupil in enumerate(chosen):
                if pupil is not None:
                    # Compared only with results at tables of the same kind.
                    results.setdefault((seats, chosen.count(None)), []).append(
                        (pupil, merit(lead_of(end, seat)))
                    )
    gains, surprises = [0.0] * len(pupils), []
    for group in results.values():
        mean = fmean(score for _, score in group)
        for pupil, score in group:
            gains[pupil] += score - mean
            surprises.append(score - mean)
    slope = (sum(gain * shake[n] for gain, shake in zip(gains, shakes, strict=True)) for n in range(size))
    return shaken(curves, slope, rate / len(surprises) / pstdev(surprises))


def settled(visited):
    """The mean of the later half of the steps, which wander about the best weights."""
    later = visited[len(visited) // 2 :]
    return {
        name: [fmean(at) for at in zip(*(each[name] for each in later), strict=True)] for name in later[0]
    }


def win_rate(traits, rival, games, rng):
    wins = 0
    for start in (opening(rng, 4) for _ in range(games // 20)):
        wins += sum(lead_of(play(start, [traits, rival, rival, rival], rng), 0) > 0 for _ in range(20))
    return wins / (games // 20 * 20)


@click.command()
@click.option("--generations", default=100, show_default=True, type=click.IntRange(1))
@click.option("--games", default=1500, show_default=True, type=click.IntRange(30), help="In each generation.")
@click.option("--rate", default=6.0, show_default=True, help="The first step. It shrinks to a quarter.")
@click.option("--resume", type=click.File("rb"), help="An earlier output to start from.")
@click.option("--seed", default="tuning", show_default=True)
def tune(generations, games, rate, resume, seed):
    """Prints the tuned weights as a table for traits.toml, and its progress on standard error."""
    rng, curves = random.Random(seed), dict(characters()["steady"].curves)
    if resume:
        curves.update(tomllib.load(resume)["weights"])
    visited = []
    for number in range(1, generations + 1):
        curves = generation(curves, games, rate * (1 - 0.75 * number / generations), rng)
        visited.append(curves)
        if number % 20 == 0 or number == generations:
            won = win_rate(Traits(settled(visited)), characters()["steady"], games, rng)
            click.echo(f"generation {number}: wins {won:.1%} against three of the shipped Steady", err=True)
    click.echo("[weights]")
    for name, values in settled(visited).items():
        digits = 3 if STEPS.get(name, MONEY_STEP) < 0.1 else 2
        click.echo(f"{name} = {[round(value, digits) for value in values]}")


if __name__ == "__main__":
    tune()

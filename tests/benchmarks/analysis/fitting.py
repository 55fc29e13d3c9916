"""Fits the weights of a game's clues: a conditional logit, by Newton's method."""

import numpy as np

from domain.games.grid.bots import chances as grid
from domain.games.lost.bot import chances as lost
from domain.games.solar.bots import chances as solar
from domain.ruleset import SPECTATOR
from tests.benchmarks.analysis.games import spaced, wins_of

CLUES = {"grid": grid.clues, "lost": lost.clues, "solar": solar.clues}
HEADER = "# Fitted by `python -m tests.benchmarks.analysis fit`. Each key is a clue of chances.py.\n"
POSITIONS = 45
# Holds a weight near zero where few games bear on it. The positions of one game are far from independent.
RIDGE = 4.0
MOST_SEATS = 6


def samples_of(game, histories):
    """For each position: every seat's clues, and its share of the win."""
    for history in histories:
        ruleset, content, wins = history.table.ruleset, history.content(history.table), wins_of(history)
        for table in spaced(history, POSITIONS):
            clues = CLUES[game](ruleset.view(table.state, SPECTATOR), content)
            yield clues, wins if len(wins) > 1 else [wins[0], 1 - wins[0]]


def fitted(samples):
    samples = list(samples)
    names = list(dict.fromkeys(name for clues, _ in samples for seat in clues for name in seat))
    figures = np.zeros((len(samples), MOST_SEATS, len(names)))
    wins, seated = np.zeros(figures.shape[:2]), np.zeros(figures.shape[:2])
    for row, (clues, won) in enumerate(samples):
        figures[row, : len(won)] = [[seat.get(name, 0) for name in names] for seat in clues]
        wins[row, : len(won)], seated[row, : len(won)] = won, 1
    weights = np.zeros(len(names))
    for _ in range(25):
        strengths = np.where(seated, figures @ weights, -np.inf)
        odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        centred = (figures - (chances[..., None] * figures).sum(axis=1, keepdims=True)).reshape(
            -1, len(names)
        )
        slope = centred.T @ (wins - chances).ravel() - RIDGE * weights
        curvature = (centred.T * chances.ravel()) @ centred + RIDGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, slope)
    return dict(zip(names, weights.tolist(), strict=True))


def as_toml(weights):
    return HEADER + "".join(f"{name} = {weight:.4f}\n" for name, weight in weights.items())

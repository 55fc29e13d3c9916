"""How well win chances foretell results."""

import time
from dataclasses import dataclass, field

import numpy as np

from projections.standings import chances_of, progress_of, standings_of
from tests.benchmarks.analysis.games import spaced, wins_of

POSITIONS = 30
# How sharply the baseline may favour the leader, for each point of its running score.
SHARPNESS = np.geomspace(0.005, 5, 60)


@dataclass
class Forecasts:
    """A row for each seat at each position."""

    rows: list = field(default_factory=list)
    games: int = 0
    chances_seconds: float = 0
    standings_seconds: float = 0

    def add(self, history):
        content, wins = history.content(history.table), wins_of(history)
        tables = spaced(history, POSITIONS)
        began = time.process_time()
        forecasts = [chances_of(table, content) for table in tables]
        between = time.process_time()
        scores = [(progress_of(table), standings_of(table))[1] for table in tables]
        self.standings_seconds += time.process_time() - between
        self.chances_seconds += between - began
        for step in range(POSITIONS):
            for seat, won in enumerate(wins):
                position, third = self.games * POSITIONS + step, 3 * step // POSITIONS
                self.rows.append(
                    (self.games, position, third, forecasts[step][seat] / 1000, scores[step][seat], won)
                )
        self.games += 1

    def tenths(self):
        """For each tenth: its games, its mean forecast, how often such seats won, and that rate's 95% margin."""
        game, _, _, chance, _, won = np.array(self.rows).T
        for tenth in range(10):
            inside = np.minimum(9, (chance * 10 + 1e-9).astype(int)) == tenth
            if inside.any():
                rate, games = won[inside].mean(), game[inside].astype(int)
                # One game's positions share a result, so the error is taken over games.
                error = np.sqrt((np.bincount(games, won[inside] - rate) ** 2).sum()) / inside.sum()
                yield tenth, len(set(games)), chance[inside].mean(), rate, 1.96 * error

    def thirds(self):
        """For each third of a game: the Brier score of a seat's chances, and that of the smoothed leader."""
        rows = np.array(self.rows)
        for third in range(3):
            _, position, _, chance, score, won = rows[rows[:, 2] == third].T
            baselines = _leaders(position.astype(int), score, won)
            yield ((chance - won) ** 2).mean(), min(((each - won) ** 2).mean() for each in baselines)


def _leaders(position, score, won):
    """Ways to smooth "the leader wins". The best one is picked with hindsight, which favours the baseline."""
    seats = np.bincount(position)[position]
    if seats.max() == 1:
        # With nobody to lead, it is how often each score went on to win.
        scores = np.unique(score, return_inverse=True)[1]
        yield (np.bincount(scores, won) / np.bincount(scores))[scores]
        return
    top = np.full(position.max() + 1, -np.inf)
    np.maximum.at(top, position, score)
    behind = top[position] - score
    for sharpness in SHARPNESS:
        odds = np.exp(-sharpness * behind)
        yield odds / np.bincount(position, odds)[position]
    leading = (behind == 0) / np.bincount(position, behind == 0)[position]
    for trust in np.linspace(0, 1, 21):
        yield trust * leading + (1 - trust) / seats

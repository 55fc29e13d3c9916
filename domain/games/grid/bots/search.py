"""Tries moves out in imagined games. All moves meet the same decks and rivals, so luck mostly cancels."""

from collections.abc import Callable
from math import sqrt
from typing import Final

from domain.games.grid.bots.dealing import Unseen
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.judgement import prospects
from domain.games.grid.bots.map_playouts import playout_for
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.position import Position
from domain.games.grid.bots.traits import Traits

Move = Callable[[Playout], None]

# With this few rounds left a trial plays to the end. Before that it stops after the next round.
_ENDGAME: Final = 1.6
_LONGEST_ENDGAME: Final = 4
_FEWEST_TRIALS: Final = 4
_MOST_TRIALS: Final = 48
# In standard errors: how far behind a move is given up, and how far ahead it must be to overrule instinct.
_HOPELESS: Final = 1.7
_CONVINCING: Final = 0.5
# A few trials that happen to agree are not proof, so each move's spread starts from this.
_DOUBT: Final = 0.03
# Instinct's bidding limit counts as this many trials.
_TRUST: Final = 5
# Around even chances, a dollar moves the log of the odds by about this much.
_DOLLAR: Final = 0.025


class Verdict:
    """The move chosen, and each move's mean prospects in the trials that it shared with that one."""

    def __init__(self, best: int, results: list[list[float]]) -> None:
        self.best, self.results = best, results

    def against(self, other: int) -> tuple[int, float, float]:
        trials = min(len(self.results[self.best]), len(self.results[other]))
        return trials, _mean(self.results[self.best][:trials]), _mean(self.results[other][:trials])


class Search:
    def __init__(
        self, position: Position, unseen: Unseen, seat: int, own: Traits, rivals: list[Traits], dice: Dice
    ) -> None:
        self.position, self.unseen, self.seat = position, unseen, seat
        self.own, self.rivals, self.dice = own, rivals, dice
        self.left: float = Outlook(position).left
        # One step is one company's round, which takes longer at a larger table.
        self.steps: int = own.steps * 8 // (position.setting.seats + 4)

    def trial(self, move: Move, seed: int) -> float:
        position, dice = self.position.copy(), Dice(seed)
        position.deck = self.unseen.deal(position, dice)
        cast = [self.rivals[dice.below(len(self.rivals))] for _ in position.order]
        cast[self.seat] = self.own
        playout = playout_for(position.setting)(position, cast, dice)
        move(playout)
        playout.play(_LONGEST_ENDGAME if self.left <= _ENDGAME else 2)
        self.steps -= (playout.rounds + 1) * len(cast)
        return prospects(position, playout.outlook)[self.seat]

    def best(self, moves: list[Move]) -> Verdict:
        """The first move is instinct's. The others race it, and each other, while the steps last."""
        results: list[list[float]] = [[] for _ in moves]
        running, leader = list(range(len(moves))), 0
        while len(running) > 1 and self.steps > 0 and len(results[leader]) < _MOST_TRIALS:
            seed = self.dice.fork()
            for move in running:
                results[move].append(self.trial(moves[move], seed))
            means = [_mean(results[move]) for move in running]
            leader = running[means.index(max(means))]
            if len(results[leader]) >= _FEWEST_TRIALS:
                running = [move for move in running if _lead(results[leader], results[move]) < _HOPELESS]
        if leader and _lead(results[leader], results[0]) < _CONVINCING:
            leader = 0
        return Verdict(leader, results)

    def limit(self, buy: Callable[[int], Move], cede: Callable[[int], Move], guess: int, least: int) -> int:
        """The price at which buying a plant is as good as ceding it to a rival; 0 if below `least`."""
        most = self.position.money[self.seat]
        if self.left < 0.5:
            return self._bisect(buy, cede, guess, least, most)
        # Each pair of trials nudges the price towards the point of balance, by less and less.
        price, chances, trials = float(guess), 0.0, 0
        while self.steps > 0 and trials < _MOST_TRIALS:
            seed, bid = self.dice.fork(), max(least, min(most, int(price + 0.5)))
            bought, ceded = self.trial(buy(bid), seed), self.trial(cede(bid), seed)
            trials += 1
            chances += (bought + ceded) / 2
            mean = (chances + 0.25) / (trials + 1)
            gain = (bought - ceded) / (_DOLLAR * mean * (1 - mean))
            price += (max(-40.0, min(40.0, gain)) + bid - price) / (trials + _TRUST)
            if trials >= _FEWEST_TRIALS and price < least - 25 / sqrt(trials + _TRUST):
                break
        return min(most, int(price + 0.5)) if price + 0.5 >= least else 0

    def _bisect(
        self, buy: Callable[[int], Move], cede: Callable[[int], Move], guess: int, least: int, most: int
    ) -> int:
        """In the last round a dollar can cost a district and the game, so the point is sought exactly."""
        seeds = [self.dice.fork() for _ in range(_MOST_TRIALS // 4)]
        good, bad, price, probes = least - 1, most + 1, max(least, min(most, guess)), 7
        while bad - good > 1 and probes:
            gain, floor = 0.0, self.steps - self.steps // probes
            for seed in seeds:
                gain += self.trial(buy(price), seed) - self.trial(cede(price), seed)
                if self.steps <= floor:
                    break
            if gain > 0:
                good = price
            else:
                bad = price
            price, probes = min(good + 24, (good + bad) // 2), probes - 1
        return good if good >= least else 0


def _mean(figures: list[float]) -> float:
    # `sum` rounds floats differently from Python 3.12 on, which could change a seeded game.
    total = 0.0
    for figure in figures:
        total += figure
    return total / max(1, len(figures))


def _lead(ours: list[float], theirs: list[float]) -> float:
    """In standard errors, over the trials that both took part in."""
    gaps = [ours[trial] - theirs[trial] for trial in range(min(len(ours), len(theirs)))]
    mean = _mean(gaps)
    spread = _mean([(gap - mean) * (gap - mean) for gap in gaps]) + _DOUBT * _DOUBT / len(gaps) / len(gaps)
    return mean / sqrt(spread / max(1, len(gaps) - 1))

"""Each company's prospects: counted in a finished game, and estimated by a small network in any other."""

import json
from functools import cache
from importlib.resources import files
from typing import Final

from domain.games.grid.bots.features import features
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import OVER, Position

# The winner's share of a finished game. The rest is shared by closeness, which tells more from few games.
_FOR_WINNING: Final = 0.6


class Network:
    """One hidden layer, applied to each company alone. Its strength is in effect the log of its odds."""

    def __init__(self, hidden: list[list[float]], biases: list[float], output: list[float]) -> None:
        self.hidden, self.biases, self.output = hidden, biases, output

    def strength(self, row: list[float]) -> float:
        total = 0.0
        for weights, level, output in zip(self.hidden, self.biases, self.output, strict=True):
            for weight, figure in zip(weights, row):  # noqa: B905
                level += weight * figure
            if level > 0:
                total += level * output
        return total


@cache
def network() -> Network:
    stored = json.loads(files("domain.games.grid.bots").joinpath("network.json").read_text("utf-8"))
    return Network(stored["hidden"], stored["biases"], stored["output"])


def prospects(position: Position, outlook: Outlook) -> list[float]:
    """By seat, summing to 1. The position is at the start of a round, or over."""
    if position.phase == OVER:
        return result_of(position)
    judge = network()
    return shares([judge.strength(row) for row in features(position, outlook)])


def finishes_of(position: Position) -> list[tuple[int, int, int]]:
    """By seat, what the final count would rank: districts powered, money, and districts owned."""
    return [
        (min(districts, position.output(seat)), position.money[seat], districts)
        for seat, districts in enumerate(position.districts)
    ]


def result_of(position: Position) -> list[float]:
    finishes = finishes_of(position)
    best = max(finishes)
    closeness = shares([powered + money / (money + 60) for powered, money, _ in finishes])
    prize = _FOR_WINNING / finishes.count(best)
    return [
        (1 - _FOR_WINNING) * share + (prize if finish == best else 0.0)
        for finish, share in zip(finishes, closeness, strict=True)
    ]


def shares(strengths: list[float]) -> list[float]:
    """A softmax. `math.exp` may differ in its last digit between platforms, and plain arithmetic cannot."""
    top, total = max(strengths), 0.0
    odds: list[float] = []
    for strength in strengths:
        power = 1 / (1 + (top - strength) / 256)
        for _ in range(8):
            power *= power
        odds.append(power)
        total += power
    return [power / total for power in odds]

"""Checks the judge against the real engine: each mistake and its better move are played out by the real bots."""

from statistics import fmean

from domain.chance import Chance
from domain.games.grid.bots.judge import prospects_of
from tests.benchmarks.analysis.games import QUICK, history_at, played_on
from turnbook.analysis import LEAST_LOSS, Piece, pieces_of, study

CASTS = 2


def checked(end):
    """For each mistake in that game: its loss, and what the better move really gained."""
    history, line, chance = history_at(end), end.line(), Chance(end.key)
    for piece in pieces_of(history):
        for moment in study(history, Piece((), piece.judged)).moments:
            if moment.loss < LEAST_LOSS:
                continue
            before, gains = line[moment.version - 2], []
            for _ in range(CASTS):
                bots = [chance.pick("cast", QUICK[1:]) for _ in end.table.seats]
                better, played = (
                    _prospects(played_on(before.play(moment.seat, command), bots), moment.seat)
                    for command in (moment.better, history.entry(moment.version).command)
                )
                gains.append(1000 * (better - played))
            yield moment.loss, fmean(gains)


def _prospects(end, seat):
    ranking = sorted(end.table.outcome().ranking, key=lambda placing: placing.seat)
    strengths = [each.score + each.tiebreak[0] / (each.tiebreak[0] + 60) for each in ranking]
    return prospects_of(seat, ranking[seat].won / sum(each.won for each in ranking), strengths)

"""How long the game has left, and whether ending it suits one seat."""

from collections.abc import Iterable
from functools import cached_property
from typing import Final

from domain.games.solar import tables
from domain.games.solar.bots.director.forecast import RATES, Forecast, clamp
from domain.games.solar.pieces import Profession
from domain.games.solar.state import Solar

# The round that it plans towards while nobody else is in a hurry.
_USUAL_LAST_ROUND: Final = 15
# From this round it accepts ever worse odds to end the game, so that a stalemate does not drag on.
PATIENCE: Final = 14
_GIVES_UP: Final = 24


class Timing:
    def __init__(self, game: Solar, seat: int) -> None:
        self.game, self.seat, self.own = game, seat, game.corporations[seat]

    @cached_property
    def ending_suits(self) -> bool:
        """Whether we would win a game that ended this round, with room for what rivals can still do in it."""
        round_ = self.game.round
        if round_ >= _GIVES_UP:
            return True
        patience = clamp(1 - (round_ - PATIENCE) / 6)
        now = Forecast(self.game, self.seat, 0)
        one_round = 10 + 1.5 * max(map(now.each_scores, RATES))
        return now.chance_of_winning(by=one_round * patience) > 0.45 + 0.5 * patience

    @cached_property
    def rounds_left(self) -> float:
        """After this one."""
        game, own = self.game, self.own
        if game.ending:
            return 0.0
        if self.seat in game.pending and own.niven <= min(2, len(own.track)) and self.ending_suits:
            return 0.0
        rivals = [seat for seat in range(len(game.corporations)) if seat != self.seat]
        return self.rounds_at_this_pace(rivals)

    def rounds_at_this_pace(self, builders: Iterable[int]) -> float:
        """After this one, until the workers run out or one of those seats has built its last outpost."""
        game = self.game
        if game.ending:
            return 0.0
        ends = [max(4.0, _USUAL_LAST_ROUND - game.round), self._until_no_workers()]
        for seat in builders:
            niven = game.corporations[seat].niven
            # Most players build faster as a game goes on.
            pace = (tables.NIVEN_OUTPOSTS - niven + 2) / (game.round + 2) + 0.03 * game.round
            ends.append(niven / pace - (0.5 if seat in game.pending else 0))
        return max(0.6, min(ends))

    def _until_no_workers(self) -> float:
        game, counts = self.game, self.game.rules.counts
        rounds = []
        for worker, left in game.employment.items():
            at_first = counts.algorithms[game.rules.seats - 2] if worker == "algorithm" else counts.hires
            rounds.append(left * (game.round + 2) / (at_first - left + 1))
        return sorted(rounds)[tables.EMPTY_CARDS_TO_END - 1]

    def builds_last(self, outposts: int) -> bool:
        return self.game.ending is None and outposts >= self.own.niven

    def hires_last(self, worker: Profession) -> bool:
        left = self.game.employment
        empty = sum(number == 0 for number in left.values())
        return self.game.ending is None and left[worker] == 1 and empty == tables.EMPTY_CARDS_TO_END - 1

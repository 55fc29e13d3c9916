"""How much a game is worth watching."""

from datetime import datetime
from math import log2
from typing import Final

from projections.game import GameSummary

# A game that has stood still for this long is half as interesting.
_HALVED_AFTER_SECONDS: Final = 60
_PLAYING: Final = 100_000_000
_SCALE: Final = 1_000_000


def interest_of(game: GameSummary, watchers: int, time: datetime) -> int:
    """Games that are being played come before all others. Among them: moving, close, late and watched ones first.

    `game` is as spectators get it, with any delay.
    """
    delay = game.watch_delay_seconds if game.status == "playing" else 0
    idle = max(0, (time - game.updated_at).total_seconds() - delay) + _HALVED_AFTER_SECONDS * 10 * game.paused
    close, late = _closeness(game.standings), game.progress / 1000
    people = any(seat.player and not seat.bot for seat in game.seats)
    # Every game is a tie at its start, so being close counts for more the later it is.
    appeal = 1 + late * (1 + 2 * close) + 2 * people + log2(1 + watchers) / 2
    return _PLAYING * (game.status == "playing") + round(_SCALE * appeal / (1 + idle / _HALVED_AFTER_SECONDS))


def _closeness(standings: tuple[int, ...]) -> float:
    """1 for a tie at the top, and 0 where the second has nothing or there is none."""
    if len(standings) < 2:
        return 0
    first, second = sorted(standings, reverse=True)[:2]
    return max(0, 1 - (first - second) / max(abs(first), 1))

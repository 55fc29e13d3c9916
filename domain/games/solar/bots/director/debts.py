"""Whether a campaign debt would pay, which can be judged at the last call."""

from collections.abc import Iterator
from math import fsum
from typing import Final

from domain.chance import Chance
from domain.games.solar import flow, jobs, scoring
from domain.games.solar.bots.director.forecast import Forecast
from domain.games.solar.bots.hints import Idea
from domain.games.solar.campaign.awards import TRACKS
from domain.games.solar.commands import Borrow
from domain.games.solar.state import Solar

# A debt is certain and an award is not, so a debt must promise this many times its cost.
_RETURN: Final = 1.5


def debts_that_pay(game: Solar, seat: int) -> Iterator[Idea]:
    """Their worth is in campaign points."""
    before = _boxes(game, seat)
    for debt, cost in jobs.open_debts(game, seat).items():
        after = _boxes(flow.obey(game, seat, Borrow(debt.id), Chance(b"never drawn from")).state, seat)
        gains = {track: (after[track] - before[track]) * _box_worth(game, seat, track) for track in before}
        if (worth := fsum(gains.values()) - _RETURN * cost) > 0:
            track = TRACKS[max(gains, key=gains.__getitem__)]
            yield Idea(
                worth,
                Borrow(debt.id),
                f"It should win you a box for {track.name}, whose award outweighs the debt.",
            )


def _boxes(game: Solar, seat: int) -> dict[str, float]:
    """The chance of each box that a debt can change."""
    ore = [own.ore for own in game.corporations]
    credits = [scoring.credits_left(own) for own in game.corporations]
    return {
        "wins": Forecast(game, seat, 0).chance_of_winning(),
        "ore": ore[seat] == max(ore) >= 1,
        "credits": credits[seat] == max(credits) >= 2,
    }


def _box_worth(game: Solar, seat: int, track_id: str) -> float:
    """The track's next award, shared among the boxes that the seat still needs for it."""
    legacy, track = game.rules.content.campaign, TRACKS[track_id]
    assert legacy is not None
    won = [award for tracker in legacy.trackers for award in tracker.awards]
    left = [award for award in (track.gold, track.silver) if award.id not in won]
    needed = track.boxes - legacy.trackers[seat].ticked(track_id)
    return left[0].campaign_points / needed if left and needed > 0 else 0.0

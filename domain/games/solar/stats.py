"""Figures for charts and for the arena."""

from collections import Counter
from collections.abc import Sequence

import attrs

from domain.capabilities import Habit
from domain.evolving import frozen
from domain.games.solar.jobs import JobTaken
from domain.games.solar.state import Solar
from domain.games.solar.view import CorporationView, SolarView
from domain.games.solar.workers import RoundBegan
from domain.ruleset import Event


@frozen
class RoundRow:
    """A seat at the end of a round, or now."""

    round: int
    seat: int
    score: int
    """The running score, and in a finished game's last round the final one."""
    credits: int
    ore: int
    workers: int
    outposts: int
    """On the map."""
    bases: int
    funding: int
    military: int
    ballots: int


@frozen
class HubRow:
    round: int
    hub: str
    value: int


@frozen
class JobRow:
    seat: int
    job: str
    taken: int


@frozen
class PointsRow:
    seat: int
    source: str
    points: int


@frozen
class SolarStats:
    rounds: tuple[RoundRow, ...]
    hubs: tuple[HubRow, ...]
    jobs: tuple[JobRow, ...]
    points: tuple[PointsRow, ...]
    """Where the score comes from, as it stands. A source worth nothing has no row."""


def stats(steps: Sequence[tuple[Sequence[Event], SolarView]]) -> SolarStats:
    ends: dict[int, SolarView] = {}
    taken: Counter[tuple[int, str]] = Counter()
    for events, view in steps:
        # The entry that ends a round also begins the next, and a draw changes none of these figures.
        for event in events:
            if isinstance(event, RoundBegan) and event.round > 1:
                ends[event.round - 1] = view
            elif isinstance(event, JobTaken) and not event.waived:
                taken[event.seat, event.job] += 1
        if view.round:
            ends[view.round] = view
    last = steps[-1][1].corporations if steps else ()
    return SolarStats(
        rounds=tuple(_row(number, own) for number, view in ends.items() for own in view.corporations),
        hubs=tuple(
            HubRow(number, hub.location, hub.value) for number, view in ends.items() for hub in view.hubs
        ),
        jobs=tuple(JobRow(seat, job, times) for (seat, job), times in sorted(taken.items())),
        points=tuple(
            PointsRow(own.seat, source, points)
            for own in last
            for source, points in attrs.asdict(own.score).items()
            if points and source not in ("seat", "total")
        ),
    )


def _row(number: int, own: CorporationView) -> RoundRow:
    placed = sum(piece not in (None, "ned") for job in own.jobs for piece in job.spaces)
    pool = placed + len(own.track) + len(own.city_leave) + sum(own.bag.values())
    return RoundRow(
        *(number, own.seat, own.score.total, own.credits, own.ore, pool, len(own.outposts), len(own.bases)),
        *(own.funding, own.military, len(own.ballots)),
    )


def habits(game: Solar) -> list[Habit]:
    found = [Habit("rounds", game.round)]
    for seat, own in enumerate(game.corporations):
        figures = {
            "points": game.scores[seat].total,
            "bases": len(own.bases),
            "funding tokens": own.funding,
            "military tokens": own.military,
            "outposts assigned": len(own.outposts),
            "ballots": len(own.ballots),
        }
        found += [Habit(name, value, seat) for name, value in figures.items()]
    return found

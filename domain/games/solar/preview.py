"""What a command would do, worked out on a game imagined from one seat's view."""

from typing import Annotated

from domain.chance import Chance
from domain.evolving import frozen
from domain.games.solar import election, flow, scoring
from domain.games.solar.jobs import Borrowed
from domain.games.solar.pieces import JobId
from domain.games.solar.state import Solar, StepKind
from domain.games.solar.workers import WorkersDrawn
from domain.ruleset import Command
from domain.shapes import OnlyIfSet


@frozen
class SolarPreview:
    """The command's own effect, without the automatic steps that follow it."""

    credits: int
    """The change in the seat's."""
    ore: int
    outposts_built: int
    points: tuple[int, ...]
    """By seat: the change in its running score."""
    full_jobs: tuple[JobId, ...]
    """The seat's, afterwards."""
    steps: tuple[StepKind, ...]
    """What would be left of its turn."""
    draws: bool
    """It draws a worker, so it cannot be taken back without consent."""
    triggers_end: bool
    campaign_points: Annotated[int, OnlyIfSet()] = 0
    """What it costs."""


def preview(game: Solar, seat: int, command: Command) -> SolarPreview:
    # This chance is nobody's secret, and nothing that it draws is reported.
    turn = flow.obey(game, seat, command, Chance(b"preview"))
    after = turn.state
    was, now = game.corporations[seat], after.corporations[seat]
    return SolarPreview(
        credits=now.credits - was.credits,
        ore=now.ore - was.ore,
        outposts_built=was.niven - now.niven,
        points=tuple(new - old for old, new in zip(_running(game), _running(after), strict=True)),
        full_jobs=tuple(job for job, _ in now.full_jobs),
        steps=tuple(step.kind for step in after.steps) if after.active == seat else (),
        draws=any(isinstance(event, WorkersDrawn) for event in turn.events),
        triggers_end=game.ending is None and election.trigger(after) is not None,
        campaign_points=sum(event.campaign_points for event in turn.events if isinstance(event, Borrowed)),
    )


def _running(game: Solar) -> list[int]:
    return [sheet.total for sheet in scoring.scores(game, None, scoring.zone_scores(game, None))]

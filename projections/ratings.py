"""Ratings, as a fold of rated games in the order that they finished."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import inf
from statistics import fmean
from typing import Final

from openskill.models import PlackettLuce

from domain.evolving import evolve, frozen
from domain.ruleset import Outcome, Placing

BOT: Final = "bot:"
_MODEL: Final = PlackettLuce()
_POINTS_PER_MU: Final = 40
# Just above a newcomer's first win. Unlike a limit for each pair of players, a ceiling holds against new accounts.
_CEILING_IF_CONCEDED_EARLY: Final = 1150


@frozen
class Skill:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    wins: int = 0

    @property
    def points(self) -> float:
        return 1000 + _POINTS_PER_MU * (self.mu - 3 * self.sigma)

    @property
    def rating(self) -> int:
        """A cautious estimate, so that a lucky first game tops no leaderboard. A newcomer has 1000."""
        return round(self.points)

    @property
    def provisional(self) -> bool:
        """Until its uncertainty has halved, a rating rises with the number of games as much as with their results."""
        return self.sigma > _MODEL.sigma / 2


@frozen
class RatedSeat:
    player: str | None
    bot: str | None

    @property
    def subject(self) -> str:
        """Who is rated. A resigned seat still counts for the player who left it."""
        return self.player or f"{BOT}{self.bot}"


@frozen
class RatedGame:
    """The part of a finished game's summary that ratings need. It can be read without the game's ruleset."""

    seats: tuple[RatedSeat, ...]
    outcome: Outcome
    played_by: tuple[int, ...] | None = None
    """None for a game of table version 1, which is counted as it always was."""
    conceded_early: bool = False


def rate(game: RatedGame, before: Mapping[str, Skill]) -> dict[str, Skill]:
    """The new skill of each player and bot in the game. A bot in several seats gets the mean of their results."""
    placings = [
        placing
        for placing in game.outcome.ranking
        if game.played_by is None or placing.seat in game.played_by
    ]
    subjects = [game.seats[placing.seat].subject for placing in placings]
    if len(set(subjects)) < 2:
        return {}
    skills = [before.get(subject, Skill()) for subject in subjects]
    if game.played_by is None:
        after = _updated(skills, [placing.place for placing in placings])
    else:
        ceiling = _CEILING_IF_CONCEDED_EARLY if game.conceded_early else inf
        after = _capped(skills, _sharing_ties(skills, placings), placings, ceiling)
    results = defaultdict(list)
    for subject, placing, skill in zip(subjects, placings, after, strict=True):
        results[subject].append(evolve(skill, games=skill.games + 1, wins=skill.wins + placing.won))
    return {subject: _mean(seats) for subject, seats in results.items()}


def _updated(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = _MODEL.rate([[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills], ranks=list(places))
    return [evolve(skill, mu=new.mu, sigma=new.sigma) for skill, (new,) in zip(skills, teams, strict=True)]


def _sharing_ties(skills: Sequence[Skill], placings: Sequence[Placing]) -> list[Skill]:
    """Tied seats get the mean of the places that they share. The model's own ties can pay less than a worse place."""
    order, after = sorted(range(len(skills)), key=lambda at: placings[at].place), list(skills)
    for place in {placing.place for placing in placings}:
        tied = [at for at in order if placings[at].place == place]
        start, runs = order.index(tied[0]), []
        for turn in range(len(tied)):
            rotated = [*order[:start], *tied[turn:], *tied[:turn], *order[start + len(tied) :]]
            runs.append(_updated(skills, [rotated.index(at) + 1 for at in range(len(skills))]))
        for at in tied:
            after[at] = _mean([run[at] for run in runs])
    return after


def _capped(
    before: Sequence[Skill], after: Sequence[Skill], placings: Sequence[Placing], ceiling: float
) -> list[Skill]:
    """Scales down any gain that passes the ceiling or a better place's. A seat that resigned gains nothing."""
    gains = [new.points - old.points for old, new in zip(before, after, strict=True)]
    allowed = [
        0 if placing.resigned else max(min(gain, ceiling - old.points), 0)
        for placing, gain, old in zip(placings, gains, before, strict=True)
    ]
    capped = []
    for at, (old, new) in enumerate(zip(before, after, strict=True)):
        better = (allowed[other] for other, each in enumerate(placings) if each.place < placings[at].place)
        share = min([allowed[at], *better]) / gains[at] if gains[at] > 0 else 1
        mu, sigma = old.mu + share * (new.mu - old.mu), old.sigma + share * (new.sigma - old.sigma)
        capped.append(evolve(old, mu=mu, sigma=sigma))
    return capped


def _mean(skills: Sequence[Skill]) -> Skill:
    mu, sigma = fmean(each.mu for each in skills), fmean(each.sigma for each in skills)
    return Skill(mu, sigma, skills[0].games, max(each.wins for each in skills))

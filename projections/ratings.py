"""Ratings, as a fold of rated games in the order that they finished."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Final

from openskill.models import PlackettLuce

from domain.evolving import frozen
from domain.ruleset import Outcome

BOT: Final = "bot:"
_MODEL: Final = PlackettLuce()


@frozen
class Skill:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    wins: int = 0

    @property
    def rating(self) -> int:
        """A cautious estimate, so that a lucky first game tops no leaderboard. A newcomer has 1000."""
        return round(1000 + 40 * (self.mu - 3 * self.sigma))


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


def rate(game: RatedGame, before: Mapping[str, Skill]) -> dict[str, Skill]:
    """The new skill of each player and bot in the game. A bot in several seats gets the mean of their results."""
    placings = game.outcome.ranking
    subjects = [game.seats[placing.seat].subject for placing in placings]
    if len(set(subjects)) < 2:
        return {}
    skills = {subject: before.get(subject, Skill()) for subject in subjects}
    teams = [[_MODEL.rating(skills[subject].mu, skills[subject].sigma)] for subject in subjects]
    results = defaultdict(list)
    for subject, placing, (after,) in zip(
        subjects, placings, _MODEL.rate(teams, ranks=[placing.place for placing in placings]), strict=True
    ):
        results[subject].append((after.mu, after.sigma, placing.won))
    rated = {}
    for subject, seats in results.items():
        mus, sigmas, wins = zip(*seats, strict=True)
        rated[subject] = Skill(
            fmean(mus), fmean(sigmas), skills[subject].games + 1, skills[subject].wins + any(wins)
        )
    return rated

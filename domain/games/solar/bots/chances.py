"""Win chances from a spectator's view: the running score, what an election could add, and the means to grow."""

from domain.games.solar.bots.director.timing import Timing
from domain.games.solar.content import SolarContent
from domain.games.solar.view import SolarView, imagine
from domain.odds import Clues, chances_from, fitted_weights


def chances(view: SolarView, content: SolarContent) -> tuple[int, ...]:
    return chances_from(clues(view, content), fitted_weights(__package__))


def clues(view: SolarView, content: SolarContent) -> list[Clues]:
    game = imagine(view, content)
    if not view.round:
        return [{} for _ in view.corporations]
    late = 1 / (1 + Timing(game, 0).rounds_at_this_pace(range(len(view.corporations))) / 2)
    # The score counts for more as the end nears, and the means to add to it for less.
    early = 1 - late
    # A lead matters in proportion to the scores on the table.
    scale = 10 + max(0, *(each.score.total for each in view.corporations)) / 4
    found: list[Clues] = []
    for seen, own in zip(view.corporations, game.corporations, strict=True):
        score = seen.score
        found.append(
            {
                "score": score.total / scale * late,
                "best_to_double": max(score.funding, score.military, score.bases) / scale * late,
                "ballots": len(own.ballots) / (view.ballots + 1),
                "funding": own.funding * early,
                "military": own.military * early,
                "ore": min(own.ore, 6) * early,
                "workers": len(own.pool) / 3 * early,
            }
        )
    return found

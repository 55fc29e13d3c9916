"""The chance of getting home, from `navigator`'s estimate of the position and the odds of any open battle."""

from math import log

from domain.games.lost.agenda import DamageDue
from domain.games.lost.bot.judgement import forecast, reserves
from domain.games.lost.bot.position import Model
from domain.games.lost.bot.valuation import CERTAIN, Valuation, missing, shipped_weights
from domain.games.lost.content import LostContent
from domain.games.lost.view import LostView, imagine
from domain.odds import Clues, chances_from, fitted_weights


def chances(view: LostView, content: LostContent) -> tuple[int, ...]:
    home, _ = chances_from(clues(view, content), fitted_weights(__package__))
    game = imagine(view, content)
    if game.battle and not game.battle.finished_by and not game.enemy.can_flee:
        # The weights were fitted to enemies that can be fled. This one has to be survived.
        home = round(home * forecast(game, game.enemy).survival)
    return (max(1, home),)


def clues(view: LostView, content: LostContent) -> list[Clues]:
    """Those of getting home, and none for being lost, against which they are weighed."""
    game = imagine(view, content)
    model = Model(game)
    valuation, now = Valuation(model, shipped_weights()), model.now()
    if due := next((task for task in game.agenda if isinstance(task, DamageDue)), None):
        now = valuation.hurt(now, due.points, in_battle=due.in_battle)
    worth = min(max(valuation.worth(now) / CERTAIN, 0.002), 0.9999)
    found = {"always": 1.0, "position": log(worth / (1 - worth)), "cards_missing": missing(game) / 4}
    if game.battle and not game.battle.finished_by:
        odds = forecast(game, game.enemy)
        found["battle_risk"] = -log(max(odds.survival, 0.02))
        found["battle_damage"] = min(1.0, odds.damage / max(1, reserves(game)))
    return [found, {}]

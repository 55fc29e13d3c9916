"""What a decision cost, by `navigator`'s reckoning over every card and die that could have come."""

from domain.capabilities import Mistake
from domain.games.lost.bot.hints import hint, move_in_words
from domain.games.lost.bot.navigator import answer_worths
from domain.games.lost.bot.planner import Planner
from domain.games.lost.bot.reasons import reason_for
from domain.games.lost.bot.valuation import CERTAIN, shipped_weights
from domain.games.lost.content import LostContent
from domain.games.lost.view import LostView, imagine
from domain.ruleset import Command, Situation


def judge(situation: Situation[LostView, LostContent], command: Command) -> Mistake | None:
    plan = Planner(imagine(situation.view, situation.content), shipped_weights())
    worth = answer_worths(plan, situation.offers)
    if command not in worth:
        return None
    better = max(worth, key=worth.__getitem__)
    loss = 1000 * (worth[better] - worth[command]) // CERTAIN
    if not loss:
        return None
    played, advice = move_in_words(plan.game, command), hint(plan.game, better, reason_for(plan, better))
    return Mistake(loss, better, f"You chose to {played[0].lower()}{played[1:]}. Better: {advice.reason}")

"""The bot `careful`: one rule of thumb for each decision, and the reason for it."""

from domain.games.lost import commands as said
from domain.games.lost import offer_types as offer
from domain.games.lost.bot import judgement as judge
from domain.games.lost.bot.hints import hint
from domain.games.lost.cards import Enemy, Homelink, Recruit, Tool
from domain.games.lost.content import LostContent
from domain.games.lost.state import Game
from domain.games.lost.view import LostView, imagine
from domain.ruleset import Advice, Offer, Situation

# A card must be this much worse than nothing before an unseen one is the better bet.
_PUSH_BELOW = -0.5
# An overlord is met when it turns up, unless the chance to survive it is below this.
_HOPELESS_BELOW = 0.1


def think(situation: Situation[LostView, LostContent]) -> Advice:
    game = imagine(situation.view, situation.content)
    advice = _advice(game, situation.offers)
    return hint(game, advice.command, advice.reason)


def _advice(game: Game, offers: tuple[Offer, ...]) -> Advice:
    for offered in offers[1:]:
        if advice := _any_time(game, offered, offers[0]):
            return advice
    match first := offers[0]:
        case offer.FlipOffer():
            return _flip(game, first)
        case offer.ResolveOffer():
            return _resolve_or_push(game, first.card)
        case offer.EngageOffer() | offer.RollOffer():
            return _fight(game, offers)
        case offer.AssignDamageOffer():
            return _assign(game, first)
        case offer.DronesOffer():
            reason = "A repair is free, and the ship comes before the shield because it cannot be lost."
            return Advice(
                first.example, reason if "ship" in first.targets else "Only the shield needs mending."
            )
        case offer.AfterBattleOffer():
            return _after_battle(game, first)
        case offer.ReorderOffer():
            cards = sorted(first.cards, key=lambda card: -judge.worth(game, card))
            reason = f"{game.name(cards[0])} is the best of these for you now, so it should come first."
            return Advice(said.Reorder(tuple(cards)), reason)
        case offer.PickOffer():
            best = max(first.cards, key=lambda card: judge.worth(game, card))
            if first.optional and judge.worth(game, best) <= 0:
                return Advice(said.Pick(), "None of these cards would help you now.")
            return Advice(said.Pick(best), f"{game.name(best)} does the most for you now.")
        case offer.HealOffer():
            choice = max(first.choices, key=lambda each: judge.worth_of_healing(game, each))
            return Advice(said.Heal(choice.target), f"The {choice.target} gains most from this healing.")
        case offer.TakeRecruitOffer():
            return _recruit(game, first)
        case offer.TakeToolOffer():
            return _tool(game, first)
    raise ValueError(f"No advice for {first.tag}")


def _percent(chance: float) -> str:
    return f"{min(99, round(100 * chance)) if chance < 1 - 1e-9 else 100}%"


def _any_time(game: Game, offered: Offer, decision: Offer) -> Advice | None:
    blow = decision if isinstance(decision, offer.AssignDamageOffer) else None
    doomed = blow is not None and blow.least_to_survive > blow.max_shield + blow.max_recruit
    if isinstance(offered, offer.ActivateOffer):
        name, recruit = game.name(offered.card), game.card(offered.card, Recruit)
        if offered.destroys and not blow:
            odds = judge.forecast(game, game.enemy)
            if judge.worth_of_fighting(game, game.enemy) < -1.5:
                reason = f"{name} wins for free a battle that would cost about {_cost(odds)}."
                return Advice(offered.example, reason)
        elif offered.max and offered.max == recruit.repair:
            return Advice(
                offered.example, f"The ship is damaged enough to use all {offered.max} of {name}'s repair."
            )
        elif offered.max and blow and blow.least_to_survive > blow.max_shield:
            return Advice(offered.example, f"This blow could end the game, so {name} should repair first.")
    if isinstance(offered, offer.UseToolOffer) and game.recruit is None:
        findable = any(isinstance(game.cards[card], Recruit) for card in judge.unseen(game))
        if doomed or (findable and not isinstance(decision, offer.TakeRecruitOffer)):
            source: said.Source = "deck" if len(game.deck) >= len(game.lost) else "lost"
            reason = "You have no recruit, and the bigger pile is the likelier to hold one."
            return Advice(said.UseTool(offered.tool, source), reason)
    return None


def _cost(odds: judge.Forecast) -> str:
    if odds.years > 10 * odds.damage:
        return f"{odds.years:.0f} years"
    return f"{odds.damage:.1f} damage"


def _flip(game: Game, offered: offer.FlipOffer) -> Advice:
    known = {n: slot.card for n, slot in enumerate(game.slots) if slot and slot.known}
    if not known:
        return Advice(offered.example, "Nothing tells face-down cards apart, so either is as good.")
    best = max(known, key=lambda number: judge.worth(game, known[number]))
    name, others = game.name(known[best]), [slot for slot in offered.slots if slot not in known]
    if others and judge.worth(game, known[best]) <= 0:
        return Advice(
            said.Flip(others[0]), f"Planar Drift showed that the other is {name}, which is no help."
        )
    return Advice(
        said.Flip(best), f"Planar Drift showed that this is {name}, the best card that you know of."
    )


def _resolve_or_push(game: Game, card: str) -> Advice:
    printed, worth, name = game.cards[card], judge.worth(game, card), game.name(card)
    other = next((slot for slot in game.slots if slot), None)
    if other is None:
        return Advice(said.Resolve(), "There is no other card to push your luck with.")
    odds = judge.forecast(game, printed) if isinstance(printed, Enemy) else None
    if other.known and worth < 0:
        if judge.worth(game, other.card) <= worth:
            return Advice(said.Resolve(), f"The other card is {game.name(other.card)}, which is no better.")
        return Advice(said.Push(), f"The other card is {game.name(other.card)}, which is better than {name}.")
    needed = isinstance(printed, Enemy) and judge.guards_artifact(game, printed)
    if odds and needed and odds.survival >= _HOPELESS_BELOW:
        chance = _percent(odds.survival)
        return Advice(said.Resolve(), f"You must beat {name} some time, and your chance now is {chance}.")
    if worth < _PUSH_BELOW:
        if odds is None:
            return Advice(said.Push(), f"{name} is likelier to hurt than to help, and pushing costs nothing.")
        risk = f"would cost about {_cost(odds)}, with a {_percent(odds.survival)} chance to survive"
        return Advice(said.Push(), f"Fighting {name} {risk}. Pushing avoids it without ageing.")
    if isinstance(printed, Homelink):
        return Advice(said.Resolve(), "You need every homelink, and this one is free.")
    if worth > 0 and odds is None:
        return Advice(said.Resolve(), f"{name} is likely to help you.")
    return Advice(said.Resolve(), f"{name} costs little, and the other card could be worse.")


def _fight(game: Game, offers: tuple[Offer, ...]) -> Advice:
    enemy = game.enemy
    odds, fighting = judge.forecast(game, enemy), judge.worth_of_fighting(game, enemy)
    outlook = f"should cost about {_cost(odds)}, with a {_percent(odds.survival)} chance to survive"
    flee = next((each for each in offers if isinstance(each, offer.FleeOffer)), None)
    if fighting < 0 and any(isinstance(each, offer.PhaseShiftOffer) for each in offers):
        return Advice(
            said.PhaseShift(), "This battle is not worth its cost, and the roll to slip away is free."
        )
    stays = judge.guards_artifact(game, enemy) and odds.survival >= _HOPELESS_BELOW
    if flee and not flee.fatal and not stays and -judge.cost_of_years(game, flee.years) > fighting:
        price = f"Ageing {flee.years} years is the lower price" if flee.years else "Fleeing is free"
        return Advice(said.Flee(), f"Fighting {enemy.name} {outlook}. {price}.")
    for each in offers:
        if isinstance(each, offer.PurgeOffer) and each.damage < min(odds.damage, judge.reserves(game)):
            return Advice(said.Purge(), f"Rolling {outlook}; purging costs only {each.damage}.")
    if flee is None or flee.fatal:
        why = "You cannot flee and live"
    else:
        why = "You need its artifact" if judge.guards_artifact(game, enemy) else "Fleeing would cost more"
    return Advice(offers[0].example, f"{why}. Fighting {enemy.name} {outlook}.")


def _assign(game: Game, due: offer.AssignDamageOffer) -> Advice:
    shield = due.max_shield
    spare = min(due.max_recruit, due.points - shield, game.recruit.health - 1 if game.recruit else 0)
    if due.least_to_survive > shield + due.max_recruit:
        return Advice(due.example, "No way of sharing this damage saves the ship.")
    if due.least_to_survive > shield + spare:
        recruit = min(due.max_recruit, due.points - shield)
        return Advice(said.AssignDamage(shield, recruit), "Only the recruit's life can save the ship.")
    if shield + spare == 0:
        return Advice(said.AssignDamage(), "The ship can bear this, and the recruit is worth keeping alive.")
    reason = "Shields take damage first, then a recruit down to 1 health: only the ship's can lose the game."
    return Advice(said.AssignDamage(shield, spare), reason)


def _after_battle(game: Game, offered: offer.AfterBattleOffer) -> Advice:
    if "retrofit" in offered.abilities:
        reason = "Look for a tool first, while the ship is damaged enough to allow it."
        return Advice(said.AfterBattle("retrofit"), reason)
    if "drift" in offered.abilities:
        return Advice(said.AfterBattle("drift"), "Seeing and ordering the next cards costs nothing.")
    choice = max(offered.meters, key=lambda each: judge.worth_of_healing(game, each))
    reason = f"The healing is free, and the {choice.target} gains most from it."
    return Advice(said.AfterBattle("destabilizer", choice.target), reason)


def _recruit(game: Game, offered: offer.TakeRecruitOffer) -> Advice:
    name, old = game.name(offered.card), game.recruit
    if old is None:
        return Advice(
            said.TakeRecruit(True), f"{name} costs nothing, helps, and can take damage for the ship."
        )
    gain = game.card(offered.card, Recruit).health - old.health + 2 * old.activated
    if not offered.fatal and gain > judge.cost_of_years(game, offered.years) + 1:
        reason = f"{game.name(old.card)} has little left to give, so {name} is worth {offered.years} years."
        return Advice(said.TakeRecruit(True), reason)
    return Advice(
        said.TakeRecruit(False), f"{name} is not worth {offered.years} years and the recruit you have."
    )


def _tool(game: Game, offered: offer.TakeToolOffer) -> Advice:
    new = game.card(offered.card, Tool)
    held = {
        each.card: judge.worth_of_tool(game.card(each.card, Tool), each.health) for each in game.tools[::-1]
    }
    weakest = min(held, key=held.__getitem__)
    if judge.worth_of_tool(new, new.health) > held[weakest]:
        reason = f"{new.name} will save more damage than {game.name(weakest)}, and swapping is free."
        return Advice(said.TakeTool(True, weakest), reason)
    return Advice(said.TakeTool(False), f"Your tools are already as good as {new.name}.")

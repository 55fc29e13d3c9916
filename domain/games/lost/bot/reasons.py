"""Why `navigator` makes a move, in facts that the player can check."""

from collections.abc import Callable

from domain.games.lost import any_time, battle, dice
from domain.games.lost import commands as said
from domain.games.lost.agenda import DamageDue, ResolveOrPush
from domain.games.lost.bot.planner import Planner
from domain.games.lost.bot.position import Position, is_hazard
from domain.games.lost.bot.valuation import CERTAIN
from domain.games.lost.cards import Enemy, Homelink, SituationCard
from domain.games.lost.tables import AGE_STEP, DIE, JETTISON_YEARS
from domain.games.lost.wording import effect_words, listing
from domain.ruleset import Command


def reason_for(plan: Planner, command: Command) -> str:
    game = plan.game
    match command, game.agenda[0]:
        case said.Flip(slot), _:
            return _flip(plan, slot)
        case said.Resolve(), ResolveOrPush(card):
            return _resolve(plan, card)
        case said.Push(), ResolveOrPush(card):
            return _push(plan, card)
        case said.Engage() | said.RollDie(), _:
            return f"{_why_fight(plan)} {_survival(plan, game.enemy)}"
        case said.Flee(), _:
            years = battle.years_to_flee(game)
            price = (
                f"Ageing {years} years costs you less than this battle" if years else "Fleeing is free now"
            )
            return f"{price}. {_forecast(plan, game.enemy)}"
        case said.PhaseShift(), _:
            return "You are better off without this battle, and the roll for a free flight costs nothing."
        case said.Purge(), _:
            return f"A sure {game.enemy.purge} damage is the smaller risk. {_forecast(plan, game.enemy)}"
        case said.AssignDamage() as split, DamageDue() as due:
            return _split(plan, split, due)
        case said.Drones(target), _:
            return f"The repair is free, and does most good on the {target}."
        case said.AfterBattle("retrofit"), _:
            return "The search for a tool is free, and open only while the ship is this damaged."
        case said.AfterBattle("drift"), _:
            return "Seeing and ordering the next cards costs nothing."
        case said.AfterBattle(_, healed) | said.Heal(healed), _:
            return f"The healing is free, and does most good to the {healed}."
        case said.Reorder(), _:
            return "That brings the cards in the order of their use to you now."
        case said.Pick(None), _:
            return "None of these cards would help you now."
        case said.Pick(), _:
            return "Of these cards, it does most for your chance of getting home."
        case said.TakeRecruit(True), _ if game.recruit is None:
            return "A recruit costs nothing, helps, and can take battle damage for the ship."
        case said.TakeRecruit(accept), _:
            return f"A fresh recruit is {'' if accept else 'not '}worth {JETTISON_YEARS} years and the one you have."
        case said.TakeTool(True), _:
            return "The new tool will do more for you from here on, and swapping is free."
        case said.TakeTool(), _:
            return "The tools that you hold will do at least as much for you."
        case said.Activate(), task:
            if isinstance(task, DamageDue):
                saves = any_time.repair(game) and task.points >= game.hull
                return "The ship could not take this blow." if saves else "This blow will kill the recruit."
            if any_time.victim(game):
                return f"That wins the battle unhurt. {_forecast(plan, game.enemy)}"
            return "The ability would be lost when the new recruit boards."
        case said.UseTool(), _:
            need = "Only a new recruit could save the ship" if game.recruit else "You have no recruit"
            return f"{need}, and that pile is the likelier to hold one."
    raise ValueError(f"No reason for {command.tag}")


def _percent(chance: int) -> int:
    return 100 if chance == CERTAIN else min(99, (100 * chance + CERTAIN // 2) // CERTAIN)


def _survival(plan: Planner, enemy: Enemy) -> str:
    chance = plan.to_the_end(enemy, lambda _: CERTAIN)
    return f"Fighting to the end, your chance to survive is {_percent(chance)}%."


def _forecast(plan: Planner, enemy: Enemy) -> str:
    """The chance to survive the battle, and what it costs those who do, after any repairs during it."""
    chance = plan.to_the_end(enemy, lambda _: CERTAIN)

    def average_loss(meter: Callable[[Position], int]) -> int:
        left = plan.to_the_end(enemy, lambda at: meter(at) * CERTAIN)
        return max(0, meter(plan.now) - (left + chance // 2) // chance) if chance else 0

    def reserve(at: Position) -> int:
        recruit = plan.model.recruit(at.kit)
        return at.hull + at.shield + at.health + ((recruit.repair or 0) if recruit and at.ready else 0)

    ages = any(face.years for face in dice.faces(plan.game, enemy, (enemy.wins_needed or 1) - 1))
    damage, years = average_loss(reserve), average_loss(lambda at: at.decades * AGE_STEP) if ages else 0
    costs = listing([f"{amount} {unit}" for amount, unit in ((damage, "damage"), (years, "years")) if amount])
    cost = f", and surviving costs about {costs}" if costs else ""
    return f"Fighting to the end, your chance to survive is {_percent(chance)}%{cost}."


def _why_fight(plan: Planner) -> str:
    game = plan.game
    if not game.enemy.can_flee or battle.years_to_flee(game) >= game.years_left:
        return "You cannot flee and live."
    if prize := plan.model.prize(game.enemy, game.artifacts):
        return f"You need {prize.name}, and can still flee if the battle goes badly."
    return "Fleeing now would cost you more."


def _flip(plan: Planner, slot: int) -> str:
    game = plan.game
    if len(game.filled_slots) == 1:
        return "It is the only card."
    first, other = (
        card.card if card and card.known else None for card in (game.slots[slot], game.slots[1 - slot])
    )
    if first and other:
        return f"It is {game.name(first)}, and you can push to {game.name(other)}."
    if first:
        return f"It is {game.name(first)}, and you can still push to the unknown card."
    if other:
        return f"The other is {game.name(other)}, so you will know both cards when you choose."
    return "Nothing tells face-down cards apart, so either is as good."


def _other_card(plan: Planner) -> str:
    other = plan.game.slots[plan.game.filled_slots[0]]
    return plan.game.name(other.card) if other and other.known else "an unknown card"


def _resolve(plan: Planner, card: str) -> str:
    if not plan.game.filled_slots:
        return "There is no other card to push your luck with."
    printed, other = plan.game.cards[card], _other_card(plan)
    if isinstance(printed, Homelink):
        return "You need every homelink, and this is a good time for it."
    if isinstance(printed, Enemy):
        prize = plan.model.prize(printed, plan.game.artifacts)
        why = f"You need {prize.name}, and this" if prize else "This"
        return f"{why} is a better bet than {other}. {_forecast(plan, printed)}"
    if not is_hazard(printed) and plan.card(card) > plan.worth(plan.now):
        return "It helps you, and costs nothing."
    return f"{_risk(printed) or 'It does no harm.'} That is a better bet than {other}."


def _push(plan: Planner, card: str) -> str:
    printed, other = plan.game.cards[card], _other_card(plan)
    if isinstance(printed, Enemy):
        return f"{printed.name} is a worse bet now than {other}. {_forecast(plan, printed)}"
    if isinstance(printed, Homelink):
        return f"{printed.name} will come back, and for now {other} is the better bet."
    if not is_hazard(printed):
        return f"{printed.name} would do less for you now than {other}."
    return f"{printed.name} is a worse bet than {other}. {_risk(printed)}".rstrip()


def _risk(card: object) -> str:
    if not isinstance(card, SituationCard) or not is_hazard(card):
        return ""
    if card.large and card.lose:
        fails = 100 * dice.plain_odds(card.large).miss // DIE
        return f"Its roll fails {fails}% of the time: {effect_words(card.lose)}."
    return f"Its text: {effect_words(card.effects + card.win)}."


def _split(plan: Planner, split: said.AssignDamage, due: DamageDue) -> str:
    game = plan.game
    if due.points - split.shield - split.recruit >= game.hull:
        return "No way of sharing this damage saves the ship."
    if due.points >= game.hull:
        return "The ship could not take all of it and live."
    if split.shield or split.recruit:
        return "That spares the ship, whose damage is what loses the game."
    return "The ship can bear it and be repaired, and you can still deflect a later blow."

"""The bot `navigator`: it makes the move that leaves the best chance of getting home."""

from collections.abc import Mapping

from domain.games.lost import commands as said
from domain.games.lost import offer_types as offer
from domain.games.lost.agenda import DamageDue
from domain.games.lost.bot.hints import hint
from domain.games.lost.bot.planner import Planner
from domain.games.lost.bot.position import Position
from domain.games.lost.bot.reasons import reason_for
from domain.games.lost.bot.valuation import CERTAIN, shipped_weights
from domain.games.lost.cards import Recruit, Tool
from domain.games.lost.content import LostContent
from domain.games.lost.meters import HealChoice
from domain.games.lost.offers import commands_of
from domain.games.lost.tables import DRONE_REPAIR
from domain.games.lost.view import LostView, imagine
from domain.ruleset import Advice, Command, Offer, Situation


def think(situation: Situation[LostView, LostContent]) -> Advice:
    plan = Planner(imagine(situation.view, situation.content), shipped_weights())
    command = choose(plan, situation.offers)
    return hint(plan.game, command, reason_for(plan, command))


def choose(plan: Planner, offers: tuple[Offer, ...]) -> Command:
    command = _answer(plan, offers)
    for offered in offers[1:]:
        if isinstance(offered, offer.ActivateOffer) and _last_chance(plan, offers[0], command, offered):
            return offered.example
    for offered in offers[1:]:
        if isinstance(offered, offer.UseToolOffer) and _needs_recruit(plan, offers[0]):
            return said.UseTool(offered.tool, _likelier_pile(plan))
    return command


def answer_worths(plan: Planner, offers: tuple[Offer, ...]) -> Mapping[Command, int]:
    """The chance of getting home after each answer. Empty for the lesser decisions, which it does not price."""
    match first := offers[0]:
        case offer.ResolveOffer() if plan.game.filled_slots:
            return _card_worths(plan, first.card)
        case offer.EngageOffer() | offer.RollOffer():
            return _battle_worths(plan, offers)
        case offer.AssignDamageOffer():
            return {split: _ahead(plan, at, damage_taken=True) for split, at in _splits(plan, first).items()}
        case offer.TakeRecruitOffer():
            taking, declining = _taking(plan, first.card), _ahead(plan, plan.now)
            return {said.TakeRecruit(True): taking, said.TakeRecruit(False): declining}
    return {}


def _answer(plan: Planner, offers: tuple[Offer, ...]) -> Command:
    model, now = plan.model, plan.now
    match first := offers[0]:
        case offer.FlipOffer():
            return _flip(plan, first)
        case offer.ResolveOffer():
            return _resolve_or_push(plan, first.card)
        case offer.EngageOffer() | offer.RollOffer():
            return _fight(plan, offers)
        case offer.AssignDamageOffer():
            return _assign(plan, first)
        case offer.DronesOffer():
            repairs: dict[said.DroneTarget, Position] = {
                "ship": model.healed(now, "ship", DRONE_REPAIR),
                "shield": model.shield_mended(now, DRONE_REPAIR),
            }
            targets = [target for target in first.targets if target in repairs]
            return said.Drones(max(targets, key=lambda target: _ahead(plan, repairs[target])))
        case offer.AfterBattleOffer():
            # Healing comes last, because it can switch the other two off.
            if "retrofit" in first.abilities:
                return said.AfterBattle("retrofit")
            if "drift" in first.abilities:
                return said.AfterBattle("drift")
            return said.AfterBattle("destabilizer", _best_healing(plan, first.meters))
        case offer.ReorderOffer():
            return said.Reorder(tuple(sorted(first.cards, key=plan.card, reverse=True)))
        case offer.PickOffer():
            best = max(first.cards, key=lambda card: _taking(plan, card))
            useless = first.optional and _taking(plan, best) <= _ahead(plan, now)
            return said.Pick(None if useless else best)
        case offer.HealOffer():
            return said.Heal(_best_healing(plan, first.choices))
        case offer.TakeRecruitOffer():
            return said.TakeRecruit(not first.replaces or _taking(plan, first.card) > _ahead(plan, now))
        case offer.TakeToolOffer():
            swaps = dict(
                zip(now.kit.tools, plan.fittings(now, plan.game.card(first.card, Tool)), strict=True)
            )
            old = max(swaps, key=lambda tool: plan.worth(swaps[tool]))
            return (
                said.TakeTool(True, old) if plan.worth(swaps[old]) > plan.worth(now) else said.TakeTool(False)
            )
    raise ValueError(f"No advice for {first.tag}")


def _ahead(plan: Planner, at: Position, *, damage_taken: bool = False) -> int:
    """The worth of a position, with any damage due and any open battle still to come."""
    game, dealt = plan.game, 0
    if due := next((task for task in game.agenda if isinstance(task, DamageDue)), None):
        dealt = due.dealt
        if not damage_taken:
            at = plan.valuation.hurt(at, due.points, in_battle=due.in_battle)
    if game.battle is None:
        return plan.worth(at)
    battle = plan.battle(game.enemy)
    if game.battle.finished_by:
        return battle.winning(at)
    if not game.battle.engaged:
        return battle.meeting(at)
    return battle.fighting(at, plan.health_left() - dealt, game.battle.misses)


def _taking(plan: Planner, card: str) -> int:
    """A recruit can be found in the middle of a battle, or with damage due."""
    printed = plan.game.cards[card]
    if isinstance(printed, Recruit):
        return _ahead(plan, plan.model.with_recruit(plan.now, printed))
    return plan.card(card)


def _best_healing(plan: Planner, choices: tuple[HealChoice, ...]) -> said.Target:
    return max(
        choices, key=lambda each: plan.worth(plan.model.healed(plan.now, each.target, each.max))
    ).target


def _known(plan: Planner, slot: int) -> str | None:
    card = plan.game.slots[slot]
    return card.card if card and card.known else None


def _keeping(plan: Planner, worth: int, other: str) -> int:
    """`worth`, with a known card left in the other slot for the next turn."""
    if worth in (0, CERTAIN):
        return worth
    gain = plan.unknown_card(at_least=plan.card(other)) - plan.turn() if plan.unknown else 0
    return min(CERTAIN - 1, worth + gain)


def _flip(plan: Planner, offered: offer.FlipOffer) -> Command:
    if len(offered.slots) == 1 or not any(_known(plan, slot) for slot in offered.slots):
        return offered.example

    def flipping(slot: int) -> int:
        first, other = _known(plan, slot), _known(plan, 1 - slot)
        if other is None:
            assert first is not None
            return max(plan.card(first), plan.unknown_card())
        cards = [first] if first else list(plan.unknown.elements())
        kept = {card: _keeping(plan, plan.card(card), other) for card in dict.fromkeys(cards)}
        return sum(max(kept[card], plan.card(other)) for card in cards) // len(cards)

    return said.Flip(max(offered.slots, key=flipping))


def _resolve_or_push(plan: Planner, card: str) -> Command:
    if not plan.game.filled_slots:
        return said.Resolve()
    worth = _card_worths(plan, card)
    return max(worth, key=worth.__getitem__)


def _card_worths(plan: Planner, card: str) -> dict[Command, int]:
    if other := _known(plan, plan.game.filled_slots[0]):
        resolving, pushing = _keeping(plan, plan.card(card), other), plan.card(other)
    else:
        resolving, pushing = plan.card(card), plan.unknown_card()
    return {said.Resolve(): resolving, said.Push(): pushing}


def _battle_worths(plan: Planner, offers: tuple[Offer, ...]) -> dict[Command, int]:
    game, now = plan.game, plan.now
    battle = plan.battle(game.enemy)
    worths: dict[Command, int] = {}
    for offered in offers:
        match offered:
            case offer.EngageOffer():
                worths[offered.example] = battle.engaging(now)
            case offer.RollOffer():
                worths[offered.example] = battle.rolling(now, plan.health_left(), game.fight.misses)
            case offer.FleeOffer():
                worths[offered.example] = battle.fleeing(now, offered.years)
            case offer.PurgeOffer():
                worths[offered.example] = battle.purging(now)
            case offer.ActivateOffer(destroys=str()):
                worths[offered.example] = battle.destroying(now)
    return worths


def _fight(plan: Planner, offers: tuple[Offer, ...]) -> Command:
    game, now, worths = plan.game, plan.now, _battle_worths(plan, offers)
    # Ties go to the first offer, but engaging only to destroy or flee would be a wasted move.
    best = max(worths if game.fight.engaged else reversed(worths), key=worths.__getitem__)
    if not worths[best]:
        return offers[0].example
    if plan.worth(now) > worths[best] and any(isinstance(each, offer.PhaseShiftOffer) for each in offers):
        return said.PhaseShift()
    return best


def _splits(plan: Planner, due: offer.AssignDamageOffer) -> dict[Command, Position]:
    """Where each way to share the damage leads."""
    return {
        each: plan.model.struck(plan.now, due.points - each.shield - each.recruit, each.shield, each.recruit)
        for each in commands_of(due)
        if isinstance(each, said.AssignDamage)
    }


def _assign(plan: Planner, due: offer.AssignDamageOffer) -> Command:
    after = _splits(plan, due)
    return max(
        after, key=lambda each: (_ahead(plan, after[each], damage_taken=True), plan.worth(after[each]))
    )


def _last_chance(plan: Planner, decision: Offer, answer: Command, ability: offer.ActivateOffer) -> bool:
    """Whether the recruit's ability must be used before this answer. Until then, waiting wastes none of it."""
    match answer, decision:
        case said.AssignDamage(shield, recruit), offer.AssignDamageOffer(least_to_survive=least):
            return recruit == plan.now.health or bool(ability.max and shield + recruit < least)
        case said.TakeRecruit(accept), _:
            return accept
    return False


def _needs_recruit(plan: Planner, decision: Offer) -> bool:
    game = plan.game
    findable = any(card in plan.now.kit.spare for card in (*plan.unknown, *game.deck[: game.known]))
    if not findable or any(isinstance(game.cards[card], Recruit) for card in game.resolving):
        return False
    blow = decision if isinstance(decision, offer.AssignDamageOffer) else None
    if blow and blow.least_to_survive > blow.max_shield + blow.max_recruit:
        return True
    # A search of the deck would shuffle away what Planar Drift showed, so it waits until a battle needs it.
    return game.recruit is None and (game.battle is not None or not game.known)


def _likelier_pile(plan: Planner) -> said.Source:
    game, kit = plan.game, plan.now.kit
    if any(card in kit.spare for card in game.deck[: game.known]):
        return "deck"
    # A recruit is seldom declined while none has been aboard, so until then the deck is the better guess.
    lost = len(game.lost) if kit.recruit or kit.fallen else len(game.lost) // 4
    return "deck" if len(game.deck) >= lost else "lost"

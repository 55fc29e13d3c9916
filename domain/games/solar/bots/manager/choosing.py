"""Picks the Manager's command. It never runs up a campaign debt."""

from collections.abc import Sequence
from typing import Final

from domain.games.solar import commands as c
from domain.games.solar import offer_types as o
from domain.games.solar import tables
from domain.games.solar.bots.hints import NOTHING, Idea, SolarSituation, best
from domain.games.solar.bots.manager import rota
from domain.games.solar.bots.manager.actions import Actions
from domain.games.solar.pieces import Power, Space
from domain.games.solar.state import Solar
from domain.games.solar.words import party_name
from domain.ruleset import Advice, Offer

_POWERS: Final[tuple[Power, ...]] = (
    "two_agendas",
    "capital",
    "free_funding",
    "prestige",
    "cheap_bases",
    "extra_vote",
)
# How many of each thing it tends to end a game with.
_USUAL: Final = {
    "funding": 4,
    "military": 2,
    "ore": 2,
    "bases": 1.2,
    "ships": 1.2,
    "algorithms": 1.5,
    "zones": 2,
}


def pick_power(spare: Sequence[Power]) -> Advice:
    power = min(spare, key=_POWERS.index)
    return Advice(
        c.PickPower(power), f"Of those left, this tends to earn the most. {tables.POWERS[power].text}"
    )


def choose(game: Solar, situation: SolarSituation) -> Advice:
    plan = Actions(game, situation.seat)
    offers = situation.offers
    for offer in offers:
        if isinstance(offer, o.UseProjectOffer) and not game.steps and _ripe(plan, offer.project):
            return Advice(offer.example, "A project does not use up your action, and this one pays off now.")
    match first := offers[0]:
        case o.PickPowerOffer():
            return pick_power(first.powers)
        case o.KeepInfluenceOffer():
            card = max(first.cards, key=lambda card: _promise(plan, card))
            reason = f"This card is the likelier to pay well: {plan.rules.influence[card].text}"
            return Advice(c.KeepInfluence(card), reason)
        case o.AssignOffer() if first.recall:
            return Advice(first.example, "All your workers are stuck on unfinished jobs.")
        case o.AssignOffer():
            return rota.plan_round(plan)
        case o.TakeJobOffer():
            return _next_job(plan, offers)
        case o.ReadyOffer() if first.parties:
            return Advice(
                c.Ready(plan.favourite), f"A win for {party_name(plan.favourite)} would help you most."
            )
        case o.ReadyOffer():
            return Advice(first.example, "A debt costs campaign points, which outlast this game.")
        case o.EndTurnOffer():
            return Advice(first.example, "Keep your project for a turn when it does more.")
        case o.BorrowOffer():
            return Advice(
                first.example, "Nothing is asked of you now. This is legal, but costs campaign points."
            )
    idea = _step(plan, first)
    return Advice(idea.command, idea.reason)


def _step(plan: Actions, offer: Offer) -> Idea:
    match offer:
        case o.MoveOffer():
            return best(plan.moves(plan.game.steps[0].ship))
        case o.OutpostOffer():
            return plan.outpost_card
        case o.TradeOffer():
            return plan.trade
        case o.RemoveWorkerOffer():
            return plan.removal(offer.job, offer.worker)
        case o.HubMoveOffer():
            return plan.hub_move
        case o.AssignOutpostsOffer():
            worth, zones = plan.spread(offer.most)
            return Idea(worth, c.AssignOutposts(zones), plan.assigning(zones))
        case o.PlaceDrawnOffer():
            return _place(plan, offer)
        case o.TakeBonusOffer():
            return Idea(1, offer.example, "This bonus costs nothing.")
    return NOTHING


def _next_job(plan: Actions, offers: Sequence[Offer]) -> Advice:
    full = [offer for offer in offers if isinstance(offer, o.TakeJobOffer)]
    worths = [plan.job(each.job, each.ship, plan.own.workers_on(each.job, each.ship)[0]) for each in full]
    offer = full[worths.index(max(worths))]
    card = tables.JOBS[offer.job]
    if card.removal and max(worths) <= 0:
        return Advice(
            c.TakeJob(offer.job, waive=True), f"{card.name} would gain you nothing now, so keep the worker."
        )
    why = (
        "is your only full job"
        if len(full) == 1
        else "gains the most now, and rivals act before your next turn"
    )
    return Advice(offer.example, f"It {why}. {card.text}")


def _place(plan: Actions, offer: o.PlaceDrawnOffer) -> Idea:
    def missing(space: Space) -> int:
        return sum(each not in plan.own.board for each in tables.spaces_of(space.job, space.ship)) - 1

    space = max(offer.spaces, key=lambda at: plan.job(at.job, at.ship, offer.worker) / (1 + 2 * missing(at)))
    gain = "is a start on it for next round" if missing(space) else "fills it, so you can take it this round"
    reason = f"It is the best job open to this worker, who {gain}."
    return Idea(1, c.PlaceDrawn(space.job, space.space, space.ship), reason)


def _ripe(plan: Actions, project: str) -> bool:
    match plan.rules.projects[project].effect:
        case "move":
            return best(plan.moves(None)).worth > plan.time
        case "hub_move":
            return plan.hub_move.worth > plan.time
        case "assign":
            return plan.own.reserve > 0
    return True


def _promise(plan: Actions, card_id: str) -> float:
    card = plan.rules.influence[card_id]
    if card.counts == "government":
        return card.points * (0.6 if card.government == plan.game.party else 0.2)
    return card.points * _USUAL.get(card.counts, 5) / card.per

"""Picks the Director's command."""

from collections.abc import Mapping, Sequence
from typing import Final

from domain.games.solar import commands as c
from domain.games.solar import hubs, tables
from domain.games.solar import offer_types as o
from domain.games.solar.bots.director import rota
from domain.games.solar.bots.director.debts import debts_that_pay
from domain.games.solar.bots.director.forecast import Forecast
from domain.games.solar.bots.director.timing import Timing
from domain.games.solar.bots.director.trades import Trades
from domain.games.solar.bots.hints import NOTHING, Idea, SolarSituation, best
from domain.games.solar.pieces import JobId, Power, Space, profession_of
from domain.games.solar.state import Solar
from domain.ruleset import Advice, Offer

# Best first. Campaigns of rules version 2 are audited against this order.
_POWERS: Final[Mapping[Power, str]] = {
    "free_funding": "It saves an ore in every game, and ore limits how many funding tokens you can take.",
    "capital": "Three credits buy an ore, or a NED in the first round.",
    "extra_vote": "One vote often decides which points are doubled.",
    "two_agendas": "A second influence card usually scores more than 2 points.",
    "prestige": "Its 2 points are certain.",
    "cheap_bases": "It saves a credit on each base.",
}
# Jobs that race rivals for ore come first, then those that bring credits, and then those that spend them.
_JOB_ORDER: Final[tuple[JobId, ...]] = (
    *("move", "hire_pilot", "hire_algorithm", "hire_engineer", "outpost", "hire_lobbyist"),
    *("hire_general", "trade", "fund", "peacekeeping", "vote"),
)


def pick_power(spare: Sequence[Power]) -> Advice:
    power = next(each for each in _POWERS if each in spare)
    return Advice(c.PickPower(power), _POWERS[power])


def choose(game: Solar, situation: SolarSituation) -> Advice:
    seat, offers = situation.seat, situation.offers
    if projects := [offer for offer in offers if isinstance(offer, o.UseProjectOffer)]:
        plan = Trades(game, seat)
        for offer in projects:
            if _ripe(plan, offer.project):
                return Advice(offer.example, "It does not use up your action, and it pays off now.")
    match first := offers[0]:
        case o.PickPowerOffer():
            return pick_power(first.powers)
        case o.KeepInfluenceOffer():
            return _keep_influence(game, seat, first.cards)
        case o.AssignOffer() if first.recall:
            return Advice(first.example, "All your workers are stuck on unfinished jobs.")
        case o.AssignOffer():
            return rota.plan_round(Trades(game, seat), situation.chance)
        case o.TakeJobOffer():
            return _next_job(game, seat, [offer for offer in offers if isinstance(offer, o.TakeJobOffer)])
        case o.TakeBonusOffer() if game.steps[0].effect != "build":
            return Advice(first.example, "This bonus costs nothing.")
        case o.ReadyOffer():
            return _last_call(game, seat, first)
        case o.EndTurnOffer():
            return Advice(first.example, "Keep your project for a turn when it does more.")
        case o.BorrowOffer():
            return Advice(first.example, "It is all that you may do now, but it costs campaign points.")
    idea = _step(Trades(game, seat), first)
    return Advice(idea.command, idea.reason)


def _step(plan: Trades, offer: Offer) -> Idea:
    step = plan.game.steps[0]
    match offer:
        case o.MoveOffer():
            return plan.move(step.ship)
        case o.OutpostOffer():
            return best(plan.outpost_cards)
        case o.TradeOffer():
            return plan.trades[0]
        case o.RemoveWorkerOffer():
            return plan.removal(offer.job, profession_of(offer.worker))
        case o.HubMoveOffer():
            return plan.hub_move
        case o.AssignOutpostsOffer():
            return plan.spread(offer.most)
        case o.PlaceDrawnOffer():
            return _place(plan, offer)
        case o.TakeBonusOffer():
            if plan.building(step.amount) < 0:
                return Idea(0, c.Skip(), "It would bring the end nearer, and you need more rounds.")
            return Idea(0, offer.example, "This bonus costs nothing.")
    return NOTHING


def _next_job(game: Solar, seat: int, offers: Sequence[o.TakeJobOffer]) -> Advice:
    can_fund = hubs.can_fund(game, seat)

    def turn(offer: o.TakeJobOffer) -> int:
        if offer.job == "fund" and not can_fund:
            return len(_JOB_ORDER)
        scarce = offer.job == "fund" and game.funding_tokens <= game.rules.seats
        return -1 if scarce else _JOB_ORDER.index(offer.job)

    offer = min(offers, key=turn)
    card, timing = tables.JOBS[offer.job], Timing(game, seat)
    waiving = c.TakeJob(offer.job, offer.ship, waive=True)
    if offer.job == "fund" and not can_fund:
        return Advice(waiving, "You cannot take a funding token now, so keep the worker.")
    if card.hires and timing.hires_last(card.hires) and not timing.ending_suits:
        return Advice(waiving, "It would empty a third employment card, and end the game too soon for you.")
    if len(offers) == 1:
        return Advice(offer.example, "It is your only full job.")
    if card.removal:
        return Advice(offer.example, "The jobs that you have left can wait for it.")
    return Advice(
        offer.example, "Rivals act before your next turn, and your other jobs lose less by waiting."
    )


def _place(plan: Trades, offer: o.PlaceDrawnOffer) -> Idea:
    def missing(space: Space) -> int:
        return sum(each not in plan.own.board for each in tables.spaces_of(space.job, space.ship)) - 1

    def worth(space: Space) -> float:
        if space.job == "fund" and not hubs.can_fund(plan.game, plan.seat):
            return 0.0
        if tables.JOBS[space.job].removal:
            whole = plan.removal(space.job, profession_of(offer.worker)).worth
        else:
            whole = plan.job(space.job, space.ship)
        whole += plan.workforce(plan.growth(space.job))
        return (
            min(whole, 4 * plan.shift) * min(plan.rounds, 1) / (4 + 4 * missing(space))
            if missing(space)
            else whole
        )

    space = max(offer.spaces, key=worth)
    gain = "is a start on it for next round" if missing(space) else "fills it, so you can take it this round"
    return Idea(
        0,
        c.PlaceDrawn(space.job, space.space, space.ship),
        f"It is the best job open to this worker, who {gain}.",
    )


def _ripe(plan: Trades, project: str) -> bool:
    card = plan.rules.projects[project]
    if card.effect == "credits" and plan.game.room_for(plan.seat, card.amount) < card.amount:
        return not plan.rounds and plan.project(card) > 0
    return plan.project(card) > 0


def _keep_influence(game: Solar, seat: int, cards: Sequence[str]) -> Advice:
    forecast = Forecast(game, seat, Timing(game, seat).rounds_left)
    held = forecast.held[seat]
    # How many of each thing it expects to end with.
    usual = {"funding": held["ufss"], "military": held["military"], "bases": held["hensler"] + 0.3}
    usual |= {
        "ore": 1,
        "ships": 1.5,
        "algorithms": 0.5,
        "zones": min(3, len(game.rules.zones)),
        "outposts": 5,
    }

    def promise(card_id: str) -> float:
        card = game.rules.influence[card_id]
        expected = forecast.odds.get(card.government, 0) if card.government else usual[card.counts]
        return card.points * expected / card.per

    card = max(cards, key=promise)
    return Advice(c.KeepInfluence(card), f"It is the likelier to pay well: {game.rules.influence[card].text}")


def _last_call(game: Solar, seat: int, offer: o.ReadyOffer) -> Advice:
    if (debt := best(debts_that_pay(game, seat))).worth:
        return Advice(debt.command, debt.reason)
    if not offer.parties:
        return Advice(offer.example, "No debt would win back the campaign points that it costs.")
    forecast = Forecast(game, seat, 0)
    party = max(offer.parties, key=lambda each: (forecast.vote_worth(each), forecast.margins[each]))
    return Advice(c.Ready(party), "That vote does the most for your final lead.")

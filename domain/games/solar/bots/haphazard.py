"""Random legal play, from the offers alone. Any legal command can come up."""

from collections.abc import Sequence
from typing import Any, TypeVar

from domain.chance import Chance
from domain.evolving import evolve
from domain.games.solar import commands as c
from domain.games.solar import offer_types as o
from domain.games.solar.pieces import Space, Worker
from domain.ruleset import Command, Offer

T = TypeVar("T")
_STREAM = "random"


def random_move(offers: Sequence[Offer], chance: Chance) -> Command:
    def pick(items: Sequence[T]) -> T:
        return chance.pick(_STREAM, items)

    def some(items: Sequence[T], most: int) -> list[T]:
        return chance.shuffled(_STREAM, items)[: chance.below(_STREAM, most + 1)]

    # Declining is made rare, or a random player would hardly play at all.
    declines = chance.below(_STREAM, 10) == 0
    offer = pick([each for each in offers if declines or not isinstance(each, o.SkipOffer)] or offers)
    match offer:
        case o.PickPowerOffer():
            return c.PickPower(pick(offer.powers))
        case o.KeepInfluenceOffer():
            return c.KeepInfluence(pick(offer.cards))
        case o.AssignOffer():
            return evolve(_assign(offer, chance), recall=tuple(some(offer.recall, len(offer.recall))))
        case o.TakeJobOffer():
            return c.TakeJob(offer.job, offer.ship, declines)
        case o.MoveOffer():
            return c.Move(offer.ship, pick(offer.destinations).location)
        case o.OutpostOffer():
            same = offer.zone_rule == "same_zone"
            zones = some([pick(offer.zones)] * 2 if same else offer.zones, offer.most_zones)
            every = [each for each in offer.movable for _ in range(each.outposts)]
            moves = tuple(
                c.OutpostMove(
                    each.owner, each.zone, pick([zone for zone in offer.zones if zone != each.zone])
                )
                for each in some(every, offer.most_moves)
            )
            credits_alone = declines and offer.builds > 0 and not offer.must_build
            return c.Outpost(offer.card, tuple(zones), moves, build=not credits_alone)
        case o.TradeOffer():
            return _trade(offer, chance)
        case o.RemoveWorkerOffer():
            party = pick([*offer.parties, *[None] * offer.spoil]) if offer.parties else None
            return c.RemoveWorker(pick(offer.hubs), party, offer.spoil and party is None, offer.free)
        case o.HubMoveOffer():
            if offer.swap and (not offer.workers or pick([True, False])):
                return c.HubMove(swap=tuple(chance.shuffled(_STREAM, offer.hubs)[:2]))
            hub = pick(sorted(offer.workers))
            return c.HubMove(
                hub, pick([other for other in offer.hubs if other != hub]), pick(offer.workers[hub])
            )
        case o.AssignOutpostsOffer():
            return c.AssignOutposts(
                tuple(pick(offer.zones) for _ in range(1 + chance.below(_STREAM, offer.most)))
            )
        case o.PlaceDrawnOffer():
            space = pick(offer.spaces)
            return c.PlaceDrawn(space.job, space.space, space.ship)
        case o.ReadyOffer():
            return c.Ready(pick([None, *offer.parties]))
    return offer.example


def _assign(offer: o.AssignOffer, chance: Chance) -> c.Assign:
    filled: dict[Space, Worker] = {}
    to_leave = []
    for each in offer.workers:
        for _ in range(each.count):
            free = [space for space in each.spaces if space not in filled]
            choice = chance.below(_STREAM, len(free) + 2)
            if choice < len(free):
                filled[free[choice]] = each.worker
            elif choice == len(free):
                to_leave.append(each.worker)
    placements = tuple(c.Placement(worker, at.job, at.space, at.ship) for at, worker in filled.items())
    return c.Assign(placements, tuple(to_leave))


def _trade(offer: o.TradeOffer, chance: Chance) -> c.Trade:
    lists: dict[str, Sequence[Any]] = {
        "location": offer.locations or [site.location for site in offer.sites],
        "slot": offer.slots,
        "token": offer.tokens,
        "project": offer.projects,
    }
    command = evolve(
        offer.example, **{name: chance.pick(_STREAM, items) for name, items in lists.items() if items}
    )
    if offer.spaces:
        space = chance.pick(_STREAM, offer.spaces)
        return evolve(command, job=space.job, space=space.space)
    if offer.moves:
        move = chance.pick(_STREAM, offer.moves)
        return evolve(command, from_=move.from_, to=chance.pick(_STREAM, move.to))
    return command

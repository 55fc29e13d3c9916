"""Whole commands for a search to try. docs/library.md says which are chosen where they are many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice, product
from typing import Any, Final

from domain.evolving import evolve
from domain.games.solar import commands as c
from domain.games.solar import offer_types as o
from domain.games.solar.pieces import Space, Worker
from domain.ruleset import Command, Offer

_FEW: Final = 100


def moves(offers: Sequence[Offer]) -> list[Command]:
    """The offers' examples come first."""
    more = (move for offer in offers for move in _allowed(offer))
    return list(dict.fromkeys([*(offer.example for offer in offers), *more]))


def _allowed(offer: Offer) -> Sequence[Command]:
    match offer:
        case o.PickPowerOffer():
            return [c.PickPower(power) for power in offer.powers]
        case o.KeepInfluenceOffer():
            return [c.KeepInfluence(card) for card in offer.cards]
        case o.AssignOffer():
            every = list(islice(_every_assignment(_workers(offer), {}, ()), _FEW + 1))
            chosen = every if len(every) <= _FEW else list(_job_by_job(offer))
            return chosen + [c.Assign(recall=(space,)) for space in offer.recall]
        case o.TakeJobOffer():
            return [c.TakeJob(offer.job, offer.ship, waive) for waive in (False, True)]
        case o.MoveOffer():
            return [c.Move(offer.ship, each.location) for each in offer.destinations]
        case o.OutpostOffer():
            return _outposts(offer)
        case o.TradeOffer():
            return _trades(offer)
        case o.RemoveWorkerOffer():
            ballots = [(party, False) for party in offer.parties or [None]] + [(None, True)] * offer.spoil
            return [c.RemoveWorker(hub, *ballot, offer.free) for hub in offer.hubs for ballot in ballots]
        case o.HubMoveOffer():
            swaps = [c.HubMove(swap=pair) for pair in combinations(offer.hubs, 2) if offer.swap]
            leaving = [(hub, worker) for hub, workers in offer.workers.items() for worker in workers]
            return [
                c.HubMove(hub, to, worker) for hub, worker in leaving for to in offer.hubs if to != hub
            ] + swaps
        case o.AssignOutpostsOffer():
            counts = range(1, offer.most + 1)
            spread = (
                zones for count in counts for zones in combinations_with_replacement(offer.zones, count)
            )
            stacked = [(zone,) * count for count in counts for zone in offer.zones]
            return [c.AssignOutposts(zones) for zones in (*islice(spread, _FEW), *stacked)]
        case o.PlaceDrawnOffer():
            return [c.PlaceDrawn(space.job, space.space, space.ship) for space in offer.spaces]
        case o.ReadyOffer():
            return [c.Ready(party) for party in (None, *offer.parties)]
    return ()


def _workers(offer: o.AssignOffer) -> list[o.Available]:
    return [each for each in offer.workers for _ in range(each.count)]


def _assignment(placed: dict[Space, Worker], to_leave: Sequence[Worker]) -> c.Assign:
    placements = tuple(c.Placement(worker, at.job, at.space, at.ship) for at, worker in placed.items())
    return c.Assign(placements, tuple(to_leave))


def _every_assignment(
    workers: Sequence[o.Available], placed: dict[Space, Worker], to_leave: tuple[Worker, ...], first: int = 0
) -> Iterator[c.Assign]:
    """Workers of one kind take their choices in order, from `first`, so that no assignment comes twice."""
    if not workers:
        yield _assignment(placed, to_leave)
        return
    each, rest = workers[0], workers[1:]
    for number in range(first, len(each.spaces) + 2):
        after = number if rest and rest[0] is each else 0
        if number >= len(each.spaces):
            leaving = (each.worker,) if number == len(each.spaces) else ()
            yield from _every_assignment(rest, placed, to_leave + leaving, after)
        elif each.spaces[number] not in placed:
            yield from _every_assignment(rest, {**placed, each.spaces[number]: each.worker}, to_leave, after)


def _job_by_job(offer: o.AssignOffer) -> Iterator[c.Assign]:
    """Fills no job, one or two as far as the workers allow. The others all stay, or all go to city leave."""
    jobs = dict.fromkeys((space.job, space.ship) for each in offer.workers for space in each.spaces)
    # Those that fit the fewest spaces go first, which keeps the others free.
    workers = sorted(_workers(offer), key=lambda each: len(each.spaces))
    for chosen in (group for count in range(3) for group in combinations(jobs, count)):
        placed: dict[Space, Worker] = {}
        left = []
        for each in workers:
            fitting = (at for at in each.spaces if (at.job, at.ship) in chosen and at not in placed)
            if space := next(fitting, None):
                placed[space] = each.worker
            else:
                left.append(each.worker)
        yield _assignment(placed, ())
        yield _assignment(placed, left)


def _outposts(offer: o.OutpostOffer) -> list[Command]:
    counts = range(offer.most_zones + 1)
    if offer.zone_rule == "same_zone":
        zones = [(zone,) * count for count in counts for zone in offer.zones]
    else:
        zones = [group for count in counts for group in combinations(offer.zones, count)]
    there = {(each.owner, each.zone): each.outposts for each in offer.movable}
    single = [c.OutpostMove(*place, to) for place in there for to in offer.zones if to != place[1]]
    groups = (
        group
        for count in range(1, offer.most_moves + 1)
        for group in combinations_with_replacement(single, count)
    )
    moved = [
        group
        for group in groups
        if all(
            count <= there[place]
            for place, count in Counter((move.owner, move.from_) for move in group).items()
        )
    ]
    if len(moved) > _FEW:
        moved = [group for group in moved if len(set(group)) == 1]
    credits_alone = [c.Outpost(offer.card, build=False)] if offer.builds and not offer.must_build else []
    assigned = [c.Outpost(offer.card, group) for group in zones]
    return [*assigned, *(c.Outpost(offer.card, moves=group) for group in moved), *credits_alone]


def _trades(offer: o.TradeOffer) -> list[Command]:
    locations = offer.locations or [site.location for site in offer.sites]
    lists: list[list[dict[str, Any]]] = [
        [{"location": location} for location in locations],
        [{"slot": slot} for slot in offer.slots],
        [{"token": token} for token in offer.tokens],
        [{"project": project} for project in offer.projects],
        [{"job": space.job, "space": space.space} for space in offer.spaces],
        [{"from_": move.from_, "to": to} for move in offer.moves for to in move.to],
    ]
    return [
        evolve(offer.example, **{name: value for part in parts for name, value in part.items()})
        for parts in product(*filter(None, lists))
    ]

"""Working out a seat's offers. The first one's example always brings the game nearer to its end."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from domain.games.solar import commands as c
from domain.games.solar import flow, hubs, jobs, outposts, sections, setup, ships, tables, workers
from domain.games.solar import offer_types as o
from domain.games.solar.gains import deed, yield_of
from domain.games.solar.pieces import PARTIES, OutpostCard
from domain.games.solar.state import Solar, Step
from domain.games.solar.trade_offers import trade_offers
from domain.games.solar.words import count, job_name
from domain.ruleset import Offer


def offers(game: Solar, seat: int) -> Iterator[Offer]:
    for kind in flow.expected(game, seat):
        if game.steps and kind != "use_project":
            yield from _of_step(game, seat, game.steps[0], kind)
        else:
            yield from _of_kind(game, seat, kind)
    if flow.may_borrow(game, seat):
        for debt, cost in jobs.open_debts(game, seat).items():
            text = f"{debt.name}, for {count(cost, 'campaign point')}"
            gain = yield_of(game, seat, debt.effect, debt.amount)
            yield o.BorrowOffer(text, c.Borrow(debt.id), debt.id, cost, gain)


def _of_kind(game: Solar, seat: int, kind: str) -> Iterator[Offer]:
    own = game.corporations[seat]
    match kind:
        case "pick_power":
            spare = tuple(setup.spare_powers(game))
            yield o.PickPowerOffer("Pick a power", c.PickPower(spare[0]), spare)
        case "keep_influence":
            yield o.KeepInfluenceOffer("Keep one influence card", c.KeepInfluence(own.dealt[0]), own.dealt)
        case "assign":
            stuck = tuple(at for job in own.jobs for at in tables.spaces_of(*job) if at in own.placed)
            recall = stuck if workers.jammed(own) else ()
            available = tuple(
                o.Available(worker, number, tuple(workers.spaces_for(own, worker)))
                for worker, number in Counter(own.track).items()
            )
            text = "Recall workers from their jobs" if recall else "Assign your workers"
            builds = min(tables.OUTPOSTS_BY_LEAVE, own.niven)
            yield o.AssignOffer(text, c.Assign((), own.track, recall), available, builds, recall)
        case "take_job":
            for job, ship in own.full_jobs:
                text = f"{job_name(game.rules, job, ship)}: {tables.JOBS[job].text}"
                yield o.TakeJobOffer(text, c.TakeJob(job, ship), job, ship)
        case "end_turn":
            yield o.EndTurnOffer("End your turn", c.EndTurn())
        case "use_project":
            for project in jobs.one_offs(game, seat):
                card = game.rules.projects[project]
                yield o.UseProjectOffer(f"Use {card.name}: {card.text}", c.UseProject(project), project)
        case "ready":
            parties = PARTIES if own.power == "extra_vote" else ()
            text = "Add your extra vote, if you wish" if parties else "Go on to the count"
            yield o.ReadyOffer(text, c.Ready(), parties)


def _of_step(game: Solar, seat: int, step: Step, kind: str) -> Iterator[Offer]:
    text, zones = deed(step)[0].upper() + deed(step)[1:], game.rules.zones
    match kind:
        case "move":
            yield from _moves(game, seat, step)
        case "outpost":
            yield from (_outpost_card(game, seat, card) for card in get_args(OutpostCard))
        case "trade":
            yield from trade_offers(game, seat)
        case "remove_worker":
            yield from _removals(game, seat, step, text)
        case "hub_move":
            held = {hub: tuple(sorted(set(there))) for hub, there in game.hubs.items() if there}
            every = game.rules.hubs
            example = c.HubMove(swap=every[:2])
            for hub in list(held)[:1]:
                example = c.HubMove(hub, next(other for other in every if other != hub), held[hub][0])
            yield o.HubMoveOffer(text, example, held, every, hubs.can_swap(game))
        case "assign_outposts":
            most = outposts.assignable(game, seat, step)
            yield o.AssignOutpostsOffer(text, c.AssignOutposts(zones[:1]), most, zones)
        case "place_drawn":
            assert step.worker is not None
            spaces = tuple(workers.spaces_for(game.corporations[seat], step.worker))
            first = c.PlaceDrawn(spaces[0].job, spaces[0].space, spaces[0].ship)
            yield o.PlaceDrawnOffer(text, first, step.worker, spaces)
        case "take_bonus":
            yield o.TakeBonusOffer(text, c.TakeBonus())
        case "skip":
            yield o.SkipOffer(f"Do not {deed(step)}", c.Skip())


def _moves(game: Solar, seat: int, step: Step) -> Iterator[Offer]:
    for ship in game.corporations[seat].ships:
        if step.ship in (None, ship) and (reach := ships.destinations(game, seat, ship)):
            ends = tuple(
                o.Destination(to, steps, min(1, game.mines.get(to, 0))) for to, steps in reach.items()
            )
            yield o.MoveOffer(
                f"Move {game.rules.ships[ship].name}", c.Move(ship, ends[0].location), ship, ends
            )


def _outpost_card(game: Solar, seat: int, card: OutpostCard) -> Offer:
    face, own = outposts.face_of(game, card), game.corporations[seat]
    movable = tuple(
        o.Movable(owner, zone, number)
        for owner, other in enumerate(game.corporations)
        for zone, number in Counter(other.outposts).items()
        if face.moves and len(game.rules.zones) > 1
    )
    return o.OutpostOffer(
        *(face.text, c.Outpost(card), card, face.side),
        builds=min(face.builds, own.niven),
        credits=game.room_for(seat, face.credits),
        most_zones=min(2, own.reserve) if face.assigns else 0,
        zone_rule=face.assigns,
        most_moves=min(face.moves, sum(each.outposts for each in movable)),
        movable=movable,
        zones=game.rules.zones if face.assigns or face.moves else (),
        must_build=outposts.must_build(game, seat, face),
    )


def _removals(game: Solar, seat: int, step: Step, text: str) -> Iterator[Offer]:
    job, worker, every = step.job, step.worker, game.rules.hubs
    assert job is not None
    assert worker is not None
    if job == "vote":
        spoil, example = sections.REBELLION in game.rules.sections, c.RemoveWorker(every[0], game.party)
        yield o.RemoveWorkerOffer(f"{text}, and vote", example, job, worker, every, 0, PARTIES, spoil)
    elif job == "peacekeeping":
        yield o.RemoveWorkerOffer(
            f"{text} for a military token", c.RemoveWorker(every[0]), job, worker, every, 0, ()
        )
    else:
        if game.corporations[seat].ore:
            paid = f"{text}, and pay 1 ore for a funding token"
            yield o.RemoveWorkerOffer(paid, c.RemoveWorker(every[0]), job, worker, every, 1, ())
        if hubs.funds_freely(game, seat):
            free, example = (
                f"{text}, and use your power for a funding token",
                c.RemoveWorker(every[0], free=True),
            )
            yield o.RemoveWorkerOffer(free, example, job, worker, every, 0, (), free=True)

"""The Assign phase: searching for the set of jobs that the track's workers can fill for the most worth."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import fsum
from typing import Final

from domain.chance import Chance
from domain.evolving import frozen
from domain.games.solar import hubs, tables
from domain.games.solar.bots.director.prices import DECISIVE
from domain.games.solar.bots.director.steps import ENDS_AHEAD, about
from domain.games.solar.bots.director.trades import REMOVALS, Trades
from domain.games.solar.commands import Assign, Placement
from domain.games.solar.pieces import (
    PROFESSIONS,
    JobId,
    Profession,
    Space,
    Worker,
    is_permanent,
    less,
    profession_of,
)
from domain.games.solar.words import job_name
from domain.ruleset import Advice

# The search's effort: how many sets of jobs it may build. The stand-in components need a few hundred at most.
MOST_STEPS: Final = 2000
# In these first rounds each job's worth is varied by chance, so that openings differ.
_OPENING_ROUNDS: Final = 3
# Where a spare worker may wait for the rest of its crew, best first.
_WAITING_JOBS: Final[tuple[JobId, ...]] = ("hire_general", "trade", "hire_lobbyist", "hire_engineer")

# How many general workers, pilots, engineers and lobbyists. An algorithm makes up for any that is missing.
Needs = tuple[int, int, int, int]


@frozen
class Opening:
    """A job that could be filled."""

    spaces: tuple[Space, ...]
    """Those still empty."""
    needs: Needs
    worth: float
    worth_again: float
    """If another job of the set has the same action."""
    growth: int
    brings_ore: bool


@frozen
class JobSet:
    worth: float = 0.0
    needs: Needs = (0, 0, 0, 0)
    growth: int = 0
    brings_ore: bool = False
    openings: tuple[Opening, ...] = ()


def _profession(space: Space) -> Profession:
    return tables.JOBS[space.job].spaces[space.space][0]


def _supply(workers: Sequence[Worker]) -> list[int]:
    professions = [profession_of(worker) for worker in workers]
    return [professions.count(kind) for kind in PROFESSIONS]


def _can_fill(needs: Needs, supply: Sequence[int]) -> bool:
    missing = 0
    for needed, there in zip(needs, supply, strict=False):
        if needed > there:
            missing += needed - there
    return missing <= supply[-1]


def _openings(plan: Trades, chance: Chance) -> Iterator[Opening]:
    own = plan.own
    supply = _supply(own.track)
    for job, ship in own.jobs:
        empty = tuple(space for space in tables.spaces_of(job, ship) if space not in own.board)
        if tables.JOBS[job].removal or not empty:
            continue
        generals, pilots, engineers, lobbyists, _ = _supply([_profession(space) for space in empty])
        needs = generals, pilots, engineers, lobbyists
        if _can_fill(needs, supply):
            taste = 0.7 + chance.below("opening", 61) / 100 if plan.game.round <= _OPENING_ROUNDS else 1
            first, again = plan.job(job, ship) * taste, plan.job(job, ship, again=True) * taste
            if first + plan.workforce(plan.growth(job)) > 0:
                yield Opening(empty, needs, first, again, plan.growth(job), plan.brings_ore(job, ship))


def job_sets(plan: Trades, chance: Chance) -> list[JobSet]:
    """Each set of jobs that the track could fill, other than removals, best first."""
    sets, supply = [JobSet()], _supply(plan.own.track)
    for opening in sorted(_openings(plan, chance), key=lambda each: -each.worth):
        action, (g, p, e, lo) = tables.JOBS[opening.spaces[0].job].action, opening.needs
        for old in sets[: MOST_STEPS - len(sets)]:
            needs = old.needs[0] + g, old.needs[1] + p, old.needs[2] + e, old.needs[3] + lo
            if _can_fill(needs, supply):
                again = any(tables.JOBS[each.spaces[0].job].action == action for each in old.openings)
                worth = old.worth + (opening.worth_again if again else opening.worth)
                growth, ore = old.growth + opening.growth, old.brings_ore or opening.brings_ore
                sets.append(JobSet(worth, needs, growth, ore, (*old.openings, opening)))
    return sorted(sets, key=lambda each: -each.worth)


def _removals(plan: Trades) -> Iterator[tuple[float, dict[Space, Worker]]]:
    """Each way to staff the three removal jobs, with its worth."""
    hired = [worker for worker in plan.own.track if not is_permanent(worker)]
    choices = []
    for job in REMOVALS:
        fitting = (
            w for w in dict.fromkeys(hired) if tables.fits(w, job, 0) and Space(job) not in plan.own.board
        )
        priced = ((plan.removal(job, profession_of(worker)).worth, Space(job), worker) for worker in fitting)
        choices.append([None, *(each for each in priced if each[0] > 0)])
    for picks in product(*choices):
        taken = [each for each in picks if each]
        workers = [worker for _, _, worker in taken]
        if all(workers.count(worker) <= hired.count(worker) for worker in workers):
            yield fsum(worth for worth, _, _ in taken), {space: worker for _, space, worker in taken}


def _resting(plan: Trades) -> list[tuple[float, int]]:
    """For each number of spare workers: their worth, and how many of them should build an outpost."""
    # A worker that leaves the track makes room for another draw only if the pool is larger than the track.
    room = plan.shift * (0.25 if plan.spare_workers > 0 else 0.02) * min(plan.rounds, 1)
    built = [plan.building(number) for number in range(tables.OUTPOSTS_BY_LEAVE + 1)]

    def worth(spare: int, builders: int) -> float:
        waiting = min(spare - builders, 2)
        # City leave is closed to the others unless the first two have built there.
        stuck = spare - builders - waiting if builders < tables.OUTPOSTS_BY_LEAVE else 0
        return built[builders] + room * (waiting - stuck)

    return [
        max((worth(spare, builders), builders) for builders in range(min(spare + 1, len(built))))
        for spare in range(len(plan.own.track) + 1)
    ]


def plan_round(plan: Trades, chance: Chance) -> Advice:
    track, sets, resting = plan.own.track, job_sets(plan, chance), _resting(plan)
    workforce = {more: plan.workforce(more) for more in range(-4, 6)}
    most_besides = max(resting)[0] + max(workforce.values())
    has_ore = hubs.can_fund(plan.game, plan.seat)
    top, chosen, filled = -10 * DECISIVE, JobSet(), dict[Space, Worker]()
    for removed, staff in _removals(plan):
        supply, needs_ore = _supply(less(track, *staff.values())), Space("fund") in staff and not has_ore
        for each in sets:
            if removed + each.worth + most_besides <= top:
                break
            if _can_fill(each.needs, supply) and (each.brings_ore or not needs_ore):
                spare = len(track) - len(staff) - sum(each.needs)
                worth = removed + each.worth + workforce[each.growth - len(staff)] + resting[spare][0]
                if worth > top:
                    top, chosen, filled = worth, each, staff
    reason = _reason(plan, top, chosen, filled)
    idle = _staff(chosen, filled, less(track, *filled.values()))
    to_leave = _rest(plan, filled, idle, resting[len(idle)][1])
    placements = tuple(Placement(worker, at.job, at.space, at.ship) for at, worker in filled.items())
    return Advice(Assign(placements, to_leave), reason)


def _staff(chosen: JobSet, filled: dict[Space, Worker], idle: Sequence[Worker]) -> list[Worker]:
    """Adds the set's crews to `filled`, and gives the workers left over."""
    # Permanent workers go first, since they are the only ones that could not be removed instead.
    left = sorted(idle, key=lambda worker: (worker == "algorithm", not is_permanent(worker)))
    for opening in chosen.openings:
        for space in opening.spaces:
            filled[space] = next(worker for worker in left if tables.fits(worker, space.job, space.space))
            left.remove(filled[space])
    return left


def _rest(plan: Trades, filled: dict[Space, Worker], idle: list[Worker], builders: int) -> tuple[Worker, ...]:
    """Adds spare workers to `filled` on jobs for a later round, and gives those to send to city leave."""
    for job in _WAITING_JOBS if plan.rounds and plan.spare_workers > 0 else ():
        empty = [at for at in tables.spaces_of(job) if at not in plan.own.board and at not in filled]
        for space in empty:
            # A hired worker that waits cannot be removed, so only a lobbyist, of which there are plenty, may.
            fitting = [
                w
                for w in idle
                if profession_of(w) == _profession(space) and (is_permanent(w) or w == "lobbyist")
            ]
            if fitting and len(idle) > builders and sum(at not in filled for at in empty) > 1:
                filled[space] = fitting[0]
                idle.remove(fitting[0])
    # Those after the first two build nothing, so they may as well make room on the track.
    everyone = builders >= min(tables.OUTPOSTS_BY_LEAVE, plan.own.niven)
    return tuple(idle if everyone else idle[:builders])


def _reason(plan: Trades, worth: float, chosen: JobSet, removals: Mapping[Space, Worker]) -> str:
    if worth > DECISIVE / 2:
        return ENDS_AHEAD
    worths = {each.spaces[0]: each.worth for each in chosen.openings}
    worths |= {at: plan.removal(at.job, profession_of(worker)).worth for at, worker in removals.items()}
    if not worths:
        return "No job that these workers could fill would help you."
    at = max(worths, key=worths.__getitem__)
    return f"{job_name(plan.rules, at.job, at.ship)} matters most: {_why(plan, at)}."


def _why(plan: Trades, at: Space) -> str:
    card = tables.JOBS[at.job]
    if at.job == "fund":
        return f"a funding token should score {about(plan.tokens['ufss'])}"
    if at.job == "vote":
        return "the election is worth contesting, and the worker raises a HUB for you"
    if at.job == "peacekeeping":
        return "it gives a military token, and the worker raises a HUB for you"
    if card.action == "assign" and plan.own.x_outposts:
        return "you will draw one more worker in every round"
    if plan.brings_ore(at.job, at.ship):
        return f"it can bring you ore, and {plan.ore_use}"
    if card.hires and plan.hire(card.hires) > plan.action(at.job, at.ship):
        return "the new worker can later go to a HUB for a token or a vote"
    return "its action adds the most to your final lead"

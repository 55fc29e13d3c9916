"""Planning the Assign phase: the set of jobs that the track's workers can fill for the most worth."""

from collections.abc import Sequence

from domain.evolving import frozen
from domain.games.solar import tables
from domain.games.solar.bots.manager.actions import Actions
from domain.games.solar.commands import Assign, Placement
from domain.games.solar.pieces import Space, Worker, is_permanent, less
from domain.games.solar.words import count
from domain.ruleset import Advice

_CONSIDERED = 8


@frozen
class Opening:
    worth: float
    spaces: tuple[Space, ...]
    """Those still empty."""
    algorithm: bool = False
    """A removal job is priced once for an algorithm and once for anyone else."""


def openings(plan: Actions) -> list[Opening]:
    own, found = plan.own, []
    for job, ship in own.jobs:
        empty = tuple(space for space in tables.spaces_of(job, ship) if space not in own.board)
        if not tables.JOBS[job].removal:
            if empty and crew_for(Opening(0, empty), own.track):
                found.append(Opening(plan.job(job, ship, "general"), empty))
            continue
        for algorithm in (False, True) if empty else ():
            if crew := crew_for(Opening(0, empty, algorithm), own.track):
                found.append(Opening(plan.job(job, ship, crew[0]), empty, algorithm))
    return sorted((each for each in found if each.worth > 0.05), key=lambda each: -each.worth)[:_CONSIDERED]


def crew_for(opening: Opening, idle: Sequence[Worker]) -> list[Worker]:
    """Empty if it cannot be filled. Permanent workers go first, since the others fit more jobs."""
    crew: list[Worker] = []
    left = sorted(idle, key=lambda worker: (worker == "algorithm", not is_permanent(worker)))
    for space in opening.spaces:
        if tables.JOBS[space.job].removal:
            left = [worker for worker in left if (worker == "algorithm") == opening.algorithm]
        worker = next((each for each in left if tables.fits(each, space.job, space.space)), None)
        if worker is None:
            return []
        left.remove(worker)
        crew.append(worker)
    return crew


def _search(
    options: Sequence[Opening], idle: tuple[Worker, ...], taken: dict[Space, Worker], leave: Sequence[float]
) -> tuple[float, dict[Space, Worker]]:
    top = leave[min(len(idle), tables.OUTPOSTS_BY_LEAVE)], taken
    for number, opening in enumerate(options):
        if opening.spaces[0] not in taken and (crew := crew_for(opening, idle)):
            more = taken | dict(zip(opening.spaces, crew, strict=True))
            worth, filled = _search(options[number + 1 :], less(idle, *crew), more, leave)
            if worth + opening.worth > top[0]:
                top = worth + opening.worth, filled
    return top


def plan_round(plan: Actions) -> Advice:
    own = plan.own
    leave = [plan.outposts(number) for number in range(tables.OUTPOSTS_BY_LEAVE + 1)]
    filled = _search(openings(plan), own.track, {}, leave)[1]
    resting = less(own.track, *filled.values())
    built = min(len(resting), tables.OUTPOSTS_BY_LEAVE, own.niven)
    reason = "No other use of these workers gains as much this round."
    if built:
        reason += f" City leave builds {count(built, 'outpost')}."
    placements = tuple(Placement(worker, at.job, at.space, at.ship) for at, worker in filled.items())
    return Advice(Assign(placements, resting), reason)

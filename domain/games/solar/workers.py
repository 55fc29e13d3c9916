"""The Draw and Assign phases, and the extra draws of the Action phase."""

from collections import Counter
from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.solar import tables
from domain.games.solar.commands import Assign, Placement
from domain.games.solar.gains import OutpostsBuilt, StepOpened
from domain.games.solar.pieces import JobId, Space, Worker, is_permanent, less, pile
from domain.games.solar.setup import PhaseBegan
from domain.games.solar.state import Corporation, Solar, SolarEvent, SolarTurn, Source, Step
from domain.games.solar.words import Words, a_piece, count, job_name, listing, piece_name, pieces
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class RoundBegan(SolarEvent):
    tag = "round_began"
    round: int
    first: int

    def apply(self, game: Solar) -> Solar:
        return evolve(game, round=self.round, first=self.first)

    def tell(self, words: Words) -> str:
        return f"Round {self.round} begins, and {words[self.first]} has the first player token."


@frozen
class BagRefilled(SolarEvent):
    tag = "bag_refilled"
    seat: int
    workers: int

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(self.seat, bag=game.corporations[self.seat].leave, leave=())

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} puts {count(self.workers, 'worker')} from city leave into the bag."


@frozen
class WorkersDrawn(SolarEvent):
    """From the bag to the track. An extra worker waits there only until it is placed."""

    tag = "workers_drawn"
    reveals = True
    seat: int
    workers: tuple[Worker, ...]

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        return game.with_corporation(
            self.seat, bag=less(own.bag, *self.workers), track=pile(*own.track, *self.workers)
        )

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} draws {pieces(self.workers)}."


@frozen
class WorkersAssigned(SolarEvent):
    tag = "workers_assigned"
    seat: int
    placements: tuple[Placement, ...]
    to_leave: tuple[Worker, ...]
    recalled: Annotated[tuple[Space, ...], OnlyIfSet()] = ()

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        board = {space: piece for space, piece in own.board.items() if space not in self.recalled}
        board.update({Space(each.job, each.space, each.ship): each.worker for each in self.placements})
        return game.with_corporation(
            self.seat,
            board=board,
            track=less(own.track, *self.to_leave, *(each.worker for each in self.placements)),
            leave=pile(*own.leave, *self.to_leave, *(own.placed[space] for space in self.recalled)),
        ).answered(self.seat)

    def tell(self, words: Words) -> str:
        jobs = dict.fromkeys(job_name(words.rules, each.job, each.ship) for each in self.placements)
        parts = [f"puts workers on {listing(jobs)}"] * bool(jobs)
        parts += [f"sends {pieces(self.to_leave)} to city leave"] * bool(self.to_leave)
        parts += [f"recalls {count(len(self.recalled), 'worker')}"] * bool(self.recalled)
        return f"{words[self.seat]} {', and '.join(parts) or 'assigns nobody'}."


@frozen
class DrawnPlaced(SolarEvent):
    tag = "drawn_placed"
    seat: int
    worker: Worker
    at: Space | None
    """Null when no space would take it, so that it went to city leave."""

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        return game.with_corporation(
            self.seat,
            track=less(own.track, self.worker),
            board={**own.board, self.at: self.worker} if self.at else own.board,
            leave=own.leave if self.at else pile(*own.leave, self.worker),
        ).past("place_drawn")

    def tell(self, words: Words) -> str:
        where = job_name(words.rules, self.at.job, self.at.ship) if self.at else "city leave: no job has room"
        return f"{words[self.seat]} puts the {piece_name(self.worker)} on {where}."


def begin_round(turn: SolarTurn) -> None:
    game = turn.state
    assert game.first is not None
    seats = game.rules.seats
    turn.emit(RoundBegan(game.round + 1, (game.first + (game.round > 0)) % seats))
    for seat, own in enumerate(game.corporations):
        draw(turn, seat, own.allowance - len(own.track))
    # Each seat has a worker on its track or, failing that, one to recall.
    turn.emit(PhaseBegan("assign", tuple(range(seats))))


def draw(turn: SolarTurn, seat: int, wanted: int) -> list[Worker]:
    drawn: list[Worker] = []
    while len(drawn) < wanted and can_draw(own := turn.state.corporations[seat]):
        if not own.bag:
            turn.emit(BagRefilled(seat, len(own.leave)))
        bag = list(turn.state.corporations[seat].bag)
        taken = min(wanted - len(drawn), len(bag))
        batch = tuple(bag.pop(turn.chance.below(f"bag:{seat}", len(bag))) for _ in range(taken))
        turn.emit(WorkersDrawn(seat, batch))
        drawn += batch
    return drawn


def can_draw(own: Corporation) -> bool:
    return bool(own.bag or own.leave)


def draw_extra(turn: SolarTurn, seat: int, source: Source) -> None:
    for worker in draw(turn, seat, 1):
        turn.emit(StepOpened(seat, Step("place_drawn", source, worker=worker)))


def jammed(own: Corporation) -> bool:
    """Every worker is on a part-filled job. The rulebook has no way out of this, so we allow a recall."""
    return not own.track and not can_draw(own)


def spaces_for(own: Corporation, worker: Worker) -> list[Space]:
    return [space for space in own.free_spaces if tables.fits(worker, space.job, space.space)]


def space_named(game: Solar, seat: int, job: JobId, number: int, ship: str | None) -> Space:
    if job == "move":
        ship = ship or game.rules.starting_ship
        if ship not in game.corporations[seat].ships:
            raise Refusal("ship_not_owned", f'You have no ship "{ship}".')
    elif ship is not None:
        raise Refusal("unknown_space", f"{tables.JOBS[job].name} is on your board, not on a ship's card.")
    size = len(tables.JOBS[job].spaces)
    if number >= size:
        detail = f"{tables.JOBS[job].name} has {count(size, 'space')}, numbered from 0."
        raise Refusal("unknown_space", detail)
    return Space(job, number, ship)


def require_free(own: Corporation, space: Space, also_taken: tuple[Space, ...] = ()) -> None:
    if space in own.board or space in also_taken:
        raise Refusal("space_taken", f"Space {space.space} of {tables.JOBS[space.job].name} is taken.")


def _require_fit(worker: Worker, space: Space) -> None:
    job = tables.JOBS[space.job]
    if job.removal and is_permanent(worker):
        raise Refusal(
            "permanent_worker", f"{job.name} removes its worker, so a permanent one cannot take it."
        )
    if not tables.fits(worker, space.job, space.space):
        takes = listing([*map(a_piece, job.spaces[space.space]), "an algorithm"], "or")
        raise Refusal("wrong_worker", f"Space {space.space} of {job.name} takes {takes}.")


def assign(turn: SolarTurn, seat: int, command: Assign) -> None:
    game = turn.state
    own = game.corporations[seat]
    named = Counter((*command.to_leave, *(each.worker for each in command.placements)))
    if missing := named - Counter(own.track):
        detail = f"Your track holds {pieces(own.track)}, which is {pieces(missing.elements())} too few."
        raise Refusal("worker_not_available", detail)
    filled: dict[Space, Worker] = {}
    for each in command.placements:
        space = space_named(game, seat, each.job, each.space, each.ship)
        require_free(own, space, tuple(filled))
        _require_fit(each.worker, space)
        filled[space] = each.worker
    recalled = tuple(space_named(game, seat, each.job, each.space, each.ship) for each in command.recall)
    if recalled and not jammed(own):
        raise Refusal(
            "cannot_recall", "Placed workers stay put, unless every worker you have is stuck on a job."
        )
    if len(set(recalled)) < len(recalled) or not set(recalled) <= own.placed.keys():
        raise Refusal(
            "cannot_recall", "Name each space once, and only spaces that hold a worker of your pool."
        )
    placements = tuple(Placement(worker, at.job, at.space, at.ship) for at, worker in filled.items())
    turn.emit(WorkersAssigned(seat, placements, command.to_leave, recalled))
    if built := min(len(command.to_leave), tables.OUTPOSTS_BY_LEAVE, own.niven):
        turn.emit(OutpostsBuilt(seat, built, "city_leave"))


def place_drawn(turn: SolarTurn, seat: int, job: JobId, number: int, ship: str | None) -> None:
    game = turn.state
    worker, space = game.steps[0].worker, space_named(game, seat, job, number, ship)
    assert worker is not None
    require_free(game.corporations[seat], space)
    _require_fit(worker, space)
    turn.emit(DrawnPlaced(seat, worker, space))

"""A turn of the Action phase: taking a job, hiring, bonuses, projects and campaign debts."""

from typing import Annotated, cast

from domain.evolving import evolve, frozen
from domain.games.solar import tables, workers
from domain.games.solar.commands import TakeJob
from domain.games.solar.components import Debt
from domain.games.solar.gains import StepOpened, deed, grant
from domain.games.solar.pieces import Effect, JobId, Profession, Worker, less, pile
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, Step
from domain.games.solar.words import Words, a_piece, count, job_name, listing
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class TurnBegan(SolarEvent):
    tag = "turn_began"
    seat: int

    def apply(self, game: Solar) -> Solar:
        return evolve(game, active=self.seat, turn="choosing")

    def tell(self, words: Words) -> str:
        return f"It is {words[self.seat]}'s turn."


@frozen
class TurnEnded(SolarEvent):
    """Only a seat that could still use a project has to end its turn."""

    tag = "turn_ended"
    seat: int

    def apply(self, game: Solar) -> Solar:
        return evolve(game, turn="ended")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} ends the turn."


@frozen
class JobTaken(SolarEvent):
    tag = "job_taken"
    seat: int
    job: JobId
    workers: tuple[Worker, ...]
    """They go to city leave."""
    waived: bool
    ship: Annotated[str | None, OnlyIfSet()] = None

    def apply(self, game: Solar) -> Solar:
        own, spaces = game.corporations[self.seat], tables.spaces_of(self.job, self.ship)
        board = {at: piece for at, piece in own.board.items() if piece == "ned" or at not in spaces}
        cleared = game.with_corporation(self.seat, board=board, leave=pile(*own.leave, *self.workers))
        return evolve(cleared, turn="acted")

    def tell(self, words: Words) -> str:
        job = job_name(words.rules, self.job, self.ship)
        return f"{words[self.seat]} {'waives' if self.waived else 'takes'} the job {job}."


@frozen
class WorkerHired(SolarEvent):
    tag = "worker_hired"
    seat: int
    worker: Profession

    def apply(self, game: Solar) -> Solar:
        hired = game.with_corporation(self.seat, leave=pile(*game.corporations[self.seat].leave, self.worker))
        return evolve(hired, employment={**game.employment, self.worker: game.employment[self.worker] - 1})

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} hires {a_piece(self.worker)}."


@frozen
class BonusTaken(SolarEvent):
    tag = "bonus_taken"
    seat: int
    step: Step

    def apply(self, game: Solar) -> Solar:
        return game.past("take_bonus")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} chooses to {deed(self.step)}."


@frozen
class ProjectUsed(SolarEvent):
    """It goes back to the deck."""

    tag = "project_used"
    seat: int
    project: str

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(
            self.seat, projects=less(game.corporations[self.seat].projects, self.project)
        )

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} uses {words.rules.projects[self.project].name}."


@frozen
class Borrowed(SolarEvent):
    tag = "borrowed"
    seat: int
    power: str
    campaign_points: int

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(self.seat, debts=(*game.corporations[self.seat].debts, self.power))

    def tell(self, words: Words) -> str:
        cost = count(self.campaign_points, "campaign point")
        return f"{words[self.seat]} runs up a debt of {cost}: {words.rules.debts[self.power].name}."


def take_job(turn: SolarTurn, seat: int, command: TakeJob) -> None:
    game = turn.state
    own, job = game.corporations[seat], tables.JOBS[command.job]
    ship = workers.space_named(game, seat, job.id, 0, command.ship).ship
    if (job.id, ship) not in own.full_jobs:
        full = listing((job_name(game.rules, *each) for each in own.full_jobs), "or")
        raise Refusal("job_not_full", f"{job_name(game.rules, job.id, ship)} is not full. Take {full}.")
    crew = own.workers_on(job.id, ship)
    turn.emit(JobTaken(seat, job.id, crew, command.waive, ship))
    if command.waive:
        return
    if job.removal:
        turn.emit(StepOpened(seat, Step("remove_worker", "job", job=job.id, worker=crew[0])))
    elif job.id == "move":
        turn.emit(StepOpened(seat, Step("move", "job", ship=ship)))
    elif job.hires is not None:
        _hire(turn, seat, job.hires, job.action)
    elif job.action is not None:
        grant(turn, seat, job.action, 1, "job")


def _hire(turn: SolarTurn, seat: int, worker: Profession, bonus: Effect | None) -> None:
    if turn.state.employment[worker]:
        turn.emit(WorkerHired(seat, worker))
    elif worker == "algorithm":
        bonus = "hub_move"
    if bonus and (bonus != "assign" or turn.state.corporations[seat].x_outposts):
        grant(turn, seat, bonus, 1, "hire")


def take_bonus(turn: SolarTurn, seat: int) -> None:
    step = turn.state.steps[0]
    assert step.effect is not None
    turn.emit(BonusTaken(seat, step))
    if step.effect == "draw":
        workers.draw_extra(turn, seat, step.source)
    else:
        grant(turn, seat, step.effect, step.amount, step.source)


def one_offs(game: Solar, seat: int) -> list[str]:
    return [each for each in game.corporations[seat].projects if not game.rules.projects[each].permanent]


def use_project(turn: SolarTurn, seat: int, project: str) -> None:
    if project not in one_offs(turn.state, seat):
        raise Refusal("project_not_held", f'You hold no one-off project "{project}".')
    card = turn.state.rules.projects[project]
    turn.emit(ProjectUsed(seat, project))
    grant(turn, seat, cast(Effect, card.effect), card.amount, "project")


def open_debts(game: Solar, seat: int) -> dict[Debt, int]:
    """Those with a free box, each with that box's cost."""
    used = game.corporations[seat].debts.count
    return {
        debt: debt.costs[used(debt.id)]
        for debt in game.rules.debts.values()
        if used(debt.id) < len(debt.costs)
    }


def borrow(turn: SolarTurn, seat: int, power: str) -> None:
    for debt, cost in open_debts(turn.state, seat).items():
        if debt.id == power:
            turn.emit(Borrowed(seat, power, cost))
            grant(turn, seat, debt.effect, debt.amount, "debt")
            return
    raise Refusal("debt_not_available", f'You have no free box for "{power}".')

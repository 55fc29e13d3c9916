"""Whose decision it is, which rule a command goes to, and the steps that need nobody."""

from domain.chance import Chance
from domain.games.solar import commands as c
from domain.games.solar import election, hubs, jobs, outposts, sections, setup, ships, trade, workers
from domain.games.solar.gains import StepSkipped, deed, yield_of
from domain.games.solar.setup import PhaseBegan
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, Step
from domain.games.solar.words import listing
from domain.ruleset import Command, Event, WrongMoment
from domain.turn import Turn

_ANSWERS = {"powers": "pick_power", "influence": "keep_influence", "assign": "assign", "last_call": "ready"}


def evolve(game: Solar, event: Event) -> Solar:
    assert isinstance(event, SolarEvent)
    return event.apply(game)


def waiting_on(game: Solar) -> tuple[int, ...]:
    if game.phase == "action":
        return () if game.active is None else (game.active,)
    if game.phase == "last_call" and game.rules.corrected:
        # The extra vote opens the election, so it comes once nobody else can borrow.
        others = tuple(seat for seat in game.pending if game.corporations[seat].power != "extra_vote")
        return others or game.pending
    return game.pending[:1] if game.phase == "powers" else game.pending


def may_borrow(game: Solar, seat: int) -> bool:
    if game.phase == "last_call" and game.rules.corrected:
        return seat in game.pending
    return game.phase in ("assign", "action", "last_call")


def expected(game: Solar, seat: int) -> list[str]:
    """The types of command that the game waits for from this seat."""
    if seat not in waiting_on(game):
        return []
    if game.phase != "action":
        return [_ANSWERS[game.phase]]
    if game.steps:
        step = game.steps[0]
        wanted: list[str] = [step.kind] if playable(game, seat, step) else []
        if step.kind != "place_drawn":
            wanted.append("skip")
    else:
        wanted = ["take_job" if game.turn == "choosing" else "end_turn"]
    if jobs.one_offs(game, seat) and (game.rules.corrected or not game.steps):
        wanted.append("use_project")
    return wanted


def playable(game: Solar, seat: int, step: Step) -> bool:
    own = game.corporations[seat]
    match step.kind:
        case "move":
            return any(
                ships.destinations(game, seat, ship) for ship in own.ships if step.ship in (None, ship)
            )
        case "remove_worker":
            return step.job != "fund" or hubs.can_fund(game, seat)
        case "hub_move":
            return any(game.hubs.values()) or hubs.can_swap(game)
        case "assign_outposts":
            return outposts.assignable(game, seat, step) > 0
        case "take_bonus" if step.effect == "draw":
            return workers.can_draw(own)
        case "take_bonus":
            return yield_of(game, seat, step.effect, step.amount) > 0
    return True


def start(game: Solar, chance: Chance) -> SolarTurn:
    turn = Turn(game, evolve, chance)
    setup.set_table(turn)
    advance(turn)
    return turn


def play(game: Solar, seat: int, command: Command, chance: Chance) -> SolarTurn:
    turn = obey(game, seat, command, chance)
    advance(turn)
    return turn


def obey(game: Solar, seat: int, command: Command, chance: Chance) -> SolarTurn:
    """The command's own events, without the automatic steps after it."""
    _require_moment(game, seat, command)
    turn = Turn(game, evolve, chance)
    match command:
        case c.PickPower(power):
            setup.pick_power(turn, seat, power)
        case c.KeepInfluence(card):
            setup.keep_influence(turn, seat, card)
        case c.Assign():
            workers.assign(turn, seat, command)
        case c.TakeJob():
            jobs.take_job(turn, seat, command)
        case c.Move():
            ships.move(turn, seat, command)
        case c.Outpost():
            outposts.use_card(turn, seat, command)
        case c.Trade():
            trade.trade(turn, seat, command)
        case c.RemoveWorker():
            hubs.remove_worker(turn, seat, command)
        case c.HubMove():
            hubs.hub_move(turn, seat, command)
        case c.AssignOutposts(zones):
            outposts.assign_outposts(turn, seat, zones)
        case c.PlaceDrawn(job, space, ship):
            workers.place_drawn(turn, seat, job, space, ship)
        case c.TakeBonus():
            jobs.take_bonus(turn, seat)
        case c.Skip():
            turn.emit(StepSkipped(seat, game.steps[0], forced=False))
        case c.UseProject(project):
            jobs.use_project(turn, seat, project)
        case c.EndTurn():
            turn.emit(jobs.TurnEnded(seat))
        case c.Borrow(debt):
            jobs.borrow(turn, seat, debt)
        case c.Ready(extra_vote):
            election.ready(turn, seat, extra_vote)
    return turn


def _require_moment(game: Solar, seat: int, command: Command) -> None:
    if game.phase == "over":
        raise WrongMoment("game_over", "This game is finished.")
    if isinstance(command, c.Borrow) and may_borrow(game, seat):
        return
    wanted = expected(game, seat)
    if not wanted:
        raise WrongMoment("not_your_turn", "The game is not waiting for you.")
    if command.tag not in wanted:
        stuck = f"You cannot {deed(game.steps[0])} as things stand. " if wanted[0] == "skip" else ""
        raise WrongMoment("wrong_phase", f"{stuck}Send {listing(wanted, 'or')} now, not {command.tag}.")


def advance(turn: SolarTurn) -> None:
    while turn.state.phase != "over":
        game = turn.state
        if game.ending is None and (reason := election.trigger(game)):
            turn.emit(election.EndTriggered(reason))
        elif game.phase == "action":
            if not _go_on(turn):
                return
        elif game.pending:
            return
        elif game.phase == "assign":
            turn.emit(PhaseBegan("action", ()))
        elif game.phase == "last_call":
            election.finish(turn)
        elif game.phase != "influence" and sections.INFLUENCE in game.rules.sections:
            setup.deal_influence(turn)
        else:
            workers.begin_round(turn)


def _go_on(turn: SolarTurn) -> bool:
    """Takes the action phase's next automatic step. False when it waits for a seat."""
    game, seat = turn.state, turn.state.active
    if seat is not None and game.steps:
        return _settle_step(turn, seat, game.steps[0])
    if seat is not None and (game.turn == "choosing" or (game.turn == "acted" and jobs.one_offs(game, seat))):
        return False
    assert game.first is not None
    seats, begin = game.rules.seats, game.first if seat is None else seat + 1
    for each in range(begin, begin + seats):
        if game.corporations[each % seats].full_jobs:
            turn.emit(jobs.TurnBegan(each % seats))
            return True
    if game.ending is None:
        workers.begin_round(turn)
        return True
    if game.rules.corrected:
        turn.emit(election.TokenPassed((game.first + 1) % seats))
    if callers := election.last_callers(game):
        turn.emit(PhaseBegan("last_call", callers))
    else:
        election.finish(turn)
    return True


def _settle_step(turn: SolarTurn, seat: int, step: Step) -> bool:
    game = turn.state
    if step.kind == "place_drawn":
        assert step.worker is not None
        spaces = workers.spaces_for(game.corporations[seat], step.worker)
        if len(spaces) > 1:
            return False
        turn.emit(workers.DrawnPlaced(seat, step.worker, spaces[0] if spaces else None))
        return True
    if (
        playable(game, seat, step)
        or _debt_would_help(turn, seat, step)
        or _project_would_help(turn, seat, step)
    ):
        return False
    turn.emit(StepSkipped(seat, step, forced=True))
    return True


def _debt_would_help(turn: SolarTurn, seat: int, step: Step) -> bool:
    for debt in jobs.open_debts(turn.state, seat):
        trial = Turn(turn.state, evolve, turn.chance)
        jobs.borrow(trial, seat, debt.id)
        if playable(trial.state, seat, step):
            return True
    return False


def _project_would_help(turn: SolarTurn, seat: int, step: Step) -> bool:
    game = turn.state
    for project in jobs.one_offs(game, seat) if game.rules.corrected else ():
        trial = Turn(game, evolve, turn.chance)
        jobs.use_project(trial, seat, project)
        opened = trial.state.steps[0]
        # Moving another of its ships may free a card for one that has nowhere to stop.
        makes_room = step.kind == opened.kind == "move" and playable(trial.state, seat, opened)
        if makes_room or playable(trial.state, seat, step):
            return True
    return False

"""NEDs: robots that fill a space of the board for the rest of the game."""

from domain.evolving import evolve, frozen
from domain.games.solar import tables, workers
from domain.games.solar.pieces import JobId, Space
from domain.games.solar.state import Corporation, Solar, SolarEvent, SolarTurn, require_means
from domain.games.solar.words import Words
from domain.ruleset import Refusal


@frozen
class NedPlaced(SolarEvent):
    tag = "ned_placed"
    seat: int
    from_: Space | None
    """Null when it is newly hired."""
    to: Space
    credits: int

    def apply(self, game: Solar) -> Solar:
        board = {at: piece for at, piece in game.corporations[self.seat].board.items() if at != self.from_}
        placed = game.with_corporation(self.seat, board={**board, self.to: "ned"}).paid(
            self.seat, self.credits
        )
        return evolve(placed, neds=game.neds - (self.from_ is None)).past("trade")

    def tell(self, words: Words) -> str:
        deed = f"moves a NED from {tables.JOBS[self.from_.job].name} to" if self.from_ else "hires a NED for"
        return f"{words[self.seat]} {deed} {tables.JOBS[self.to.job].name}."


def neds_of(own: Corporation) -> list[Space]:
    return [at for job in own.jobs for at in tables.spaces_of(*job) if own.board.get(at) == "ned"]


def open_to_neds(own: Corporation, leaving: Space | None = None) -> list[Space]:
    """Free spaces whose job would still keep one space for a worker."""
    staying = [at.job for at in neds_of(own) if at != leaving]
    return [at for at in own.free_spaces if staying.count(at.job) + 1 < len(tables.JOBS[at.job].spaces)]


def hire(turn: SolarTurn, seat: int, job: JobId, space: int) -> None:
    if not turn.state.neds:
        raise Refusal("sold_out", "No NED is left to hire. You may move one of yours instead.")
    _place(turn, seat, None, Space(job, space))


def move(turn: SolarTurn, seat: int, source: Space, to: Space) -> None:
    if turn.state.neds:
        raise Refusal("neds_not_sold_out", "A NED can be moved only once none is left to hire.")
    if source not in neds_of(turn.state.corporations[seat]):
        raise Refusal("worker_not_available", "You have no NED on that space.")
    _place(turn, seat, source, to)


def _place(turn: SolarTurn, seat: int, source: Space | None, to: Space) -> None:
    game = turn.state
    own, to = game.corporations[seat], workers.space_named(game, seat, to.job, to.space, to.ship)
    workers.require_free(own, to)
    if to not in open_to_neds(own, source):
        raise Refusal("ned_fills_job", f"{tables.JOBS[to.job].name} must keep one space without a NED.")
    require_means(game, seat, "A NED", tables.NED_PRICE)
    turn.emit(NedPlaced(seat, source, to, tables.NED_PRICE))

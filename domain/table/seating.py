"""Joining, starting, leaving, returning and abandoning."""

from typing import Annotated, Final, TypeVar

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.shapes import Colour, OnlyIfSet, PlayerName
from domain.table import clocks
from domain.table.entry import By, Entry, Id
from domain.table.table import (
    NO_TIME,
    Milestone,
    Seat,
    Table,
    TableCommand,
    TableEvent,
    require_not_over,
    require_started,
)

T = TypeVar("T")
OPEN_SEAT_NAME: Final = "Open seat"
# Okabe and Ito's palette, whose colours colour-blind readers can tell apart. A tournament's audit depends on it.
COLOURS: Final = ("#d55e00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#0072b2", "#e69f00")
TIMEOUTS_TO_RESIGN: Final = 3
# Each return restarts the seat's clock, so without a limit a player could hold up a game for ever.
MOST_RETURNS: Final = 5


@frozen
class Join(TableCommand):
    tag = "join"
    player: Id
    name: PlayerName
    colour: Colour


@frozen
class Resign(TableCommand):
    tag = "resign"


@frozen
class Return(TableCommand):
    tag = "return_to_seat"


@frozen
class Abandon(TableCommand):
    tag = "abandon"


@frozen
class SeatTaken(TableEvent):
    tag = "seat_taken"
    seat: int
    player: Id
    name: PlayerName
    colour: Colour

    def apply(self, table: Table, entry: Entry) -> Table:
        seat = evolve(table.seats[self.seat], player=self.player, name=self.name, colour=self.colour)
        return evolve(table.with_seat(seat), declined=table.declined - {self.seat})

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{names[self.seat]} takes seat {self.seat}."


@frozen
class SeatFreed(TableEvent):
    tag = "seat_freed"
    seat: int
    name: PlayerName

    def apply(self, table: Table, entry: Entry) -> Table:
        # The host may have named the seat for whoever takes it.
        while_open = (each.seats[self.seat] for each in table.standing() if each.seats[self.seat].open)
        name = next((seat.name for seat in while_open), OPEN_SEAT_NAME)
        return table.with_seat(evolve(table.seats[self.seat], player=None, name=name))

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{self.name} leaves, and seat {self.seat} is open again."


@frozen
class GameStarted(TableEvent):
    tag = "game_started"

    def apply(self, table: Table, entry: Entry) -> Table:
        goes_on = table.dealt and table.setup.table_version > 1
        floor, started = table.floor if goes_on else entry.version, Milestone(entry.version, entry.time)
        return evolve(table, status="playing", dealt=True, floor=floor, started=started)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return "Every seat is taken, and play begins."


@frozen
class SeatResigned(TableEvent):
    tag = "seat_resigned"
    seat: int
    bot: str
    timed_out: bool
    timeouts: Annotated[int, OnlyIfSet()] = TIMEOUTS_TO_RESIGN
    """With `timed_out`: how many in a row cost the seat."""
    replaced: Annotated[bool, OnlyIfSet()] = False
    """The other players handed the idle seat to the bot."""

    def apply(self, table: Table, entry: Entry) -> Table:
        table, away = _handed_over(table, self.seat, self.bot, entry), dict(table.away)
        may_return = not table.settings.rated and table.returns.count(self.seat) < MOST_RETURNS
        if may_return and (self.timed_out or self.replaced):
            away[self.seat] = "clock" if self.timed_out else "replaced"
        # With no person left nobody could resume, and in a rated game a lone person may not keep it paused.
        rated = table.settings.rated
        if table.paused and sum(seat.human for seat in table.seats) < (2 if rated else 1):
            table = clocks.after_pause(table, entry, clocks.GRACE_SECONDS if rated else 0)
        return evolve(
            table,
            resigned=(*table.resigned, self.seat),
            away=away,
            banks=_replacing(table.banks, self.seat, NO_TIME) if table.banks else (),
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        did = "has been away too long" if self.replaced else "resigns"
        if self.timed_out:
            did = "has run out of time" + (f" {self.timeouts} times running" if self.timeouts > 1 else "")
        return f"{names[self.seat]} {did}, and a bot takes the seat."


@frozen
class SeatReturned(TableEvent):
    tag = "seat_returned"
    seat: int

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(
            _handed_over(table, self.seat, None, entry),
            resigned=tuple(seat for seat in table.resigned if seat != self.seat),
            away={seat: how for seat, how in table.away.items() if seat != self.seat},
            returns=(*table.returns, self.seat),
            timeouts=_replacing(table.timeouts, self.seat, 0),
            # So that the fold gives the seat a new prompt and clock if it must move.
            waiting_on=tuple(seat for seat in table.waiting_on if seat != self.seat),
            spent={seat: used for seat, used in table.spent.items() if seat != self.seat},
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{names[self.seat]} returns, and takes the seat back from the bot."


@frozen
class SeatGivenUp(TableEvent):
    """A seat that could have been taken back is the bot's for good, as when its player is deleted."""

    tag = "seat_given_up"
    seat: int

    def apply(self, table: Table, entry: Entry) -> Table:
        away = {seat: how for seat, how in table.away.items() if seat != self.seat}
        return evolve(table, away=away, undo_request=None)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{names[self.seat]} will not return, and the bot keeps the seat."


@frozen
class GameAbandoned(TableEvent):
    tag = "game_abandoned"
    agreed: Annotated[bool, OnlyIfSet()] = False
    """By a proposal, rather than by the host."""

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(table, status="abandoned", undo_request=None, paused=False)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return "The game is abandoned by agreement." if self.agreed else "The host abandons the game."


def _handed_over(table: Table, seat: int, bot: str | None, entry: Entry) -> Table:
    """Other people now decide, so open questions lapse, and no undo goes back past this."""
    table = table.with_seat(evolve(table.seats[seat], bot=bot))
    return evolve(table, undo_request=None, proposal=None, asks=(), floor=entry.version)


def _replacing(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


def seat_to_join(table: Table, player: str, wanted: int | None) -> Seat:
    """The seat asked for. By default one kept for this player, or else the lowest that anyone may take."""
    if table.status != "waiting":
        require_not_over(table)
        raise WrongMoment("game_started", "This game has started, and no seat is open.")
    if wanted is None:
        free = [seat for seat in table.seats if seat.open and seat.kept_for in (player, None)]
        if not free:
            raise WrongMoment("seat_kept", "Every open seat is kept for someone else.")
        return min(free, key=lambda seat: (seat.kept_for is None, seat.seat in table.declined))
    if not 0 <= wanted < len(table.seats):
        raise Refusal("unknown_seat", f"This game's seats are 0 to {len(table.seats) - 1}.")
    seat = table.seats[wanted]
    if not seat.open:
        raise WrongMoment("seat_taken", f"Seat {wanted} is taken.")
    if seat.kept_for not in (player, None):
        raise WrongMoment("seat_kept", f"Seat {wanted} is kept for someone else.")
    return seat


def join(table: Table, wanted: int, command: Join) -> SeatTaken:
    seat = seat_to_join(table, command.player, wanted)
    others = (other for other in table.seats if other is not seat)
    if table.settings.rated and any(command.player in (other.player, other.kept_for) for other in others):
        raise WrongMoment("already_seated", "A rated game gives each player one seat, and you have yours.")
    return SeatTaken(seat.seat, command.player, command.name, command.colour)


def resign(table: Table, seat: int, by: By) -> SeatFreed | SeatResigned | SeatGivenUp:
    require_not_over(table)
    if table.status == "waiting":
        return SeatFreed(seat, table.seats[seat].name)
    if seat in table.away:
        return SeatGivenUp(seat)
    if by == "clock":
        return SeatResigned(seat, table.ruleset.stand_in, timed_out=True, timeouts=1)
    return SeatResigned(seat, table.ruleset.stand_in, timed_out=by == "system")


def take_back(table: Table, seat: int) -> SeatReturned:
    require_started(table)
    if table.settings.rated:
        raise WrongMoment("rated_game", "A seat in a rated game cannot be taken back.")
    if seat not in table.away:
        detail = f"A seat can be taken back only if it was lost to the clock or replaced, and {MOST_RETURNS} times."
        raise WrongMoment("cannot_return", detail)
    return SeatReturned(seat)


def abandon(table: Table, *, called_off: bool = False) -> GameAbandoned:
    """`called_off`: the game's tournament is being ended, which no player can refuse."""
    require_not_over(table)
    host = table.setup.host
    if table.status == "playing" and any(seat.player == host for seat in table.seats) and not called_off:
        if any(seat.human and seat.player != host for seat in table.seats):
            raise WrongMoment(
                "others_are_playing",
                "Others are playing this game with you. Propose to abandon it, or resign.",
            )
        if table.settings.rated:
            # Otherwise a host could abandon every rated game that they were losing.
            raise WrongMoment(
                "rated_game", "You cannot abandon a rated game that you play in. Resign instead."
            )
        if table.setup.tournament:
            raise WrongMoment(
                "tournament_game", "You cannot abandon your own game in a tournament. Resign instead."
            )
    return GameAbandoned()

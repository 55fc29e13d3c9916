"""Joining, starting, leaving and abandoning."""

from typing import Final

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.shapes import Colour, PlayerName
from domain.table.entry import Entry, Id
from domain.table.table import Seat, Table, TableCommand, TableEvent, require_not_over

OPEN_SEAT_NAME: Final = "Open seat"
TIMEOUTS_TO_RESIGN: Final = 3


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
        return table.with_seat(
            evolve(table.seats[self.seat], player=self.player, name=self.name, colour=self.colour)
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"{self.name} takes seat {self.seat}."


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
        return evolve(table, status="playing", dealt=True, floor=entry.version)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return "Every seat is taken, and play begins."


@frozen
class SeatResigned(TableEvent):
    tag = "seat_resigned"
    seat: int
    bot: str
    timed_out: bool

    def apply(self, table: Table, entry: Entry) -> Table:
        table = table.with_seat(evolve(table.seats[self.seat], bot=self.bot))
        return evolve(table, resigned=(*table.resigned, self.seat), undo_request=None, floor=entry.version)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        did = f"has run out of time {TIMEOUTS_TO_RESIGN} times running" if self.timed_out else "resigns"
        return f"{names[self.seat]} {did}, and a bot takes the seat."


@frozen
class GameAbandoned(TableEvent):
    tag = "game_abandoned"

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(table, status="abandoned", undo_request=None)

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return "The host abandons the game."


def seat_to_join(table: Table, player: str, wanted: int | None) -> Seat:
    """The seat asked for. By default one kept for this player, or else the lowest that anyone may take."""
    if table.status != "waiting":
        require_not_over(table)
        raise WrongMoment("game_started", "This game has started, and no seat is open.")
    if wanted is None:
        free = [seat for seat in table.seats if seat.open and seat.kept_for in (player, None)]
        if not free:
            raise WrongMoment("seat_kept", "Every open seat is kept for someone else.")
        return min(free, key=lambda seat: seat.kept_for is None)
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


def resign(table: Table, seat: int, timed_out: bool) -> SeatFreed | SeatResigned:
    require_not_over(table)
    if table.status == "waiting":
        return SeatFreed(seat, table.seats[seat].name)
    return SeatResigned(seat, table.ruleset.stand_in, timed_out)


def abandon(table: Table) -> GameAbandoned:
    require_not_over(table)
    host = table.setup.host
    if table.status == "playing" and any(seat.player == host for seat in table.seats):
        if any(seat.human and seat.player != host for seat in table.seats):
            raise WrongMoment("others_are_playing", "Others are playing this game with you. Resign instead.")
        if table.settings.rated:
            # Otherwise a host could abandon every rated game that they were losing.
            raise WrongMoment(
                "rated_game", "You cannot abandon a rated game that you play in. Resign instead."
            )
    return GameAbandoned()

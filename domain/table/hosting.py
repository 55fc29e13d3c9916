"""Changing the seats before the start: declining a kept one, freeing one, and giving one to a bot."""

from typing import Annotated

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, WrongMoment
from domain.shapes import Between, PlayerName
from domain.table.entry import Entry
from domain.table.founding import require_bot
from domain.table.seating import OPEN_SEAT_NAME
from domain.table.table import Seat, Table, TableCommand, TableEvent, require_not_over, seat_numbered


@frozen
class Decline(TableCommand):
    tag = "decline_seat"


@frozen
class Remove(TableCommand):
    tag = "remove_seat"
    seat: int


@frozen
class Fill(TableCommand):
    tag = "fill_seat"
    seat: int
    bot: Annotated[str, Between(1, 60)]
    name: PlayerName


def emptied(seat: Seat) -> Seat:
    return Seat(seat.seat, OPEN_SEAT_NAME, seat.colour, None, None, None)


@frozen
class SeatDeclined(TableEvent):
    tag = "seat_declined"
    seat: int

    def apply(self, table: Table, entry: Entry) -> Table:
        return evolve(table.with_seat(emptied(table.seats[self.seat])), declined=table.declined | {self.seat})

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"The player for whom seat {self.seat} was kept declines it."


@frozen
class SeatCleared(TableEvent):
    tag = "seat_cleared"
    seat: int

    def apply(self, table: Table, entry: Entry) -> Table:
        seat = table.seats[self.seat]
        return evolve(
            table.with_seat(emptied(seat)),
            declined=table.declined - {self.seat},
            removed=table.removed | {seat.player} if seat.player else table.removed,
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"The host frees seat {self.seat}."


@frozen
class SeatFilled(TableEvent):
    tag = "seat_filled"
    seat: int
    bot: str
    name: PlayerName

    def apply(self, table: Table, entry: Entry) -> Table:
        seat = evolve(table.seats[self.seat], name=self.name, bot=self.bot, kept_for=None)
        return evolve(table.with_seat(seat), declined=table.declined - {self.seat})

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"The host gives seat {self.seat} to the bot {names[self.seat]}."


def decline(table: Table, number: int) -> SeatDeclined:
    require_kept(_before_start(table, number))
    return SeatDeclined(number)


def remove(table: Table, command: Remove) -> SeatCleared:
    require_removable(_before_start(table, command.seat), command.seat in table.declined)
    return SeatCleared(command.seat)


def fill(table: Table, command: Fill) -> SeatFilled:
    require_open(_before_start(table, command.seat))
    require_bot(table.ruleset, command.bot)
    return SeatFilled(command.seat, command.bot, command.name)


def require_kept(seat: Seat) -> None:
    if not (seat.open and seat.kept_for):
        raise WrongMoment("seat_taken", f"Seat {seat.seat} is not waiting for the player it was kept for.")


def require_removable(seat: Seat, declined: bool) -> None:
    if seat.open and not (seat.kept_for or declined):
        raise WrongMoment("seat_open", f"Seat {seat.seat} is open already.")


def require_open(seat: Seat) -> None:
    if not seat.open:
        raise WrongMoment("seat_taken", f"Seat {seat.seat} is taken.")


def _before_start(table: Table, number: int) -> Seat:
    require_not_over(table)
    if table.status != "waiting":
        raise WrongMoment("game_started", "This game has started, so its seats are settled.")
    return seat_numbered(table.seats, number)

"""Turning the seats in a host's request into a game's seats."""

from collections.abc import Sequence
from itertools import count
from typing import Annotated, Literal

from domain.data.faults import Fault, InvalidRequest
from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Refusal
from domain.shapes import Between, Colour, Name
from domain.table.entry import Id
from domain.table.founding import require_bot, require_seat_count
from domain.table.seating import COLOURS, OPEN_SEAT_NAME
from domain.table.table import Seat
from projections.history import Named
from services.errors import Blocked, Forbidden
from services.fields import BotId
from services.players.store import Player, PlayerStore


@frozen
class NewSeat:
    schema_name = "SeatWish"
    kind: Literal["me", "bot", "open"]
    bot: BotId | None = None
    """Required for a bot's seat."""
    player: Id | None = None
    """Keeps an open seat for this player."""
    name: Name | None = None
    colour: Colour | None = None


NewSeats = Annotated[tuple[NewSeat, ...], Between(0, 50)]


def free_name(wanted: str, others: Sequence[Named]) -> str:
    """The wanted name, with a number added if another seat has it."""
    taken = {seat.name for seat in others}
    numbered = (f"{wanted[:57]} {number}" for number in count(2))
    return wanted if wanted not in taken else next(name for name in numbered if name not in taken)


def free_colour(others: Sequence[Seat | NewSeat], wanted: str = COLOURS[0]) -> str:
    """The wanted colour, or the first unused one in the palette if another seat has it."""
    taken = {seat.colour.lower() for seat in others if seat.colour}
    return next((colour for colour in (wanted, *COLOURS) if colour.lower() not in taken), wanted)


def kept_seat(seats: Sequence[Seat], player: str, wanted: int | None) -> int:
    """The wanted seat, if it is kept for the player. By default the first such seat, preferring an open one."""
    kept = [seat for seat in seats if seat.kept_for == player and wanted in (None, seat.seat)]
    if not kept:
        raise Forbidden(
            "No seat is kept for you." if wanted is None else f"Seat {wanted} is not kept for you."
        )
    return min(kept, key=lambda seat: not seat.open).seat


async def seats_for(
    wanted_seats: Sequence[NewSeat], host: Player, ruleset: AnyRuleset, players: PlayerStore
) -> tuple[Seat, ...]:
    require_seat_count(ruleset, len(wanted_seats))
    seats: list[Seat] = []
    for number, asked in enumerate(wanted_seats):
        if (asked.kind == "bot") != (asked.bot is not None):
            detail = f'A seat names its bot if, and only if, its kind is "bot". There is {", ".join(ruleset.bots)}.'
            raise InvalidRequest(Fault(f"/seats/{number}/bot", detail))
        if asked.player is not None and asked.kind != "open":
            raise InvalidRequest(
                Fault(f"/seats/{number}/player", "Only an open seat can be kept for a player.")
            )
        if asked.player is not None and await players.find(asked.player) is None:
            raise Refusal(
                "unknown_player", f"Seat {number} is kept for {asked.player}, who is no player here."
            )
        if asked.player is not None and await players.has_blocked(asked.player, host.id):
            raise Blocked(f"Seat {number} is kept for a player who does not take invitations from you.")
        if asked.bot is not None:
            require_bot(ruleset, asked.bot)
        usual = free_name(ruleset.bots[asked.bot].name if asked.bot else host.name, seats)
        name = asked.name or (OPEN_SEAT_NAME if asked.kind == "open" else usual)
        colour = asked.colour or free_colour([*seats, *wanted_seats])
        seats.append(
            Seat(number, name, colour, host.id if asked.kind == "me" else None, asked.bot, asked.player)
        )
    return tuple(seats)

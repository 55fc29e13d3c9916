"""A game's row in the lobby, from which lists and notices are made without folding the log."""

from datetime import datetime

from domain.evolving import frozen
from domain.table.table import Table
from projections.game import GameSummary, summary_of
from projections.history import GameStep


@frozen
class Wait:
    """A human seat that the game waits for."""

    seat: int
    player: str
    prompt: str
    deadline: datetime | None
    """From the log alone, before any outage is added."""


@frozen
class LobbyRow:
    summary: GameSummary
    waits: tuple[Wait, ...]

    @property
    def members(self) -> list[str]:
        named = (player for seat in self.summary.seats for player in (seat.player, seat.kept_for))
        return sorted({self.summary.host, *filter(None, named)})

    @property
    def players(self) -> list[str]:
        return sorted({player for seat in self.summary.seats if (player := seat.player or seat.kept_for)})

    @property
    def waited(self) -> list[str]:
        """The players whom the game is waiting for."""
        return sorted({wait.player for wait in self.waits})

    @property
    def ended_at(self) -> datetime | None:
        return self.summary.updated_at if self.summary.status in ("finished", "abandoned") else None


def waits_of(table: Table) -> tuple[Wait, ...]:
    seats = (table.seats[seat] for seat in table.waiting_on)
    return tuple(
        Wait(seat.seat, seat.player, table.prompt(seat.seat), table.deadline(seat.seat))
        for seat in seats
        if seat.player and seat.human
    )


def lobby_row(step: GameStep, commitment: str) -> LobbyRow:
    return LobbyRow(
        summary_of(step.state, commitment, step.hash, step.entry.time, False), waits_of(step.state)
    )

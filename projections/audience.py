"""Who is reading a game. Every read path uses this to decide whose secrets to show at each version."""

from domain.evolving import frozen
from domain.ruleset import Viewer
from domain.table.table import Table


@frozen
class Audience:
    """Readers with equal audiences are shown the same bytes."""

    player: str | None = None
    """Set only for a member of the game. All other readers see the same."""
    seat: int | None = None
    """The seat asked for, if any."""
    spectating: bool = False
    invites: bool = True
    reveal: bool = False
    confined: bool = False
    """Whether the reader's token is for this game alone."""
    any_seat: bool = False
    """Whether `seat` is shown whoever held it, as in a finished game."""

    def seats(self, newest: Table, table: Table) -> tuple[int, ...]:
        """The seats whose view of `table` this audience may see. `newest` is the same game now."""
        if self.any_seat and self.seat is not None:
            return (self.seat,)
        if self.player is None or self.spectating:
            return ()
        origin = newest.setup.origin
        if origin is not None and table.version <= origin.version:
            # Copied entries name another game's players, who have no rights here.
            table = newest
        held = table.seats_of(self.player)
        return held if self.seat is None else tuple(seat for seat in held if seat == self.seat)

    def seat_at(self, newest: Table, table: Table, actor: int | None = None) -> int | None:
        """The one seat to view `table` as: `actor` if it is the reader's, else one that must move, else the first."""
        seats = self.seats(newest, table)
        if len(seats) < 2:
            return seats[0] if seats else None
        preferred = [seat for seat in seats if seat == actor] or [s for s in seats if s in table.waiting_on]
        return (preferred or seats)[0]

    def viewer(self, newest: Table, table: Table, actor: int | None = None) -> Viewer:
        # Until a fork starts, anyone invited could sit in each seat in turn and read its secrets.
        settled = "waiting" not in (table.status, newest.status)
        return Viewer(self.seat_at(newest, table, actor) if settled else None, self.reveal)


ANYONE = Audience()

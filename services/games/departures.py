"""Taking a deleted player out of a game."""

from contextlib import suppress

from domain.ruleset import WrongMoment
from domain.table import hosting, seating
from domain.table.entry import Action
from domain.table.table import Table
from services.games.repository import GameRepository, OpenGame
from services.times import now


class _NothingToLeave(WrongMoment):
    def __init__(self) -> None:
        super().__init__("nothing_to_leave", "The player has no part in this game.")


async def take_out(games: GameRepository, game: OpenGame, player: str) -> None:
    """Gives up all that the player has in the game. Doing it again changes nothing."""
    with suppress(_NothingToLeave):
        while True:
            await games.play(game, lambda table: _next_step_out(table, player))


def _next_step_out(table: Table, player: str) -> Action:
    if table.over:
        raise _NothingToLeave
    # Only its host could seat or abandon a waiting table.
    hostless = table.status == "waiting" and table.setup.host == player
    result_matters = table.settings.rated or table.setup.tournament
    if hostless or (table.members() == {player} and not result_matters):
        return Action(now(), None, "player", seating.Abandon())
    for seat in table.seats:
        if seat.player == player and (seat.human or seat.seat in table.away):
            return Action(now(), seat.seat, "player", seating.Resign())
        if seat.open and seat.kept_for == player:
            return Action(now(), seat.seat, "player", hosting.Decline())
    raise _NothingToLeave

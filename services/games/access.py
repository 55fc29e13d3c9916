"""Who may see a game, and who may act for a seat."""

from domain.ruleset import WrongMoment
from domain.table.table import Table
from projections.audience import Audience
from services.errors import Forbidden, Unauthenticated
from services.games.repository import GameRepository, OpenGame
from services.players.visitor import SeatChoice, Visitor, open_for, require_play


def may_see(game: OpenGame, visitor: Visitor) -> bool:
    table = game.table
    if table.settings.visibility != "private" and not game.metadata.hidden:
        return True
    return visitor.may_see(game.id, game.metadata, True, table.members())


async def visit(games: GameRepository, id: str, visitor: Visitor, *, fresh: bool = True) -> OpenGame:
    """Opens a game that the visitor may see. To anyone else it does not exist."""
    game = await open_for(visitor, games, id, fresh=fresh)
    if not fresh and not may_see(game, visitor):
        game = await open_for(visitor, games, id)
    require_visible(game, visitor)
    return game


def require_visible(game: OpenGame, visitor: Visitor) -> None:
    if not may_see(game, visitor):
        raise GameRepository.not_found()


def audience_for(game: OpenGame, visitor: Visitor, seat: SeatChoice = None, reveal: bool = False) -> Audience:
    """What the visitor may see. Refuses a seat that is not theirs, and `reveal` before the game is finished."""
    player, table = visitor.player_at(game.id), game.table
    if reveal and table.status != "finished":
        raise WrongMoment("game_not_finished", "A game's secrets are revealed only once it is finished.")
    if isinstance(seat, int):
        # A player who has resigned may still see the game as that seat saw it.
        _require_holder(table, require_player(game, visitor), seat, resigned_too=True)
    if player not in table.members():
        return Audience(reveal=reveal)
    assert visitor.caller is not None
    chosen = seat if isinstance(seat, int) else None
    return Audience(player, chosen, seat == "none", visitor.caller.token.scope != "read", reveal)


def require_player(game: OpenGame, visitor: Visitor) -> str:
    """The caller's player id, if their token is valid for this game."""
    if visitor.caller is None:
        raise Unauthenticated("Send your token as `Authorization: Bearer TOKEN`.")
    player = visitor.player_at(game.id)
    if player is None:
        raise Forbidden("This token is limited to another game.")
    return player


def require_actor(game: OpenGame, visitor: Visitor) -> str:
    """The player, if their token may change this game."""
    require_visible(game, visitor)
    player = require_player(game, visitor)
    assert visitor.caller is not None
    require_play(visitor.caller)
    return player


def require_host(game: OpenGame, visitor: Visitor) -> None:
    if require_actor(game, visitor) != game.table.setup.host:
        raise Forbidden("Only the game's host can do this.")


def own_seat(table: Table, player: str, seat: int | None, preferred: tuple[int, ...] = ()) -> int:
    """The seat asked for, if the player holds it. By default their first that is waited for, or else their first."""
    if seat is not None:
        _require_holder(table, player, seat)
        return seat
    held = table.seats_of(player)
    if not held:
        raise Forbidden("You hold no seat in this game.")
    return next((each for each in held if each in (preferred or table.waiting_on)), held[0])


def require_record(game: OpenGame, visitor: Visitor) -> None:
    """A record holds every secret, so before the end only a player with no human rival may have it."""
    table = game.table
    if table.status == "finished":
        return
    player = require_actor(game, visitor)
    if table.settings.rated:
        raise Forbidden("A rated game cannot be saved, audited or forked before it is finished.")
    if not table.seats_of(player) or any(s.open or (s.human and s.player != player) for s in table.seats):
        raise Forbidden("Unless a game is finished, its record goes only to the holder of every human seat.")


def _require_holder(table: Table, player: str, number: int, resigned_too: bool = False) -> None:
    if not 0 <= number < len(table.seats):
        raise Forbidden(f"Seat {number} is not yours. This game's seats are 0 to {len(table.seats) - 1}.")
    seat = table.seats[number]
    if seat.player != player:
        raise Forbidden(f"Seat {number} is not yours.")
    if not (seat.human or resigned_too):
        raise Forbidden(f"You have resigned seat {number}.")


def require_advice(table: Table) -> None:
    if table.settings.rated:
        raise Forbidden("A rated game is played without advice.")

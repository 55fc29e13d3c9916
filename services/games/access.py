"""Who may see a game, and who may act for a seat."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Final

from domain.evolving import evolve
from domain.ruleset import WrongMoment
from domain.table.table import CAMPAIGN_TAG, TOURNAMENT_TAG, Table
from projections.audience import Audience
from projections.game import Keys
from services.errors import Forbidden, Unauthenticated
from services.games.delay import delayed
from services.games.repository import GameRepository, OpenGame
from services.players.visitor import SeatChoice, Visitor, matches, open_for, require_play

_SEALED: Final = "Other tables are playing the same deal, so this has to wait until the round ends."


def may_see(game: OpenGame, visitor: Visitor) -> bool:
    table = game.table
    if game.metadata.sealed:
        return visitor.player_at(game.id) in table.players()
    if table.settings.visibility != "private" and not game.metadata.hidden:
        return True
    if visitor.may_see(game.id, game.metadata, True, table.members()):
        return True
    return not game.metadata.hidden and matches(
        visitor.watch_key, _key_to_one_game(game.id, game.metadata.keys)
    )


def confined_keys(game: str, tags: Sequence[str], keys: Keys) -> Keys:
    """The keys to show a token that is for this game alone. A campaign's or tournament's games share one."""
    shared = any(tag.startswith((CAMPAIGN_TAG, TOURNAMENT_TAG)) for tag in tags)
    return evolve(keys, watch_key=_key_to_one_game(game, keys)) if shared else keys


def _key_to_one_game(game: str, keys: Keys) -> str:
    return sha256(f"{game} {keys.watch_key}".encode()).hexdigest()[:32]


async def visit(games: GameRepository, id: str, visitor: Visitor, *, fresh: bool = True) -> OpenGame:
    """Opens a game as the visitor may see it, which may be with a delay. To anyone who may not, it does not exist."""
    game = await open_for(visitor, games, id, fresh=fresh)
    if not fresh and not may_see(game, visitor):
        game = await open_for(visitor, games, id)
    require_visible(game, visitor)
    return as_seen_by(game, visitor)


def as_seen_by(game: OpenGame, visitor: Visitor) -> OpenGame:
    """The game itself, or its delayed copy if the visitor must have that."""
    game = game.live
    if game.table.settings.watch_delay_seconds and visitor.player_at(game.id) not in game.table.members():
        return delayed(game)
    return game


def require_visible(game: OpenGame, visitor: Visitor) -> None:
    if not may_see(game, visitor):
        raise GameRepository.not_found()


def audience_for(game: OpenGame, visitor: Visitor, seat: SeatChoice = None, reveal: bool = False) -> Audience:
    """What the visitor may see. Until the game is finished, it refuses `reveal` and a seat that is not theirs."""
    player, table = visitor.player_at(game.id), game.table
    if reveal and table.status != "finished":
        raise WrongMoment("game_not_finished", "A game's secrets are revealed only once it is finished.")
    if reveal:
        require_unsealed(game)
    open_to_all = table.status == "finished" and not game.metadata.sealed
    any_seat = isinstance(seat, int) and open_to_all and 0 <= seat < len(table.seats)
    if isinstance(seat, int) and not any_seat:
        # A player who has resigned may still see the game as that seat saw it.
        _require_holder(table, require_player(game, visitor), seat, resigned_too=True)
    chosen = seat if isinstance(seat, int) else None
    if player not in table.members():
        return Audience(seat=chosen, reveal=reveal, any_seat=any_seat)
    assert visitor.caller is not None
    token = visitor.caller.token
    return Audience(player, chosen, seat == "none", token.may_play, reveal, token.game is not None, any_seat)


def require_unsealed(game: OpenGame) -> None:
    """For what tells more about a finished game's deal than its players have seen."""
    if game.metadata.sealed:
        raise WrongMoment("round_not_over", _SEALED)


def require_player(game: OpenGame, visitor: Visitor) -> str:
    """The caller's player id, if their token is valid for this game."""
    if visitor.caller is None:
        raise Unauthenticated("Send your token as `Authorization: Bearer TOKEN`.")
    player = visitor.player_at(game.id)
    if player is None:
        raise Forbidden("This token is limited to another game.")
    return player


def require_actor(game: OpenGame, visitor: Visitor, *, moving: bool = False) -> str:
    """The player, if their token may change this game. With `moving`, a `move` token will do."""
    require_visible(game, visitor)
    player = require_player(game, visitor)
    assert visitor.caller is not None
    if not (moving and visitor.caller.token.scope == "move"):
        require_play(visitor.caller)
    return player


def require_host(game: OpenGame, visitor: Visitor) -> None:
    if require_actor(game, visitor) != game.table.setup.host:
        raise Forbidden("Only the game's host can do this.")


def require_acting_host(table: Table, player: str) -> None:
    if player == table.acting_host():
        return
    if player == table.setup.host:
        raise Forbidden("You have resigned, so this is now for the first person who is still playing.")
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


def seat_to_return_to(table: Table, player: str, seat: int | None) -> int:
    """The seat asked for, if it is or was the player's. By default one that they can take back."""
    if seat is not None:
        _require_holder(table, player, seat, resigned_too=True)
        return seat
    own = [each.seat for each in table.seats if each.player == player]
    if not own:
        raise Forbidden("You have had no seat in this game.")
    return min(own, key=lambda each: (each not in table.away, each not in table.resigned))


def require_record(game: OpenGame, visitor: Visitor) -> None:
    """A record holds every secret, so before the end only a player with no human rival may have it."""
    table = game.table
    if game.metadata.sealed:
        raise Forbidden(_SEALED)
    if table.status == "finished":
        return
    player = require_actor(game, visitor)
    if table.setup.tournament:
        raise Forbidden("A tournament's game can be saved, audited or forked only if it is finished.")
    # A seat that can return counts as a person's, and an open one as somebody else's.
    away = table.can_return()
    people = {seat.player for seat in table.seats if seat.open or seat.human or seat.seat in away}
    if not table.settings.rated and (people or {table.setup.host}) == {player}:
        return
    if table.status == "abandoned":
        whom = "nobody, as it was rated" if table.settings.rated else "only the holder of every human seat"
        raise Forbidden(f"An abandoned game keeps its secrets. Its record goes to {whom}.")
    if table.settings.rated:
        raise Forbidden("A rated game cannot be saved, audited or forked before it is finished.")
    raise Forbidden(
        "Until a game is finished, its record goes only to the holder of every human seat, "
        "including any that can still be taken back."
    )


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
    if not table.settings.advice:
        raise Forbidden("This game is played without advice.")

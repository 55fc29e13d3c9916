from typing import Annotated, Any

from api.http import policies
from api.http.operations import Call, Reply, Routes
from api.http.routes.queries import LONGEST_WAIT, Version, ViewQuery, Wait, WatchQuery
from domain.evolving import frozen
from domain.shapes import Between, Part
from projections.game import Game
from services.games.access import as_seen_by, audience_for, require_visible, visit
from services.games.creating import NewGame
from services.games.playing import JoinRequest, PaceRequest, SeatRequest
from services.games.queries import EntryPage, Played
from services.games.repository import OpenGame
from services.lobby.lobby import GamePage, LobbyQuery
from services.sharing.encoded import Encoded

route = Routes("Games")


@frozen
class GameQuery(ViewQuery):
    at: Version | None = None
    """The game as this viewer saw it at that version, without `live`."""
    after: Version | None = None
    """With `wait`: answer once the game is past this version."""
    wait: Wait = 0
    """The most seconds to wait, of which up to 60 count. The game is then sent as it stands."""
    reveal: bool = False
    """Shows the secrets of a finished game."""


@frozen
class EntriesQuery(ViewQuery):
    after: Version = 0
    limit: Annotated[int, Between(1, 1000)] = 1000
    states: bool = False
    """Adds the state after each entry."""
    wait: Wait = 0
    """The most seconds to wait for an entry if there is none yet, of which up to 60 count."""
    reveal: bool = False
    """Shows the secrets of a finished game."""


def shown(call: Call, game: OpenGame, seat: int | None = None) -> Game:
    return call.turnbook.queries.now(game, audience_for(game, call.visitor, seat))


def created(call: Call, game: OpenGame) -> Reply:
    return Reply(shown(call, game), 201, {"Location": f"/v1/games/{game.id}"})


async def _awaited(call: Call, query: GameQuery | EntriesQuery) -> OpenGame:
    turnbook = call.turnbook
    game = await visit(turnbook.games, call.id, call.visitor)
    if query.wait and query.after is not None and game.history.version <= query.after:
        audience_for(game, call.visitor, query.seat, query.reveal)
        turnbook.connections.require_room(call.visitor)
        with turnbook.admission.aside(call.request.address):
            await turnbook.game_streams.wait_past(
                game, call.visitor, query.after, min(query.wait, LONGEST_WAIT)
            )
        if game.diverged:
            return await visit(turnbook.games, call.id, call.visitor)
        require_visible(game, call.visitor)
    return as_seen_by(game, call.visitor)


@route("POST", "/v1/games", policies.PLAYER, keyed=True, statuses=(201,), headers=("Location",), reply=Game)
async def create_game(call: Call, body: NewGame) -> Reply:
    """Create a game. It starts once no seat is open."""
    return created(call, await call.turnbook.creating.create(call.caller, body, call.key))


@route("GET", "/v1/games", policies.ANYONE, reply=GamePage)
async def list_games(call: Call, query: LobbyQuery) -> Encoded:
    """The lobby.

    Public games, newest first. With `player`, `host`, `tag` or `my_turn`, your own unlisted and private ones too.
    """
    return await call.turnbook.lobby.games(call.bearer, query)


@route("GET", "/v1/games/{id}", policies.GAME_VIEWER)
async def get_game(call: Call, query: GameQuery) -> Game:
    """A game as you may know it: now, at an earlier version, or as soon as it moves on."""
    game, queries = await _awaited(call, query), call.turnbook.queries
    audience = audience_for(game, call.visitor, query.seat, query.reveal)
    return queries.now(game, audience) if query.at is None else queries.at(game, query.at, audience)


@route("GET", "/v1/games/{id}/content", policies.GAME_VIEWER)
async def get_game_content(call: Call, query: WatchQuery) -> Annotated[Any, Part("content")]:
    """What never changes once a game has started: its map, cards, tables and labels."""
    game = await visit(call.turnbook.games, call.id, call.visitor)
    return game.history.content(game.table)


@route("GET", "/v1/games/{id}/entries", policies.GAME_VIEWER, reply=EntryPage)
async def list_entries(call: Call, query: EntriesQuery) -> Encoded:
    """The log as you may know it, narrated."""
    game = await _awaited(call, query)
    audience = audience_for(game, call.visitor, query.seat, query.reveal)
    return await call.turnbook.replays.entries(game, audience, query.after, query.limit, query.states)


@route("POST", "/v1/games/{id}/join", policies.GAME_PLAYER, keyed=True)
async def join_game(call: Call, body: JoinRequest) -> Played:
    """Take an open seat."""
    return await call.turnbook.playing.join(call.id, call.visitor, body, call.key)


@route("POST", "/v1/games/{id}/resign", policies.GAME_PLAYER, keyed=True)
async def resign(call: Call, body: SeatRequest) -> Played:
    """Give up a seat.

    Before the start it is open again. After it a bot takes the seat, which ranks last.
    """
    return await call.turnbook.playing.resign(call.id, call.visitor, body, call.key)


@frozen
class Nothing:
    pass


@route("POST", "/v1/games/{id}/abandon", policies.GAME_PLAYER, keyed=True)
async def abandon_game(call: Call, body: Nothing) -> Played:
    """End a game with no result.

    For the host: before the start, with no seat, or as the only human in an unrated game. Others propose it.
    """
    return await call.turnbook.playing.abandon(call.id, call.visitor, call.key)


@route("PUT", "/v1/games/{id}/pace", policies.GAME_PLAYER)
async def set_pace(call: Call, body: PaceRequest) -> Game:
    """Change how long bots wait before each move.

    For the host or, once the host has resigned, the first person still playing.
    """
    return shown(call, await call.turnbook.playing.set_pace(call.id, call.visitor, body))

from typing import Annotated

from api.http import policies
from api.http.operations import Call, Routes
from api.http.routes.queries import LONGEST_WAIT, Version, Wait, WatchQuery
from domain.evolving import frozen
from domain.shapes import Between
from services.games.access import visit
from services.talk.blocks import BlockList
from services.talk.chat import ChatPage, ChatRequest
from services.talk.lines import ChatLine

route = Routes("Talk")


@frozen
class ChatQuery(WatchQuery):
    after: Version = 0
    """The id of the last line that you have."""
    limit: Annotated[int, Between(1, 200)] = 200
    wait: Wait = 0
    """The most seconds to wait for a line if there is none yet, of which up to 60 count."""


@route("POST", "/v1/games/{id}/chat", policies.GAME_PLAYER, keyed=True, statuses=(201,))
async def send_chat(call: Call, query: WatchQuery, body: ChatRequest) -> ChatLine:
    """Write a line: in the `players` room if you are a member of the game, and otherwise in the `watchers` room."""
    return await call.turnbook.chat.say(call.id, call.visitor, body, call.key)


@route("GET", "/v1/games/{id}/chat", policies.GAME_VIEWER)
async def list_chat(call: Call, query: ChatQuery) -> ChatPage:
    """The lines of your room, oldest first. Once the game is over, its members also get the watchers'."""
    turnbook = call.turnbook
    game = await visit(turnbook.games, call.id, call.visitor)
    if not query.wait:
        return await turnbook.chat.read(game, call.visitor, query.after, query.limit)
    turnbook.connections.require_room(call.visitor)
    with turnbook.admission.aside(call.request.address):
        seconds = min(query.wait, LONGEST_WAIT)
        return await turnbook.chat.await_lines(game, call.visitor, query.after, query.limit, seconds)


@route("DELETE", "/v1/games/{id}/chat/{line}", policies.GAME_PLAYER, statuses=(204,))
async def delete_chat(call: Call, query: WatchQuery) -> None:
    """Delete a line that you wrote."""
    await call.turnbook.chat.delete(call.id, call.visitor, call.line)


@route("GET", "/v1/blocks", policies.PLAYER)
async def list_blocks(call: Call) -> BlockList:
    """The players whom you have blocked."""
    return await call.turnbook.blocks.of(call.caller)


@route("PUT", "/v1/blocks/{id}", policies.PLAYER, statuses=(204,))
async def block_player(call: Call) -> None:
    """Block a player.

    You no longer get their chat. They cannot keep a seat for you, or join a table that you host without its invite.
    Any seat that they keep for you already is declined.
    """
    await call.turnbook.blocks.block(call.caller, call.id)


@route("DELETE", "/v1/blocks/{id}", policies.PLAYER, statuses=(204,))
async def unblock_player(call: Call) -> None:
    """Stop blocking a player."""
    await call.turnbook.blocks.unblock(call.caller, call.id)

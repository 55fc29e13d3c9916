from typing import Annotated, Any

from api.http import policies
from api.http.inputs import prefers_minimal
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import shown
from api.http.routes.queries import SeatQuery, Version, WatchQuery
from domain.evolving import frozen
from domain.shapes import Part
from domain.table.undo import AskUndo
from projections.game import Game
from services.fields import BotId, Key
from services.games.orders import OrderRequest
from services.games.playing import AdviceView, CommandRequest, SeatRequest, UndoAnswer, UndoCommandRequest
from services.games.queries import Played, PlayedBriefly

route = Routes("Play")


@frozen
class AdviceQuery(SeatQuery):
    bot: BotId | None = None
    """By default the ruleset's `adviser`."""
    watch: Key | None = None
    """A private game's watch key."""
    at: Version | None = None
    """In a finished game: advice for any seat that this version waited for, from what that seat knew."""


@frozen
class PreviewQuery(WatchQuery):
    at: Version | None = None
    """In a finished game: price a move of any seat at this version."""


@route(
    "POST", "/v1/games/{id}/commands", policies.GAME_PLAYER, keyed=True, reply=Played, minimal=PlayedBriefly
)
async def send_command(call: Call, body: CommandRequest) -> Reply:
    """Make a move.

    `you.offers` says what is legal, and each offer's `example` is a legal command. A 200 means that it is on disk.
    """
    briefly = prefers_minimal(call.request)
    played = await call.turnbook.playing.command(call.id, call.visitor, body, call.key, briefly)
    return Reply(played, 200, {"Preference-Applied": "return=minimal"} if briefly else {})


@route("POST", "/v1/games/{id}/preview", policies.GAME_VIEWER)
async def preview_command(
    call: Call, query: PreviewQuery, body: CommandRequest
) -> Annotated[Any, Part("preview")]:
    """What a command would cost, or its refusal. Nothing is played."""
    return await call.turnbook.playing.preview(call.id, call.visitor, body, query.at)


@route("GET", "/v1/games/{id}/advice", policies.GAME_VIEWER)
async def get_advice(call: Call, query: AdviceQuery) -> AdviceView:
    """What a bot would do with your view, and why. Not while a rated game is played."""
    return await call.turnbook.playing.advice(call.id, call.visitor, query.seat, query.bot, query.at)


@route("POST", "/v1/games/{id}/undo", policies.GAME_PLAYER, keyed=True, statuses=(200, 202), reply=Played)
async def undo(call: Call, body: UndoCommandRequest) -> Reply:
    """Go back to an earlier version.

    Done at once (200) if it takes back only your own moves and they revealed nothing. Otherwise it needs `ask`,
    and is put to the other players (202); bots and your own seats agree. With `ask`, `to` may be a version that was
    undone, which brings that position back.
    """
    played = await call.turnbook.playing.undo(call.id, call.visitor, body, call.key)
    return Reply(played, 202 if isinstance(played.entry.command, AskUndo) else 200)


@route("POST", "/v1/games/{id}/undo/answer", policies.GAME_PLAYER, keyed=True)
async def answer_undo(call: Call, body: UndoAnswer) -> Played:
    """Accept or decline a request for an undo. The last acceptance is followed by the undo's own entry."""
    return await call.turnbook.playing.answer_undo(call.id, call.visitor, body, call.key)


@route("PUT", "/v1/games/{id}/standing-order", policies.GAME_PLAYER, keyed=True)
async def give_standing_order(call: Call, body: OrderRequest) -> Game:
    """Leave a private instruction that the server plays for you.

    It shows as `live.standing_order`, to you alone, and lapses with its auction or your own undo.
    """
    return shown(call, *await call.turnbook.orders.give(call.id, call.visitor, body, call.key))


@route("DELETE", "/v1/games/{id}/standing-order", policies.GAME_PLAYER, keyed=True)
async def withdraw_standing_order(call: Call, query: SeatQuery, body: SeatRequest) -> Game:
    """Withdraw your standing order, if you have one. The seat may be in the query or the body."""
    seat = query.seat if body.seat is None else body.seat
    return shown(call, *await call.turnbook.orders.withdraw(call.id, call.visitor, seat, call.key))

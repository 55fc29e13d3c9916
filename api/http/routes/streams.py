from collections.abc import Awaitable, Callable
from typing import Any, Final, Literal

from litestar import WebSocket, websocket

from api.http import policies, problems
from api.http.answers import Answer, Sendable
from api.http.incoming import Incoming
from api.http.inputs import identify, read_header, read_query
from api.http.operations import Call, Routes
from api.http.routes.queries import Version, ViewQuery, WatchQuery
from api.http.streaming import Batches, EventStream, to_socket
from domain.evolving import frozen
from domain.ruleset import Refusal
from projections.campaign import CampaignEntryView, CampaignView
from projections.entries import EntryView
from projections.game import Game
from projections.tournament import TournamentEntryView, TournamentView
from services.games.access import visit
from services.notices.notices import NOTICES
from services.notices.player_stream import RESUME
from services.sharing.turns import current_owner
from services.streaming.fanout import Detail, End
from services.talk.lines import ChatLine, RemovedLine

route = Routes("Streams")


@frozen
class StreamQuery(ViewQuery):
    after: Version | Literal["end"] | None = None
    """Resume after this version. Last-Event-ID overrides it. With neither, the stream starts now."""
    states: bool = False
    """Adds the state after each entry."""
    frames: Literal["all", "entries"] = "all"
    """`entries` leaves out the `game` frames, which are most of the bytes."""
    chat: bool = False
    """Adds `chat` and `chat_removed` frames. A resume repeats the lines of its version, so tell them apart by `id`."""


@frozen
class CampaignStreamQuery(WatchQuery):
    seat: int | Literal["none"] | None = None
    """Which of your seats' offers to see; `none` for a spectator's view."""
    after: Version | Literal["end"] | None = None
    """Resume after this version. Last-Event-ID overrides it. With neither, the stream starts now."""


@frozen
class TournamentStreamQuery(WatchQuery):
    after: Version | Literal["end"] | None = None
    """Resume after this version. Last-Event-ID overrides it. With neither, the stream starts now."""
    frames: Literal["all", "entries"] = "all"
    """`entries` leaves out the `tournament` frames, which are most of the bytes."""


def _resume_point(call: Call, after: int | str | None) -> tuple[int | str | None, str]:
    """Where to resume, and the name of the header or parameter that says so."""
    header = read_header(call.request, "Last-Event-ID", "[0-9]{1,9}|end", "the id of a frame of this stream")
    return (header, "Last-Event-ID") if header else (after, "after")


async def _game_frames(call: Call, query: StreamQuery) -> Batches | None:
    resume = _resume_point(call, query.after)
    game = await visit(call.turnbook.games, call.id, call.visitor)
    chat = call.turnbook.chat.follower(game, call.visitor, resume[0]) if query.chat else None
    detail = Detail(query.states, query.frames == "all")
    return call.turnbook.game_streams.open(game, call.visitor, query.seat, *resume, detail, chat)


async def _campaign_frames(call: Call, query: CampaignStreamQuery) -> Batches | None:
    resume = _resume_point(call, query.after)
    campaign = await call.turnbook.campaign_queries.visit(call.id, call.visitor)
    return call.turnbook.campaign_streams.open(campaign, call.visitor, query.seat, *resume)


async def _tournament_frames(call: Call, query: TournamentStreamQuery) -> Batches | None:
    resume, detail = _resume_point(call, query.after), Detail(views=query.frames == "all")
    tournament = await call.turnbook.tournament_queries.visit(call.id, call.visitor)
    return call.turnbook.tournament_streams.open(tournament, call.visitor, None, *resume, detail)


def _as_events(frames: Batches | None) -> Sendable:
    return EventStream(frames) if frames else Answer(b"", status=204)


@route(
    "GET",
    "/v1/games/{id}/stream",
    policies.GAME_VIEWER,
    statuses=(200, 204),
    media={
        "text/event-stream": {
            "entry": EntryView,
            "game": Game,
            "end": End,
            "chat": ChatLine,
            "chat_removed": RemovedLine,
        }
    },
)
async def stream_game(call: Call, query: StreamQuery) -> Sendable:
    """Follow a game, as server-sent events.

    `entry` brings each entry once and in order. `game` follows any backlog and each run of entries. Both have
    their version as id. `end` is the last frame, and a resume from its id gets 204. If the connection closes
    before `end`, resume. `/v1/games/{id}/ws` is a read-only WebSocket that takes the same query and carries the
    same frames as `{"event","id","data"}`.
    """
    return _as_events(await _game_frames(call, query))


@route(
    "GET",
    "/v1/campaigns/{id}/stream",
    policies.CAMPAIGN_VIEWER,
    statuses=(200, 204),
    media={"text/event-stream": {"entry": CampaignEntryView, "campaign": CampaignView, "end": End}},
)
async def stream_campaign(call: Call, query: CampaignStreamQuery) -> Sendable:
    """Follow a campaign, as server-sent events.

    It works like a game's stream, with `campaign` frames in place of `game` frames. Each of its games has a stream of
    its own. `/v1/campaigns/{id}/ws` carries the same frames over a WebSocket.
    """
    return _as_events(await _campaign_frames(call, query))


@route(
    "GET",
    "/v1/tournaments/{id}/stream",
    policies.TOURNAMENT_VIEWER,
    statuses=(200, 204),
    media={"text/event-stream": {"entry": TournamentEntryView, "tournament": TournamentView, "end": End}},
)
async def stream_tournament(call: Call, query: TournamentStreamQuery) -> Sendable:
    """Follow a tournament, as server-sent events.

    It works like a game's stream, with `tournament` frames in place of `game` frames. `/v1/tournaments/{id}/ws`
    carries the same frames over a WebSocket.
    """
    return _as_events(await _tournament_frames(call, query))


@route(
    "GET",
    "/v1/players/me/stream",
    policies.PLAYER,
    media={"text/event-stream": NOTICES},
)
async def stream_notices(call: Call) -> Sendable:
    """What waits for you in all your games, as server-sent events.

    `turn` comes once for each prompt that waits for you, and for all open ones on connecting; `invited`,
    `deadline_near`, `undo_request` and `proposal` likewise. `finished` comes once for each game that you play or
    host, across reconnects with Last-Event-ID. So do `started` and `timed_out`, except that a reconnect may repeat one.
    A `position` frame has empty data, and only gives an id to resume from.
    """
    resume = read_header(call.request, "Last-Event-ID", RESUME, "the id of a frame of this stream")
    call.turnbook.connections.require_room(call.visitor)
    return EventStream(call.turnbook.notices.frames(call.visitor, resume))


@websocket("/v1/games/{id:str}/ws")
async def game_socket(socket: WebSocket[Any, Any, Any]) -> None:
    await _serve_socket(socket, StreamQuery, _game_frames)


@websocket("/v1/campaigns/{id:str}/ws")
async def campaign_socket(socket: WebSocket[Any, Any, Any]) -> None:
    await _serve_socket(socket, CampaignStreamQuery, _campaign_frames)


@websocket("/v1/tournaments/{id:str}/ws")
async def tournament_socket(socket: WebSocket[Any, Any, Any]) -> None:
    await _serve_socket(socket, TournamentStreamQuery, _tournament_frames)


SOCKETS: Final = game_socket, campaign_socket, tournament_socket


async def _serve_socket(
    socket: WebSocket[Any, Any, Any],
    query: type,
    open_frames: Callable[[Call, Any], Awaitable[Batches | None]],
) -> None:
    turnbook = socket.app.state.turnbook
    try:
        request = Incoming(socket.scope, socket.receive)
        call = Call(turnbook, request, socket.path_params["id"], await identify(turnbook, request))
        current_owner.set(call.bearer.player.id if call.bearer else request.address)
        frames = await open_frames(call, read_query(request, query, turnbook.rulesets))
    except Refusal as refusal:
        problem = problems.problem_response(socket, refusal)
        await _deny(
            socket,
            problem.status_code or 400,
            problem.content,
            {**problem.headers, "Content-Type": problems.MEDIA_TYPE},
        )
        return
    if frames:
        await to_socket(socket, frames, turnbook.limits.send_seconds)
    else:
        # The client has had the end. A browser could not tell a refused handshake from a failure.
        await socket.accept()
        await socket.close(1000)


async def _deny(socket: WebSocket[Any, Any, Any], status: int, body: bytes, headers: dict[str, str]) -> None:
    """Answers the handshake as the SSE route would."""
    send: Any = socket.send
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "websocket.http.response.start", "status": status, "headers": encoded})
    await send({"type": "websocket.http.response.body", "body": body})

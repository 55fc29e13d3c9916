from typing import Literal

from api.http import policies
from api.http.answers import Sendable
from api.http.operations import Call, Reply, Routes
from api.http.routes.queries import Version, WatchQuery
from api.http.streaming import EventStream
from domain.evolving import frozen
from domain.shapes import RulesetId
from projections.entries import EntryView
from projections.game import Game, LobbyGame
from services.games.access import visit
from services.games.analyses import AnalysisProgress
from services.games.chances import Chances, chances_in
from services.streaming.fanout import Detail
from turnbook.analysis import Analysis

route = Routes("Watching")


@frozen
class ChancesQuery(WatchQuery):
    at: Version | None = None
    """By default the newest version that may be shown."""


@frozen
class TvQuery:
    ruleset: RulesetId | None = None
    frames: Literal["all", "entries"] = "all"
    """`entries` leaves out the `game` frames."""


@route("GET", "/v1/games/{id}/chances", policies.GAME_VIEWER)
async def get_chances(call: Call, query: ChancesQuery) -> Chances:
    """Each seat's chance of winning, from what a spectator knows.

    A running game without advice gives them only if its `watch_delay_seconds` is 120 or more, and then everyone gets
    the delayed version.
    """
    game = await visit(call.turnbook.games, call.id, call.visitor)
    await call.turnbook.slices.turn()
    return chances_in(game, query.at)


@route(
    "GET",
    "/v1/games/{id}/analysis",
    policies.GAME_VIEWER,
    statuses=(200, 202),
    reply=Analysis,
    accepted=AnalysisProgress,
)
async def get_analysis(call: Call, query: WatchQuery) -> Reply:
    """A finished game's chances as a curve, and each seat's costliest decisions.

    The first request starts the work. The answer is 202 with its progress until it is done, and 200 from then on.
    """
    game = await visit(call.turnbook.games, call.id, call.visitor)
    found = await call.turnbook.analyses.of(game, call.visitor)
    return Reply(found, 202, {"Retry-After": "2"}) if isinstance(found, AnalysisProgress) else Reply(found)


@route(
    "GET",
    "/v1/tv/stream",
    policies.ANYONE,
    media={
        "text/event-stream": {"featured": LobbyGame, "entry": EntryView, "game": Game, "chances": Chances}
    },
)
async def stream_tv(call: Call, query: TvQuery) -> Sendable:
    """Follow the most interesting public game, and then the next, as server-sent events.

    `featured` announces each game. Its `entry` and `game` frames follow, as a spectator gets them, with `chances`
    where the game allows those. The stream has no end, and a new connection begins with `featured` again.
    """
    call.turnbook.connections.require_room(call.visitor)
    detail = Detail(views=query.frames == "all")
    return EventStream(call.turnbook.tv.frames(call.request.address, query.ruleset, detail))

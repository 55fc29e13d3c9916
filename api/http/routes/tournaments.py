from api.http import policies
from api.http.downloads import Download
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import Nothing
from api.http.routes.queries import LogPageQuery, Version, WatchQuery
from domain.evolving import frozen
from projections.tournament import TournamentView
from services.sharing.encoded import Encoded
from services.tournaments.creating import NewTournament
from services.tournaments.entering import BotEntryRequest, EntryRequest, ForfeitRequest, TournamentPlayed
from services.tournaments.queries import TournamentEntryPage, TournamentPage, TournamentQuery
from services.tournaments.repository import OpenTournament
from turnbook.codec.json_text import as_ascii
from turnbook.records.formats import TournamentRecord

route = Routes("Tournaments")


@frozen
class TournamentViewQuery(WatchQuery):
    at: Version | None = None
    """The tournament as it was at that version."""


async def _visit(call: Call) -> OpenTournament:
    return await call.turnbook.tournament_queries.visit(call.id, call.visitor)


@route(
    "POST",
    "/v1/tournaments",
    policies.PLAYER,
    keyed=True,
    statuses=(201,),
    headers=("Location",),
    reply=TournamentView,
)
async def create_tournament(call: Call, body: NewTournament) -> Reply:
    """Create a tournament. You host it, and may also join it."""
    opened = await call.turnbook.tournament_creating.create(call.caller, body, call.key)
    view = call.turnbook.tournament_queries.shown(opened, call.visitor)
    return Reply(view, 201, {"Location": f"/v1/tournaments/{opened.id}"})


@route("GET", "/v1/tournaments", policies.ANYONE)
async def list_tournaments(call: Call, query: TournamentQuery) -> TournamentPage:
    """Public tournaments, newest first. With `player` or `host`, your own unlisted and private ones too."""
    return await call.turnbook.tournament_queries.page(call.bearer, query)


@route("GET", "/v1/tournaments/{id}", policies.TOURNAMENT_VIEWER)
async def get_tournament(call: Call, query: TournamentViewQuery) -> TournamentView:
    """A tournament, with its rounds and its standings."""
    opened, queries = await _visit(call), call.turnbook.tournament_queries
    await queries.prepare(opened, query.at)
    return queries.shown(opened, call.visitor, query.at)


@route("GET", "/v1/tournaments/{id}/entries", policies.TOURNAMENT_VIEWER, reply=TournamentEntryPage)
async def list_tournament_entries(call: Call, query: LogPageQuery) -> Encoded:
    """A tournament's log, narrated."""
    return await call.turnbook.tournament_queries.entries(await _visit(call), query.after, query.limit)


@route("POST", "/v1/tournaments/{id}/join", policies.TOURNAMENT_PLAYER, keyed=True)
async def join_tournament(call: Call, body: EntryRequest) -> TournamentPlayed:
    """Enter a tournament, or come back to it. You are then seated in each round without being asked again."""
    return await call.turnbook.entering.join(call.id, call.visitor, body, call.key)


@route("POST", "/v1/tournaments/{id}/withdraw", policies.TOURNAMENT_PLAYER, keyed=True)
async def withdraw_from_tournament(call: Call, body: Nothing) -> TournamentPlayed:
    """Leave the rounds to come. A game that you are playing goes on, and your points stand."""
    return await call.turnbook.entering.withdraw(call.id, call.visitor, call.key)


@route("POST", "/v1/tournaments/{id}/entrants", policies.TOURNAMENT_PLAYER, keyed=True)
async def add_entrant(call: Call, body: BotEntryRequest) -> TournamentPlayed:
    """Enter one of the server's bots.

    For the host.
    """
    return await call.turnbook.entering.add_bot(call.id, call.visitor, body, call.key)


@route("POST", "/v1/tournaments/{id}/start", policies.TOURNAMENT_PLAYER, keyed=True)
async def start_tournament(call: Call, body: Nothing) -> TournamentPlayed:
    """Seat the first round. Each later one is seated when the last has ended.

    For the host.
    """
    return await call.turnbook.entering.start(call.id, call.visitor, call.key)


@route("POST", "/v1/tournaments/{id}/forfeit", policies.TOURNAMENT_PLAYER, keyed=True)
async def forfeit_entrant(call: Call, body: ForfeitRequest) -> TournamentPlayed:
    """Take an entrant out for good. They lose the running round's game, unless its result counts already.

    For the host.
    """
    return await call.turnbook.entering.forfeit(call.id, call.visitor, body, call.key)


@route("POST", "/v1/tournaments/{id}/abandon", policies.TOURNAMENT_PLAYER, keyed=True)
async def abandon_tournament(call: Call, body: Nothing) -> TournamentPlayed:
    """Call a tournament off, and abandon its running games.

    For the host.
    """
    return await call.turnbook.entering.abandon(call.id, call.visitor, call.key)


@route("POST", "/v1/tournaments/{id}/keys", policies.TOURNAMENT_PLAYER, keyed=True)
async def change_tournament_keys(call: Call, body: Nothing) -> TournamentView:
    """Make a new invite and watch key, for the tournament and its games.

    For the host.
    """
    opened = await call.turnbook.entering.change_keys(call.id, call.visitor, call.key)
    return call.turnbook.tournament_queries.shown(opened, call.visitor)


@route(
    "GET",
    "/v1/tournaments/{id}/record",
    policies.TOURNAMENT_VIEWER,
    reply=TournamentRecord,
    headers=("Content-Disposition",),
    download=True,
)
async def get_tournament_record(call: Call, query: WatchQuery) -> Download:
    """A tournament that has ended and all its games in one file, secrets included. `turnbook audit` checks it."""
    pieces = await call.turnbook.tournament_queries.record(await _visit(call), call.visitor)
    in_ascii = (as_ascii(piece) async for piece in pieces)
    return Download(call, in_ascii, "application/json", f"turnbook-tournament-{call.id}.json")

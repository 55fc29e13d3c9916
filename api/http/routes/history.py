from typing import Annotated, Any, Literal

from api.http import policies
from api.http.answers import Answer
from api.http.inputs import read_bytes
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import created
from api.http.routes.queries import WatchQuery
from domain.evolving import frozen
from domain.shapes import Between, Matching, Part
from projections.game import Game
from services.fields import PaceMs
from services.games.access import require_record, visit
from services.games.creating import CopyVisibility, ForkRequest
from services.lobby.lobby import ExportQuery, RecordPage
from services.players.visitor import require_play
from services.sharing.encoded import Encoded, digest_of
from turnbook.codec.json_text import as_ascii
from turnbook.records.checks import RECEIPT, Audit, Receipt
from turnbook.records.formats import Record

route = Routes("History")


@frozen
class AuditQuery(WatchQuery):
    receipt: Annotated[str, Matching(RECEIPT, "VERSION:HASH")] | None = None
    """A version and its hash as you saw them during play, joined by a colon."""

    def receipts(self) -> list[Receipt]:
        return [Receipt.parse(self.receipt)] if self.receipt else []


@frozen
class StatsQuery(WatchQuery):
    format: Literal["json", "csv"] | None = None
    """By default JSON, unless Accept begins with text/csv."""
    table: Annotated[str, Between(1, 60)] | None = None
    """For CSV: which of the JSON's tables. By default the first."""


@frozen
class ImportQuery:
    pace_ms: PaceMs = 0
    """How long bots wait before each move."""
    visibility: CopyVisibility | None = None
    """By default `unlisted`."""


async def as_file(call: Call, records: Encoded) -> Encoded:
    """Records are sent in ASCII, since PowerShell saves a download in the wrong code page and so breaks its hashes."""
    chunks = await call.turnbook.slices.job().collect(map(as_ascii, records.chunks))
    size = sum(map(len, chunks))
    return records if size == records.size else Encoded(chunks, size, digest_of(records.digest.encode()))


async def _record(call: Call) -> Encoded:
    game = await visit(call.turnbook.games, call.id, call.visitor)
    require_record(game, call.visitor)
    return await call.turnbook.records.of(game.id, game.history.version)


@route("GET", "/v1/games/{id}/record", policies.GAME_VIEWER, reply=Record, headers=("Content-Disposition",))
async def get_record(call: Call, query: WatchQuery) -> Reply:
    """The whole game in one file, secrets included.

    A finished game's goes to whoever may see the game. A running game's is a save, and goes only to a player who
    holds every human seat, or to the host of a game of bots.
    """
    record = await as_file(call, await _record(call))
    return Reply(record, 200, {"Content-Disposition": f'attachment; filename="turnbook-{call.id}.json"'})


@route("GET", "/v1/games/{id}/audit", policies.GAME_VIEWER, reply=Audit)
async def audit_game(call: Call, query: AuditQuery) -> Encoded:
    """Check the stored chain, and decide every command again. For those who may read the record."""
    with call.turnbook.records.room(call.visitor.address):
        return await call.turnbook.records.audit(await _record(call), query.receipts())


@route(
    "GET",
    "/v1/games/{id}/stats",
    policies.GAME_VIEWER,
    reply=Annotated[Any, Part("stats")],
    media={"text/csv": None},
    headers=("Content-Disposition",),
)
async def get_stats(call: Call, query: StatsQuery) -> Answer:
    """Each seat's figures round by round, from what a spectator has seen."""
    game = await visit(call.turnbook.games, call.id, call.visitor)
    accepted = "csv" if call.request.header(b"accept").startswith("text/csv") else "json"
    as_csv = (query.format or accepted) == "csv"
    name, figures = await call.turnbook.replays.stats(game, query.table, as_csv)
    vary = {"Vary": "Accept"}
    if not as_csv:
        return Answer(figures, headers=vary)
    disposition = f'attachment; filename="turnbook-{game.id}-{name}.csv"'
    return Answer(figures, "text/csv", headers={"Content-Disposition": disposition, **vary})


@route(
    "POST",
    "/v1/games/import",
    policies.PLAYER,
    keyed=True,
    statuses=(201,),
    headers=("Location",),
    reply=Game,
    takes=Record,
)
async def import_record(call: Call, query: ImportQuery) -> Reply:
    """Load a record as a new game in which you hold the human seats. It is audited first."""
    turnbook = call.turnbook
    require_play(call.caller)
    with turnbook.records.room(call.visitor.address):
        file = await read_bytes(call.request, turnbook.limits.max_record_bytes, turnbook)
        return created(
            call, await turnbook.creating.load(call.caller, file, query.pace_ms, call.key, query.visibility)
        )


@route(
    "POST",
    "/v1/games/{id}/fork",
    policies.GAME_PLAYER,
    keyed=True,
    statuses=(201,),
    headers=("Location",),
    reply=Game,
)
async def fork_game(call: Call, query: WatchQuery, body: ForkRequest) -> Reply:
    """Play on from any version of a game whose record you may read, as a new game."""
    return created(call, await call.turnbook.creating.fork(call.id, call.visitor, body, call.key))


@route("GET", "/v1/records", policies.ANYONE, reply=RecordPage)
async def list_records(call: Call, query: ExportQuery) -> Encoded:
    """The records of finished games, newest first.

    It takes the lobby's filters. As there, `player`, `host` and `tag` add your own unlisted and private games.
    """
    return await as_file(call, await call.turnbook.lobby.export(query, call.bearer))

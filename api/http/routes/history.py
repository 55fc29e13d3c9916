from typing import Annotated, Any, Literal

from api.http import policies
from api.http.answers import Answer
from api.http.downloads import Download
from api.http.inputs import read_bytes
from api.http.operations import Call, Reply, Routes
from api.http.routes.games import created
from api.http.routes.queries import Version, WatchQuery
from domain.evolving import evolve, frozen
from domain.shapes import Between, Matching, Part
from projections.game import Game
from services.fields import PaceMs
from services.games.access import require_record, visit
from services.games.creating import CopyVisibility, ForkRequest
from services.games.receipts import KeySet, SignedReceipt
from services.lobby.exports import ExportFormat, TableQuery
from services.lobby.lobby import ExportQuery, RecordPage
from services.players.visitor import require_play
from services.sharing.encoded import Encoded, digest_of
from turnbook.codec.json_text import as_ascii
from turnbook.records.checks import Audit
from turnbook.records.formats import Record
from turnbook.records.receipts import BARE, SIGNED, Receipt

route = Routes("History")


@frozen
class AuditQuery(WatchQuery):
    receipt: (
        Annotated[str, Matching(BARE, "VERSION:HASH")]
        | Annotated[str, Matching(SIGNED, "a signed receipt")]
        | None
    ) = None
    """A signed receipt, or a version and its hash as you saw them during play, joined by a colon."""

    def receipts(self) -> list[Receipt]:
        return [Receipt.parse(self.receipt)] if self.receipt else []


@frozen
class ReceiptQuery(WatchQuery):
    at: Version | None = None
    """By default the newest version."""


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


@route("GET", "/v1/games/{id}/receipt", policies.GAME_VIEWER)
async def get_receipt(call: Call, query: ReceiptQuery) -> SignedReceipt:
    """The server's signature on the game's history up to a version.

    With it and the record, anyone can show offline that the history was changed.
    """
    return await call.turnbook.receipts.at(await visit(call.turnbook.games, call.id, call.visitor), query.at)


@route("GET", "/.well-known/jwks.json", policies.NO_TOKEN)
async def get_signing_keys(call: Call) -> KeySet:
    """The public keys of receipts, retired ones too, as a JSON Web Key Set."""
    return await call.turnbook.receipts.key_set()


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


@route(
    "GET",
    "/v1/exports/{table}",
    policies.ANYONE,
    media={"application/x-ndjson": None, "text/csv": None},
    headers=("Content-Disposition",),
    download=True,
)
async def export_table(call: Call, query: TableQuery) -> Download:
    """One table of all the finished games that `/records` would list, in one answer.

    `results` has a row for each seat, `moves` for each decision that was not undone, and each stats table its own
    rows. Every row has `game`, and `player` and `place` where it has a seat.
    """
    accepted: ExportFormat = "csv" if call.request.header(b"accept").startswith("text/csv") else "ndjson"
    query = evolve(query, format=query.format or accepted)
    pieces = await call.turnbook.exports.table(call.name, query, call.bearer)
    media_type = "text/csv; charset=utf-8" if query.format == "csv" else "application/x-ndjson"
    return Download(call, pieces, media_type, f"turnbook-{call.name}.{query.format}")

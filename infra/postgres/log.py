"""Reading and appending to a log of any kind. The appends themselves are functions in the migrations."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Final, LiteralString

import msgspec
from attrs import asdict, evolve
from psycopg import Rollback
from psycopg.errors import UniqueViolation

from infra.batching import Batched
from infra.postgres.database import Database, as_bytea, as_json
from projections.game import Keys
from services.log.outbox import Work
from services.log.store import Append, IdempotencyKey, LogMetadata, StoredEntry

# For an UPDATE of a log's metadata. A new revision tells every process that has the log cached or watched.
NEXT_REVISION: Final = "revision = greatest(revision + 1, least_revision())"

# One statement, so that the metadata and the entries come from one snapshot.
_READ: Final = """
SELECT {metadata}, version, CASE WHEN version > %(after)s THEN body ELSE '' END, hash, retry_key, retry_request
FROM {table} LEFT JOIN entries ON game_id = id AND version >= %(after)s
WHERE id = %(log)s ORDER BY version LIMIT %(limit)s
"""
# The appends of many logs in one commit. They arrive sorted by id, so two such statements cannot deadlock.
_APPEND_MANY: Final = """
SELECT {function}((append ->> 'log')::uuid, append), EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')
FROM jsonb_array_elements(%s::jsonb) AS append
"""
# Citus runs this on one worker: there is no two-phase commit, and a worker that is down fails only its own logs.
_APPEND_ONE: Final = "SELECT {function}(%s::uuid, %s::jsonb)"
# The inner SELECT hides how many ids there are. For a long array, the planner would scan the whole table.
_REVISIONS: Final = "SELECT id, revision FROM {table} WHERE id = ANY ((SELECT %s::uuid[])::uuid[])"
_KEY_CHANGES_KEPT: Final = 20
_KEY_CHANGES: Final = "SELECT key_changes FROM {table} WHERE id = %s FOR UPDATE"
_SET_KEYS: Final = (
    "UPDATE {table} SET invite = %s, watch_key = %s, key_changes = %s::bytea[], {revision} WHERE id = %s"
)


_ADD_ENTRIES: Final = """
INSERT INTO entries (game_id, version, body, hash, retry_key, retry_request)
SELECT %s::uuid, * FROM unnest(%b::integer[], %b::bytea[], %b::text[], %b::bytea[], %b::bytea[])
"""
_COPY_PAGE: Final = 200


class PostgresLog(ABC):
    table: ClassVar[LiteralString]
    metadata_columns: ClassVar[LiteralString]
    """In the order of `LogMetadata`'s fields."""
    append_function: ClassVar[LiteralString]

    def __init__(self, database: Database) -> None:
        self._database = database
        self._group_commit = Batched(self._append_many)
        # Updated by each group commit, so that a database can be distributed while servers run.
        self._has_citus = False
        self._read = _READ.format(metadata=self.metadata_columns, table=self.table)
        self._many = _APPEND_MANY.format(function=self.append_function)
        self._one = _APPEND_ONE.format(function=self.append_function)

    @abstractmethod
    def _row_fields(self, row: Any) -> dict[str, Any]:
        """What the append function needs of the log's list row."""

    async def read(self, log: str, after: int, limit: int) -> tuple[LogMetadata, list[StoredEntry]] | None:
        rows = await self._database.rows(self._read, {"log": log, "after": after, "limit": limit})
        if not rows:
            return None
        entries = [
            StoredEntry(version, body, digest, IdempotencyKey(key, request) if key else None)
            for *_, version, body, digest, key, request in rows
            if version is not None
        ]
        return metadata_from(rows[0]), entries

    async def append(self, append: Append[Any]) -> LogMetadata | None:
        if append.metadata and len(append.entries) > _COPY_PAGE:
            return await self._create_long(append)
        # An import can be megabytes, and must not delay the moves that would share its commit.
        if self._has_citus or append.metadata:
            ((answer,),) = await self._database.rows(self._one, (append.log, as_json(self._document(append))))
            return _appended(answer)
        return await self._group_commit(append)

    async def _create_long(self, append: Append[Any]) -> LogMetadata | None:
        """Sends a copy's entries a page at a time, since encoding them all at once would hold up the event loop."""
        *copied, last = append.entries
        rest = as_json(self._document(evolve(append, entries=[last], previous=copied[-1].hash)))
        try:
            async with self._database.connection() as connection, connection.transaction():
                for start in range(0, len(copied), _COPY_PAGE):
                    page = [_binary_columns(entry) for entry in copied[start : start + _COPY_PAGE]]
                    await connection.execute(_ADD_ENTRIES, (append.log, *map(list, zip(*page, strict=True))))
                (answer,) = await anext(aiter(await connection.execute(self._one, (append.log, rest))))
                if answer is None:
                    raise Rollback
        except UniqueViolation:
            return None
        return _appended(answer)

    async def set_keys(self, log: str, keys: Keys, request_key: bytes | None) -> None:
        # The list is checked and trimmed here, because an UPDATE that does it with array expressions crashes Citus 14.
        async with self._database.connection() as connection, connection.transaction():
            (earlier,) = await anext(
                aiter(await connection.execute(_KEY_CHANGES.format(table=self.table), (log,)))
            )
            if request_key not in earlier:
                kept = [request_key, *earlier][:_KEY_CHANGES_KEPT] if request_key else earlier
                statement = _SET_KEYS.format(table=self.table, revision=NEXT_REVISION)
                await connection.execute(statement, (keys.invite, keys.watch_key, kept, log))

    async def revisions(self, logs: Collection[str]) -> dict[str, int]:
        return dict(await self._database.rows(_REVISIONS.format(table=self.table), (list(logs),)))

    async def _append_many(self, appends: Sequence[Append[Any]]) -> list[LogMetadata | None]:
        order = sorted(range(len(appends)), key=lambda index: appends[index].log)
        rows = await self._database.rows(
            self._many, (as_json([self._document(appends[at]) for at in order]),)
        )
        self._has_citus = rows[0][1]
        answers = {index: row[0] for index, row in zip(order, rows, strict=True)}
        return [_appended(answers[index]) for index in range(len(appends))]

    def _document(self, append: Append[Any]) -> dict[str, Any]:
        document = {
            "log": append.log,
            "previous": append.previous,
            "entries": [_entry_columns(entry) for entry in append.entries],
            "owner": append.owner,
            **self._row_fields(append.row),
        }
        if append.work:
            document["work"] = work_rows(append.work)
        if new := append.metadata:
            document["metadata"] = {
                "key": as_bytea(new.key),
                "pace_ms": new.pace_ms,
                "hidden": new.hidden,
                "sealed": new.sealed,
                **asdict(new.keys),
            }
        if append.if_orders:
            document["if_orders"] = append.if_orders
        return document


def work_rows(work: Sequence[Work]) -> list[dict[str, Any]]:
    return [{"topic": each.topic, "due_at": each.due_at, "background": each.background} for each in work]


def metadata_from(row: Sequence[Any]) -> LogMetadata:
    """From a row that begins with a log's `metadata_columns`."""
    return LogMetadata(row[0], Keys(row[1], row[2]), *row[3:11])


def _appended(answer: str | None) -> LogMetadata | None:
    if answer is None:
        return None
    key, *rest = msgspec.json.decode(answer)
    return metadata_from([bytes.fromhex(key), *rest])


def _binary_columns(entry: StoredEntry) -> tuple[object, ...]:
    key = entry.idempotency_key
    return entry.version, entry.body, entry.hash, key and key.key, key and key.request


def _entry_columns(entry: StoredEntry) -> dict[str, Any]:
    columns = {"version": entry.version, "body": as_bytea(entry.body), "hash": entry.hash}
    if key := entry.idempotency_key:
        columns |= {"retry_key": as_bytea(key.key), "retry_request": as_bytea(key.request)}
    return columns

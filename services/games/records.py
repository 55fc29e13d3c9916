"""Building records from the stored bytes, and auditing them in another process."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

import structlog

from domain.ruleset import Refusal
from services.errors import Unavailable
from services.games.repository import GameRepository
from services.limits import Limits
from services.log.store import StoredEntry
from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import Encoded, as_encoded, with_items
from services.sharing.processes import Processes, WorkFailed
from services.sharing.slices import Slices
from turnbook.codec import encode
from turnbook.records import jobs
from turnbook.records.checks import Receipt
from turnbook.records.formats import FORMAT, FORMAT_VERSION, Record, head_of

log = structlog.get_logger()
_MOST_SLOTS: Final = 16


class Records:
    def __init__(
        self,
        games: GameRepository,
        slices: Slices,
        answers: HeavyAnswers,
        auditors: Processes,
        limits: Limits,
    ) -> None:
        self._games = games
        self._slices = slices
        self._answers = answers
        self._auditors = auditors
        self._limits = limits
        self._slot_holders: list[str] = []

    @contextmanager
    def room(self, address: str) -> Iterator[None]:
        """Reserves a slot before a record is received, which bounds the memory that waiting records hold."""
        if len(self._slot_holders) >= _MOST_SLOTS or self._slot_holders.count(address) >= _MOST_SLOTS // 2:
            raise Unavailable("Too many records are waiting to be checked. Try again shortly.")
        self._slot_holders.append(address)
        try:
            yield
        finally:
            self._slot_holders.remove(address)

    async def of(self, game: str, version: int) -> Encoded:
        """The record up to that version, which is the one at which the caller's access was checked."""
        return await self._answers.build(lambda: self.encoded(game, version))

    async def encoded(self, game: str, version: int) -> Encoded:
        """Like `of`, as one part of a larger heavy answer. It needs no ruleset."""
        key, stored = await self._games.stored(game, version)
        outcome = await self._games.store.outcome(game, version)
        shell = Record(FORMAT, FORMAT_VERSION, game, *head_of(key, len(stored), stored[-1].hash), (), outcome)
        return await with_items(self._slices.job(), encode(shell), "entries", map(as_in_a_record, stored))

    async def audit(self, record: Encoded, receipts: Sequence[Receipt]) -> Encoded:
        """The verdict is kept under the digest of the stored bytes, so a change to those is still noticed."""

        async def check() -> Encoded:
            try:
                return as_encoded(
                    encode(await self._auditors.call(jobs.audit_stored, record.chunks, receipts))
                )
            except WorkFailed as failure:
                log.warning("audit_failed", cause=str(failure))
                raise Unavailable(
                    "The audit could not be finished here. Run `turnbook audit` on the record."
                ) from None

        return await self._answers.once(("audit", record.digest, *receipts), check)

    async def to_import(self, file: bytes) -> list[StoredEntry]:
        """The entries of a record's file. Raises `Refusal` unless it passes its audit."""
        try:
            entries = await self._auditors.call(jobs.entries_to_import, file, self._limits.for_records())
        except WorkFailed as failure:
            log.warning("import_failed", cause=str(failure))
            raise Refusal(
                "invalid_record", "The record could not be checked in the time allowed for one."
            ) from None
        numbered = (StoredEntry(version, *entry) for version, entry in enumerate(entries, start=1))
        return await self._slices.job().collect(numbered)

    async def is_hidden(self, game: str) -> bool:
        stored = await self._games.store.access(game)
        return stored is not None and stored.metadata.hidden


def as_in_a_record(entry: StoredEntry) -> bytes:
    """Adds the hash to the entry's stored JSON, without parsing it."""
    return b'%b,"hash":"%b"}' % (entry.body[:-1], entry.hash.encode())

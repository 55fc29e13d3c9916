"""Building records, and auditing them in a thread so that the event loop stays free."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from projections.history import GameHistory
from services.errors import Unavailable
from services.games.repository import GameRepository
from services.limits import Limits
from services.log.repository import LogRepository
from services.tasks import yield_to_loop
from turnbook.codec import decode
from turnbook.records.audit import audit
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.checks import Audit, Receipt
from turnbook.records.file import read_record
from turnbook.records.formats import CampaignRecord, Record, game_record
from turnbook.registry import Registry

_MOST_SLOTS: Final = 16


class Records:
    def __init__(self, games: GameRepository, rulesets: Registry, limits: Limits) -> None:
        self._games = games
        self._rulesets = rulesets
        self._limits = limits
        self._one_at_a_time = asyncio.Lock()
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

    async def of(self, game: str, version: int) -> Record:
        """The record up to that version, which is the one at which the caller's access was checked."""
        return game_record(game, *await stored_json(self._games, game, version))

    async def is_hidden(self, game: str) -> bool:
        stored = await self._games.store.access(game)
        return stored is not None and stored.metadata.hidden

    async def read(self, file: bytes) -> Record:
        async with self._one_at_a_time:
            return await asyncio.to_thread(read_record, file, self._limits.for_records())

    async def check(self, record: Record, receipts: Sequence[Receipt] = ()) -> tuple[Audit, GameHistory]:
        async with self._one_at_a_time:
            return await asyncio.to_thread(audit, record, self._rulesets, receipts)

    async def check_campaign(self, record: CampaignRecord, receipts: Sequence[Receipt] = ()) -> Audit:
        async with self._one_at_a_time:
            return (await asyncio.to_thread(audit_campaign, record, self._rulesets, receipts))[0]


async def stored_json(
    logs: LogRepository[Any, Any, Any, Any], id: str, version: int
) -> tuple[bytes, list[dict[str, Any]]]:
    """A log's key, and its entries as they are stored, each with its hash. It needs no ruleset."""
    found = await logs.store.read(id, 0)
    if found is None:
        raise logs.not_found()
    metadata, stored = found
    entries = []
    for entry in stored[:version]:
        entries.append({**decode(entry.body), "hash": entry.hash})
        await yield_to_loop(entry.version)
    return metadata.key, entries

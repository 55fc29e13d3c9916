"""Opening a log and appending to it. Every kind of log, and every use case, goes through here."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any, ClassVar, Final, Generic, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Refusal
from projections.game import Keys
from projections.history import LogEntry, State, Step
from services.errors import NotFound, Unavailable, Unreadable
from services.log.bus import Bus
from services.log.cache import LogCache
from services.log.open_log import Log
from services.log.outbox import Outbox, Work
from services.log.store import Append, IdempotencyKey, LogMetadata, LogStore, StoredEntry, new_metadata
from services.sharing.slices import Slices
from turnbook.codec import decode, dump, reload
from turnbook.log.chain import seal
from turnbook.log.kinds import LogKind
from turnbook.registry import Registry

Store = TypeVar("Store", bound=LogStore)
Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")
# Each lost race means that another append landed. After this many in a row, the caller is told to retry.
_MOST_RACES: Final = 100
# Entries are read in pages, since receiving a very long log at once would hold up the event loop.
_PAGE: Final = 500


class Diverged(Unavailable):
    """The database has lost entries that this process had cached, as after a failover to a lagging replica."""


def again_if_diverged(
    use_case: Callable[Parameters, Coroutine[Any, Any, Answer]],
) -> Callable[Parameters, Coroutine[Any, Any, Answer]]:
    """Runs a use case once more if its cached log had diverged. The second run loads what the database has."""

    @wraps(use_case)
    async def run(*arguments: Parameters.args, **named: Parameters.kwargs) -> Answer:
        try:
            return await use_case(*arguments, **named)
        except Diverged:
            return await use_case(*arguments, **named)

    return run


@frozen
class LogParts:
    """What the repositories of one process share."""

    rulesets: Registry
    cache: LogCache
    bus: Bus
    outbox: Outbox
    slices: Slices


class LogRepository(ABC, Generic[Log, State, LogEntry, Store]):
    kind: ClassVar[LogKind[Any, Any]]

    def __init__(self, store: Store, parts: LogParts) -> None:
        self.store = store
        self._parts = parts
        # One object for each log while anyone holds it, so that watchers and writers share it.
        self._alive: WeakValueDictionary[str, Log] = WeakValueDictionary()
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @abstractmethod
    def _empty(self, id: str, metadata: LogMetadata) -> Log: ...

    @abstractmethod
    def _follow_on(self, log: Log, last: Step[State, LogEntry]) -> tuple[object, Sequence[Work], str]:
        """What an append that ends in this step also writes: the list row, the work, and the work's owner."""

    def _appended(self, log: Log, append: Append[Any], steps: Sequence[Step[State, LogEntry]]) -> None:
        """Called after each commit."""
        self._parts.bus.publish(f"{self.kind.name}:{log.id}", append.entries[-1].version)
        self._parts.outbox.expect(append.work)

    @classmethod
    def not_found(cls) -> NotFound:
        return NotFound(
            f"There is no such {cls.kind.name}, or it is private and you sent no token or key for it."
        )

    async def open(self, id: str, *, fresh: bool = True) -> Log:
        """The log, from the cache or the database.

        Without `fresh`, a cached log may be behind the database. That is safe for an append, which detects it.
        """
        log = self._alive.get(id)
        if log is not None and fresh:
            with suppress(Diverged):
                await self.catch_up(log)
        if log is None or log.diverged:
            log = await self._load(id)
        self._parts.cache.keep(log)
        return log

    async def made_before(self, id: str, key: IdempotencyKey | None) -> Log | None:
        """The log that an earlier request with this key created, if any."""
        try:
            log = await self.open(id)
        except NotFound:
            return None
        log.version_made_by(key)
        return log

    async def catch_up(self, log: Log) -> None:
        """Folds in what others have appended. Raises `Diverged` unless the database still has our last entry."""
        assert log.live is log, "A delayed copy would stop being delayed."
        while True:
            known, before = log.history.version, log.metadata
            found = await self.store.read(log.id, known, _PAGE)
            first = found[1][0] if found and found[1] else None
            if (
                found is None
                or first is None
                or (first.version, first.hash) != (known, log.history.hash(known))
            ):
                self._drop(log)
                raise Diverged(
                    f"The database has gone back to an earlier state of this {self.kind.name}. Try again."
                )
            metadata, entries = found
            await self._fold_all(log, entries[1:])
            if len(entries) < _PAGE:
                self._update_metadata(log, before, metadata)
                return

    async def stored(self, id: str, version: int) -> tuple[bytes, list[StoredEntry]]:
        """The key of a log's chain, and its entries up to that version as they are stored. It needs no ruleset."""
        entries: list[StoredEntry] = []
        while found := await self.store.read(id, entries[-1].version if entries else 0, _PAGE):
            metadata, page = found
            entries += page[1:] if entries else page
            if len(page) < _PAGE or len(entries) >= version:
                return metadata.key, entries[:version]
        raise self.not_found()

    async def folded(self, entries: Sequence[StoredEntry]) -> Log:
        """A log that is not stored, such as an imported record's. Its entries must have been audited."""
        log = self._empty("", new_metadata())
        await self._fold_all(log, entries)
        return log

    async def create(
        self,
        id: str,
        metadata: LogMetadata,
        ruleset: AnyRuleset,
        first: LogEntry,
        key: IdempotencyKey | None = None,
    ) -> Log:
        """Stores a new log. If one with that id exists already, gives that one."""
        return await self._create(self._empty(id, metadata), [], self.kind.begin(ruleset, first), key)

    async def append(
        self,
        log: Log,
        decide: Callable[[State], Iterable[tuple[LogEntry, State]]],
        key: IdempotencyKey | None = None,
        if_orders: Mapping[str, Any] | None = None,
    ) -> int:
        """Decides an entry from the newest state and appends it. Returns its version once it is on disk.

        `decide` gives the entry and its follow-ups, each with its state, and is called again after each lost race.
        With `if_orders`, the append needs those standing orders to be
        still stored.
        """
        failed_before = log.failed_appends
        async with log.writing:
            if log.failed_appends != failed_before:
                # The append before this one timed out, so fail now rather than wait for another timeout.
                raise Unavailable("The database did not answer. Try again, with the same Idempotency-Key.")
            try:
                return await self._append_with_retries(log, decide, key, if_orders)
            except Diverged:
                raise
            except Unavailable:
                log.failed_appends += 1
                raise

    async def set_keys(self, log: Log, keys: Keys, key: IdempotencyKey | None) -> None:
        await self.store.set_keys(log.id, keys, key.key if key else None)
        await self.catch_up(log)

    async def metadata_changed(self, log: Log) -> None:
        """Has every process that follows the log read its metadata again."""
        # They read whenever they hear of a version that they lack.
        self._parts.bus.publish(f"{self.kind.name}:{log.id}", log.live.history.version + 1)
        await self.catch_up(cast(Log, log.live))
        log.keep_up()

    async def _append_with_retries(
        self,
        log: Log,
        decide: Callable[[State], Iterable[tuple[LogEntry, State]]],
        key: IdempotencyKey | None,
        if_orders: Mapping[str, Any] | None,
    ) -> int:
        # A failover may have lost the entry that the cache remembers for this key, so ask the database first.
        if fresh := log.has_key(key):
            await self.catch_up(log)
        for _ in range(_MOST_RACES):
            if (version := log.version_made_by(key)) is not None:
                return version
            try:
                entries = decide(log.state)
            except Refusal:
                # The cached state may be stale, so a refusal counts only after catching up.
                if fresh:
                    raise
            else:
                version = log.history.version + 1
                if await self._write(log, [], entries, key, if_orders=if_orders):
                    return version
            await self.catch_up(log)
            fresh = True
        raise Unavailable(f"This {self.kind.name} is changing too fast to add to. Try again.")

    async def _create(
        self,
        log: Log,
        copied: Sequence[StoredEntry],
        entries: Iterable[tuple[LogEntry, State]],
        key: IdempotencyKey | None,
    ) -> Log:
        """`copied` are entries that `log` holds already, and that are stored before the new ones."""
        if await self._write(log, copied, entries, key, new=True):
            log = self._alive.setdefault(log.id, log)
            self._parts.cache.keep(log)
            return log
        existing = await self.open(log.id)
        existing.version_made_by(key)
        return existing

    async def _write(
        self,
        log: Log,
        copied: Sequence[StoredEntry],
        entries: Iterable[tuple[LogEntry, State]],
        key: IdempotencyKey | None,
        *,
        new: bool = False,
        if_orders: Mapping[str, Any] | None = None,
    ) -> bool:
        """Stores the entries in one transaction. False if another append got there first."""
        version, before = log.history.version, log.metadata
        previous = digest = log.history.hash(version)
        steps, stored = list[Step[State, LogEntry]](), list[StoredEntry]()
        for entry, state in entries:
            body, digest = seal(before.key, digest, dump(entry))
            stored.append(StoredEntry(version + 1 + len(steps), body, digest, None if steps else key))
            steps.append(Step(entry, digest, state))
        row, work, owner = self._follow_on(log, steps[-1])
        append = Append(
            log.id,
            "" if new else previous,
            [*copied, *stored],
            row,
            work,
            owner,
            before if new else None,
            if_orders,
        )
        if (metadata := await self.store.append(append)) is None:
            return False
        for step, each in zip(steps, stored, strict=True):
            # A reader may have fetched the entry from the database in the meantime.
            if each.version == log.history.version + 1:
                self._extend(log, step, each)
        self._update_metadata(log, before, metadata)
        self._appended(log, append, steps)
        return True

    async def _load(self, id: str) -> Log:
        # Requests that arrive during the load wait for it, rather than each folding the log again.
        async with self._loading.setdefault(id, asyncio.Lock()):
            if (log := self._alive.get(id)) is None:
                found = await self.store.read(id, 0, _PAGE)
                if found is None:
                    raise self.not_found()
                metadata, entries = found
                if not entries:
                    raise self._unreadable("Its log is empty.")
                log = self._empty(id, metadata)
                await self._fold_all(log, entries)
                if len(entries) == _PAGE:
                    await self.catch_up(log)
                if self._alive.setdefault(id, log) is log:
                    return log
                log = self._alive[id]
        await self.catch_up(log)
        return log

    async def _fold_all(self, log: Log, entries: Sequence[StoredEntry]) -> None:
        job = self._parts.slices.job()
        for stored in entries:
            self._fold(log, stored)
            await job.pause()

    def _fold(self, log: Log, stored: StoredEntry) -> None:
        if stored.version <= log.history.version:
            return
        if stored.version > log.history.version + 1:
            raise self._unreadable(f"Its log has a gap before version {stored.version}.")
        try:
            raw = decode(stored.body)
            if log.history.version:
                entry = reload(raw, self.kind.entry_type, log.state.ruleset)
                state = self.kind.fold(log.state, entry)
            else:
                ruleset = self._parts.rulesets.require(self.kind.ruleset_named(raw))
                entry = reload(raw, self.kind.entry_type, ruleset)
                state = self.kind.fold_first(ruleset, entry)
        except Refusal as refusal:
            raise self._unreadable(refusal.detail) from None
        except Exception as error:
            # The error's own message could quote a secret of the game, so it goes only to the server's log.
            raise self._unreadable(
                f"Entry {stored.version} cannot be read ({type(error).__name__})."
            ) from error
        self._extend(log, Step(entry, stored.hash, state), stored)

    def _extend(self, log: Log, step: Step[State, LogEntry], stored: StoredEntry) -> None:
        log.extend(step, stored)
        self._parts.cache.note_value(step)

    def _unreadable(self, cause: str) -> Unreadable:
        return Unreadable(f"This {self.kind.name} cannot be opened on this server. {cause}")

    def _update_metadata(self, log: Log, before: LogMetadata, found: LogMetadata) -> None:
        """`before` is what the log held when the statement that gave `found` was sent."""
        # Answers can arrive out of order, so the higher revision wins. But if no other answer came in between,
        # this one is the newest, even with a lower revision: the database has gone back, as in a failover.
        newest = log.metadata is before and found.revision != before.revision
        if newest or found.revision > log.metadata.revision:
            log.metadata = found
            log.changed.fire()

    def _drop(self, log: Log) -> None:
        if self._alive.get(log.id) is log:
            del self._alive[log.id]
        self._parts.cache.forget(log)
        log.diverged = True
        log.changed.fire()

"""Following a log of any kind. Each stream reads the one cached log at its own pace, so nothing queues."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import monotonic
from typing import Any, Final, Generic, Protocol, cast

import structlog

from domain.data.faults import Fault, InvalidRequest
from domain.ruleset import Refusal
from services.errors import Unavailable
from services.log.bus import Bus
from services.log.open_log import Log
from services.log.repository import LogRepository
from services.players.masking import Masking
from services.players.visitor import SeatChoice, Visitor
from services.sharing.slices import Slices
from services.streaming.connections import KEEP_ALIVE_SECONDS, POLL_SECONDS, Batch, Connections, Frame
from services.streaming.fanout import Detail, Fanout, Presenter
from services.tasks import Signal, forever

log = structlog.get_logger()
_CATCH_UPS_AT_ONCE: Final = 8
_USUAL: Final = Detail()


class Aside(Protocol):
    """What one stream carries besides its log, such as a game's chat."""

    def has_news(self) -> bool: ...
    async def frames(self, id: str) -> list[Frame]:
        """`id` is the stream's place in the log, which these frames leave as it is."""


class LogStreams(Generic[Log]):
    def __init__(
        self,
        logs: LogRepository[Log, Any, Any, Any],
        presenter: Presenter[Log],
        connections: Connections,
        bus: Bus,
        masking: Masking,
        slices: Slices,
        prepare_view: Callable[[Log], Awaitable[None]] | None = None,
    ) -> None:
        """`prepare_view` is awaited before a view is sent, for a kind of log whose views can be slow to make."""
        self._prepare_view = prepare_view
        self._slices = slices
        self._logs = logs
        self._presenter = presenter
        self._connections = connections
        self._bus = bus
        self._masking = masking
        self._fanouts: dict[str, Fanout[Log]] = {}
        self._delayed: dict[Log, Fanout[Log]] = {}
        self._behind: set[str] = set()
        self._heard = Signal()

    async def run(self) -> None:
        await asyncio.gather(
            forever(self._catch_up, POLL_SECONDS, self._heard), forever(self._poll, POLL_SECONDS)
        )

    async def wait_past(self, opened: Log, visitor: Visitor, version: int, seconds: int) -> None:
        """Returns once the log is past that version or over, or the time is up."""
        await self.wait_until(
            opened, visitor, lambda: opened.history.version > version or opened.state.over, seconds
        )

    async def wait_until(
        self, opened: Log, visitor: Visitor, ready: Callable[[], bool], seconds: float
    ) -> None:
        """Follows the log and its metadata until `ready` is true, or the time is up."""
        until = monotonic() + seconds
        with self._follow(opened) as fanout, self._connections.open(visitor, opened.changed) as stream:
            while not (ready() or opened.diverged or stream.ended):
                if until <= monotonic():
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(until - monotonic()):
                        await fanout.change()
            stream.require_token()

    def open(
        self,
        opened: Log,
        visitor: Visitor,
        seat: SeatChoice,
        after: int | str | None,
        source: str,
        detail: Detail = _USUAL,
        aside: Aside | None = None,
    ) -> AsyncGenerator[Batch] | None:
        """The frames after that version, or None if the client has already had the end.

        `after` may be `end`, or None for the newest version. `source` names where it came from, for a refusal.
        """
        self._presenter.audience(opened, visitor, seat)
        newest = opened.history.version
        if after == "end" and opened.state.over:
            return None
        if after == "end" or int(after or 0) > newest:
            problem = f"The {self._logs.kind.name} is at version {newest}, and has not reached {after}."
            raise InvalidRequest(Fault(source, problem))
        self._connections.require_room(visitor)
        return self._frames(opened, visitor, seat, newest if after is None else int(after), detail, aside)

    async def _frames(
        self, opened: Log, visitor: Visitor, seat: SeatChoice, sent: int, detail: Detail, aside: Aside | None
    ) -> AsyncGenerator[Batch]:
        presenter, shown = self._presenter, False
        with (
            self._follow(opened) as fanout,
            presenter.following(opened, visitor),
            self._connections.open(visitor, opened.changed) as stream,
        ):
            quiet_since, members, access = monotonic(), None, None
            while not (stream.ended or opened.diverged):
                if self._prepare_view and detail.views and (sent < opened.history.version or not shown):
                    await self._prepare_view(opened)
                    if stream.ended:
                        return
                # Only a change of members or keys, or hiding the log, can change what the visitor may see.
                guard = opened.metadata.hidden, opened.metadata.keys.watch_key
                if members is not presenter.membership(opened) or access != guard:
                    members, access = presenter.membership(opened), guard
                    try:
                        audience = presenter.audience(opened, visitor, seat)
                    except Refusal:
                        return
                if aside and aside.has_news() and (shown or opened.state.over):
                    try:
                        frames = await aside.frames(str(sent))
                    except Unavailable:
                        return
                    if frames:
                        yield Batch(frames, sent)
                elif sent < opened.history.version or not shown:
                    batch = fanout.batch(sent, audience, detail)
                    sent, shown, ends = batch.version, True, batch.frames and batch.frames[-1].event == "end"
                    yield batch
                    quiet_since = monotonic()
                    if ends:
                        return
                    if sent < opened.history.version:
                        # More backlog follows. Let other tasks run first.
                        await self._slices.turn()
                elif monotonic() - quiet_since >= KEEP_ALIVE_SECONDS:
                    yield Batch([])
                    quiet_since = monotonic()
                else:
                    await fanout.change()

    def _follow(self, opened: Log) -> AbstractContextManager[Fanout[Log]]:
        return self._follow_live(opened) if opened.live is opened else self._follow_delayed(opened)

    @contextmanager
    def _follow_delayed(self, copy: Log) -> Iterator[Fanout[Log]]:
        if copy not in self._delayed:
            self._delayed[copy] = Fanout(
                self._logs.kind.name, copy, self._presenter, self._masking, self._slices
            )
        fanout = self._delayed[copy]
        fanout.followers += 1
        try:
            with self._follow_live(cast(Log, copy.live)), copy.kept_up():
                yield fanout
        finally:
            fanout.followers -= 1
            if not fanout.followers:
                self._delayed.pop(copy).close()

    @contextmanager
    def _follow_live(self, opened: Log) -> Iterator[Fanout[Log]]:
        def hear(version: int | None) -> None:
            if version is None or version > opened.history.version:
                self._mark_behind(opened.id)

        kind, fanout = self._logs.kind.name, self._fanouts.get(opened.id)
        if fanout is None or fanout.log is not opened:
            fanout = Fanout(kind, opened, self._presenter, self._masking, self._slices)
            # A diverged log's stream ends at once, and must not displace the streams of its replacement.
            if not opened.diverged:
                self._fanouts[opened.id] = fanout
                self._bus.listen(f"{kind}:{opened.id}", hear)
        fanout.followers += 1
        try:
            yield fanout
        finally:
            fanout.followers -= 1
            if not fanout.followers:
                fanout.close()
                if self._fanouts.get(opened.id) is fanout:
                    del self._fanouts[opened.id]
                    self._bus.ignore(f"{kind}:{opened.id}")

    def _mark_behind(self, id: str) -> None:
        self._behind.add(id)
        self._heard.fire()

    async def _catch_up(self) -> None:
        behind, self._behind = self._behind, set()
        followed = [self._fanouts[id].log for id in behind if id in self._fanouts]
        for start in range(0, len(followed), _CATCH_UPS_AT_ONCE):
            await asyncio.gather(*map(self._catch_up_one, followed[start : start + _CATCH_UPS_AT_ONCE]))

    async def _catch_up_one(self, opened: Log) -> None:
        """A failure here must not hold up the other logs. The next poll tries this one again."""
        try:
            await self._logs.catch_up(opened)
        except Unavailable:
            pass
        except Exception:
            log.exception("catch_up_failed", log=opened.id)

    async def _poll(self) -> None:
        if ids := list(self._fanouts):
            revisions = await self._logs.store.revisions(ids)
            for id in ids:
                if id in self._fanouts and revisions.get(id) != self._fanouts[id].log.metadata.revision:
                    self._mark_behind(id)

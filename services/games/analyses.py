"""Analysing a finished game: once, a piece at a time in another process, for whoever asks first."""

from datetime import datetime
from typing import Final, Protocol
from uuid import NAMESPACE_URL, uuid5

from domain.evolving import frozen
from domain.ruleset import Refusal
from services.errors import RateLimited, Unavailable
from services.games.access import require_unsealed
from services.games.records import Records
from services.games.repository import GameRepository, OpenGame
from services.limits import Limits
from services.log.outbox import Outbox
from services.players.visitor import Visitor
from services.sharing.encoded import Encoded, as_encoded
from services.sharing.processes import Processes, WorkFailed
from services.times import now
from turnbook import analysis
from turnbook.records import jobs

# Each is about a second's work. In between, the process's other owners get their turns.
_PIECES_AT_A_TIME: Final = 4
_MOST_FAILURES: Final = 3


@frozen
class AnalysisProgress:
    """The analysis is under way. Ask again in a few seconds."""

    progress: int
    """In thousandths."""


@frozen
class StoredAnalysis:
    analyst: str
    """The bot and its version."""
    pieces: int
    done: int
    result: bytes | None
    failures: int


class AnalysisStore(Protocol):
    async def find(self, game: str) -> StoredAnalysis | None: ...

    async def begin(self, game: str, analyst: str, pieces: int, owner: str, most: int) -> bool:
        """Marks the work, unless it has begun. False if the owner has `most` analyses under way."""

    async def restart(self, game: str, analyst: str, pieces: int) -> None: ...

    async def add(self, game: str, analyst: str, piece: int, findings: bytes) -> None:
        """Does nothing unless that is the next piece."""

    async def findings(self, game: str) -> list[bytes]: ...
    async def finish(self, game: str, result: bytes) -> None: ...
    async def count_failure(self, game: str) -> None: ...
    async def forget(self, game: str, analyst: str) -> None: ...


class Analyses:
    def __init__(
        self,
        store: AnalysisStore,
        games: GameRepository,
        records: Records,
        analysts: Processes,
        outbox: Outbox,
        limits: Limits,
    ) -> None:
        self._store = store
        self._games = games
        self._records = records
        self._analysts = analysts
        self._outbox = outbox
        self._limits = limits

    async def of(self, game: OpenGame, visitor: Visitor) -> Encoded | AnalysisProgress:
        """The `Analysis`, if it is ready. Otherwise this sees to it that one is made."""
        require_unsealed(game)
        if stored := await self._store.find(game.id):
            if stored.result is not None:
                return as_encoded(stored.result)
            if stored.failures < _MOST_FAILURES:
                return AnalysisProgress(min(999, 1000 * stored.done // stored.pieces))
            if stored.analyst == _analyst_of(game):
                raise Refusal(
                    "no_analysis", "The analysis of this game failed. The server's log has the cause."
                )
            # A newer bot may succeed.
            await self._store.forget(game.id, stored.analyst)
        pieces, most = len(analysis.pieces_of(game.history)), self._limits.max_analyses
        # The outbox's owners are ids, so an address is turned into one.
        owner = visitor.caller.player.id if visitor.caller else str(uuid5(NAMESPACE_URL, visitor.address))
        if not await self._store.begin(game.id, _analyst_of(game), pieces, owner, most):
            raise RateLimited(
                f"You have {most} analyses under way, which is the limit. Wait for one to end.", 30
            )
        self._outbox.wake()
        return AnalysisProgress(0)

    async def work_on(self, id: str) -> datetime | None:
        """The outbox's handler."""
        stored = await self._store.find(id)
        if stored is None or stored.result is not None or stored.failures >= _MOST_FAILURES:
            return None
        try:
            return await self._study_next_pieces(id, stored)
        except (WorkFailed, Refusal) as error:
            if not isinstance(error, Unavailable):
                await self._store.count_failure(id)
            raise

    async def _study_next_pieces(self, id: str, stored: StoredAnalysis) -> datetime | None:
        game = await self._games.open(id)
        analyst = _analyst_of(game)
        if stored.analyst != analyst:
            # An upgrade came halfway through, and two bots' findings must not be mixed.
            await self._store.restart(id, analyst, len(analysis.pieces_of(game.history)))
            return now()
        record = b"".join((await self._records.encoded(id, game.history.version)).chunks)
        if stored.done == stored.pieces:
            findings = await self._store.findings(id)
            await self._store.finish(id, await self._analysts.call(jobs.assemble_analysis, record, findings))
            return None
        for piece in range(stored.done, min(stored.pieces, stored.done + _PIECES_AT_A_TIME)):
            await self._store.add(
                id, analyst, piece, await self._analysts.call(jobs.study_piece, record, piece)
            )
        return now()


def _analyst_of(game: OpenGame) -> str:
    bot, version = analysis.analyst_of(game.table.ruleset)
    return f"{bot} {version}"

"""Tournaments on the shared log repository."""

from collections.abc import Callable, Collection
from typing import Protocol

from domain.evolving import frozen
from domain.tournament.events import TournamentEntry
from domain.tournament.tournament import Tournament, TournamentStatus
from projections.history import History, TournamentStep
from projections.tournament import TournamentSummary, summary_of
from services.log.open_log import OpenLog
from services.log.outbox import Work
from services.log.repository import LogRepository
from services.log.store import IdempotencyKey, LogMetadata, LogStore
from turnbook.log.kinds import TOURNAMENT

OpenTournament = OpenLog[Tournament, TournamentEntry]


@frozen
class TournamentRow:
    """A tournament's row in the lists of tournaments."""

    summary: TournamentSummary
    members: tuple[str, ...]
    players: tuple[str, ...]


@frozen
class TournamentFilter:
    viewer: str | None = None
    """This player's own unlisted and private tournaments are included."""
    status: TournamentStatus | None = None
    ruleset: str | None = None
    player: str | None = None
    host: str | None = None
    among: list[str] | None = None
    """Only tournaments of these rulesets."""


class TournamentStore(LogStore, Protocol):
    async def page(self, only: TournamentFilter, after: str | None, limit: int) -> list[TournamentSummary]:
        """Newest first, from just past the tournament `after`."""

    async def unfinished_hosted_by(self, player: str, rulesets: Collection[str]) -> int:
        """Counts only those of these rulesets, since nobody can end one whose ruleset is not installed."""

    async def unfinished_of(self, player: str) -> list[str]: ...

    async def games_ended(self, games: Collection[str]) -> dict[str, bool]:
        """For each of the games that exists, whether it has ended."""

    async def any_hidden(self, games: Collection[str]) -> bool: ...


class TournamentRepository(LogRepository[OpenTournament, Tournament, TournamentEntry, TournamentStore]):
    kind = TOURNAMENT

    async def add(
        self,
        opened: OpenTournament,
        decide: Callable[[Tournament], TournamentEntry],
        key: IdempotencyKey | None = None,
    ) -> int:
        """Appends the entry that `decide` makes of the newest state."""
        return await self.append(opened, lambda state: TOURNAMENT.advance(state, decide(state)), key)

    def _empty(self, id: str, metadata: LogMetadata) -> OpenTournament:
        return OpenLog(id, metadata, History())

    def _follow_on(self, log: OpenTournament, last: TournamentStep) -> tuple[TournamentRow, list[Work], str]:
        tournament = last.state
        players = tuple(each.player for each in tournament.entrants if each.player)
        row = TournamentRow(summary_of(last, log.commitment), tuple(sorted(tournament.members)), players)
        work = [Work("tournaments", last.entry.time)] if tournament.under_way else []
        return row, work, tournament.created.host

"""Reading tournaments: one, a list, the narrated log, and the record."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Final, Literal

from domain.evolving import evolve, frozen
from domain.ruleset import Rulesets, WrongMoment
from domain.shapes import Between, RulesetId
from domain.table.entry import Id
from domain.tournament.events import TournamentGameEnded
from domain.tournament.tournament import Tournament, TournamentStatus
from projections.history import require_version
from projections.tournament import (
    TournamentEntryView,
    TournamentSummary,
    TournamentView,
    entry_view,
    public_view,
    you_in,
)
from services.errors import Forbidden, Unauthenticated
from services.games.records import Records, as_in_a_record
from services.log.repository import again_if_diverged
from services.players.masking import Masking
from services.players.store import Caller
from services.players.visitor import SeatChoice, Visitor, open_for
from services.sharing.encoded import Encoded, with_items
from services.sharing.queue import FairQueue
from services.sharing.slices import Slices
from services.tournaments.advancing import Director
from services.tournaments.repository import OpenTournament, TournamentFilter, TournamentRepository
from turnbook.codec import encode
from turnbook.records.formats import FORMAT_VERSION, TOURNAMENT_FORMAT, TournamentRecord, head_of

# Up to this version, which counts entrants and games alike, a view takes a few milliseconds.
_SMALL: Final = 200
_MOST_TRIES: Final = 3


@frozen
class TournamentQuery:
    status: TournamentStatus | None = None
    ruleset: RulesetId | None = None
    player: Id | Literal["me"] | None = None
    """Tournaments that this player has entered."""
    host: Id | Literal["me"] | None = None
    limit: Annotated[int, Between(1, 200)] = 50
    cursor: Id | None = None


@frozen
class TournamentPage:
    items: tuple[TournamentSummary, ...]
    next: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


@frozen
class TournamentEntryPage:
    items: tuple[TournamentEntryView, ...]
    next: int | None
    """Pass it as `after` for the next page. Null on the last."""


@frozen
class TournamentAudience:
    """Readers with equal audiences are shown the same bytes."""

    player: str | None = None
    """Set only for the host or an entrant."""
    invites: bool = False


class TournamentQueries:
    """Reads tournaments. It is also the `Presenter` of their streams."""

    def __init__(
        self,
        logs: TournamentRepository,
        director: Director,
        records: Records,
        rulesets: Rulesets,
        masking: Masking,
        slices: Slices,
    ) -> None:
        self._logs = logs
        self._director = director
        self._records = records
        self._rulesets = rulesets
        self._masking = masking
        self._slices = slices
        self._preparing = FairQueue(slots=1)

    @again_if_diverged
    async def visit(self, id: str, visitor: Visitor) -> OpenTournament:
        """Opens a tournament that the visitor may see, with the result of any game that has just ended."""
        opened = await open_for(visitor, self._logs, id)
        require_visible(opened, visitor)
        await self._director.advance(opened)
        return opened

    async def page(self, caller: Caller | None, query: TournamentQuery) -> TournamentPage:
        me = caller.player.id if caller else None
        if me is None and "me" in (query.player, query.host):
            raise Unauthenticated("To list your own tournaments, send your token.")
        player, host = (me if who == "me" else who for who in (query.player, query.host))
        viewer = me if caller and caller.token.game is None and (player or host) else None
        only = TournamentFilter(viewer, query.status, query.ruleset, player, host, list(self._rulesets))
        found = await self._logs.store.page(only, query.cursor, query.limit + 1)
        return TournamentPage(tuple(found[: query.limit]), found[-2].id if len(found) > query.limit else None)

    async def prepare(self, opened: OpenTournament, at: int | None = None) -> None:
        """Works out a large tournament's view in a thread, and waits for a turn in which to encode it."""
        history = opened.history
        if not _SMALL < (history.version if at is None else at) <= history.version:
            return
        async with self._preparing.slot():
            for _ in range(_MOST_TRIES):
                step = history.step(at or history.version)
                await asyncio.to_thread(public_view, step, opened.commitment)
                await self._slices.turn()
                if at or step is history.last:
                    return

    def shown(self, opened: OpenTournament, visitor: Visitor, at: int | None = None) -> TournamentView:
        """The tournament as the visitor may see it, now or at version `at`."""
        version = opened.history.version if at is None else at
        require_version("tournament", opened.history.version, version)
        return self._view(opened, version, self.audience(opened, visitor, None))

    async def entries(self, opened: OpenTournament, after: int, limit: int) -> Encoded:
        """A `TournamentEntryPage`."""
        last = min(after + limit, opened.history.version)
        shell = encode(TournamentEntryPage((), last if last < opened.history.version else None))
        views = (self.entry(opened, version) for version in range(after + 1, last + 1))
        return await with_items(self._slices.job(), shell, "items", map(self._masking.encode, views))

    async def record(self, opened: OpenTournament, visitor: Visitor) -> AsyncGenerator[bytes]:
        """The record of a tournament that has ended, in pieces. Only one game is in memory at a time."""
        if not opened.state.over:
            detail = (
                "A tournament's record holds the seed of every round, so it is given out only at the end."
            )
            raise WrongMoment("tournament_not_over", detail)
        results = [result for round in opened.state.rounds for result in round.results.values()]
        if visitor.player_at(opened.id) not in opened.state.members and await self._logs.store.any_hidden(
            [each.game for each in results]
        ):
            raise Forbidden("One of this tournament's games is hidden, so only its members get its record.")
        key, stored = await self._logs.stored(opened.id, opened.history.version)
        head = head_of(key, len(stored), stored[-1].hash)
        standings = public_view(opened.history.last, opened.commitment).standings
        shell = encode(
            TournamentRecord(TOURNAMENT_FORMAT, FORMAT_VERSION, opened.id, *head, standings, (), ())
        )
        own = await with_items(self._slices.job(), shell, "entries", map(as_in_a_record, stored))
        return self._with_games(b"".join(own.chunks), results)

    async def _with_games(
        self, shell: bytes, results: Sequence[TournamentGameEnded]
    ) -> AsyncGenerator[bytes]:
        yield shell.removesuffix(b"]}")
        for number, result in enumerate(results):
            game = await self._records.of(result.game, result.version)
            yield (b",\n" if number else b"\n") + b"".join(game.chunks)
        yield b"]}\n"

    def audience(self, log: OpenTournament, visitor: Visitor, seat: SeatChoice) -> TournamentAudience:
        require_visible(log, visitor)
        player = visitor.player_at(log.id)
        if visitor.caller is None or player not in log.state.members:
            return TournamentAudience()
        return TournamentAudience(player, player == log.state.created.host and visitor.caller.token.may_play)

    def membership(self, log: OpenTournament) -> object:
        return log.state.entrants

    def revised(self, log: OpenTournament) -> None:
        """A tournament has no undo and no secret that is revealed later, so its entries never read differently."""

    def entry(
        self, log: OpenTournament, version: int, audience: object = None, states: bool = False
    ) -> TournamentEntryView:
        return self._masking.erase(
            log.history, entry_view(log.history.step(version), self._masking.of(log.history))
        )

    def now(self, log: OpenTournament, audience: TournamentAudience) -> TournamentView:
        return self._view(log, log.history.version, audience)

    def following(self, log: OpenTournament, visitor: Visitor) -> AbstractContextManager[None]:
        return nullcontext()

    def _view(self, opened: OpenTournament, version: int, audience: TournamentAudience) -> TournamentView:
        step, keys = opened.history.step(version), opened.metadata.keys
        view = evolve(
            public_view(step, opened.commitment),
            you=you_in(step.state, audience.player),
            invite=keys.invite if audience.invites else None,
            watch_key=keys.watch_key if _may_share(opened.state, audience.player) else None,
        )
        return self._masking.erase(opened.history, view)


def _may_share(tournament: Tournament, member: str | None) -> bool:
    """Not one whom the host has taken out, who could otherwise pass on each new watch key."""
    entrant = tournament.entrant_of(member)
    taken_out = entrant is not None and tournament.left.get(entrant.entrant) == "forfeited"
    return member == tournament.created.host or (member is not None and not taken_out)


def require_visible(opened: OpenTournament, visitor: Visitor) -> None:
    private = opened.state.created.settings.visibility == "private"
    if not visitor.may_see(opened.id, opened.metadata, private, opened.state.members):
        raise TournamentRepository.not_found()

"""Running a tournament: pairing each round, creating its games, counting them, and ending it.

A tournament and its games are separate logs, so no transaction covers both. Each step depends only on what is stored,
and does nothing if it has been taken. So any process can take it, after any crash. The outbox runs the steps, and so
does every read of the tournament, so that no reader sees a stale one.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from domain.evolving import evolve
from domain.ruleset import WrongMoment
from domain.table import log as game_log
from domain.table import seating
from domain.table.entry import Action
from domain.table.founding import Create
from domain.table.table import Table
from domain.tournament import log
from domain.tournament.events import AdvanceTournament, Pairing, TournamentEntry
from domain.tournament.rounds import game_at
from domain.tournament.tournament import Round, Tournament
from services.games.repository import GameRepository
from services.log.repository import again_if_diverged
from services.log.store import new_metadata
from services.times import now
from services.tournaments.repository import OpenTournament, TournamentRepository


class Director:
    def __init__(self, tournaments: TournamentRepository, games: GameRepository) -> None:
        self._tournaments = tournaments
        self._games = games
        self._busy: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._sharing_key: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @again_if_diverged
    async def after_entry(self, tournament: str) -> None:
        """The outbox's handler for a tournament that is under way."""
        await self.advance(await self._tournaments.open(tournament))

    async def after_game(self, game: str) -> None:
        """The outbox's handler for a tournament's game that has ended."""
        if place := (await self._games.open(game)).table.setup.tournament:
            await self.after_entry(place.id)

    async def advance(self, opened: OpenTournament) -> None:
        """Takes every step that is due."""
        # The steps are safe to race. This only saves a process from doing them several times over.
        async with self._busy.setdefault(opened.id, asyncio.Lock()):
            while opened.state.under_way and await self._step(opened):
                pass

    async def share_watch_key(self, opened: OpenTournament) -> None:
        """Gives all its games the tournament's watch key, after that has changed."""
        # The lock keeps one host from filling the pool with thousands of writes at a time.
        async with self._sharing_key.setdefault(opened.id, asyncio.Lock()):
            shared = None
            # Again if another process has changed the key meanwhile, since our writes may have overtaken its own.
            while shared != opened.metadata.keys.watch_key:
                shared = opened.metadata.keys.watch_key
                # So that no process that has the old key is still to create one of the games.
                await self.advance(opened)
                for round in reversed(opened.state.rounds):
                    for table in round.tables:
                        await self._games.store.set_watch_key(table.game, shared)
                await self._tournaments.catch_up(opened)

    async def _step(self, opened: OpenTournament) -> bool:
        """False if the tournament has to wait for a game."""
        tournament, round = opened.state, opened.state.running
        if round and round.uncounted:
            ended = await self._tournaments.store.games_ended([table.game for table in round.uncounted])
            for table in (table for table in round.uncounted if table.game not in ended):
                await self._create(opened, tournament, round, table)
            if round.stage == "started":
                return await self._count(opened, tournament, round, {game for game in ended if ended[game]})
        # Pairing a large field can take a second, which the event loop cannot spare.
        entry = await asyncio.to_thread(log.decide, tournament, AdvanceTournament(), now())
        await self._add(opened, partial(_if_next, entry))
        return True

    async def _count(
        self, opened: OpenTournament, tournament: Tournament, round: Round, ended: set[str]
    ) -> bool:
        for table in (table for table in round.uncounted if table.game not in ended):
            if await self._enforce(tournament, table):
                ended.add(table.game)
        duplicate = tournament.created.deals == "duplicate"
        # One table's result says something about the deal, so none is shown while another is being played.
        if duplicate and len(ended) < len(round.uncounted):
            return False
        for table in (table for table in round.uncounted if table.game in ended):
            game = await self._games.open(table.game)
            # First, since a game that has been counted is not looked at again.
            await self._games.unseal(game)
            last = game.history.last
            await self._add(opened, partial(log.count_game, time=now(), table=last.state, digest=last.hash))
        return bool(ended)

    async def _enforce(self, tournament: Tournament, table: Pairing) -> bool:
        """Stops a game whose tournament is called off, or resigns its forfeited seats. True if it is then over."""
        seats = [seat for seat, each in enumerate(table.entrants) if tournament.left.get(each) == "forfeited"]
        if not (seats or tournament.called_off):
            return False
        game = await self._games.open(table.game)
        with suppress(_AlreadyDone):
            while True:
                await self._games.play(game, partial(_ruling, tournament.called_off, seats))
        return game.table.over

    async def _create(
        self, opened: OpenTournament, tournament: Tournament, round: Round, table: Pairing
    ) -> None:
        created, ruleset = tournament.created, tournament.ruleset
        first = game_log.create(
            ruleset, Action(now(), None, "player", Create()), game_at(tournament, round, table)
        )
        metadata = new_metadata(created.pace_ms, opened.metadata.keys.watch_key)
        metadata = evolve(metadata, hidden=opened.metadata.hidden, sealed=created.deals == "duplicate")
        await self._games.create(table.game, metadata, ruleset, first)

    async def _add(self, opened: OpenTournament, decide: Callable[[Tournament], TournamentEntry]) -> None:
        # If the step is refused, another process has taken it, or an entry has come in between.
        with suppress(WrongMoment):
            await self._tournaments.add(opened, decide)


class _AlreadyDone(WrongMoment):
    def __init__(self) -> None:
        super().__init__("already_done", "The log has moved on.")


def _if_next(entry: TournamentEntry, tournament: Tournament) -> TournamentEntry:
    if entry.version != tournament.version + 1:
        raise _AlreadyDone
    return entry


def _ruling(called_off: bool, forfeited: list[int], table: Table) -> Action:
    if table.over:
        raise _AlreadyDone
    if called_off:
        return Action(now(), None, "system", seating.Abandon())
    # A seat that was lost to the clock resigns too, so that it cannot be taken back.
    for seat in (seat for seat in forfeited if table.seats[seat].human or seat in table.away):
        return Action(now(), seat, "player", seating.Resign())
    raise _AlreadyDone

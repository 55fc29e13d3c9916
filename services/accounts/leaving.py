"""Deleting a player. Their data goes at once, and the outbox then takes them out of their unfinished games."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from services.accounts.store import AccountStore
from services.errors import NotFound, Unreadable
from services.games.departures import take_out
from services.games.repository import GameRepository
from services.players.masking import Masking
from services.players.store import Caller
from services.players.visitor import require_owner


class Leaving:
    def __init__(
        self,
        store: AccountStore,
        games: GameRepository,
        masking: Masking,
        further_steps: Sequence[Callable[[str], Awaitable[None]]] = (),
    ) -> None:
        """Each of `further_steps` takes a deleted player's id, and removes them from something else."""
        self._store = store
        self._games = games
        self._masking = masking
        self._further_steps = further_steps

    async def delete(self, caller: Caller) -> None:
        require_owner(caller)
        await self._store.delete(caller.player.id)
        # Other processes find out at their next refresh.
        self._masking.deleted.add(caller.player.id)

    async def depart(self, player: str) -> None:
        """The outbox's handler."""
        for step in self._further_steps:
            await step(player)
        unreadable = None
        for id in await self._games.store.unfinished_of(player):
            try:
                await self._leave(id, player)
            except Unreadable as error:
                unreadable = error
        # The outbox tries again, so the seat is given up once that game can be opened.
        if unreadable:
            raise unreadable

    async def _leave(self, id: str, player: str) -> None:
        with suppress(NotFound):
            await take_out(self._games, await self._games.open(id), player)

"""Blocking a player: you no longer see their chat, and they cannot keep a seat for you or join your tables."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from domain.evolving import frozen
from domain.ruleset import Refusal
from services.errors import NotFound
from services.limits import Limits
from services.players.store import Caller, Player, PlayerStore
from services.players.visitor import require_play, require_unlimited
from turnbook.errors import TooLarge


@frozen
class BlockList:
    items: tuple[Player, ...]


class BlockStore(Protocol):
    async def add(self, player: str, blocked: str, most: int) -> bool:
        """False if the player has blocked `most` others already."""

    async def remove(self, player: str, blocked: str) -> None: ...
    async def of(self, player: str) -> list[Player]: ...


class Blocks:
    def __init__(
        self,
        store: BlockStore,
        players: PlayerStore,
        limits: Limits,
        declining: Sequence[Callable[[Caller, str], Awaitable[None]]],
    ) -> None:
        """Each of `declining` turns down the seats that a host keeps for the caller, in one kind of log."""
        self._declining = declining
        self._store = store
        self._players = players
        self._limits = limits

    async def block(self, caller: Caller, other: str) -> None:
        me = _blocker(caller)
        if other == me:
            raise Refusal("cannot_block_self", "You cannot block yourself.")
        if await self._players.find(other) is None:
            raise NotFound("There is no such player.")
        if not await self._store.add(me, other, self._limits.max_blocks):
            raise TooLarge(f"You have blocked {self._limits.max_blocks} players, which is the limit.")
        # After the block, so that no new invitation can follow. A repeated request finishes an interrupted one.
        for decline in self._declining:
            await decline(caller, other)

    async def unblock(self, caller: Caller, other: str) -> None:
        await self._store.remove(_blocker(caller), other)

    async def of(self, caller: Caller) -> BlockList:
        return BlockList(tuple(await self._store.of(_blocker(caller))))


def _blocker(caller: Caller) -> str:
    require_play(caller)
    require_unlimited(caller)
    return caller.player.id

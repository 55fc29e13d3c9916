"""A daily allowance for what one player's new games may store."""

from datetime import date, timedelta
from math import ceil
from typing import Final, Protocol

from services.errors import RateLimited
from services.limits import Limits
from services.times import now

# What a game is charged at its creation, for the moves to come. A grid game of usual length stores about this.
GAME_BYTES: Final = 200_000


class StorageStore(Protocol):
    async def charge(self, player: str, day: date, size: int, most: int) -> bool:
        """Adds to the bytes that the player has used that day. False, adding nothing, if that would pass `most`."""


class Storage:
    def __init__(self, store: StorageStore, limits: Limits) -> None:
        self._store = store
        self._megabytes = limits.daily_storage_mb

    async def charge(self, player: str, copied_bytes: int = 0) -> None:
        """Charges for one new game or campaign, and for any entries that it copies."""
        time = now()
        if not await self._store.charge(
            player, time.date(), GAME_BYTES + copied_bytes, self._megabytes * 10**6
        ):
            midnight = time.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
            detail = f"Your new games have used today's {self._megabytes} MB. The allowance starts again at 00:00 UTC."
            raise RateLimited(detail, ceil((midnight - time).total_seconds()))

"""The routes of chances, analysis and the TV. Each method is named after its operationId."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Literal

from turnbook_client._async.transport import AsyncTransport
from turnbook_client._wire import path_to, without_none
from turnbook_client.types import Analysis, Chances, GameRef, TvFrame

_POLL_SECONDS = 1


class AsyncWatchingRoutes(AsyncTransport):
    async def get_chances(self, game: GameRef, *, at: int | None = None, watch: str | None = None) -> Chances:
        """Each seat's chance of winning, in thousandths, now or `at` a version."""
        return await self._get(path_to("games", game, "/chances"), at=at, watch=watch)

    async def get_analysis(self, game: GameRef, *, watch: str | None = None) -> Analysis:
        """A finished game's chances and costliest moves. If the server has yet to make it, this waits until it has."""
        while True:
            answer = await self._get(path_to("games", game, "/analysis"), watch=watch)
            if "points" in answer:
                return answer
            await asyncio.sleep(_POLL_SECONDS)

    def stream_tv(
        self, *, ruleset: str | None = None, frames: Literal["all", "entries"] | None = None
    ) -> AsyncGenerator[TvFrame, None]:
        """Follows the most interesting public game, and then the next, without end. `featured` announces each."""
        return self._stream("/v1/tv/stream", without_none(ruleset=ruleset, frames=frames))

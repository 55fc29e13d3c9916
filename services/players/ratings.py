"""Players' ratings and the leaderboards."""

import asyncio
import re
from collections.abc import Sequence
from typing import Annotated, Final, Protocol

from domain.data.faults import Fault, InvalidRequest
from domain.evolving import frozen
from domain.ruleset import Rulesets
from domain.shapes import Between, PlayerText
from projections.ratings import BOT, Skill
from services.errors import Unavailable

# The last row's rating and subject, which stay a valid place however the others move. Earlier releases gave an offset.
_CURSOR: Final = re.compile(r"(?P<rating>-?[0-9]{1,9})_(?P<subject>[^\0]{1,100})|(?P<offset>[0-9]{1,9})")


@frozen
class Rating:
    ruleset: str
    rank: int
    """Equal ratings share a rank."""
    player: str | None
    bot: str | None
    name: PlayerText
    rating: int
    """1000 + 40 * (mu - 3 * sigma), so a newcomer has 1000."""
    mu: float
    sigma: float
    games: int
    wins: int
    provisional: bool
    """True while `sigma` is more than half a newcomer's. Until then, compare players by `mu`."""


@frozen
class Leaderboard:
    items: tuple[Rating, ...]
    next: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


@frozen
class Rated:
    ruleset: str
    subject: str
    name: str | None
    rank: int
    skill: Skill


@frozen
class Uncounted:
    """A finished rated game whose work is still in the outbox."""

    game: str
    ruleset: str
    players: Sequence[str]


class RatingStore(Protocol):
    async def uncounted(self) -> list[Uncounted]:
        """In the order in which they finished."""

    async def count(self, game: str) -> None:
        """Counts a game, and removes its work from the outbox in the same transaction. Idempotent."""

    async def rebuild(self) -> None: ...
    async def of(self, subject: str) -> list[Rated]: ...
    async def page(
        self, ruleset: str, offset: int, limit: int, after: tuple[int, str] | None = None
    ) -> list[Rated]:
        """Best first, from just past the rating and subject in `after`."""


@frozen
class LeaderboardQuery:
    limit: Annotated[int, Between(1, 200)] = 50
    cursor: str | None = None
    """The `next` of an earlier page."""


class Ratings:
    """A read first counts any game that is still waiting, so it never shows a stale rating."""

    def __init__(self, store: RatingStore, rulesets: Rulesets, wait_seconds: float) -> None:
        self._store = store
        self._rulesets = rulesets
        self._wait_seconds = wait_seconds
        # Readers queue here rather than in Postgres, where each would hold a connection from the pool.
        self._counting = asyncio.Lock()

    async def count(self, game: str) -> None:
        """The outbox's handler."""
        async with self._counting:
            await self._store.count(game)

    async def of(self, player: str) -> tuple[Rating, ...]:
        failed = await self._catch_up(None)
        rows = await self._store.of(player)
        if any(player in each.players or any(row.ruleset == each.ruleset for row in rows) for each in failed):
            raise _not_counted_yet()
        return tuple(self._shown(row) for row in rows if row.ruleset in self._rulesets)

    async def leaderboard(self, ruleset: str, query: LeaderboardQuery) -> Leaderboard:
        if not (cursor := _CURSOR.fullmatch(query.cursor or "0")):
            raise InvalidRequest(Fault("cursor", "Expected the `next` of an earlier page."))
        if await self._catch_up(ruleset):
            raise _not_counted_yet()
        after, limit = (int(cursor["rating"]), cursor["subject"]) if cursor["subject"] else None, query.limit
        rows = await self._store.page(ruleset, int(cursor["offset"] or 0), limit + 1, after)
        following = f"{rows[limit - 1].skill.rating}_{rows[limit - 1].subject}" if len(rows) > limit else None
        return Leaderboard(tuple(map(self._shown, rows[:limit])), following)

    async def _catch_up(self, ruleset: str | None) -> list[Uncounted]:
        """Counts the waiting games of one ruleset, or of all. Gives those that could not be counted."""
        if not await self._uncounted(ruleset):
            return []
        try:
            async with asyncio.timeout(self._wait_seconds):
                await self._counting.acquire()
        except TimeoutError:
            raise _not_counted_yet() from None
        try:
            return [each for each in await self._uncounted(ruleset) if not await self._counted(each.game)]
        finally:
            self._counting.release()

    async def _uncounted(self, ruleset: str | None) -> list[Uncounted]:
        return [each for each in await self._store.uncounted() if ruleset in (None, each.ruleset)]

    async def _counted(self, game: str) -> bool:
        try:
            await self._store.count(game)
        except Unavailable:
            raise
        except Exception:
            # The outbox tries the same game, and logs and reports the failure.
            return False
        return True

    def _shown(self, row: Rated) -> Rating:
        bot = row.subject.removeprefix(BOT) if row.subject.startswith(BOT) else None
        bots, skill = self._rulesets[row.ruleset].bots, row.skill
        name = bots[bot].name if bot and bot in bots else row.name or bot or ""
        return Rating(
            *(row.ruleset, row.rank, None if bot else row.subject, bot, name),
            *(skill.rating, skill.mu, skill.sigma, skill.games, skill.wins),
            skill.provisional,
        )


def _not_counted_yet() -> Unavailable:
    return Unavailable("A finished game has yet to be counted in these ratings. Try again shortly.")

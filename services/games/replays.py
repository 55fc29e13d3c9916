"""The reads that go through a whole game: its narrated log and its stats. Those of an ended game are kept."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Final

from domain.data.faults import Fault, InvalidRequest
from projections import stats
from projections.audience import Audience
from services.games.queries import EntryPage, GameQueries
from services.games.repository import OpenGame
from services.players.masking import Masking
from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import Encoded, as_encoded, with_items
from services.sharing.slices import Slices
from turnbook.codec import encode

# A page of up to this many entries is no heavy answer.
_FEW_ENTRIES: Final = 20


class Replays:
    def __init__(self, queries: GameQueries, masking: Masking, slices: Slices, answers: HeavyAnswers) -> None:
        self._queries = queries
        self._masking = masking
        self._slices = slices
        self._answers = answers

    async def entries(
        self, game: OpenGame, audience: Audience, after: int, limit: int, states: bool
    ) -> Encoded:
        """An `EntryPage`."""
        last = min(after + limit, game.history.version)
        shell = encode(EntryPage((), last if last < game.history.version else None))

        def build() -> Awaitable[Encoded]:
            views = (
                self._queries.entry(game, version, audience, states) for version in range(after + 1, last + 1)
            )
            return with_items(self._slices.job(), shell, "items", map(self._masking.encode, views))

        if last - after <= _FEW_ENTRIES:
            return await build()
        return await self._heavy(game, ("entries", audience, after, last, states), build)

    async def stats(self, game: OpenGame, table: str | None, as_csv: bool) -> tuple[str, Encoded]:
        """The name of the chosen table, and either that table as CSV or all the tables as JSON."""
        names = stats.table_names(game.table.ruleset)
        name = table or names[0]
        if name not in names:
            raise InvalidRequest(Fault("table", f"This game's tables are {', '.join(names)}."))

        async def build() -> Encoded:
            now_shown, mask = game.table, self._masking.of(game.history)
            steps = await self._slices.job().collect(stats.steps_of(game.history))
            await self._slices.turn()
            figures = stats.stats_of(game.history, steps)
            await self._slices.turn()
            if not as_csv:
                return as_encoded(encode(mask.apply(figures)))
            seats = [mask.text(label) for label in game.history.labels(now_shown)]
            return as_encoded(stats.as_csv(figures, name, seats).encode())

        return name, await self._heavy(game, ("stats", name if as_csv else None), build)

    async def _heavy(
        self, game: OpenGame, what: Hashable, build: Callable[[], Awaitable[Encoded]]
    ) -> Encoded:
        if not game.table.over:
            return await self._answers.build(build)
        return await self._answers.kept((game.history.last.hash, self._masking.of(game.history), what), build)

"""Exporting a table of many finished games, one game at a time."""

from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing
from functools import partial
from typing import Literal

import structlog

from domain.evolving import evolve, frozen
from domain.ruleset import Refusal, Rulesets
from projections import exports, stats
from projections.csv_text import csv_lines
from projections.exports import Columns, Row
from projections.lobby import LobbyRow
from services.errors import NotFound, Unreadable
from services.games.repository import GameRepository
from services.lobby.lobby import ExportFilters, Lobby, finished_filter
from services.lobby.store import LobbyFilter
from services.players.masking import Masking
from services.players.store import Caller
from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import Encoded, as_encoded
from services.sharing.slices import Slices
from turnbook.codec import dump, encode
from turnbook.registry import is_plug_in

log = structlog.get_logger()
ExportFormat = Literal["csv", "ndjson"]


@frozen
class TableQuery(ExportFilters):
    format: ExportFormat | None = None
    """By default NDJSON, unless Accept begins with text/csv."""


class Exports:
    def __init__(
        self,
        lobby: Lobby,
        games: GameRepository,
        rulesets: Rulesets,
        masking: Masking,
        slices: Slices,
        answers: HeavyAnswers,
    ) -> None:
        self._lobby = lobby
        self._games = games
        self._rulesets = rulesets
        self._masking = masking
        self._slices = slices
        self._answers = answers

    async def table(self, name: str, query: TableQuery, caller: Caller | None) -> AsyncGenerator[bytes]:
        """The table in pieces, newest game first. Any refusal comes before the first piece."""
        wanted = [each for each in self._rulesets.values() if query.ruleset in (None, each.id)]
        if name not in (names := exports.table_names(wanted)):
            raise NotFound(f"There is no such table. There is {', '.join(names)}.")
        among = [each.id for each in wanted if exports.has_table(each, name)]
        only = finished_filter(caller, query)
        columns = exports.columns_of(name, wanted)
        return self._pieces(name, columns, only and evolve(only, among=among), query.format == "csv")

    async def _pieces(
        self, name: str, columns: Columns, only: LobbyFilter | None, as_csv: bool
    ) -> AsyncGenerator[bytes]:
        if as_csv:
            yield next(csv_lines(list(columns), ())).encode()
        if only is None:
            return
        async with aclosing(self._lobby.every(only)) as rows:
            async for row in rows:
                game = row.summary
                try:
                    piece = await self._answers.build(partial(self._piece, name, columns, row, as_csv))
                except Exception as error:
                    # A plug-in's fault must not cut off the rows of every older game.
                    passing = isinstance(error, Refusal) and not isinstance(error, Unreadable)
                    if passing or not is_plug_in(self._rulesets[game.ruleset]):
                        raise
                    log.exception("plug_in_failed", ruleset=game.ruleset, game=game.id)
                else:
                    yield b"".join(piece.chunks)

    async def _piece(self, name: str, columns: Columns, listed: LobbyRow, as_csv: bool) -> Encoded:
        names = list(columns)
        rows = (exports.in_order(row, names) for row in await self._rows(name, listed))
        lines = map(str.encode, exports.as_csv(columns, map(dump, rows))) if as_csv else _as_ndjson(rows)
        await self._slices.turn()
        return as_encoded(b"".join(await self._slices.job().collect(lines)))

    async def _rows(self, name: str, listed: LobbyRow) -> Iterable[Row]:
        game = listed.summary
        if name == "results":
            return exports.result_rows(
                self._masking.mask.apply(self._masking.erase_among(listed.people, game))
            )
        # Folded apart from the cache, from which an export would push out the games that are being played.
        history = (await self._games.folded((await self._games.stored(game.id, game.version))[1])).history
        mask = self._masking.of(history)
        if name == "moves":
            return map(mask.apply, exports.move_rows(game, history))
        steps = await self._slices.job().collect(stats.steps_of(history))
        await self._slices.turn()
        return exports.stats_rows(game, mask.apply(stats.stats_of(history, steps)), name)


def _as_ndjson(rows: Iterable[Row]) -> Iterator[bytes]:
    return (encode(row) + b"\n" for row in rows)

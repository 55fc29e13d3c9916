"""The folder of `turnbook arena --records`: a record for each game, and a table of results."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

import click

from api.cli._files import written_whole
from projections.csv_text import csv_lines
from services.arena.match import Result
from services.arena.plan import Match, Plan

_TABLE: Final = "results.csv"
_OURS: Final = re.compile(r"results\.csv|game-\d+[ab]?\.json")
_COLUMNS: Final = ("file", "seed", "options", "seat", "bot", "place", "won", "score", "failures")


class RecordFolder:
    def __init__(self, path: Path, plan: Plan, overwrite: bool) -> None:
        self._path, self._plan = path, plan
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._earlier = [file for file in path.iterdir() if _OURS.fullmatch(file.name)]
        except OSError as error:
            raise click.BadParameter(
                f"Cannot use {path}: {error.strerror}.", param_hint="--records"
            ) from None
        if self._earlier and not overwrite:
            detail = f"{path} holds an earlier run. Choose another folder, or give --overwrite."
            raise click.BadParameter(detail, param_hint="--records")

    def keep(self, result: Result) -> None:
        assert result.record is not None
        # Not before the first game, so that a run that cannot start deletes nothing.
        while self._earlier:
            self._earlier.pop().unlink(missing_ok=True)
        with written_whole(self._path / self._name(result.match)) as file:
            file.write(result.record)

    def write_table(self, results: Sequence[Result]) -> None:
        if results:
            with written_whole(self._path / _TABLE) as file:
                file.writelines(line.encode() for line in csv_lines(_COLUMNS, self._rows(results)))

    def _rows(self, results: Sequence[Result]) -> Iterator[tuple[object, ...]]:
        for result in sorted(results, key=lambda result: result.match.number):
            match = result.match
            game = self._name(match), match.seed, json.dumps(match.setup.chosen)
            placings = {each.seat: each for each in result.outcome.ranking} if result.outcome else {}
            for seat, bot in enumerate(match.bots):
                placing, failures = placings.get(seat), sum(each.seat == seat for each in result.failures)
                ending = (placing.place, placing.won, placing.score) if placing else (None, None, None)
                yield *game, seat, bot, *ending, failures

    def _name(self, match: Match) -> str:
        if self._plan.comparing:
            return f"game-{match.number // 2:04}{'ab'[match.number % 2]}.json"
        return f"game-{match.number:04}.json"

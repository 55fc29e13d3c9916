"""Each seat's chance of winning, withheld where it would be advice."""

from typing import Final

from domain.evolving import frozen
from domain.ruleset import Refusal, WrongMoment
from domain.table.table import Table
from projections.history import require_version
from projections.standings import chances_of
from services.errors import Forbidden
from services.games.access import require_unsealed
from services.games.delay import delayed
from services.games.repository import OpenGame

# Chances that are this old are no use as advice.
_LEAST_DELAY_SECONDS: Final = 120


@frozen
class Chances:
    version: int
    chances: tuple[int, ...]
    """For each seat, in thousandths. They come from what a spectator knows."""


def chances_in(game: OpenGame, at: int | None = None) -> Chances:
    """At that version, or at the newest that may be shown. `game` is the copy that the visitor was handed."""
    table = game.table
    require_unsealed(game)
    if not _gives_advice(table):
        if table.settings.watch_delay_seconds < _LEAST_DELAY_SECONDS:
            raise Forbidden(
                "This game is played without advice, so its chances are shown only once it is over. "
                f"With a `watch_delay_seconds` of {_LEAST_DELAY_SECONDS} or more they would be shown with that delay."
            )
        game = delayed(game)
    version = game.history.version if at is None else at
    require_version("game", game.history.version, version)
    # A crowd asks for the same version.
    if game.chances is None or game.chances[0] != version:
        game.chances = version, _worked_out(game, game.history.at(version))
    return Chances(*game.chances)


def _gives_advice(table: Table) -> bool:
    return table.over or (table.settings.advice and not table.settings.rated)


def _worked_out(game: OpenGame, table: Table) -> tuple[int, ...]:
    if not table.dealt:
        raise WrongMoment("game_not_started", "A game has chances once it has started.")
    if (chances := chances_of(table, game.history.content(table))) is None:
        raise Refusal("no_chances", f"{table.ruleset.name} gives no win chances.")
    return chances

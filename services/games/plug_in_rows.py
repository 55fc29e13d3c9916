"""The lobby row of a plug-in's game. It is checked first, since lists, ratings and exports read every game's row."""

from collections.abc import Iterable

import structlog

from projections.history import GameStep, Named
from projections.lobby import LobbyRow, lobby_row
from services.errors import Unreadable
from turnbook.soundness import faults_at

log = structlog.get_logger()


def checked_row(step: GameStep, commitment: str, sealed: bool, earlier: Iterable[Named]) -> LobbyRow:
    """Like `lobby_row`. Raises `Unreadable` if the ruleset raises, or gives a value that does not fit."""
    table = step.state
    try:
        if (fault := next(faults_at(table), None)) is None:
            return lobby_row(step, commitment, sealed, earlier)
    except Exception as error:
        # The error's own message could quote a secret of the game, so it goes only to the server's log.
        log.exception("plug_in_failed", ruleset=table.ruleset.id, game=table.setup.game)
        fault = f"They raise {type(error).__name__}."
    raise Unreadable(f"The rules of {table.ruleset.name} have a fault. {fault}")

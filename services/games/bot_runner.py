"""Asking a bot for its move. If the bot fails, the answer is a plain legal move."""

from typing import Any, Final, Protocol

import structlog

from domain.chance import Chance
from domain.ruleset import Advice, Bot, Refusal, Situation
from domain.table.bots import situation
from domain.table.table import Table
from services.errors import Unavailable
from services.games.repository import OpenGame

log = structlog.get_logger()
_MOST_ADVICE_WAITING: Final = 64


class BotFailed(Exception):
    """The bot raised, ran over its time or took its process down."""


class BotProcesses(Protocol):
    async def think(self, bot: Bot, situation: Situation[Any, Any]) -> Advice: ...


class BotRunner:
    def __init__(self, processes: BotProcesses) -> None:
        self._processes = processes
        self._waiting = 0

    async def decide(
        self, game: OpenGame, table: Table, seat: int, bot: str, *, advice: bool = False
    ) -> Advice:
        """The bot's move for the seat. `advice` marks a hint for a player, which is refused if too many bots wait."""
        if advice and self._waiting >= _MOST_ADVICE_WAITING:
            raise Unavailable("The bots are busy. Ask again shortly.")
        ruleset = table.ruleset
        seen = situation(table, seat, game.history.content(table), advice=advice)
        self._waiting += 1
        try:
            answer = await self._processes.think(ruleset.bots[bot], seen)
            # A dry run, to check that the command is legal. That never depends on chance, so any seed will do.
            ruleset.decide(table.state, seat, answer.command, Chance(b""))
        except (BotFailed, Refusal) as failure:
            # A refusal's sentence may quote a secret bid, so only its code is logged.
            cause = failure.code if isinstance(failure, Refusal) else str(failure)
            log.warning("bot_failed", game=game.id, version=table.version, seat=seat, bot=bot, cause=cause)
            return Advice(
                ruleset.plain_move(seen.offers), "The bot could not decide, so this is a plain legal move."
            )
        finally:
            self._waiting -= 1
        return answer

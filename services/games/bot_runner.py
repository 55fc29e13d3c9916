"""Asking a bot for its move. If the bot fails, the answer is a plain legal move."""

from typing import Final

import structlog

from domain.chance import Chance
from domain.ruleset import Advice, Refusal
from domain.table.bots import situation
from domain.table.table import Table
from services.errors import Unavailable
from services.games.repository import OpenGame, only_bots
from services.sharing.processes import Processes, WorkFailed

log = structlog.get_logger()
_MOST_ADVICE_WAITING: Final = 64


class BotRunner:
    def __init__(self, processes: Processes) -> None:
        self._processes = processes

    async def decide(
        self, game: OpenGame, table: Table, seat: int, bot: str, *, advice: bool = False
    ) -> Advice:
        """The bot's move for the seat. `advice` marks a hint, which is refused if its owner has too many waiting."""
        if advice and self._processes.queue.pending() >= _MOST_ADVICE_WAITING:
            raise Unavailable(
                f"You have {_MOST_ADVICE_WAITING} hints waiting. Ask again when they are answered."
            )
        ruleset = table.ruleset
        seen = situation(table, seat, self._processes.shared(game.history.content(table)), advice=advice)
        try:
            answer = await self._processes.call(ruleset.bots[bot].think, seen, background=only_bots(table))
            if not isinstance(answer, Advice):
                raise WorkFailed("it gave no Advice")
            # A dry run, to check that the command is legal. That never depends on chance, so any seed will do.
            ruleset.decide(table.state, seat, answer.command, Chance(b""))
        except (WorkFailed, Refusal) as failure:
            # A refusal's sentence may quote a secret bid, so only its code is logged.
            cause = failure.code if isinstance(failure, Refusal) else str(failure)
            log.warning("bot_failed", game=game.id, version=table.version, seat=seat, bot=bot, cause=cause)
            return Advice(
                ruleset.plain_move(seen.offers), "The bot could not decide, so this is a plain legal move."
            )
        return answer

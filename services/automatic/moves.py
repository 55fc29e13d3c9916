"""The outbox's handlers for a game's automatic moves. Each makes at most one move.

An automatic move names the decision that it answers (its prompt), so a duplicate or late move is refused.
"""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import Any

from domain.capabilities import WithStandingOrders
from domain.evolving import evolve
from domain.ruleset import Refusal, WrongMoment
from domain.table.entry import STANDING_ORDER, Action
from domain.table.log import timeout_command
from domain.table.table import Table, require_prompt
from projections.lobby import waits_of
from services.automatic.uptime import Uptime
from services.errors import Unavailable
from services.games import orders
from services.games.bot_runner import BotRunner
from services.games.repository import GameRepository, OpenGame
from services.log.repository import Diverged
from services.times import now
from turnbook.codec import load


class AutomaticMoves:
    def __init__(self, games: GameRepository, uptime: Uptime, bots: BotRunner, stand_ins: BotRunner) -> None:
        """`stand_ins` has processes of its own, so that no clock waits for other games' bots."""
        self._games = games
        self._uptime = uptime
        self._bots = bots
        self._stand_ins = stand_ins

    async def bots(self, id: str) -> datetime | None:
        """Plays the move of one bot that the game waits for, once the game's pace allows it."""
        return await self._on_newest(id, self._play_bot)

    async def clocks(self, id: str) -> datetime | None:
        """Plays a standing order, or applies `on_timeout` to a seat whose time has run out."""
        return await self._on_newest(id, self._play_order_or_clock)

    async def _on_newest(
        self, id: str, step: Callable[[OpenGame], Awaitable[datetime | None]]
    ) -> datetime | None:
        while True:
            game = await self._games.open(id)
            seen = game.table, game.metadata.orders
            try:
                return await step(game)
            except Diverged:
                continue
            except Refusal as refusal:
                # If someone moved first or withdrew the order, try again. Otherwise the move itself is illegal.
                if isinstance(refusal, Unavailable) or (game.table, game.metadata.orders) == seen:
                    raise

    async def _play_bot(self, game: OpenGame) -> datetime | None:
        table = game.table
        paced = game.history.last.entry.time + timedelta(milliseconds=game.metadata.pace_ms)
        for seat in table.waiting_on:
            if bot := table.seats[seat].bot:
                if paced > now():
                    return paced
                advice = await self._bots.decide(game, table, seat, bot)
                await self._games.play(
                    game, _if_same_prompt(table, Action(now(), seat, "bot", advice.command))
                )
                break
        return None

    async def _play_order_or_clock(self, game: OpenGame) -> datetime | None:
        table, metadata, standing = game.table, game.metadata, orders.standing(game)
        if len(standing) < len(metadata.orders):
            await self._games.store.keep_orders(game.id, metadata.revision, standing)
        for seat in table.waiting_on:
            if held := standing.get(str(seat)):
                await self._play_order(game, table, seat, held)
                return None
        deadlines = self._uptime.deadlines(waits_of(table), table.settings.turn_seconds)
        for deadline in deadlines:
            if self._uptime.has_passed(deadline.at, now()):
                seat = deadline.seat
                if (command := timeout_command(table, seat)) is None:
                    command = (
                        await self._stand_ins.decide(game, table, seat, table.ruleset.stand_in)
                    ).command
                action = Action(now(), seat, "clock", command, deadline=deadline.at)
                await self._games.play(game, _if_same_prompt(table, action))
                return None
        return min((deadline.at for deadline in deadlines), default=None)

    async def _play_order(self, game: OpenGame, table: Table, seat: int, held: Any) -> None:
        ruleset = table.ruleset
        assert isinstance(ruleset, WithStandingOrders)
        command = ruleset.follow_order(load(held["order"], orders.ORDER, ruleset), table.offers(seat))
        action = Action(now(), seat, "player", command, STANDING_ORDER)
        answer = _if_same_prompt(
            table, self._uptime.with_downtime(table, action) if table.settings.turn_seconds else action
        )

        def act(newest: Table) -> Action:
            if game.metadata.orders.get(str(seat)) != held:
                raise WrongMoment("no_standing_order", "The order has been withdrawn or replaced.")
            return answer(newest)

        await self._games.play(game, act, if_orders={str(seat): held})


def _if_same_prompt(seen: Table, action: Action) -> Callable[[Table], Action]:
    """Wraps the action so that it is refused unless its seat still has the prompt that it had in `seen`."""

    def act(newest: Table) -> Action:
        assert action.seat is not None
        require_prompt(newest, action.seat, seen.prompt(action.seat))
        return evolve(action, time=now())

    return act

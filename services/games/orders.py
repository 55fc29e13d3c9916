"""Standing orders: private instructions that the server plays as ordinary commands."""

from typing import Annotated, Any

from domain.capabilities import WithStandingOrders
from domain.evolving import evolve, frozen
from domain.ruleset import WrongMoment
from domain.shapes import Part
from domain.table.table import Table, require_playing, require_prompt
from domain.table.undo import Undo
from services.fields import Prompt
from services.games.access import own_seat, require_actor, visit
from services.games.repository import GameRepository, OpenGame, OrderChange
from services.log.repository import again_if_diverged
from services.log.store import IdempotencyKey
from services.players.visitor import Visitor, idempotency_key
from turnbook.codec import dump, encode, load

ORDER: Any = Annotated[Any, Part("standing_orders")]


@frozen
class OrderRequest:
    order: Annotated[Any, Part("standing_orders")]
    seat: int | None = None
    prompt: Prompt | None = None


def standing(game: OpenGame) -> dict[str, Any]:
    """The stored orders that have not lapsed, by seat."""
    return {
        seat: held for seat, held in game.metadata.orders.items() if _still_applies(game, int(seat), held)
    }


def _still_applies(game: OpenGame, seat: int, held: Any) -> bool:
    history = game.history
    # Every view of the seat asks this, so each version is checked only once.
    known, checked = game.orders_checked.get(seat, (None, 0))
    for version in range((checked if known == held else held["version"]) + 1, history.version + 1):
        table, entry = history.at(version), history.entry(version)
        moved_on = table.over or _scope_of(table, seat) != held["scope"]
        # The seat's own undo ends its order, which would otherwise make the same move again at once.
        if (
            moved_on
            or (isinstance(entry.command, Undo) and entry.seat == seat)
            or not table.seats[seat].human
        ):
            return False
        game.orders_checked[seat] = held, version
    return True


class Orders:
    def __init__(self, games: GameRepository) -> None:
        self._games = games

    @again_if_diverged
    async def give(
        self, id: str, visitor: Visitor, request: OrderRequest, key: str | None
    ) -> tuple[OpenGame, int]:
        """Stores an order, and gives the game and the seat."""
        game = await visit(self._games, id, visitor)
        player = require_actor(game, visitor, moving=True)
        seat = own_seat(game.table, player, request.seat)
        order = load(request.order, ORDER, game.table.ruleset, "/order")
        scoped = _scoped(visitor, f"{id}/standing-order", key, encode(evolve(request, order=order)))
        table = game.table
        if not await self._games.order_was_sent(game, scoped):
            require_playing(table)
            if request.prompt is not None:
                require_prompt(table, seat, request.prompt)
            if (scope := _scope_of(table, seat)) is None:
                raise WrongMoment("no_standing_order", "Nothing is under way that this order could apply to.")
            held = {"order": dump(order), "scope": scope, "version": table.version}
            await self._games.set_order(game, OrderChange(seat, held, player, scoped))
        return game, seat

    @again_if_diverged
    async def withdraw(
        self, id: str, visitor: Visitor, seat: int | None, key: str | None
    ) -> tuple[OpenGame, int]:
        """Removes the seat's order, if it has one. Once this returns, the order will not be played."""
        game = await visit(self._games, id, visitor)
        player = require_actor(game, visitor, moving=True)
        scoped = _scoped(visitor, f"{id}/standing-order/withdraw", key, encode(seat))
        seat = own_seat(game.table, player, seat)
        await self._games.set_order(game, OrderChange(seat, None, player, scoped))
        return game, seat


def _scoped(visitor: Visitor, path: str, key: str | None, request: bytes) -> IdempotencyKey | None:
    assert visitor.caller is not None
    return idempotency_key(visitor.caller, path, key, request)


def _scope_of(table: Table, seat: int) -> str | None:
    ruleset = table.ruleset
    return ruleset.order_scope(table.state, seat) if isinstance(ruleset, WithStandingOrders) else None

"""Changing a game's course without a move: its seats before the start, proposals, returning and claiming the win."""

from contextlib import suppress

from domain.evolving import frozen
from domain.ruleset import Command, WrongMoment
from domain.table import hosting, proposals, results, seating
from domain.table.founding import require_bot
from domain.table.table import ProposalType, Table, require_not_over
from services.errors import Forbidden, NotFound, Unreadable
from services.fields import BotId
from services.games import access
from services.games.access import own_seat, visit
from services.games.playing import Choice, Playing, SeatRequest
from services.games.queries import Clocks, Played
from services.games.repository import GameRepository, OpenGame
from services.games.seats import free_name, kept_seat
from services.limits import Limits
from services.log.repository import again_if_diverged
from services.log.store import new_keys
from services.players.store import Caller
from services.players.visitor import Visitor, idempotency_key, open_for


@frozen
class RemoveRequest:
    seat: int


@frozen
class FillRequest:
    seat: int
    bot: BotId


@frozen
class ProposalRequest:
    type: ProposalType
    seat: int | None = None
    """For `replace`: the idle seat."""


@frozen
class ProposalAnswer:
    id: int
    """The proposal's id."""
    accept: bool
    """Whoever made the proposal withdraws it with false."""


class WaysOut:
    def __init__(self, games: GameRepository, playing: Playing, clocks: Clocks, limits: Limits) -> None:
        self._clocks = clocks
        self._games = games
        self._playing = playing
        self._limits = limits

    async def decline(self, id: str, visitor: Visitor, request: SeatRequest, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[int, Command]:
            return kept_seat(table.seats, player, request.seat), hosting.Decline()

        return await self._add(id, visitor, "decline", request, key, choose)

    async def decline_all_from(self, caller: Caller, host: str) -> None:
        """Turns down every seat that the host keeps for the caller."""
        for id in await self._games.store.inviting(host, caller.player.id):
            # Each game ends in a refusal, once no open seat is kept for the caller.
            with suppress(Forbidden, NotFound, Unreadable, WrongMoment):
                while True:
                    await self.decline(id, Visitor(caller), SeatRequest(), None)

    async def remove(self, id: str, visitor: Visitor, request: RemoveRequest, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[None, Command]:
            access.require_acting_host(table, player)
            self._playing.require_room(table)
            return None, hosting.Remove(request.seat)

        return await self._add(id, visitor, "remove", request, key, choose)

    async def fill(self, id: str, visitor: Visitor, request: FillRequest, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[None, Command]:
            access.require_acting_host(table, player)
            require_bot(table.ruleset, request.bot)
            others = [seat for seat in table.seats if seat.seat != request.seat]
            name = free_name(table.ruleset.bots[request.bot].name, others)
            return None, hosting.Fill(request.seat, request.bot, name)

        return await self._add(id, visitor, "fill", request, key, choose)

    async def propose(self, id: str, visitor: Visitor, request: ProposalRequest, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[int, Command]:
            seat = own_seat(table, player, None)
            # The other two bring the game to its end, so a long game still takes them.
            if request.type == "pause":
                self._playing.require_room(table)
            idle = None
            if request.type == "replace":
                waited = (table.since[each] for each in table.waiting_on if each == request.seat)
                idle = self._limits.idle_seconds + sum(map(self._clocks.seconds_down_since, waited))
            return seat, proposals.Propose(request.type, request.seat, idle)

        return await self._add(id, visitor, "proposals", request, key, choose)

    async def answer(self, id: str, visitor: Visitor, request: ProposalAnswer, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[int, Command]:
            seat = own_seat(table, player, None, table.proposal.waiting_on if table.proposal else ())
            return seat, proposals.AnswerProposal(request.id, request.accept)

        return await self._add(id, visitor, "proposals/answer", request, key, choose)

    async def resume(self, id: str, visitor: Visitor, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[int, Command]:
            return own_seat(table, player, None), proposals.Resume()

        return await self._add(id, visitor, "resume", None, key, choose)

    async def take_back(self, id: str, visitor: Visitor, request: SeatRequest, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[int, Command]:
            seat = access.seat_to_return_to(table, player, request.seat)
            require_not_over(table)
            if table.seats[seat].human:
                raise WrongMoment("cannot_return", "You hold that seat already.")
            return seat, seating.Return()

        return await self._add(id, visitor, "return", request, key, choose)

    async def claim(self, id: str, visitor: Visitor, key: str | None) -> Played:
        def choose(table: Table, player: str) -> tuple[int, Command]:
            return own_seat(table, player, None), results.Claim()

        return await self._add(id, visitor, "claim", None, key, choose)

    @again_if_diverged
    async def change_keys(self, id: str, visitor: Visitor, key: str | None) -> OpenGame:
        game = await visit(self._games, id, visitor)
        access.require_acting_host(game.table, access.require_actor(game, visitor))
        assert visitor.caller is not None
        await self._games.set_keys(game, new_keys(), idempotency_key(visitor.caller, f"{id}/keys", key, b""))
        return game

    @again_if_diverged
    async def _add(
        self, id: str, visitor: Visitor, path: str, request: object, key: str | None, choose: Choice
    ) -> Played:
        # Not `visit`: one who has declined a seat in a private game may still repeat that request.
        game = await open_for(visitor, self._games, id)
        return await self._playing.add(game, visitor, path, request, key, choose)

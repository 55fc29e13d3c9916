"""Everything that a player adds to a game's log."""

from collections.abc import Callable
from typing import Annotated, Any, Final

from domain.evolving import evolve, frozen
from domain.ruleset import Command, Viewer, WrongMoment
from domain.shapes import Colour, Name, Part
from domain.table import seating, undo
from domain.table.entry import Action
from domain.table.founding import require_bot
from domain.table.table import Table, require_prompt, require_turn, seat_numbered
from projections.audience import Audience
from projections.history import require_version
from services.errors import Blocked, Forbidden
from services.fields import Key, PaceMs, Prompt
from services.games import access
from services.games.access import audience_for, own_seat, require_actor, visit
from services.games.bot_runner import BotRunner
from services.games.queries import GameQueries, Played, PlayedBriefly
from services.games.repository import GameRepository, OpenGame
from services.games.seats import free_colour, free_name
from services.limits import Limits
from services.log.repository import again_if_diverged
from services.players.store import PlayerStore
from services.players.visitor import Visitor, idempotency_key, matches, open_for
from services.times import now
from turnbook.codec import encode, load
from turnbook.errors import TooLarge

COMMAND: Any = Annotated[Any, Part("commands")]
# The routes that a `move` token may use.
_MOVING: Final = ("commands", "undo", "undo/answer", "proposals/answer")


@frozen
class CommandRequest:
    command: Annotated[Any, Part("commands")]
    seat: int | None = None
    """By default the seat that the prompt is for, or else the first of your seats that is waited for."""
    prompt: Prompt | None = None
    """From `you.prompt`. With an old one the command is refused, rather than landing on a later decision."""


@frozen
class JoinRequest:
    invite: Key | None = None
    """Not needed for a public game or a seat that is kept for you."""
    seat: int | None = None
    """By default one that is kept for you, or else the lowest open one."""
    name: Name | None = None
    colour: Colour | None = None


@frozen
class SeatRequest:
    seat: int | None = None


@frozen
class UndoCommandRequest:
    schema_name = "UndoWish"
    seat: int | None = None
    to: int | None = None
    """The version to go back to. By default just before the seat's last standing decision."""
    ask: bool = False
    """If the undo is not safe, put it to the other players."""
    prompt: Prompt | None = None


@frozen
class UndoAnswer:
    id: int
    """The id of the request for an undo."""
    accept: bool
    """The seat that asked may withdraw its request with false."""
    seat: int | None = None


@frozen
class PaceRequest:
    pace_ms: PaceMs
    """How long bots wait before each move."""


@frozen
class AdviceView:
    command: Annotated[Any, Part("commands")]
    reason: str
    bot: str
    seat: int
    prompt: str


# Takes the newest table and the player's id. Returns the seat that acts and its command.
Choice = Callable[[Table, str], tuple[int | None, Command]]


class Playing:
    def __init__(
        self,
        games: GameRepository,
        queries: GameQueries,
        bots: BotRunner,
        players: PlayerStore,
        limits: Limits,
    ) -> None:
        self._players = players
        self._games = games
        self._queries = queries
        self._bots = bots
        self._limits = limits

    @again_if_diverged
    async def command(
        self, id: str, visitor: Visitor, request: CommandRequest, key: str | None, briefly: bool = False
    ) -> Played | PlayedBriefly:
        # Without a prompt, the command is for the decision that is open when it arrives, which needs a fresh read.
        game = await visit(self._games, id, visitor, fresh=request.prompt is None or request.seat is None)
        command = load(request.command, COMMAND, game.table.ruleset, "/command")
        arrival = game.table

        def choose(table: Table, player: str) -> tuple[int, Command]:
            prompted = tuple(
                seat for seat in arrival.seats_of(player) if arrival.prompt(seat) == request.prompt
            )
            seat = own_seat(arrival if request.seat is None else table, player, request.seat, prompted)
            prompt = arrival.prompt(own_seat(table, player, seat))
            require_prompt(table, seat, prompt if request.prompt is None else request.prompt)
            return seat, command

        version = await self._append(game, visitor, "commands", evolve(request, command=command), key, choose)
        if briefly:
            game = access.as_seen_by(game, visitor)
            return self._queries.played_briefly(game, version, audience_for(game, visitor))
        return self._played(game, visitor, version)

    @again_if_diverged
    async def join(self, id: str, visitor: Visitor, request: JoinRequest, key: str | None) -> Played:
        visitor = Visitor(visitor.caller, invite=request.invite)
        game = await visit(self._games, id, visitor)
        assert visitor.caller is not None
        blocked = await self._players.has_blocked(game.table.setup.host, visitor.caller.player.id)

        def choose(table: Table, player: str) -> tuple[int, Command]:
            assert visitor.caller is not None
            seat = seating.seat_to_join(table, player, request.seat)
            if player not in (seat.kept_for, table.setup.host) and not matches(
                request.invite, game.metadata.keys.invite
            ):
                _require_open_to_anyone(table, seat.seat, player)
                if blocked:
                    raise Blocked("The host does not take you at this table without its invite.")
            self.require_room(table)
            others = [other for other in table.seats if other is not seat]
            named = None if seat.name == seating.OPEN_SEAT_NAME else seat.name
            name = request.name or named or free_name(visitor.caller.player.name, others)
            return seat.seat, seating.Join(player, name, request.colour or free_colour(others, seat.colour))

        return await self.add(game, visitor, "join", request, key, choose)

    @again_if_diverged
    async def resign(self, id: str, visitor: Visitor, request: SeatRequest, key: str | None) -> Played:
        game = await open_for(visitor, self._games, id)

        def choose(table: Table, player: str) -> tuple[int, Command]:
            return own_seat(table, player, request.seat), seating.Resign()

        return await self.add(game, visitor, "resign", request, key, choose)

    @again_if_diverged
    async def abandon(self, id: str, visitor: Visitor, key: str | None) -> Played:
        game = await visit(self._games, id, visitor)
        access.require_host(game, visitor)
        return await self.add(game, visitor, "abandon", None, key, lambda *_: (None, seating.Abandon()))

    @again_if_diverged
    async def undo(self, id: str, visitor: Visitor, request: UndoCommandRequest, key: str | None) -> Played:
        game = await visit(self._games, id, visitor)

        def choose(table: Table, player: str) -> tuple[int, Command]:
            movers = (each.decision.seat for each in table.standing() if each.decision)
            last = next((seat for seat in movers if seat in table.seats_of(player)), None)
            seat = own_seat(table, player, last if request.seat is None else request.seat)
            if request.prompt is not None:
                require_prompt(table, seat, request.prompt)
            command = undo.command_for(table, seat, request.to, request.ask)
            self.require_room(table)
            return seat, command

        return await self.add(game, visitor, "undo", request, key, choose)

    @again_if_diverged
    async def answer_undo(self, id: str, visitor: Visitor, request: UndoAnswer, key: str | None) -> Played:
        game = await visit(self._games, id, visitor)

        def choose(table: Table, player: str) -> tuple[int, Command]:
            asked = (*table.undo_request.waiting_on, table.undo_request.seat) if table.undo_request else ()
            answer = undo.AnswerUndo(request.id, request.accept)
            # A seat that can return is asked too, and may answer without returning.
            for seat in table.can_return():
                if seat in asked and table.seats[seat].player == player and request.seat in (None, seat):
                    return seat, answer
            return own_seat(table, player, request.seat, asked), answer

        return await self.add(game, visitor, "undo/answer", request, key, choose)

    @again_if_diverged
    async def set_pace(self, id: str, visitor: Visitor, request: PaceRequest) -> OpenGame:
        game = await visit(self._games, id, visitor)
        access.require_acting_host(game.table, require_actor(game, visitor))
        await self._games.set_pace(game, request.pace_ms)
        return game

    async def preview(self, id: str, visitor: Visitor, request: CommandRequest, at: int | None) -> Any:
        game = await visit(self._games, id, visitor)
        ruleset = game.table.ruleset
        command = load(request.command, COMMAND, ruleset, "/command")
        table, seat = _position(game, visitor, request.seat, at)
        require_prompt(table, seat, table.prompt(seat) if request.prompt is None else request.prompt)
        return ruleset.preview(
            ruleset.view(table.state, Viewer(seat)), game.history.content(table), seat, command
        )

    async def advice(
        self, id: str, visitor: Visitor, seat: int | None, bot: str | None, at: int | None
    ) -> AdviceView:
        game = await visit(self._games, id, visitor)
        table, seat = _position(game, visitor, seat, at)
        bot = bot or table.ruleset.adviser
        if at is None:
            access.require_advice(table)
        require_bot(table.ruleset, bot)
        require_turn(table, seat)
        advice = await self._bots.decide(game, table, seat, bot, advice=True)
        return AdviceView(advice.command, advice.reason, bot, seat, table.prompt(seat))

    def require_room(self, table: Table) -> None:
        if table.version >= self._limits.max_entries:
            raise TooLarge(
                f"Past {self._limits.max_entries} entries a game takes no undo, no pause and no new player."
            )

    async def add(
        self, game: OpenGame, visitor: Visitor, path: str, request: object, key: str | None, choose: Choice
    ) -> Played:
        """Appends the command that `choose` picks, once for each idempotency key."""
        return self._played(game, visitor, await self._append(game, visitor, path, request, key, choose))

    async def _append(
        self, game: OpenGame, visitor: Visitor, path: str, request: object, key: str | None, choose: Choice
    ) -> int:
        caller, moving = visitor.caller, path in _MOVING
        assert caller is not None

        def act(table: Table) -> Action:
            seat, command = choose(table, require_actor(game, visitor, moving=moving))
            action = Action(now(), seat, "player", command, via=caller.token.id)
            return (
                self._queries.clocks.with_downtime(table, action) if table.settings.turn_seconds else action
            )

        # Checked before the idempotency key, so that a token that may not act cannot read a stored answer.
        if not caller.token.may_play or visitor.player_at(game.id) is None:
            require_actor(game, visitor, moving=moving)
        body = encode(request) if key else b""
        return await self._games.play(game, act, idempotency_key(caller, f"{game.id}/{path}", key, body))

    def _played(self, game: OpenGame, visitor: Visitor, version: int) -> Played:
        game = access.as_seen_by(game, visitor)
        if not access.may_see(game, visitor):
            # The player has just left a private game, so they see it only up to that entry.
            return Played(
                self._queries.entry(game, version, Audience()), self._queries.at(game, version, Audience())
            )
        return self._queries.played(game, version, audience_for(game, visitor))


def _position(game: OpenGame, visitor: Visitor, seat: int | None, at: int | None) -> tuple[Table, int]:
    """The table and the seat that a question is about: the visitor's own now, or anyone's in a finished game."""
    if at is None:
        return game.table, own_seat(game.table, access.require_player(game, visitor), seat)
    if game.table.status != "finished":
        raise WrongMoment("game_not_finished", "Only a finished game can be asked about an earlier version.")
    access.require_unsealed(game)
    require_version("game", game.history.version, at)
    table = game.history.at(at)
    return table, next(iter(table.waiting_on), 0) if seat is None else seat_numbered(table.seats, seat).seat


def _require_open_to_anyone(table: Table, seat: int, player: str) -> None:
    if table.settings.visibility != "public":
        raise Forbidden("This game is not public. Join it with its invite.")
    if player in table.removed:
        raise Forbidden("The host has removed you from this game. Joining again needs its invite.")
    if seat in table.declined:
        raise WrongMoment("seat_kept", f"Seat {seat} is the host's to fill. Taking it needs the invite.")

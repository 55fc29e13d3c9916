"""Playing a game in Python, with no server. Commands, views and offers are the API's JSON."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any, Final, cast

from domain.ruleset import AnyRuleset, Command, Refusal, Viewer, WrongMoment
from domain.shapes import Part
from domain.table.bots import situation
from domain.table.founding import Seed, require_bot
from domain.table.proposals import Resume
from domain.table.results import Claim, as_shown
from domain.table.seating import Resign
from domain.table.table import Table, require_playing, require_turn
from projections.history import require_version
from projections.standings import chances_of
from turnbook import arguments
from turnbook.codec import dump
from turnbook.imagining import imagined, is_imagined
from turnbook.log.position import Position
from turnbook.log.seats import seen_by
from turnbook.records.audit import audit
from turnbook.registry import installed

Json = dict[str, Any]
_COMMAND: Final[Any] = Annotated[Any, Part("commands")]


class Game:
    """A game at one version. It is immutable: `play` returns a new game.

    Anything against the rules raises `turnbook.errors.Refusal`, with the same `code` as the API gives.
    """

    __slots__ = ("_known_content", "_position")

    def __init__(self, position: Position, content: object = None) -> None:
        self._position = position
        # Handed on from move to move, since making it costs more than a move does.
        self._known_content = content

    @classmethod
    def new(
        cls,
        ruleset: str | AnyRuleset,
        seats: int,
        options: Mapping[str, Any] | None = None,
        seed: str | None = None,
    ) -> "Game":
        """Starts a game. With the same seed and options, a server deals the same cards.

        `ruleset` is an installed one's id, or an instance of your own `Ruleset`.
        """
        rules = arguments.ruleset(ruleset)
        count, chosen = arguments.seats(rules, seats), arguments.options(rules, options)
        seed = secrets.token_hex(16) if seed is None else arguments.read(seed, Seed, "seed")
        return cls(Position.seeded(rules, chosen, [None] * count, seed))

    @classmethod
    def from_record(cls, record: Mapping[str, Any] | bytes, at: int | None = None) -> "Game":
        """Opens a record, given as JSON or as a file's bytes, at a version or at its end. It is audited first."""
        read = arguments.record(record)
        verdict, history = audit(read, installed())
        verdict.require_valid()
        version = history.version if at is None else arguments.integer(at, "at")
        require_version("game", history.version, version)
        # A follow-up entry belongs to the move before it, so play cannot go on from between the two.
        while version < history.version and history.entry(version + 1).by == "system":
            version += 1
        if history.at(version).status == "waiting" or not history.at(version).dealt:
            raise WrongMoment("game_not_started", f"At version {version} this game had not started.")
        position, key = None, bytes.fromhex(read.key)
        for number, written in enumerate(read.entries[:version], start=1):
            position = Position(history.entry(number), history.at(number), position, key, dump(written))
        assert position is not None
        if position.table.paused:
            # No clock runs here, so a pause has nothing to stop.
            position = position.play(next(seat.seat for seat in position.table.seats if seat.human), Resume())
        return cls(position)

    @classmethod
    def imagine(
        cls, game: Mapping[str, Any], content: Mapping[str, Any], seed: str | int | None = None
    ) -> "Game":
        """A game that fits what a bot is given. Whatever its seat cannot see is dealt anew from `seed`."""
        text = secrets.token_hex(16) if seed is None else str(seed)
        return cls(*imagined(installed(), game, content, text))

    @property
    def ruleset(self) -> str:
        return self._table.ruleset.id

    @property
    def seats(self) -> int:
        return len(self._table.seats)

    @property
    def version(self) -> int:
        """The number of entries in the log."""
        return self._table.version

    @property
    def over(self) -> bool:
        return self._table.over

    @property
    def waiting_on(self) -> tuple[int, ...]:
        """The seats that must move."""
        return self._table.waiting_on

    @property
    def outcome(self) -> Json | None:
        """The ranking, once the game is finished."""
        return cast("Json | None", dump(self._table.outcome()))

    @property
    def content(self) -> Json:
        """What never changes in this game: its map, cards and tables."""
        return cast(Json, dump(self._content()))

    def view(self, seat: int | None = None) -> Json:
        """What the seat may know, as the API's `state`. With no seat, what a spectator may know."""
        viewer = Viewer(None if seat is None else self._checked(seat))
        table = self._table
        return cast(Json, dump(as_shown(table.ruleset.view(table.state, viewer), table)))

    def seen_by(self, seat: int | None = None) -> Json:
        """What a bot in that seat is given: the JSON of `GET /v1/games/{id}`."""
        return seen_by(self._position, None if seat is None else self._checked(seat))

    def offers(self, seat: int) -> list[Json]:
        """Everything that the seat may do, as the API's `you.offers`."""
        return [dump(offer) for offer in self._table.offers(self._checked(seat))]

    def moves(self, seat: int) -> list[Json]:
        """Legal commands: all of them where they are few, and a varied choice where they are many."""
        table, seat = self._table, self._checked(seat)
        return [] if table.over else [dump(move) for move in table.ruleset.moves_in(table.state, seat)]

    def play(self, seat: int, command: Mapping[str, Any]) -> "Game":
        """The game after this move and every automatic step that follows it."""
        return Game(self._position.play(self._checked(seat), self._command(command)), self._known_content)

    def resign(self, seat: int) -> "Game":
        """The game after this seat resigns. It ranks last, and you go on making its moves in place of a bot."""
        return Game(self._position.play(self._checked(seat), Resign()))

    def claim(self, seat: int) -> "Game":
        """The finished game, won by this seat because every other seat has resigned."""
        return Game(self._position.play(self._checked(seat), Claim()))

    def preview(self, seat: int, command: Mapping[str, Any]) -> Json:
        """What the command would cost, worked out from the seat's view."""
        table = self._table
        require_playing(table)
        view = table.ruleset.view(table.state, Viewer(seat := self._checked(seat)))
        return cast(Json, dump(table.ruleset.preview(view, self._content(), seat, self._command(command))))

    def advice(self, seat: int, bot: str | None = None) -> Json:
        """What a built-in bot would do with the seat's view: a `command` and its `reason`."""
        table = self._table
        bot = bot or table.ruleset.adviser
        require_bot(table.ruleset, bot)
        require_turn(table, seat := self._checked(seat))
        advice = table.ruleset.bots[bot].think(situation(table, seat, self._content(), advice=True))
        return cast(Json, dump(advice))

    def chances(self) -> list[int]:
        """Each seat's chance of winning, in thousandths, from a spectator's view. It takes about a millisecond."""
        if (chances := chances_of(self._table, self._content())) is None:
            raise Refusal("no_chances", f"{self._table.ruleset.name} gives no win chances.")
        return list(chances)

    def record(self) -> Json:
        """The whole game, secrets included. `turnbook audit`, `turnbook replay` and a server's import read it."""
        if is_imagined(self._position):
            raise Refusal("imagined_game", "An imagined game has no past, so it has no record.")
        return cast(Json, dump(self._position.record()))

    def __repr__(self) -> str:
        return f"<Game {self.ruleset}, version {self.version}, {self._table.status}>"

    def __reduce__(self) -> tuple[object, ...]:
        # Oldest first, since pickle would otherwise recurse once for each move.
        return _last_of, (self._position.line(),)

    def __deepcopy__(self, _: object) -> "Game":
        return self

    @property
    def _table(self) -> Table:
        return self._position.table

    def _content(self) -> Any:
        if self._known_content is None:
            self._known_content = self._table.ruleset.content(self._table.state)
        return self._known_content

    def _command(self, command: Mapping[str, Any]) -> Command:
        return cast(Command, arguments.read(command, _COMMAND, "/command", self._table.ruleset))

    def _checked(self, seat: int) -> int:
        if (seat := arguments.integer(seat, "seat")) not in range(self.seats):
            raise Refusal("unknown_seat", f"This game's seats are 0 to {self.seats - 1}.")
        return seat


def _last_of(line: list[Position]) -> Game:
    return Game(line[-1])

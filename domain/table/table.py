"""A game at one version of its log."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from attrs import field

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Command, Event, Offer, Outcome, WrongMoment
from domain.shapes import PLAIN_TEXT, Between, ByPlayer, Colour, PlayerName
from domain.table.entry import By, Entry, Hex32, Id

Status = Literal["waiting", "playing", "finished", "abandoned"]
Visibility = Literal["public", "unlisted", "private"]
UndoMode = Literal["consent", "safe", "off"]
TurnSeconds = Annotated[int, Between(1, 30 * 24 * 3600)]
Tag = Annotated[str, Between(1, 60), PLAIN_TEXT, ByPlayer()]
Tags = Annotated[tuple[Tag, ...], Between(0, 16)]


@frozen
class Settings:
    visibility: Visibility
    undo: UndoMode
    rated: bool
    turn_seconds: TurnSeconds | None
    tags: Tags


@frozen
class Seat:
    seat: int
    name: PlayerName
    colour: Colour
    player: Id | None
    """Null for a bot's seat or an open one. A resigned seat keeps its player and gains a `bot`."""
    bot: str | None
    kept_for: Id | None
    """The only player who may take this seat while it is open."""

    @property
    def open(self) -> bool:
        return self.player is None and self.bot is None

    @property
    def human(self) -> bool:
        return self.player is not None and self.bot is None


@frozen
class Origin:
    """Where an import or a fork came from. For an import it is the record's own claim."""

    kind: Literal["import", "fork"]
    game: Id
    version: int
    hash: Hex32


@frozen
class UndoRequest:
    id: int
    seat: int
    to: int
    waiting_on: tuple[int, ...]


@frozen
class GameSetup:
    """What is fixed when a game is created, imported or forked."""

    game: str
    created_at: datetime
    ruleset: AnyRuleset
    rules_version: int
    options: Any
    settings: Settings
    host: str
    seed: str | None
    arranged: bool
    chance_seed: bytes = field(repr=False)
    origin: Origin | None = None


@frozen
class Decision:
    seat: int
    by: By
    revealed: bool


@frozen(eq=False)
class Table:
    setup: GameSetup
    seats: tuple[Seat, ...]
    state: Any = field(repr=False)
    # Per seat: the version at which it was last prompted, when its turn began, and its timeouts in a row.
    prompts: tuple[int, ...]
    since: tuple[datetime, ...]
    timeouts: tuple[int, ...]
    # Per seat: how many of its decisions have not been undone.
    decisions: tuple[int, ...]
    version: int = 0
    status: Status = "waiting"
    # A fork can be waiting for players with its cards already dealt.
    dealt: bool = False
    waiting_on: tuple[int, ...] = ()
    draws: Mapping[str, int] = field(factory=dict, repr=False)
    resigned: tuple[int, ...] = ()
    undo_request: UndoRequest | None = None
    # The earliest version that an undo can go back to: the start, or the last change of seats.
    floor: int = 0
    # Set if this version's entry was a move in the game.
    decision: Decision | None = None
    # The table before this one, skipping versions that were undone.
    previous: "Table | None" = field(default=None, repr=False)

    @property
    def ruleset(self) -> AnyRuleset:
        return self.setup.ruleset

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def over(self) -> bool:
        return self.status in ("finished", "abandoned")

    def standing(self) -> Iterator["Table"]:
        """This version and every earlier one that was not undone, newest first."""
        table: Table | None = self
        while table is not None:
            yield table
            table = table.previous

    def seats_of(self, player: str | None) -> tuple[int, ...]:
        return tuple([seat.seat for seat in self.seats if seat.player == player and seat.human])

    def members(self) -> set[str]:
        """The host, the players (resigned ones too), and those for whom a seat is kept."""
        named = {player for seat in self.seats for player in (seat.player, seat.kept_for) if player}
        return named | {self.setup.host}

    def prompt(self, seat: int) -> str:
        return f"s{seat}v{self.prompts[seat]}"

    def offers(self, seat: int) -> tuple[Offer, ...]:
        return self.ruleset.offers(self.state, seat) if self.status == "playing" else ()

    def deadline(self, seat: int) -> datetime | None:
        """From the log alone. The server extends it by its own downtime."""
        seconds = self.settings.turn_seconds
        if seconds is None or seat not in self.waiting_on or not self.seats[seat].human:
            return None
        return self.since[seat] + timedelta(seconds=seconds)

    def outcome(self) -> Outcome | None:
        """The ruleset's ranking, with resigned seats moved to the end. The first to resign comes last."""
        played = self.ruleset.outcome(self.state) if self.status == "finished" else None
        if played is None or not self.resigned:
            return played
        stayed = [placing for placing in played.ranking if placing.seat not in self.resigned]
        winnable = any(placing.won for placing in played.ranking)
        ranking = []
        for placing in stayed:
            place = 1 + sum(other.place < placing.place for other in stayed)
            ranking.append(evolve(placing, place=place, won=winnable and place == 1))
        by_seat = {placing.seat: placing for placing in played.ranking}
        for seat in reversed(self.resigned):
            ranking.append(evolve(by_seat[seat], place=len(ranking) + 1, won=False, resigned=True))
        return Outcome(tuple(ranking))

    def with_seat(self, seat: Seat) -> "Table":
        return evolve(self, seats=(*self.seats[: seat.seat], seat, *self.seats[seat.seat + 1 :]))


class TableCommand(Command):
    """A command that every game has, such as joining or undoing."""

    __slots__ = ()


class TableEvent(Event):
    __slots__ = ()

    @abstractmethod
    def apply(self, table: Table, entry: Entry) -> Table: ...

    @abstractmethod
    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str: ...


def require_not_over(table: Table) -> None:
    if table.over:
        raise WrongMoment("game_over", f"This game is {table.status}.")


def require_playing(table: Table) -> None:
    require_not_over(table)
    if table.status == "waiting":
        raise WrongMoment("game_not_started", "This game starts when no seat is open.")


def require_turn(table: Table, seat: int) -> None:
    require_playing(table)
    if seat not in table.waiting_on:
        raise WrongMoment("not_your_turn", "The game is not waiting for you.")


def require_prompt(table: Table, seat: int, prompt: str) -> None:
    require_playing(table)
    if prompt != table.prompt(seat):
        raise WrongMoment(
            "stale_prompt", "That decision has passed. Read the game again for the current one."
        )

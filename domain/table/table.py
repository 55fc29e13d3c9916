"""A game at one version of its log."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any, Final, Literal

from attrs import field

from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Command, Event, Offer, Outcome, Placing, Refusal, WrongMoment
from domain.shapes import PLAIN_TEXT, Between, ByPlayer, Colour, OnlyIfSet, PlayerName
from domain.table.entry import By, Entry, Hex32, Id
from domain.table.night import Night, clock_end, clock_time

# The version of the rules that all games share. Each game keeps the one that it was created, imported or forked with.
TABLE_VERSION: Final = 2
CAMPAIGN_TAG: Final = "campaign:"
TOURNAMENT_TAG: Final = "tournament:"
NO_TIME: Final = timedelta()

Status = Literal["waiting", "playing", "finished", "abandoned"]
Visibility = Literal["public", "unlisted", "private"]
UndoMode = Literal["consent", "safe", "off"]
TurnSeconds = Annotated[int, Between(1, 30 * 24 * 3600)]
BankSeconds = Annotated[int, Between(0, 30 * 24 * 3600)]
DelaySeconds = Annotated[int, Between(0, 30 * 24 * 3600)]
OnTimeout = Literal["bot", "plain", "resign"]
ProposalType = Literal["pause", "abandon", "replace"]
Tag = Annotated[str, Between(1, 60), PLAIN_TEXT, ByPlayer()]
Tags = Annotated[tuple[Tag, ...], Between(0, 16)]


@frozen
class Settings:
    visibility: Visibility
    undo: UndoMode
    rated: bool
    turn_seconds: TurnSeconds | None
    tags: Tags
    title: Annotated[PlayerName | None, OnlyIfSet()] = None
    bank_seconds: Annotated[BankSeconds | None, OnlyIfSet()] = None
    night: Annotated[Night | None, OnlyIfSet()] = None
    on_timeout: Annotated[OnTimeout, OnlyIfSet()] = "bot"
    advice: Annotated[bool, OnlyIfSet()] = True
    watch_delay_seconds: Annotated[DelaySeconds, OnlyIfSet()] = 0

    def full_banks(self, seats: int) -> tuple[timedelta, ...]:
        return (timedelta(seconds=self.bank_seconds),) * seats if self.bank_seconds else ()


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
class TournamentTable:
    """A game's place in a tournament. Only the server sets it, whereas anyone can write a tag."""

    id: Id
    round: int
    table: int
    """From 1."""
    duplicate: bool
    """Whether the round's other tables have the same deal."""


@frozen
class UndoRequest:
    id: int
    seat: int
    to: int
    waiting_on: tuple[int, ...]


@frozen
class Proposal:
    id: int
    """The version of the entry that made it."""
    type: ProposalType
    seat: int | None
    """For `replace`: the seat that would go to a bot."""
    proposed_by: int
    waiting_on: tuple[int, ...]
    made_at: datetime


@frozen
class Ask:
    """A proposal, a request for an undo or a safe undo, remembered so that it cannot be repeated without end."""

    id: int
    player: str | None
    topic: str
    what: int | None
    moves: int
    time: datetime
    refused: bool = False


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
    table_version: int = 1
    tournament: TournamentTable | None = None


@frozen
class Decision:
    seat: int
    by: By
    revealed: bool
    time: datetime
    downtime_ms: int | None


@frozen
class Milestone:
    """The entry at which something happened."""

    version: int
    time: datetime


@frozen(eq=False)
class Table:
    setup: GameSetup
    seats: tuple[Seat, ...]
    state: Any = field(repr=False)
    # Per seat: the version at which it was last prompted, when its clock last started, and its timeouts in a row.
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
    # If this version is no move and no undo: the version before the run of such entries that it ends. A search for a
    # move can jump there.
    last_change: "Table | None" = field(default=None, repr=False)
    # The table just before the latest undo. Through it, a version that was undone can be brought back.
    before_undo: "Table | None" = field(default=None, repr=False)
    # By seat: the time that its open decision had taken before a pause or an undo restarted its clock.
    spent: Mapping[int, timedelta] = field(factory=dict)
    # Per seat, if the game has a time bank: what was left when the open decision began.
    banks: tuple[timedelta, ...] = ()
    paused: bool = False
    ever_paused: bool = False
    # By seat, after a rated game's pause: when its clock starts, unless its player moves before then.
    grace: Mapping[int, datetime] = field(factory=dict)
    proposal: Proposal | None = None
    asks: tuple[Ask, ...] = field(default=(), repr=False)
    # The resigned seats whose players may take them back, with how each was lost.
    away: Mapping[int, Literal["clock", "replaced"]] = field(factory=dict)
    # A seat's number, once for each time that it was taken back.
    returns: tuple[int, ...] = ()
    claimed_by: int | None = None
    # Before the start: the seats that were declined, and the players whom the host removed.
    declined: frozenset[int] = frozenset()
    removed: frozenset[str] = frozenset()
    started: Milestone | None = None
    # By seat: the last time that it ran out of time. An undo leaves these as they are.
    timed_out: Mapping[int, Milestone] = field(factory=dict)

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

    def players(self) -> set[str]:
        """Those who have a seat (resigned ones too), and those for whom one is kept."""
        return {player for seat in self.seats for player in (seat.player, seat.kept_for) if player}

    def members(self) -> set[str]:
        return self.players() | {self.setup.host}

    def acting_host(self) -> str:
        """The host, or the first person still playing once the host has resigned."""
        host = self.setup.host
        if self.seats_of(host) or all(self.seats[seat].player != host for seat in self.resigned):
            return host
        return next((seat.player for seat in self.seats if seat.player and seat.human), host)

    def campaigns_named(self) -> list[str]:
        """The ids in the game's `campaign:` tags. Anyone can write a tag, so the campaign must confirm the link."""
        return [tag.removeprefix(CAMPAIGN_TAG) for tag in self.settings.tags if tag.startswith(CAMPAIGN_TAG)]

    def can_return(self) -> tuple[int, ...]:
        return tuple(sorted(self.away)) if self.away and not self.over else ()

    def prompt(self, seat: int) -> str:
        return f"s{seat}v{self.prompts[seat]}"

    def offers(self, seat: int) -> tuple[Offer, ...]:
        return self.ruleset.offers(self.state, seat) if self.status == "playing" and not self.paused else ()

    def deadline(self, seat: int) -> datetime | None:
        """From the log alone. The server extends it by its own downtime."""
        seconds = self.settings.turn_seconds
        if seconds is None or seat not in self.waiting_on or not self.seats[seat].human:
            return None
        left = max(self.time_allowed(seat) - self.spent.get(seat, NO_TIME), NO_TIME)
        return clock_end(self.settings.night, self.since[seat], left)

    def time_allowed(self, seat: int) -> timedelta:
        """For the seat's open decision in a timed game: a turn, and what is left in its bank."""
        turn = timedelta(seconds=self.settings.turn_seconds or 0)
        return turn + self.banks[seat] if self.banks else turn

    def time_used(self, seat: int, time: datetime, downtime_ms: int | None = None) -> timedelta:
        """How long the seat's open decision has taken by `time`, less nights, pauses and downtime."""
        running = clock_time(self.settings.night, self.since[seat], time)
        running -= timedelta(milliseconds=downtime_ms or 0)
        return self.spent.get(seat, NO_TIME) + max(running, NO_TIME)

    def outcome(self) -> Outcome | None:
        """The game's result. Everything that shows one takes it from here."""
        if self.status != "finished":
            return None
        if self.claimed_by is None:
            played = self.ruleset.outcome(self.state)
        else:
            # The game was never scored.
            played = Outcome(tuple(Placing(seat.seat, 1, True, 0, ()) for seat in self.seats))
        return with_resigned_last(played, self.resigned) if played and self.resigned else played

    def with_seat(self, seat: Seat) -> "Table":
        return evolve(self, seats=(*self.seats[: seat.seat], seat, *self.seats[seat.seat + 1 :]))


def with_resigned_last(played: Outcome, resigned: Sequence[int]) -> Outcome:
    """A ruleset's ranking, with resigned seats moved to the end. The first to resign comes last."""
    stayed = [placing for placing in played.ranking if placing.seat not in resigned]
    winnable = any(placing.won for placing in played.ranking)
    ranking = []
    for placing in stayed:
        place = 1 + sum(other.place < placing.place for other in stayed)
        ranking.append(evolve(placing, place=place, won=winnable and place == 1))
    by_seat = {placing.seat: placing for placing in played.ranking}
    for seat in reversed(resigned):
        ranking.append(evolve(by_seat[seat], place=len(ranking) + 1, won=False, resigned=True))
    return Outcome(tuple(ranking))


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


def require_started(table: Table) -> None:
    """Refuses unless the game is being played or is paused."""
    require_not_over(table)
    if table.status == "waiting":
        raise WrongMoment("game_not_started", "This game starts when no seat is open.")


def require_playing(table: Table) -> None:
    if table.status != "playing" or table.paused:
        require_started(table)
        raise WrongMoment("game_paused", "This game is paused. Any player can resume it.")


def seat_numbered(seats: Sequence[Seat], number: int) -> Seat:
    if not 0 <= number < len(seats):
        raise Refusal("unknown_seat", f"The seats are 0 to {len(seats) - 1}.")
    return seats[number]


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

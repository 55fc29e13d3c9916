"""A tournament's commands and events, and the entry that holds them."""

from datetime import datetime
from typing import Annotated, Any, Final, Literal

from domain.evolving import frozen
from domain.ruleset import Command, Event, Outcome
from domain.shapes import Between, OnlyIfSet, Part, PlayerName
from domain.table.entry import Hex32, Id
from domain.table.table import Settings

# The version of the rules of pairing and scoring. An audit pairs every round again, so any change must raise it.
TOURNAMENT_VERSION: Final = 1

Format = Literal["round_robin", "swiss"]
Deals = Literal["fresh", "duplicate"]
TableSeats = Annotated[int, Between(1, 12)]
RoundCount = Annotated[int, Between(1, 200)]
Departure = Literal["withdrawn", "forfeited", "absent"]


@frozen
class Entrant:
    entrant: int
    """From 0, in order of joining."""
    name: PlayerName
    player: Id | None
    bot: str | None


@frozen
class TableOptions:
    """The options of every game with that many seats."""

    seats: TableSeats
    options: Annotated[Any, Part("options")]


@frozen
class Pairing:
    game: Id
    entrants: tuple[int, ...]
    """In the order of their seats."""


@frozen
class CreateTournament(Command):
    tag = "create"


@frozen
class EnterTournament(Command):
    """A player joins or comes back, or the host adds a bot."""

    tag = "enter"
    name: PlayerName
    player: Id | None = None
    bot: Annotated[str, Between(1, 60)] | None = None


@frozen
class WithdrawEntrant(Command):
    tag = "withdraw"
    entrant: int


@frozen
class ForfeitEntrant(Command):
    tag = "forfeit"
    entrant: int


@frozen
class StartTournament(Command):
    tag = "start"


@frozen
class AbandonTournament(Command):
    tag = "abandon"


@frozen
class AdvanceTournament(Command):
    """The server takes the step that is due: it pairs, starts or ends a round, or ends the tournament."""

    tag = "advance"


@frozen
class CountGame(Command):
    tag = "count_game"
    game: Id


@frozen
class TournamentCreated(Event):
    tag = "tournament_created"
    tournament: Id
    name: PlayerName
    host: Id
    ruleset: str
    rules_version: int
    table_version: int
    tournament_version: int
    format: Format
    deals: Deals
    tables: Annotated[tuple[TableOptions, ...], Between(1, 12)]
    """Each size that a table may have, largest first."""
    house_content: bool
    settings: Settings
    """Those of its games."""
    pace_ms: int
    rounds: RoundCount | None
    max_absences: RoundCount | None
    seeded: bool
    chance_seed: Hex32 | None
    """Secret."""


@frozen
class EntrantJoined(Event):
    tag = "entrant_joined"
    entrant: Entrant


@frozen
class EntrantReturned(Event):
    tag = "entrant_returned"
    entrant: int


@frozen
class EntrantLeft(Event):
    tag = "entrant_left"
    entrant: int
    why: Departure


@frozen
class TournamentStarted(Event):
    tag = "tournament_started"
    draw: tuple[int, ...]
    """The entrants in a random order, which settles who is paired first among equals."""
    rounds: int | None
    """Null if it goes on until everyone has met."""


@frozen
class TournamentRoundPaired(Event):
    """The games do not exist yet. Any process can create them from this."""

    tag = "round_paired"
    round: int
    tables: tuple[Pairing, ...]
    byes: tuple[int, ...]


@frozen
class TournamentRoundStarted(Event):
    """Every game of the round exists."""

    tag = "round_started"
    round: int


@frozen
class TournamentGameEnded(Event):
    tag = "game_ended"
    game: Id
    version: int
    hash: Hex32
    """The hash of the game's last entry, which ties its log to this one."""
    outcome: Outcome | None
    """Null if the game was abandoned."""
    absent: tuple[int, ...]
    """The entrants who ran out of time and never moved."""
    forfeited: tuple[int, ...]


@frozen
class TournamentRoundEnded(Event):
    tag = "round_ended"
    round: int


@frozen
class TournamentCalledOff(Event):
    """Its running games are abandoned next, and then it ends."""

    tag = "tournament_called_off"


@frozen
class TournamentEnded(Event):
    tag = "tournament_ended"
    status: Literal["finished", "abandoned"]


TournamentCommand = (
    CreateTournament
    | EnterTournament
    | WithdrawEntrant
    | ForfeitEntrant
    | StartTournament
    | AbandonTournament
    | AdvanceTournament
    | CountGame
)
TournamentEvent = (
    TournamentCreated
    | EntrantJoined
    | EntrantReturned
    | EntrantLeft
    | TournamentStarted
    | TournamentRoundPaired
    | TournamentRoundStarted
    | TournamentGameEnded
    | TournamentRoundEnded
    | TournamentCalledOff
    | TournamentEnded
)


@frozen
class TournamentEntry:
    version: int
    time: datetime
    command: TournamentCommand
    events: tuple[TournamentEvent, ...]
    via: Annotated[str | None, OnlyIfSet()] = None
    """The id of the token used. Absent for the server's own steps."""

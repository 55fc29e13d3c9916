"""A game's founding entry: creating a new game, or copying one by import or fork."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Annotated, Any, Final

from domain.capabilities import WithContentFile
from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, Refusal
from domain.shapes import Between, ByPlayer, OnlyIfSet, Part
from domain.table.entry import Entry, Hex32, Id
from domain.table.table import (
    TABLE_VERSION,
    GameSetup,
    Origin,
    Seat,
    Settings,
    Table,
    TableCommand,
    TableEvent,
    TournamentTable,
)

_LONGEST_TURN_DAYS: Final = 120
Seed = Annotated[str, Between(0, 1000), ByPlayer()]
Seats = Annotated[tuple[Seat, ...], Between(0, 50)]


@frozen
class Create(TableCommand):
    tag = "create"


@frozen
class Import(TableCommand):
    tag = "import"


@frozen
class Fork(TableCommand):
    tag = "fork"


@frozen
class GameCreated(TableEvent):
    tag = "game_created"
    game: Id
    ruleset: str
    rules_version: int
    options: Annotated[Any, Part("options")]
    settings: Settings
    host: Id
    seats: Seats
    seed: Seed | None
    """The host's text, if any. Secret."""
    chance_seed: Hex32 | None
    """Secret."""
    house_content: Annotated[bool, OnlyIfSet()] = False
    """The content in the options came from the server (its stand-ins or its operator's), not from the host."""
    table_version: Annotated[int, OnlyIfSet()] = 1
    """The version of the rules that all games share: seats, clocks, undo and results."""
    tournament: Annotated[TournamentTable | None, OnlyIfSet()] = None

    def apply(self, table: Table, entry: Entry) -> Table:
        return table

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        return f"A game of {ruleset.name} is set up for {len(self.seats)}."


@frozen
class GameCopied(TableEvent):
    """The entries before this one were copied from another game, which goes on here with these seats."""

    tag = "game_copied"
    game: Id
    origin: Origin
    settings: Settings
    host: Id
    seats: Seats
    table_version: Annotated[int, OnlyIfSet()] = 1

    def apply(self, table: Table, entry: Entry) -> Table:
        imported, count = self.origin.kind == "import", len(self.seats)
        # Table version 1 starts a finished copy again, and allows no undo past the copy.
        faithful = self.table_version > 1
        finished = faithful and table.status == "finished"
        same_seats = imported or _holders(self.seats) == _holders(table.seats)
        return evolve(
            table,
            setup=evolve(
                table.setup,
                game=self.game,
                created_at=entry.time,
                settings=self.settings,
                host=self.host,
                origin=self.origin,
                table_version=self.table_version,
                tournament=None,
            ),
            seats=self.seats,
            status=table.status if finished or (imported and table.status == "abandoned") else "waiting",
            # Nobody is waited for until the game starts again, which gives everyone a new prompt and clock.
            waiting_on=(),
            spent={},
            banks=table.banks if imported and table.banks else self.settings.full_banks(count),
            timeouts=(0,) * count,
            resigned=table.resigned if imported or finished else (),
            away={seat: how for seat, how in table.away.items() if imported and self.seats[seat].player},
            returns=(),
            paused=False,
            grace={},
            undo_request=None,
            proposal=None,
            asks=(),
            declined=frozenset(),
            removed=frozenset(),
            started=None,
            timed_out={},
            floor=table.floor if faithful and same_seats else entry.version,
        )

    def narrate(self, names: list[str], ruleset: AnyRuleset) -> str:
        how = "imported from a record of" if self.origin.kind == "import" else "forked from"
        return f"This game is {how} game {self.origin.game[:8]} at version {self.origin.version}."


def _holders(seats: Sequence[Seat]) -> list[tuple[str | None, str | None]]:
    return [(seat.player, seat.bot) for seat in seats]


def chance_seed_of(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def is_arranged(ruleset: AnyRuleset, created: GameCreated) -> bool:
    options = created.options
    exempt = created.house_content and isinstance(ruleset, WithContentFile)
    return ruleset.arranged(evolve(options, content=None) if exempt else options)


def empty_table(ruleset: AnyRuleset, created: GameCreated, entry: Entry) -> Table:
    """The table before the first entry is folded."""
    count = len(created.seats)
    assert created.chance_seed is not None
    require_rules_version(ruleset, created.rules_version)
    require_table_version(created.table_version)
    setup = GameSetup(
        game=created.game,
        created_at=entry.time,
        ruleset=ruleset,
        rules_version=created.rules_version,
        options=created.options,
        settings=created.settings,
        host=created.host,
        seed=created.seed,
        arranged=is_arranged(ruleset, created),
        chance_seed=bytes.fromhex(created.chance_seed),
        table_version=created.table_version,
        tournament=created.tournament,
    )
    state = ruleset.blank(created.options, count, created.rules_version)
    zeros = (0,) * count
    since, banks = (entry.time,) * count, created.settings.full_banks(count)
    return Table(setup, created.seats, state, zeros, since, timeouts=zeros, decisions=zeros, banks=banks)


def require_seat_count(ruleset: AnyRuleset, count: int) -> None:
    if not ruleset.min_seats <= count <= ruleset.max_seats:
        span = sorted({ruleset.min_seats, ruleset.max_seats})
        takes = f"{' to '.join(map(str, span))} {'seat' if span == [1] else 'seats'}"
        sentences = (f"{ruleset.name} takes {takes}, not {count}.", ruleset.why_not_seats(count))
        raise Refusal("invalid_seats", " ".join(filter(None, sentences)))


def require_bot(ruleset: AnyRuleset, bot: str) -> None:
    if bot not in ruleset.bots:
        raise Refusal("unknown_bot", f'{ruleset.name} has no bot "{bot}". It has {", ".join(ruleset.bots)}.')


def require_rules_version(ruleset: AnyRuleset, version: int) -> None:
    if not 1 <= version <= ruleset.version:
        detail = f"This server knows {ruleset.name} up to rules version {ruleset.version}."
        raise Refusal("unknown_rules_version", detail)


def require_table_version(version: int) -> None:
    if not 1 <= version <= TABLE_VERSION:
        raise Refusal("unknown_rules_version", f"This server knows tables up to version {TABLE_VERSION}.")


def require_clock(settings: Settings) -> None:
    given = {
        "bank_seconds": settings.bank_seconds,
        "night": settings.night,
        "on_timeout": settings.on_timeout != "bot",
    }
    for name, value in given.items():
        if value and settings.turn_seconds is None:
            raise Refusal("invalid_settings", f"{name} is part of a clock, so it needs turn_seconds.")
    if settings.night and settings.night.from_ == settings.night.to:
        raise Refusal("invalid_settings", "A night must end at another time than it begins.")
    if settings.night and settings.turn_seconds:
        running = timedelta(seconds=settings.turn_seconds + (settings.bank_seconds or 0))
        # Otherwise a night of nearly 24 hours would let a player stall a game for years.
        if running / settings.night.daytime > _LONGEST_TURN_DAYS:
            detail = f"With that night, a turn and the bank could last over {_LONGEST_TURN_DAYS} days. Shorten one."
            raise Refusal("invalid_settings", detail)


def require_creatable(ruleset: AnyRuleset, created: GameCreated) -> None:
    require_clock(created.settings)
    require_rules_version(ruleset, created.rules_version)
    require_seats(ruleset, created.seats)
    if ruleset.settle(created.options, len(created.seats), created.rules_version) != created.options:
        raise Refusal("invalid_options", "The options lack content that a game must keep.")
    if created.chance_seed is None or (
        created.seed is not None and created.chance_seed != chance_seed_of(created.seed)
    ):
        raise Refusal("invalid_seed", "The chance seed is missing, or is not the SHA-256 of the seed.")
    if created.settings.rated:
        _require_fair(created, ruleset)


def require_copyable(table: Table, copied: GameCopied) -> None:
    require_table_version(copied.table_version)
    require_clock(copied.settings)
    if copied.table_version < table.setup.table_version:
        raise Refusal("invalid_origin", "A copy cannot have an older table version than its original.")
    if len(copied.seats) != len(table.seats):
        raise Refusal("invalid_seats", f"This game has {len(table.seats)} seats, not {len(copied.seats)}.")
    require_seats(table.ruleset, copied.seats)
    if copied.settings.rated or copied.settings.visibility == "public":
        raise Refusal("invalid_settings", "A copied game is neither rated nor public.")
    if table.status == "finished" and any(seat.open for seat in copied.seats):
        raise Refusal("invalid_seats", "The game is over at that version, so nobody could take an open seat.")
    if copied.origin.version != table.version:
        raise Refusal("invalid_origin", "The origin's version is not the one that was copied.")


def require_seats(ruleset: AnyRuleset, seats: Sequence[Seat]) -> None:
    require_seat_count(ruleset, len(seats))
    for number, seat in enumerate(seats):
        if seat.seat != number:
            raise Refusal("invalid_seats", "Seats are numbered from 0, in order.")
        if seat.bot is not None:
            require_bot(ruleset, seat.bot)


def _require_fair(created: GameCreated, ruleset: AnyRuleset) -> None:
    players = [player for seat in created.seats if (player := seat.player or seat.kept_for)]
    faults = {
        "needs turn_seconds": created.settings.turn_seconds is None,
        "needs two seats or more": len(created.seats) < 2,
        "gives each player one seat": len(players) > len(set(players)),
        "has no undo": created.settings.undo != "off",
        "has no seed": created.seed is not None,
        "cannot be arranged": is_arranged(ruleset, created),
    }
    for rule, broken in faults.items():
        if broken:
            raise Refusal("invalid_settings", f"A rated game {rule}.")

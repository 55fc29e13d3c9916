"""A game as the API shows it."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any

from domain.evolving import evolve, frozen
from domain.ruleset import Outcome
from domain.shapes import Extended, OnlyIfSet, Part, PlayerText, Recurring
from domain.table.night import Night
from domain.table.results import as_shown, seats_that_played
from domain.table.table import (
    OnTimeout,
    Origin,
    Proposal,
    Seat,
    Status,
    Table,
    TournamentTable,
    UndoMode,
    UndoRequest,
    Visibility,
)
from projections.audience import Audience
from projections.history import GameStep
from projections.labels import labels_of
from projections.standings import progress_of, standings_of, was_conceded_early


@frozen
class SeatView(Recurring):
    seat: int
    name: PlayerText
    colour: str
    player: str | None
    """Null for a bot's seat or an open one. A resigned seat keeps its player and gains a `bot`."""
    bot: str | None
    open: bool
    kept_for: str | None
    """The only player who may take this seat while it is open."""
    resigned: bool
    label: PlayerText = ""
    """The name to show. It has a number added if an earlier seat's name reads like it."""
    can_return: Annotated[bool, OnlyIfSet()] = False
    """The seat was lost to the clock or replaced, and its player may take it back."""
    declined: Annotated[bool, OnlyIfSet()] = False
    """The player it was kept for declined it. Taking it needs the invite, even in a public game."""


@frozen
class GameSummary(Recurring):
    """What anyone who may see the game is shown."""

    id: str
    ruleset: str
    rules_version: int
    options: Annotated[Any, Part("options")]
    status: Status
    version: int
    commitment: str
    """The SHA-256 of the key under which the log is hashed."""
    hash: str
    """The hash of the last entry. Keep it with `version` as a receipt."""
    host: str
    seats: tuple[SeatView, ...]
    waiting_on: tuple[int, ...]
    undo_request: UndoRequest | None
    outcome: Outcome | None
    visibility: Visibility
    undo: UndoMode
    rated: bool
    turn_seconds: int | None
    tags: tuple[PlayerText, ...]
    seeded: bool
    """Someone may know how chance will fall: the game has a seed, or was arranged, imported or forked."""
    origin: Origin | None
    created_at: datetime
    updated_at: datetime
    seed: Annotated[PlayerText | None, OnlyIfSet()] = None
    """Shown once the game is finished."""
    # Lobby rows of earlier releases lack the fields from here on, so each has a default.
    title: PlayerText | None = None
    bank_seconds: int | None = None
    night: Night | None = None
    on_timeout: OnTimeout = "bot"
    advice: bool = True
    """Whether hints are given. Never in a rated game."""
    paused: bool = False
    """While it is true, `status` stays `playing`, nobody is waited for and no clock runs."""
    proposal: Proposal | None = None
    banks_ms: Annotated[tuple[int, ...], OnlyIfSet()] = ()
    """With `bank_seconds`: what each seat had in its bank after its last move."""
    claimed_by: Annotated[int | None, OnlyIfSet()] = None
    """The seat that won because all the others resigned. The game was not scored, so each `score` is 0."""
    played_by: Annotated[tuple[int, ...] | None, OnlyIfSet()] = None
    """In a finished rated game: the seats that made a move of their own. Only they are rated."""
    conceded_early: Annotated[bool, OnlyIfSet()] = False
    """A rated game that resignations ended in its first quarter. It lifts no rating above 1150."""
    warnings: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    """What the options allow but the host may not have meant, such as a map with cards that no ship can reach."""
    watch_delay_seconds: int = 0
    """Those who are not members get the game as it was this long ago, until it is over."""
    progress: int = 0
    """How far the game has got, in thousandths."""
    standings: tuple[int, ...] = ()
    """Each seat's public running score, or its final one."""
    tournament: Annotated[TournamentTable | None, OnlyIfSet()] = None


@frozen
class Deadline:
    seat: int
    at: datetime


@frozen
class Live:
    """What is known of a game besides its log."""

    deadlines: tuple[Deadline, ...]
    watchers: int
    pace_ms: int
    standing_order: Annotated[Annotated[Any, Part("standing_orders")] | None, OnlyIfSet()] = None
    """The viewer's own standing order, until it lapses."""
    rematch: Annotated[str | None, OnlyIfSet()] = None
    """The id of the game's rematch, once someone has asked for one. Shown to members, and to all in a public game."""
    sealed: Annotated[bool, OnlyIfSet()] = False
    """Other tables are still playing this deal, so only the game's own players see it, and its secrets are kept."""
    receipt: Annotated[str | None, OnlyIfSet()] = None
    """Once the game is over: the signed receipt for its last version. Lists leave it out."""


@frozen
class Keys:
    invite: str
    watch_key: str


@frozen
class You:
    seat: int
    prompt: str
    """Opaque. Send it with a command, and the command cannot land on a later decision."""
    offers: tuple[Annotated[Any, Part("offers")], ...]
    """Exactly what is legal. A seat that is not waited for has none, other than any-time abilities."""
    seats: tuple[int, ...]
    """Every seat that you hold."""


@frozen
class LobbyGame(Extended):
    summary: GameSummary
    live: Annotated[Live | None, OnlyIfSet()] = None
    """Absent with `at`."""
    invite: Annotated[str | None, OnlyIfSet()] = None
    """Lets its holder join. Shown only to the host and the players."""
    watch_key: Annotated[str | None, OnlyIfSet()] = None
    """Lets its holder read a private game, as `?watch=`. Shown only to the host and the players."""


@frozen(kw_only=True)
class Game(LobbyGame):
    state: Annotated[Any, Part("view")] | None
    """What the viewer may know. Null until the game starts."""
    you: You | None
    """Null for a spectator."""


@lru_cache(maxsize=1024)
def _seat_views(
    seats: tuple[Seat, ...], resigned: tuple[int, ...], can_return: tuple[int, ...], declined: frozenset[int]
) -> tuple[SeatView, ...]:
    return tuple(
        SeatView(
            *(s.seat, s.name, s.colour, s.player, s.bot, s.open, s.kept_for, s.seat in resigned),
            *(label, s.seat in can_return, s.seat in declined),
        )
        for s, label in zip(seats, labels_of(seats), strict=True)
    )


def summary_of(table: Table, commitment: str, digest: str, time: datetime, reveal: bool) -> GameSummary:
    setup, settings = table.setup, table.settings
    open_secrets = reveal or table.status == "finished"
    rated_by_play = settings.rated and table.status == "finished" and setup.table_version > 1
    return GameSummary(
        id=setup.game,
        ruleset=table.ruleset.id,
        rules_version=setup.rules_version,
        options=table.ruleset.shown_options(setup.options, open_secrets),
        status=table.status,
        version=table.version,
        commitment=commitment,
        hash=digest,
        host=setup.host,
        seats=_seat_views(table.seats, table.resigned, table.can_return(), table.declined),
        waiting_on=table.waiting_on,
        undo_request=table.undo_request,
        outcome=table.outcome(),
        visibility=settings.visibility,
        undo=settings.undo,
        rated=settings.rated,
        turn_seconds=settings.turn_seconds,
        tags=settings.tags,
        seeded=setup.seed is not None or setup.origin is not None or setup.arranged,
        origin=setup.origin,
        created_at=setup.created_at,
        updated_at=time,
        seed=setup.seed if open_secrets else None,
        title=settings.title,
        bank_seconds=settings.bank_seconds,
        night=settings.night,
        on_timeout=settings.on_timeout,
        advice=settings.advice and not settings.rated,
        paused=table.paused,
        proposal=table.proposal,
        banks_ms=tuple(bank // timedelta(milliseconds=1) for bank in table.banks) if table.banks else (),
        claimed_by=table.claimed_by,
        played_by=seats_that_played(table) if rated_by_play else None,
        conceded_early=rated_by_play and was_conceded_early(table),
        warnings=table.ruleset.warnings(table.state),
        watch_delay_seconds=settings.watch_delay_seconds,
        progress=progress_of(table),
        standings=standings_of(table),
        tournament=setup.tournament,
    )


def state_of(newest: Table, table: Table, audience: Audience) -> Any:
    """The ruleset's view of `table` for the audience, or None before setup. `newest` is the same game now."""
    view = table.ruleset.view(table.state, audience.viewer(newest, table)) if table.dealt else None
    return as_shown(view, table) if table.status == "finished" else view


def game_view(
    step: GameStep,
    newest: Table,
    audience: Audience,
    commitment: str,
    keys: Keys | None = None,
    live: Live | None = None,
    summary: GameSummary | None = None,
) -> Game:
    """The game at that step. `newest` is the same game now, which decides whose secrets may be seen."""
    table, you = step.state, None
    seat = audience.seat_at(newest, table)
    if seat is not None:
        held = Audience(audience.player).seats(newest, table)
        you = You(seat, table.prompt(seat), table.offers(seat), held)
    # The caller may have this step's summary already.
    if summary is None or summary.version != table.version or audience.reveal:
        summary = summary_of(table, commitment, step.hash, step.entry.time, audience.reveal)
    if table.setup.game != newest.setup.game:
        summary = _labelled_as_copy(summary, newest)
    shown = keys if audience.player in table.members() else None
    return Game(
        summary=summary,
        live=live,
        invite=shown.invite if shown and audience.invites else None,
        watch_key=shown.watch_key if shown else None,
        state=state_of(newest, table, audience),
        you=you,
    )


def _labelled_as_copy(copied: GameSummary, table: Table) -> GameSummary:
    """Labels a version from before an import or a fork as the copy's, so it cannot pass for the original."""
    setup = table.setup
    return evolve(
        copied,
        id=setup.game,
        origin=setup.origin,
        seeded=True,
        rated=False,
        played_by=None,
        conceded_early=False,
        tournament=None,
        visibility=table.settings.visibility,
    )

"""Making a tournament."""

import secrets
from typing import Annotated, Any

from domain.capabilities import WithContentFile
from domain.evolving import evolve, frozen
from domain.shapes import Between, Name, Part, RulesetId
from domain.table.founding import Seed, chance_seed_of
from domain.table.night import Night
from domain.table.table import (
    TABLE_VERSION,
    TOURNAMENT_TAG,
    BankSeconds,
    DelaySeconds,
    OnTimeout,
    Tag,
    TurnSeconds,
    UndoMode,
    Visibility,
)
from domain.tournament import log
from domain.tournament.events import (
    TOURNAMENT_VERSION,
    Deals,
    Format,
    RoundCount,
    TableSeats,
    TournamentCreated,
)
from domain.tournament.founding import tables_for
from services.errors import RateLimited
from services.fields import PaceMs
from services.games.creating import Creating
from services.games.settings import settings_for
from services.limits import Limits
from services.log.store import new_log_id, new_metadata
from services.players.store import Caller
from services.players.visitor import idempotency_key, require_play, require_unlimited
from services.sharing.storage import Storage
from services.times import now
from services.tournaments.repository import OpenTournament, TournamentRepository
from turnbook.codec import canonical, dump
from turnbook.registry import Registry


@frozen
class NewTournament:
    name: Name
    ruleset: RulesetId
    format: Format
    table_seats: TableSeats
    """The most seats at a table. Tables are made smaller where the entrants do not divide evenly."""
    turn_seconds: TurnSeconds
    """The time for each decision, after which `on_timeout` applies."""
    options: Annotated[Any, Part("options")] | None = None
    rounds: RoundCount | None = None
    """By default a round robin goes on until everyone has met. A Swiss has log2 of its entrants, rounded up."""
    deals: Deals = "fresh"
    """`duplicate` gives every table of a round the same secret seed, and seals the tables until the round ends."""
    max_absences: RoundCount | None = None
    """An entrant who has missed this many games is no longer seated. By default nobody is dropped."""
    visibility: Visibility = "public"
    """Its games get the same."""
    rated: bool = False
    undo: UndoMode = "off"
    advice: bool = False
    """True allows hints, in unrated games."""
    seed: Seed | None = None
    """Makes the draw and the deals repeatable. Not with duplicate deals."""
    pace_ms: PaceMs = 0
    """How long bots wait before each move."""
    title: Name | None = None
    """Of its games. By default the tournament's name."""
    tags: Annotated[tuple[Tag, ...], Between(0, 15)] = ()
    """For its games, besides `tournament:ID`."""
    bank_seconds: BankSeconds | None = None
    """Each seat's reserve for a whole game, drawn on once `turn_seconds` has run out."""
    night: Night | None = None
    """The hours, in UTC, in which no clock runs."""
    on_timeout: OnTimeout = "bot"
    """What a timeout does: a `bot` moves, the ruleset's `plain` move is made, or `resign` gives up the seat."""
    watch_delay_seconds: DelaySeconds = 0
    """Those who are not members of a game get it as it was this long ago, until it is over."""


class TournamentCreating:
    def __init__(
        self,
        logs: TournamentRepository,
        games: Creating,
        rulesets: Registry,
        storage: Storage,
        limits: Limits,
    ) -> None:
        self._logs = logs
        self._games = games
        self._rulesets = rulesets
        self._storage = storage
        self._limits = limits

    async def create(self, caller: Caller, request: NewTournament, key: str | None) -> OpenTournament:
        require_play(caller)
        require_unlimited(caller)
        ruleset, given, host = self._rulesets[request.ruleset], request.options or {}, caller.player.id
        options = self._games.options_for(ruleset, given)
        scoped_key = idempotency_key(caller, "tournaments", key, canonical(dump(request)))
        id = new_log_id(scoped_key)
        if scoped_key and (made := await self._logs.made_before(id, scoped_key)):
            return made
        hosted = await self._logs.store.unfinished_hosted_by(host, self._rulesets)
        if hosted >= (most := self._limits.max_tournaments):
            raise RateLimited(
                f"You host {most} unfinished tournaments, which is the limit. Finish or abandon one.", 60
            )
        tags = (f"{TOURNAMENT_TAG}{id}", *request.tags)
        settings = settings_for(request, request.visibility, request.undo, request.rated, tags)
        created = TournamentCreated(
            tournament=id,
            name=request.name,
            host=host,
            ruleset=ruleset.id,
            rules_version=ruleset.version,
            table_version=TABLE_VERSION,
            tournament_version=TOURNAMENT_VERSION,
            format=request.format,
            deals=request.deals,
            tables=tuple(tables_for(ruleset, options, request.table_seats)),
            house_content=isinstance(ruleset, WithContentFile) and given.get("content") is None,
            settings=evolve(settings, title=request.title or request.name),
            pace_ms=request.pace_ms,
            rounds=request.rounds,
            max_absences=request.max_absences,
            seeded=request.seed is not None,
            chance_seed=secrets.token_hex(32) if request.seed is None else chance_seed_of(request.seed),
        )
        first = log.create(ruleset, created, now(), caller.token.id)
        await self._storage.charge(host)
        return await self._logs.create(id, new_metadata(), ruleset, first, scoped_key)

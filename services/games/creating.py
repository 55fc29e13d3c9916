"""Making a game: a new one, or a copy of a record by import or fork."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any, Literal

from domain.capabilities import WithContentFile
from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset
from domain.shapes import Between, OnlyIfSet, Part, RulesetId
from domain.table import log
from domain.table.entry import Action, Entry
from domain.table.founding import Create, Fork, GameCopied, GameCreated, Import, Seed, chance_seed_of
from domain.table.table import TABLE_VERSION, Origin, Seat, Settings, Tags, TurnSeconds, UndoMode, Visibility
from projections.history import GameHistory, require_version
from services.errors import RateLimited
from services.fields import PaceMs
from services.games import access
from services.games.access import visit
from services.games.records import Records
from services.games.repository import GameRepository, OpenGame
from services.games.seats import NewSeats, seats_for
from services.games.settings import (
    AdviceField,
    BankField,
    DelayField,
    NightField,
    OnTimeoutField,
    TitleField,
    settings_for,
)
from services.limits import Limits
from services.log.store import IdempotencyKey, StoredEntry, new_log_id, new_metadata
from services.players.store import Caller, PlayerStore
from services.players.visitor import Visitor, idempotency_key, require_play, require_unlimited
from services.sharing.storage import Storage
from services.times import now
from turnbook.codec import canonical, dump, encode, load
from turnbook.registry import Registry

CopyVisibility = Literal["unlisted", "private"]


@frozen
class NewGame:
    ruleset: RulesetId
    seats: NewSeats
    """Several `me` seats make pass-and-play; none makes a game to watch or to organise."""
    options: Annotated[Any, Part("options")] | None = None
    visibility: Visibility = "public"
    undo: UndoMode | None = None
    """By default `consent`, or `off` in a rated game."""
    rated: bool = False
    turn_seconds: TurnSeconds | None = None
    """The time for each decision, after which `on_timeout` applies."""
    pace_ms: PaceMs = 0
    """How long bots wait before each move."""
    seed: Seed | None = None
    """Makes chance and bots repeatable. It stays secret until the end."""
    tags: Tags = ()
    title: TitleField = None
    """Shown in lists."""
    bank_seconds: BankField = None
    """Each seat's reserve for the whole game, drawn on once `turn_seconds` has run out."""
    night: NightField = None
    """The hours, in UTC, in which no clock runs."""
    on_timeout: OnTimeoutField = "bot"
    """What a timeout does: a `bot` moves, the ruleset's `plain` move is made, or `resign` gives up the seat."""
    advice: AdviceField = True
    """False turns hints off."""
    watch_delay_seconds: DelayField = 0
    """Those who are not members get the game as it was this long ago, until it is over."""


@frozen
class ForkRequest:
    seats: NewSeats
    at: Annotated[int, Between(1, 1_000_000)] | None = None
    """By default the newest version."""
    undo: UndoMode = "consent"
    turn_seconds: TurnSeconds | None = None
    pace_ms: PaceMs = 0
    visibility: Annotated[CopyVisibility | None, OnlyIfSet()] = None
    """By default `unlisted`."""
    title: TitleField = None
    """Shown in lists."""
    bank_seconds: BankField = None
    """Each seat's reserve for the whole game, drawn on once `turn_seconds` has run out."""
    night: NightField = None
    """The hours, in UTC, in which no clock runs."""
    on_timeout: OnTimeoutField = "bot"
    """What a timeout does: a `bot` moves, the ruleset's `plain` move is made, or `resign` gives up the seat."""
    advice: AdviceField = True
    """False turns hints off."""
    watch_delay_seconds: DelayField = 0
    """Those who are not members get the game as it was this long ago, until it is over."""


@frozen
class Source:
    """The entries that a copy begins with: as they were stored, and folded."""

    stored: Sequence[StoredEntry]
    history: GameHistory


# Takes the new game's id. Returns what the game starts from (a ruleset, or a game to copy) and its founding entry.
Founding = Callable[[str], Awaitable[tuple[AnyRuleset | Source, Entry]]]


class Creating:
    def __init__(
        self,
        games: GameRepository,
        records: Records,
        players: PlayerStore,
        rulesets: Registry,
        storage: Storage,
        limits: Limits,
        house_content: Mapping[str, Any],
    ) -> None:
        self._games = games
        self._records = records
        self._players = players
        self._rulesets = rulesets
        self._storage = storage
        self._limits = limits
        self._house_content = house_content

    async def create(self, caller: Caller, request: NewGame, key: str | None) -> OpenGame:
        ruleset = self._rulesets[request.ruleset]
        options = self.options_for(ruleset, request.options or {})

        async def build(id: str) -> tuple[AnyRuleset, Entry]:
            return ruleset, await self.first_entry(id, caller, request, options)

        scoped_key = idempotency_key(caller, "games", key, canonical(dump(request)))
        return await self.make(caller, scoped_key, request.pace_ms, build)

    def options_for(self, ruleset: AnyRuleset, given: Mapping[str, Any]) -> Any:
        """Reads the options. If they give no `content`, the operator's is used, if there is any."""
        if ruleset.id in self._house_content and given.get("content") is None:
            given = {**given, "content": self._house_content[ruleset.id]}
        return load(given, ruleset.shapes.options, ruleset, "/options")

    async def first_entry(self, id: str, caller: Caller, request: NewGame, options: Any) -> Entry:
        ruleset, undo = (
            self._rulesets[request.ruleset],
            request.undo or ("off" if request.rated else "consent"),
        )
        seats = await seats_for(request.seats, caller.player, ruleset, self._players)
        created = GameCreated(
            game=id,
            ruleset=ruleset.id,
            rules_version=ruleset.version,
            options=ruleset.settle(options, len(seats), ruleset.version),
            settings=settings_for(request, request.visibility, undo, request.rated, request.tags),
            host=caller.player.id,
            seats=seats,
            seed=request.seed,
            chance_seed=secrets.token_hex(32) if request.seed is None else chance_seed_of(request.seed),
            house_content=isinstance(ruleset, WithContentFile)
            and (request.options or {}).get("content") is None,
            table_version=TABLE_VERSION,
        )
        return log.create(ruleset, Action(now(), None, "player", Create(), caller.token.id), created)

    async def load(
        self,
        caller: Caller,
        file: bytes,
        pace_ms: int,
        key: str | None,
        visibility: CopyVisibility | None = None,
    ) -> OpenGame:
        """Imports a record's file as a new game, in which the caller holds every human seat."""

        async def build(id: str) -> tuple[Source, Entry]:
            stored = await self._records.to_import(file)
            history = (await self._games.folded(stored)).history
            table, me = history.table, caller.player.id
            seats = tuple(
                evolve(
                    seat, player=me if seat.human or seat.seat in table.can_return() else None, kept_for=None
                )
                for seat in table.seats
            )
            settings = evolve(table.settings, visibility=visibility or "unlisted", rated=False, tags=())
            source = Source(stored, history)
            return source, _copy(id, caller, source, Import(), seats, settings)

        request = b"%d%b\n%b" % (pace_ms, (visibility or "").encode(), file)
        # Hashing a large file releases the GIL, so a thread keeps it off the event loop.
        scoped_key = await asyncio.to_thread(idempotency_key, caller, "import", key, request)
        return await self.make(caller, scoped_key, pace_ms, build)

    async def fork(self, id: str, visitor: Visitor, request: ForkRequest, key: str | None) -> OpenGame:
        parent, caller = await visit(self._games, id, visitor), visitor.caller
        assert caller is not None

        async def build(new_id: str) -> tuple[Source, Entry]:
            access.require_record(parent, visitor)
            at = request.at or parent.history.version
            require_version("game", parent.history.version, at)
            seats = await seats_for(request.seats, caller.player, parent.table.ruleset, self._players)
            source = Source((await self._games.stored(id, at))[1], parent.history)
            settings = settings_for(request, request.visibility or "unlisted", request.undo)
            return source, _copy(new_id, caller, source, Fork(), seats, settings)

        scoped_key = idempotency_key(caller, f"{id}/fork", key, encode(request))
        return await self.make(caller, scoped_key, request.pace_ms, build)

    async def make(
        self,
        caller: Caller,
        scoped_key: IdempotencyKey | None,
        pace_ms: int,
        build: Founding,
        id: str | None = None,
    ) -> OpenGame:
        """Stores the game that `build` builds. A repeated request gets the game that the first one made."""
        require_play(caller)
        require_unlimited(caller)
        id = id or new_log_id(scoped_key)
        if scoped_key and (game := await self._games.made_before(id, scoped_key)):
            return game
        hosted = await self._games.store.unfinished_hosted_by(caller.player.id, self._rulesets)
        if hosted >= (most := self._limits.max_games):
            raise RateLimited(
                f"You host {most} unfinished games, which is the limit. Finish or abandon one.", 60
            )
        source, entry = await build(id)
        copied = sum(len(each.body) for each in source.stored) if isinstance(source, Source) else 0
        await self._storage.charge(caller.player.id, copied)
        metadata = new_metadata(pace_ms)
        if not isinstance(source, Source):
            return await self._games.create(id, metadata, source, entry, scoped_key)
        return await self._games.create_copy(id, metadata, source.stored, source.history, entry, scoped_key)


def _copy(
    id: str,
    caller: Caller,
    source: Source,
    command: Import | Fork,
    seats: tuple[Seat, ...],
    settings: Settings,
) -> Entry:
    table = source.history.at(len(source.stored))
    parent = source.history.table.setup.game
    origin = Origin(
        "import" if isinstance(command, Import) else "fork",
        parent,
        table.version,
        source.history.hash(table.version),
    )
    copied = GameCopied(id, origin, settings, caller.player.id, seats, TABLE_VERSION)
    return log.copy(table, Action(now(), None, "player", command, caller.token.id), copied)

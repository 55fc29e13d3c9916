"""Creating a campaign, deciding between its games, and starting the next."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any
from uuid import uuid4

from domain.campaign import log as campaign_log
from domain.campaign.campaign import Campaign, CampaignEntry, rules_of
from domain.campaign.events import CampaignCreated, CreateCampaign, HostCommand, Joining, StartGame
from domain.evolving import evolve, frozen
from domain.ruleset import WrongMoment
from domain.shapes import CampaignRulesetId, Name, Part
from domain.table.entry import Action
from domain.table.founding import Seed, chance_seed_of, require_bot
from domain.table.seating import OPEN_SEAT_NAME
from domain.table.table import TABLE_VERSION, Seat, TurnSeconds, UndoMode, Visibility
from projections.campaign import CampaignEntryView, CampaignView
from services.campaigns.access import own_seat, require_actor, require_host
from services.campaigns.advancing import Advancing
from services.campaigns.queries import CampaignQueries
from services.campaigns.repository import CampaignRepository, OpenCampaign
from services.errors import Blocked, Forbidden, RateLimited
from services.fields import Key, PaceMs, Prompt
from services.games.departures import take_out
from services.games.repository import GameRepository, OpenGame
from services.games.seats import NewSeats, free_colour, free_name, seats_for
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
from services.log.repository import again_if_diverged
from services.log.store import new_log_id, new_metadata
from services.players.store import Caller, PlayerStore
from services.players.visitor import Visitor, idempotency_key, matches
from services.sharing.storage import Storage
from services.times import now
from turnbook.codec import encode, load
from turnbook.errors import TooLarge
from turnbook.registry import Registry

COMMAND: Any = Annotated[Any, Part("campaign.commands")]


@frozen
class NewCampaign:
    ruleset: CampaignRulesetId
    seats: NewSeats
    """As for a game. Others may join later, between games."""
    name: Name | None = None
    options: Annotated[Any, Part("campaign.options")] | None = None
    visibility: Visibility = "public"
    """Its games get the same."""
    seed: Seed | None = None
    """Makes the campaign and its games repeatable. It is never shown."""


@frozen
class CampaignCommandRequest:
    command: Annotated[Any, Part("campaign.commands")]
    seat: int | None = None
    """By default the first of your seats that is waited for. A host's command and `join` take none."""
    prompt: Prompt | None = None
    """From `you.prompt`."""
    invite: Key | None = None
    """For `join`. Not needed for a seat that is kept for you, or an open seat of a public campaign."""


@frozen
class NewCampaignGame:
    options: Annotated[Any, Part("campaign.game_options")] | None = None
    undo: UndoMode = "consent"
    turn_seconds: TurnSeconds | None = None
    pace_ms: PaceMs = 0
    prompt: Prompt | None = None
    """From the campaign's `you.prompt`. With an old one, no further game is started."""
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
class CampaignPlayed:
    entry: CampaignEntryView
    campaign: CampaignView
    """The campaign now, which may be later than the entry."""


class Campaigns:
    def __init__(
        self,
        logs: CampaignRepository,
        advancing: Advancing,
        queries: CampaignQueries,
        games: GameRepository,
        players: PlayerStore,
        rulesets: Registry,
        storage: Storage,
        limits: Limits,
        house_content: Mapping[str, Any],
    ) -> None:
        self._logs = logs
        self._advancing = advancing
        self._queries = queries
        self._games = games
        self._players = players
        self._rulesets = rulesets
        self._storage = storage
        self._limits = limits
        self._house_content = house_content

    async def create(self, caller: Caller, request: NewCampaign, key: str | None) -> OpenCampaign:
        require_actor(Visitor(caller))
        ruleset, given = self._rulesets[request.ruleset], dict(request.options or {})
        rules, shapes = rules_of(ruleset)
        options = load(given, shapes.options, ruleset, "/options")
        scoped_key = idempotency_key(caller, "campaigns", key, encode(evolve(request, options=options)))
        id = new_log_id(scoped_key)
        if scoped_key and await self._logs.made_before(id, scoped_key):
            return await self._queries.visit(id, Visitor(caller))
        self._require_room(await self._logs.store.unfinished_hosted_by(caller.player.id), "campaigns")
        if ruleset.id in self._house_content and given.get("content") is None:
            options = load(given | {"content": self._house_content[ruleset.id]}, shapes.options, ruleset)
        seats = await seats_for(request.seats, caller.player, ruleset, self._players)
        created = CampaignCreated(
            campaign=id,
            ruleset=ruleset.id,
            rules_version=ruleset.version,
            name=request.name or f"{ruleset.name} campaign",
            options=rules.settle(options, len(seats)),
            visibility=request.visibility,
            host=caller.player.id,
            seats=seats,
            seeded=request.seed is not None,
            chance_seed=secrets.token_hex(32) if request.seed is None else chance_seed_of(request.seed),
        )
        await self._storage.charge(caller.player.id)
        action = Action(now(), None, "player", CreateCampaign(), caller.token.id)
        return await self._logs.create(
            id, new_metadata(), ruleset, campaign_log.create(ruleset, action, created), scoped_key
        )

    @again_if_diverged
    async def command(
        self, id: str, visitor: Visitor, request: CampaignCommandRequest, key: str | None
    ) -> CampaignPlayed:
        visitor = evolve(visitor, invite=request.invite)
        opened = await self._queries.visit(id, visitor)
        caller = require_actor(visitor)
        command = load(request.command, COMMAND, opened.state.ruleset, "/command")
        prompt = opened.state.prompt if request.prompt is None else request.prompt
        invited = matches(request.invite, opened.metadata.keys.invite)
        blocked = isinstance(command, Joining) and await self._players.has_blocked(
            opened.state.host, caller.player.id
        )

        def decide(campaign: Campaign) -> CampaignEntry:
            action = Action(now(), None, "player", command, caller.token.id)
            if isinstance(command, Joining):
                seat = _seat_for_joining(campaign, caller, command, invited)
                if blocked and not invited and all(each.kept_for != seat.player for each in campaign.seats):
                    raise Blocked("The host does not take you in this campaign without its invite.")
                return campaign_log.join(campaign, evolve(action, seat=seat.seat), seat)
            if isinstance(command, HostCommand):
                require_host(campaign, caller)
            else:
                action = evolve(action, seat=own_seat(campaign, caller.player.id, request.seat))
                if action.seat is None:
                    raise Forbidden("You hold no seat in this campaign.")
            _require_prompt(campaign, prompt)
            entry = campaign_log.decide(campaign, action)
            # Only the host can repeat a command endlessly, so only those count. Abandoning is always allowed.
            if action.seat is None and command.tag != "abandon":
                require_entry_room(campaign, self._limits)
            return entry

        scoped_key = idempotency_key(caller, f"{id}/commands", key, encode(evolve(request, command=command)))
        version = await self._logs.add(opened, decide, scoped_key)
        return CampaignPlayed(self._queries.entry(opened, version), self._queries.shown(opened, visitor))

    @again_if_diverged
    async def start_game(
        self, id: str, visitor: Visitor, request: NewCampaignGame, key: str | None
    ) -> OpenGame:
        opened = await self._queries.visit(id, visitor)
        caller, ruleset = require_actor(visitor), opened.state.ruleset
        require_host(opened.state, caller)
        choices = load(request.options or {}, rules_of(ruleset)[1].game_options, ruleset, "/options")
        prompt = opened.state.prompt if request.prompt is None else request.prompt
        if not opened.state.running:
            await self._storage.charge(caller.player.id)
        hosted = await self._games.store.unfinished_hosted_by(caller.player.id, self._rulesets)

        def decide(campaign: Campaign) -> CampaignEntry:
            _require_prompt(campaign, prompt)
            self._require_room(hosted, "games")
            require_entry_room(campaign, self._limits)
            settings = campaign_log.game_settings(
                campaign, settings_for(request, campaign.created.visibility, request.undo)
            )
            action = Action(now(), None, "player", StartGame(), caller.token.id)
            return campaign_log.start_game(
                campaign, action, str(uuid4()), choices, settings, request.pace_ms, TABLE_VERSION
            )

        scoped_key = idempotency_key(caller, f"{id}/games", key, encode(evolve(request, options=choices)))
        version = await self._logs.add(opened, decide, scoped_key)
        await self._advancing.advance(opened)
        game = await self._games.open(opened.history.at(version).games[-1].id)
        # A deleted player keeps their seat in the campaign, but no game should wait for them.
        for player in game.table.players() - {caller.player.id}:
            if await self._players.find(player) is None:
                await take_out(self._games, game, player)
        return game

    def _require_room(self, unfinished: int, what: str) -> None:
        if unfinished >= (most := self._limits.max_games):
            raise RateLimited(
                f"You host {most} unfinished {what}, which is the limit. Finish or abandon one.", 60
            )


def require_entry_room(campaign: Campaign, limits: Limits) -> None:
    if campaign.version >= limits.max_entries:
        raise TooLarge(f"Past {limits.max_entries} entries a campaign can only be abandoned.")


def _require_prompt(campaign: Campaign, prompt: str) -> None:
    campaign_log.require_between_games(campaign)
    if prompt != campaign.prompt:
        raise WrongMoment("stale_prompt", "A game has been played since. Read the campaign again.")


def _seat_for_joining(campaign: Campaign, caller: Caller, command: Joining, invited: bool) -> Seat:
    me, player, usual = caller.player.id, None if command.bot else caller.player.id, caller.player.name
    if command.bot is not None:
        require_host(campaign, caller)
        require_bot(campaign.ruleset, command.bot)
        usual = campaign.ruleset.bots[command.bot].name
    seat = campaign_log.seat_to_join(campaign, player)
    welcome = campaign.created.visibility == "public" and me not in campaign.removed
    expected = seat is not None and (seat.kept_for == me or (welcome and seat.seat not in campaign.declined))
    if not (expected or invited or me == campaign.host):
        raise Forbidden("This campaign has no seat open to you. Join it with its invite.")
    others = [other for other in campaign.seats if other is not seat]
    named = seat.name if seat and seat.name != OPEN_SEAT_NAME else None
    number, colour = (seat.seat, seat.colour) if seat else (len(others), free_colour(others))
    return Seat(number, command.name or named or free_name(usual, others), colour, player, command.bot, None)

"""The one place where the parts are put together."""

import asyncio
import os
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Final

import psycopg

from api.http import metrics
from api.http.compression import Compressor
from domain.ruleset import Refusal
from infra import garbage
from infra.content_files import read_content
from infra.outbound.sender import HttpSender
from infra.postgres.accounts import PostgresAccounts
from infra.postgres.analyses import PostgresAnalyses
from infra.postgres.blocks import PostgresBlocks
from infra.postgres.campaigns import PostgresCampaigns
from infra.postgres.chat import PostgresChat
from infra.postgres.codes import PostgresCodes
from infra.postgres.database import Database
from infra.postgres.deliveries import PostgresDeliveries
from infra.postgres.feed import PostgresFeed
from infra.postgres.games import PostgresGames
from infra.postgres.lobby import PostgresLobby
from infra.postgres.migrate import migrate
from infra.postgres.moderation import PostgresModeration
from infra.postgres.news import PostgresNews
from infra.postgres.outbox import PostgresOutbox
from infra.postgres.players import PostgresPlayers
from infra.postgres.rating_history import PostgresRatingHistory
from infra.postgres.ratings import PostgresRatings
from infra.postgres.signing_keys import PostgresSigningKeys
from infra.postgres.storage import PostgresStorage
from infra.postgres.tokens import PostgresTokens
from infra.postgres.tournaments import PostgresTournaments
from infra.postgres.uptime import PostgresUptime
from infra.postgres.watchers import PostgresWatchers
from infra.postgres.webhooks import PostgresWebhooks
from infra.pubsub.bus import RedisBus, connect
from infra.pubsub.client import Client
from infra.pubsub.counters import RedisCounters
from infra.pubsub.echo import Echo
from infra.settings import Settings, SettingsError, networks_in
from infra.workers.pool import WorkerPool
from services.accounts.accounts import Accounts
from services.accounts.guessing import Guessing
from services.accounts.leaving import Leaving
from services.accounts.oauth import OAuth
from services.accounts.passwords import Passwords
from services.accounts.sessions import Sessions
from services.automatic.moves import AutomaticMoves
from services.automatic.uptime import Uptime
from services.campaigns.advancing import Advancing
from services.campaigns.hosting import CampaignHosting
from services.campaigns.playing import Campaigns
from services.campaigns.queries import CampaignQueries
from services.campaigns.repository import CampaignRepository
from services.errors import Unavailable
from services.games.analyses import Analyses
from services.games.bot_runner import BotRunner
from services.games.creating import Creating, NewGame
from services.games.orders import Orders
from services.games.playing import Playing
from services.games.queries import GameQueries
from services.games.receipts import Receipts
from services.games.records import Records
from services.games.rematches import Rematches
from services.games.replays import Replays
from services.games.repository import GameRepository
from services.games.watching import GamePresenter
from services.games.ways_out import WaysOut
from services.lobby.exports import Exports
from services.lobby.feed import Feed
from services.lobby.idle import IdleTables
from services.lobby.lobby import Lobby
from services.log.cache import LogCache
from services.log.outbox import Handler, Outbox, Topic
from services.log.repository import LogParts
from services.monitoring import Monitoring
from services.notices.inboxes import Inboxes
from services.notices.player_stream import Notices
from services.players.admission import Admission
from services.players.masking import Masking
from services.players.players import Players
from services.players.rate_limits import RateLimits
from services.players.rating_history import RatingHistories
from services.players.ratings import Ratings
from services.players.tokens import Tokens
from services.sharing.answers import HeavyAnswers
from services.sharing.slices import Slices
from services.sharing.storage import Storage
from services.streaming.connections import Connections
from services.streaming.log_stream import LogStreams
from services.talk.blocks import Blocks
from services.talk.chat import Chat
from services.tasks import wait
from services.tournaments.advancing import Director
from services.tournaments.creating import TournamentCreating
from services.tournaments.entering import Entering
from services.tournaments.queries import TournamentQueries
from services.tournaments.repository import TournamentRepository
from services.tv.house_table import HouseTable, house_game
from services.tv.stream import Tv
from services.webhooks.announcer import Announcer
from services.webhooks.courier import Courier
from services.webhooks.webhooks import Webhooks
from services.webhooks.wording import Wording
from turnbook.registry import Registry, installed

# The environment variable in which `turnbook serve` passes the installation's id to its workers.
INSTALLATION: Final = "_TURNBOOK_INSTALLATION"


class Turnbook:
    """One process's services. Building them does no I/O: `prepare` does that first."""

    @classmethod
    def prepare(cls, settings: Settings) -> "Turnbook":
        """Loads the rulesets and the operator's content, and migrates the database."""
        rulesets = installed()
        return cls(
            settings, rulesets, house_content(settings, rulesets), _installation(settings.database_url)
        )

    def __init__(
        self, settings: Settings, rulesets: Registry, content: Mapping[str, Any], installation: str
    ) -> None:
        self.limits = limits = settings.limits
        self.rulesets = rulesets
        self.public_url = settings.public_url.rstrip("/")
        self.database = database = Database(
            settings.database_url,
            settings.pool_size,
            limits.database_seconds,
            bool(settings.prepared_statements),
        )
        self._redis, prefix = redis_client(settings), f"turnbook:{installation}:"
        self.bus = bus = RedisBus(self._redis, prefix)
        self._echo = Echo(bus)
        self._bots = WorkerPool(settings.bot_processes, limits.bot_seconds)
        self._stand_ins = WorkerPool(1, limits.bot_seconds)
        self._auditors = WorkerPool(1, limits.audit_seconds)
        self._analysts = WorkerPool(1, limits.audit_seconds)

        self.admission = admission = Admission(limits.max_requests)
        self.slices = slices = Slices(admission.serving_others)
        cache_bytes, storage = limits.cache_mb * 10**6, Storage(PostgresStorage(database), limits)
        cache = LogCache(cache_bytes * 3 // 4, limits.cache_entries, garbage.exempt)
        self.answers = answers = HeavyAnswers(cache_bytes // 4)
        self.compressor = Compressor(answers)

        outbox_store, heartbeat = PostgresOutbox(database), PostgresUptime(database)
        self._outbox = Outbox(outbox_store, slices)
        self.monitoring = Monitoring(heartbeat.require_commits, outbox_store, self._echo.works)
        parts = LogParts(rulesets, cache, bus, self._outbox, slices)

        players, self.rating_store = PostgresPlayers(database), PostgresRatings(database)
        self.moderation = PostgresModeration(database)
        self.masking = masking = Masking(self.moderation)
        tokens, counters = PostgresTokens(database), RedisCounters(self._redis, prefix)
        self.connections = connections = Connections(tokens, limits)
        self.rate_limits = RateLimits(counters, limits)
        self.ratings = Ratings(self.rating_store, rulesets, limits.database_seconds)
        self.players = Players(players, self.ratings, settings.signup_key)
        self.rating_histories = RatingHistories(PostgresRatingHistory(database), self.players, slices)
        self.tokens = Tokens(tokens, connections.revoke, limits)

        accounts, codes = (
            PostgresAccounts(database, limits.max_tokens),
            PostgresCodes(database, limits.max_tokens),
        )
        passwords, guessing = Passwords(), Guessing(counters, limits)
        self.accounts = Accounts(accounts, passwords, guessing)
        self.sessions = Sessions(accounts, codes, passwords, guessing)
        self.oauth = OAuth(codes, tokens, limits)

        self._uptime, bots = Uptime(heartbeat), BotRunner(self._bots)
        self.games = games = GameRepository(
            PostgresGames(database), parts, metrics.count_command, timedelta(seconds=limits.idle_seconds)
        )
        self.receipts = receipts = Receipts(PostgresSigningKeys(database))
        self.queries = queries = GameQueries(self._uptime, masking, receipts)
        self.replays = Replays(queries, masking, slices, answers)
        self.records = Records(games, slices, answers, self._auditors, limits)
        self.creating = Creating(games, self.records, players, rulesets, storage, limits, content)
        self.playing = Playing(games, queries, bots, players, limits)
        self.ways_out = WaysOut(games, self.playing, self._uptime, limits)
        self.rematches = Rematches(games, self.creating, self.playing, players)
        self.orders = Orders(games)
        self._presenter = GamePresenter(queries, PostgresWatchers(database))
        self.game_streams = LogStreams(games, self._presenter, connections, bus, masking, slices)
        self._moves = AutomaticMoves(games, self._uptime, bots, BotRunner(self._stand_ins))

        campaigns = CampaignRepository(PostgresCampaigns(database), parts)
        self._advancing = Advancing(campaigns, games)
        self.campaign_queries = CampaignQueries(
            campaigns, self._advancing, self.records, masking, slices, answers
        )
        self.campaigns = Campaigns(
            campaigns,
            self._advancing,
            self.campaign_queries,
            games,
            players,
            rulesets,
            storage,
            limits,
            content,
        )
        self.campaign_streams = LogStreams(
            campaigns, self.campaign_queries, connections, bus, masking, slices
        )
        self.campaign_hosting = CampaignHosting(campaigns, self.campaign_queries, games, self._uptime, limits)

        tournaments = TournamentRepository(PostgresTournaments(database), parts)
        self._director = Director(tournaments, games)
        self.tournament_queries = TournamentQueries(
            tournaments, self._director, self.records, rulesets, masking, slices
        )
        self.tournament_creating = TournamentCreating(tournaments, self.creating, rulesets, storage, limits)
        self.entering = Entering(
            tournaments, self.tournament_queries, self._director, players, storage, limits
        )
        self.tournament_streams = LogStreams(
            tournaments,
            self.tournament_queries,
            connections,
            bus,
            masking,
            slices,
            self.tournament_queries.prepare,
        )

        self.lobby_store = PostgresLobby(database, rulesets)
        self.lobby = Lobby(self.lobby_store, games, queries, self.records, rulesets, masking, slices, answers)
        self.exports = Exports(self.lobby, games, rulesets, masking, slices, answers)
        self._inboxes = Inboxes(PostgresNews(database), bus, rulesets)
        self.notices = Notices(self._inboxes, self._uptime.deadlines, connections, receipts, slices)
        self.feed = Feed(PostgresFeed(database, rulesets), bus, masking, connections, slices)

        self._sender = HttpSender(networks_in(settings.webhook_allow), limits.webhook_seconds)
        hooks, deliveries = PostgresWebhooks(database), PostgresDeliveries(database)
        self.webhooks = Webhooks(hooks, deliveries, self._sender, self._outbox, self.rate_limits, limits)
        self._announcer = Announcer(hooks, deliveries, games, self._outbox, self._uptime.deadlines, receipts)
        wording = Wording(rulesets, masking, self.public_url)
        self._courier = Courier(
            deliveries, PostgresNews(database), self._sender, wording, self._uptime.deadlines, limits
        )

        self.analyses = Analyses(
            PostgresAnalyses(database), games, self.records, self._analysts, self._outbox, limits
        )
        self.tv = Tv(
            games, self.lobby_store, self.game_streams, queries, connections, masking, rulesets, slices
        )
        house = tv_game(settings, rulesets)
        self._house_table = house and HouseTable(
            house, self.creating, self.lobby_store, rulesets, installation
        )

        self.chat_store = PostgresChat(database)
        self.chat = Chat(self.chat_store, games, self.game_streams, masking, self.rate_limits, limits)
        declining = [self.ways_out.decline_all_from, self.campaign_hosting.decline_all_from]
        self.blocks = Blocks(PostgresBlocks(database), players, limits, declining)
        self.leaving = Leaving(
            accounts, games, masking, [self.chat_store.erase, self.entering.remove_everywhere]
        )

    async def _tell_of(self, id: str) -> datetime | None:
        game = await self.games.open(id)
        await self.feed.publish(game)
        return await self._announcer.announce(game)

    def _handlers(self) -> dict[Topic, Handler]:
        return {
            "bots": self._moves.bots,
            "clocks": self._moves.clocks,
            "ratings": self.ratings.count,
            "campaigns": self._advancing.after_start,
            "campaign_results": self._advancing.after_game,
            "tournaments": self._director.after_entry,
            "tournament_results": self._director.after_game,
            "idle_tables": IdleTables(self.games, self.lobby_store).unlist,
            "notices": self._tell_of,
            "subscriptions": self._announcer.subscribe,
            "webhooks": self._courier.deliver,
            "analyses": self.analyses.work_on,
            "departures": self.leaving.depart,
        }

    @asynccontextmanager
    async def connected(self) -> AsyncIterator["Turnbook"]:
        """Opens the database pool, and closes every connection and bot process afterwards."""
        await self.database.open()
        try:
            yield self
        finally:
            for pool in (self._bots, self._stand_ins, self._auditors, self._analysts):
                await pool.close()
            await self._redis.aclose()
            await self.database.close()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator["Turnbook"]:
        """Like `connected`, and also runs the background tasks: the outbox, the streams and the heartbeat."""
        async with self.connected():
            # So that the first deadline shown already allows for the time that the service was down.
            with suppress(Unavailable):
                await self._uptime.beat()
                await self.masking.refresh()
                await self.receipts.refresh()
            background: tuple[Coroutine[Any, Any, None], ...] = (
                *(self.bus.run(), self._uptime.run(), self._outbox.run(self._handlers()), self.masking.run()),
                *(self.game_streams.run(), self.campaign_streams.run(), self._presenter.run()),
                *(self.tournament_streams.run(), self.receipts.run()),
                *(
                    self._inboxes.run(),
                    self.connections.run(),
                    self.tokens.run(),
                    self._echo.run(),
                    self.feed.run(),
                    metrics.watch_loop(),
                ),
            )
            if self._house_table:
                background += (self._house_table.run(),)
            tasks = [asyncio.create_task(each) for each in background]
            await wait(self._echo.tried, 2)
            try:
                yield self
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks, timeout=3)


def redis_client(settings: Settings) -> Client:
    """It connects only when first used, so a command that needs no Redis needs no URL."""
    try:
        return connect(settings.redis_url or "redis://")
    except ValueError as error:
        raise SettingsError(f"TURNBOOK_REDIS_URL cannot be used: {error}") from None


def _installation(url: str) -> str:
    try:
        return migrate(url)
    except psycopg.OperationalError:
        # A worker that replaces a dead one during an outage should start anyway, and answer 503.
        if INSTALLATION not in os.environ:
            raise
        return os.environ[INSTALLATION]


def tv_game(settings: Settings, rulesets: Registry) -> NewGame | None:
    """The game that the operator keeps playing for the TV, if any."""
    try:
        return house_game(settings.tv_table, settings.tv_pace_ms, rulesets) if settings.tv_table else None
    except Refusal as refusal:
        raise SettingsError(f"TURNBOOK_TV_TABLE cannot be played. {refusal.detail}") from None


def house_content(settings: Settings, rulesets: Registry) -> Mapping[str, Any]:
    """The operator's own cards and boards, which new games use in place of the stand-ins."""
    if not settings.content_dir:
        return {}
    folder, found = Path(settings.content_dir), {}
    if not folder.is_dir():
        raise SettingsError(f"TURNBOOK_CONTENT_DIR is {folder}, which is not a folder.")
    for path in sorted(folder.glob("*.toml")):
        if path.stem not in rulesets:
            raise SettingsError(f"{path} is not named after a ruleset: {', '.join(rulesets)}.")
        found[path.stem] = read_content(path, rulesets[path.stem])
    return found

"""What players and the host add to a tournament's log."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from domain.data.faults import Fault, InvalidRequest
from domain.evolving import evolve, frozen
from domain.ruleset import Refusal, WrongMoment
from domain.shapes import Name
from domain.table.entry import Id
from domain.table.founding import require_bot
from domain.tournament import log
from domain.tournament.events import (
    AbandonTournament,
    EnterTournament,
    ForfeitEntrant,
    StartTournament,
    TournamentCommand,
    TournamentEntry,
    WithdrawEntrant,
)
from domain.tournament.rounds import games_expected
from domain.tournament.tournament import Tournament
from projections.labels import distinct_name
from projections.tournament import TournamentEntryView, TournamentView
from services.errors import Blocked, Forbidden, Unreadable
from services.fields import BotId, Key
from services.limits import Limits
from services.log.repository import again_if_diverged
from services.log.store import new_keys
from services.players.store import Caller, PlayerStore
from services.players.visitor import Visitor, idempotency_key, matches, require_play, require_unlimited
from services.sharing.storage import GAME_BYTES, Storage
from services.times import now
from services.tournaments.advancing import Director
from services.tournaments.queries import TournamentQueries
from services.tournaments.repository import OpenTournament, TournamentRepository
from turnbook.codec import encode
from turnbook.errors import TooLarge

# Takes the newest state. Returns the command, or refuses a caller who may not send it.
Choice = Callable[[Tournament], TournamentCommand]


@frozen
class EntryRequest:
    invite: Key | None = None
    """Not needed for a public tournament, or to come back to one."""
    name: Name | None = None
    """By default your player's name."""


@frozen
class BotEntryRequest:
    bot: BotId
    name: Name | None = None


@frozen
class ForfeitRequest:
    player: Id | None = None
    entrant: int | None = None
    """In place of `player`: the entrant's number, which a bot has too."""


@frozen
class TournamentPlayed:
    entry: TournamentEntryView
    tournament: TournamentView
    """The tournament now, which may be later than the entry."""


class Entering:
    def __init__(
        self,
        logs: TournamentRepository,
        queries: TournamentQueries,
        director: Director,
        players: PlayerStore,
        storage: Storage,
        limits: Limits,
    ) -> None:
        self._logs = logs
        self._queries = queries
        self._director = director
        self._players = players
        self._storage = storage
        self._limits = limits

    @again_if_diverged
    async def join(
        self, id: str, visitor: Visitor, request: EntryRequest, key: str | None
    ) -> TournamentPlayed:
        opened, caller = await self._open(id, evolve(visitor, invite=request.invite))
        player, created = caller.player, opened.state.created
        if player.id not in opened.state.members and not matches(request.invite, opened.metadata.keys.invite):
            if created.settings.visibility != "public":
                raise Forbidden("This tournament is not public. Join it with its invite.")
            if await self._players.has_blocked(created.host, player.id):
                raise Blocked("The host does not take you in this tournament without its invite.")

        def choose(tournament: Tournament) -> TournamentCommand:
            known = tournament.entrant_of(player.id)
            name = known.name if known else _free_name(request.name or player.name, tournament)
            return EnterTournament(name, player.id)

        return await self._add(opened, caller, "join", request, key, choose)

    @again_if_diverged
    async def add_bot(
        self, id: str, visitor: Visitor, request: BotEntryRequest, key: str | None
    ) -> TournamentPlayed:
        opened, caller = await self._open_as_host(id, visitor)
        require_bot(opened.state.ruleset, request.bot)
        name = request.name or opened.state.ruleset.bots[request.bot].name

        def choose(tournament: Tournament) -> TournamentCommand:
            return EnterTournament(_free_name(name, tournament), bot=request.bot)

        return await self._add(opened, caller, "entrants", request, key, choose)

    @again_if_diverged
    async def withdraw(self, id: str, visitor: Visitor, key: str | None) -> TournamentPlayed:
        opened, caller = await self._open(id, visitor)
        if (own := opened.state.entrant_of(caller.player.id)) is None:
            raise Forbidden("You have not entered this tournament.")
        return await self._add(opened, caller, "withdraw", None, key, lambda _: WithdrawEntrant(own.entrant))

    @again_if_diverged
    async def forfeit(
        self, id: str, visitor: Visitor, request: ForfeitRequest, key: str | None
    ) -> TournamentPlayed:
        opened, caller = await self._open_as_host(id, visitor)
        if (request.player is None) == (request.entrant is None):
            raise InvalidRequest(Fault("/player", "Give either a player or an entrant."))
        found = opened.state.entrant_of(request.player)
        if (number := found.entrant if found else request.entrant) is None:
            raise Refusal("unknown_entrant", "That player has not entered this tournament.")
        return await self._add(opened, caller, "forfeit", request, key, lambda _: ForfeitEntrant(number))

    @again_if_diverged
    async def start(self, id: str, visitor: Visitor, key: str | None) -> TournamentPlayed:
        opened, caller = await self._open_as_host(id, visitor)
        return await self._add(opened, caller, "start", None, key, lambda _: StartTournament())

    @again_if_diverged
    async def abandon(self, id: str, visitor: Visitor, key: str | None) -> TournamentPlayed:
        opened, caller = await self._open_as_host(id, visitor)
        return await self._add(opened, caller, "abandon", None, key, lambda _: AbandonTournament())

    @again_if_diverged
    async def change_keys(self, id: str, visitor: Visitor, key: str | None) -> OpenTournament:
        opened, caller = await self._open_as_host(id, visitor)
        await self._logs.set_keys(opened, new_keys(), idempotency_key(caller, f"{id}/keys", key, b""))
        # A repeated request comes here too, and so finishes an interrupted change.
        await self._director.share_watch_key(opened)
        return opened

    async def remove_everywhere(self, player: str) -> None:
        """For a deleted player: withdraws them, and calls off the tournaments that only they could have started."""
        for id in await self._logs.store.unfinished_of(player):
            with suppress(Unreadable):
                opened = await self._logs.open(id)
                with suppress(WrongMoment):
                    await self._logs.add(opened, partial(_leaving, player))
                # A round that is paired already seats them. Its games must exist before they can be resigned.
                await self._director.advance(opened)

    async def _open(self, id: str, visitor: Visitor) -> tuple[OpenTournament, Caller]:
        opened, caller = await self._queries.visit(id, visitor), visitor.caller
        assert caller is not None
        require_play(caller)
        require_unlimited(caller)
        return opened, caller

    async def _open_as_host(self, id: str, visitor: Visitor) -> tuple[OpenTournament, Caller]:
        opened, caller = await self._open(id, visitor)
        if caller.player.id != opened.state.created.host:
            raise Forbidden("Only the tournament's host can do this.")
        return opened, caller

    async def _add(
        self,
        opened: OpenTournament,
        caller: Caller,
        path: str,
        request: object,
        key: str | None,
        choose: Choice,
    ) -> TournamentPlayed:
        def decide(tournament: Tournament) -> TournamentEntry:
            entry = log.decide(tournament, choose(tournament), now(), caller.token.id)
            if isinstance(entry.command, EnterTournament):
                self._require_room(log.fold(tournament, entry))
            return entry

        scoped_key = idempotency_key(caller, f"{opened.id}/{path}", key, encode(request))
        # Tried first, so that a refusal costs nothing. The games are then never refused for storage.
        if not opened.has_key(scoped_key) and (added := _games_added(opened.state, decide(opened.state))) > 0:
            await self._storage.charge(caller.player.id, GAME_BYTES * (added - 1))
        version = await self._logs.add(opened, decide, scoped_key)
        await self._director.advance(opened)
        return TournamentPlayed(
            self._queries.entry(opened, version), self._queries.shown(opened, Visitor(caller))
        )

    def _require_room(self, tournament: Tournament) -> None:
        """`tournament` has the new entrant already."""
        limits = self._limits
        if len(tournament.active) > limits.max_entrants:
            raise TooLarge(f"This tournament has {limits.max_entrants} entrants, which is the limit.")
        # Those who have left stay in every later version's state, which the cache holds.
        if len(tournament.entrants) > (most := 2 * limits.max_entrants):
            raise TooLarge(
                f"With those who have left, this tournament has had {most} entrants, which is the limit."
            )
        if games_expected(tournament) > (most := limits.max_tournament_games):
            raise TooLarge(
                f"With one more entrant this tournament would have over {most} games, which is the limit."
            )
        if tournament.version > limits.max_entries:
            raise TooLarge(f"Past {limits.max_entries} entries in its log a tournament takes no new entrant.")


def _free_name(wanted: str, tournament: Tournament) -> str:
    return distinct_name(wanted, (each.name for each in tournament.entrants))


def _games_added(before: Tournament, entry: TournamentEntry) -> int:
    """The start adds all the games that are expected, and each later entrant some more."""
    if isinstance(entry.command, StartTournament):
        return games_expected(before)
    if isinstance(entry.command, EnterTournament) and before.status == "playing":
        return games_expected(log.fold(before, entry)) - games_expected(before)
    return 0


def _leaving(player: str, tournament: Tournament) -> TournamentEntry:
    if tournament.status == "waiting" and tournament.created.host == player:
        return log.decide(tournament, AbandonTournament(), now())
    if (own := tournament.entrant_of(player)) is None:
        raise WrongMoment("not_entered", "The player only hosts it, and it runs by itself.")
    return log.decide(tournament, WithdrawEntrant(own.entrant), now())

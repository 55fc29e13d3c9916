"""Playing again: one new game for everyone who asks, with the same settings and the seats kept."""

import hmac
from uuid import UUID

from attrs import asdict

from domain.ruleset import AnyRuleset, WrongMoment
from domain.table.entry import Entry
from domain.table.founding import GameCreated
from domain.table.table import Seat, Table
from services.errors import Forbidden, NotFound
from services.games.access import require_actor, visit
from services.games.creating import Creating, NewGame
from services.games.playing import JoinRequest, Playing
from services.games.repository import GameRepository, OpenGame
from services.games.seats import NewSeat
from services.log.repository import again_if_diverged
from services.players.store import Caller, PlayerStore
from services.players.visitor import Visitor, require_unlimited
from turnbook.codec import dump


class Rematches:
    def __init__(
        self, games: GameRepository, creating: Creating, playing: Playing, players: PlayerStore
    ) -> None:
        self._games = games
        self._creating = creating
        self._playing = playing
        self._players = players

    @again_if_diverged
    async def ask(self, id: str, visitor: Visitor) -> OpenGame:
        """Safe to repeat: everyone works out the same id, and each step does nothing if it is done."""
        old, caller = await visit(self._games, id, visitor), visitor.caller
        _require_rematch(old, require_actor(old, visitor))
        assert caller is not None
        require_unlimited(caller)
        named = old.metadata.rematch
        new_id = named or _id_after(old, id)
        while (made := await self._games.made_before(new_id, None)) and _never_played(made.table):
            new_id = _id_after(old, new_id)
        if made is None:
            await self._create(old, new_id, caller)
        if named != new_id:
            await self._games.store.name_rematch(id, new_id, named)
            await self._games.metadata_changed(old)
        try:
            new = await visit(self._games, new_id, Visitor(caller))
        except NotFound:
            raise WrongMoment("no_rematch", "The rematch is private, and has no seat for you.") from None
        for seat in new.table.seats:
            if new.table.status == "waiting" and seat.open and seat.kept_for == caller.player.id:
                await self._playing.join(
                    new_id, visitor, JoinRequest(seat=seat.seat), f"rematch/{new.table.version}"
                )
        return new

    async def _create(self, old: OpenGame, id: str, caller: Caller) -> None:
        table, settings, created = old.table, old.table.settings, old.history.entry(1).events[0]
        assert isinstance(created, GameCreated)
        given = dump(table.setup.options)
        if created.house_content:
            given.pop("content", None)
        request = NewGame(
            ruleset=table.ruleset.id,
            seats=tuple([await self._same_seat(seat, caller.player.id) for seat in table.seats]),
            options=given,
            **asdict(settings, recurse=False),
        )

        async def build(id: str) -> tuple[AnyRuleset, Entry]:
            options = self._creating.options_for(table.ruleset, given)
            return table.ruleset, await self._creating.first_entry(id, caller, request, options)

        await self._creating.make(caller, None, old.metadata.pace_ms, build, id)

    async def _same_seat(self, seat: Seat, me: str) -> NewSeat:
        player = seat.player or seat.kept_for
        if seat.player is None and seat.bot:
            return NewSeat("bot", seat.bot, None, seat.name, seat.colour)
        if player is None or await self._players.find(player) is None:
            return NewSeat("open", colour=seat.colour)
        if seat.player == me:
            return NewSeat("me", None, None, seat.name, seat.colour)
        return NewSeat("open", None, player, None, seat.colour)


def _id_after(old: OpenGame, previous: str) -> str:
    return str(
        UUID(bytes=hmac.digest(old.metadata.key, f"rematch/{previous}".encode(), "sha256")[:16], version=4)
    )


def _never_played(table: Table) -> bool:
    return table.status == "abandoned" and table.started is None


def _require_rematch(game: OpenGame, player: str) -> None:
    table = game.table
    if player != table.setup.host and all(seat.player != player for seat in table.seats):
        raise Forbidden("Only the game's host and its players can ask for a rematch.")
    if not table.over:
        raise WrongMoment("game_not_finished", "A rematch can begin once this game is over.")
    if table.setup.tournament:
        raise WrongMoment("no_rematch", "A tournament seats its own games.")
    if table.campaigns_named():
        raise WrongMoment("no_rematch", "A campaign's next game is started from the campaign.")

"""The operator's table of bots, which starts a new game whenever its last one has ended."""

import asyncio
from typing import Final
from uuid import UUID, uuid5

import structlog

from domain.ruleset import AnyRuleset, Refusal, Rulesets
from domain.table.entry import Entry
from domain.table.founding import require_bot, require_seat_count
from services.errors import RateLimited
from services.games.creating import Creating, NewGame
from services.games.seats import NewSeat
from services.lobby.store import LobbyFilter, LobbyStore
from services.players.store import Caller, Player, Token
from services.tasks import forever
from services.times import from_millis

log = structlog.get_logger()
# The games' host. No player has this id, so nobody can act for it.
HOUSE: Final = "00000000-0000-4000-8000-000000000001"
_CALLER: Final = Caller(
    Player(HOUSE, "TV", from_millis(0)), Token(HOUSE, "play", None, None, from_millis(0)), b""
)
_CHECK_SECONDS: Final = 2


def house_game(table: str, pace_ms: int, rulesets: Rulesets) -> NewGame:
    """Reads a ruleset and its seats' bots, with spaces or commas between. Raises `Refusal` if they cannot play."""
    name, *bots = table.replace(",", " ").split() or [""]
    if name not in rulesets:
        raise Refusal("unknown_ruleset", f"It must begin with a ruleset: {', '.join(rulesets)}.")
    require_seat_count(rulesets[name], len(bots))
    for bot in bots:
        require_bot(rulesets[name], bot)
    return NewGame(name, tuple(NewSeat("bot", bot) for bot in bots), pace_ms=pace_ms, tags=("tv",))


class HouseTable:
    def __init__(
        self, game: NewGame, creating: Creating, lobby: LobbyStore, rulesets: Rulesets, installation: str
    ) -> None:
        self._game = game
        self._creating = creating
        self._lobby = lobby
        self._ruleset = rulesets[game.ruleset]
        self._installation = installation

    async def run(self) -> None:
        await forever(self._keep_playing, _CHECK_SECONDS)

    async def _keep_playing(self) -> None:
        own = LobbyFilter(viewer=HOUSE, host=HOUSE, ruleset=self._game.ruleset)
        last = next((each.row for each in await self._lobby.page(own, False, None, 1)), None)
        if last is None or last.ended_at:
            # Every process works out the same id, so they start one game between them.
            id = uuid5(UUID(self._installation), last.summary.id if last else self._game.ruleset)
            try:
                await self._creating.make(_CALLER, None, self._game.pace_ms, self._first_entry, str(id))
            except RateLimited as limit:
                log.warning("tv_table_paused", cause=limit.detail)
                await asyncio.sleep(limit.retry_after)

    async def _first_entry(self, id: str) -> tuple[AnyRuleset, Entry]:
        options = self._creating.options_for(self._ruleset, {})
        return self._ruleset, await self._creating.first_entry(id, _CALLER, self._game, options)

"""Listing games, and the records of finished ones in bulk."""

from collections.abc import AsyncGenerator
from typing import Annotated, Final, Literal

from domain.evolving import evolve, frozen
from domain.ruleset import Rulesets
from domain.shapes import Between, Matching, RulesetId
from domain.table.entry import Id
from domain.table.table import Status, Tag
from projections.game import Live, LobbyGame
from projections.lobby import LobbyRow
from services.errors import Unauthenticated
from services.games.access import confined_keys
from services.games.queries import GameQueries
from services.games.records import Records
from services.games.repository import GameRepository
from services.lobby.delayed_rows import with_delay
from services.lobby.interest import by_interest
from services.lobby.store import Listed, LobbyFilter, LobbyPosition, LobbyStore
from services.players.masking import Masking
from services.players.store import Caller
from services.players.visitor import Visitor
from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import Encoded, as_encoded, with_items
from services.sharing.slices import Slices
from services.times import from_millis, now, to_millis
from turnbook.codec import encode
from turnbook.records.formats import Record

_PAGE: Final = 200
LobbyCursor = Annotated[str, Matching("[0-9]{1,9}_[0-9]{1,13}_[0-9a-f]{32}", "the `next` of an earlier page")]


@frozen
class LobbyQuery:
    status: Status | None = None
    ruleset: RulesetId | None = None
    player: Id | Literal["me"] | None = None
    """Games in which this player has a seat, or one kept."""
    host: Id | Literal["me"] | None = None
    my_turn: bool = False
    """Games that wait for you."""
    tag: Tag | None = None
    """Anyone can use any tag, so a league filters by `host` too."""
    sort: Literal["newest", "watchers", "interest"] = "newest"
    """`interest` puts moving, close, late and watched games first. It ranks the 500 most watched or newest."""
    limit: Annotated[int, Between(1, 200)] = 50
    cursor: LobbyCursor | None = None


@frozen
class GamePage:
    items: tuple[LobbyGame, ...]
    next: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


@frozen
class ExportFilters:
    ruleset: RulesetId | None = None
    status: Status | None = None
    """Only finished games are listed, so any other status gives none."""
    player: Id | Literal["me"] | None = None
    """Games in which this player had a seat."""
    host: Id | Literal["me"] | None = None
    my_turn: bool = False
    """A finished game waits for nobody, so this gives none."""
    tag: Tag | None = None
    """Anyone can use any tag, so a league filters by `host` too."""


@frozen
class ExportQuery(ExportFilters):
    sort: Literal["newest", "watchers"] = "newest"
    limit: Annotated[int, Between(1, 50)] = 20
    cursor: LobbyCursor | None = None


@frozen
class RecordPage:
    items: tuple[Record, ...]
    next: str | None
    """Pass it as `cursor` for the next page. Null on the last."""
    total: int | None
    """On the first page, how many there are in all."""


def filter_of(caller: Caller | None, query: LobbyQuery | ExportFilters) -> LobbyFilter:
    """The games that the query asks for and the caller may list."""
    me = caller.player.id if caller else None
    if me is None and (query.my_turn or "me" in (query.player, query.host)):
        raise Unauthenticated("To list your own games, send your token.")
    player, host = (me if who == "me" else who for who in (query.player, query.host))
    mine = query.my_turn or (me is not None and me in (player, host))
    return LobbyFilter(
        # The open lobby looks the same to everyone. A filter adds your own unlisted and private games.
        viewer=me if mine or player or host or query.tag else None,
        only_game=caller.token.game if caller else None,
        copies=mine,
        status="playing" if query.my_turn and query.status is None else query.status,
        ruleset=query.ruleset,
        player=player,
        host=host,
        waiting_for=me if query.my_turn else None,
        tag=query.tag,
    )


def finished_filter(caller: Caller | None, query: ExportFilters) -> LobbyFilter | None:
    """The finished games that the query asks for and whose records the caller may read. None if it rules out all."""
    only = filter_of(caller, query)
    if query.my_turn or query.status not in (None, "finished"):
        return None
    # A sealed game is not public, so only a viewer's own games can include one.
    return evolve(only, status="finished", copies=False, sealed=False if only.viewer else None)


class Lobby:
    def __init__(
        self,
        store: LobbyStore,
        games: GameRepository,
        queries: GameQueries,
        records: Records,
        rulesets: Rulesets,
        masking: Masking,
        slices: Slices,
        answers: HeavyAnswers,
    ) -> None:
        self._masking = masking
        self._slices = slices
        self._answers = answers
        self._store = store
        self._games = games
        self._queries = queries
        self._records = records
        self._rulesets = rulesets

    async def games(self, caller: Caller | None, query: LobbyQuery) -> Encoded:
        """A `GamePage`."""
        # Leave out games whose ruleset is not installed: nobody could open them, and clients have no schema for them.
        only = evolve(filter_of(caller, query), among=list(self._rulesets))
        if query.sort == "interest":
            listed, following = await self._most_interesting(only, query.cursor, query.limit)
        else:
            listed, following = await self._page(only, query.sort == "watchers", query.cursor, query.limit)
        seen = [await self._with_delay(each, caller) for each in listed]
        items = (self._masking.encode(self._shown(each, caller)) for each in seen if each)
        return await with_items(self._slices.job(), encode(GamePage((), following)), "items", items)

    async def export(self, query: ExportQuery, caller: Caller | None = None) -> Encoded:
        """A `RecordPage`."""
        if (only := finished_filter(caller, query)) is None:
            return as_encoded(encode(RecordPage((), None, None if query.cursor else 0)))
        return await self._answers.build(lambda: self._export(only, query))

    async def every(self, only: LobbyFilter) -> AsyncGenerator[LobbyRow]:
        """All the games that pass the filter, newest first, read a page at a time."""
        cursor = None
        while True:
            listed, cursor = await self._page(only, False, cursor, _PAGE)
            for each in listed:
                yield each.row
            if cursor is None:
                return

    async def _export(self, only: LobbyFilter, query: ExportQuery) -> Encoded:
        listed, following = await self._page(only, query.sort == "watchers", query.cursor, query.limit)
        records = [
            await self._records.encoded(each.row.summary.id, each.row.summary.version) for each in listed
        ]
        shell = RecordPage((), following, None if query.cursor else await self._store.count(only))
        return await with_items(self._slices.job(), encode(shell), "items", records)

    async def _page(
        self, only: LobbyFilter, by_watchers: bool, cursor: str | None, limit: int
    ) -> tuple[list[Listed], str | None]:
        after: LobbyPosition | None = None
        if cursor:
            watchers, since_epoch, id = cursor.split("_")
            after = int(watchers), from_millis(int(since_epoch)), id
        found = await self._store.page(only, by_watchers, after, limit + 1)
        listed = await self._slices.job().collect(found)
        if len(listed) <= limit:
            return listed, None
        last = listed[limit - 1]
        created, id = last.row.summary.created_at, last.row.summary.id.replace("-", "")
        millis = to_millis(created)
        return listed[:limit], f"{last.watchers if by_watchers else 0}_{millis}_{id}"

    async def _most_interesting(
        self, only: LobbyFilter, cursor: str | None, limit: int
    ) -> tuple[list[Listed], str | None]:
        # Interest fades with time, so the cursor holds the time at which the first page was ranked.
        interest, millis, id = cursor.split("_") if cursor else (None, str(to_millis(now())), "")
        ranked = [
            (each_interest, each.row.summary.id.replace("-", ""), each)
            for each_interest, each in await by_interest(
                self._store, self._games, only, from_millis(int(millis)), self._slices
            )
        ]
        rest = [each for each in ranked if interest is None or each[:2] < (int(interest), id)]
        last = rest[limit - 1] if len(rest) > limit else None
        return [each for _, _, each in rest[:limit]], last and f"{last[0]}_{millis}_{last[1]}"

    async def _with_delay(self, listed: Listed, caller: Caller | None) -> Listed | None:
        member = Visitor(caller).player_at(listed.row.summary.id) in listed.row.members
        return listed if member else await with_delay(self._games, listed)

    def _shown(self, listed: Listed, caller: Caller | None) -> LobbyGame:
        summary = self._masking.erase_among(listed.row.people, listed.row.summary)
        live = Live(
            self._queries.deadlines(listed.row.waits, summary.turn_seconds),
            listed.watchers,
            listed.pace_ms,
            sealed=listed.row.sealed,
        )
        if (
            caller is None
            or caller.player.id not in listed.row.members
            or caller.token.game not in (None, summary.id)
        ):
            return LobbyGame(summary, live)
        keys = confined_keys(summary.id, summary.tags, listed.keys) if caller.token.game else listed.keys
        return LobbyGame(summary, live, keys.invite if caller.token.may_play else None, keys.watch_key)

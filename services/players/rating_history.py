"""How each of a player's rated games changed their rating."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Protocol

from domain.evolving import frozen
from domain.shapes import Between, Matching, RulesetId
from projections.ratings import RatedGame, Skill, rate
from services.players.players import Players
from services.players.visitor import Visitor
from services.sharing.slices import Slices
from services.times import from_millis, to_millis


@frozen
class RatingHistoryQuery:
    ruleset: RulesetId | None = None
    limit: Annotated[int, Between(1, 200)] = 100
    cursor: Annotated[str, Matching("[0-9]{1,13}_[0-9]{1,4}", "the `next` of an earlier page")] | None = None


@frozen
class RatingChange:
    ruleset: str
    game: str | None
    """Null unless the game is public or you were in it."""
    time: datetime
    place: int
    before: int
    rating: int


@frozen
class RatingHistory:
    items: tuple[RatingChange, ...]
    next: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


@frozen
class CountedGame:
    id: str
    ruleset: str
    ended_at: datetime
    public: bool
    members: Sequence[str]
    result: RatedGame
    skills_before: Mapping[str, Skill]


class RatingHistoryStore(Protocol):
    async def counted(
        self, player: str, ruleset: str | None, until: datetime | None, skip: int, limit: int
    ) -> Iterable[CountedGame]:
        """The games that counted for the player, newest first. Each is decoded only when it is reached."""


class RatingHistories:
    def __init__(self, store: RatingHistoryStore, players: Players, slices: Slices) -> None:
        self._store = store
        self._players = players
        self._slices = slices

    async def of(self, player: str, visitor: Visitor, query: RatingHistoryQuery) -> RatingHistory:
        # Reading the profile refuses an unknown player, and counts any game that is still waiting.
        await self._players.profile(player)
        # The cursor holds a time and how many games of that very time were sent. An id would give away unlisted games.
        millis, sent = map(int, query.cursor.split("_")) if query.cursor else (0, 0)
        until = from_millis(millis) if query.cursor else None
        games = await self._store.counted(player, query.ruleset, until, sent, query.limit + 1)
        changes = await self._slices.job().collect(_change(game, player, visitor) for game in games)
        page = tuple(changes[: query.limit])
        if len(changes) <= query.limit:
            return RatingHistory(page, None)
        last = page[-1].time
        sent = sum(each.time == last for each in page) + (sent if last == until else 0)
        return RatingHistory(page, f"{to_millis(last)}_{sent}")


def _change(game: CountedGame, player: str, visitor: Visitor) -> RatingChange:
    result = game.result
    return RatingChange(
        ruleset=game.ruleset,
        game=game.id if game.public or visitor.player_at(game.id) in game.members else None,
        time=game.ended_at,
        place=next(each.place for each in result.outcome.ranking if result.seats[each.seat].player == player),
        before=game.skills_before[player].rating,
        rating=rate(result, game.skills_before)[player].rating,
    )

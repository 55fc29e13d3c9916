"""The ratings' read model. It always equals a fold of each ruleset's rated games in the order that they finished."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, Final

from attrs import astuple, frozen
from psycopg import AsyncConnection
from psycopg.types.json import Jsonb

from infra.postgres.database import Database
from projections.ratings import BOT, RatedGame, Skill, rate
from services.players.ratings import Rated, Uncounted
from services.times import now
from turnbook.codec import decode, reload

_LOCK: Final = 0x72617465
_RATED: Final = "rated AND status = 'finished'"
_UNCOUNTED: Final = """
SELECT log_id, ruleset, players::text[] FROM outbox JOIN lobby ON game_id = log_id
WHERE topic = 'ratings' ORDER BY ended_at, log_id
"""
# With both ends of the range given, a generic plan expects few rows, and so uses the index.
_FROM: Final = f"""
SELECT game_id, ended_at, body, skills_before FROM lobby
WHERE {_RATED} AND ruleset = %(ruleset)s AND ended_at BETWEEN %(ended)s AND %(until)s
    AND (ended_at, game_id) >= (%(ended)s, %(game)s::uuid)
ORDER BY ended_at, game_id LIMIT %(limit)s
"""
_SKILLS: Final = "SELECT subject, mu, sigma, games, wins FROM ratings WHERE ruleset = %s"
_SET: Final = """
INSERT INTO ratings (ruleset, subject, mu, sigma, games, wins, rating)
SELECT %s, * FROM unnest(%s::text[], %s::float8[], %s::float8[], %s::integer[], %s::integer[], %s::integer[])
ON CONFLICT (subject, ruleset) DO UPDATE SET (mu, sigma, games, wins, rating) =
    (excluded.mu, excluded.sigma, excluded.games, excluded.wins, excluded.rating)
WHERE ratings.* IS DISTINCT FROM excluded.*
"""
_SET_BEFORE: Final = "UPDATE lobby SET skills_before = %s WHERE game_id = %s"
_RANKED: Final = "subject NOT IN (SELECT id::text FROM players WHERE banned OR deleted_at IS NOT NULL)"
_SHOWN: Final = f"""
SELECT ruleset, subject,
    (SELECT name FROM players WHERE id = CASE WHEN starts_with(subject, '{BOT}') THEN NULL ELSE subject::uuid END),
    (SELECT count(*) + 1 FROM ratings WHERE ruleset = own.ruleset AND rating > own.rating AND {_RANKED}),
    mu, sigma, games, wins
FROM
"""
_PAGE: Final = 500
_EARLIEST: Final = datetime(1970, 1, 1, tzinfo=UTC)
_LATEST: Final = datetime(9999, 1, 1, tzinfo=UTC)
# Statements time out in seconds, so a game that ended this long ago has either committed or never will.
_SETTLED: Final = timedelta(minutes=1)


@frozen
class _Game:
    id: str
    ended_at: datetime
    result: RatedGame
    skills_before: dict[str, list[Any]] | None
    """Its players' skills before it, or None until it is counted. With these it can be reverted and recounted."""


class PostgresRatings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def uncounted(self) -> list[Uncounted]:
        return [Uncounted(*row) for row in await self._database.rows(_UNCOUNTED)]

    async def count(self, game: str) -> None:
        found = await self._database.rows(
            f"SELECT ruleset, ended_at FROM lobby WHERE game_id = %s AND {_RATED}", (game,)
        )
        for ruleset, ended_at in found:
            async with self._locked(ruleset) as connection:
                removed = await connection.execute(
                    "DELETE FROM outbox WHERE log_id = %s AND topic = 'ratings'", (game,)
                )
                if removed.rowcount:
                    await _count_from(connection, ruleset, ended_at, game)

    async def rebuild(self) -> None:
        statement = f"SELECT DISTINCT ruleset FROM lobby WHERE {_RATED}"
        found = [
            *await self._database.rows(statement),
            *await self._database.rows("SELECT DISTINCT ruleset FROM ratings"),
        ]
        for (ruleset,) in sorted(set(found)):
            await self._rebuild(ruleset)

    async def of(self, subject: str) -> list[Rated]:
        statement = f"{_SHOWN} ratings own WHERE subject = %s AND {_RANKED} ORDER BY ruleset"
        return _rated(await self._database.rows(statement, (subject,)))

    async def page(
        self, ruleset: str, offset: int, limit: int, after: tuple[int, str] | None = None
    ) -> list[Rated]:
        order = "ORDER BY rating DESC, subject"
        beyond = (
            "rating <= %(rating)s AND (rating < %(rating)s OR subject > %(subject)s)" if after else "true"
        )
        best = f"SELECT * FROM ratings WHERE ruleset = %(ruleset)s AND {beyond} AND {_RANKED} {order}"
        statement = f"{_SHOWN} ({best} OFFSET %(offset)s LIMIT %(limit)s) own {order}"
        position = dict(zip(("rating", "subject"), after or (), strict=False))
        parameters = {"ruleset": ruleset, "offset": offset, "limit": limit, **position}
        return _rated(await self._database.rows(statement, parameters))

    async def _rebuild(self, ruleset: str) -> None:
        """Takes the lock only for the last minute's games and the final write, so servers go on meanwhile."""
        skills: dict[str, Skill] = {}
        settled = now() - _SETTLED
        async with self._database.connection() as connection:
            async for game in _games(connection, ruleset, _EARLIEST, until=settled):
                await _fold(connection, skills, game)
        async with self._locked(ruleset) as connection:
            async for game in _games(connection, ruleset, settled + timedelta(microseconds=1)):
                await _fold(connection, skills, game)
            await _store(connection, ruleset, skills)
            statement = (
                "DELETE FROM ratings WHERE ruleset = %s AND subject NOT IN (SELECT unnest(%s::text[]))"
            )
            await connection.execute(statement, (ruleset, list(skills)))

    @asynccontextmanager
    async def _locked(self, ruleset: str) -> AsyncIterator[AsyncConnection[Any]]:
        async with self._database.connection() as connection, connection.transaction():
            # Otherwise a process that froze here would keep the lock from all the others.
            await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '2s'")
            await connection.execute("SELECT pg_advisory_xact_lock(%s, hashtext(%s))", (_LOCK, ruleset))
            yield connection


async def _count_from(connection: AsyncConnection[Any], ruleset: str, ended_at: datetime, first: str) -> None:
    """Counts a game. Games can commit out of order, so any later ones are taken back and counted again after it."""
    later = [game async for game in _games(connection, ruleset, ended_at, first)]
    games = [game for game in later if game.id == first or game.skills_before is not None]
    subjects = list({seat.subject for game in games for seat in game.result.seats})
    cursor = await connection.execute(f"{_SKILLS} AND subject = ANY (%s)", (ruleset, subjects))
    skills = {subject: Skill(*skill) for subject, *skill in await cursor.fetchall()}
    for game in reversed(games):
        skills |= {subject: Skill(*skill) for subject, skill in (game.skills_before or {}).items()}
    for game in games:
        await _fold(connection, skills, game)
    await _store(connection, ruleset, skills)


async def _games(
    connection: AsyncConnection[Any],
    ruleset: str,
    ended_at: datetime,
    first: str = "0" * 32,
    until: datetime = _LATEST,
) -> AsyncIterator[_Game]:
    """The rated games from that time and id on, in order, a page at a time."""
    while True:
        start = {"ruleset": ruleset, "ended": ended_at, "game": first, "until": until, "limit": _PAGE + 1}
        rows = await (await connection.execute(_FROM, start)).fetchall()
        for id, ended, body, before in rows[:_PAGE]:
            yield _Game(id, ended, reload(decode(body)["summary"], RatedGame), before)
        if len(rows) <= _PAGE:
            return
        first, ended_at = rows[_PAGE][:2]


async def _fold(connection: AsyncConnection[Any], skills: dict[str, Skill], game: _Game) -> None:
    after = rate(game.result, skills)
    before = {subject: list(astuple(skills.get(subject, Skill()))) for subject in after}
    if before != game.skills_before:
        await connection.execute(_SET_BEFORE, (Jsonb(before), game.id))
    skills |= after


async def _store(connection: AsyncConnection[Any], ruleset: str, skills: Mapping[str, Skill]) -> None:
    if skills:
        rows = [(subject, *astuple(skill), skill.rating) for subject, skill in skills.items()]
        await connection.execute(_SET, (ruleset, *map(list, zip(*rows, strict=True))))


def _rated(rows: list[Any]) -> list[Rated]:
    return [
        Rated(ruleset, subject, name, rank, Skill(*skill)) for ruleset, subject, name, rank, *skill in rows
    ]

"""A database with a long and lopsided past, made in SQL. Its games can be listed and appended to, but not opened."""

import random
from contextlib import asynccontextmanager
from datetime import timedelta
from itertools import count

from attrs import evolve

from domain.ruleset import rank
from infra.postgres import schema
from infra.postgres.admin.citus import distribute
from infra.postgres.connecting import connect
from infra.postgres.database import Database
from projections.game import Keys
from projections.lobby import lobby_row
from services.log.store import Append, LogMetadata, StoredEntry
from tests.support.offline import START, Offline, player_id
from tests.support.stores import SHARDS
from turnbook.codec import encode

VETERAN, NEWCOMER = player_id(1), player_id(2)
PLAYERS = 1000
ROW = lobby_row(Offline("solus-grid", 2).history().last, "commitment")
_BODY = encode(evolve(ROW, summary=evolve(ROW.summary, outcome=rank({0: (1,), 1: (0,)}))))
_BEFORE_LISTINGS = 3
_LOBBY = (
    "game_id, version, ruleset, status, public, copied, rated, host, members, players, waited, undo_asked, tags, "
    "created_at, ended_at, body, skills_before"
)


def game_id(number):
    return f"{number * 0x9E3779B1 % 2**32:08x}-0000-4000-8000-000000000000"


def _games(total):
    """Half are the veteran's, nearly all finished and unlisted. Whatever is rare is also old, and so hard to find."""
    chance, numbers = random.Random(1), count()

    def game(host, status, public, ruleset="solus-grid", tags=(), other=None):
        number = next(numbers)
        players = sorted({host, other or player_id(chance.randrange(3, PLAYERS))})
        # Three at a time, so that pages end among games of one instant.
        created = START + timedelta(seconds=number // 3)
        over = status in ("finished", "abandoned")
        return (
            *(
                game_id(number),
                1,
                ruleset,
                status,
                public,
                not public and number % 7 == 0,
                status == "finished",
            ),
            *(host, players, players, [chance.choice(players)] * (status == "playing"), False, list(tags)),
            *(created, created + timedelta(seconds=1) if over else None, _BODY, "{}" if over else None),
        )

    for status in ("waiting", "playing", "finished", "abandoned") * 3:
        for public in (True, False):
            yield game(VETERAN, status, public, "solar-175", ["cup"], NEWCOMER)
            yield game(NEWCOMER, status, public, tags=["league", "é \\1\\"])
    for _ in range(total // 2):
        yield game(VETERAN, "finished", chance.random() < 0.1, tags=["league"])
        status = "playing" if chance.random() < 0.2 else "finished"
        yield game(player_id(chance.randrange(3, PLAYERS)), status, chance.random() < 0.5)


def filled(stores, total):
    """By way of an older schema, so that the migration lists the games as it would in an upgrade."""
    url = stores.new_database(distributed=False)
    with connect(url) as connection:
        schema.upgrade(connection, _BEFORE_LISTINGS)
        with connection.cursor().copy(f"COPY lobby ({_LOBBY}) FROM STDIN") as copy:
            for row in _games(total):
                copy.write_row(row)
        connection.execute(
            """
            INSERT INTO games (id, key, invite, watch_key, pace_ms, clock_due_at)
            SELECT game_id, '', game_id, '', 0, CASE WHEN status = 'playing' THEN timestamptz '2040-01-01' END
            FROM lobby;
            INSERT INTO entries SELECT game_id, 1, '', 'hash' FROM lobby;
            INSERT INTO players SELECT DISTINCT unnest(members), 'Ana', ''::bytea, now() FROM lobby;
            INSERT INTO tokens SELECT uuid_send(id), id, id, 'owner', NULL, NULL, now() FROM players
            """
        )
        for number in range(0, 60, 5):
            connection.execute(
                "UPDATE games SET watchers = %s WHERE id = %s", (1 + number % 3, game_id(number))
            )
        for number in (4, 9, 20):
            connection.execute("UPDATE games SET hidden = true WHERE id = %s", (game_id(number),))
        schema.upgrade(connection, schema.newest())
        connection.execute("ANALYZE")
    if stores.has_citus:
        distribute(url, SHARDS)
    return url


@asynccontextmanager
async def opened(url):
    """With one connection, so that what it counts or reports is all that was done."""
    database = Database(url, 1, 60)
    await database.open()
    try:
        yield database
    finally:
        await database.close()


def append_to(game, version, entries=1, work=(), **changes):
    """One that follows that version, or founds the game after version 0."""
    summary = evolve(ROW.summary, id=game, version=version + entries, **changes)
    stored = [StoredEntry(version + 1 + each, b"{}", "hash") for each in range(entries)]
    founded = LogMetadata(b"key", Keys(game, ""))
    return Append(
        game, "hash", stored, evolve(ROW, summary=summary), work, VETERAN, None if version else founded
    )

"""Every kind of lobby page of a filled database, against a plain filter over all its games."""

from itertools import product

import psycopg
from psycopg.rows import namedtuple_row
from psycopg.types.string import TextLoader

from infra.postgres.lobby import PostgresLobby
from services.lobby.store import LobbyFilter
from tests.scaling.filled import NEWCOMER, VETERAN, game_id
from tests.support.rulesets import RULESETS

PAGE = 5


def filters():
    """As the lobby makes them, for a visitor, for two players and for a token that is bound to one game."""
    subjects = [
        {},
        *({name: who} for name in ("player", "host") for who in (VETERAN, NEWCOMER)),
        *({"tag": tag} for tag in ("league", "cup", "é \\1\\")),
        {"host": VETERAN, "tag": "cup"},
        {"host": VETERAN, "tag": "league"},
        {"player": NEWCOMER, "tag": "league"},
        {"player": NEWCOMER, "host": VETERAN},
    ]
    narrowings = [
        {},
        {"status": "finished"},
        {"status": "abandoned"},
        {"ruleset": "solar-175"},
        {"status": "waiting", "ruleset": "solus-grid"},
    ]
    viewers = [(None, None), (VETERAN, None), (NEWCOMER, None), (VETERAN, game_id(10))]
    for subject, narrowed, (viewer, only_game) in product(subjects, narrowings, viewers):
        if subject or not viewer:
            yield LobbyFilter(viewer, only_game, viewer in subject.values(), **subject, **narrowed)
    for (viewer, only_game), narrowed in product(
        viewers[1:], ({}, {"tag": "league"}, {"ruleset": "solar-175"})
    ):
        yield LobbyFilter(viewer, only_game, True, "playing", waiting_for=viewer, **narrowed)


def every_game(url):
    with psycopg.connect(url, row_factory=namedtuple_row) as connection:
        connection.adapters.register_loader("uuid", TextLoader)
        return connection.execute(
            "SELECT id, status, ruleset, public, hidden, copied, host, members, players, waited, tags, created_at, "
            "watchers FROM lobby JOIN games ON id = game_id ORDER BY created_at DESC, id DESC"
        ).fetchall()


def matches(game, only):
    own = (
        only.viewer in game.members and (only.copies or not game.copied) and only.only_game in (None, game.id)
    )
    return (
        (own or (game.public and not game.hidden))
        and only.status in (None, game.status)
        and only.ruleset in (None, game.ruleset)
        and only.host in (None, game.host)
        and only.player in (None, *game.players)
        and only.waiting_for in (None, *game.waited)
        and only.tag in (None, *game.tags)
    )


async def check_pages(url, database, read):
    """The first page, one from the third game on, and the last of each list, in both orders."""
    lobby, games = PostgresLobby(database, RULESETS), every_game(url)

    async def pages(only, newest):
        for by_watchers in (False, True):
            wanted = sorted(newest, key=lambda game: -game.watchers) if by_watchers else newest
            for start in {0, min(2, len(wanted)), max(0, len(wanted) - PAGE)}:
                last = wanted[start - 1] if start else None
                after = last and (last.watchers * by_watchers, last.created_at, last.id)
                page = await lobby.page(only, by_watchers, after, PAGE)
                assert [each.keys.invite for each in page] == [game.id for game in wanted[start:][:PAGE]], (
                    only
                )

    for only in filters():
        await read(pages(only, [game for game in games if matches(game, only)]), only)
    for status, ruleset in (("finished", None), ("finished", "solar-175"), ("playing", None)):
        only = LobbyFilter(status=status, ruleset=ruleset)
        assert await lobby.count(only) == sum(matches(game, only) for game in games)

"""Filling a database with copies of a few real games, far faster than they could be played.

A copy has its template's row in every table that has a game's id, and the last `ENTRIES` entries. So lists
can show it, but it cannot be opened. Each 40 copies have four new players, with a token each.
"""

from psycopg import sql

from tests.benchmarks.service.rig import query

ENTRIES = 10
GAMES_A_PLAYER = 10

_GAME = "md5('game ' || n)::uuid"
_SEATS = [f"md5('player ' || n / {4 * GAMES_A_PLAYER} * 4 + {seat})::uuid" for seat in range(4)]
# One of the real players has a hundredth of all games behind them, as a league's bot would.
_HOST = f"CASE WHEN n %% 100 = 99 THEN %(veteran)s::uuid ELSE {_SEATS[0]} END"
_PLAYERS = f"ARRAY[{', '.join([_HOST, *_SEATS[1:]])}]"
_LOBBY = {
    "host": _HOST,
    "members": f"({_PLAYERS})[:cardinality(members)]",
    "players": f"({_PLAYERS})[:cardinality(players)]",
    "waited": f"({_PLAYERS})[:cardinality(waited)]",
    "created_at": "created_at - n * interval '1 minute'",
    "ended_at": "ended_at - n * interval '1 minute'",
}
# A copy's items go before the real ones in the feed, three places for each game.
_FEED = {"position": "3 * n + array_position(ARRAY['created', 'started', 'finished'], type)"}
_CHANGED = {"lobby": _LOBBY, "feed": _FEED}
_PLAYER = "md5('player ' || n)::uuid"
_TOKEN = {"hash": "sha256(int4send(n))", "id": "md5('token ' || n)::uuid", "player": _PLAYER}
# From the catalogue, so that a column or a table that a migration adds is copied too.
_COLUMNS = """
SELECT relname, array_agg(attname::text ORDER BY attnum) FROM pg_stat_user_tables JOIN pg_attribute ON attrelid = relid
WHERE attnum > 0 AND NOT attisdropped AND attgenerated = '' AND attidentity = '' GROUP BY relname
"""


def fill(database_url, templates, veteran, first, stop):
    """Adds the copies from number `first` up to `stop`. Copy n is of `templates[n % len(templates)]`."""
    columns = dict(query(database_url, _COLUMNS))
    given = {"templates": templates, "veteran": veteran}

    def copy(table, changed, source, numbers):
        names = [sql.Identifier(name) for name in columns[table]]
        values = [
            sql.SQL(changed[name]) if name in changed else sql.Identifier("template", name)
            for name in columns[table]
        ]
        statement = sql.SQL(
            "INSERT INTO {table} ({names}) SELECT {values} "
            "FROM generate_series({first}::integer, {last}::integer) AS n JOIN {source}"
        ).format(
            table=sql.Identifier(table),
            names=sql.SQL(", ").join(names),
            values=sql.SQL(", ").join(values),
            first=numbers.start,
            last=numbers.stop - 1,
            source=sql.SQL(source),
        )
        query(database_url, statement, given)

    people = range(first // GAMES_A_PLAYER, stop // GAMES_A_PLAYER)
    copy(
        "players",
        {"id": _PLAYER},
        "(SELECT * FROM players WHERE id = %(veteran)s) AS template ON true",
        people,
    )
    copy(
        "tokens",
        _TOKEN,
        "(SELECT * FROM tokens WHERE player = %(veteran)s LIMIT 1) AS template ON true",
        people,
    )
    # The lobby's trigger fills `listings`.
    for table in (
        "games",
        *(table for table in columns if "game_id" in columns[table] and table != "listings"),
    ):
        key = "id" if table == "games" else "game_id"
        rows = f'SELECT * FROM "{table}" WHERE {key} = wanted ' + f"ORDER BY version DESC LIMIT {ENTRIES}" * (
            table == "entries"
        )
        source = (
            f"(SELECT slot, kept.* FROM unnest(%(templates)s::uuid[]) WITH ORDINALITY AS slots (wanted, slot), "
            f"LATERAL ({rows}) AS kept OFFSET 0) AS template ON slot = n %% {len(templates)} + 1"
        )
        copy(table, {key: _GAME, **_CHANGED.get(table, {})}, source, range(first, stop))
    query(database_url, "VACUUM ANALYZE")

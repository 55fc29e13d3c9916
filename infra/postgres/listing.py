"""The statements that find games through `listings`. Each reads about as many rows as it returns.

Only the constants here ever become SQL. Values go as parameters.
"""

from collections.abc import Sequence
from typing import Final

from services.lobby.store import LobbyFilter

# A condition for each filter that is set. A list only supplies candidates, and these conditions select from them.
_CONDITIONS: Final = {
    "status": "status = %(status)s",
    "ruleset": "ruleset = %(ruleset)s",
    "player": "%(player)s::uuid = ANY (players)",
    "host": "host = %(host)s::uuid",
    "waiting_for": "status = 'playing' AND %(waiting_for)s::uuid = ANY (waited)",
    "tag": "%(tag)s::text = ANY (tags)",
    "among": "ruleset = ANY (%(among)s::text[])",
    "sealed": "sealed = %(sealed)s",
}
_OPEN: Final = "public AND NOT hidden"
_OWN: Final = f"""({_OPEN} OR %(viewer)s::uuid = ANY (members) AND (%(copies)s OR NOT copied)
    AND game_id = coalesce(%(only_game)s::uuid, game_id))"""

_SUBJECTS: Final = {
    "player": "'player ' || %(player)s::uuid",
    "host": "'host ' || %(host)s::uuid",
    "tag": "'tag ' || %(tag)s::text",
}
_NARROWED: Final = "list_of({subject}, {public}, %(status)s::text, %(ruleset)s::text)"
_EVERY_PUBLIC: Final = _NARROWED.format(subject="'all'", public="true")
_UNLISTED_OF_VIEWER: Final = "list_of('member ' || %(viewer)s::uuid, false, NULL, NULL)"
_PLAYING: Final = "list_of('member ' || %(waiting_for)s::uuid, NULL, 'playing', NULL)"

# OFFSET 0 stops the planner from turning these key look-ups into a join, for which it might scan the table.
_GAME: Final = """LATERAL (
    SELECT body, invite, watch_key, pace_ms, watchers, created_at FROM lobby JOIN games ON id = game_id
    WHERE game_id = found.game_id AND {where} OFFSET 0
) AS game"""
_SHOWN: Final = "SELECT body, invite, watch_key, pace_ms, watchers, created_at, found.game_id"
_FROM_LIST: Final = f"""(
{_SHOWN} FROM listings AS found, {_GAME.format(where="created_at = found.at AND {where}")}
WHERE list = {{list}} AND {{beyond}} ORDER BY at DESC, found.game_id DESC LIMIT %(limit)s
)"""
_FROM_GAMES: Final = f"""(
{_SHOWN} FROM (SELECT id AS game_id FROM games WHERE {{which}}) AS found, {_GAME}
ORDER BY watchers DESC, created_at DESC, found.game_id DESC LIMIT %(limit)s
)"""
_POSITION: Final = "%(created_at)s, %(id)s::uuid"
_SAMPLE: Final = 200

# Each game comes with the players to notify: those who must move, or all members if there is more to tell.
# `undo_asked` is set for an open proposal too.
_FOR_ALL: Final = "status <> 'playing' OR undo_asked OR news_at >= %(since)s"
_NEWS: Final = f"""
SELECT found.game_id, game.* FROM listings AS found, LATERAL (
    SELECT version, array_to_string(CASE WHEN {_FOR_ALL} THEN members ELSE waited END, ' ')
    FROM lobby WHERE game_id = found.game_id AND {{where}} OFFSET 0
) AS game WHERE {{when}} AND list = ANY (ARRAY(
    SELECT list_of('{{subject}} ' || player, {{public}}, '{{status}}', NULL) FROM unnest(%(players)s::text[]) AS player
))
"""
_WANTING: Final = _NEWS.format(
    subject="member",
    public="NULL",
    status="playing",
    when="true",
    where=f"created_at = found.at AND status = 'playing' AND (waited <> '{{}}' OR {_FOR_ALL})",
)
_ENDED: Final = _NEWS.format(
    subject="member", public="NULL", status="ended", when="at >= %(since)s", where="ended_at = found.at"
)
_INVITING: Final = _NEWS.format(
    subject="player",
    public="unnest(ARRAY[true, false])",
    status="waiting",
    when="true",
    where="created_at = found.at AND status = 'waiting'",
)
NEWS: Final = f"{_WANTING} UNION ALL {_ENDED} UNION ALL {_INVITING}"
UNFINISHED: Final = """
SELECT DISTINCT game_id FROM listings WHERE list IN (
    list_of('member ' || %(player)s::uuid, NULL, 'playing', NULL),
    list_of('host ' || %(player)s::uuid, true, 'waiting', NULL),
    list_of('host ' || %(player)s::uuid, false, 'waiting', NULL),
    list_of('player ' || %(player)s::uuid, true, 'waiting', NULL),
    list_of('player ' || %(player)s::uuid, false, 'waiting', NULL)
)
"""


def choices(only: LobbyFilter) -> list[list[str]]:
    """Splits the wanted games into public ones and the viewer's own. For each part, gives the lists that contain it."""
    if only.waiting_for:
        return [[_PLAYING]]
    subjects = [subject for name, subject in _SUBJECTS.items() if getattr(only, name) is not None]
    public = [_NARROWED.format(subject=each, public="true") for each in subjects] or [_EVERY_PUBLIC]
    if not only.viewer or only.only_game:
        return [public]
    others = [_NARROWED.format(subject=each, public="false") for each in subjects]
    if only.viewer not in (only.player, only.host):
        others.append(_UNLISTED_OF_VIEWER)
    return [public, others]


def reaches(lists: Sequence[str], resumed: bool) -> str:
    """A statement that gives the time of each list's 200th next game, or null. The sparsest list has the earliest."""
    beyond = "AND at <= %(created_at)s" if resumed else ""
    return "SELECT " + ", ".join(
        f"(SELECT at FROM listings WHERE list = {each} {beyond} ORDER BY at DESC OFFSET {_SAMPLE} LIMIT 1)"
        for each in lists
    )


def page(only: LobbyFilter, lists: Sequence[str], by_watchers: bool, after_watchers: int | None) -> str:
    """The statement for one page of the lobby. `after_watchers` is the cursor's watcher count, or None for page one."""
    given = (condition for name, condition in _CONDITIONS.items() if getattr(only, name) is not None)
    where = " AND ".join([_OWN if only.viewer else _OPEN, *given])
    parts = []
    if by_watchers:
        # Watched games come first, and are few enough to sort. The rest follow, newest first.
        if after_watchers != 0:
            beyond = f" AND (watchers, created_at, game_id) < (%(watchers)s, {_POSITION})"
            parts.append(
                _FROM_GAMES.format(which="watchers > 0", where=where + (beyond if after_watchers else ""))
            )
        where += " AND watchers = 0"
    resumed = after_watchers == 0 if by_watchers else after_watchers is not None
    beyond = f"(at, found.game_id) < ({_POSITION})" if resumed else "true"
    parts += [_FROM_LIST.format(list=each, where=where, beyond=beyond) for each in lists]
    if only.viewer and only.only_game and not only.waiting_for:
        beyond = f" AND (created_at, game_id) < ({_POSITION})" if resumed else ""
        parts.append(
            _FROM_GAMES.format(which="id = %(only_game)s::uuid", where=f"NOT public AND {where}{beyond}")
        )
    if len(parts) == 1:
        return parts[0]
    order = f"{'watchers DESC, ' if by_watchers else ''}created_at DESC, game_id DESC"
    return f"SELECT * FROM ({' UNION ALL '.join(parts)}) AS parts ORDER BY {order} LIMIT %(limit)s"


# Counts index entries, because counting the games themselves would scan the whole lobby.
COUNT_OPEN: Final = f"""
SELECT (SELECT count(*) FROM listings WHERE list = {_EVERY_PUBLIC}) - (
    SELECT count(*) FROM games JOIN lobby ON game_id = id WHERE hidden AND public
        AND status = coalesce(%(status)s::text, status) AND ruleset = coalesce(%(ruleset)s::text, ruleset)
)
"""
HOSTED: Final = """
SELECT game_id FROM listings WHERE list IN (
    list_of('host ' || %(player)s::uuid, true, NULL, NULL), list_of('host ' || %(player)s::uuid, false, NULL, NULL)
) AND EXISTS (SELECT FROM lobby WHERE lobby.game_id = listings.game_id AND host = %(player)s::uuid)
"""
TAGGED_BY_HOST: Final = """
SELECT game_id FROM listings WHERE list IN (
    list_of('tag ' || %(tag)s::text, true, NULL, NULL), list_of('tag ' || %(tag)s::text, false, NULL, NULL)
) AND EXISTS (
    SELECT FROM lobby WHERE lobby.game_id = listings.game_id AND host = %(host)s::uuid AND %(tag)s::text = ANY (tags)
)
"""

_LISTS_OF: Final = "lists_of(status, ruleset, public, host, members, players, tags, created_at, ended_at)"
# Triggers keep the lists. A rebuild uses these statements to repair them.
RELIST: Final = f"""
INSERT INTO listings SELECT list, at, game_id FROM lobby, {_LISTS_OF} WHERE game_id = %s ON CONFLICT DO NOTHING
"""
_PAST: Final = "(list, at, game_id) > (%(list)s, %(at)s, %(game)s::uuid)"
STRETCH: Final = f"""
SELECT list, at, game_id FROM (SELECT * FROM listings WHERE {_PAST} ORDER BY 1, 2, 3 LIMIT 5000) AS stretch
ORDER BY 1 DESC, 2 DESC, 3 DESC LIMIT 1
"""
UNLIST_STRAYS: Final = f"""
DELETE FROM listings WHERE {_PAST} AND (list, at, game_id) <= (%(to_list)s, %(to_at)s, %(to_game)s::uuid)
AND NOT EXISTS (
    SELECT FROM lobby, {_LISTS_OF} AS due
    WHERE lobby.game_id = listings.game_id AND due.list = listings.list AND due.at = listings.at OFFSET 0
)
"""

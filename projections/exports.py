"""Finished games as flat tables: their results, their moves, and each ruleset's stats."""

import json
from collections import UserString
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, Literal, get_args, get_origin

import attrs

from domain.data.annotations import alternatives, fields_of, is_union, unwrap
from domain.ruleset import AnyRuleset
from projections import stats
from projections.csv_text import csv_rows
from projections.game import GameSummary
from projections.history import GameHistory

Row = dict[str, Any]
# `id` and `time` are text that the server makes. `json` is any value, which CSV and Parquet hold as JSON text.
Kind = Literal["id", "time", "text", "integer", "number", "boolean", "json"]
Columns = Mapping[str, Kind]

_OF_GAME: Final[Columns] = {"game": "id", "ruleset": "text"}
_OF_SEAT: Final[Columns] = {"seat": "integer", "player": "id", "bot": "text", "place": "integer"}
_OWN_TABLES: Final[Mapping[str, Columns]] = {
    "results": {
        **_OF_GAME,
        **_OF_SEAT,
        "name": "text",
        "won": "boolean",
        "score": "integer",
        "resigned": "boolean",
        "seats": "integer",
        "rated": "boolean",
        "host": "id",
        "tournament": "id",
        "tournament_round": "integer",
        "created_at": "time",
        "finished_at": "time",
    },
    "moves": {
        **_OF_GAME,
        **_OF_SEAT,
        "version": "integer",
        "time": "time",
        "by": "text",
        "type": "text",
        "command": "json",
    },
}
_KINDS: Final[Mapping[object, Kind]] = {int: "integer", float: "number", bool: "boolean", str: "text"}


def table_names(rulesets: Iterable[AnyRuleset]) -> list[str]:
    return list(
        dict.fromkeys([*_OWN_TABLES, *(name for each in rulesets for name in stats.table_names(each))])
    )


def has_table(ruleset: AnyRuleset, table: str) -> bool:
    return table in table_names([ruleset])


def columns_of(table: str, rulesets: Iterable[AnyRuleset]) -> Columns:
    """Rulesets may have stats tables of the same name. The export then has the columns of all of them."""
    if table in _OWN_TABLES:
        return _OWN_TABLES[table]
    own: dict[str, Kind] = {}
    for ruleset in (each for each in rulesets if has_table(each, table)):
        (rows,) = (each.type for each in fields_of(ruleset.shapes.stats) if each.name == table)
        for field in fields_of(get_args(rows)[0]):
            kind = _kind_of(field.type)
            own[field.name] = kind if own.get(field.name, kind) == kind else "json"
    shared = {**_OF_GAME, **(_OF_SEAT if "seat" in own else {})}
    return {**shared, **own, **shared}


def _kind_of(annotation: Any) -> Kind:
    bare = unwrap(annotation)[0]
    if is_union(bare) and len(members := alternatives(bare)[0]) == 1:
        return _kind_of(members[0])
    return _KINDS.get(type(get_args(bare)[0]) if get_origin(bare) is Literal else bare, "json")


def result_rows(game: GameSummary) -> Iterator[Row]:
    assert game.outcome is not None
    for placing in game.outcome.ranking:
        yield {
            **_about(game, placing.seat),
            "name": game.seats[placing.seat].label,
            "won": placing.won,
            "score": placing.score,
            "resigned": placing.resigned,
            "seats": len(game.seats),
            "rated": game.rated,
            "host": game.host,
            "tournament": game.tournament and game.tournament.id,
            "tournament_round": game.tournament and game.tournament.round,
            "created_at": game.created_at,
            "finished_at": game.updated_at,
        }


def move_rows(game: GameSummary, history: GameHistory) -> Iterator[Row]:
    """A row for each decision that was not undone."""
    for table in reversed(list(history.table.standing())):
        if table.decision:
            entry = history.entry(table.version)
            yield {
                **_about(game, entry.seat),
                "version": entry.version,
                "time": entry.time,
                "by": entry.by,
                "type": entry.command.tag,
                "command": entry.command,
            }


def stats_rows(game: GameSummary, figures: Any, table: str) -> Iterator[Row]:
    for row in getattr(figures, table):
        cells = attrs.asdict(row)
        yield {**cells, **_about(game, cells.get("seat"))}


def _about(game: GameSummary, seat: int | None) -> Row:
    about: Row = {"game": game.id, "ruleset": game.ruleset}
    if seat is None or game.outcome is None:
        return about
    holder = game.seats[seat]
    place = next(each.place for each in game.outcome.ranking if each.seat == seat)
    # A resigned seat gains a bot, but its result is still its player's.
    bot = None if holder.player else holder.bot
    return {**about, "seat": seat, "player": holder.player, "bot": bot, "place": place}


def as_csv(columns: Columns, rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """A line for each row of plain JSON values, with no header."""
    return csv_rows([_cell(row[name], kind) for name, kind in columns.items()] for row in rows)


def _cell(value: Any, kind: Kind) -> object:
    if value is not None and kind in ("id", "time"):
        # The writer puts an apostrophe before a `str` that begins with a digit, which would spoil joins on ids.
        return UserString(value)
    return as_text(value) if kind == "json" else value


def as_text(value: Any) -> str | None:
    """A `json` cell, for the formats that cannot nest."""
    return None if value is None else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def in_order(row: Row, columns: Sequence[str]) -> Row:
    return {name: row.get(name) for name in columns}

"""Counts in words, such as "2 players and 1 game"."""

from collections.abc import Mapping
from datetime import UTC

from infra.postgres.admin.backup_file import Header

_NOUNS = {
    "players": "player",
    "games": "game",
    "campaigns": "campaign",
    "tournaments": "tournament",
    "entries": "entry",
}


def tally(counts: Mapping[str, int]) -> str:
    parts = [
        f"{counts[many]} {one if counts[many] == 1 else many}"
        for many, one in _NOUNS.items()
        if many in counts and (counts[many] or many != "tournaments")
    ]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def contents(header: Header, rows: Mapping[str, int]) -> str:
    return f"{tally(rows)}, as of {header.taken_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"

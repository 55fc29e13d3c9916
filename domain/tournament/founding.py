"""Checking a new tournament, so that none of its games can later be refused."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from domain.ruleset import AnyRuleset, Refusal
from domain.table import log as game_log
from domain.table.entry import Action
from domain.table.founding import Create, is_arranged, require_rules_version, require_seat_count
from domain.table.table import TOURNAMENT_TAG
from domain.tournament.events import TOURNAMENT_VERSION, Entrant, Pairing, TableOptions, TournamentCreated
from domain.tournament.rounds import game_at
from domain.tournament.tournament import Round, Tournament


def tables_for(ruleset: AnyRuleset, options: Any, table_seats: int) -> Iterator[TableOptions]:
    """The full table, and each smaller one down to the first that the ruleset or the options rule out."""
    require_seat_count(ruleset, table_seats)
    yield TableOptions(table_seats, ruleset.settle(options, table_seats, ruleset.version))
    for seats in range(table_seats - 1, max(2, ruleset.min_seats) - 1, -1):
        try:
            yield TableOptions(seats, ruleset.settle(options, seats, ruleset.version))
        except Refusal:
            return


def require_known(ruleset: AnyRuleset, created: TournamentCreated) -> None:
    require_rules_version(ruleset, created.rules_version)
    if not 1 <= created.tournament_version <= TOURNAMENT_VERSION:
        detail = f"This server knows tournaments up to version {TOURNAMENT_VERSION}."
        raise Refusal("unknown_rules_version", detail)


def require_creatable(ruleset: AnyRuleset, created: TournamentCreated, time: datetime) -> None:
    require_known(ruleset, created)
    sizes, settings = [each.seats for each in created.tables], created.settings
    if sizes != list(range(sizes[0], sizes[-1] - 1, -1)) or sizes[-1] == 1 < sizes[0]:
        raise Refusal("invalid_seats", "The sizes of the tables fall by one at a time, and stop at two.")
    if created.chance_seed is None:
        raise Refusal("invalid_seed", "The chance seed is missing.")
    if settings.turn_seconds is None or f"{TOURNAMENT_TAG}{created.tournament}" not in settings.tags:
        raise Refusal("invalid_settings", "A tournament's games have a clock and the tournament's tag.")
    entrants = tuple(Entrant(each, "Entrant", None, ruleset.stand_in) for each in range(sizes[0]))
    rehearsal = Tournament(ruleset, created, time, entrants=entrants)
    for size in sizes:
        table = Pairing(created.tournament, tuple(range(size)))
        game = game_at(rehearsal, Round(1, (table,), ()), table)
        game_log.create(ruleset, Action(time, None, "player", Create()), game)
        faults = {
            "no undo": settings.undo != "off",
            "no chosen seed": created.seeded,
            "no arranged cards or content of the host's": is_arranged(ruleset, game),
        }
        for rule, broken in faults.items():
            if broken and created.deals == "duplicate":
                raise Refusal("invalid_settings", f"Duplicate deals have {rule}.")

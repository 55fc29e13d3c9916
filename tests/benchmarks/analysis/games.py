"""The sets of arena games. Fitting and measuring have separate seeds."""

import gzip
from functools import cache

from domain.games.grid.atlas import maps_of
from domain.table.bots import situation
from projections.history import GameHistory
from services.arena.plan import Plan, every_setup, setup_of
from tests.support.rulesets import RULESETS
from turnbook.analysis import history_of
from turnbook.codec import encode
from turnbook.log.position import Position
from turnbook.records.file import read_record

QUICK = ("rookie", "steady", "expander", "industrialist")
# The two plain maps, and six of those that change the rules most.
MAPS = ("germany", "usa", "india", "korea", "japan", "china", "australia", "manhattan")


def _plan(ruleset, entrants, setups, games, seed):
    return Plan(ruleset, entrants, tuple(setups), games, seed, 5)


def _solus_grid(seed, quick, searching):
    ruleset = RULESETS["solus-grid"]
    four = [setup_of(ruleset, 4, {})]
    return [
        _plan(ruleset.id, QUICK, every_setup(ruleset, None, {}), quick, f"{seed}/quick"),
        _plan(ruleset.id, ("mastermind", *QUICK[:3]), four, searching, f"{seed}/mastermind"),
    ]


def _power_grid(seed, maps, games):
    ruleset = RULESETS["power-grid"]
    tables = (
        (4, {}),
        (3, {"edition": "recharged"}),
        (5, {"edition": "recharged", "fast_bid": True}),
        (4, {"hidden_money": True}),
    )
    setups = [setup_of(ruleset, seats, {"map": map, **options}) for seats, options in tables for map in maps]
    return [_plan(ruleset.id, QUICK, setups, games, f"{seed}/power-grid")]


def _lost(seed, games):
    alone = [setup_of(RULESETS["solus-lost"], 1, {})]
    return [_plan("solus-lost", (*["careful"] * 7, "navigator"), alone, games, f"{seed}/lost")]


def _solar(seed, games):
    ruleset = RULESETS["solar-175"]
    sections = ({}, {"sections": list(range(1, 20))})
    setups = [setup_of(ruleset, seats, options) for seats in (2, 3, 4) for options in sections]
    return [_plan(ruleset.id, ("director", "director", "manager"), setups, games, f"{seed}/solar")]


@cache
def fitting():
    return {
        "grid": [
            *_solus_grid("fit", 900, 40),
            *_power_grid("fit", MAPS[:2], 200),
            *_power_grid("fit/maps", maps_of("original"), 288),
        ],
        "lost": _lost("fit", 640),
        "solar": _solar("fit", 540),
    }


@cache
def measuring():
    return {
        "solus-grid": _solus_grid("measure", 540, 60),
        "power-grid": _power_grid("measure", MAPS, 416),
        "solus-lost": _lost("measure", 400),
        "solar-175": _solar("measure", 402),
    }


def played_on(position, bots):
    """The end of the game from here, with each seat played by its bot as in the arena."""
    table = position.table
    ruleset, content = table.ruleset, table.ruleset.content(table.state)
    while (table := position.table).waiting_on:
        seat = table.waiting_on[0]
        position = position.play(
            seat, ruleset.bots[bots[seat]].think(situation(table, seat, content)).command
        )
    return position


def played(plan, number):
    match = plan.match(number)
    return played_on(
        Position.seeded(RULESETS[plan.ruleset], match.setup.options, match.bots, match.seed), match.bots
    )


def histories(plans, folder):
    """Each game of these plans. A game is played only if the folder does not hold its record yet."""
    folder.mkdir(parents=True, exist_ok=True)
    for plan in plans:
        for number in range(plan.games):
            path = folder / f"{plan.seed.replace('/', '-')}-{number}.json.gz"
            if path.exists():
                yield history_of(read_record(gzip.decompress(path.read_bytes())))
            else:
                end = played(plan, number)
                path.write_bytes(gzip.compress(encode(end.record()), 1))
                yield history_at(end)


def history_at(position):
    return GameHistory(each.step() for each in position.line())


def spaced(history, count):
    """So many tables, evenly spaced over the game's moves. The final one is left out, since it is no forecast."""
    tables = [table for table in history.table.standing() if table.dealt][:0:-1]
    return [tables[(2 * step + 1) * len(tables) // (2 * count)] for step in range(count)]


def wins_of(history):
    """Each seat's share of the win."""
    ranking = sorted(history.table.outcome().ranking, key=lambda placing: placing.seat)
    return [placing.won / max(1, sum(each.won for each in ranking)) for placing in ranking]

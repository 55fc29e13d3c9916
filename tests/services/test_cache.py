"""The cache's estimate of a log's memory, its bounds, and what it leaves to the garbage collector."""

import gc
import tracemalloc
import weakref

import pytest

from domain.table.entry import Entry
from infra.garbage import exempt
from projections.history import GameHistory, Step
from services.games.repository import OpenGame
from services.log.cache import LogCache
from services.log.store import StoredEntry, new_metadata
from tests.support.offline import Offline
from tests.support.rulesets import RULESETS
from turnbook.codec import canonical, decode, dump, reload
from turnbook.log.kinds import GAME


def stored_game(ruleset, moves):
    game = Offline(ruleset.id, min(4, ruleset.max_seats))
    while game.table.waiting_on and len(game.entries) <= moves:
        seat = game.table.waiting_on[0]
        game.play(seat, game.table.offers(seat)[0].example)
    return [canonical(dump(entry)) for entry in game.entries]


def opened(ruleset, bodies):
    log, state = OpenGame("id", new_metadata(), GameHistory()), None
    for version, body in enumerate(bodies, start=1):
        entry = reload(decode(body), Entry, ruleset)
        state = GAME.fold(state, entry) if state else GAME.fold_first(ruleset, entry)
        log.extend(Step(entry, f"{version:064}", state), StoredEntry(version, body, ""))
    return log


@pytest.mark.parametrize("moves", [0, 150])
@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_the_estimate_is_no_less_than_the_allocated_bytes_and_not_far_above(ruleset, moves):
    bodies = stored_game(ruleset, moves)
    warm = opened(ruleset, bodies)
    tracemalloc.start()
    try:
        logs = [opened(ruleset, bodies) for _ in range(3)]
        each = tracemalloc.get_traced_memory()[0] / len(logs)
    finally:
        tracemalloc.stop()
    assert each <= warm.memory_bytes <= 2 * each + 100_000


@pytest.mark.parametrize("bound", ["bytes", "entries"])
def test_either_bound_evicts_the_least_recently_used(bound):
    ruleset = RULESETS["solus-grid"]
    bodies = stored_game(ruleset, 4)
    logs = [opened(ruleset, bodies) for _ in range(3)]
    most = (2 * logs[0].memory_bytes, 10**9) if bound == "bytes" else (10**9, 2 * len(bodies))
    cache, alive = LogCache(*most, exempt), [weakref.ref(log) for log in logs]
    for number in (0, 1, 0, 2):
        cache.keep(logs[number])
    del logs
    assert [each() is not None for each in alive] == [True, False, True]


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_exempted_steps_leave_the_collector_almost_nothing_and_are_still_freed(ruleset):
    bodies = stored_game(ruleset, 150)
    opened(ruleset, bodies)
    gc.collect()
    before = len(gc.get_objects())
    log = opened(ruleset, bodies)
    tracked = len(gc.get_objects()) - before
    exempt([log.history.step(version) for version in range(1, log.history.version + 1)])
    gc.collect()
    assert len(gc.get_objects()) - before < tracked / 10
    states = [weakref.ref(log.history.at(version)) for version in (1, log.history.version)]
    del log
    assert [each() for each in states] == [None, None]

"""`python -m tests.support.altered serve`: the service as a later release might be, with faulty bots too."""

import os
import time
from functools import cache

from domain.games.grid import bidding
from domain.games.grid.commands import Bid
from domain.games.grid.rulesets import GridRuleset
from domain.ruleset import Advice, Bot, Refusal


def raises(situation):
    raise ZeroDivisionError("a secret bid of 77")


def loops(situation):
    while True:
        pass


def dawdles(situation):
    time.sleep(3600)


def exits(situation):
    os._exit(1)


def cheats(situation):
    return Advice(Bid(1_000_000), "Why not?")


@cache
def alter():
    from tests.support import altered

    names = ("raises", "loops", "dawdles", "exits", "cheats")
    GridRuleset.bots = {
        **GridRuleset.bots,
        **{name: Bot(name, name, getattr(altered, name)) for name in names},
    }

    # The next rules version forbids opening above the minimum, behind a switch, as a real correction would.
    GridRuleset.version += 1
    open_auction = bidding.open_auction

    def corrected(game, seat, plant, bid):
        if game.rules.variant.rules_version >= GridRuleset.version and bid > game.minimum_bid(plant):
            raise Refusal("bid_too_high", "Open at the minimum.")
        return open_auction(game, seat, plant, bid)

    bidding.open_auction = corrected


def in_worker(function, *arguments):
    alter()
    return function(*arguments)


def main():
    from api.cli import main as turnbook
    from infra.workers import pool as workers
    from infra.workers.pool import WorkerPool
    from tests.support import altered

    altered.alter()
    # The tests allow a bot one second, and on a busy machine a new worker needs many times that to start.
    workers._WALL_CLOCK_FACTOR = 60
    # Audits run in worker processes, which must be of the same release.
    call = WorkerPool.call
    WorkerPool.call = lambda pool, *arguments, **named: call(pool, altered.in_worker, *arguments, **named)
    turnbook()


if __name__ == "__main__":
    main()

"""A worker that replays games on whichever checkout is on its path. It uses only what every release has."""

import json
import sys
from time import process_time

from tests.support import offline


def rate(games):
    seconds = decisions = 0
    for ruleset, seed, moves in games:
        game = offline.Offline(ruleset, 4, seed=seed)
        commands = [(seat, offline.load(command, offline.COMMAND, game.ruleset)) for seat, command in moves]
        began = process_time()
        for seat, command in commands:
            assert game.table.offers(seat)
            game.play(seat, command)
        seconds += process_time() - began
        decisions += len(commands)
        assert game.table.status == "finished"
    return decisions / seconds


if __name__ == "__main__":
    for line in sys.stdin:
        sys.stdout.write(json.dumps({"rate": rate(json.loads(line)["games"])}) + "\n")
        sys.stdout.flush()

"""The process that runs built-in bots. It exits when its standard input closes, even if the server was killed."""

import os
import pickle
import signal
import sys
import traceback
from functools import lru_cache

from attrs import evolve

# The same content comes with every decision of a game.
_unpickled = lru_cache(maxsize=64)(pickle.loads)


def main() -> None:
    seconds = float(sys.argv[1])
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    while header := sys.stdin.buffer.read(4):
        # Limit CPU time, so that a busy machine cannot change a seeded game. At the limit, SIGPROF kills this process.
        signal.setitimer(signal.ITIMER_PROF, seconds + 2)
        try:
            think, situation = pickle.loads(sys.stdin.buffer.read(int.from_bytes(header)))
            situation = evolve(situation, content=_unpickled(situation.content))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            answer = pickle.dumps(think(situation))
        except Exception as error:
            # Report where it failed but not the message, which might quote the seat's secrets.
            place = traceback.extract_tb(error.__traceback__)[-1]
            answer = pickle.dumps(f"{type(error).__name__} in {place.name}, {place.filename}:{place.lineno}")
        signal.setitimer(signal.ITIMER_PROF, 0)
        answers.write(len(answer).to_bytes(4) + answer)
        answers.flush()


if __name__ == "__main__":
    main()

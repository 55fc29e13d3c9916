"""A worker process. It exits when its standard input closes, even if the server was killed."""

import os
import pickle
import signal
import sys
import traceback
from functools import lru_cache
from typing import Final, cast

from attrs import frozen

from domain.ruleset import Refusal
from services.sharing.processes import WorkFailed

_unpickled = lru_cache(maxsize=64)(pickle.loads)
# Unpickling a call may import a game, which is not the call's own time.
_IMPORT_SECONDS: Final = 5


@frozen
class Shared:
    """An argument that was pickled earlier. It unpickles as the value itself."""

    pickled: bytes

    def __reduce__(self) -> tuple[object, ...]:
        return _shared_value, (self.pickled,)


def _shared_value(pickled: bytes) -> object:
    return _unpickled(pickled)


@frozen
class Failure:
    place: str
    refusal: bytes | None
    """Pickled, so that whoever raises it keeps no reference. That cycle would hold the call's arguments in memory."""

    def error(self) -> Exception:
        return cast(Refusal, pickle.loads(self.refusal)) if self.refusal else WorkFailed(self.place)


def serve(seconds: float) -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    while header := sys.stdin.buffer.read(4):
        # Limit CPU time, so that a busy machine cannot change a seeded game. At the limit, SIGPROF kills this process.
        signal.setitimer(signal.ITIMER_PROF, seconds + _IMPORT_SECONDS)
        try:
            function, arguments = pickle.loads(sys.stdin.buffer.read(int.from_bytes(header)))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            answer = pickle.dumps(function(*arguments))
        except Exception as error:
            # Report where it failed but not the message, which might quote a game's secrets.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{type(error).__name__} in {frame.name}, {frame.filename}:{frame.lineno}"
            answer = pickle.dumps(Failure(place, pickle.dumps(error) if isinstance(error, Refusal) else None))
        signal.setitimer(signal.ITIMER_PROF, 0)
        answers.write(len(answer).to_bytes(4) + answer)
        answers.flush()

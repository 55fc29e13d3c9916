"""File locks. The kernel releases them even if their holder is killed."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from infra.embedded.errors import EmbeddedError

NOTICEABLE_WAIT = 1.0


@contextmanager
def locked(
    path: Path, *, timeout: float, refusal: str, waiting: Callable[[], None] | None = None
) -> Iterator[int]:
    """Hold the lock and give its descriptor. A child that inherits the descriptor holds the lock too."""
    fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        began = time.monotonic()
        while not _try_lock(fd):
            waited = time.monotonic() - began
            if waited > timeout:
                raise EmbeddedError(refusal)
            if waiting and waited > NOTICEABLE_WAIT:
                waiting()
                waiting = None
            time.sleep(0.02)
        yield fd
    finally:
        os.close(fd)


def _try_lock(fd: int) -> bool:
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

"""Starting a server until it answers, stopping it, and starting it again when it dies."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from infra.embedded.errors import OWN_SERVERS, EmbeddedError
from infra.embedded.folder import DataFolder
from infra.embedded.process import GuardedProcess

# Postgres may have a long log to replay after a crash.
START_TIMEOUT = 600.0
RETRY_TIMEOUT = 15.0
LOG_LIMIT = 10_000_000
WATCH_INTERVAL = 0.2
LONGEST_BACKOFF = 30.0


class Server(ABC):
    """One server. Its URL is the same after any number of stops and starts."""

    name: str

    def __init__(self, program: Path, folder: DataFolder) -> None:
        self._program = program
        self._folder = folder
        self._log = folder.logs / f"{self.name.lower()}.log"
        self._process: GuardedProcess | None = None
        self._should_run = False
        self._lock = threading.Lock()

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _launch(self) -> GuardedProcess: ...

    @abstractmethod
    def _answers(self) -> bool: ...

    def _is_transient(self, log_text: str) -> bool:
        """Whether a start that failed with this log output is worth another try."""
        return False

    @property
    def pid(self) -> int | None:
        """The server's own process, or None while it is stopped."""
        process = self._process
        return process.pid if process else None

    def start(self) -> None:
        """Return once the server answers."""
        self._should_run = True
        with self._lock:
            if not self._is_running():
                self._start()

    def stop(self) -> None:
        """Shut down cleanly, and stay down until `start`."""
        self._end(GuardedProcess.stop)

    def kill(self) -> None:
        """End as in a crash, and stay down until `start`."""
        self._end(GuardedProcess.kill)

    def revive(self) -> bool:
        """Restarts the server if it has died, and returns whether it did so."""
        with self._lock:
            if not self._should_run or self._is_running():
                return False
            self._start()
            return self._should_run

    def _is_running(self) -> bool:
        return self._process is not None and self._process.is_running()

    def _end(self, how: Callable[[GuardedProcess], None]) -> None:
        self._should_run = False  # Set before taking the lock, so that a start in progress gives up.
        with self._lock:
            if self._process:
                how(self._process)
                self._process = None

    def _start(self) -> None:
        self._process = None
        if self._log_size() > LOG_LIMIT:
            self._log.replace(self._log.with_suffix(".log.old"))
        began = time.monotonic()
        while True:
            offset = self._log_size()
            self._process = process = self._launch()
            while process.is_running() and time.monotonic() - began < START_TIMEOUT:
                if not self._should_run or self._answers():
                    return
                time.sleep(0.02)
            process.stop()
            self._process = None
            if time.monotonic() - began > RETRY_TIMEOUT or not self._is_transient(self._log_since(offset)):
                raise self._failure("did not start", offset)
            time.sleep(0.2)

    def _failure(self, what: str, offset: int) -> EmbeddedError:
        return EmbeddedError(
            f"{self.name} {what}. The end of {self._log}:\n{self._log_since(offset)}\n"
            f"Fix that and start again, or {OWN_SERVERS}."
        )

    def _log_size(self) -> int:
        return self._log.stat().st_size if self._log.exists() else 0

    def _log_since(self, offset: int) -> str:
        with self._log.open("rb") as log:
            log.seek(offset)
            return "\n".join(log.read().decode(errors="replace").strip().splitlines()[-12:])


@contextmanager
def watchdog(servers: Sequence[Server], say: Callable[[str], None]) -> Iterator[None]:
    """Keep the servers running, and stop them at the end."""
    closing = threading.Event()
    threads = [
        threading.Thread(target=_watch, args=(each, closing, say), name=f"{each.name} watchdog", daemon=True)
        for each in servers
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        closing.set()
        for server, thread in zip(servers, threads, strict=True):
            server.stop()
            thread.join()


def _watch(server: Server, closing: threading.Event, say: Callable[[str], None]) -> None:
    pause = WATCH_INTERVAL
    while not closing.wait(pause):
        try:
            message = f"{server.name} died and was started again" if server.revive() else None
            pause = WATCH_INTERVAL
        except (EmbeddedError, OSError) as error:
            message = str(error)
            pause = min(pause * 2, LONGEST_BACKOFF)
        if message:
            with suppress(OSError):  # A closed terminal must not stop the watchdog.
                say(message)

"""`turnbook serve` as a real process."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# For a server whose Postgres stays up. Another test's checkpoint can hold up the disk for longer than the usual limit.
PATIENT = {"database_seconds": 30}


def until(condition, seconds=30, what="the condition"):
    """Polls until the condition is true, and gives its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{what} did not come about in {seconds} s"
        time.sleep(0.02)
    return value


def environment(**settings):
    """Ours, without its TURNBOOK_* settings, and with these."""
    kept = ("TURNBOOK_CACHE_DIR", "TURNBOOK_CONDA_CHANNEL")
    clean = {
        name: value for name, value in os.environ.items() if name in kept or not name.startswith("TURNBOOK_")
    }
    given = {f"TURNBOOK_{name.upper()}": str(value) for name, value in settings.items()}
    return clean | given | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "clients" / "python")])}


def turnbook(*arguments, input=None, **settings):
    """Runs the command line to its end."""
    command = [sys.executable, "-m", "api", *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), input=input, capture_output=True, text=True, timeout=200
    )


def _is_healthy(url):
    # Not httpx, whose every new client loads the certificates.
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=1)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False


class Server:
    """Settings are given by name: `Server(database_url=..., rate_limit=5)`. A restart keeps the port."""

    def __init__(self, *, module="api", root=None, **settings):
        self.settings = {"rate_limit": 0, "port": 0, **settings}
        self._module, self._root = module, root
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        self.process = None
        self._errors_taken = 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        failures = self.errors
        self._folder.cleanup()
        assert not failures, failures[0].replace("\\n", "\n")

    @property
    def log(self):
        return self._log.read_text()

    @property
    def errors(self):
        return [line for line in self.log.splitlines() if '"level": "error"' in line][self._errors_taken :]

    def take_errors(self):
        """Returns the errors logged so far, which then no longer fail the test."""
        taken = self.errors
        self._errors_taken += len(taken)
        return taken

    def start(self):
        with self._log.open("a") as log:
            earlier = log.tell()
            command = [sys.executable, "-m", self._module, "serve"]
            self.process = subprocess.Popen(
                command, cwd=self._root, env=environment(**self.settings), stdout=log, stderr=log
            )

        def up():
            assert self.process.poll() is None, self.log
            if found := re.search(r"Turnbook is at (\S+:(\d+))", self._log.read_bytes()[earlier:].decode()):
                self.url, self.settings["port"] = found[1], found[2]
                return _is_healthy(self.url)
            return False

        try:
            until(up, 120, "a running server")
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def discard(self):
        """In place of `with`, for a test that judges the log itself."""
        if self.process:
            self.kill()
        self._folder.cleanup()

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        return self.start()

"""A child process that cannot outlive the service, however the service ends."""

import os
import signal
import subprocess
from pathlib import Path

from infra.embedded.account import Account

STOP_TIMEOUT = 30
# The guard reads the child's pid from a pipe, then waits for the pipe to close, as it does when we die.
GUARD = f"""
read pid || exit
read _
tries=0
while kill -s "$1" "$pid"; do
    tries=$((tries + 1))
    [ "$tries" -gt {STOP_TIMEOUT} ] && kill -s KILL "$pid" && exit
    sleep 1
done
"""
# The child sends its pid to the guard before it execs the server, so the server never runs unguarded.
ANNOUNCE = 'echo $$ >&0 && exec "$@" </dev/null'


class GuardedProcess:
    def __init__(
        self,
        account: Account,
        command: list[str],
        *,
        log: Path,
        fds: tuple[int, ...],
        stop_signal: signal.Signals,
    ) -> None:
        self._stop_signal = stop_signal
        guard_end, self._lifeline = os.pipe()
        try:
            self._guard = account.spawn(
                ["/bin/sh", "-c", GUARD, "turnbook-guard", stop_signal.name.removeprefix("SIG")],
                stdin=guard_end,
            )
            with open(
                os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW, 0o600), "ab"
            ) as out:
                self._child = account.spawn(
                    ["/bin/sh", "-c", ANNOUNCE, "sh", *command], stdin=self._lifeline, output=out, fds=fds
                )
        except BaseException:
            os.close(self._lifeline)
            raise
        finally:
            os.close(guard_end)
        self.pid = self._child.pid

    def is_running(self) -> bool:
        if self._child.poll() is None:
            return True
        self._dismiss_guard()
        return False

    def wait(self) -> int:
        status = self._child.wait()
        self._dismiss_guard()
        return status

    def stop(self) -> None:
        # The signal is repeated because a server that is still starting may miss it.
        for _ in range(STOP_TIMEOUT):
            self._child.send_signal(self._stop_signal)
            try:
                self._child.wait(1)
                break
            except subprocess.TimeoutExpired:
                continue
        self.kill()

    def kill(self) -> None:
        self._child.kill()
        self.wait()

    def _dismiss_guard(self) -> None:
        """Stops the guard once the child has exited, since another process could now get the child's pid."""
        if self._lifeline >= 0:
            self._guard.kill()
            self._guard.wait()
            lifeline, self._lifeline = self._lifeline, -1
            os.close(lifeline)

"""`turnbook audit --all`."""

import multiprocessing
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import click

from api.cli._progress import counting
from api.cli._records import CannotRead, problem_line
from api.cli._stores import shared_database
from api.cli._tally import tally
from infra.postgres.admin.stored_logs import StoredLogs
from infra.postgres.connecting import connect
from services.log import stored_audit
from services.log.stored_audit import Checked, StoredLog
from turnbook import codec
from turnbook.records.checks import AuditProblem
from turnbook.registry import installed


def audit_all(data_dir: Path | None, jobs: int, as_json: bool) -> bool:
    """Gives whether every log is valid."""
    counts, invalid = Counter(games=0, campaigns=0, tournaments=0, entries=0), []
    try:
        with shared_database(data_dir) as settings, closing(connect(settings.database_url)) as connection:
            logs = StoredLogs(connection)
            with counting("Logs", logs.count()) as advance:
                for checked in _verdicts(logs, jobs):
                    counts.update({checked.kind: 1, "entries": checked.entries})
                    advance()
                    if checked.problems:
                        invalid.append(checked)
                        if not as_json:
                            click.echo(
                                f"{checked.kind[:-1]} {checked.id}: {problem_line(checked.problems[0])}"
                            )
    except click.ClickException as error:
        raise CannotRead(error.message) from None
    if as_json:
        found = [{"kind": each.kind[:-1], "id": each.id, "problems": each.problems} for each in invalid]
        click.echo(codec.encode({"valid": not invalid, **counts, "invalid": found}))
    else:
        verdict = f"Invalid: {len(invalid)} of the logs, out of" if invalid else "Valid:"
        click.echo(f"{verdict} {tally(counts)}.")
    return not invalid


def _verdicts(logs: StoredLogs, jobs: int) -> Iterator[Checked]:
    yield from map(_check, logs) if jobs == 1 else _in_processes(logs, jobs)
    lost = AuditProblem(1, "key_missing", "The log is stored, but the row with its key is gone.")
    yield from (Checked("games", id, 0, (lost,)) for id in logs.strays())


def _check(log: StoredLog) -> Checked:
    return stored_audit.check(log, installed())


def _in_processes(logs: Iterable[StoredLog], jobs: int) -> Iterator[Checked]:
    """Unlike `Executor.map`, this reads only a few logs ahead."""
    waiting: deque[Future[Checked]] = deque()
    # A fork would share the connection, and keep the built-in Postgres alive.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        for log in logs:
            if log.kind == "tournaments":
                # Its games are read from this process's connection, one at a time.
                yield _check(log)
                continue
            waiting.append(pool.submit(_check, log))
            if len(waiting) > 4 * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

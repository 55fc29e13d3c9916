"""`python -m tests.faults.answers_early serve`: a server that answers a command first and commits it afterwards."""

import asyncio
from contextlib import suppress

from attrs import evolve

from api.cli import main
from infra.postgres.log import PostgresLog
from services.errors import Unavailable

_append, _unfinished = PostgresLog.append, set()


async def _commit(log, append):
    with suppress(Unavailable):
        await _append(log, append)


async def append_later(log, append):
    if append.metadata:
        return await _append(log, append)
    metadata, _ = await log.read(append.log, append.entries[0].version, 10)
    task = asyncio.create_task(_commit(log, append))
    _unfinished.add(task)
    task.add_done_callback(_unfinished.discard)
    return evolve(metadata, revision=metadata.revision + 1)


if __name__ == "__main__":
    PostgresLog.append = append_later
    main()

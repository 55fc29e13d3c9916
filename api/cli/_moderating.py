"""What `ban` and `hide` share."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from api.cli._stores import shared_database
from api.wiring import Turnbook
from infra.postgres.moderation import PostgresModeration

lift_option = click.option("--lift", is_flag=True, help="Take it back.")


def moderate(data_dir: Path | None, act: Callable[[PostgresModeration], Awaitable[None]]) -> None:
    async def connected(turnbook: Turnbook) -> None:
        async with turnbook.connected():
            await act(turnbook.moderation)

    with shared_database(data_dir) as settings:
        asyncio.run(connected(Turnbook.prepare(settings)))

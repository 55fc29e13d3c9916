import asyncio
from datetime import UTC
from pathlib import Path

import click

from api.cli._stores import data_dir_option, shared_database
from api.wiring import Turnbook
from services.games.receipts import REFRESH_SECONDS, as_jwk


@click.group()
def keys() -> None:
    """List and rotate the keys that sign receipts."""


@keys.command("list")
@data_dir_option
def listing(data_dir: Path | None) -> None:
    """List the keys, newest first."""
    _show(data_dir, rotating=False)


@keys.command()
@data_dir_option
def rotate(data_dir: Path | None) -> None:
    """Sign with a new key from now on. The old one's private half is erased, and its receipts stay valid."""
    _show(data_dir, rotating=True)
    click.echo(f"Running servers follow within {REFRESH_SECONDS} seconds. Earlier backups lack the new key.")


def _show(data_dir: Path | None, *, rotating: bool) -> None:
    async def act(turnbook: Turnbook) -> None:
        async with turnbook.connected():
            if rotating:
                await turnbook.receipts.rotate()
            for key in await turnbook.receipts.stored_keys():
                made = f"{key.created_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
                click.echo(f"{as_jwk(key).kid}  {made}  {'signing' if key.private else 'retired'}")

    with shared_database(data_dir) as settings:
        asyncio.run(act(Turnbook.prepare(settings)))

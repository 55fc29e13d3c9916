import asyncio
from pathlib import Path

import click

from api.cli._progress import counting
from api.cli._stores import data_dir_option, say, shared_database
from api.wiring import Turnbook
from domain.ruleset import printable
from services.lobby import rebuild as rebuilding


@click.group()
def projections() -> None:
    """Work on the read models: the lobby and the ratings."""


@projections.command()
@data_dir_option
def rebuild(data_dir: Path | None) -> None:
    """Remake every read model from the log. Servers can keep running."""
    with shared_database(data_dir) as settings:
        count, skipped = asyncio.run(_rebuild(Turnbook.prepare(settings)))
    click.echo(f"Rebuilt the lobby and the ratings from the logs of {count} games.")
    if skipped:
        raise click.ClickException(f"{skipped} more could not be opened, and kept their old rows.")


async def _rebuild(turnbook: Turnbook) -> tuple[int, int]:
    count = skipped = 0
    async with turnbook.connected():
        with counting("Games", None) as advance:
            async for id, unreadable in rebuilding.rebuild(
                turnbook.games, turnbook.lobby_store, turnbook.rating_store
            ):
                if unreadable:
                    say(printable(f"game {id}: {unreadable.detail}"))
                    skipped += 1
                else:
                    count += 1
                advance()
    return count, skipped

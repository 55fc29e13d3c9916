import asyncio
from pathlib import Path
from uuid import UUID

import click

from api.cli._screen import as_text
from api.cli._stores import data_dir_option, shared_database
from api.wiring import Turnbook
from services.errors import NotFound


@click.command()
@click.argument("player")
@data_dir_option
def recover(player: str, data_dir: Path | None) -> None:
    """Make a link that signs in a player who has lost their password and recovery codes, or a guest's browser.

    PLAYER is a handle or an id. The link works once, within 24 hours, and lets its holder set a new password. Make
    sure first that you are giving it to the right person.
    """

    async def make_link(turnbook: Turnbook) -> None:
        async with turnbook.connected():
            players, wanted = turnbook.players, player.removeprefix("@")
            try:
                who = (
                    await (players.profile(wanted) if _is_id(wanted) else players.with_handle(wanted))
                ).player
            except NotFound:
                raise click.ClickException(as_text(f"No player has the handle or id {player}.")) from None
            link = await turnbook.sessions.operators_link(who.id, turnbook.public_url)
        click.echo(as_text(f"For {who.name} ({who.id}), until {link.expires_at:%Y-%m-%d %H:%M} UTC:"))
        click.echo(link.url if turnbook.public_url else f"Add {link.url} to this server's address.")
        click.echo(f"Or they can type the code {link.code} on the Sign in page.")

    with shared_database(data_dir) as settings:
        asyncio.run(make_link(Turnbook.prepare(settings)))


def _is_id(text: str) -> bool:
    try:
        return str(UUID(text)) == text.lower()
    except ValueError:
        return False

from pathlib import Path
from uuid import UUID

import click

from api.cli._moderating import lift_option, moderate
from api.cli._stores import data_dir_option
from domain.data.faults import InvalidRequest
from domain.shapes import Name
from infra.postgres.moderation import PostgresModeration
from turnbook.codec import load


@click.group()
def hide() -> None:
    """Hide a game, a line of chat or an offensive name. No log changes."""


@hide.command()
@click.argument("id", type=click.UUID)
@lift_option
@data_dir_option
def game(id: UUID, lift: bool, data_dir: Path | None) -> None:
    """Hide a game, a campaign or a tournament from all but its host and players, who can play on.

    A tournament's games are hidden and shown with it, those of later rounds too.
    """

    async def act(store: PostgresModeration) -> None:
        if not await store.hide(str(id), not lift):
            raise click.ClickException(f"There is no game or campaign {id}, and no such tournament.")
        click.echo(f"{id} is {'no longer ' if lift else ''}hidden.")

    moderate(data_dir, act)


@hide.command()
@click.argument("game", type=click.UUID)
@click.argument("line", type=click.IntRange(1, 2**31 - 1))
@lift_option
@data_dir_option
def chat(game: UUID, line: int, lift: bool, data_dir: Path | None) -> None:
    """Hide a line of a game's chat, by its id. A ban hides all of a player's lines."""

    async def act(store: PostgresModeration) -> None:
        if not await store.hide_line(str(game), line, not lift):
            raise click.ClickException(f"The game {game} has no line {line}.")
        click.echo(f"Line {line} is {'no longer ' if lift else ''}hidden.")

    moderate(data_dir, act)


@hide.command()
@click.argument("text")
@lift_option
@data_dir_option
def name(text: str, lift: bool, data_dir: Path | None) -> None:
    """Show a name, or a word in any name or tag, as ***.

    Case does not matter. A game's record keeps the name, since its hashes cover it: hide the game as well to
    withhold that.
    """
    try:
        hidden: str = load(text.strip(), Name)
    except InvalidRequest as error:
        raise click.BadParameter(error.faults[0].detail, param_hint="TEXT") from None

    async def act(store: PostgresModeration) -> None:
        same = [each for each in await store.hidden_names() if each.lower() == hidden.lower()]
        if lift and not [each for each in same if await store.show_name(each)]:
            raise click.ClickException(f'"{hidden}" is not hidden. `turnbook hide list` shows what is.')
        if not (lift or same):
            await store.hide_name(hidden)
        state = "no longer hidden" if lift else "hidden"
        click.echo(f'"{hidden}" is {state}. Running servers follow within 2 seconds.')

    moderate(data_dir, act)


@hide.command("list")
@data_dir_option
def listing(data_dir: Path | None) -> None:
    """List what is hidden."""

    async def act(store: PostgresModeration) -> None:
        for id in await store.hidden():
            click.echo(f"game {id}")
        for id, line in await store.hidden_lines():
            click.echo(f"chat {id} {line}")
        for text in await store.hidden_names():
            click.echo(f"name {text}")

    moderate(data_dir, act)

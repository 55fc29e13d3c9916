from pathlib import Path
from uuid import UUID

import click

from api.cli._moderating import lift_option, moderate
from api.cli._stores import data_dir_option
from infra.postgres.moderation import PostgresModeration


@click.command()
@click.argument("player", type=click.UUID, required=False)
@click.option(
    "--with-games", is_flag=True, help="Also hide every game, campaign and tournament that they host."
)
@click.option("--delete", is_flag=True, help="Also delete the player and their personal data, for good.")
@lift_option
@data_dir_option
def ban(player: UUID | None, with_games: bool, delete: bool, lift: bool, data_dir: Path | None) -> None:
    """Ban a player by id, or list those who are banned.

    Their tokens stop working, their streams end, and they leave the leaderboards. No log changes.
    """
    if player is None and (with_games or delete or lift):
        raise click.UsageError("Give the player's id.")
    if delete and lift:
        raise click.UsageError("--delete and --lift cannot go together.")

    async def act(store: PostgresModeration) -> None:
        if player is None:
            for id, name in await store.banned():
                click.echo(f"{id} {name}")
            return
        if (named := await store.ban(str(player), not lift)) is None:
            raise click.ClickException(f"There is no player {player}.")
        click.echo(f"{named} ({player}) is {'no longer ' if lift else ''}banned.")
        if with_games:
            hosted = [await store.hide(id, not lift) for id in await store.hosted_by(str(player))]
            click.echo(f"Games and campaigns {'shown again' if lift else 'hidden'}: {sum(hosted)}.")
        if delete:
            await store.delete(str(player))
            click.echo("The player is deleted.")

    moderate(data_dir, act)

import click

from api.cli._stores import explained
from infra.postgres.admin import citus
from infra.settings import read_settings


@click.command()
@click.option(
    "--shards",
    default=32,
    type=click.IntRange(1, 1024),
    show_default=True,
    help="How many parts the games are split into, and so the most workers that they can use. Set once.",
)
def distribute(shards: int) -> None:
    """Spread the games over the Citus cluster at TURNBOOK_DATABASE_URL.

    The database may be new or filled, and running this again does no harm. While rows are copied, running
    servers answer 503; afterwards they go on by themselves.
    """
    with explained():
        if not (url := read_settings().database_url):
            raise click.ClickException(
                "Set TURNBOOK_DATABASE_URL to the Citus coordinator. The built-in Postgres has no Citus."
            )
        spread = citus.distribute(url, shards)
    done = f"Distributed {', '.join(spread.moved)} by game id" if spread.moved else "Already distributed"
    click.echo(f"{done}. Shards: {spread.shards}. Nodes that hold them: {spread.nodes}.")

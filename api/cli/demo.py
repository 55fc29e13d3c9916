import sys
from itertools import cycle, islice

import click
import httpx

from api.cli._remote import explain
from api.cli._rulesets import RulesetChoice, main_ruleset
from api.cli._screen import as_text, follow, say
from api.cli._temporary_server import temporary_server
from turnbook.registry import installed
from turnbook_client import Client, TurnbookError


@click.command()
@click.option("--ruleset", default=main_ruleset, type=RulesetChoice(), help="By default the main game.")
@click.option(
    "--bot", "bots", multiple=True, help="A bot for the next seat. By default up to four different ones."
)
@click.option(
    "--pace-ms",
    default=300,
    type=click.IntRange(0, 10_000),
    show_default=True,
    help="How long the bots wait before each move.",
)
@click.option("--seed", help="Any text. The same one gives the same game.")
def demo(ruleset: str, bots: tuple[str, ...], pace_ms: int, seed: str | None) -> None:
    """Watch bots play one game on a temporary server, and audit it.

    The server, its Postgres and its Redis stop afterwards, and their data is deleted.
    """
    rules = installed()[ruleset]
    bots = bots or tuple(islice(cycle(rules.bots), max(rules.min_seats, min(4, rules.max_seats))))
    with temporary_server() as url, httpx.Client(trust_env=False) as http:
        try:
            valid = _show(Client(url, http=http), ruleset, bots, pace_ms, seed)
        except TurnbookError as error:
            raise click.ClickException(as_text(explain(error))) from None
    say(
        "The server has stopped. To play yourself: `turnbook serve`, and in another terminal `turnbook play`."
    )
    sys.exit(0 if valid else 1)


def _show(client: Client, ruleset: str, bots: tuple[str, ...], pace_ms: int, seed: str | None) -> bool:
    client.sign_up("Demo")
    first = client.create_game(
        ruleset, [{"kind": "bot", "bot": bot} for bot in bots], pace_ms=pace_ms, seed=seed
    )
    say(f"Following {client.url}/v1/games/{first['id']}/stream. Ctrl-C stops.", "")
    follow(client, first["id"])
    audit = client.audit_game(first, receipt=f"{first['version']}:{first['hash']}")
    if audit["valid"]:
        say("", f"Audit: valid. All {audit['entries']} entries chain, and follow from the rules.", fg="green")
    else:
        say(
            "",
            "Audit: invalid.",
            *(f"  {each['version']}: {each['detail']}" for each in audit["problems"]),
            fg="red",
        )
    return audit["valid"]

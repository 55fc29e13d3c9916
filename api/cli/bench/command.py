import json
import math
from time import process_time
from typing import Any, Final

import click
import uvloop

from api.cli._screen import as_text
from api.cli.bench.rounds import flat_out, together
from api.cli.bench.tables import TAG, players_for, seated
from api.cli.bench.wire import Connection, LoadError, Site

_SECONDS: Final = 10
_RETRIES: Final = {
    "429": "put off by a limit (429), so these figures show the limit. "
    "Raise TURNBOOK_RATE_LIMIT or TURNBOOK_SIGNUP_LIMIT on the server.",
    "503": "turned away (503): the server was full, stopping or without its database.",
    "502": "not passed on by a proxy (502).",
    "504": "timed out at a proxy (504).",
    "no_answer": "not answered.",
}


@click.command()
@click.argument("url")
@click.option(
    "--games",
    default=32,
    type=click.IntRange(1, 1000),
    show_default=True,
    help="How many are played at once.",
)
@click.option(
    "--seconds",
    type=click.IntRange(1, 3600),
    help=f"Stop after this long.  [default: {_SECONDS}, unless --commands is given]",
)
@click.option("--commands", type=click.IntRange(1, 10_000_000), help="Stop after this many.")
@click.option(
    "--signup-key", envvar="TURNBOOK_SIGNUP_KEY", show_envvar=True, help="If the server asks for one."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def bench(
    url: str, games: int, seconds: int | None, commands: int | None, signup_key: str | None, as_json: bool
) -> None:
    """Measure how many commands a second a server takes.

    It plays recorded four-player games of Solus Grid at URL as fast as they are answered, and then reads each
    one back. The players and the games, unlisted and tagged "bench", stay in that server's database for good.
    """
    try:
        site = Site(url, _tell)
        _tell(
            f"This leaves {players_for(games)} players and at least {_count(games, 'game')} at {site.url} for good. "
            f'The games are unlisted, and tagged "{TAG}".'
        )
        seconds = seconds or (None if commands else _SECONDS)
        figures = uvloop.run(_measure(site, games, seconds or math.inf, commands or math.inf, signup_key))
    except LoadError as error:
        raise click.ClickException(as_text(str(error))) from None
    click.echo(json.dumps(figures) if as_json else "\n".join(_in_words(figures)))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _tell(text: str) -> None:
    click.echo(as_text(text), err=True)


async def _require_server(site: Site) -> None:
    with Connection(site) as connection:
        try:
            answer = await connection.once(site.head("GET", "/health") + b"\r\n")
        except OSError as error:
            raise LoadError(f"Cannot reach {site.url}: {str(error) or 'no answer'}") from None
    if answer.status != 200:
        raise LoadError(f"No Turnbook server is ready at {site.url}: /health was answered {answer}")


async def _measure(
    site: Site, games: int, seconds: float, commands: float, signup_key: str | None
) -> dict[str, Any]:
    await _require_server(site)
    async with seated(site, games, signup_key) as tables:
        processor = process_time()
        played = await flat_out(tables, seconds, commands)
        processor = process_time() - processor
        await together(table.read_back() for table in tables)
    receipts = [game for table in tables for game in table.receipts]
    return {
        "games_at_once": games,
        "commands": played.count,
        "seconds": round(played.seconds, 3),
        "commands_per_second": round(played.rate, 1),
        "latency_ms": {
            name: round(played.ms(rank), 2)
            for name, rank in (("p50", 50), ("p90", 90), ("p99", 99), ("max", 100))
        },
        "players": players_for(games),
        "games": len(receipts),
        "games_finished": sum(game.finished for game in receipts),
        "retries": dict(site.retries),
        "own_cpu_share": round(processor / played.seconds, 3),
    }


def _in_words(figures: dict[str, Any]) -> list[str]:
    lines = [
        f"{figures['commands_per_second']:,.0f} commands a second: {figures['commands']:,} in "
        f"{figures['seconds']:.1f} s, with {_count(figures['games_at_once'], 'game')} at once.",
        "Answers took {p50} ms at the median, {p90} at p90, {p99} at p99 and {max} at most.".format(
            **figures["latency_ms"]
        ),
        f"Every command was accepted and read back. Left behind: {figures['players']} players and "
        f"{_count(figures['games'], 'game')}, {figures['games_finished']} finished.",
        *(f"{_count(count, 'request')} {_RETRIES[cause]}" for cause, count in figures["retries"].items()),
    ]
    if figures["retries"]:
        lines.append("Those were sent again, and a command's time includes its wait.")
    if figures["own_cpu_share"] > 0.8:
        lines.append("This command kept its own core busy, so the server may take more. Run several at once.")
    return lines

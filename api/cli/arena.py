"""`turnbook arena`: matches between bots, with no server."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import attrs
import click

from api.cli._arena_records import RecordFolder
from api.cli._arena_report import show
from api.cli._progress import counting
from api.cli._rulesets import main_ruleset
from domain.ruleset import Refusal, printable
from infra.arena.running import ArenaError, results
from infra.cores import usable_cores
from services.arena.comparison import until_clear
from services.arena.match import Result
from services.arena.plan import Plan, every_setup, require_entrant, setup_of
from services.arena.report import report_of
from turnbook.registry import installed

_USUAL_SEATS = 4
_LONGEST_SEED = 900


def _options(_context: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE, such as map=usa.")
        options[name] = value
        with suppress(ValueError, RecursionError):
            options[name] = json.loads(value)
    return options


@click.command()
@click.argument("bots", nargs=-1)
@click.option(
    "--ruleset",
    "-r",
    default=main_ruleset,
    help="A ruleset's id, such as power-grid. By default the main game.",
)
@click.option("--games", "-n", default=100, show_default=True, type=click.IntRange(1, 1_000_000))
@click.option("--seats", type=int, help="By default one for each bot named, as far as the ruleset allows.")
@click.option(
    "--option",
    "-o",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_options,
    help="An option of the game. The value is JSON, or else text.",
)
@click.option(
    "--all-options", is_flag=True, help="Go through every seat count and listed option that is not given."
)
@click.option("--seed", default="arena", show_default=True, help="Game N has the seed SEED/N.")
@click.option(
    "--workers", "-j", type=click.IntRange(1, 256), default=usable_cores, help="By default one for each core."
)
@click.option(
    "--move-seconds",
    default=5.0,
    show_default=True,
    type=click.FloatRange(0, 3600, min_open=True),
    help="How long your own bot may take over a decision.",
)
@click.option(
    "--records",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep each game's record there, and results.csv.",
)
@click.option("--overwrite", is_flag=True, help="Replace an earlier run in the folder of --records.")
@click.option(
    "--compare",
    nargs=2,
    metavar="A B",
    help="Play each deal once with A and once with B, against BOTS. Stops early when one is clearly better.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def arena(
    bots: tuple[str, ...],
    ruleset: str,
    games: int,
    seats: int | None,
    options: dict[str, Any],
    all_options: bool,
    seed: str,
    workers: int,
    move_seconds: float,
    records: Path | None,
    overwrite: bool,
    compare: tuple[str, str] | None,
    as_json: bool,
) -> None:
    """Play seeded matches between bots, with no server.

    Each of BOTS is a built-in bot, `random`, or your own as module:function, found from the current
    directory. Name a bot again to give it another seat. With none, all of the ruleset's own take part.

    \b
      turnbook arena mastermind steady steady steady --games 400
      turnbook arena my_bot:bot steady expander -o map=usa --records games
      turnbook arena --compare new:bot old:bot steady steady steady -n 1000

    Exits with 1 if a bot failed or a match did not finish.
    """
    if math.isnan(move_seconds):
        raise click.BadParameter("Give a number of seconds.", param_hint="--move-seconds")
    if len(seed) > _LONGEST_SEED or not seed.isprintable():
        raise click.BadParameter(f"Give at most {_LONGEST_SEED} printable characters.", param_hint="--seed")
    played: list[Result] = []
    compared = compare or ()
    try:
        rules = installed().require(ruleset, with_cause=True)
        for bot in (*compared, *bots):
            require_entrant(rules, bot)
        if all_options:
            setups = every_setup(rules, seats, options)
        else:
            usual = max(
                rules.min_seats, min(rules.max_seats, len(bots) + bool(compare) if bots else _USUAL_SEATS)
            )
            setups = [setup_of(rules, usual if seats is None else seats, options)]
        entrants = (*compared, *(bots or ((rules.stand_in,) if compare else rules.bots)))
        games *= 2 if compare else 1
        plan = Plan(ruleset, entrants, tuple(setups), games, seed, move_seconds, bool(compare), bool(records))
        folder = RecordFolder(records, plan, overwrite) if records else None
        # Ctrl-C still reports the games that were played.
        with suppress(KeyboardInterrupt), closing(results(plan, workers)) as running:
            for result in _with_progress(until_clear(running) if compare else running, games):
                if folder:
                    folder.keep(result)
                played.append(attrs.evolve(result, record=None))
    except Refusal as refusal:
        raise click.UsageError(refusal.detail) from None
    except ArenaError as error:
        click.echo("\n".join(map(printable, f"Error: {error}".split("\n"))), err=True)
    report = report_of(plan, played)
    if as_json:
        click.echo(json.dumps(attrs.asdict(report), indent=2))
    else:
        show(report)
    if folder:
        folder.write_table(played)
    if len(played) < games:
        click.echo(f"Stopped after {len(played)} of {games} games.", err=True)
    incomplete = len(played) < games and not (report.comparison and report.comparison.better)
    if incomplete or report.unfinished or any(conduct.failures for conduct in report.conduct):
        raise SystemExit(1)


def _with_progress(running: Iterator[Result], games: int) -> Iterator[Result]:
    with counting("Playing", games) as advance:
        for count, result in enumerate(running, start=1):
            yield result
            advance()
            if not sys.stderr.isatty() and 10 * count // games > 10 * (count - 1) // games:
                click.echo(f"Played {count} of {games}", err=True)

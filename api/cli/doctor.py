import asyncio
import os
import platform
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import click

from api.cli._stores import DATABASE_ADDRESS, REDIS_ADDRESS, address_in, data_dir_option
from api.wiring import house_content, tv_game
from domain.ruleset import printable
from infra.content_files import ContentError
from infra.diagnosis import Finding, machine, postgres, redis, variables
from infra.diagnosis.games import installed_rulesets
from infra.embedded import EmbeddedError, default_data_dir
from infra.embedded.places import resolve
from infra.embedded.postgres import data_major
from infra.settings import Settings, SettingsError
from turnbook.registry import installed

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command()
@click.option(
    "--workers", type=click.IntRange(1), help="As given to `serve`.  [default: TURNBOOK_WORKERS, or 1]"
)
@data_dir_option
@click.pass_context
def doctor(context: click.Context, workers: int | None, data_dir: Path | None) -> None:
    """Check the settings, the machine, Postgres and Redis, and say what to do.

    Run it with the service's own variables. It starts and changes nothing. Exits 1 if a check fails.
    """
    levels: Counter[str] = Counter()
    for finding in _findings(context.find_root(), workers, data_dir):
        levels[finding.level] += 1
        level = click.style(
            f"{finding.level:4}", fg=None if os.environ.get("NO_COLOR") else _COLOURS[finding.level]
        )
        click.echo(f"{level}  {finding.subject:11}  {printable(finding.fact)}")
        if finding.advice:
            click.echo(f"{'':19}{printable(finding.advice)}")
    click.echo(f"{levels['fail']} failed, {levels['warn']} to look at, {levels['ok']} fine.")
    sys.exit(1 if levels["fail"] else 0)


def _findings(root: click.Context, workers: int | None, data_dir: Path | None) -> Iterator[Finding]:
    yield Finding("ok", "turnbook", f"Version {version('turnbook')}, on Python {platform.python_version()}.")
    settings, faults = variables.usable_settings(os.environ)
    options = dict(_options_with_variables(root, root.command))
    faults += [
        *_bad_options(root, options),
        *_bad_content(settings),
        *_bad_tv_table(settings),
        *variables.unknown_variables(os.environ, options),
        *variables.doubtful_values(settings),
    ]
    yield from faults or [Finding("ok", "settings", "Every TURNBOOK_* variable is known and valid.")]
    yield from installed_rulesets(installed())
    yield machine.open_files(settings)
    with suppress(ValueError):
        workers = workers or int(os.environ.get("TURNBOOK_WORKERS", ""))
    try:
        yield from _stores(settings, workers or 1, resolve(data_dir or default_data_dir()))
    except (EmbeddedError, OSError) as error:
        yield Finding(
            "fail", "data folder", str(error), "Check --data-dir, and run this as the service's user."
        )


def _options_with_variables(
    context: click.Context, command: click.Command
) -> Iterator[tuple[str, click.Parameter]]:
    yield from ((each.envvar, each) for each in command.params if isinstance(each.envvar, str))
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from _options_with_variables(
                context, command.get_command(context, name) or click.Command(name)
            )


def _bad_options(context: click.Context, options: dict[str, click.Parameter]) -> Iterator[Finding]:
    for name, option in options.items():
        try:
            option.type_cast_value(context, option.resolve_envvar_value(context))
        except click.BadParameter as error:
            yield Finding(
                "fail", "settings", f"{name}: {error.message}", "Correct it, or unset it for the default."
            )


def _bad_content(settings: Settings) -> Iterator[Finding]:
    try:
        house_content(settings, installed())
    except (ContentError, SettingsError) as error:
        first = str(error).partition("\n")[0]
        yield Finding(
            "fail", "settings", first, "Correct TURNBOOK_CONTENT_DIR. `turnbook content` checks a file."
        )


def _bad_tv_table(settings: Settings) -> Iterator[Finding]:
    try:
        tv_game(settings, installed())
    except SettingsError as error:
        yield Finding(
            "fail", "settings", str(error), "Give a ruleset and a bot for each seat: solus-grid steady steady"
        )


def _stores(settings: Settings, workers: int, folder: Path) -> Iterator[Finding]:
    built_in = not settings.database_url
    if url := settings.database_url or address_in(folder, DATABASE_ADDRESS):
        yield from postgres.examine(url, workers, settings.pool_size, installed(), built_in=built_in)
    elif major := data_major(folder / "postgres"):
        fact = f"The built-in Postgres {major} is not running, so its schema and settings were not checked."
        yield Finding("warn", "postgres", fact, "Run this again while `turnbook serve` runs.")
    else:
        yield Finding("ok", "postgres", f"Built in. The first `turnbook serve` creates it in {folder}.")
    if built_in:
        yield machine.disk(folder)
        if not os.access(next(each for each in (folder, *folder.parents) if each.exists()), os.W_OK):
            yield Finding(
                "fail", "data folder", f"This user cannot write to {folder}.", "Choose another --data-dir."
            )
    if url := settings.redis_url or address_in(folder, REDIS_ADDRESS):
        yield asyncio.run(redis.examine(url))
    else:
        yield Finding("ok", "redis", "Built in. `turnbook serve` starts it.")

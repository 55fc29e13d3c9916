"""`turnbook content`: replacing a game's stand-in cards and numbers."""

import json
from pathlib import Path

import click

from domain.capabilities import WithContentFile
from domain.ruleset import AnyRuleset
from infra.content_files import ContentError, UnreadableContent, read_content
from turnbook.registry import installed


def _replaceable(_context: click.Context, _parameter: click.Parameter, name: str) -> AnyRuleset:
    rulesets = installed()
    known = [ruleset.id for ruleset in rulesets.values() if isinstance(ruleset, WithContentFile)]
    if name not in known:
        fault = "has no content that can be replaced" if name in rulesets else "is not a ruleset"
        raise click.BadParameter(f"{name!r} {fault}. Choose from: {', '.join(known)}.")
    return rulesets[name]


@click.group()
def content() -> None:
    """Replace a game's stand-in cards and numbers."""


@content.command()
@click.argument("ruleset", callback=_replaceable)
def show(ruleset: WithContentFile) -> None:
    """Print the shipped content file of RULESET, to copy and edit."""
    # As bytes, so that the copy is UTF-8 whatever the terminal's encoding.
    click.echo(ruleset.content_file().encode(), nl=False)


@content.command()
@click.argument("ruleset", callback=_replaceable)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the `options` to send when creating a game.")
def check(ruleset: AnyRuleset, file: Path, as_json: bool) -> None:
    """Check FILE as content for RULESET.

    Exits 0 if it can be played, 1 if it has faults, and 2 if it cannot be read.
    """
    try:
        checked = read_content(file, ruleset)
    except ContentError as error:
        click.echo(str(error), err=True)
        raise SystemExit(2 if isinstance(error, UnreadableContent) else 1) from None
    if as_json:
        click.echo(json.dumps({"content": checked}))
    else:
        click.echo(f"{click.format_filename(file)} is valid content for {ruleset.name}.")

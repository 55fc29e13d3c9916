import sys
from pathlib import Path

import click

from api.cli._files import written_whole
from api.cli._records import CannotRead, record_in
from domain.ruleset import Refusal, printable
from turnbook import training
from turnbook.codec import encode
from turnbook.registry import described


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="FILE|FOLDER...", type=click.Path(path_type=Path))
@click.option("--output", "-o", type=click.Path(path_type=Path), help="By default standard output.")
def rows(sources: tuple[Path, ...], output: Path | None) -> None:
    """Turn finished games into rows to learn from.

    Each line is one move as JSON, with its view, offers, command and outcome. A folder stands for its .json files.
    A record that is unfinished or invalid is named and left out, and the exit code is then 1.
    """
    paths = [
        path
        for source in sources
        for path in (sorted(source.glob("*.json")) if source.is_dir() else [source])
    ]
    if not paths:
        raise click.UsageError("There is no .json file in that folder.")
    if output and output.resolve() in {path.resolve() for path in paths}:
        raise click.BadParameter("That is one of the records.", param_hint="--output")
    left_out = 0
    with written_whole(output) as file:
        for path in paths:
            try:
                lines = _lines(path)
            except CannotRead as fault:
                left_out += 1
                click.echo(fault, err=True)
            else:
                file.writelines(lines)
        if left_out == len(paths):
            # Leaving the block in this way keeps any earlier output.
            sys.exit(1)
    sys.exit(1 if left_out else 0)


def _lines(path: Path) -> list[bytes]:
    """All of a game's rows or none, even if a plug-in's rules raise halfway."""
    record = record_in(str(path))
    try:
        return [encode(row) + b"\n" for row in training.rows(record)]
    except Refusal as refusal:
        raise CannotRead(printable(f"{path}: {refusal}")) from None
    except Exception as error:
        raise CannotRead(printable(f"{path}: Its rules raise {described(error)}")) from None

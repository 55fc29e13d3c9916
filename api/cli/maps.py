"""`turnbook maps`: tools for people who draw maps."""

from pathlib import Path

import click

from domain.capabilities import WithMaps
from domain.ruleset import BrokenData, printable
from turnbook.registry import installed

_SOUND, _FAULTY, _UNREADABLE = 0, 1, 2
# More than any ruleset accepts, so that a file with no end is refused and not read for ever.
_MOST_BYTES = 10_000_000


@click.group()
def maps() -> None:
    """Work with map files."""


@maps.command()
@click.argument("file", type=click.Path(readable=False, path_type=Path))
def check(file: Path) -> None:
    """Name everything that is wrong with a map file.

    Exits with 0 if it is sound, 1 if it has faults and 2 if it cannot be read.
    """
    try:
        with file.open("rb") as stream:
            data = stream.read(_MOST_BYTES)
    except OSError as error:
        click.echo(printable(f"{file}: Cannot be read: {error.strerror}."), err=True)
        raise SystemExit(_UNREADABLE) from None
    faults = _faults(file.name, data)
    click.echo(BrokenData(str(file), faults) if faults else printable(f"{file}: The map is sound."))
    raise SystemExit(_FAULTY if faults else _SOUND)


def _faults(name: str, data: bytes) -> list[str]:
    verdicts = (each.check_map(name, data) for each in installed().values() if isinstance(each, WithMaps))
    # Assume that the map is meant for the ruleset that finds the fewest faults in it.
    return min((list(faults) for faults in verdicts), key=len)

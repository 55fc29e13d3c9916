import re
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Final

import click

from api.http.openapi.names import pascal
from turnbook.declarations import ID, ID_RULE
from turnbook.registry import installed, is_plug_in

_FILES: Final = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "game.py": "${package}/__init__.py",
    "test_game.py": "tests/test_game.py",
}


@click.command("new-game")
@click.argument("name")
def new_game(name: str) -> None:
    """Write a package with a small, complete game, to turn into your own.

    NAME is the ruleset's id, such as sky-traders, and the new folder's name.
    """
    if not ID.fullmatch(name):
        raise click.BadParameter(f"Give {ID_RULE}", param_hint="NAME")
    if name in installed() and not is_plug_in(installed()[name]):
        raise click.BadParameter(f"{name} is one of Turnbook's own games.", param_hint="NAME")
    words = {
        "id": name,
        "title": re.sub("[-_]", " ", name).title(),
        # With a suffix, so that no name can be that of another class in the file.
        "rules": f"{pascal(name)}Rules",
        "package": f"turnbook_game_{name.replace('-', '_')}",
    }
    folder = Path(name)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise click.BadParameter(f"{folder} exists already.", param_hint="NAME")
        for source, target in _FILES.items():
            path = folder / Template(target).substitute(words)
            path.parent.mkdir(parents=True, exist_ok=True)
            template = files(__package__).joinpath("template", f"{source}.txt").read_text("utf-8")
            path.write_text(Template(template).substitute(words), "utf-8")
    except OSError as error:
        raise click.ClickException(f"Cannot write {folder}: {error.strerror}.") from None
    click.echo(
        f"The rules are in {folder / words['package'] / '__init__.py'}. With Turnbook's own Python:\n\n"
        f"  pip install -e ./{name} pytest\n  pytest {name}\n  turnbook arena -r {name}\n  turnbook serve"
    )

"""The `turnbook` command. Each subcommand lives in the module of its name, and is imported only when used."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from domain.ruleset import BrokenData


class _Modules(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except BrokenData as broken:
            # Raised by whichever command first loads the game.
            raise SystemExit(str(broken)) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in iter_modules(__path__))
        return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
        return command


@click.group("turnbook", cls=_Modules, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="turnbook")
def main() -> None:
    """Board games hosted as event logs."""

"""Naming a ruleset on the command line."""

from collections.abc import Sequence

import click

from turnbook.registry import installed


class RulesetChoice(click.Choice[str]):
    """The ids of the installed rulesets, looked up only when a command needs them."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return tuple(installed())


def main_ruleset() -> str | None:
    """The first in the menu, which commands take by default."""
    return next(iter(installed()), None)

"""Solar 175's opponents."""

from collections.abc import Mapping
from functools import partial
from typing import Final

from domain.games.solar.bots.director import choosing as director
from domain.games.solar.bots.hints import advise
from domain.games.solar.bots.manager import choosing as manager
from domain.ruleset import Bot

BOTS: Final[Mapping[str, Bot]] = {
    "director": Bot(
        "Director",
        "Plans for the final score, contests the election, and ends a game when it is ahead.",
        partial(advise, director.choose),
    ),
    "manager": Bot(
        "Manager",
        "Easier. Fills the jobs that pay best as the table stands, and does not look ahead.",
        partial(advise, manager.choose),
    ),
}
